"""The Edit tab: the selected node's name, states, arcs and table, or else the network's."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from ....engine.analysis.influence import sensitivity
from ....engine.arrays import Floats
from ....engine.errors import InvalidArgument
from ....engine.model import edits
from ....engine.model.network import Network
from ....formats import write_network
from ....formats.networks import python
from ....scene.editing import as_placed, edited, unused_name, with_new_node
from ....session.answer import Answer, Keep
from ....session.wording import title
from ..tables import TableTab
from .pasting import placed

FORMATS = {
    ".bif": "BIF",
    ".xdsl": "GeNIe",
    ".net": "Hugin",
    ".xmlbif": "XMLBIF",
    ".json": "JSON",
    ".py": "Python",
}
MOST_LINES = 5
SENSITIVITY_POINTS = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2


class EditTab(TableTab):
    name = "edit"
    follows = ("node", "arc")
    edits = True
    styles = ("web/tab.css", "web/chart.css")

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Floats | None:
        """How a belief follows the chosen entry."""
        scene, node, entry = answer.scene, answer.scene.view.selected, answer.scene.view.entry
        if not (node and entry) or answer.exact is None or len(answer.uncut[node].states) < 2:
            return None
        return sensitivity(
            lambda x: edits.set_entry(answer.uncut, node, *entry, x).do(scene.interventions),
            scene.view.other or node,
            scene.findings,
            SENSITIVITY_POINTS,
            answer.inquiry.memory_limit,
        )

    def describe(self, answer: Answer) -> dict[str, Any]:
        network, scene = answer.uncut, answer.scene
        if scene.view.arc:
            return {"arc": scene.view.arc, "ends": [*map(answer.label, scene.view.arc)]}
        if scene.view.selected is None:
            return {"title": title(answer), "formats": FORMATS, "isEmpty": not len(network)}
        node = network[scene.view.selected]
        return {
            "node": node.name,
            "nodeTitle": node.title,
            "states": node.states,
            "parents": [[name, answer.label(name)] for name in node.parents],
            "nodes": [[name, answer.label(name)] for name in network.names],
            "table": self.table(answer, node.name),
            "entry": scene.view.entry,
            "target": scene.view.other or node.name,
            "xs": SENSITIVITY_POINTS.tolist(),
            "curve": _curve(answer, scene.view.other or node.name),
        }

    def on_add_node(self) -> None:
        self._controller.change(with_new_node(self._scene, self._corners))

    def on_remove_node(self, node: str) -> None:
        self.edit(lambda network: edits.remove_node(network, node))

    def on_rename(self, node: str, name: str) -> None:
        self.edit(
            lambda it: edits.rename_node(it, node, name.strip()), renamed={node: name.strip()}
        )
        self._controller.renamed[node] = name.strip()

    def on_retitle(self, node: str, text: str) -> None:
        self.edit(lambda network: network.with_node(network[node].replace(title=text.strip())))

    def on_name_network(self, name: str) -> None:
        scene = edited(self._scene, lambda network: network.replace(name=name.strip()))
        self._controller.change(scene.changed(title=""))

    def on_add_state(self, node: str) -> None:
        self.edit(lambda it: edits.add_state(it, node, unused_name("state", it[node].states)))

    def on_remove_state(self, node: str, state: str) -> None:
        self.edit(lambda network: edits.remove_state(network, node, state))

    def on_rename_state(self, node: str, state: str, name: str) -> None:
        if not name.strip():
            raise InvalidArgument("A state needs a name.")
        self.edit(lambda network: edits.rename_state(network, node, state, name.strip()))

    def on_add_arc(self, parent: str, child: str) -> None:
        self.edit(lambda network: edits.add_arc(network, parent, child))

    def on_remove_arc(self, parent: str, child: str) -> None:
        self.edit(lambda network: edits.remove_arc(network, parent, child))

    def on_rows(self, node: str, rows: list[tuple[int, list[float]]]) -> None:
        self.edit(lambda network: edits.set_rows(network, node, dict(rows)))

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
        self.edit(lambda _: edits.set_entry(start.network(), node, row, state, value), gesture)

    def on_noisy_or(self, node: str, effect: str, causes: list[Any], leak: float) -> None:
        chosen = {parent: (state, strength) for parent, state, strength in causes}
        self.edit(lambda network: edits.noisy_or(network, node, effect, chosen, leak))

    def on_download(self, suffix: str) -> None:
        answer = self._controller.solve_now()
        write = python.write if suffix == ".py" else lambda it: write_network(it, suffix)
        self.download(suffix, lambda: write(as_placed(answer.scene, answer.corners)))

    def edit(self, edit: Callable[[Network], Network], gesture: object = None, **more: Any) -> None:
        self._controller.change(edited(self._scene, edit, self._corners, **more), gesture)


def _curve(answer: Answer, target: str) -> list[dict[str, Any]] | None:
    lines = answer.work
    if lines is None:
        return None
    ranges = np.ptp(np.nan_to_num(lines), axis=1)
    shown = [0] if len(lines) == 2 else sorted(np.argsort(-ranges, kind="stable")[:MOST_LINES])
    states = answer.network[target].states
    return [
        {
            "name": states[at],
            "values": [None if np.isnan(p) else p for p in lines[at]],
        }
        for at in shown
    ]
