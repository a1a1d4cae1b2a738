"""Among many columns, some pairs look related by chance, and a score alone would link them."""

from math import prod, sqrt
from statistics import NormalDist

import numpy as np

from ..arrays import Floats, Ints, combinations
from .scores import Parents, table_score

FALSE_ALARMS = 0.01
"""How often, at most, a table of pure noise keeps an arc."""


def without_flukes(
    parents: Parents, required: Parents, states: Ints, sizes: list[int], weights: Floats | None
) -> Parents:
    """A connected part stays only if one of its arcs is required or passes a G-test.

    The test allows for the number of pairs, and uses only cells that are filled.
    """
    count = len(parents)
    z = NormalDist().inv_cdf(1 - FALSE_ALARMS / max(count * (count - 1) / 2, 1))

    def is_real(parent: int, child: int) -> bool:
        members = [child, parent]
        shape, filled = [sizes[it] for it in members], states[members].min(axis=0) >= 0
        cells = combinations(states[members].compress(filled, axis=1), shape)
        own = None if weights is None else weights[filled]
        counts = 1.0 * np.bincount(cells, own, prod(shape)).reshape(shape)
        gain = table_score("likelihood", counts, 0) - table_score("likelihood", counts.sum(-1), 0)
        freedom = max((shape[0] - 1) * (shape[1] - 1), 1)
        spread = 2 / (9 * freedom)  # Wilson and Hilferty's quantile of chi-squared
        return 2 * gain > freedom * (1 - spread + z * sqrt(spread)) ** 3

    near = [set(own) for own in parents]
    for child, own in enumerate(parents):
        for parent in own:
            near[parent].add(child)
    kept = set[int]()
    for child, own in enumerate(parents):
        if child not in kept and (required[child] or any(is_real(it, child) for it in own)):
            reached = {child}
            while reached:
                kept |= reached
                reached = set().union(*(near[it] for it in reached)) - kept
    return [own if child in kept else frozenset() for child, own in enumerate(parents)]
