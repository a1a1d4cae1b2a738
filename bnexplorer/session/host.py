"""What a session needs from whatever shows it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from ..drawing.diagram import Diagram
from .solver import MEMORY_LIMIT

Action = Callable[[], object]

_Result = TypeVar("_Result")


class Host:
    """This one has no threads, so all work is done before the call that asks for it returns.

    standalone: the page has the window to itself, so it takes all keys and can be linked to.
    account: for a visitor who has signed in, their name and the path that signs them out.
    abandoned: the visitor has left for good, so nothing more is shown and long work should stop.
    memory_limit: bytes for one exact query.
    start: stands for the first model, if the host has worked that out beforehand.
    diagrams: any that it has laid out beforehand.
    """

    standalone = False
    abandoned = False
    account: tuple[str, str] | None = None
    upload_limit = 12_000_000
    memory_limit = MEMORY_LIMIT
    reads_tables = True
    start = 0
    diagrams: Mapping[str, Diagram] | None = None

    def run(self, work: Callable[[], _Result], then: Callable[[_Result | Exception], None]) -> None:
        """Slow work. `then` gets its result or its error, on the session's own thread."""
        then(attempted(work))

    def deliver(self, change: Action) -> None:
        """Change what is shown, now or as soon as the host allows."""
        change()

    def from_work(self) -> Callable[[Action], object]:
        """A way for slow work to have something done on the session's own thread."""
        return lambda action: action()

    def if_slow(self, action: Action) -> Action:
        """Do this after a noticeable time, unless the function returned is called first."""
        return lambda: None

    def turn(self, waiting: Action) -> AbstractContextManager[None]:
        """Leave to run a long job. `waiting` is called meanwhile, and may raise to give up."""
        return nullcontext()


def attempted(work: Callable[[], _Result]) -> _Result | Exception:
    try:
        return work()
    except Exception as error:
        return error
