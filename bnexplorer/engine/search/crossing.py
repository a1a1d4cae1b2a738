"""One set of columns crossed with every column at once, which is nearly all of a search's work."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, combinations

MOST_MASKS = 12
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
        self.starts = counted.cumsum() - counted
        self.owners = np.append(np.arange(len(sizes)).repeat(counted), np.arange(len(sizes)))
        """The column of each entry in a row of `crossed`."""
        self._width = width = int(counted.sum())
        self._block = max(BYTES_AT_ONCE // width // 64, 64) * 64
        self._flags = np.zeros((rows, -(-width // 8) * 8), np.uint8)
        self._bits: list[Ints] = []
        for column, start, size in zip(states, self.starts.tolist(), self.sizes, strict=True):
            is_in = column == np.arange(size, dtype=column.dtype)[:, None]
            bits = np.zeros((size, -(-rows // 64) * 8), np.uint8)
            bits[:, : -(-rows // 8)] = np.packbits(is_in, axis=1)
            self._bits.append(bits.view(np.uint64))
            for state in range(size - 1):
                self._flags[:, start + state] = is_in[state]
        self._all_bits = np.vstack([bits[:-1] for bits in self._bits])
        self._whole = self._by_sorting(np.zeros(rows, np.int8), -1, 1)

    def counts(self, members: Sequence[int]) -> Counts:
        """Flat, with the last member fastest."""
        if not members:
            return np.array([self.states.shape[1] if self.weights is None else self.weights.sum()])
        sizes = [self.sizes[it] for it in members]
        cells = combinations([self.states[it] for it in members], sizes)
        return np.bincount(cells, self.weights, prod(sizes))

    def crossed(self, members: Sequence[int]) -> tuple[Ints, Counts]:
        """The members' combinations, of which some that never occur are left out, and for each
        the counts of all states of all columns."""
        sizes = [self.sizes[it] for it in members]
        if prod(sizes) <= MOST_MASKS and self.weights is None:
            cells, (totals, counts) = np.arange(prod(sizes)), self._by_masks(members)
        else:
            keys = combinations([self.states[it] for it in members], sizes)
            totals = np.bincount(keys, self.weights)
            cells, commonest = np.flatnonzero(totals), int(totals.argmax())
            counts, totals = self._by_sorting(keys, commonest, len(totals))[cells], totals[cells]
            counts[np.searchsorted(cells, commonest)] = self._whole[0] - counts.sum(axis=0)
        is_binary = self._width == len(self.sizes)
        others = counts if is_binary else np.add.reduceat(counts, self.starts, axis=1)
        return cells, np.hstack([counts, totals[:, None] - others])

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

    def _by_sorting(self, keys: Ints, skipped: int, span: int) -> Counts:
        counts = np.zeros((span, self._width), np.intp if self.weights is None else float)
        for first in range(0, len(keys), self._block):
            rows = first + np.flatnonzero(keys[first : first + self._block] != skipped)
            if not len(rows):
                continue
            rows = rows.take(keys.take(rows).argsort(kind="stable"))
            own, flags = keys.take(rows), self._flags.take(rows, axis=0)
            is_new = np.append(True, own[1:] != own[:-1])
            cells, runs = own[is_new], np.flatnonzero(is_new)
            sums: Counts
            if self.weights is None:
                # Eight columns are added as one word, in runs too short for a byte to overflow.
                is_new[::_FULL_BYTE] = True
                pieces = np.flatnonzero(is_new)
                flags = np.add.reduceat(flags.view(np.uint64), pieces).view(np.uint8)
                sums = np.add.reduceat(flags, np.searchsorted(pieces, runs), dtype=np.intp)
            else:
                sums = np.add.reduceat(flags * self.weights[rows, None], runs)
            counts[cells] += sums[:, : self._width]
        return counts
