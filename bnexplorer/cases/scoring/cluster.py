"""Run tasks on a Dask cluster, which repeats those of a worker that dies."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from operator import call
from typing import TypeVar

from ...engine.errors import BNExplorerError, InvalidArgument

CONNECT_SECONDS = 10

_Result = TypeVar("_Result")


def run_on_cluster(
    tasks: Sequence[Callable[[], _Result]], scheduler: str
) -> Generator[_Result, None, None]:
    """The results in the order in which they finish. The first error stops the rest."""
    try:
        import distributed
    except ModuleNotFoundError:
        raise BNExplorerError("A scheduler needs Dask: pip install 'bnexplorer[dask]'.") from None
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidArgument(f"No Dask scheduler answers at {scheduler} ({error}).") from None
    with client:
        futures = client.map(call, tasks, pure=False)
        try:
            for future in distributed.as_completed(futures, loop=client.loop):
                yield future.result()
                future.release()  # or the death of its worker would have it run again
        except (distributed.KilledWorker, CancelledError) as error:
            raise BNExplorerError(f"The cluster could not finish: {error}") from None
        except FileNotFoundError as error:
            raise InvalidArgument(
                f"A worker cannot find {error.filename}. Workers must see the cases and the "
                "output's folder under the same paths as this machine."
            ) from None
