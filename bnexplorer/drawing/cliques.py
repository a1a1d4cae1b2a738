"""A junction tree as marks beside its network: boxes for cliques, and pills for separators."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ..engine.methods.junction import clique_name
from ..engine.model.network import Network
from ..engine.model.structure import Structure
from ..engine.textbook.cliques import CliqueTree
from .arrows import arrow, whole_line
from .cards import METRICS, card_height, label, text_width
from .diagram import Box, Diagram
from .layout import best_layout
from .layout.placement import Route
from .marks import MESSAGES, Marks, box_shape, label_shape, line_shape

MOST_CLIQUES = 80
"""Of a larger tree, this many are drawn around the clique that matters."""
MOST_NAMES = 6
MOST_LETTERS = 20
ROOM = (840, 620)
GAP = 50
LINE, TEXT = 14, 11


class Pane(NamedTuple):
    """A clique, or the separator above it."""

    clique: int
    is_separator: bool
    lines: list[str]


def add_clique_tree(
    marks: Marks,
    diagram: Diagram,
    network: Network,
    tree: CliqueTree,
    sent: Sequence[tuple[int, int]],
    lit: Sequence[int],
) -> None:
    """The last of the messages `sent` stands out, and so do the cliques that are `lit`."""
    near = [*lit, sent[-1][1] if sent else 0][0] if len(tree.cliques) > MOST_CLIQUES else 0
    if diagram.worked_out.get("tree of") != (tree, near):
        placed = _placed(diagram, *_panes(network, tree, near))
        diagram.worked_out.update({"tree of": (tree, near), "tree": placed})
    panes, boxes, routes = diagram.worked_out["tree"]
    upward = {max(message): message[0] > message[1] for message in sent}
    sender, receiver = sent[-1] if sent else (-1, -1)

    for edge, route in routes:
        tone, is_last = (
            MESSAGES[upward[edge]][0] if edge in upward else "arc",
            edge == max(sender, receiver),
        )
        marks.links.append(
            line_shape(whole_line(route), tone)
            | {"width": 3.5 if is_last else 1.5, "dashed": False}
        )
        if is_last:
            tip, *wings = arrow(route._replace(points=route.points[:: -1 if upward[edge] else 1]))[
                1
            ]
            marks.heads.append(line_shape([tip, *(tip + 1.6 * (it - tip) for it in wings)], tone))
    for (clique, is_separator, lines), box in zip(panes, boxes, strict=True):
        is_lit = clique in lit and (not is_separator or tree.above[clique] in lit)
        is_busy = clique == (max(sender, receiver) if is_separator else receiver)
        fill = "accent-wash" if is_lit else "sunken" if is_separator else "card"
        stroke = "accent" if is_lit else "approximate" if is_busy else "card-line"
        look = {"stroke": stroke, "weight": 1 + (is_lit or is_busy), "clique": clique}
        marks.cliques.append(box_shape(box, fill) | look)
        for place, words in enumerate(lines):
            y = box.centre[1] + LINE * (place - (len(lines) - 1) / 2)
            tone = "muted" if is_separator else "ink" if place else "accent"
            marks.labels.append(label_shape(box.centre[0], y, words, TEXT, tone))


def _panes(
    network: Network, tree: CliqueTree, near: int
) -> tuple[list[Pane], list[tuple[int, ...]]]:
    """With, for each, the one above it."""

    def names(nodes: Sequence[int]) -> list[str]:
        shown = nodes if len(nodes) <= MOST_NAMES else nodes[: MOST_NAMES - 1]
        texts = [" ".join(label(network.nodes[node]).split()) for node in shown]
        texts = [it if len(it) <= MOST_LETTERS else f"{it[:10]}…{it[-9:]}" for it in texts]
        return texts + [f"and {len(nodes) - len(shown)} more"] * (len(shown) < len(nodes))

    import networkx as nx  # slow to import

    graph: nx.Graph[int] = nx.Graph(list(enumerate(tree.above)))
    drawn = sorted([*nx.single_source_shortest_path_length(graph, near)][:MOST_CLIQUES])
    panes: list[Pane] = []
    parents: list[tuple[int, ...]] = []
    places: dict[int, int] = {}
    for clique in drawn:
        if places:
            parents.append((places[tree.above[clique]],))
            panes.append(Pane(clique, True, names(tree.separator(clique)) or ["no node"]))
        parents.append((len(panes) - 1,) if places else ())
        places[clique] = len(panes)
        panes.append(Pane(clique, False, [clique_name(clique), *names(tree.cliques[clique])]))
    return panes, parents


def _placed(
    diagram: Diagram, panes: list[Pane], parents: list[tuple[int, ...]]
) -> tuple[list[Pane], list[Box], list[tuple[int, Route]]]:
    """To the right of the cards or under them, whichever leaves all of it larger."""
    rows = [ceil((LINE * len(it.lines) + 4 - card_height(0)) / METRICS.row_height) for it in panes]
    structure = Structure(tuple(max(it, 0) for it in rows), tuple(parents))
    width = ceil(max(text_width(words) for pane in panes for words in pane.lines) * 0.92 + 12)
    cards = np.array([*diagram.boxes.values()])
    corner = cards[:, :2].min(axis=0)
    taken = (cards[:, :2] + cards[:, 2:]).max(axis=0) - corner
    choices = []
    for axis in 0, 1:
        drawn = best_layout(structure, width, (ROOM[0] // (2 - axis), ROOM[1] // (1 + axis)))
        first = drawn.boxes[:, :2].min(axis=0)
        size = (drawn.boxes[:, :2] + drawn.boxes[:, 2:]).max(axis=0) - first
        shift, whole = corner - first + (taken - size) / 2, np.maximum(taken, size)
        shift[axis] = corner[axis] - first[axis] + taken[axis] + GAP
        whole[axis] = taken[axis] + GAP + size[axis]
        choices.append((min(ROOM / whole), drawn, shift))
    _, drawn, shift = max(choices, key=lambda choice: choice[0])
    boxes = [Box(*(box[:2] + shift).tolist(), *box[2:].tolist()) for box in drawn.boxes]
    routes = [
        (panes[lower].clique, route._replace(points=(route.points + shift).tolist()))
        for (_, lower), route in zip(structure.arcs, drawn.routes, strict=True)
    ]
    return panes, boxes, routes
