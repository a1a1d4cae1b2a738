"""Pieces of learning that do not depend on each other, which the caller may spread out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

Runner = Callable[[Sequence[Callable[[], Any]]], Iterator[Any]]
"""Gives the results in any order. The tasks can be pickled."""

OnShare = Callable[[float], object]
"""Hears what share of the work is done."""


def one_by_one(tasks: Sequence[Callable[[], Any]]) -> Iterator[Any]:
    return (task() for task in tasks)


def gathered(
    tasks: Sequence[Callable[[], Any]], run: Runner, progress: OnShare | None
) -> list[Any]:
    results = []
    for result in run(tasks):
        results.append(result)
        if progress:
            progress(len(results) / len(tasks))
    return results
