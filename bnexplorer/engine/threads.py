"""Independent pieces of array work on several cores. NumPy lets go of the interpreter's lock."""

import os
from collections.abc import Callable
from contextvars import copy_context
from typing import TypeVar

from .oversight import check_in

MOST_THREADS = 4

_Result = TypeVar("_Result")


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def in_parallel(
    work: Callable[[int], _Result],
    pieces: int,
    threads: int,
    collect: Callable[[_Result], object] = lambda _: None,
) -> None:
    """Do pieces 0, 1, ... Results are collected in that order, and so is the first error."""
    context = copy_context()

    def do(piece: int) -> _Result:
        check_in()
        return work(piece)

    if min(pieces, threads) <= 1:
        for piece in range(pieces):
            collect(do(piece))
        return
    from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

    with ThreadPoolExecutor(threads) as pool:
        for result in pool.map(lambda piece: context.copy().run(do, piece), range(pieces)):
            collect(result)
