"""Cut a column of numbers into states."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf, isfinite, log
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from ..arrays import MISSING, Floats, Ints
from ..errors import InvalidArgument
from ..model.node import Node
from ..model.recipe import MOST_BINS, Recipe
from ..model.scales import between_levels

EVERY_COLUMN = ""


class BinRule(NamedTuple):
    """way: "shares", "width", "mdl", or "edges" for those given."""

    way: str
    bins: int
    edges: tuple[float, ...] = ()

    def __str__(self) -> str:
        if self.way == "edges":
            return "edges:" + ",".join(repr(it).removesuffix(".0") for it in self.edges)
        return self.way if self.way == "mdl" else f"{self.way}:{self.bins}"


def bin_rule(given: Any) -> BinRule:
    """
    >>> [str(bin_rule(it)) for it in (3, "3", "width", "Width: 8", [2.5, 1], "1, 2.5", "mdl")]
    ['shares:3', 'shares:3', 'width:5', 'width:8', 'edges:1,2.5', 'edges:1,2.5', 'mdl']
    """
    way, rest = "edges", given
    if isinstance(given, str | Integral):
        text = str(given).strip().lower()
        if not text[:1].isalpha():
            text = f"{'shares' if text.isdecimal() else 'edges'}:{text}"
        way, _, rest = (it.strip() for it in text.partition(":"))
        if way in ("shares", "width") and (not rest or rest.isdecimal()):
            return BinRule(way, Recipe(bins=int(rest[:9] or Recipe.bins)).bins)
        if way == "mdl" and not rest:
            return BinRule(way, MOST_BINS)
        rest = rest.split(",")
    with suppress(TypeError, ValueError):
        edges = sorted({float(it) for it in rest} - {inf, -inf})
        if way == "edges" and 0 < len(edges) < MOST_BINS and all(map(isfinite, edges)):
            return BinRule(way, len(edges) + 1, (*edges,))
    raise InvalidArgument(
        f'Bins are a count, "width:5", "mdl" or up to {MOST_BINS - 1} edges such as "edges:1.5,3", '
        f"not {given!r:.60}."
    )


def bin_settings(bins: Any) -> dict[str, Any]:
    """A recipe's fields, for a rule or for rules by column."""
    if isinstance(bins, Integral):
        return {"bins": int(bins)}
    pairs: Iterable[Any] = bins.items() if isinstance(bins, Mapping) else [(EVERY_COLUMN, bins)]
    return {"binning": {str(name): str(bin_rule(it)) for name, it in pairs}}


def rule_for(name: str, recipe: Recipe, is_target: bool) -> BinRule:
    """A target cannot be binned by itself, so "mdl" for all columns leaves it equal shares."""
    if own := recipe.binning.get(name):
        return bin_rule(own)
    rule = bin_rule(recipe.binning.get(EVERY_COLUMN) or recipe.bins)
    return bin_rule(recipe.bins) if is_target and rule.way == "mdl" else rule


def binned(
    name: str,
    numbers: Floats,
    weights: Floats | None,
    rule: BinRule,
    percent: bool,
    classes: Ints | None = None,
) -> Node:
    """A node without arcs. NaN is a blank. `classes` are the target's states."""
    filled = ~np.isnan(numbers) & (True if weights is None else weights > 0)
    if rule.way == "mdl":
        if classes is None:
            raise InvalidArgument(f'Binning {name!r} by "mdl" needs another column as the target.')
        filled &= classes >= 0
    values, own = numbers[filled], None if weights is None else weights[filled]
    if rule.way == "mdl" and classes is not None:
        edges = _telling_edges(values, own, classes[filled])
    elif rule.way == "width":
        edges = _even_edges(values[np.isfinite(values)], rule.bins)
    else:
        edges = [*rule.edges] or _edges(values, own, rule.bins)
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


def _even_edges(values: Floats, bins: int) -> list[float]:
    """Rounded to a hundredth of a bin's width, or finer."""
    if not len(values) or not (width := float(np.ptp(values)) / bins):
        return []
    digits = 2 - int(np.floor(np.log10(width)))
    return sorted({round(float(values.min()) + width * at, digits) for at in range(1, bins)})


def _telling_edges(values: Floats, weights: Floats | None, classes: Ints) -> list[float]:
    """Fayyad and Irani's: cut where the classes' entropy falls most, for as long as that pays."""
    distinct, position = np.unique(values, return_inverse=True)
    width = int(classes.max(initial=0)) + 1
    counts = np.bincount(position * width + classes, weights, len(distinct) * width)
    below = np.vstack([np.zeros(width), counts.reshape(-1, width).cumsum(axis=0)])

    def nats(own: Floats) -> Floats:
        """The entropy times the cases."""
        shares = own / np.maximum(own.sum(-1, keepdims=True), 1e-300)
        return -(own * np.log(np.maximum(shares, 1e-300))).sum(-1)  # type: ignore[no-any-return]

    cuts, spans = list[int](), [(0, len(distinct))]
    for first, end in spans:
        if end - first < 2 or len(cuts) == MOST_BINS - 1:
            continue
        whole, left = below[end] - below[first], below[first + 1 : end] - below[first]
        at = int((after := nats(left) + nats(whole - left)).argmin())
        parts = whole, left[at], whole - left[at]
        codes = [np.count_nonzero(it > 1e-9) * nats(it) / it.sum() for it in parts]
        kinds = int(np.count_nonzero(whole > 1e-9))
        price = log(max(whole.sum() - 1, 1) * (3**kinds - 2)) - codes[0] + codes[1] + codes[2]
        if nats(whole) - after[at] > max(price, 1e-9):
            cuts.append(first + at + 1)
            spans += [(first, cuts[-1]), (cuts[-1], end)]
    return [_short(*distinct[at - 1 : at + 1].tolist()) for at in sorted(cuts)]


def _short(below: float, at_most: float) -> float:
    """The number with the fewest digits that parts two neighbouring values."""
    rounded = (
        float(f"{n:.{digits}g}")
        for digits in range(1, 18)
        for n in ((below + at_most) / 2, at_most)
    )
    return next(number for number in rounded if below < number <= at_most)
