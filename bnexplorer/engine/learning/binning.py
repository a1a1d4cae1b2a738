"""Cut a column of numbers into states of about equal share."""

from math import inf

import numpy as np

from ..arrays import MISSING, Floats, Ints
from ..model.node import Node
from ..model.scales import between_levels


def binned(name: str, numbers: Floats, weights: Floats | None, bins: int, percent: bool) -> Node:
    """A node without arcs. NaN is a blank."""
    filled = ~np.isnan(numbers)
    edges = _edges(numbers[filled], None if weights is None else weights[filled], bins)
    intervals = between_levels([-inf, *edges, inf], percent)
    names = [interval.label for interval in intervals]
    return Node(name, names, np.ones(len(names)), intervals=intervals)


def states_in(node: Node, numbers: Floats) -> Ints:
    assert node.scale is not None
    return np.where(np.isnan(numbers), MISSING, node.scale.states_of(numbers))


def _edges(values: Floats, weights: Floats | None, bins: int) -> list[float]:
    """With few digits, and leaving no bin empty."""
    distinct, position = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return []
    shares = np.bincount(position, weights).astype(float)
    if weights is not None and (weights % 1).any():
        shares = shares * (len(values) / (shares.sum() or 1))
    ranks = np.ceil((shares.sum() - 1) * (np.arange(1, bins) / bins))
    above = np.unique(np.maximum(np.searchsorted(shares.cumsum(), ranks, side="right"), 1))
    return [_short(*distinct[at - 1 : at + 1].tolist()) for at in above if at < len(distinct)]


def _short(below: float, at_most: float) -> float:
    """The number with the fewest digits that parts two neighbouring values."""
    rounded = (
        float(f"{n:.{digits}g}")
        for digits in range(1, 18)
        for n in ((below + at_most) / 2, at_most)
    )
    return next(number for number in rounded if below < number <= at_most)
