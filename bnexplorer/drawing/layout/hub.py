"""A hub with arcs to almost everything, as a classifier has: a grid of cards under it."""

from functools import lru_cache
from math import ceil

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.model.structure import Structure
from ..cards import card_height
from ..graphs import skeleton
from .placement import Route

FEWEST_IN_A_GRID = 16
HUB_SHARE = 0.75
"""Of the other nodes, how many must be its children."""
MOST_ON_A_SCREEN = 48
MOST_ARRANGED = 150
ATTEMPTS = 8

READABLE_SCALE = 0.8
GUTTER, LINKED_GUTTER = 18, 30
ROW_GAP, LINKED_ROW_GAP = 26, 32
GAP_UNDER_THE_HUB = 44


@lru_cache(maxsize=64)
def hub_of(structure: Structure) -> int | None:
    roots = (node for node, parents in enumerate(structure.parents) if not parents)
    hub = max(roots, key=lambda node: len(structure.children[node]), default=0)
    is_hub = structure.arcs and len(structure.children[hub]) >= HUB_SHARE * (len(structure) - 1)
    return hub if is_hub else None


def is_fan(structure: Structure) -> bool:
    """Whether one node is the only parent of all the others."""
    hub = hub_of(structure)
    return (
        hub is not None
        and len(structure.arcs) == len(structure.children[hub]) == len(structure) - 1
    )


def scrolls(structure: Structure) -> bool:
    """Whether the grid is better read from its top than seen whole."""
    most = FEWEST_IN_A_GRID if is_fan(structure) else MOST_ON_A_SCREEN
    return hub_of(structure) is not None and len(structure) > most


@lru_cache(maxsize=64)
def grid(structure: Structure, width: float, room: tuple[int, int]) -> tuple[Floats, list[Route]]:
    """Boxes and routes. Cards that are linked lie close together, and a fan's keep their order."""
    hub, plain = hub_of(structure), is_fan(structure)
    assert hub is not None
    gutter, gap = (GUTTER, ROW_GAP) if plain else (LINKED_GUTTER, LINKED_ROW_GAP)
    boxes = np.array([(0, 0, width, card_height(states)) for states in structure.sizes], float)
    others = np.delete(np.arange(len(structure)), hub)
    pitch, first_top = width + gutter, float(boxes[hub, 3]) + GAP_UNDER_THE_HUB + gap

    def scale(columns: int) -> float:
        height = first_top + ceil(len(others) / columns) * (boxes[others, 3].max() + gap) - gap
        return min(room[0] / (columns * pitch), room[1] / height)

    if plain or scrolls(structure):
        columns = max(min(int(room[0] / READABLE_SCALE // pitch), round(len(others) ** 0.6)), 1)
    else:
        columns = max(range(1, len(others) + 1), key=scale)
    cells = (
        np.arange(len(others)) if plain else _arranged(structure.among(others.tolist()), columns)
    )
    rows = np.full(len(structure), -1)
    rows[others] = cells // columns
    heights = np.zeros(rows.max() + 1)
    np.maximum.at(heights, rows[others], boxes[others, 3])
    tops = first_top + np.append(0, np.cumsum(heights + gap))
    boxes[others, 0], boxes[others, 1] = cells % columns * pitch, tops[rows[others]]
    boxes[hub, 0] = (columns - 1) * pitch / 2

    def route(parent: int, child: int) -> Route:
        """Sideways only between rows, and past rows only in a gutter, where there are no cards."""
        (x, y, _, height), (left, top, _, tall) = boxes[[parent, child]].tolist()
        if parent == hub:
            lane = [(left - gutter / 2, at - gap) for at in (first_top, top)]
            return Route([(x + width / 2, height), *dict.fromkeys(lane), (left + 18, top)], True)
        side = (left > x) - (left < x)
        if rows[parent] == rows[child]:
            level, start, end = (
                top + min(height, tall) / 2,
                x + width * (side > 0),
                left + width * (side < 0),
            )
            under = float(tops[rows[child] + 1]) - gap / 2
            way = [(start + side * gutter, under), (end - side * gutter, under)]
            return Route([(start, level), *way * (abs(left - x) > pitch), (end, level)], False)
        upper, lower = sorted(rows[[parent, child]])
        edges = [float(tops[upper + 1]) - gap, float(tops[lower])]
        ports = x + width * (0.55 + side / 5), left + width * (0.55 - side / 5)
        beside = left + width + gutter / 4 if side <= 0 else left - gutter / 4
        way = [(beside, edges[0] + gap), (beside, edges[1] - gap)] * int(lower - upper > 1)
        ends = y + height, top
        if top < y:
            edges, way, ends = edges[::-1], way[::-1], (y, top + tall)
        points = [
            (ports[0], ends[0]),
            (ports[0], edges[0]),
            *way,
            (ports[1], edges[1]),
            (ports[1], ends[1]),
        ]
        return Route([*dict.fromkeys(points)], True)

    return boxes, [route(*arc) for arc in structure.arcs]


def _arranged(structure: Structure, columns: int) -> Ints:
    """A cell for each node, by swapping pairs while that shortens the arcs."""
    import networkx as nx  # slow to import

    count = ceil(len(structure) / columns) * columns
    row, column = np.divmod(np.arange(count), columns)
    snake = np.lexsort((np.where(row % 2, -column, column), row))
    walk = [*nx.dfs_preorder_nodes(skeleton(structure)), *range(len(structure), count)]
    start = snake[np.argsort(walk)]
    if count > MOST_ARRANGED:
        return start[: len(structure)]
    lengths = np.hypot(row[:, None] - row, column[:, None] - column) ** 1.5
    links = np.zeros((count, count))
    links[: len(structure), : len(structure)] = nx.to_numpy_array(skeleton(structure))

    def improved(cells: Ints) -> tuple[float, Ints]:
        while True:
            apart = lengths[np.ix_(cells, cells)]
            costs = links @ apart
            change = costs - costs.diagonal()[:, None] + links * apart
            change += change.T.copy()
            one, other = divmod(change.argmin(), count)
            if change[one, other] > -1e-9:
                return costs.trace(), cells
            cells[[one, other]] = cells[[other, one]]

    starts = (np.roll(start, turn * count // ATTEMPTS) for turn in range(ATTEMPTS))
    cells = min(map(improved, starts), key=lambda it: it[0])[1][: len(structure)]
    descent = sum(row[cells[child]] - row[cells[parent]] for parent, child in structure.arcs)
    cells = cells if descent >= 0 else (row[-1] - row[cells]) * columns + column[cells]
    return np.unique(row[cells], return_inverse=True)[1] * columns + column[cells]
