"""Tables, a page at a time, so that the largest opens as fast as the smallest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, prod
from typing import Any

import numpy as np

from ...drawing.cards import label
from ...engine.decisions import Utility
from ...engine.model.node import Node
from ...engine.text.figures import from_log, probability, utility
from ...engine.text.tables import Table, Working
from ...session.answer import Answer
from ...session.parts import Tab

MOST_ROWS = 50
MOST_CELLS = 1500
WORKING_ROWS = 16


@dataclass(frozen=True)
class TablePage:
    """Which rows to show: those with the `given` states of some parents, both by position."""

    node: str = ""
    number: int = 0
    given: Mapping[int, int] = field(default_factory=dict)


def describe_table(answer: Answer, page: TablePage) -> dict[str, Any]:
    """One row for each combination of parents' states, the last parent varying fastest."""
    network = answer.uncut
    node = network[page.node]
    parents = [network[name] for name in node.parents]
    gains: Any = (
        answer.scene.flat()[page.node].table if answer.scene.kind(page.node) is Utility else None
    )
    known = answer.findings.observed | answer.inquiry.forced
    observed = [known.get(network.index(name)) for name in node.parents]
    sizes = [1 if axis in page.given else len(parent.states) for axis, parent in enumerate(parents)]
    per_page = _per_page(node)
    total = prod(sizes)
    number = min(max(page.number, 0), ceil(total / per_page) - 1)
    first = number * per_page

    rows = []
    for row in range(first, min(first + per_page, total)):
        states = [page.given.get(*pair) for pair in enumerate(np.unravel_index(row, sizes))]
        values = node.table[:, *states].tolist() if gains is None else [gains[*states].item()]
        texts = list(map(probability if gains is None else utility, values))
        if node.underflows:
            for state, log in enumerate(node.log_table[:, *states].tolist()):
                if values[state] < 1e-300 and log > -np.inf:
                    texts[state] = from_log(log, digits=2)
        fits = [seen == at for seen, at in zip(observed, states, strict=True) if seen is not None]
        rows.append(
            {
                "number": int(np.ravel_multi_index(states, node.table.shape[1:])) if states else 0,
                "given": [parent.states[at] for parent, at in zip(parents, states, strict=True)],
                "values": values,
                "texts": texts,
                "applies": bool(fits) and all(fits),
            }
        )
    return {
        "node": node.name,
        "title": label(node),
        "isUtility": gains is not None,
        "states": node.states if gains is None else ["utility"],
        "parents": [
            {"title": label(parent), "states": parent.states, "given": page.given.get(axis)}
            for axis, parent in enumerate(parents)
        ],
        "rows": rows,
        "page": number,
        "first": first,
        "total": total,
        "long": prod(node.table.shape[1:]) > per_page,
    }


def _per_page(node: Node) -> int:
    return int(np.clip(MOST_CELLS // len(node.states), 1, MOST_ROWS))


class TableTab(Tab):
    """A tab that shows a table, and remembers its page until another table is shown."""

    _page = TablePage()
    _subject: object = None
    _entry: object = None

    def table(self, answer: Answer, node: str) -> dict[str, Any]:
        if (
            node != self._page.node
            or (answer.scene.origin.lineage, answer.uncut[node].table.shape) != self._subject
        ):
            self._page = TablePage(node)
            self._subject = answer.scene.origin.lineage, answer.uncut[node].table.shape
        if (entry := answer.scene.view.entry) and (node, entry) != self._entry:
            self._entry, shown = (node, entry), describe_table(answer, self._page)
            if all(row["number"] != entry[0] for row in shown["rows"]):
                self._page = TablePage(node, entry[0] // _per_page(answer.uncut[node]))
        return describe_table(answer, self._page)

    def on_page(self, node: str, number: int, given: list[int | None]) -> None:
        if node == self._page.node:
            chosen = {axis: state for axis, state in enumerate(given) if state is not None}
            self._page = TablePage(node, number, chosen)
            self.redescribe()


class WorkingTab(Tab):
    """A tab that shows working, and remembers its tables' pages while the subject is the same."""

    _turned: tuple[object, dict[int, int]] = None, {}

    def working(self, working: Working, subject: object) -> list[dict[str, Any]]:
        if subject != self._turned[0]:
            self._turned = subject, {}
        pages = self._turned[1]
        return [
            {"text": it} if isinstance(it, str) else {"table": _page_of(it, pages.get(place, 0))}
            for place, it in enumerate(working)
        ]

    def on_turn(self, place: int, number: int) -> None:
        self._turned = self._turned[0], {**self._turned[1], place: number}
        self.redescribe()


def node_choices(answer: Answer, chosen: Sequence[str]) -> dict[str, Any]:
    """A list of nodes that can be added to."""
    taken = set(chosen)
    return {
        "chosen": [[name, answer.label(name)] for name in chosen],
        "others": [[node.name, label(node)] for node in answer.network if node.name not in taken],
    }


def _page_of(table: Table, number: int) -> dict[str, Any]:
    number = min(max(number, 0), max(table.length - 1, 0) // WORKING_ROWS)
    rows = range(number * WORKING_ROWS, min((number + 1) * WORKING_ROWS, table.length))
    return {
        "title": table.title,
        "headings": table.headings,
        "keys": table.keys,
        "folded": table.folded,
        "rows": [{"cells": table.row(row), "marked": row == table.marked} for row in rows],
        "page": number,
        "first": rows.start,
        "total": table.length,
    }
