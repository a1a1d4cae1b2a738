"""The class posterior of many rows: log P(class) + sum over nodes of log P(value | class).

Scores have a last axis of classes. Where that loses nothing they are relative to the last class,
which is then left out; so with two classes a score is one number, the log odds.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import MISSING, Floats, Ints, starts
from ..errors import InvalidArgument
from ..model.node import Node
from ..threads import in_parallel, thread_count

BLOCK_ENTRIES = 1 << 17
"""Looked-up logs held at once: few enough for the cache, however many rows there are."""

BLOCKS_A_THREAD = 4
WIDE = 200

# -inf and NaN are answers here: a class that is ruled out, and a row that is impossible.
quietly = np.errstate(invalid="ignore", over="ignore", under="ignore")


class LogTables:
    """All the data nodes' logs in one array, so that a block of rows is one look-up.

    logs: axes (entry, score). Each node has an entry for "missing" and then one for each value.
    """

    @quietly
    def __init__(self, root: Node, nodes: Sequence[Node]) -> None:
        self.names = [node.name for node in nodes]
        self.classes = len(root.states)
        self.sizes = np.array([len(node.states) for node in nodes], dtype=np.uintp)
        self.first_entries = starts(self.sizes.astype(np.intp) + 1)
        logs = np.zeros((int(self.sizes.sum()) + len(nodes) + 1, self.classes))
        logs[-1] = root.log_table
        for node, first in zip(nodes, self.first_entries.tolist(), strict=True):
            logs[first + 1 : first + 1 + len(node.states)] = node.log_table
            if node.default is not None:
                logs[first] = logs[first + 1 + node.index(node.default)]
        if self.classes == 2 or (self.classes > 2 and np.isfinite(logs).all()):
            logs = logs[:, :-1] - logs[:, -1:]
        else:
            # Only ratios between classes matter, and terms near zero keep long sums precise.
            logs -= np.nan_to_num(logs.max(axis=1, keepdims=True), neginf=0)
        self.logs, self.log_prior = logs[:-1], logs[-1]

    def posteriors(self, codes: ArrayLike) -> Floats:
        rows = as_rows(codes, len(self.names))
        posteriors = np.empty((len(rows), self.classes))
        solve = partial(self._solve, rows, posteriors)
        in_blocks(solve, 0, len(rows), len(self.names) * self.logs.shape[1])
        return posteriors

    def scores(self, logs: Floats, entries: Ints) -> Floats:
        """The prior plus the logs at each row's entries, which may lie row or column first."""
        if entries.flags.c_contiguous and logs.shape[1] == 1:
            # Along the last axis NumPy sums in pairs, so rounding does not grow with the nodes.
            return logs.take(entries, 0, None, "wrap").sum(axis=1) + self.log_prior
        terms = logs.take(entries.T, 0, None, "wrap")
        while len(terms) > WIDE:
            half = len(terms) // 2
            terms[:half] += terms[-half:]
            terms = terms[:-half]
        return terms.sum(axis=0) + self.log_prior

    def last_posterior(self, scores: Floats) -> Floats:
        if self.classes == 2:
            return 1 / (1 + np.exp(scores[:, 0]))
        return self._by_class(scores)[-1]

    @quietly
    def _solve(self, rows: np.ndarray, posteriors: Floats, block: slice) -> None:
        entries = shifted_values(rows[block], self.sizes, self.names, block.start)
        entries += self.first_entries
        scores = self.scores(self.logs, entries)
        if self.classes == 2:
            posteriors[block, 0] = self.last_posterior(-scores)
            posteriors[block, 1] = self.last_posterior(scores)
        else:
            posteriors[block] = self._by_class(scores).T

    def _by_class(self, scores: Floats) -> Floats:
        logs = np.zeros((self.classes, len(scores)))
        logs[: scores.shape[1]] = scores.T
        return normalised(logs)


def normalised(logs: Floats) -> Floats:
    """Probabilities from logs with the classes first; NaN where every class is impossible."""
    weights = np.exp(logs - logs.max(axis=0))
    return weights / weights.sum(axis=0)


def in_blocks(solve: Callable[[slice], None], start: int, stop: int, row_entries: int) -> None:
    step = max(BLOCK_ENTRIES // max(row_entries, 8), 1)
    firsts = range(start, stop, step)
    if len(firsts) == 1:
        return solve(slice(start, stop))
    threads = max(min(thread_count(), len(firsts) // BLOCKS_A_THREAD), 1)

    def solve_share(share: int) -> None:
        for first in firsts[len(firsts) * share // threads : len(firsts) * (share + 1) // threads]:
            solve(slice(first, min(first + step, stop)))

    return in_parallel(solve_share, threads, threads)


def best_order(block: np.ndarray) -> Any:
    """NumPy is quick along long runs: whole columns, unless the rows are long and lie whole."""
    return "C" if block.shape[1] >= WIDE and block.strides[0] >= block.strides[1] else "F"


def as_rows(codes: ArrayLike, width: int | None) -> np.ndarray:
    try:
        rows = np.asarray(codes)
    except ValueError:
        found = "but the rows differ in length"
    else:
        if rows.ndim == 2 and width in (None, rows.shape[1]) and rows.dtype.kind in "biuf":
            return rows
        found = f"not {rows.dtype} with shape {rows.shape}"
    shape = f"(rows, {'nodes' if width is None else width})"
    raise InvalidArgument(f"The codes must be whole numbers with shape {shape}, {found}.")


def shifted_values(block: np.ndarray, sizes: Ints, names: Sequence[object], first_row: int) -> Ints:
    """Each value plus one, so that 0 is missing. `sizes` is unsigned."""
    values = np.add(block, 1, dtype=np.intp, casting="unsafe", order=best_order(block))
    faulty = values.view(np.uintp) > sizes
    if block.dtype.kind in "uf":  # the cast may have changed these
        faulty |= values - 1 != block
    if np.count_nonzero(faulty):
        row, node = map(int, np.argwhere(faulty)[0])
        raise InvalidArgument(
            f"Row {first_row + row} (counting from 0) has {block[row, node]} for "
            f"{names[node]!r}, whose values are 0 to {sizes[node] - 1}, or {MISSING} for missing."
        )
    return values
