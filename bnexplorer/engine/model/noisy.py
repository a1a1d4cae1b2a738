"""Noisy-MAX, of which noisy-OR is the case with two states: a table from a few numbers a parent."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..oversight import check_in

Row = tuple[float, ...]


class NoisyMax(NamedTuple):
    """Each parent and the leak draw a state of the child, and the strongest wins.

    draws: by parent and its state, a distribution over the child's states.
    order: the child's states from the strongest to the one that means "off".
    """

    draws: tuple[tuple[Row, ...], ...]
    leak: Row
    order: tuple[int, ...]

    @classmethod
    def of(cls, draws: Any, leak: Any, order: Any) -> "NoisyMax":
        """From lists or arrays."""
        rows = tuple(tuple((*map(float, row),) for row in own) for own in draws)
        return cls(rows, (*map(float, leak),), (*map(int, order),))

    @property
    def off(self) -> Row:
        return tuple(float(state == self.order[-1]) for state in range(len(self.order)))

    def table(self) -> Floats:
        """With axes (own state, *parents)."""
        order = [*self.order]
        table = np.array(self.leak)[order]
        for own in self.draws:
            check_in()
            table = _stronger(table[..., None, :], np.array(own)[:, order])
        return np.moveaxis(table[..., np.argsort(order)], -1, 0)

    def fits(self, shape: tuple[int, ...]) -> bool:
        rows = [self.leak, *(row for own in self.draws for row in own)]
        return (
            (len(self.leak), *map(len, self.draws)) == shape
            and sorted(self.order) == [*range(shape[0])]
            and all(len(it) == shape[0] and min(it) >= 0 and abs(sum(it) - 1) < 1e-6 for it in rows)
        )

    def with_draws(self, parent: int, rows: Sequence[Row]) -> "NoisyMax":
        """The parent after the last is a new one."""
        return self._replace(draws=(*self.draws[:parent], (*rows,), *self.draws[parent + 1 :]))

    def averaged(self, parent: int, shares: Floats) -> "NoisyMax":
        """Without a parent, whose mean draw joins the leak."""
        mean = (tuple(shares @ np.array(self.draws[parent]) / shares.sum()),)
        leak = self._replace(draws=(mean,)).table()[:, 0]
        return self.of(self.draws[:parent] + self.draws[parent + 1 :], leak, self.order)

    def with_state(self) -> "NoisyMax":
        """It is never drawn, and is the weakest but for off."""
        draws = [[(*row, 0) for row in own] for own in self.draws]
        return self.of(draws, (*self.leak, 0), (*self.order[:-1], len(self.order), self.order[-1]))

    def without_state(self, state: int) -> "NoisyMax":
        order = [it - (it > state) for it in self.order if it != state]

        def rest(row: Row) -> Floats:
            others = np.delete(row, state)
            return others / others.sum() if others.any() else np.eye(len(order))[order[-1]]

        return self.of([map(rest, own) for own in self.draws], rest(self.leak), order)


def _stronger(first: Floats, second: Floats) -> Floats:
    """P(min = k) = P(a = k) P(b >= k) + P(a > k) P(b = k), over the last axis.

    Differences of tail products would give the same, but lose a tiny probability to rounding.
    """
    return first * (second + _weaker(second)) + _weaker(first) * second


def _weaker(draws: Floats) -> Floats:
    tails = np.zeros_like(draws)
    tails[..., :-1] = draws[..., :0:-1].cumsum(axis=-1)[..., ::-1]
    return tails
