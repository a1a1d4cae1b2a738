"""The Beliefs tab: every state of every node as a table that can be sorted and filtered."""

from math import ceil
from typing import Any

import numpy as np

from ....drawing.cards import label
from ....engine.arrays import Floats
from ....engine.decisions import Utility
from ....engine.text.figures import percent, signed
from ....session.answer import Answer, Keep
from ..tables import WorkingTab, node_choices
from .joint import joint_working

ROWS = 60


class BeliefsTab(WorkingTab):
    name = "beliefs"

    _filter = ""
    _sort = ""
    _descending = False
    _page = 0

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Any:
        return keep((answer.inquiry, answer.scene.view.joint), lambda: joint_working(answer))

    def describe(self, answer: Answer) -> dict[str, Any]:
        network = answer.network
        owners = np.repeat(np.arange(len(network)), network.structure.sizes)
        beliefs = None if answer.beliefs is None else answer.beliefs.flat
        compared, differences = _differences(answer)
        places = self._listed(answer, owners, beliefs, differences)
        page = min(self._page, max(ceil(len(places) / ROWS) - 1, 0))
        findings, rows = answer.findings, []
        for place in places[page * ROWS :][:ROWS].tolist():
            number = int(owners[place])
            node, state = network.nodes[number], place - network.structure.offsets[number]
            marks = {
                "observed": findings.observed.get(number) == state,
                "forced": answer.inquiry.forced.get(number) == state,
                "ruled out": number in findings.likelihoods
                and not findings.likelihoods[number][state],
            }
            rows.append(
                {
                    "node": node.name,
                    "title": label(node),
                    "state": node.states[state],
                    "share": 0 if beliefs is None else np.nan_to_num(beliefs[place]),
                    "belief": "none" if beliefs is None else percent(beliefs[place]),
                    "difference": None if differences is None else signed(differences[place]),
                    "mark": next((mark for mark, holds in marks.items() if holds), None),
                }
            )
        return {
            "rows": rows,
            "page": page,
            "first": page * ROWS,
            "total": len(places),
            "sort": self._sort,
            "descending": self._descending,
            "method": answer.method.title if answer.approximate else "Belief",
            "compared": compared,
            "joint": node_choices(answer, answer.scene.view.joint),
            "working": self.working(answer.work or [], answer.scene.view.joint),
        }

    def on_joint(self, node: str, wanted: bool) -> None:
        others = tuple(name for name in self._scene.view.joint if name != node)
        self._controller.change(self._scene.changed(joint=others + (node,) * wanted))

    def on_filter(self, text: str) -> None:
        self._filter, self._page = text.strip().casefold(), 0
        self.redescribe()

    def on_sort(self, column: str) -> None:
        self._descending = not self._descending if column == self._sort else column != "node"
        self._sort, self._page = column, 0
        self.redescribe()

    def on_page(self, number: int) -> None:
        self._page = max(number, 0)
        self.redescribe()

    def _listed(
        self, answer: Answer, owners: Any, beliefs: Floats | None, differences: Floats | None
    ) -> Any:
        """Places in the flat array of all states."""
        nodes = answer.network.nodes
        wanted = [self._filter in f"{node.name}\n{node.title}".casefold() for node in nodes]
        wanted = [
            it and answer.scene.kind(node.name) is not Utility
            for it, node in zip(wanted, nodes, strict=True)
        ]
        places = np.flatnonzero(np.array(wanted, dtype=bool)[owners])
        keys = {"belief": beliefs, "difference": None if differences is None else abs(differences)}
        if self._sort == "node":
            titles = np.array([label(node).casefold() for node in nodes], dtype=object)
            keys["node"] = np.argsort(np.argsort(titles, kind="stable"))[owners]
        if (key := keys.get(self._sort)) is None:
            return places
        return places[np.argsort(-key[places] if self._descending else key[places], kind="stable")]


def _differences(answer: Answer) -> tuple[str | None, Floats | None]:
    """From the baseline if there is one, and else the method's from the exact beliefs."""
    heading, other = "Error", answer.exact if answer.approximate else None
    if answer.baseline:
        heading, other = "Change", answer.pinned
    if other is None or answer.beliefs is None:
        return None, None
    return heading, answer.beliefs.flat - other.flat
