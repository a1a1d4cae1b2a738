"""Static forms of the engine's objects, which survive in a saved notebook."""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape
from itertools import islice

import numpy as np

from ...drawing.cliques import MOST_CLIQUES
from ...engine.batch import Scores
from ...engine.classifier import NaiveBayes
from ...engine.decisions import DecisionNetwork
from ...engine.errors import BNExplorerError
from ...engine.exact import JunctionTree
from ...engine.exact.ordering import BEST
from ...engine.methods import junction
from ...engine.model.beliefs import Beliefs
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.temporal.model import DynamicNetwork
from ...engine.text.figures import probability, rough
from ...engine.textbook import Elimination, Factor
from ...scene import Scene
from ...session.picture import draw, draw_scene

MOST_DRAWN = 150
MOST_BYTES = 1e7
MOST_ROWS = 40
MOST_CASES = 8
MOST_COLUMNS = 12


@singledispatch
def bundle(value: object) -> dict[str, str]:
    return {}


@bundle.register
def _(network: Network | DecisionNetwork | DynamicNetwork) -> dict[str, str]:
    try:
        return {"image/svg+xml": draw(network)} if len(network) <= MOST_DRAWN else {}
    except BNExplorerError:  # defaults that contradict each other
        return {}


@bundle.register
def _(beliefs: Beliefs) -> dict[str, str]:
    def row(name: str) -> list[str]:
        cells = [name, _listed(beliefs[name].items())]
        return (
            cells if beliefs.errors is None else [*cells, rough(beliefs.standard_error(name).max())]
        )

    headings = ["Node", "Belief"] + ["Standard error, at most"] * (beliefs.errors is not None)
    return _table(beliefs.heading, headings, map(row, islice(beliefs, MOST_ROWS)), len(beliefs))


@bundle.register
def _(node: Node) -> dict[str, str]:
    """A node knows its parents' names, but not those of their states."""
    table = node.table.reshape(len(node.states), -1).T
    rows = (
        [
            *(f"state {it + 1}" for it in np.unravel_index(number, node.table.shape[1:])),
            _listed(zip(node.states, row, strict=True)),
        ]
        for number, row in enumerate(table[:MOST_ROWS])
    )
    given = f" | {', '.join(node.parents)}" * bool(node.parents)
    return _table(f"P({node.name}{given})", [*node.parents, node.name], rows, len(table))


@bundle.register
def _(factor: Factor) -> dict[str, str]:
    table = factor.written(factor.title)
    rows = map(table.row, range(min(table.length, MOST_ROWS)))
    return _table(table.title, table.headings, rows, table.length)


@bundle.register
def _(run: Elimination) -> dict[str, str]:
    rows = (
        [
            step.variable,
            f"{len(step.joined)}",
            ", ".join(step.factor.variables),
            f"{step.factor.logs.size:,}",
        ]
        for step in run.steps[:MOST_ROWS]
    )
    headings = ["Summed out", "Factors joined", "New factor", "Entries"]
    steps = _table(repr(run)[1:-1], headings, rows, len(run.steps))
    return {"text/html": steps["text/html"] + bundle(run.result)["text/html"]}


@bundle.register
def _(tree: JunctionTree) -> dict[str, str]:
    try:
        if len(tree.network) <= MOST_CLIQUES and tree.bytes_needed < MOST_BYTES:
            scene = Scene(tree.network).changed(method=junction.NAME, heuristic=BEST)
            return {"image/svg+xml": draw_scene(scene.at_step(junction.BUILT), "light")}
    except BNExplorerError:  # defaults that contradict each other
        pass
    cliques = tree.cliques
    rows = ([junction.clique_name(n), ", ".join(it)] for n, it in enumerate(cliques[:MOST_ROWS]))
    return _table(repr(tree)[1:-1], ["Clique", "Nodes"], rows, len(cliques))


@bundle.register
def _(scores: Scores) -> dict[str, str]:
    targets, count = list(scores)[:MOST_COLUMNS], len(scores.impossible)

    def cell(target: str, row: int) -> str:
        if scores.impossible[row] or scores.unsettled[row]:
            return "impossible" if scores.impossible[row] else "unsettled"
        return _listed(zip(scores.states[target], scores[target][row], strict=True))

    rows = ([str(row), *(cell(it, row) for it in targets)] for row in range(min(count, MOST_CASES)))
    return _table(repr(scores)[1:-1], ["Row", *targets], rows, count)


@bundle.register
def _(model: NaiveBayes) -> dict[str, str]:
    root, *nodes = model.to_network()
    classes = root.states[:MOST_COLUMNS]
    rows = [["prior", *map(probability, root.table[: len(classes)])]]
    for node in nodes[: MOST_ROWS - 1]:
        cells = [_listed(zip(node.states, it, strict=True)) for it in node.table.T[: len(classes)]]
        rows.append([node.name + (f" (default {node.default})" if node.default else ""), *cells])
    headings = ["Node", *(f"{root.name} = {state}" for state in classes)]
    return _table(repr(model)[1:-1], headings, rows, len(nodes) + 1)


def _listed(pairs: Iterable[tuple[str, float]]) -> str:
    texts = [f"{state}: {probability(value)}" for state, value in islice(pairs, MOST_COLUMNS + 1)]
    return ", ".join(texts[:MOST_COLUMNS] + ["…"] * (len(texts) > MOST_COLUMNS))


def _table(
    caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]], total: int
) -> dict[str, str]:
    def line(tag: str, cells: Sequence[str]) -> str:
        tags = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)
        return f"<tr>{''.join(tags)}</tr>"

    body = [line("td", cells) for cells in rows]
    body += [line("td", [f"and {total - len(body):,} more"])] * (total > len(body))
    # The classes keep a notebook from reading $...$ in a name as mathematics.
    table = '<table class="tex2jax_ignore mathjax_ignore">'
    html = (
        f"{table}<caption>{escape(caption)}</caption>{line('th', headings)}{''.join(body)}</table>"
    )
    return {"text/html": html}
