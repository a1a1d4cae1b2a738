"""Holds the scene, has it solved off the event loop, and tells the views. No widgets."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..engine.errors import BNExplorerError
from ..scene import MOST_STEPS, Scene
from .history import History
from .library import Library, built_in
from .solving import Answer, Solver
from .workers import in_thread

if TYPE_CHECKING:
    from .casework import Cases

SECONDS_UNNOTICED = 0.15
"""The views hear that work is under way only if it takes longer."""

_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


class Controller:
    """One visitor's page.

    scene: what was last asked for.
    answer: what is shown, which lags behind `scene` while the controller is `solving`.
    notice: why the last request was refused, if it was.
    frame: counts the answers, so that play can wait for each to be drawn.
    mounts: counts the times that a browser has asked to be sent everything again.
    abandoned: the visitor has left, so long work should stop.
    cases: the table that the visitor has loaded, which outlasts any one model.
    deliver: makes a change to the views, now or as soon as their server allows.

    Without a running event loop, as in a script, every change is solved before it returns.
    """

    def __init__(
        self, scene: Scene, solver: Solver | None = None, library: Library | None = None
    ) -> None:
        self.scene = scene
        self.library = library or built_in()
        self.answer: Answer | None = None
        self.notice = ""
        self.playing = False
        self.frame = 0
        self.mounts = 0
        self.abandoned = False
        self.history = History()
        self.cases: Cases | None = None
        self.deliver: Callable[[Callable[[], None]], None] = lambda change: change()
        self._solver = solver or Solver()
        self._views: list[Callable[[], None]] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self.solving = False
        self._opening: tuple[Callable[[], Scene], str] | None = None
        self._errands: list[str] = []

    @property
    def busy(self) -> str:
        """What is under way, in words, or nothing."""
        if self._opening:
            return self._opening[1]
        return self._errands[-1] if self._errands else "Working" * self.solving

    def watch(self, view: Callable[[], None]) -> None:
        self._views.append(view)

    def show(self, scene: Scene, notice: str = "") -> None:
        """For a change that is not worth undoing, such as a selection."""
        self.scene, self.notice = scene, notice
        if not self.solving:
            self.solving = True
            self._start(self._solve())

    def solve_now(self) -> Answer:
        """The answer to the present scene, waited for on this thread."""
        if self.answer is None or self.answer.scene is not self.scene:
            self._accept(self._solver.solve(self.scene))
            self.tell_views()
        assert self.answer is not None
        return self.answer

    def open(self, load: Callable[[], Scene], doing: str = "Working") -> None:
        """Show the scene that `load` returns. If it fails, the page stays as it is."""
        self._opening = load, doing
        self._start(self._open(load))

    def change(self, scene: Scene, gesture: object = None) -> None:
        """Show a scene, and let `undo` bring back the present one."""
        self.history.leave(self.scene, gesture)
        self.show(scene)

    def undo(self) -> None:
        self.playing = False
        self.show(self.history.undo(self.scene))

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
        finished = self.answer is not None and self.answer.converged
        self.playing = True
        self.show(self.scene.at_step(*((0, 0) if finished else self._position())))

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
        if doing:
            self.notice = ""
        self._start(self._errand(work, then, doing))

    def from_threads(self) -> Callable[[Callable[[], None]], object]:
        """A way for an errand's thread to have something done on the page's own."""
        try:
            return asyncio.get_running_loop().call_soon_threadsafe
        except RuntimeError:
            return lambda change: change()

    def tell_views(self) -> None:
        self.deliver(self._refresh_views)

    def notify(self, notice: str) -> None:
        self.notice = notice
        self.tell_views()

    async def abandon(self) -> None:
        """Returns once all work has stopped."""
        self.abandoned, self.playing = True, False
        self.deliver = lambda change: None
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _position(self) -> tuple[int, int]:
        scene, answer = self.scene, self.answer
        if answer and answer.scene is scene and answer.moment:
            return answer.moment.step, answer.moment.sent
        return scene.step, scene.sent

    def _stepped(self, forward: bool) -> Scene:
        step, sent = self._position()
        messages = 2 * len(self.answer.network.structure.arcs) if self.answer else 0
        if self.scene.unit == "message" and messages:
            return self.scene.at_step(*divmod(step * messages + sent + (forward or -1), messages))
        return self.scene.at_step(step + 1 if forward else step - (not sent))

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            asyncio.run(work)
            return
        task = loop.create_task(work)
        self._tasks.add(task)  # the loop itself holds tasks only weakly
        task.add_done_callback(self._tasks.discard)

    async def _solve(self) -> None:
        mention = asyncio.get_running_loop().call_later(SECONDS_UNNOTICED, self.tell_views)
        try:
            await self._catch_up()
        finally:
            mention.cancel()
            self.solving = False
        self.tell_views()

    async def _catch_up(self) -> None:
        """Solve the newest scene, one at a time, skipping those that came and went meanwhile."""
        while self.answer is None or self.answer.scene is not self.scene:
            scene = self.scene
            try:
                answer = await in_thread(partial(self._solver.solve, scene))
            except Exception as error:
                if scene is self.scene:
                    self.notice, self.playing = _in_words(error), False
                    self.scene = self.answer.scene if self.answer else scene
                    self.history.forget(self.scene)
                    break
            else:
                # An answer that only a slider has outrun is still shown, or a steady drag would
                # show nothing until it ended.
                if _same_subject(scene, self.scene):
                    self._accept(answer)
                    if scene is not self.scene:
                        self.tell_views()

    async def _open(self, load: Callable[[], Scene]) -> None:
        self.tell_views()
        solver = self._solver.fresh()
        outcome: Answer | str
        try:
            outcome = await in_thread(lambda: solver.solve(load()))
        except Exception as error:
            outcome = _in_words(error)
        if self._opening is None or self._opening[0] is not load:
            return
        self._opening = None
        if isinstance(outcome, str):
            self.notify(outcome)
            return
        self.history.leave(self.scene)
        self._solver, self.scene, self.playing = solver, outcome.scene, False
        self._accept(outcome)
        self.notify("")

    async def _errand(
        self, work: Callable[[], _Result], then: Callable[[_Result], None], doing: str
    ) -> None:
        if doing:
            self._errands.append(doing)
        self.tell_views()
        try:
            result = await in_thread(work)
            self.deliver(lambda: then(result))
        except Exception as error:
            self.notice = _in_words(error)
        if doing:
            self._errands.remove(doing)
        self.tell_views()

    def _accept(self, answer: Answer) -> None:
        self.answer = answer
        self.frame += 1
        if answer.converged or answer.impossible or answer.step >= MOST_STEPS:
            self.playing = False

    def _refresh_views(self) -> None:
        for view in self._views:
            view()


def _same_subject(one: Scene, other: Scene) -> bool:
    """The same model, with findings at the same nodes that differ at most in soft weights."""

    def hard(scene: Scene) -> dict[str, object]:
        return {name: isinstance(it, tuple) or it for name, it in scene.findings.items()}

    return (
        one.lineage is other.lineage
        and one.interventions == other.interventions
        and hard(one) == hard(other)
    )


def _in_words(error: Exception) -> str:
    if isinstance(error, BNExplorerError):
        return error.cause
    log.error("Could not show a scene", exc_info=error)
    return f"That failed unexpectedly ({type(error).__name__}). The server's log has the details."
