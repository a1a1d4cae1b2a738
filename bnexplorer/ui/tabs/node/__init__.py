"""The Node tab: the selected node or arc, or else a word on the network."""

from functools import partial
from typing import Any

import numpy as np

from ....drawing.cards import label
from ....drawing.diagram import Diagram
from ....engine.analysis.slopes import Slopes
from ....engine.decisions import Utility
from ....engine.methods import STEPPED
from ....engine.model.beliefs import Beliefs
from ....engine.model.node import Node
from ....engine.model.scales import spelled_interval
from ....engine.text.figures import UNKNOWN, percent, utility
from ....engine.text.phrases import counted
from ....scene import AnyNetwork, Lens, Scene
from ....scene.editing import edited
from ....scene.rules import with_rule
from ....session.answer import Answer, Emphasis, Keep
from ....session.sensitivities import entries_csv, findings_csv
from ....session.wording import title
from ..tables import TableTab, WorkingTab
from . import arithmetic, choosing, entries, history, relations
from .learned import describe_learned

ROOMY_SCALE = 1.0


class NodeTab(TableTab, WorkingTab):
    name = "node"
    styles = ("web/tab.css", "web/chart.css")

    _typed: tuple[str, str, str] | None = None
    """The node, the text that was last typed for it, and the state which that gave."""

    _goal: tuple[object, float] | None = None
    """With the node and the state that it is for."""

    @staticmethod
    def opens_first(scene: Scene, diagram: Diagram | None) -> bool:
        """Beside a graph with room to spare."""
        is_roomy = diagram is not None and (diagram.scale >= ROOMY_SCALE or bool(scene.view.focus))
        return bool(scene.dynamic) or (is_roomy and isinstance(scene.model, AnyNetwork))

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Any:
        view, inquiry = answer.scene.view, answer.inquiry
        if answer.scene.dynamic and "filtered" not in inquiry.worked_out:
            inquiry.worked_out["filtered"] = history.filtered(answer)
        if (name := view.selected) and answer.scene.kind(name) is not Node:
            return keep((inquiry, name), lambda: choosing.reasons(answer, name))
        if view.arc or (view.selected and view.lens == "messages"):
            return arithmetic.workings(answer)
        if view.selected is None or view.lens == "table":
            return None
        if view.lens == "entries":
            return keep((inquiry, view.selected, view.state), lambda: entries.slopes_of(answer))
        find = relations.influence if view.lens == "influence" else relations.independence
        return keep((inquiry, view.lens, view.selected, view.other), lambda: find(answer))

    @staticmethod
    def emphasis(answer: Answer) -> Emphasis | None:
        if isinstance(answer.work, Slopes):
            return entries.emphasis(answer.work)
        is_shown = isinstance(answer.work, relations.Independence)
        return relations.emphasis(answer, answer.work) if is_shown else None

    def describe(self, answer: Answer) -> dict[str, Any]:
        if answer.scene.view.arc:
            return _arc(answer, answer.scene.view.arc)
        over_time = history.describe_history(answer, answer.inquiry.worked_out.get("filtered"))
        return self._subject_of(answer) | {"history": over_time}

    def on_slice(self, index: int) -> None:
        self._controller.show(self._scene.at_slice(index))

    def _choice(self, answer: Answer, name: str) -> dict[str, Any]:
        shown, found = _node(answer, name), answer.work
        options = answer.choices.options.get(name, {}) if answer.choices else {}
        worth = [utility(options[it]) if it in options else UNKNOWN for it in shown["states"]]
        chosen = [{**it, "method": "Chosen"} for it in shown["beliefs"][:1]]
        is_utility = answer.scene.kind(name) is Utility
        return shown | {
            "states": None if is_utility else shown["states"],
            "beliefs": [{"method": "Worth", "texts": worth}, *chosen],
            "choice": {
                "table": self.table(answer, name) if is_utility else None,
                "working": self.working(found.working if found else [], (answer.inquiry, name)),
                "information": found and choosing.describe_reasons(answer, found),
            },
        }

    def _subject_of(self, answer: Answer) -> dict[str, Any]:
        scene = answer.scene
        network = scene.dynamic.graph if scene.dynamic else answer.uncut
        if scene.view.selected and scene.kind(scene.view.selected) is not Node:
            return self._choice(answer, scene.view.selected)
        if scene.view.selected:
            node, text, state = self._typed or ("", "", "")
            is_typed = node == scene.view.selected and scene.findings.get(node) == state
            view = {
                "view": self._lens(answer, scene.view.selected),
                "typed": text if is_typed else None,
            }
            return _node(answer, scene.view.selected) | view
        arcs = counted(len(network.structure.arcs), "arc")
        loops = "with loops" if network.structure.has_loop else "no loops"
        loops = f"in {counted(scene.dynamic.slices, 'slice')}" if scene.dynamic else loops
        return {
            "title": title(answer),
            "summary": f"{counted(len(network), 'node')}, {arcs}, {loops}",
            "description": scene.description or network.description,
        }

    def on_lens(self, lens: Lens) -> None:
        self._controller.show(self._scene.changed(lens=lens))

    def on_state(self, state: int) -> None:
        self._controller.show(self._scene.changed(state=state))

    def on_goal(self, text: str) -> None:
        view = self._scene.view
        self._goal = ((view.selected, view.state), entries.goal_in(text)) if text.strip() else None
        self.redescribe()

    def on_apply(self) -> None:
        answer = self._controller.answer
        if answer and answer.scene is self._scene and isinstance(answer.work, Slopes):
            goal, scene = self._goal_for(answer), answer.scene
            if goal is not None and (change := answer.work.smallest_change(goal)):
                self._goal = None
                self._controller.change(edited(scene, change.applied))

    def on_cell(self, node: str, row: int, column: int) -> None:
        shown = {"tab": "edit", "other": self._scene.view.selected, "entry": (row, column)}
        self._controller.show(self._scene.selecting(node).changed(**shown))

    def on_download(self) -> None:
        answer = self._controller.answer
        if answer and isinstance(found := answer.work, Slopes):
            self.download(
                "_slopes.csv", lambda: entries_csv(found.ranked(None)).encode("utf-8-sig")
            )
        elif answer and isinstance(told := answer.work, relations.Influence):
            states = answer.network[answer.scene.view.selected or ""].states
            self.download(
                "_findings.csv", lambda: findings_csv(told.prospects, states).encode("utf-8-sig")
            )

    def _goal_for(self, answer: Answer) -> float | None:
        view = answer.scene.view
        return (
            self._goal[1] if self._goal and self._goal[0] == (view.selected, view.state) else None
        )

    def on_pair(self, node: str | None) -> None:
        self._controller.show(self._scene.changed(other=node))

    def on_arc(self, parent: str, child: str) -> None:
        self._controller.select(arc=(parent, child))

    def on_rule(self, how: str) -> None:
        if arc := self._scene.view.arc:
            self._controller.change(with_rule(self._scene, how, arc).changed(tab="cases"))

    def on_loopy(self) -> None:
        self._controller.change(self._scene.with_method(STEPPED.name))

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
        if answer.scene.view.lens == "table":
            return self.table(answer, name)
        describe = {
            "independence": relations.describe_independence,
            "influence": relations.describe_influence,
            "messages": arithmetic.describe_node,
            "entries": partial(entries.describe_entries, goal=self._goal_for(answer)),
        }
        return answer.work and describe[answer.scene.view.lens](answer, answer.work)  # type: ignore[operator]


def _node(answer: Answer, name: str) -> dict[str, Any]:
    node, number = answer.network[name], answer.network.index(name)
    columns: dict[str, Beliefs | None] = {"Exact": answer.exact}
    if answer.approximate:
        columns = {answer.method.title: answer.beliefs, **columns}
    if answer.pinned and not np.isnan(np.asarray(answer.pinned[name])).any():
        columns["Baseline"] = answer.pinned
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
        "forced": answer.inquiry.forced.get(number),
        "weights": None if likelihood is None else likelihood.tolist(),
        "beliefs": [
            {"method": method, "texts": [*map(percent, np.array(beliefs[name]).tolist())]}
            for method, beliefs in columns.items()
            if beliefs is not None
        ],
        "lens": answer.scene.view.lens,
        "watched": node.states.index(relations.watched_state(answer)),
        "isPlain": not (answer.scene.dynamic or answer.scene.has_decisions),
        "impossible": answer.impossible is not None,
    }


def _ranges(node: Node) -> list[str]:
    """For each state its numbers, unless its name spells them."""
    intervals = node.scale.intervals if node.scale else [None] * len(node.states)
    pairs = zip(node.states, intervals, strict=True)
    return [it.label if it and not spelled_interval(state) else "" for state, it in pairs]


def _arc(answer: Answer, arc: tuple[str, str]) -> dict[str, Any]:
    learned = describe_learned(answer, arc)
    return {
        "title": "A learned arc" if learned else "Messages on an arc",
        "ends": [[name, answer.label(name)] for name in arc],
        "learned": learned,
        "description": dict(answer.uncut[arc[1]].arc_descriptions).get(arc[0]),
        "cut": arc[1] in answer.scene.interventions,
        "isIdle": answer.scene.kind(arc[1]) is not Node,
        "impossible": answer.impossible is not None,
        "view": answer.work and arithmetic.describe_arc(answer, answer.work),
    }
