"""The Convergence tab: how a method is going, and loopy BP's settings."""

from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from ....engine.methods import METHODS, loopy
from ....scene import Scene, Unit
from ....session.answer import Answer
from ....session.marks import loop_emphasis
from ....session.parts import Tab
from ....session.timeline import Moment
from ....session.wording import status, worst_error

MOST_LINES = 5


class Verdict(NamedTuple):
    """tone: "good", "bad" or "open"."""

    tone: str
    headline: str
    detail: str


class ConvergenceTab(Tab):
    name = "convergence"
    follows = ("node",)
    styles = ("web/tab.css", "web/chart.css")

    emphasis = staticmethod(loop_emphasis)

    @staticmethod
    def is_offered(scene: Scene) -> bool:
        return not METHODS[scene.run.method].facts

    def describe(self, answer: Answer) -> dict[str, Any]:
        scene, moment = answer.scene, answer.moment
        settings = {key: scene.run.settings[key] for key in ("schedule", "damping")}
        settings |= {"unit": scene.view.unit, "pace": scene.view.pace}
        if moment is None or answer.method.facts:
            return settings | {"impossible": answer.impossible is not None}
        changes = [record.standing.change for record in moment.records.values()]
        return settings | {
            "verdict": _verdict(answer, moment)._asdict(),
            "step": moment.step,
            "steps": list(moment.records),
            "changes": [change if isfinite(change) else None for change in changes],
            "errors": None if answer.too_large else [it.error for it in moment.records.values()],
            "trace": scene.view.selected and _trace(answer, moment, scene.view.selected),
        }

    def on_schedule(self, schedule: str) -> None:
        self._controller.change(self._scene.asking(method=loopy.METHOD.name, schedule=schedule))

    def on_damping(self, damping: float, gesture: object) -> None:
        self._controller.change(
            self._scene.asking(method=loopy.METHOD.name, damping=damping), gesture
        )

    def on_unit(self, unit: Unit) -> None:
        self._controller.show(self._scene.changed(unit=unit))

    def on_pace(self, pace: float) -> None:
        self._controller.show(self._scene.changed(pace=pace))

    def on_go(self, step: int) -> None:
        self._controller.pause_at(self._scene.at_step(step))

    def on_run(self) -> None:
        self._controller.run()


def _trace(answer: Answer, moment: Moment, name: str) -> dict[str, Any]:
    """The belief in the states that reach highest. Of two states, one says it all."""
    node, span = answer.network[name], answer.network.structure.spans[answer.network.index(name)]
    past = {step: flat[span] for step, flat in moment.past.items()}
    peaks = np.max([np.asarray(moment.beliefs[name]), *past.values()], axis=0)
    states = [0] if len(peaks) == 2 else sorted(np.argsort(-peaks, kind="stable")[:MOST_LINES])
    return {
        "title": answer.label(name),
        "lines": [
            {
                "name": node.states[state],
                "values": [float(past[at][state]) if at in past else None for at in moment.records],
                "exact": None if answer.exact is None else answer.exact[name][node.states[state]],
            }
            for state in states
        ],
    }


def _verdict(answer: Answer, moment: Moment) -> Verdict:
    """What has become of the run, and why."""
    if answer.method is not loopy.METHOD:
        return Verdict("open", status(answer), "")
    standing, has_loop = moment.standing, answer.network.structure.has_loop
    if standing.period:
        more = "more damping" if answer.scene.run.settings["damping"] else "damping"
        return Verdict(
            "bad",
            f"Oscillating with period {standing.period}. Try {more}.",
            "The messages overshoot, and come back to where they were. Damping keeps a share of "
            "each old message, which often lets them settle.",
        )
    if not standing.finished:
        outlook = (
            "The graph has loops, so the messages may settle on a wrong answer, or never settle."
            if has_loop
            else "The graph has no loop, so the messages will settle on the exact beliefs."
        )
        return Verdict("open", f"{loopy.movement(standing).capitalize()}.", outlook)
    if not has_loop:
        return Verdict(
            "good",
            "Exact, because there is no loop.",
            "Each piece of news reaches each node by one path only, so none is counted twice.",
        )
    if answer.too_large:
        return Verdict(
            "open",
            "Settled, but it may be wrong.",
            "The graph has loops, and is too large here for an exact answer to compare with.",
        )
    if not answer.error:
        return Verdict(
            "good",
            "Settled on the exact beliefs, although the graph has loops.",
            "With these findings, no news comes round a loop to be counted again.",
        )
    loop = [*map(answer.label, answer.loop[:8]), *["…"] * (len(answer.loop) > 8)]
    return Verdict(
        "bad",
        f"Settled, but off by {worst_error(answer)}.",
        "Around a loop the same news arrives by two paths, and counts as two pieces of news. "
        f"The nearest loop is marked: {', '.join(loop)}.",
    )
