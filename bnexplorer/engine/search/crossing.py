"""One set of columns crossed with every column at once, which is nearly all of a search's work."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, combinations

MOST_MASKS = 8
"""Up to this many combinations, bit sets are faster than sorting the rows."""
BYTES_AT_ONCE = 2_000_000
_FULL_BYTE = 255

Counts = NDArray[Any]
"""Whole numbers, unless the rows have weights."""


class Crossing:
    """Of rows without blanks. Each column's last state is counted by subtraction."""

    def __init__(self, states: Ints, sizes: Sequence[int], weights: Floats | None) -> None:
        self.states, self.weights, self.sizes = states, weights, [max(it, 2) for it in sizes]
        rows, counted = states.shape[1], np.array(self.sizes) - 1
        # All first states, then all second ones, and so on. Each layer is a start of the last.
        ranked = np.argsort(-counted, kind="stable")
        self._layers = [int((counted > state).sum()) for state in range(counted.max())]
        self.owners = np.concatenate([*(ranked[:count] for count in self._layers), ranked])
        """The column of each entry in a row of `crossed`."""
        self._width = width = int(counted.sum())
        self._block = max(BYTES_AT_ONCE // width // 64, 64) * 64
        self._bits = [
            _packed(column, size) for column, size in zip(states, self.sizes, strict=True)
        ]
        numbers = np.arange(len(self._layers)).repeat(self._layers)
        self._all_bits = np.array(
            [self._bits[a][b] for a, b in zip(self.owners, numbers, strict=False)]
        )
        self._flags = np.zeros((rows, -(-width // 8) * 8), np.uint8)
        for first in range(0, rows, self._block):
            own = states[self.owners[:width], first : first + self._block]
            self._flags[first : first + self._block, :width] = (
                own == numbers[:, None].astype(own.dtype)
            ).T
        self._whole = self._by_sorting(np.zeros(rows, np.int8), -1, np.zeros(1, np.intp))

    def counts(self, members: Sequence[int]) -> Counts:
        """Flat, with the last member fastest."""
        if not members:
            return np.array([self.states.shape[1] if self.weights is None else self.weights.sum()])
        sizes = [self.sizes[it] for it in members]
        cells = combinations([self.states[it] for it in members], sizes)
        return np.bincount(cells, self.weights, prod(sizes))

    def crossed(self, parents: Sequence[int], child: int) -> Counts:
        """By the parents' combination, the child's state and the states of all columns.

        Some combinations that never occur are left out.
        """
        members = [*parents, child]
        sizes = [self.sizes[it] for it in members]
        if prod(sizes) <= MOST_MASKS and self.weights is None:
            totals, counts = self._by_masks(members)
        else:
            keys = combinations([self.states[it] for it in members], sizes)
            totals = np.bincount(keys, self.weights, prod(sizes))
            is_kept = totals.reshape(-1, sizes[-1]).any(axis=1).repeat(sizes[-1])
            commonest, places = int(totals.argmax()), is_kept.cumsum() - 1
            counts, totals = self._by_sorting(keys, commonest, places), totals[is_kept]
            counts[places[commonest]] = self._whole[0] - counts.sum(axis=0)
        lasts, start = totals[:, None].repeat(len(self.sizes), axis=1), 0
        for count in self._layers:
            lasts[:, :count] -= counts[:, start : start + count]
            start += count
        return np.hstack([counts, lasts]).reshape(-1, sizes[-1], len(self.owners))

    def _by_masks(self, members: Sequence[int]) -> tuple[Counts, Counts]:
        masks = self._bits[members[0]]
        for member in members[1:]:
            masks = (masks[:, None] & self._bits[member]).reshape(-1, masks.shape[1])
        counts, words = np.zeros((len(masks), self._width), np.intp), self._block // 64
        for first in range(0, masks.shape[1], words):
            part = slice(first, first + words)
            shared = np.bitwise_count(masks[:-1, None, part] & self._all_bits[:, part])
            counts[:-1] += np.add.reduce(shared, 2, np.uint32)
        counts[-1] = self._whole[0] - counts.sum(axis=0)
        return np.bitwise_count(masks).sum(axis=1, dtype=np.intp), counts

    def _by_sorting(self, keys: Ints, skipped: int, places: Ints) -> Counts:
        """`places` has the row of the result for each key."""
        counts = np.zeros((places[-1] + 1, self._width), np.intp if self.weights is None else float)
        for first in range(0, len(keys), self._block):
            rows = first + np.flatnonzero(keys[first : first + self._block] != skipped)
            if not len(rows):
                continue
            rows = rows.take(keys.take(rows).argsort(kind="stable"))
            own, flags = keys.take(rows), self._flags.take(rows, axis=0)
            is_new = np.ones(len(own), bool)
            np.not_equal(own[1:], own[:-1], out=is_new[1:])
            cells, runs = own[is_new], np.flatnonzero(is_new)
            sums: Counts
            if self.weights is None:
                # Eight columns are added as one word, in runs too short for a byte to overflow.
                is_new[::_FULL_BYTE] = True
                pieces = np.flatnonzero(is_new)
                flags = np.add.reduceat(flags.view(np.uint64), pieces).view(np.uint8)
                firsts = np.searchsorted(pieces, runs)
                sums, lengths = flags[firsts].astype(np.intp), np.diff(firsts, append=len(pieces))
                for run in np.flatnonzero(lengths > 1).tolist():
                    sums[run] = flags[firsts[run] : firsts[run] + lengths[run]].sum(axis=0)
            else:
                sums = np.add.reduceat(flags * self.weights[rows, None], runs)
            counts[places[cells]] += sums[:, : self._width]
        return counts


def _packed(column: Ints, size: int) -> Ints:
    """For each state, a bit for each row."""
    bits = np.zeros((size, -(-len(column) // 64) * 8), np.uint8)
    is_in = column == np.arange(size, dtype=column.dtype)[:, None]
    bits[:, : -(-len(column) // 8)] = np.packbits(is_in, axis=1)
    return bits.view(np.uint64)
