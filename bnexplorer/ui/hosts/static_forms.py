"""Static forms of networks, beliefs, scores and classifiers, which survive in a saved notebook."""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape
from itertools import islice

from ...engine.batch import Scores
from ...engine.classifier import NaiveBayes
from ...engine.errors import BNExplorerError
from ...engine.model.beliefs import Beliefs
from ...engine.model.network import Network
from ...engine.text.figures import probability
from ...session.picture import draw

MOST_DRAWN = 150
MOST_ROWS = 40
MOST_CASES = 8
MOST_COLUMNS = 12


@singledispatch
def bundle(value: object) -> dict[str, str]:
    return {}


@bundle.register
def _(network: Network) -> dict[str, str]:
    try:
        return {"image/svg+xml": draw(network)} if len(network) <= MOST_DRAWN else {}
    except BNExplorerError:  # defaults that contradict each other
        return {}


@bundle.register
def _(beliefs: Beliefs) -> dict[str, str]:
    rows = ([name, _listed(belief.items())] for name, belief in beliefs.items())
    return _table(beliefs.heading, ["Node", "Belief"], islice(rows, MOST_ROWS), len(beliefs))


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
