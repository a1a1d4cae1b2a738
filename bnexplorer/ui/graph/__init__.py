"""The graph of belief cards."""

from dataclasses import asdict
from typing import Any

import msgspec

from ...drawing.cards import FONT, METRICS, label
from ...drawing.layout import hub
from ...engine.decisions import Utility
from ...engine.model import edits
from ...scene import MOST_REACH
from ...scene.editing import edited, with_arc, with_new_node
from ...session import Part
from ...session.answer import Answer
from ...session.marks import marks_of, wedges_of


class Graph(Part):
    """A step sends only its marks: the drawing changes with the model, and wedges with findings."""

    name = "graph"
    channels = ("drawing", "wedges")

    _last: Answer | None = None
    _subjects = 0
    """Counts the models and neighbourhoods, for each of which the view is fitted afresh."""
    _edition = 0
    """Counts the drawings. Clicks carry it, so that a late one cannot land on another network."""

    def refresh(self) -> None:
        answer, last = self._controller.answer, self._last
        if answer is None or answer is last:
            return
        self._last = answer
        moved_on = last is None or _subject(answer) != _subject(last)
        self._subjects += moved_on
        if last is None or moved_on or answer.diagram is not last.diagram:
            self._edition += (
                last is None or moved_on or answer.uncut.structure != last.uncut.structure
            )
            self.display(self._drawing(answer), "drawing")
        if last is None or answer.exact is not last.exact or answer.approximate != last.approximate:
            self.display(wedges_of(answer), "wedges")
        # Thousands of numbers and no name, which msgspec writes ten times as fast as json.
        self._screen.shown[self.name] = msgspec.json.encode(self.describe(answer)).decode()

    def describe(self, answer: Answer) -> dict[str, Any]:
        view = answer.scene.view
        return {
            "edition": self._edition,
            "frame": self._controller.frame,
            "marks": vars(marks_of(answer)),
            "selected": view.selected and answer.network.index(view.selected),
            "hasSelection": bool(view.selected or view.arc or view.clique is not None),
            "editing": answer.tab.edits,
            "untidy": bool(view.positions) and view.focus is None,
        }

    def handle(self, action: str, **details: Any) -> None:
        if details.pop("edition", self._edition) == self._edition:
            super().handle(action, **details)

    def on_mark(self, node: str, state: str, how: str) -> None:
        if self._scene.kind(node) is Utility:
            self._controller.select(node)
        else:
            self._controller.change(self._scene.marked(node, state, how))

    def on_select(self, node: str | None) -> None:
        if node is None:
            self._controller.select(None)
        else:
            self._controller.pick(node)

    def on_clique(self, clique: int) -> None:
        self._controller.show(self._scene.selecting(None).changed(clique=clique, tab="steps"))

    def on_pair(self, node: str) -> None:
        """Show the paths between the selected node and this one."""
        if self._scene.view.selected in (None, node):
            self._controller.select(node)
        else:
            self._controller.show(self._scene.changed(other=node, tab="node", lens="independence"))

    def on_arc(self, parent: str, child: str) -> None:
        self._controller.select(arc=(parent, child))

    def on_find(self, node: str) -> None:
        self._controller.go_to(node)

    def on_focus(self, node: str | None, reach: int) -> None:
        self._controller.change(self._scene.changed(focus=node, reach=reach))

    def on_move(self, node: str, left: float, top: float) -> None:
        self._controller.change(self._scene.moved(node, left, top))

    def on_add(self, left: float, top: float) -> None:
        self._controller.change(with_new_node(self._scene, self._corners, (left, top)))

    def on_connect(self, parent: str, child: str) -> None:
        scene = with_arc(self._scene, (parent, child), True, self._corners)
        self._controller.change(scene.selecting(child))

    def on_remove(self) -> None:
        scene, node, arc = self._scene, self._scene.view.selected, self._scene.view.arc
        if arc:
            self._controller.change(with_arc(scene, arc, False, self._corners))
        elif node:
            own = scene.unsliced(node)
            self._controller.change(
                edited(scene, lambda it: edits.remove_node(it, own), self._corners)
            )

    def on_tidy(self) -> None:
        self._controller.change(self._scene.changed(positions={}))

    def _drawing(self, answer: Answer) -> dict[str, Any]:
        network, diagram, scene = answer.uncut, answer.diagram, answer.scene
        offsets = network.structure.offsets.tolist()
        return {
            "edition": self._edition,
            "subject": self._subjects,
            "metrics": asdict(METRICS),
            "font": FONT,
            "fixed": bool(scene.view.focus or scene.dynamic),
            "scrolls": scene.view.focus is None and hub.scrolls(network.structure),
            "nodes": [{"name": node.name, "title": label(node)} for node in network],
            "cards": [
                {"index": n, "first": offsets[n], "states": network.nodes[n].states, "box": box}
                for n, box in diagram.boxes.items()
            ],
            "arcs": [{"ends": ends, **route._asdict()} for ends, route in diagram.routes.items()],
            "focus": scene.view.focus
            and {"node": scene.view.focus, "reach": scene.view.reach, "most": MOST_REACH},
        }


def _subject(answer: Answer) -> tuple[object, ...]:
    scene = answer.scene
    view = scene.view
    return scene.origin.lineage, view.focus, view.reach, view.unrolled, view.lesson is None
