"""Mutual information between all pairs of columns of cases."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Floats, Ints, starts
from ..oversight import check_in

BLOCK_ENTRIES = 4_000_000


def pairwise_information(
    read: Callable[[slice], Ints], rows: int, sizes: Ints, weights: Floats | None = None
) -> Iterator[tuple[Ints, Floats]]:
    """Some nodes at a time, to keep memory linear: their numbers, and I(them; all) in nats.

    `read` gives (rows, nodes) states with -1 for a blank. Each pair uses the rows that have both.
    """
    firsts, values = starts(sizes), int(sizes.sum())
    own_state = np.arange(values) - firsts.repeat(sizes)
    group = firsts * values // BLOCK_ENTRIES
    for number in np.unique(group):
        some = np.flatnonzero(group == number)
        own = slice(firsts[some[0]], firsts[some[-1]] + sizes[some[-1]])
        together = np.zeros((own.stop - own.start, values))
        block = max(BLOCK_ENTRIES // values, 1)
        for first in range(0, rows, block):
            check_in()
            states = read(slice(first, first + block)).repeat(sizes, axis=1)
            seen = (states == own_state).astype(np.float32)
            weighted = seen[:, own].T
            if weights is not None:
                weighted = weighted * weights[first : first + block]
            together += weighted @ seen
        yield some, _information(together, sizes[some], sizes)


def _information(together: Floats, row_sizes: Ints, column_sizes: Ints) -> Floats:
    """I for each pair of nodes, from the counts of each pair of their values."""

    def rows(counts: Floats) -> Floats:
        return _sums_by_node(counts, row_sizes)

    def columns(counts: Floats) -> Floats:
        return _sums_by_node(counts.T, column_sizes).T

    def n_log_n(counts: Floats) -> Floats:
        return counts * np.log(np.where(counts > 0, counts, 1))

    of_rows, of_columns = columns(together), rows(together)
    totals = columns(of_columns)
    joint = columns(rows(n_log_n(together))) + n_log_n(totals)
    apart = rows(n_log_n(of_rows)) + columns(n_log_n(of_columns))
    return np.maximum(joint - apart, 0) / np.where(totals > 0, totals, 1)


def _sums_by_node(counts: Floats, sizes: Ints) -> Floats:
    """As np.add.reduceat over the first axis, which is slow for runs as short as these."""
    firsts = starts(sizes)
    sums = counts[firsts]
    for state in range(1, sizes.max()):
        having = np.flatnonzero(sizes > state)
        sums[having] += counts[firsts[having] + state]
    return sums
