"""The threads that all visitors share."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Semaphore
from typing import TypeVar

from ..engine.threads import thread_count

SECONDS_BETWEEN_TRIES = 0.5

_Result = TypeVar("_Result")

# asyncio's own pool is so small that a few slow jobs would hold up every click.
_pool = ThreadPoolExecutor(512, "bnexplorer")
_turns = Semaphore(max(thread_count(), 2))


async def in_thread(work: Callable[[], _Result]) -> _Result:
    return await asyncio.get_running_loop().run_in_executor(_pool, work)


@contextmanager
def turn(waiting: Callable[[], object]) -> Iterator[None]:
    """Only a few long jobs run at once. `waiting` is called meanwhile, and may raise to give up."""
    while not _turns.acquire(timeout=SECONDS_BETWEEN_TRIES):
        waiting()
    try:
        yield
    finally:
        _turns.release()
