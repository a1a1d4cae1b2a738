"""The mean and standard deviation of a node whose states stand for numbers."""

from itertools import pairwise
from math import isfinite, nan

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument
from ..text.figures import utility
from .node import Node


def has_mean(node: Node) -> bool:
    """Whether it is worth showing. Bins that are open at both ends hardly ever give one."""
    scale = node.scale
    return (
        scale is not None
        and sum(not (it and isfinite(it.high - it.low)) for it in scale.intervals) < 2
    )


def moments(node: Node, beliefs: Floats) -> tuple[Floats, Floats]:
    """Over the last axis, with numbers spread evenly within an interval.

    Both are NaN if a state without two finite ends has any probability.

    >>> node = Node("x", ["low", "high"], [1, 1], values=[0, 4])
    >>> [*map(float, moments(node, node.table))]
    [2.0, 2.0]
    """
    if node.scale is None:
        raise InvalidArgument(
            f"The states of {node.name!r} stand for no numbers, so it has no mean."
        )
    ends = np.array([it[:2] if it else (nan, nan) for it in node.scale.intervals], float)
    is_open = ~np.isfinite(ends).all(axis=1)
    low, high = np.where(is_open, 0, ends.T)
    mean = np.where((beliefs[..., is_open] > 0).any(axis=-1), nan, beliefs @ (low / 2 + high / 2))
    squares = (low / 2 + high / 2 - mean[..., None]) ** 2 + (high - low) ** 2 / 12
    return mean, np.sqrt((beliefs * squares).sum(axis=-1))


def in_words(node: Node, beliefs: Floats) -> str:
    mean, spread = map(float, moments(node, beliefs))
    if not isfinite(mean):
        return "no mean" + ": open range" * bool(np.isfinite(beliefs).all())
    unit = "%" * bool(node.scale and node.scale.percent)
    return f"{utility(mean)}{unit} ± {utility(spread, 3)}"


def levels_of(node: Node) -> list[float]:
    """Values, or the edges of intervals that join up."""
    if node.values:
        return [*node.values]
    known = [it for it in node.scale.intervals if it] if node.scale else []
    for ends in [it[:2] for it in known], [it[1::-1] for it in known]:
        if len(ends) == len(node.states) and all(a[1] == b[0] for a, b in pairwise(ends)):
            return [float(ends[0][0]), *(float(it[1]) for it in ends)]
    return []
