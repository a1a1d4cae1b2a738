"""Spread folds and resamples over this machine's cores, or over a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Integral
from time import perf_counter
from typing import Any

from ...engine.errors import InvalidArgument
from ...engine.learning.tasks import Runner, one_by_one

SECONDS_WORTH_PROCESSES = 1.5


def runner(workers: int | None, scheduler: Any) -> Runner:
    if workers is not None and (not isinstance(workers, Integral) or workers < 1):
        raise InvalidArgument(f"workers must be a whole number from 1, not {workers!r}.")
    if scheduler is not None:
        from ..scoring.cluster import run_on_cluster

        address = getattr(getattr(scheduler, "scheduler", None), "address", scheduler)
        return partial(run_on_cluster, scheduler=address)
    return one_by_one if workers == 1 else partial(_on_cores, workers=workers)


def _on_cores(tasks: Sequence[Callable[[], Any]], workers: int | None) -> Iterator[Any]:
    """The first task shows whether the others are worth starting processes for."""
    began = perf_counter()
    yield tasks[0]()
    if (perf_counter() - began) * (len(tasks) - 1) < SECONDS_WORTH_PROCESSES:
        yield from one_by_one(tasks[1:])
        return
    from joblib import Parallel, cpu_count, delayed  # type: ignore[import-untyped]

    count = min(workers or cpu_count(), len(tasks) - 1)
    # Arrays are copied, not mapped through files, so no one's cases are left on the disk.
    pool = Parallel(count, return_as="generator_unordered", max_nbytes=None)
    yield from pool(delayed(task)() for task in tasks[1:])
