"""The Edit tab: the selected node's name, states, arcs and table, or else the network's."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from ....engine.decisions.model import AnyNode, Decision, Utility, changed
from ....engine.errors import InvalidArgument
from ....engine.model import edits
from ....engine.model.network import Network
from ....engine.model.node import Node
from ....engine.model.noisy import NoisyMax
from ....engine.temporal.model import at
from ....engine.text.numerals import parse_number
from ....formats import holds, write_network
from ....formats.networks import python
from ....scene import Scene
from ....scene.editing import (
    as_placed,
    edited,
    over_time,
    remodelled,
    unused_name,
    with_arc,
    with_kind,
    with_new_node,
    with_numbers,
)
from ....session.answer import Answer, Keep
from ....session.wording import title
from ..tables import TableTab
from .levels import levels_in, levels_text
from .pasting import placed
from .sweep import Sweep, sweep, with_entry, with_gains

FORMATS = {
    ".bif": "BIF",
    ".xdsl": "GeNIe",
    ".net": "Hugin",
    ".dne": "Netica",
    ".xmlbif": "XMLBIF",
    ".json": "JSON",
    ".py": "Python",
}
KINDS = {"Chance": Node, "Decision": Decision, "Utility": Utility}


class EditTab(TableTab):
    name = "edit"
    follows = ("node", "arc")
    edits = True
    styles = ("web/tab.css", "web/chart.css")

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Sweep | None:
        return sweep(answer)

    def describe(self, answer: Answer) -> dict[str, Any]:
        network, scene = answer.uncut, answer.scene
        if scene.view.arc:
            parent, child = scene.view.arc
            words = dict(network[child].arc_descriptions).get(parent, "")
            takes_words = scene.kind(child) is Node and not scene.dynamic
            shown: dict[str, Any] = {
                "arc": scene.view.arc,
                "ends": [*map(answer.label, scene.view.arc)],
            }
            return shown | {"description": words if takes_words else None}
        if scene.view.selected is None:
            formats = {it: words for it, words in FORMATS.items() if holds(it, scene.whole())}
            shown = {"title": title(answer), "formats": formats, "isEmpty": not len(network)}
            about = scene.whole().description or scene.description * bool(scene.origin.sample)
            return shown | {"isDynamic": bool(scene.dynamic), "description": about}
        node, kind = network[scene.view.selected], scene.kind(scene.view.selected)
        own = scene.whole()[scene.unsliced(node.name)]
        is_special = bool(scene.dynamic or scene.has_decisions)
        return {
            "node": node.name,
            "name": own.name,
            "nodeTitle": own.title,
            "description": own.description,
            "numbers": levels_text(node) if kind is Node else None,
            "noisy": node.noisy and node.noisy._asdict(),
            "kind": is_special and next(words for words, it in KINDS.items() if it is kind),
            "weight": getattr(own, "weight", None),
            "repeats": scene.dynamic and own.name not in scene.dynamic.static,
            "serves": _serves(scene, node.name),
            "states": node.states,
            "parents": [[name, answer.label(name)] for name in node.parents],
            "nodes": _possible_parents(answer, node.name),
            "table": None if kind is Decision else self.table(answer, node.name),
            "entry": scene.view.entry,
            "sweep": answer.work and answer.work._asdict(),
        }

    def on_add_kind(self, kind: str) -> None:
        scene = with_new_node(self._scene, self._corners)
        self._controller.change(with_kind(scene, scene.view.selected or "", KINDS[kind], None))

    def on_kind(self, node: str, kind: str) -> None:
        self._controller.change(with_kind(self._scene, node, KINDS[kind], self._corners))

    def on_over_time(self) -> None:
        self._controller.change(over_time(self._scene))

    def on_repeat(self, node: str, repeats: bool) -> None:
        scene, own = self._scene, self._scene.unsliced(node)
        if model := scene.dynamic:
            static = {*model.static} - {own} if repeats else {*model.static, own}
            if not repeats and any(
                own in (it.name, *(model.lagged(p)[0] for p in it.parents if model.lagged(p)[1]))
                for it in model.transitions
            ):
                raise InvalidArgument("Remove its arcs over time first.")
            scene = remodelled(scene, model := model.replace(static=static))
            self._controller.change(scene.selecting(model.named(own, scene.view.slice)))

    def on_weight(self, node: str, text: str) -> None:
        scene, own = self._scene, self._scene.unsliced(node)
        if (weight := parse_number(text.strip().replace(",", "."))) is None:
            raise InvalidArgument("The weight must be a number.")
        first = changed(
            scene.flat()[scene.dynamic.named(own, 0) if scene.dynamic else own], weight=weight
        )
        self._controller.change(remodelled(scene, with_numbers(scene, first)))

    def on_add_node(self) -> None:
        self._controller.change(with_new_node(self._scene, self._corners))

    def on_remove_node(self, node: str) -> None:
        self.edit(edits.remove_node, node)

    def on_rename(self, node: str, name: str) -> None:
        own, name = self._scene.unsliced(node), name.strip()
        self.edit(edits.rename_node, node, name, renamed={own: name})
        self._controller.renamed[node] = name + node[len(own) :]

    def on_retitle(self, node: str, text: str) -> None:
        self.edit(lambda it, own: it.with_node(it[own].replace(title=text.strip())), node)

    def on_numbers(self, node: str, text: str) -> None:
        self.edit(edits.set_numbers, node, levels_in(text))

    def on_describe(self, text: str, node: str | None = None, parent: str | None = None) -> None:
        """An arc, a node, or else the network."""
        text = text.strip()
        if node and parent:
            self.edit(lambda it, own: edits.describe_arc(it, parent, own, text), node)
        elif node:
            self.edit(lambda it, own: it.with_node(it[own].replace(description=text)), node)
        else:
            scene = edited(self._scene, lambda network: network.replace(description=text))
            self._controller.change(scene.changed(description=""))

    def on_name_network(self, name: str) -> None:
        scene = edited(self._scene, lambda network: network.replace(name=name.strip()))
        self._controller.change(scene.changed(title=""))

    def on_add_state(self, node: str) -> None:
        self.edit(edits.add_state, node, unused_name("state", self._scene.network()[node].states))

    def on_remove_state(self, node: str, state: str) -> None:
        self.edit(edits.remove_state, node, state)

    def on_rename_state(self, node: str, state: str, name: str) -> None:
        if not name.strip():
            raise InvalidArgument("A state needs a name.")
        self.edit(edits.rename_state, node, state, name.strip())

    def on_add_arc(self, parent: str, child: str) -> None:
        self._controller.change(with_arc(self._scene, (parent, child), True, self._corners))

    def on_remove_arc(self, parent: str, child: str) -> None:
        self._controller.change(with_arc(self._scene, (parent, child), False, self._corners))

    def on_rows(self, node: str, rows: list[tuple[int, list[float]]]) -> None:
        scene = self._scene
        if scene.kind(node) is Utility:
            self._put(with_gains(scene, node, {row: gain for row, (gain,) in rows}))
        else:
            self._put(edits.set_rows(scene.network(), node, dict(rows))[node])

    def on_paste(self, node: str, text: str, row: int, column: int) -> None:
        """The script marks any row that does not add up, and sends the others as if typed."""
        network = self._scene.network()
        parents = [network[name] for name in network[node].parents]
        numbers = np.arange(prod(network[node].table.shape[1:])).reshape(
            network[node].table.shape[1:]
        )
        given = self._page.given if self._page.node == node else {}
        listed = numbers[
            *(given.get(axis, slice(None)) for axis in range(len(parents))), ...
        ].ravel()
        try:
            found = placed(text, network[node], parents, listed[listed >= row].tolist(), column)
        except InvalidArgument as error:
            self.post(node=node, refusal=error.cause)
        else:
            self.post(node=node, placed=[*found.items()])

    def on_entry(self, row: int, state: int) -> None:
        self._controller.show(self._scene.changed(entry=(row, state)))

    def on_target(self, target: str) -> None:
        self._controller.show(self._scene.changed(other=target))

    def on_slide(self, node: str, row: int, state: int, value: float, gesture: object) -> None:
        # From where the drag began, so that passing through 1 does not forget the others' shares.
        history = self._controller.history
        start = history.earlier[-1] if history.continues(gesture) else self._scene
        self._put(with_entry(start, node, (row, state), value), gesture)

    def on_noisy_or(self, node: str, effect: str, causes: list[Any], leak: float) -> None:
        chosen = {parent: (state, strength) for parent, state, strength in causes}
        self._put(edits.noisy_or(self._scene.network(), node, effect, chosen, leak)[node])

    def on_noisy_max(
        self, node: str, draws: list[Any], leak: list[float], order: list[int]
    ) -> None:
        self._put(
            edits.noisy_max(self._scene.network(), node, NoisyMax.of(draws, leak, order))[node]
        )

    def on_download(self, suffix: str) -> None:
        answer = self._controller.solve_now()
        write = python.write if suffix == ".py" else lambda it: write_network(it, suffix)
        self.download(suffix, lambda: write(as_placed(answer.scene, answer.corners)))

    def edit(self, edit: Callable[..., Network], node: str, *given: Any, **more: Any) -> None:
        """Of the graph, and so of the node in every slice."""
        own = self._scene.unsliced(node)
        scene = edited(self._scene, lambda graph: edit(graph, own, *given), self._corners, **more)
        self._controller.change(scene)

    def _put(self, node: AnyNode, gesture: object = None) -> None:
        self._controller.change(remodelled(self._scene, with_numbers(self._scene, node)), gesture)


def _possible_parents(answer: Answer, child: str) -> list[list[str]]:
    scene, network = answer.scene, answer.uncut
    if (model := scene.dynamic) is None:
        return [[it, answer.label(it)] for it in network.names if scene.kind(it) is not Utility]
    index, own = model.split(child)[1], [it for it in model if not isinstance(it, Utility)]
    now = [model.named(it.name, model.slices - 1 if index is None else index) for it in own]
    repeated = [it for it in own if it.name not in model.static and index is not None]
    had = network[child].parents
    earlier = [it for it in repeated if at(it.name, (index or 0) - 1) not in had]
    return [[name, answer.label(name)] for name in now] + [
        [at(it.name, -1), f"{it.title or it.name}, a slice before"] for it in earlier
    ]


def _serves(scene: Scene, name: str) -> str:
    """Which slices share the table on show."""
    own, index = scene.dynamic.split(name) if scene.dynamic else (name, None)
    if scene.dynamic is None or index is None:
        return ""
    orders = [
        0,
        *(scene.dynamic.order_of(it) for it in scene.dynamic.transitions if it.name == own),
    ]
    first, later = max(it for it in orders if it <= index), [it for it in orders if it > index]
    if not later:
        return f"This table serves all slices{f' from {first} on' * bool(first)}."
    span = f"slice {first}" if later[0] == first + 1 else f"slices {first} to {later[0] - 1}"
    return f"This table serves {span}. Go to slice {later[0]} for the next."
