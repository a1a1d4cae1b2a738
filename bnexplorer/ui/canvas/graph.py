"""The graph of belief cards."""

from dataclasses import asdict, replace
from typing import Any

import param
from panel.custom import Child
from panel.pane import Bokeh

from ...drawing.cards import FONT, METRICS, label
from ...drawing.diagram import Diagram
from ...drawing.layout import hub as fan
from ...engine.model import edits
from ...engine.model.beliefs import Beliefs
from ...scene import MOST_REACH
from ..controller import Controller
from ..editing import edited, with_new_node
from ..solving import Answer
from ..view import View, script, styles, to_json
from . import marks
from .plot import empty_plot


class Graph(View):
    """Each kind of data crosses separately, so that a step of loopy BP sends only its beliefs."""

    plot = Child()
    drawing = param.String(default="null", doc="Cards and arcs as JSON; changes with the model.")
    exact = param.String(default="null", doc="The exact beliefs as JSON; changes with findings.")
    baseline = param.String(default="null", doc="The pinned beliefs as JSON.")

    _esm = script("canvas/graph.js")
    _stylesheets = styles("canvas/graph.css")

    _sent = ("drawing", "exact", "baseline", "shown")
    _last: Answer | None = None
    _subjects = 0
    """Counts the models and neighbourhoods, for each of which the view is fitted afresh."""
    _edition = 0
    """Counts the drawings. Clicks carry it, so that a late one cannot land on another network."""

    def __init__(self, controller: Controller, **params: Any) -> None:
        plot = Bokeh(empty_plot(), sizing_mode="stretch_both", margin=0)
        super().__init__(controller, plot=plot, **params)

    def refresh(self) -> None:
        answer, last = self._controller.answer, self._last
        if answer is None or answer is last:
            return
        self._last = answer
        changes = {}
        moved_on = last is None or _subject(answer) != _subject(last)
        self._subjects += moved_on
        if last is None or moved_on or answer.diagram is not last.diagram:
            self._edition += (
                last is None or moved_on or answer.uncut.structure != last.uncut.structure
            )
            changes["drawing"] = to_json(self._drawing(answer))
        if last is None or answer.exact is not last.exact:
            changes["exact"] = to_json(_flat(answer.exact))
        if last is None or answer.baseline is not last.baseline:
            changes["baseline"] = to_json(answer.baseline and _flat(answer.baseline.beliefs))
        # Last, since the script draws nothing until this has the drawing's edition.
        self.param.update(**changes, shown=to_json(self.describe(answer)))

    def describe(self, answer: Answer) -> dict[str, Any]:
        network, scene = answer.network, answer.scene
        return {
            "edition": self._edition,
            "frame": self._controller.frame,
            "approximate": answer.approximate,
            "loopy": _flat(answer.beliefs) if answer.approximate else None,
            "selected": scene.selected and network.index(scene.selected),
            "other": scene.other and network.index(scene.other),
            "arc": marks.arc_place(answer),
            "explanation": answer.explanation and answer.explanation.states,
            "editing": answer.tab == "edit",
            "untidy": bool(scene.positions) and scene.focus is None,
            **marks.findings(answer),
            **marks.messages(answer),
            **marks.reasoning(answer),
        }

    def _handle_msg(self, data: Any) -> None:
        arguments = dict(data)
        if arguments.pop("edition") == self._edition:
            super()._handle_msg(arguments)

    def on_mark(self, node: str, state: str, how: str) -> None:
        self._controller.change(self._scene.marked(node, state, how))

    def on_select(self, node: str | None) -> None:
        self._controller.show(self._scene.selecting(node))

    def on_pair(self, node: str) -> None:
        self._controller.show(self._scene.paired_with(node))

    def on_arc(self, parent: str, child: str) -> None:
        self._controller.show(self._scene.selecting(arc=(parent, child)))

    def on_find(self, node: str) -> None:
        self._controller.show(self._scene.going_to(node))

    def on_focus(self, node: str | None, reach: int) -> None:
        self._controller.change(replace(self._scene, focus=node, reach=reach))

    def on_move(self, node: str, left: float, top: float) -> None:
        self._controller.change(self._scene.moved(node, left, top))

    def on_add(self, left: float, top: float) -> None:
        self._controller.change(with_new_node(self._scene, self._diagram, (left, top)))

    def on_connect(self, parent: str, child: str) -> None:
        scene = edited(self._scene, lambda it: edits.add_arc(it, parent, child), self._diagram)
        self._controller.change(scene.selecting(child))

    def on_remove(self) -> None:
        scene, node, arc = self._scene, self._scene.selected, self._scene.arc
        if arc:
            self._controller.change(
                edited(scene, lambda it: edits.remove_arc(it, *arc), self._diagram)
            )
        elif node:
            self._controller.change(
                edited(scene, lambda it: edits.remove_node(it, node), self._diagram)
            )

    @property
    def _diagram(self) -> Diagram | None:
        return self._last.diagram if self._last else None

    def on_tidy(self) -> None:
        self._controller.change(self._scene.tidied())

    def _drawing(self, answer: Answer) -> dict[str, Any]:
        network, diagram, scene = answer.uncut, answer.diagram, answer.scene
        offsets = network.structure.offsets.tolist()
        return {
            "edition": self._edition,
            "subject": self._subjects,
            "metrics": asdict(METRICS),
            "font": FONT,
            "scrolls": scene.focus is None and fan.is_large_fan(network.structure),
            "nodes": [{"name": node.name, "title": label(node)} for node in network],
            "cards": [
                {"index": n, "first": offsets[n], "states": network.nodes[n].states, "box": box}
                for n, box in diagram.boxes.items()
            ],
            "arcs": [{"ends": ends, **route._asdict()} for ends, route in diagram.routes.items()],
            "focus": scene.focus
            and {"node": scene.focus, "reach": scene.reach, "most": MOST_REACH},
        }


def _subject(answer: Answer) -> tuple[object, ...]:
    scene = answer.scene
    return scene.lineage, scene.focus, scene.reach, scene.lesson is None


def _flat(beliefs: Beliefs | None) -> list[float] | None:
    return None if beliefs is None else beliefs.flat.tolist()
