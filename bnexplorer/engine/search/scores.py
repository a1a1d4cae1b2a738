"""BIC and BDeu. Under both, a node scores worth(it and its parents) - worth(its parents)."""

from collections.abc import Sequence
from math import log, pi, prod
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..oversight import check_in
from .crossing import Crossing

PRIOR_CASES = 1.0
"""BDeu's equivalent sample size."""
LEAST_GAIN = 1e-6
MOST_ENTRIES = 100_000
"""In one table."""
CACHED_BYTES = 100_000_000

Columns = frozenset[int]
Parents = list[Columns]


def cell_worths(score: str, counts: Floats, cells: Any) -> Floats:
    """For the counts of a table that has this many cells."""
    if score != "bdeu":
        return counts * np.log(np.maximum(counts, 1e-300))
    prior = PRIOR_CASES / np.asarray(cells, float)
    # Counts by subtraction may be a rounding error off zero.
    return (_log_gamma(np.maximum(counts, 0) + prior) - _log_gamma(prior)) * (counts > 1e-7)


def cell_price(score: str, cases: float) -> float:
    return log(max(cases, 2)) / 2 if score == "bic" else 0.0


def table_score(score: str, counts: Floats, cases: float) -> float:
    """Of one node, whose own states are on the first axis."""
    joint, rows = (
        cell_worths(score, it, it.size).sum() - cell_price(score, cases) * it.size
        for it in (counts, counts.sum(axis=0))
    )
    return float(joint - rows)


class FamilyScores:
    """unit: how many cases a row without a weight stands for."""

    def __init__(
        self,
        score: str,
        states: Ints,
        sizes: Sequence[int],
        weights: Floats | None = None,
        unit: float = 1.0,
    ) -> None:
        self._score, self._sizes, self._unit = score, np.array(sizes), unit
        self._crossing = Crossing(states, sizes, weights)
        self.cases = unit * float(self._crossing.counts([])[0])
        self._price = cell_price(score, self.cases)
        self._looked_up = None
        if score == "bic" and weights is None:
            self._looked_up = cell_worths(score, unit * np.arange(states.shape[1] + 1.0), 0)
        self._worths: dict[Columns, float] = {}
        self._extended: dict[Columns, Floats] = {}

    def family(self, child: int, parents: Columns) -> float:
        return self._worth(parents | {child}) - self._worth(parents)

    def gains(self, child: int, parents: Columns) -> Floats:
        """From one more parent, for each column."""
        if len(self._extended) * 8 * len(self._sizes) > CACHED_BYTES:
            self._extended.clear()
        family, known = parents | {child}, self._extended
        if family not in known or parents not in known:
            check_in()
            counts = self._crossing.crossed([*parents], child)
            self._extend(family, counts.reshape(-1, counts.shape[-1]))
            if parents not in known:
                self._extend(parents, counts.sum(axis=1))
        gains = known[family] - known[parents] - self.family(child, parents)
        gains[self._sizes > MOST_ENTRIES // self._cells(family)] = -np.inf
        gains[[*family]] = -np.inf
        return gains

    def _cells(self, columns: Columns) -> int:
        return prod(map(self._sizes.item, columns))

    def _summed(self, counts: Any, cells: Any) -> Floats:
        if self._looked_up is not None:
            return self._looked_up.take(counts).sum(axis=0)  # type: ignore[no-any-return]
        return cell_worths(self._score, self._unit * counts, cells).sum(axis=0)  # type: ignore[no-any-return]

    def _extend(self, columns: Columns, counts: Floats) -> None:
        owners, cells = self._crossing.owners, self._cells(columns) * self._sizes
        worths = np.bincount(owners, self._summed(counts, cells[owners]))
        self._extended[columns] = worths - self._price * cells

    def _worth(self, columns: Columns) -> float:
        if (worth := self._worths.get(columns)) is None:
            for last in columns:
                if (known := self._extended.get(columns - {last})) is not None:
                    worth = known.item(last)
                    break
            else:
                cells, counts = self._cells(columns), self._crossing.counts([*columns])
                worth = float(self._summed(counts, cells)) - self._price * cells
            self._worths[columns] = worth
        return worth


def _log_gamma(x: Floats) -> Floats:
    """Stirling's series at x + 8, brought back down.

    >>> round(float(np.exp(_log_gamma(np.array(5.0)))), 9)
    24.0
    """
    z, shift = x + 8, x * (x + 7)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - 1 / 1680 / z**2) / z**2) / z**2) / z
    product = shift * (shift + 6) * (shift + 10) * (shift + 12)
    return (z - 0.5) * np.log(z) - z + log(2 * pi) / 2 + series - np.log(product)  # type: ignore[no-any-return]
