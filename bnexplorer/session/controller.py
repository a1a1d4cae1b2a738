"""Holds the scene, has it solved, and tells those who watch."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ..engine.errors import BNExplorerError
from ..engine.methods import METHODS
from ..engine.oversight import Stopped
from ..scene import MOST_STEPS, Scene
from ..scene.lessons import Bookmark, bookmark
from .answer import Answer
from .history import History
from .host import Host, attempted
from .library import Library, built_in
from .solver import Solver

if TYPE_CHECKING:
    from .casework import Cases

_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


class Controller:
    """One visitor's page.

    scene: what was last asked for.
    answer: what is shown, which lags behind `scene` while the controller is `solving`.
    notice: why the last request was refused, if it was.
    frame: counts the answers, so that play can wait for each to be drawn.
    renamed: nodes' new names by their old ones, which the browser may still be using.
    attempts: the latest place in each lesson that was opened, by the lesson's key.
    cases: the table that the visitor has loaded, which outlasts any one model.
    """

    def __init__(
        self,
        scene: Scene,
        solver: Solver | None = None,
        library: Library | None = None,
        host: Host | None = None,
    ) -> None:
        self.host = host or Host()
        self.scene = scene
        self.library = library or built_in()
        self.answer: Answer | None = None
        self.notice = ""
        self.playing = False
        self.frame = 0
        self.history = History()
        self.renamed: dict[str, str] = {}
        self.attempts: dict[str, Bookmark] = {}
        self.cases: Cases | None = None
        self.solver = solver or Solver()
        self._views: list[Callable[[], None]] = []
        self.solving = False
        self._opening: tuple[Callable[[], Scene], str] | None = None
        self._errands: list[str] = []

    @property
    def busy(self) -> str:
        """What is under way, in words, or nothing."""
        if self._opening:
            return self._opening[1]
        return self._errands[-1] if self._errands else "Working" * self.solving

    @property
    def opening(self) -> bool:
        return self._opening is not None

    def watch(self, view: Callable[[], None]) -> None:
        self._views.append(view)

    def show(self, scene: Scene, notice: str = "") -> None:
        """For a change that is not worth undoing, such as a selection."""
        self.scene, self.notice = scene, notice
        if not self.solving:
            self.solving = True
            self._catch_up(self.host.if_slow(self.tell_views))

    def solve_now(self) -> Answer:
        """The answer to the present scene, waited for on this thread."""
        if self.answer is None or self.answer.scene is not self.scene:
            self._accept(self.solver.solve(self.scene))
            self.tell_views()
        assert self.answer is not None
        return self.answer

    def open(self, load: Callable[[], Scene], doing: str = "Working") -> None:
        """Show the scene that `load` returns. If it fails, the page stays as it is."""
        self._opening = load, doing
        self.tell_views()
        solver = self.solver.fresh()
        self.host.run(lambda: solver.solve(load()), partial(self._opened, load, solver))

    def select(self, node: str | None = None, arc: tuple[str, str] | None = None) -> None:
        self.show(self.solver.selecting(self.scene, node, arc))

    def pick(self, node: str) -> None:
        """A click on a card's title."""
        if picked := self.solver.picking(self.scene, node):
            self.pause_at(picked)
        else:
            self.select(node)

    def go_to(self, node: str) -> None:
        """Select the node, and move any neighbourhood to it."""
        scene = self.solver.selecting(self.scene, node, None)
        self.show(scene.changed(focus=scene.view.focus and node))

    def change(self, scene: Scene, gesture: object = None) -> None:
        """Show a scene, and let `undo` bring back the present one."""
        self.history.leave(self.scene, gesture)
        # A run that had settled does so again, or its first step would pass for the new answer.
        had_settled = self.scene.run.settle or (self.answer is not None and self.answer.finished)
        if had_settled and scene.query != self.scene.query and scene.run == self.scene.asking().run:
            scene = scene.changed(settle=METHODS[scene.run.method].stepper is not None)
        self.show(scene)

    def undo(self, while_true: Callable[[Scene], bool] = lambda scene: False) -> None:
        self.playing, scene = False, self.history.undo(self.scene)
        while self.history.earlier and while_true(scene):
            scene = self.history.undo(scene)
        self.show(scene)

    def redo(self) -> None:
        self.playing = False
        self.show(self.history.redo(self.scene))

    def pause_at(self, scene: Scene, gesture: object = None) -> None:
        self.playing = False
        self.change(scene, gesture)

    def step(self, forward: bool = True) -> None:
        if forward or any(self._position()):
            self.pause_at(self._stepped(forward), gesture="steps")

    def run(self) -> None:
        self.pause_at(self.scene.at_step(self._position()[0], settle=True))

    def play(self) -> None:
        finished = self.answer is not None and self.answer.finished
        self.playing = True
        self.change(self.scene.at_step(*((0, 0) if finished else self._position())), "steps")

    def pause(self) -> None:
        self.playing = False
        self.tell_views()

    def tick(self, frame: int) -> None:
        """Play on, now that the browser has drawn `frame`; so play never outruns the page."""
        if self.playing and frame == self.frame and not self.solving:
            self.show(self._stepped(forward=True), self.notice)

    def errand(
        self, work: Callable[[], _Result], then: Callable[[_Result], None], doing: str = "Working"
    ) -> None:
        """Slow work that leaves the scene alone. `doing` is empty if nobody asked for it."""

        def done(outcome: _Result | Exception) -> None:
            if not isinstance(outcome, Exception):
                self._deliver(partial(use, outcome))
            else:
                self.notice = _in_words(outcome)
            if doing:
                self._errands.remove(doing)
            self.tell_views()

        def use(result: _Result) -> None:
            if isinstance(error := attempted(lambda: then(result)), Exception):
                self.notice = _in_words(error)

        if doing:
            self.notice = ""
            self._errands.append(doing)
        self.tell_views()
        self.host.run(work, done)

    def tell_views(self) -> None:
        self._deliver(self._refresh_views)

    def notify(self, notice: str) -> None:
        self.notice = notice
        self.tell_views()

    def abandon(self) -> None:
        self.host.abandoned, self.playing = True, False

    def present_name(self, name: str) -> str:
        for _ in self.renamed:
            if name in self.renamed and name not in self.scene.network():
                name = self.renamed[name]
        return name

    def stops_in_a_step(self) -> int:
        """How many presses of Step make a whole one."""
        by_part = self.answer is not None and self.scene.view.unit == "message"
        return self.answer.parts if self.answer and by_part else 1

    def _position(self) -> tuple[int, int]:
        scene, answer = self.scene, self.answer
        if answer and answer.scene is scene and answer.moment:
            return answer.moment.step, answer.moment.sent
        return scene.step, scene.run.sent

    def _stepped(self, forward: bool) -> Scene:
        step, sent = self._position()
        if (stops := self.stops_in_a_step()) > 1:
            return self.scene.at_step(*divmod(step * stops + sent + (forward or -1), stops))
        return self.scene.at_step(step + 1 if forward else step - (not sent))

    def _deliver(self, change: Callable[[], None]) -> None:
        if not self.host.abandoned:
            self.host.deliver(change)

    def _catch_up(self, finish: Callable[[], object]) -> None:
        """Solve the newest scene, one at a time, skipping those that came and went meanwhile."""
        scene = self.scene

        def solved(outcome: Answer | Exception) -> None:
            if isinstance(outcome, Exception) and scene is self.scene:
                self.notice, self.playing = _in_words(outcome), False
                self.scene = self.answer.scene if self.answer else scene
                self.history.forget(self.scene)
                stop()
                return
            try:
                # An answer that only a slider has outrun is still shown, or a steady drag would
                # show nothing until it ended.
                if not isinstance(outcome, Exception) and _same_subject(scene, self.scene):
                    self._accept(outcome)
                    if scene is not self.scene:
                        self.tell_views()
            finally:
                self._catch_up(finish)

        def stop() -> None:
            finish()
            self.solving = False
            self.tell_views()

        if self.answer is not None and self.answer.scene is scene:
            stop()
        else:
            self.host.run(partial(self.solver.solve, scene), solved)

    def _opened(
        self, load: Callable[[], Scene], solver: Solver, outcome: Answer | Exception
    ) -> None:
        if self._opening is None or self._opening[0] is not load:
            return
        self._opening = None
        if isinstance(outcome, Exception):
            self.notify(_in_words(outcome))
            return
        origin = outcome.scene.origin
        warning = "" if origin.lineage is self.scene.origin.lineage else origin.warning
        self.history.leave(self.scene)
        self.renamed.clear()
        self.solver, self.scene, self.playing = solver, outcome.scene, False
        self._accept(outcome)
        self.notify(warning)

    def _accept(self, answer: Answer) -> None:
        self.answer = answer
        self.frame += 1
        if place := bookmark(answer.scene):
            self.attempts[place.lesson.key] = place
        if answer.finished or answer.impossible or answer.step >= MOST_STEPS:
            self.playing = False

    def _refresh_views(self) -> None:
        for view in self._views:
            view()


def _same_subject(one: Scene, other: Scene) -> bool:
    """The same model, with findings at the same nodes that differ at most in soft weights."""

    def hard(scene: Scene) -> dict[str, object]:
        return {name: isinstance(it, tuple) or it for name, it in scene.findings.items()}

    return (
        one.origin.lineage is other.origin.lineage
        and one.interventions == other.interventions
        and hard(one) == hard(other)
    )


def _in_words(error: Exception) -> str:
    if isinstance(error, BNExplorerError):
        return error.cause
    if isinstance(error, Stopped):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for that."
    log.error("Could not show a scene", exc_info=error)
    return f"That failed unexpectedly ({type(error).__name__}). The log has the details."
