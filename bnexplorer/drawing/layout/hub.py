"""One node with many children and nothing else, as a classifier is: a grid under that node."""

import numpy as np

from ...engine.arrays import Floats
from ...engine.model.structure import Structure
from ..cards import card_height
from .placement import Point

FEWEST_IN_A_GRID = 16
READABLE_SCALE = 0.8
GUTTER = 18
ROW_GAP = 26
GAP_UNDER_THE_HUB = 70


def is_fan(structure: Structure) -> bool:
    """Whether one node is the only parent of all the others."""
    arcs = len(structure.arcs)
    return 0 < arcs == len(structure) - 1 == len(structure.children[structure.order[0]])


def is_large_fan(structure: Structure) -> bool:
    return len(structure) > FEWEST_IN_A_GRID and is_fan(structure)


def grid(structure: Structure, width: float, room: float) -> tuple[Floats, list[list[Point]]]:
    """Boxes and routes. Children keep their order, in rows that are readable across `room`."""
    root = structure.order[0]
    children = np.array(structure.children[root])
    columns = max(
        min(int(room / READABLE_SCALE // (width + GUTTER)), round(len(children) ** 0.6)), 1
    )
    boxes = np.array([(0, 0, width, card_height(states)) for states in structure.sizes], float)
    boxes[root, 0] = (columns - 1) * (width + GUTTER) / 2
    start = (float(boxes[root, 0] + width / 2), float(boxes[root, 3]))
    first_top = top = start[1] + GAP_UNDER_THE_HUB
    routes = []
    for first in range(0, len(children), columns):
        row = children[first : first + columns]
        for column, child in enumerate(row):
            left = column * (width + GUTTER)
            boxes[child, :2] = left, top
            lane = [(left - GUTTER / 2, y) for y in (first_top - ROW_GAP, top - ROW_GAP)]
            routes.append([start, *dict.fromkeys(lane), (left + GUTTER, top)])
        top += float(boxes[row, 3].max()) + ROW_GAP
    return boxes, routes
