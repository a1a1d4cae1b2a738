"""Nodes sorted into layers, so that every arc points forward and few arcs cross."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from random import Random

import numpy as np

from ...engine.model.structure import Structure

MOST_LANES = 20_000
MOST_PASSAGES = 400_000
"""Lanes, and passages of arcs through them, can number the square of the nodes. Past these
limits the longest arcs get none, and run behind the cards."""

SWEEPS = 6
MOST_LINKS_COUNTED = 1500


@dataclass(frozen=True)
class Layers:
    """A graph in which every link joins one layer to the next.

    Its items are the nodes, by number, and after them the lanes: gaps between cards through
    which long arcs pass. Arcs from one parent share their lanes.

    rows: the items of each layer, in order.
    before, after: for each item, those linked to it in the previous layer and in the next.
    lanes: for each arc of the structure, the lanes that it passes through.
    """

    rows: list[list[int]]
    before: list[list[int]]
    after: list[list[int]]
    lanes: list[list[int]]


def node_depths(structure: Structure) -> list[int]:
    """Each node's layer: its generation, or a later one where that shortens the arcs."""
    depths = [0] * len(structure)
    for depth, generation in enumerate(structure.generations):
        for node in generation:
            depths[node] = depth
    for node in reversed(structure.order):
        children = structure.children[node]
        if children and len(children) >= len(structure.parents[node]):
            depths[node] = min(depths[child] for child in children) - 1
    return depths


def wrapped_depths(layers: Layers, breadths: Sequence[float], limit: float) -> list[int]:
    """Depths with each layer broader than `limit` dealt out over several, neighbours together."""
    depths = [0] * len(breadths)
    first = 0
    for row in layers.rows:
        nodes = [item for item in row if item < len(breadths)]
        parts = min(len(nodes), ceil(sum(breadths[node] for node in nodes) / limit))
        for place, node in enumerate(nodes):
            depths[node] = first + place % parts
        first += parts
    return depths


def ordered_layers(structure: Structure, depths: Sequence[int], attempts: int) -> Layers:
    """The order with the fewest crossings that barycentre sweeps find from several starts."""
    layers = _with_lanes(structure, depths)
    random = Random(0)
    best, fewest = [list(row) for row in layers.rows], np.inf
    for _ in range(attempts):
        for sweep in range(2 * SWEEPS):
            _sweep(layers, forward=sweep % 2 == 0)
            if sweep >= 2 and (count := crossings(layers)) < fewest:
                best, fewest = [list(row) for row in layers.rows], count
        if not fewest:
            break
        for row in layers.rows:
            random.shuffle(row)
    layers.rows[:] = best
    return layers


def crossings(layers: Layers) -> int:
    """How many pairs of links cross; of very many links, only a sample is counted."""
    count = 0
    for row, following in pairwise(layers.rows):
        places = {item: place for place, item in enumerate(following)}
        ends = [end for item in row for end in sorted(places[to] for to in layers.after[item])]
        sample = np.array(ends[:: 1 + len(ends) // MOST_LINKS_COUNTED])
        count += int(np.count_nonzero(np.triu(sample[:, None] > sample)))
    return count


def _with_lanes(structure: Structure, depths: Sequence[int]) -> Layers:
    item_depths = list(depths)
    lane_at: dict[tuple[int, int], int] = {}
    links: set[tuple[int, int]] = set()
    lanes: list[list[int]] = []
    longest = _longest_routed(structure, depths)
    for parent, child in structure.arcs:
        passed = range(depths[parent] + 1, depths[child])
        if len(passed) > longest:
            lanes.append([])
            continue
        for depth in passed:
            if (parent, depth) not in lane_at:
                lane_at[parent, depth] = len(item_depths)
                item_depths.append(depth)
        lanes.append([lane_at[parent, depth] for depth in passed])
        links.update(pairwise([parent, *lanes[-1], child]))

    rows = defaultdict(list)
    for item, depth in enumerate(item_depths):
        rows[depth].append(item)
    before: list[list[int]] = [[] for _ in item_depths]
    after: list[list[int]] = [[] for _ in item_depths]
    for source, target in sorted(links):
        after[source].append(target)
        before[target].append(source)
    return Layers([rows[depth] for depth in sorted(rows)], before, after, lanes)


def _longest_routed(structure: Structure, depths: Sequence[int]) -> int:
    """The most layers that an arc may pass and still be given lanes."""
    parents, children = np.array(structure.arcs, dtype=int).reshape(-1, 2).T
    passed = np.take(depths, children) - np.take(depths, parents) - 1
    longest = int(passed.max(initial=0))
    while True:
        routed = np.where(passed <= longest, passed, 0)
        lanes = np.zeros(len(structure), dtype=int)
        np.maximum.at(lanes, parents, routed)
        if lanes.sum() <= MOST_LANES and routed.sum() <= MOST_PASSAGES:
            return longest
        longest //= 2


def _sweep(layers: Layers, forward: bool) -> None:
    """Sort each layer by the mean place of its items' neighbours in the layer just sorted."""
    rows, neighbours = (
        (layers.rows, layers.before) if forward else (layers.rows[::-1], layers.after)
    )
    for fixed, row in pairwise(rows):
        places = {item: place for place, item in enumerate(fixed)}
        centres = {
            item: sum([places[other] for other in neighbours[item]]) / len(neighbours[item])
            for item in row
            if neighbours[item]
        }
        # An item with no neighbour on that side keeps its place.
        linked = iter(sorted(centres, key=centres.__getitem__))
        row[:] = [next(linked) if item in centres else item for item in row]
