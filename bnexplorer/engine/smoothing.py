"""From counts to probabilities. Every learned table goes through `smooth`."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats
from .errors import InvalidArgument

Rule = Literal["blend", "sleipnir"]
RULES: tuple[Rule, ...] = get_args(Rule)

SPARSE_BELOW = 25
"""A row with fewer cases than this is better taken from a fallback model."""

MAX_WEIGHT = 1e100
"""Far beyond any real count, and low enough that no sum of counts and weights overflows."""


def smooth(
    counts: ArrayLike,
    alpha: float | Floats = 0.0,
    pseudocounts: float | None = None,
    rule: Rule = "blend",
    prior: Floats | None = None,
) -> Floats:
    """A table from counts, both with axes (own state, *parents).

    Each row is a weighted mean of the observed frequencies and the uniform distribution. For
    counts c with total T over K states, alpha a and pseudocounts p:

        blend       (p * c/T + a/K) / (p + a)               p is T unless given
        sleipnir    (p * (c+1)/(T+K) + a) / (p + K*a)       p is T + K unless given

    So Sleipnir's rule is the blend of c + 1, with an alpha for each cell instead of each row.
    A row with no counts, or with p = a = 0, is uniform. An array of alphas broadcasts over rows.
    A `prior` table takes the place of the uniform one, 1/K.

    >>> smooth([80, 20], alpha=6, pseudocounts=5).round(3).tolist()
    [0.636, 0.364]
    """
    cells = checked_counts(counts, "The counts") + _added_to_each_cell(rule)
    states = len(cells)
    totals = cells.sum(axis=0)
    frequencies = np.divide(cells, totals, out=np.full(cells.shape, 1 / states), where=totals > 0)
    data_weight = totals if pseudocounts is None else checked_weight(pseudocounts, "pseudocounts")
    alpha = checked_counts(alpha, "alpha") if np.ndim(alpha) else checked_weight(alpha, "alpha")
    uniform_weight = alpha * (states if rule == "sleipnir" else 1)
    uniform_weights = np.where(data_weight == 0, 1.0, uniform_weight)  # also settles p = a = 0
    weight = data_weight + uniform_weights
    share = uniform_weights / weight
    if prior is None:
        return data_weight / weight * frequencies + share / states
    return data_weight / weight * np.where(totals > 0, frequencies, prior) + share * prior


def class_prior(counts: ArrayLike, rule: Rule = "blend") -> Floats:
    """c / T, or under Sleipnir's rule (c + 2) / (T + 2C). Alpha and pseudocounts play no part."""
    return smooth(np.add(counts, 2 * _added_to_each_cell(rule)))


def sparse_rows(counts: Floats, rule: Rule = "blend") -> Bools:
    """Which rows rest on too few cases; the axes are those of the parents."""
    return counts.sum(axis=0) + len(counts) * _added_to_each_cell(rule) < SPARSE_BELOW


def checked_counts(counts: ArrayLike, what: str) -> Floats:
    """A read-only copy of an array of counts. `what` starts the error's message."""
    try:
        cells = np.array(counts, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InvalidArgument(f"{what} must be numbers in rows of equal length.") from None
    if not (cells.ndim and cells.size and 0 <= cells.min() <= cells.max() <= MAX_WEIGHT):
        raise InvalidArgument(f"{what} must be one or more numbers from 0 to {MAX_WEIGHT:g}.")
    cells.flags.writeable = False
    return cells


def checked_weight(weight: object, name: str) -> float:
    if isinstance(weight, np.generic):
        weight = weight.item()
    if isinstance(weight, int | float) and 0 <= weight <= MAX_WEIGHT:
        return float(weight)
    raise InvalidArgument(f"{name} must be a number from 0 to {MAX_WEIGHT:g}, not {weight!r}.")


def checked_rule(rule: Rule) -> Rule:
    if rule not in RULES:
        raise InvalidArgument(f"The rule must be 'blend' or 'sleipnir', not {rule!r}.")
    return rule


def _added_to_each_cell(rule: Rule) -> int:
    return 1 if checked_rule(rule) == "sleipnir" else 0
