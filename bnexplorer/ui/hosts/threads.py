"""A host that does slow work on threads which all visitors share."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from threading import Semaphore
from typing import Any

from ...engine.oversight import Stopped, overseen
from ...engine.threads import thread_count
from ...session.host import Action, Host, attempted
from .memory import BUDGET

SECONDS_BETWEEN_TRIES = 0.5
SECONDS_UNNOTICED = 0.15

# asyncio's own pool is so small that a few slow jobs would hold up every click.
_pool = ThreadPoolExecutor(512, "bnexplorer")
_turns = Semaphore(max(thread_count(), 2))


class ThreadedHost(Host):
    """The session lives on the event loop. Without one, as in a script, work is done at once."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()

    def is_deserted(self) -> bool:
        """Whether the visitor has left. It is asked from any thread."""
        return self.abandoned

    def run(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        if (loop := _loop()) is None:
            return super().run(work, then)

        def stop_if_deserted(nbytes: float) -> None:
            if self.is_deserted():
                raise Stopped("That was stopped, as the connection was lost.")

        def overseen_work() -> Any:
            # A notebook's or another app's memory is not ours to ration.
            with overseen(stop_if_deserted), BUDGET.share() if self.standalone else nullcontext():
                return work()

        async def errand() -> None:
            then(await loop.run_in_executor(_pool, attempted, overseen_work))

        self._tasks.add(task := loop.create_task(errand()))  # the loop holds tasks only weakly
        return task.add_done_callback(self._tasks.discard)

    def from_work(self) -> Callable[[Action], object]:
        return loop.call_soon_threadsafe if (loop := _loop()) else super().from_work()

    def if_slow(self, action: Action) -> Action:
        loop = _loop()
        return loop.call_later(SECONDS_UNNOTICED, action).cancel if loop else lambda: None

    @contextmanager
    def turn(self, waiting: Action) -> Iterator[None]:
        while not _turns.acquire(timeout=SECONDS_BETWEEN_TRIES):
            waiting()
        try:
            yield
        finally:
            _turns.release()

    async def finished(self) -> None:
        while self._tasks:
            await asyncio.wait(self._tasks)


def _loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
