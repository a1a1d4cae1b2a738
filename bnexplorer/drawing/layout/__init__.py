"""A network laid out to be as large as it can be on a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

import numpy as np

from ...engine.arrays import Floats
from ...engine.model.network import Network
from ...engine.model.structure import Structure
from ..cards import card_height, card_rows, card_widths
from . import hub
from .layers import Layers, node_depths, ordered_layers, wrapped_depths
from .placement import CARD_GAP, LAYER_GAP, Placement, Route

Room = tuple[int, int]
SCREEN = (1255, 650)
"""The room that a laptop leaves for the graph."""

SIDEWAYS_PENALTY = 0.88
WRAPPING_PENALTY = 0.87
"""Causes above their effects, a layer to a row, read best; other shapes must be clearly larger."""

WHOLE_NAMES_WORTH = 0.9
READABLE_SCALE = 0.7
"""How much smaller, and how small, the picture may become for the sake of shortening no name."""

ORDER_WORTH = 0.9
"""How much smaller a fan may become for the sake of keeping its children in order."""

MANY_NODES = 300


@dataclass(frozen=True, eq=False)
class Layout:
    """boxes: left, top, width and height of each node's card.

    routes: for each of `Structure.arcs`, the points that it passes, from card edge to card edge.
    """

    boxes: Floats
    routes: list[Route]
    room: Room

    @property
    def scale(self) -> float:
        """The zoom at which the cards fill `room`, or 1 if they fit as they are."""
        if not len(self.boxes):
            return 1.0
        corners, sizes = self.boxes[:, :2], self.boxes[:, 2:]
        extent = (corners + sizes).max(axis=0) - corners.min(axis=0)
        return float(min(1, *(self.room / extent)))


def layout(network: Network, nodes: Sequence[int] | None = None, room: Room = SCREEN) -> Layout:
    """Cards in layers, none overlapping, for all nodes or those listed.

    Networks that differ only in their tables share their layout.
    """
    structure = network.structure if nodes is None else network.structure.among(nodes)
    drawn = network.nodes if nodes is None else [network.nodes[n] for n in nodes]
    structure, (most, every) = Structure(card_rows(drawn), structure.parents), card_widths(drawn)
    if hub.hub_of(structure) is None:
        return _layered(structure, most, every, room)
    is_fan = hub.is_fan(structure)
    grid = Layout(*hub.grid(structure, every if is_fan else most, room), room)
    if hub.scrolls(structure):
        return grid
    layered = _layered(structure, most, every, room)
    if not is_fan:
        return (
            grid if layered.scale < min(READABLE_SCALE, WRAPPING_PENALTY * grid.scale) else layered
        )
    # Unlike wrapped layers, a grid keeps the children in their order.
    too_broad = (len(structure) - 1) * (every + CARD_GAP) * READABLE_SCALE > room[0]
    return grid if too_broad and grid.scale >= ORDER_WORTH * layered.scale else layered


def _layered(structure: Structure, most: float, every: float, room: Room) -> Layout:
    """With cards that are wide enough for `most` names, or for `every` one."""
    narrow = best_layout(structure, most, room)
    if len(structure) > MANY_NODES:
        return narrow
    wide = best_layout(structure, every, room)
    affordable = max(WHOLE_NAMES_WORTH * narrow.scale, min(narrow.scale, READABLE_SCALE))
    return wide if wide.scale >= affordable else narrow


@lru_cache(maxsize=64)
def best_layout(structure: Structure, width: float, room: Room) -> Layout:
    """For any graph, whose `sizes` say how many rows each card has."""
    if not len(structure):
        return Layout(np.empty((0, 4)), [], room)
    return max(_candidates(structure, width, room), key=lambda candidate: candidate[0])[1]


def _candidates(structure: Structure, width: float, room: Room) -> Iterator[tuple[float, Layout]]:
    """Layouts with their merit, in both directions, with broad layers whole and wrapped."""
    sizes = np.array([(width, card_height(states)) for states in structure.sizes])
    attempts = int(np.clip(1500 // (len(structure) + len(structure.arcs)), 1, 16))
    whole = ordered_layers(structure, node_depths(structure), attempts)
    many = len(structure) > MANY_NODES
    for downward in (True, False):
        axes = [0, 1] if downward else [1, 0]
        breadths, lengths = sizes[:, axes].T
        aspect = room[axes[0]] / room[axes[1]]
        merit = 1 if downward else SIDEWAYS_PENALTY
        plain = _placed(structure, whole, sizes, axes, room)
        yield merit * plain.scale, plain
        if plain.scale == 1:
            return

        taken = (breadths + CARD_GAP).tolist()
        snug = sqrt(aspect * np.dot(taken, lengths + LAYER_GAP))
        tried = [node_depths(structure)]
        for looseness in (1.4,) if many else (1.1, 1.4, 1.8):
            depths = wrapped_depths(whole, taken, looseness * snug)
            if depths not in tried:
                tried.append(depths)
                layers = ordered_layers(structure, depths, 1 + attempts // 4)
                wrapped = _placed(structure, layers, sizes, axes, room)
                yield merit * WRAPPING_PENALTY * wrapped.scale, wrapped


def _placed(
    structure: Structure, layers: Layers, sizes: Floats, axes: list[int], room: Room
) -> Layout:
    """`axes` says which of x and y runs across the layers, and which along the arcs."""
    across, along = axes
    placement = Placement(layers, sizes[:, axes], np.array(room, dtype=float)[axes])
    centres = np.array([placement.centre(node) for node in range(len(structure))])[:, axes]
    routes = [
        Route([(at[across], at[along]) for at in it], along == 1)
        for it in placement.routes(structure)
    ]
    return Layout(np.hstack([centres - sizes / 2, sizes]).round(1), routes, room)
