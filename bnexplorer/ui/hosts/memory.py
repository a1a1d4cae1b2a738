"""Gives a server's memory back to the system once visitors have left. glibc would keep it."""

import asyncio
import ctypes
import gc
import os
import platform
from collections.abc import Coroutine
from typing import Any

SECONDS_TO_SETTLE = 3
"""A class leaves together, and one collection does for all of it."""

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_leaving: set["asyncio.Task[None]"] = set()
_pending: list[asyncio.TimerHandle] = []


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
