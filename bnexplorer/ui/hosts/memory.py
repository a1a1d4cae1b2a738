"""A server's memory: one budget for all heavy work, and giving back what glibc would keep."""

import asyncio
import ctypes
import gc
import os
import platform
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Condition
from typing import Any

import psutil

from ...engine.oversight import Stopped, check_in, overseen

DEFAULT_BUDGET = 2e9
LIGHT_BYTES = 20_000_000
"""Work that needs less is never held up, so that clicks on small models are always answered."""

SECONDS_BETWEEN_LOOKS = 0.25

SECONDS_TO_SETTLE = 3
"""A class leaves together, and one collection does for all of it."""

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_leaving: set["asyncio.Task[None]"] = set()
_pending: list[asyncio.TimerHandle] = []


class Budget:
    """Heavy work starts only if it fits beside what the process holds and others were promised."""

    def __init__(self, limit: float = DEFAULT_BUDGET) -> None:
        self.limit = limit
        self._promised: dict[object, float] = {}
        self._changed = Condition()

    @contextmanager
    def share(self) -> Iterator[None]:
        job = object()
        try:
            with overseen(partial(self._promise, job)):
                yield
        finally:
            with self._changed:
                if self._promised.pop(job, 0):
                    self._changed.notify_all()

    def _promise(self, job: object, nbytes: float) -> None:
        if nbytes < LIGHT_BYTES:
            return
        with self._changed:
            if nbytes <= self._promised.get(job, 0):
                return
            # What it has taken so far is in the process, and two must not wait for each other.
            self._promised.pop(job, None)
            while self._promised and not self._fits(nbytes):
                self._changed.wait(SECONDS_BETWEEN_LOOKS)
                check_in()
            if not self._fits(nbytes):
                release()
            if not self._fits(nbytes):
                raise Stopped(
                    f"That needs about {nbytes / 1e6:,.0f} MB, which the server cannot spare from "
                    f"its budget of {self.limit / 1e6:,.0f} MB. Nothing was changed. Try again "
                    "when others have left, or ask for a server with a larger --memory."
                )
            self._promised[job] = nbytes

    def _fits(self, nbytes: float) -> bool:
        held = psutil.Process().memory_info().rss
        return held + sum(self._promised.values()) + nbytes <= self.limit


BUDGET = Budget()


def use_one_heap() -> None:
    """What is freed in a thread's own heap, or in Arrow's, cannot all be given back."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def release_after(leaving: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(leaving)
    _leaving.add(task)  # the loop itself holds tasks only weakly
    task.add_done_callback(_release_soon)


def _release_soon(task: "asyncio.Task[None]") -> None:
    _leaving.remove(task)
    while _pending:
        _pending.pop().cancel()
    _pending.append(task.get_loop().call_later(SECONDS_TO_SETTLE, release))


def release() -> None:
    gc.collect()
    if _glibc:
        _glibc.malloc_trim(0)
