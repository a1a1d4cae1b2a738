"""Draws a node's state from the row of its table that its parents pick, for many cases at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, combinations

SLOTS = 256
UNDECIDED = 255
CASES_PER_ROW = 32
"""From this many on, and from `FEWEST_CASES`, a table of slots repays the time to make it."""
FEWEST_CASES = 2000
_BELOW_ONE = np.nextafter(1, 0)


class Wheel:
    """Each row's states lie side by side from 0 to 1, as wide as they are probable."""

    def __init__(self, table: Floats) -> None:
        self._sizes = table.shape[1:]
        cumulative = table.reshape(len(table), -1).cumsum(axis=0)
        # Dividing makes the sum exactly 1, so a last state of probability 0 is never drawn.
        self._edges = cumulative[:-1] / cumulative[-1]

    def rows(self, parents: Sequence[Ints], count: int) -> Ints:
        return combinations(parents, self._sizes) if parents else np.zeros(count, np.intp)

    def spin(self, rows: Ints, draws: Floats) -> Ints:
        """The states on which these random numbers land."""
        if len(rows) < FEWEST_CASES:
            return (draws >= self._edges.take(rows, axis=1)).sum(axis=0)
        rows, states = rows.astype(np.intp), np.zeros(len(rows), np.int32)
        for edge in self._edges:
            states += draws >= edge.take(rows)
        return states

    def draw(self, parents: Sequence[Ints], count: int, random: "np.random.Generator") -> Ints:
        """A random number's first byte nearly always decides, so the rest is drawn only if not."""
        edges, rows = self._edges.shape
        if count < max(FEWEST_CASES, CASES_PER_ROW * rows) or edges > SLOTS // 4:
            return self.spin(self.rows(parents, count), random.random(count))
        first = random.bit_generator.random_raw(-(-count // 8)).view(np.uint8)[:count]
        slots = combinations([*parents, first], [*self._sizes, SLOTS])
        states = self._slots.take(slots, mode="wrap")  # which is faster, and none is outside
        if len(undecided := (states == UNDECIDED).nonzero()[0]):
            row, slot = np.divmod(slots[undecided], SLOTS)
            draws = np.minimum((slot + random.random(len(slot))) / SLOTS, _BELOW_ONE)
            states[undecided] = self.spin(row, draws)
        return states

    @cached_property
    def _slots(self) -> Ints:
        """For each row and first byte, the state, unless an edge falls inside that slot."""
        edges = self._edges.T * SLOTS
        ends = np.ceil(edges).astype(np.intp)
        lengths = np.diff(ends, axis=1, prepend=0, append=SLOTS)
        states = np.tile(np.arange(lengths.shape[1], dtype=np.uint8), len(edges))
        slots = states.repeat(lengths.ravel())
        slots[(ends - 1 + SLOTS * np.arange(len(edges))[:, None])[ends != edges]] = UNDECIDED
        return slots
