"""The Evidence tab: every finding with a way to take it back, the baseline and the scenarios."""

from typing import Any

import numpy as np

from ....engine.model.beliefs import Beliefs
from ....engine.text.figures import from_log, percent, signed
from ....engine.text.tables import Working
from ....scene.editing import unused_name
from ....session import wording
from ....session.answer import Answer, Inference, Keep
from ....session.scenarios import side_by_side, solved, watched
from ..tables import WorkingTab, node_choices

MOST_MOVES = 12
LONGEST_NAME = 80
LEAST_MOVE = 1e-9


class EvidenceTab(WorkingTab):
    name = "evidence"

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Working:
        scene, limit = answer.scene, answer.inquiry.memory_limit
        if not scene.view.scenarios:
            return []
        key = scene.model, scene.query.smoothing, scene.view.scenarios
        return side_by_side(scene, keep(key, lambda: solved(scene, limit)), watched(scene))

    def describe(self, answer: Answer) -> dict[str, Any]:
        scene, explanation = answer.scene, answer.explanation
        culprits = answer.impossible.findings if answer.impossible else {}
        return {
            "findings": [
                {
                    "node": name,
                    "text": text,
                    "default": name not in scene.findings and name not in scene.interventions,
                    "atFault": name in culprits,
                }
                for name, text in wording.findings(answer).items()
            ],
            "probability": wording.evidence_probability(answer),
            "canPin": answer.beliefs is not None,
            "baseline": answer.baseline and _baseline(answer, answer.baseline),
            "scenarios": [
                [name, it == scene.scenario] for name, it in scene.view.scenarios.items()
            ],
            "watched": node_choices(answer, watched(scene)) if scene.view.scenarios else None,
            "working": self.working(answer.work or [], scene.view.watched),
            "explain": scene.view.explain,
            "explanation": explanation and from_log(explanation.log_probability),
            "explained": _explained(answer, explanation.states) if explanation else [],
        }

    def on_retract(self, node: str) -> None:
        self._controller.change(self._scene.retracted(node))

    def on_keep(self, name: str) -> None:
        """The present findings and interventions, in place of any scenario so named."""
        kept = self._scene.view.scenarios
        name = name.strip()[:LONGEST_NAME] or unused_name("Scenario ", kept)
        self._controller.change(self._scene.changed(scenarios={**kept, name: self._scene.scenario}))

    def on_enter(self, name: str) -> None:
        if scenario := self._scene.view.scenarios.get(name):
            self._controller.change(self._scene.under(scenario))

    def on_drop(self, name: str) -> None:
        others = {key: it for key, it in self._scene.view.scenarios.items() if key != name}
        self._controller.change(self._scene.changed(scenarios=others))

    def on_watch(self, node: str, wanted: bool) -> None:
        others = tuple(name for name in watched(self._scene) if name != node)
        self._controller.change(self._scene.changed(watched=others + (node,) * wanted))

    def on_pin(self, pinned: bool) -> None:
        scene = self._scene
        self._controller.change(scene.pinned() if pinned else scene.changed(baseline=None))

    def on_explain(self, explain: bool) -> None:
        self._controller.change(self._scene.changed(explain=explain))


def _explained(answer: Answer, states: list[int]) -> list[list[str]]:
    known = answer.findings.observed | answer.inquiry.forced
    pairs = enumerate(zip(answer.network, states, strict=True))
    return [[answer.label(node.name), node.states[at]] for n, (node, at) in pairs if n not in known]


def _baseline(answer: Answer, baseline: Inference) -> dict[str, Any]:
    known = ", ".join(wording.findings(baseline).values()) or "no findings"
    method = f" ({baseline.method.title}, step {baseline.moment.step:,})" if baseline.moment else ""
    then, now = answer.pinned, answer.beliefs
    moves = [] if then is None or now is None else _moves(answer, then, now)
    is_older = answer.scene.baseline and answer.scene.baseline.model != answer.scene.model
    when = ", before the network was changed" if is_older else ""
    return {"text": f"Pinned with {known}{method}{when}.", "moves": moves}


def _moves(answer: Answer, then: Beliefs, now: Beliefs) -> list[dict[str, str]]:
    """For the nodes that moved most, the state that did; the first, where two moved alike."""
    moved = np.nan_to_num(abs(now.flat - then.flat)).round(12)
    structure = answer.network.structure
    most = np.maximum.reduceat(moved, structure.offsets[:-1])
    most[[*answer.findings.observed, *answer.inquiry.forced]] = 0
    moves = []
    for number in np.argsort(-most, kind="stable")[: min((most > LEAST_MOVE).sum(), MOST_MOVES)]:
        node = answer.network.nodes[number]
        state = node.states[moved[structure.spans[number]].argmax()]
        before, after = then[node.name][state], now[node.name][state]
        figures = {"then": percent(before), "now": percent(after)}
        label = f"{answer.label(node.name)} = {state}"
        moves.append(
            {"node": node.name, "label": label, "change": signed(after - before), **figures}
        )
    return moves
