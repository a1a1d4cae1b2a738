"""Coordinates for ordered layers, and routes for the arcs between their cards.

Layers follow one another *along* the direction of the arcs, and the items of a layer lie side by
side *across* it. Which of the two is x is the caller's choice.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...engine.model.structure import Structure
from .layers import Layers

CARD_GAP = 16
LANE_GAP = 9
LAYER_GAP = 36
WIDEST_LAYER_GAP = 120
MOST_AIR = 22
"""What is added to the gaps where the screen has room left over."""

LARGEST_ZOOM = 1.35
ROUNDS = 12

Point = tuple[float, float]


class Route(NamedTuple):
    """An arrow leaves and reaches each point vertically if `downward`, and else horizontally."""

    points: list[Point]
    downward: bool


class Placement:
    """Cards placed to suit a screen. `sizes` has a row a card; all pairs are (across, along)."""

    def __init__(self, layers: Layers, sizes: Floats, screen: Floats) -> None:
        self._layers = layers
        self._breadths, self._lengths = sizes.T.tolist()
        self._depths = {item: depth for depth, row in enumerate(layers.rows) for item in row}
        cards = [[item for item in row if item < len(sizes)] for row in layers.rows]
        self._thickness = np.array([sizes[row, 1].max() for row in cards])
        self._taken = np.full(len(layers.before), float(LANE_GAP))
        self._taken[: len(sizes)] = sizes[:, 0] + CARD_GAP

        broadest = np.array([self._taken[row].sum() for row in layers.rows])
        needed = np.array([broadest.max(), (self._thickness + LAYER_GAP).sum()])
        room = screen / min(LARGEST_ZOOM, *(screen / needed))
        self._taken[: len(sizes)] += min(MOST_AIR, *((room[0] - broadest) / [*map(len, cards)]))
        self._across = self._near_neighbours(room[0])
        self._straighten_lanes()

        spans = self._thickness + [self._gap_after(row) for row in layers.rows]
        spans += np.clip((room[1] - spans.sum()) / len(spans), 0, 2 * MOST_AIR)
        self._starts = np.cumsum(spans) - spans

    def centre(self, item: int) -> Point:
        return self._across[item], sum(self._band(item)) / 2

    def routes(self, structure: Structure) -> list[list[Point]]:
        """For each arc, points from its parent's edge to its child's.

        An arc runs straight through a layer and moves sideways only between layers, where there
        are no cards.
        """
        routes = []
        ports = self._ports(structure)
        for arc, (parent, child) in enumerate(structure.arcs):
            across, along = self.centre(parent)
            route = [(across, along + self._lengths[parent] / 2), (across, self._band(parent)[1])]
            for lane in self._layers.lanes[arc]:
                route += [(self._across[lane], edge) for edge in self._band(lane)]
            arrival = self.centre(child)[1] - self._lengths[child] / 2
            route += [(ports[arc], self._band(child)[0]), (ports[arc], arrival)]
            routes.append(_corners(route))
        return routes

    def _band(self, item: int) -> tuple[float, float]:
        depth = self._depths[item]
        return float(self._starts[depth]), float(self._starts[depth] + self._thickness[depth])

    def _ports(self, structure: Structure) -> dict[int, float]:
        """Where each arc meets its child: apart, and in the order in which they come."""
        arriving = defaultdict(list)
        for arc, (parent, child) in enumerate(structure.arcs):
            last = [parent, *self._layers.lanes[arc]][-1]
            arriving[child].append((self._across[last], arc))
        ports = {}
        for child, arcs in arriving.items():
            gap = self._breadths[child] / max(len(arcs), 4)
            for place, (_, arc) in enumerate(sorted(arcs)):
                ports[arc] = self._across[child] + gap * (place - (len(arcs) - 1) / 2)
        return ports

    def _gap_after(self, row: list[int]) -> float:
        """Arcs that move far sideways need room, or they would run together."""
        across, after = self._across, self._layers.after
        sideways = sum(abs(across[item] - across[to]) for item in row for to in after[item])
        return min(LAYER_GAP + 0.012 * sideways, WIDEST_LAYER_GAP)

    def _near_neighbours(self, room: float) -> list[float]:
        """Move each item towards its neighbours, keeping order and distance within its layer."""
        layers, taken = self._layers, self._taken
        packed = [np.cumsum(taken[row]) - taken[row] / 2 for row in layers.rows]
        slack = [max(0, room - taken[row].sum()) for row in layers.rows]

        across = [0.0] * len(taken)
        sweep = list(zip(layers.rows, packed, slack, strict=True))
        for row, tight, free in sweep:
            for item, place in zip(row, (tight + free / 2).tolist(), strict=True):
                across[item] = place
        for row, tight, free in (sweep + sweep[::-1]) * ROUNDS:
            linked = [layers.before[item] + layers.after[item] or [item] for item in row]
            wanted = [sum([across[other] for other in others]) / len(others) for others in linked]
            shifts = _ascending(wanted - tight, [len(others) for others in linked]).clip(0, free)
            for item, place in zip(row, (tight + shifts).tolist(), strict=True):
                across[item] = place
        return across

    def _straighten_lanes(self) -> None:
        """Line up each parent's lanes for as long as there is room, or long arcs form stairs."""
        layers, across, taken = self._layers, self._across, self._taken.tolist()
        nodes = len(self._breadths)
        pairs = [pair for row in layers.rows for pair in pairwise(row)]
        following = dict(pairs)
        preceding = {second: first for first, second in pairs}

        def limit(lane: int, beside: dict[int, int], side: int) -> float:
            if lane not in beside:
                return side * inf
            return across[beside[lane]] - side * (taken[beside[lane]] + taken[lane]) / 2

        def next_lane(item: int) -> int | None:
            return next((to for to in layers.after[item] if to >= nodes), None)

        # A lane that moves frees room for its neighbours, hence several passes.
        for parent in [*range(nodes), *reversed(range(nodes))] * 2:
            last, lane = parent, next_lane(parent)
            while lane is not None:
                run: list[int] = []
                low, high = -inf, inf
                while lane is not None:
                    lowest = max(low, limit(lane, preceding, -1))
                    highest = min(high, limit(lane, following, 1))
                    if run and lowest > highest:
                        break
                    run.append(lane)
                    low, high, lane = lowest, highest, next_lane(lane)
                for member in run:
                    across[member] = min(max(across[last], low), high)
                last = run[-1]


def _corners(route: list[Point]) -> list[Point]:
    """The route without repeated points, or those in the middle of a straight stretch."""
    points = list(dict.fromkeys((round(across, 1), round(along, 1)) for across, along in route))
    triples = zip(points, points[1:], points[2:], strict=False)
    return [points[0], *(b for a, b, c in triples if not a[0] == b[0] == c[0]), points[-1]]


def _ascending(values: Floats, weights: Sequence[float]) -> Floats:
    """The nearest sequence that never falls (isotonic regression, by pooling neighbours)."""
    pools: list[tuple[float, float, int]] = []
    for mean, weight in zip(values.tolist(), weights, strict=True):
        count = 1
        while pools and pools[-1][0] > mean:
            other_mean, other_weight, other_count = pools.pop()
            mean = (mean * weight + other_mean * other_weight) / (weight + other_weight)
            weight += other_weight
            count += other_count
        pools.append((mean, weight, count))
    return np.repeat([pool[0] for pool in pools], [pool[2] for pool in pools])
