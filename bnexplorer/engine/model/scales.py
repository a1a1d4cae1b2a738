"""States that stand for numbers: their intervals, as stored or as their names spell them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..text.numerals import Mark, is_ambiguous, marks_shown, parse_number, without_percent, written

OUTSIDE = -1
LONGEST_LABEL = 100

# R's bnlearn writes _ for a round bracket or a comma, and pyAgrum turns open brackets outwards.
_BRACKETED = r"([\[(\]_])(.+?) *(?:[,;_]|(?<=[\df%])-) *(.+?)([\])\[_])"
_BETWEEN = r"(.*?[\dfy%€]) *(?:to|-|\N{EN DASH}|\.\.) *(.+)"
_ONE_SIDED = {
    r"(?:<=|=<|≤|up to|at most) *(.+)|(.+) or (?:less|fewer|under)": (False, True),
    r"(?:>=|=>|≥|at least) *(.+)|(.+?) *(?:\+|or more|and (?:over|above))": (True, True),
    r"(?:<|under|below|less than) *(.+)": (False, False),
    r"(?:>|over|above|more than) *(.+)": (True, False),
}
"""For each way to write a bound: whether it is a lower one, and whether it is held."""
_WEKA_QUOTES = "'\\"


class Interval(NamedTuple):
    """An edge that is neither held nor left out, as in "5 to 9", has None."""

    low: float
    high: float
    holds_low: bool | None = True
    holds_high: bool | None = False
    percent: bool = False

    def __str__(self) -> str:
        low, high = self._edges()
        return f"{'[' if self.holds_low else '('}{low}, {high}{']' if self.holds_high else ')'}"

    @property
    def label(self) -> str:
        """
        >>> Interval(-inf, 1.5).label, Interval(1.5, 3).label, Interval(3, inf).label
        ('<1.5', '1.5 to 3', '>=3')
        """
        low, high = self._edges()
        if self.low == -inf < self.high < inf:
            return f"<={high}" if self.holds_high else f"<{high}"
        if -inf < self.low < self.high == inf:
            return f">={low}" if self.holds_low else f">{low}"
        if self.low == self.high:
            return low
        return f"{low} to {high}" if self.holds_low else str(self)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or (self.low == self.high and not all(self[2:4]))

    def agrees_with(self, other: "Interval") -> bool:
        return all(a == b or None in (a, b) for a, b in zip(self, other, strict=True))

    def _edges(self) -> tuple[str, str]:
        low, high = (written(it) + "%" * (self.percent and abs(it) < inf) for it in self[:2])
        return low, high


def spelled_interval(label: str, decimal: Mark | None = None) -> Interval | None:
    r"""The numbers that a name stands for, if it spells any.

    >>> [str(spelled_interval(it)) for it in ("<4000", "(18,40]", "'\\'(-inf--2.5]\\''", "7")]
    ['(-inf, 4000)', '(18, 40]', '(-inf, -2.5]', '[7, 7]']
    """
    text = label.strip().strip(_WEKA_QUOTES).lower()
    if text == "all" and label.startswith("'"):  # Weka found no cut worth making
        return Interval(-inf, inf, False, False)
    if len(text) > LONGEST_LABEL or not re.search(r"\d|inf", text):
        return None
    interval = partial(_interval, decimal)
    if point := interval(text, text, True, True):
        return None if point.is_empty else point
    if found := re.fullmatch(_BRACKETED, text):
        return interval(found[2], found[3], found[1] == "[", found[4] == "]")
    for pattern, (is_lower, held) in _ONE_SIDED.items():
        if found := re.fullmatch(pattern, text):
            edge = found[found.lastindex or 1]
            return interval(edge if is_lower else "-inf", "inf" if is_lower else edge, held, held)
    found = re.fullmatch(_BETWEEN, text)
    return interval(found[1], found[2], None, None) if found else None


def between_levels(levels: Sequence[float], percent: bool = False) -> tuple[Interval, ...]:
    """Netica's and Hugin's rule: an interval holds its lower edge, and the highest holds both.

    Two equal levels make a point, and the levels may fall.

    >>> [str(it) for it in between_levels([0, 0, 5, 10])]
    ['[0, 0]', '(0, 5)', '[5, 10]']
    """
    return settled([Interval(min(it), max(it), None, None, percent) for it in pairwise(levels)])


class Scale:
    """Finds the state that holds a number. A state without an interval holds none."""

    def __init__(self, intervals: Sequence[Interval | None]) -> None:
        self.intervals = tuple(intervals)
        known = {state: it for state, it in enumerate(intervals) if it}
        self.percent = any(it.percent for it in known.values())
        self._edges = sorted({edge for it in known.values() for edge in it[:2]} | {inf})
        # The line in pieces: below the first edge, that edge, up to the next, and so on.
        holders, self._states = np.zeros((2, 2 * len(self._edges) + 1), dtype=np.intp)
        for state, it in known.items():
            first = 2 * bisect_left(self._edges, it.low) + (1 if it.holds_low else 2)
            pieces = slice(first, 2 * bisect_left(self._edges, it.high) + 1 + bool(it.holds_high))
            holders[pieces] += 1
            self._states[pieces] = state
        self.overlaps = bool(holders.max() > 1)
        self._states[holders != 1] = OUTSIDE
        self._states[-2:] = OUTSIDE

    def number(self, value: object, decimal: Mark | None = None) -> float | None:
        """A finding as a number on this scale."""
        text, has_sign = without_percent(value) if isinstance(value, str) else (value, False)
        number = parse_number(text, decimal)
        if number is None or has_sign == self.percent:
            return number
        # Beside percentages, a bare 0.5 could be a half or half a percent.
        return number if self.percent and not 0 < abs(number) <= 1 else None

    def find(self, value: object, decimal: Mark | None = None) -> int | None:
        """The state for a number, or for its own interval in any spelling."""
        if (number := self.number(value, decimal)) is not None:
            at = bisect_left(self._edges, number)
            state = int(self._states[2 * at + (self._edges[at] == number)])
            return None if state == OUTSIDE else state
        spelled = spelled_interval(str(value))
        same = (
            n for n, it in enumerate(self.intervals) if it and spelled and it.agrees_with(spelled)
        )
        return next(same, None)

    def states_of(self, numbers: Floats) -> Ints:
        """OUTSIDE for NaN too."""
        edges = np.array([*self._edges, np.nan])
        at = np.searchsorted(edges[:-1], numbers)
        return self._states.take(2 * at + (edges.take(at) == numbers))

    def __str__(self) -> str:
        """What it covers, as it stands after "takes"."""
        runs: list[Interval] = []
        for it in sorted(filter(None, self.intervals)):
            if runs and runs[-1].high == it.low and (runs[-1].holds_high or it.holds_low):
                it = runs.pop()._replace(high=it.high, holds_high=it.holds_high)
            runs.append(it)
        if runs[0][:2] == (-inf, inf):
            return "any percentage" if self.percent else "any number"
        texts = [it.label if it.holds_high or it.high == inf else str(it) for it in runs]
        return ", ".join(texts[:8] + ["…"] * (len(texts) > 8))


@lru_cache(maxsize=4096)
def scale_of(
    states: tuple[str, ...],
    intervals: tuple[Interval | None, ...] | None,
    values: tuple[float, ...] | None,
) -> Scale | None:
    """What is stored comes first, unless a name says otherwise: then no number can be trusted.

    Names make a scale if they spell ranges that do not overlap.
    """
    if stored := intervals or (values and [Interval(it, it, True, True) for it in values]):
        named = zip(map(spelled_interval, states), stored, strict=True)
        return None if any(it and _belies(it, own) for it, own in named) else Scale(stored)
    if not (mark := _decimal_mark(states)):
        return None
    spelled = {n: it for n, state in enumerate(states) if (it := spelled_interval(state, mark))}
    if len(spelled) < min(2, len(states)) or all(it.low == it.high for it in spelled.values()):
        return None
    percent = any(it.percent for it in spelled.values())
    closed = settled([it._replace(percent=percent) for it in spelled.values()])
    scale = Scale([*map(dict(zip(spelled, closed, strict=True)).get, range(len(states)))])
    return None if scale.overlaps else scale


def _belies(name: Interval, stored: Interval | None) -> bool:
    """A name may be loose, as "5-9" is for [5, 10), but its edges must not lie elsewhere."""
    if stored is None or name.low == name.high:
        return name.low == name.high and (not stored or Scale([stored]).find(name.label) is None)
    edges = (edge for edge in name[:2] if abs(edge) < inf and name.percent == stored.percent)
    return any(not stored.low <= edge <= stored.high for edge in edges)


def _decimal_mark(states: Sequence[str]) -> Mark | None:
    """One for all the names, or None where 2.500 may as well be thousands.

    >>> [_decimal_mark(it) for it in (["<2,500", "3,250+"], ["<0,500", "1,500+"], ["<1.000"])]
    ['.', ',', None]
    """
    plain = " ".join(state for state in states if not re.fullmatch(_BRACKETED, state))
    numbers = re.findall(r"\d+(?:[.,]\d+)+", plain)
    if len(shown := marks_shown("\n".join(numbers))) == 1:
        return next(iter(shown))
    unclear = [it for it in numbers if is_ambiguous(it)]
    is_round = [it.endswith("00") for it in unclear]
    if any("," in it for it in unclear):
        return "." if any(is_round) else None
    return None if unclear and all(is_round) else "."


def _interval(
    decimal: Mark | None, low: str, high: str, holds_low: bool | None, holds_high: bool | None
) -> Interval | None:
    (low, low_sign), (high, high_sign) = without_percent(low), without_percent(high)
    lowest, highest = parse_edge(low, decimal), parse_edge(high, decimal)
    if lowest is None or highest is None or lowest > highest:
        return None
    holds = lowest > -inf and holds_low, highest < inf and holds_high
    return Interval(lowest, highest, *holds, low_sign or high_sign)


def parse_edge(text: str, decimal: Mark | None = None) -> float | None:
    """In a name, 1,000 is a thousand: nobody puts an edge at 1.000 with a decimal comma."""
    if re.fullmatch(r"(?i)[-+]?inf(inity)?", text):
        return float(text)
    return parse_number(text, decimal or ("." if text.endswith("00") else None))


def settled(intervals: Sequence[Interval]) -> tuple[Interval, ...]:
    """Each open question of an edge answered, so that neighbours never hold the same one."""
    intervals = [
        it._replace(holds_low=True, holds_high=True) if it.low == it.high and None in it else it
        for it in intervals
    ]
    claimed = {it.low for it in intervals if it.holds_low}
    claimed |= {it.high for it in intervals if it.holds_high}
    # "<=10" at the bottom shows that the upper edges are the ones held.
    upper = any(it.holds_high and it.low == -inf for it in intervals)
    taken_below = {it.high for it in intervals if it.holds_high is None and upper}
    taken_above = {it.low for it in intervals if it.holds_low is None and not upper}

    def held(said: bool | None, edge: float, taken: set[float]) -> bool:
        return (
            abs(edge) < inf and edge not in claimed and edge not in taken if said is None else said
        )

    return tuple(
        it._replace(
            holds_low=held(it.holds_low, it.low, taken_below),
            holds_high=held(it.holds_high, it.high, taken_above),
        )
        for it in intervals
    )
