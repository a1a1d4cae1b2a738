"""The line under the graph, and the alerts that cover it."""

from typing import Any

from ...engine.methods.protocol import Highlights
from ...engine.model.learned_arcs import arbitrary
from ...scene import Scene
from ...session import wording
from ...session.answer import Answer
from ...session.parts import Part


class Status(Part):
    name = "status"

    def describe(self, answer: Answer) -> dict[str, Any]:
        tone = "approximate" if answer.approximate else "exact"
        highlights = answer.moment.snapshot.highlights() if answer.moment else Highlights()
        return {
            "text": wording.status(answer),
            "tone": "impossible" if answer.impossible else "doubtful" if answer.problem else tone,
            "legend": {
                "news": bool(answer.moment and not answer.finished and not answer.method.facts),
                "moral": bool(highlights.moral),
                "fillIn": bool(highlights.fill_ins),
                "error": answer.has_beliefs and getattr(answer.beliefs, "errors", None) is not None,
                "exact": answer.approximate and answer.exact is not None,
                "baseline": answer.baseline is not None,
                "best": bool(answer.choices and answer.choices.options),
                "temporal": bool(answer.scene.dynamic and answer.scene.dynamic.transitions),
                "arbitrary": bool(arbitrary(answer.uncut)),
                "explanation": answer.explanation is not None,
            },
            "findings": len(answer.scene.findings) + len(answer.scene.interventions),
            "hint": answer.scene.view.lesson is None
            and answer.moment is None
            and not answer.tab.edits,
            "busy": self._controller.busy,
        }

    def on_clear(self) -> None:
        self._controller.change(self._scene.cleared())


class Alerts(Part):
    """What needs attention: a refused request, or findings that contradict each other."""

    name = "alerts"

    def refresh(self) -> None:
        controller = self._controller
        self.display(
            {
                "notice": controller.notice,
                "contradiction": wording.contradiction(controller.answer)
                if controller.answer
                else "",
                "canUndo": bool(controller.history.earlier),
            }
        )

    def on_undo(self) -> None:
        """Back to before the contradiction, whatever else has been done since."""
        answer, scene = self._controller.answer, self._scene
        blamed = answer.impossible.findings if answer and answer.impossible else {}

        def cause(it: Scene) -> object:
            return (
                it.model,
                it.query.smoothing,
                [(it.findings.get(n), it.interventions.get(n)) for n in blamed],
            )

        self._controller.undo(while_true=lambda earlier: cause(earlier) == cause(scene))

    def on_clear(self) -> None:
        self._controller.change(self._scene.cleared())

    def on_dismiss(self) -> None:
        self._controller.notify("")
