"""Array types and the few array idioms that the whole engine shares."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

MISSING = -1
"""The state index of a cell that was left blank."""


def log(values: Floats) -> Floats:
    """Natural logs, with a quiet -inf for zero."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def log_sum_exp(logs: Floats, axis: int | tuple[int, ...]) -> Floats:
    """log(sum(exp(logs))) over `axis`, without underflow; -inf where every term is."""
    if logs.size < 150:
        return np.asarray(np.logaddexp.reduce(logs, axis))
    peak = np.maximum(logs.max(axis, keepdims=True), np.finfo(float).min)
    return log(np.exp(logs - peak).sum(axis)) + peak.squeeze(axis)


def starts(lengths: Ints) -> Ints:
    """Where each of several runs begins when they are laid end to end.

    >>> starts(np.array([2, 3, 1])).tolist()
    [0, 2, 5]
    """
    return np.cumsum(lengths) - lengths


def runs(firsts: Ints, lengths: Ints) -> Ints:
    """The ranges first, first + 1, ... of the given lengths, laid end to end.

    >>> runs(np.array([10, 20]), np.array([2, 3])).tolist()
    [10, 11, 20, 21, 22]
    """
    shifts = np.repeat(firsts - starts(lengths), lengths)
    return shifts + np.arange(len(shifts))


def combinations(states: Sequence[Ints] | Ints, sizes: Sequence[int]) -> Ints:
    """Each row's place in a table with these axes, in the smallest type that holds it."""
    places = states[0].astype(np.min_scalar_type(-1 - prod(sizes)))
    for column, size in zip(states[1:], sizes[1:], strict=True):
        places *= size
        places += column
    return places
