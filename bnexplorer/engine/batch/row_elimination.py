"""Plan variable elimination for many rows at once, each with its own blanks.

Where most cells are filled, the blanks of a row form small islands, however large the whole
tree is. All islands of all rows make one graph here. Each round removes many variables that
share no factor, so Python loops over rounds and never over rows.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Ints, runs, starts
from .row_factors import Factors, SlicedTables, TablePool

LARGEST_CLIQUE_BITS = 16.5
"""A row with a larger clique is quicker in a junction tree."""

_FREE_BITS = 6
_SLACK_BITS = 2
_JITTER_BITS = 0.01


class Buckets(NamedTuple):
    """Variables with the same number of states, summed out together.

    Each makes a message over its neighbours. A "read" is one factor's part in one entry of it.

    entries: where the messages go in the pool, end to end. entry_starts: where each begins there.
    reads: (states, reads) places in the pool. read_counts: the number of reads of each entry.
    finished: which variables were the last of their island, and so leave a single number.
    """

    variables: Ints
    entries: slice
    entry_starts: Ints
    reads: Ints
    read_counts: Ints
    finished: Bools


class RowElimination:
    """Iterating gives buckets until no variable is left. A lone target goes last in its island.

    abandoned: (rows,) those left unfinished for having too large a clique.
    index_work: how many index digits have been worked out, which is much of the cost.
    """

    def __init__(
        self, pool: TablePool, tables: SlicedTables, targets: Ints, round_reads: int
    ) -> None:
        self.abandoned = np.zeros(tables.offsets.shape[1], dtype=bool)
        self.index_work = 0
        self._factors = tables.factors
        self._row = tables.row
        self._size = pool.sizes[tables.node]
        self._bits = np.log2(self._size)
        self._pool_length = pool.length
        self._round_reads = round_reads
        # Ties are broken at random, or a chain would lose only one end in a round.
        count = len(self._size)
        self._jitter = np.random.default_rng(0).permutation(count) * (_JITTER_BITS / max(count, 1))
        if len(targets) == 1:
            self._jitter[tables.node == targets[0]] = np.inf

    def __iter__(self) -> Iterator[Buckets]:
        while len(self._factors.width):
            end, far_end = self._pairs()
            chosen = self._choose(end, far_end)
            bucket_of = np.full(len(self._size), -1)
            bucket_of[chosen] = np.arange(len(chosen))
            messages, entries = self._messages(bucket_of, len(chosen), end, far_end)

            # No factor has two chosen variables. Its pivot is the member that is chosen.
            factors = self._factors
            buckets = bucket_of[factors.variable]
            pivots = np.flatnonzero(buckets >= 0)
            pivots = pivots[np.argsort(buckets[pivots], kind="stable")]
            consumed = np.repeat(np.arange(len(factors.width)), factors.width)[pivots]
            yield from self._buckets(chosen, messages, entries, pivots, consumed, buckets[pivots])

            stays = ~self.abandoned[self._row[factors.variable[starts(factors.width)]]]
            stays[consumed] = False
            parts = zip(factors.only(stays), messages.only(messages.width > 0), strict=True)
            self._factors = Factors(*map(np.concatenate, parts))
            self._pool_length += int(entries.sum())

    def _pairs(self) -> tuple[Ints, Ints]:
        """Each two variables that share a factor, both ways round and each with itself, sorted."""
        _, width, variable, _ = self._factors
        shift = len(self._size).bit_length()
        partners = width.repeat(width)
        keys = np.repeat(variable << shift, partners)
        keys |= variable[runs(starts(width).repeat(width), partners)]
        keys.sort()
        keys = keys[_run_starts(keys)]
        return keys >> shift, keys & ((1 << shift) - 1)

    def _choose(self, end: Ints, far_end: Ints) -> Ints:
        """Variables with smaller cliques than their neighbours, by their number of states."""
        first_pair = _run_starts(end)
        alive = end[first_pair]
        clique = np.add.reduceat(self._bits[far_end], first_pair)
        score = np.empty(len(self._size))
        score[alive] = clique + self._jitter[alive]
        is_least = np.minimum.reduceat(score[far_end], first_pair) == score[alive]
        alive, clique = alive[is_least], clique[is_least]

        # A clique that is large for its row waits, since its neighbours' may yet shrink below it.
        row = self._row[alive]
        least_in_row = np.full(len(self.abandoned), np.inf)
        np.minimum.at(least_in_row, row, clique)
        self.abandoned[row[least_in_row[row] > LARGEST_CLIQUE_BITS]] = True
        ready = clique <= np.clip(least_in_row[row] + _SLACK_BITS, _FREE_BITS, LARGEST_CLIQUE_BITS)
        chosen = alive[ready]
        reads = np.exp2(clique[ready]) * np.bincount(self._factors.variable)[chosen]
        chosen = chosen[: np.searchsorted(np.cumsum(reads), self._round_reads) + 1]
        return chosen[np.argsort(self._size[chosen], kind="stable")]

    def _messages(
        self, bucket_of: Ints, count: int, end: Ints, far_end: Ints
    ) -> tuple[Factors, Ints]:
        """Each bucket's message, a factor over its variable's neighbours, and its size."""
        pairs = np.flatnonzero((bucket_of[end] >= 0) & (end != far_end))
        buckets = bucket_of[end[pairs]]
        neighbour = far_end[pairs[np.argsort(buckets, kind="stable")]]
        width = np.bincount(buckets, minlength=count)
        first = starts(width)
        stride, entries = np.empty_like(neighbour), np.ones(count, dtype=np.intp)
        for i in range(width.max(initial=0)):
            having = np.flatnonzero(width > i)
            stride[first[having] + i] = entries[having]
            entries[having] *= self._size[neighbour[first[having] + i]]
        return Factors(self._pool_length + starts(entries), width, neighbour, stride), entries

    def _buckets(
        self,
        chosen: Ints,
        messages: Factors,
        entries: Ints,
        pivots: Ints,
        consumed: Ints,
        bucket: Ints,
    ) -> Iterator[Buckets]:
        """`pivots`, `consumed` and `bucket` describe the factors that go in, bucket by bucket."""
        factor_counts = np.bincount(bucket, minlength=len(chosen))
        read_counts = factor_counts.repeat(entries)
        read_factor = runs(starts(factor_counts).repeat(entries), read_counts)
        read_entry = runs(np.zeros_like(entries), entries).repeat(read_counts)
        first_read = self._first_reads(messages, pivots, consumed, bucket, read_factor, read_entry)
        read_stride = self._factors.stride[pivots][read_factor]

        entry_bounds = np.append(0, np.cumsum(entries))
        read_bounds = np.append(0, np.cumsum(entries * factor_counts))
        for low, high in pairwise([*_run_starts(self._size[chosen]).tolist(), len(chosen)]):
            reads = slice(read_bounds[low], read_bounds[high])
            places = np.arange(self._size[chosen[low]])[:, None] * read_stride[reads]
            places += first_read[reads]
            first, last = entry_bounds[low], entry_bounds[high]
            yield Buckets(
                chosen[low:high],
                slice(self._pool_length + first, self._pool_length + last),
                entry_bounds[low:high] - first,
                places,
                read_counts[first:last],
                messages.width[low:high] == 0,
            )

    def _first_reads(
        self,
        messages: Factors,
        pivots: Ints,
        consumed: Ints,
        bucket: Ints,
        read_factor: Ints,
        read_entry: Ints,
    ) -> Ints:
        """Each read's place for state 0: the offset, plus its entry's states of the others."""
        offset, width, variable, stride = self._factors
        keys = (
            np.repeat(np.arange(len(messages.width)) * len(self._size), messages.width)
            + messages.variable
        )
        first_member, others = starts(width)[consumed], width[consumed] - 1
        first_read = offset[consumed][read_factor]
        reading = np.arange(len(read_factor))
        for i in range(others.max(initial=0)):
            having = np.flatnonzero(others > i)
            member = first_member[having] + i
            member += member >= pivots[having]
            place = np.searchsorted(keys, bucket[having] * len(self._size) + variable[member])
            numbers = np.empty_like(others)
            numbers[having] = np.arange(len(having))
            reading = reading[others[read_factor[reading]] > i]
            its = numbers[read_factor[reading]]
            states = (
                read_entry[reading]
                // messages.stride[place][its]
                % self._size[variable[member]][its]
            )
            first_read[reading] += states * stride[member][its]
            self.index_work += len(reading)
        return first_read


def _run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)
