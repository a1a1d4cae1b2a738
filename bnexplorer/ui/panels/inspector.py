"""The Node tab: the selected node or arc, or else a word on the network."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...drawing.cards import label
from ...engine.loopy.workings import Workings
from ...engine.model.beliefs import Beliefs
from ...engine.model.node import Node
from ...engine.model.scales import spelled_interval
from ...engine.text.figures import probability
from ...engine.text.phrases import counted
from ...scene import Lens
from ..solving import Answer
from ..solving.answer import ArcWorkings
from ..tables import TableView
from ..view import script, styles
from ..wording import title
from . import arithmetic, relations


class Inspector(TableView):
    tab = "node"

    _esm = script("panels/inspector.js")
    _stylesheets = styles("panels/tab.css", "panels/inspector.css")

    _typed: tuple[str, str, str] | None = None
    """The node, the text that was last typed for it, and the state which that gave."""

    def describe(self, answer: Answer) -> dict[str, Any]:
        network, scene = answer.uncut, answer.scene
        if scene.arc:
            return _arc(answer, scene.arc)
        if scene.selected:
            node, text, state = self._typed or ("", "", "")
            is_typed = node == scene.selected and scene.findings.get(node) == state
            view = {"view": self._lens(answer, scene.selected), "typed": text if is_typed else None}
            return _node(answer, scene.selected) | view
        arcs = counted(len(network.structure.arcs), "arc")
        loops = "with loops" if network.structure.has_loop else "no loops"
        return {
            "title": title(answer),
            "summary": f"{counted(len(network), 'node')}, {arcs}, {loops}",
            "description": scene.description or network.description,
        }

    def on_lens(self, lens: Lens) -> None:
        self._controller.show(replace(self._scene, lens=lens))

    def on_pair(self, node: str | None) -> None:
        self._controller.show(replace(self._scene, other=node))

    def on_arc(self, parent: str, child: str) -> None:
        self._controller.show(self._scene.selecting(arc=(parent, child)))

    def on_loopy(self) -> None:
        self._controller.change(self._scene.with_method("loopy"))

    def on_soft(self, node: str, weights: list[float], gesture: object) -> None:
        self._controller.change(self._scene.with_finding(node, tuple(weights)), gesture)

    def on_number(self, node: str, text: str) -> None:
        if not text.strip():
            self.on_retract(node)
            return
        own = self._scene.network()[node]
        self._typed = node, text, own.states[own.index(text.strip())]
        self._controller.change(self._scene.with_finding(node, self._typed[2]))

    def on_retract(self, node: str) -> None:
        self._controller.change(self._scene.retracted(node))

    def _lens(self, answer: Answer, name: str) -> dict[str, Any] | None:
        if answer.scene.lens == "table":
            return self.table(answer, name)
        if answer.independence:
            return relations.describe_independence(answer, answer.independence)
        if answer.influence:
            return relations.describe_influence(answer, name, answer.influence)
        if answer.moment and isinstance(answer.workings, Workings):
            return arithmetic.describe_node(answer, answer.moment, answer.workings)
        return None


def _node(answer: Answer, name: str) -> dict[str, Any]:
    node, number = answer.network[name], answer.network.index(name)
    columns: dict[str, Beliefs | None] = {"Exact": answer.exact}
    if answer.approximate:
        columns = {"Loopy BP": answer.beliefs, **columns}
    if answer.baseline:
        columns["Baseline"] = answer.baseline.beliefs
    likelihood = answer.findings.likelihoods.get(number)
    return {
        "name": name,
        "title": label(node),
        "summary": name if label(node) != name else "",
        "description": node.description,
        "states": node.states,
        "takes": node.scale and str(node.scale).capitalize(),
        "ranges": _ranges(node),
        "observed": answer.findings.observed.get(number),
        "forced": answer.question.forced.get(number),
        "weights": None if likelihood is None else likelihood.tolist(),
        "beliefs": [
            {"method": method, "texts": [*map(probability, np.array(beliefs[name]).tolist())]}
            for method, beliefs in columns.items()
            if beliefs is not None
        ],
        "lens": answer.scene.lens,
        "impossible": answer.impossible is not None,
    }


def _ranges(node: Node) -> list[str]:
    """For each state its numbers, unless its name spells them."""
    intervals = node.scale.intervals if node.scale else [None] * len(node.states)
    pairs = zip(node.states, intervals, strict=True)
    return [it.label if it and not spelled_interval(state) else "" for state, it in pairs]


def _arc(answer: Answer, arc: tuple[str, str]) -> dict[str, Any]:
    workings, view = answer.workings, None
    if answer.moment and isinstance(workings, ArcWorkings):
        view = arithmetic.describe_arc(answer, answer.moment, workings)
    return {
        "title": "Messages on an arc",
        "ends": [[name, answer.label(name)] for name in arc],
        "cut": arc[1] in answer.scene.interventions,
        "impossible": answer.impossible is not None,
        "view": view,
    }
