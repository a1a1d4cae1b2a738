"""One visitor's session in a web worker, which has no threads."""

import json
from collections import deque
from collections.abc import Callable
from typing import Any

from ....drawing.diagram import Diagram
from ....engine.oversight import Stopped, overseen
from ....session import Host, Screen
from ....session.host import attempted
from ...shell.page import WHOLE_PAGE, page_controller
from .course import course_from

MOST_BYTES = 1_000_000_000
"""For any work. WebAssembly's memory ends at 4 GB, a phone's much sooner, and it never shrinks."""


class WorkerHost(Host):
    """Work waits until all messages have been heard, so a dragged slider is solved only once."""

    standalone = True
    memory_limit = 250_000_000
    reads_tables = False

    def __init__(self, start: int, diagrams: dict[str, Diagram]) -> None:
        self.start, self.diagrams = start, diagrams
        self._jobs = deque[tuple[Callable[[], Any], Callable[[Any], None]]]()

    def run(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        self._jobs.append((work, then))

    def finish(self) -> None:
        with overseen(_refuse_too_much):
            while self._jobs:
                work, then = self._jobs.popleft()
                then(attempted(work))


class WorkerVisit:
    """`tell` hears JSON: what is now `shown` by channel, or a `post`."""

    def __init__(self, course: str, start: int, tell: Callable[[str], object]) -> None:
        library, diagrams = course_from(course)
        self._host = WorkerHost(start, diagrams)
        controller = page_controller(library.scene(library.first), library, self._host)
        controller.solve_now()
        self.screen = Screen(
            controller,
            WHOLE_PAGE,
            lambda changes: tell(json.dumps({"shown": changes})),
            lambda message: tell(json.dumps({"post": message})),
        )

    def receive(self, messages: str) -> None:
        for message in json.loads(messages):
            self.screen.act(message["part"], message["action"], **message["details"])
        self._host.finish()


def _refuse_too_much(nbytes: float) -> None:
    if nbytes > MOST_BYTES:
        raise Stopped("That needs more memory than a published page has. Use the installed app.")
