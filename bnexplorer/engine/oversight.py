"""Lets whoever runs long work stop it, or make it wait for memory. Without one, nothing does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Overseer = Callable[[float], object]
"""Hears how many bytes the work is about to take. It may wait, or raise Stopped."""

_overseers: ContextVar[tuple[Overseer, ...]] = ContextVar("overseers", default=())


class Stopped(Exception):
    """Not a BNExplorerError, so that no work takes it for a fault of its input and goes on."""


def check_in(nbytes: float = 0) -> None:
    """Long work calls this several times a second, and before it takes much memory."""
    for overseer in _overseers.get():
        overseer(nbytes)


@contextmanager
def overseen(overseer: Overseer) -> Iterator[None]:
    token = _overseers.set((overseer, *_overseers.get()))
    try:
        yield
    finally:
        _overseers.reset(token)
