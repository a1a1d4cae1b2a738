"""Blanks filled in by draws from a network, for stochastic structural EM."""

import numpy as np

from ..arrays import Floats, Ints, combinations
from ..oversight import check_in
from ..smoothing import smooth
from .scores import Parents

COPIES = 4
MOST_CELLS = 20_000_000
"""In the copies together, unless the table itself has more."""
SWEEPS = 4


class Completion:
    """Several copies of the table, whose mean counts stand in for EM's expected ones.

    unit: how many cases a row stands for, times its weight if there are `weights`.
    """

    def __init__(self, states: Ints, sizes: list[int], weights: Floats | None, seed: int) -> None:
        self._sizes, self._random = sizes, np.random.default_rng(seed)
        self.unit, self.weights = 1.0, None
        if weights is None:
            copies = int(np.clip(MOST_CELLS // states.size, 1, COPIES))
            self.states, self.unit = np.tile(states, copies), 1 / copies
        else:
            # One draw for a heavy row would pass for many cases that agree.
            wanted = COPIES * weights * (states.min(axis=0) < 0)
            wanted *= min(1, MOST_CELLS / len(states) / wanted.sum())
            each = np.maximum(wanted, 1).astype(np.intp)
            self.states, self.weights = states.repeat(each, 1), (weights / each).repeat(each)
        self._blanks = [np.flatnonzero(column < 0) for column in self.states]
        for node, (column, rows) in enumerate(zip(self.states, self._blanks, strict=True)):
            column[rows] = 0
            filled = None if weights is None else weights[states[node] >= 0]
            counts = np.bincount(states[node][states[node] >= 0], filled, sizes[node])
            column[rows] = self._random.choice(sizes[node], len(rows), p=smooth(1.0 * counts, 1.0))

    def redraw(self, parents: Parents) -> None:
        """Gibbs sweeps over all rows at once, each with the tables that the last one gives."""
        families = [[node, *sorted(own)] for node, own in enumerate(parents)]
        holding: list[list[int]] = [[] for _ in families]
        for node, family in enumerate(families):
            for member in family:
                holding[member].append(node)
        for _ in range(SWEEPS):
            logs = [self._log_table(family) for family in families]
            for node, rows in enumerate(self._blanks):
                check_in()
                odds = self._random.gumbel(size=(len(rows), self._sizes[node]))
                for owner in holding[node]:
                    table = np.moveaxis(logs[owner], families[owner].index(node), -1)
                    odds += table[*(self.states[it, rows] for it in families[owner] if it != node)]
                self.states[node, rows] = odds.argmax(axis=1)

    def _log_table(self, family: list[int]) -> Floats:
        shape = [self._sizes[it] for it in family]
        cells = combinations([self.states[it] for it in family], shape)
        counts = self.unit * np.bincount(cells, self.weights, int(np.prod(shape)))
        return np.log(smooth(counts.reshape(shape), 1.0))
