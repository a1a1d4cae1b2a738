"""A scene's scenarios side by side, for the page, the command line and the report."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from ..drawing.cards import label
from ..engine.errors import BNExplorerError
from ..engine.model.moments import has_mean, in_words
from ..engine.model.node import Node
from ..engine.oversight import check_in
from ..engine.text.figures import UNKNOWN, percent, utility
from ..engine.text.tables import Working, table_of
from ..scene import Scene
from .inquiry import Inquiry

MOST_COMPARED = 30
WATCHED_UNASKED = 3


def solved(scene: Scene, memory_limit: float) -> dict[str, Inquiry | str]:
    """Each scenario's exact answer, or why it has none."""
    found: dict[str, Inquiry | str] = {}
    ask: Any = Inquiry.deciding if scene.has_decisions else Inquiry
    model = scene.flat()
    for name, it in islice(scene.view.scenarios.items(), MOST_COMPARED):
        check_in()
        try:
            inquiry = ask(model, it.findings, it.interventions, memory_limit)
        except BNExplorerError as error:
            found[name] = error.cause
            continue
        why = (
            inquiry.impossible.cause
            if inquiry.impossible
            else "It is too large for exact inference."
        )
        found[name] = why if inquiry.exact is None else inquiry
    return found


def watched(scene: Scene) -> Sequence[str]:
    """Those chosen, or else the first effects that nothing sets."""
    if scene.view.watched:
        return scene.view.watched
    network, cases = scene.network(), [scene.scenario, *scene.view.scenarios.values()]
    known = {name for it in cases for name in (*it.findings, *it.interventions)}
    free = [it for it in network.names if it not in known and scene.kind(it) is Node]
    free.sort(
        key=lambda it: (
            bool(network.structure.children[network.index(it)]),
            -len(network[it].parents),
        )
    )
    return free[:WATCHED_UNASKED]


def side_by_side(scene: Scene, found: dict[str, Inquiry | str], nodes: Sequence[str]) -> Working:
    """A table for each node, with a row for each scenario."""
    answers = {name: it for name, it in found.items() if isinstance(it, Inquiry)}
    working: Working = [f"{name}: {it}" for name, it in found.items() if isinstance(it, str)]
    if scene.has_decisions and answers:
        worths = [
            [name, utility(it.choices.best.expected_utility) if it.choices else UNKNOWN]
            for name, it in answers.items()
        ]
        working.append(table_of("With the best choices", ["scenario", "expected utility"], worths))
    for node in map(scene.network().__getitem__, nodes if answers else ()):
        beliefs = {
            name: np.asarray(it.exact[node.name]) for name, it in answers.items() if it.exact
        }
        rows = [
            [name, *map(percent, it.tolist()), *([in_words(node, it)] if has_mean(node) else [])]
            for name, it in beliefs.items()
        ]
        working.append(
            table_of(label(node), ["scenario", *node.states, *["mean"] * has_mean(node)], rows)
        )
    if (more := len(scene.view.scenarios) - len(found)) > 0:
        working.append(f"Only the first {len(found)} scenarios are compared, and {more:,} are not.")
    return working
