"""Work through rows in blocks, on several cores where there are several blocks."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..threads import in_parallel, thread_count

BLOCK_BYTES = 80_000_000
"""The most that one thread's block may take, unless a single row needs more."""


class Answers(NamedTuple):
    """beliefs: (the targets' states end to end, rows). log_evidence: (rows,).

    An impossible row has log_evidence -inf, and a row still without an answer has NaN.
    counts: for EM, the sum over the rows of P(family | row), with all tables end to end.
    weights: for EM, how many cases each row stands for, if not one.
    """

    beliefs: Floats
    log_evidence: Floats
    counts: Floats
    weights: Floats | None = None

    @classmethod
    def blank(cls, states: int, rows: int, entries: int = 0) -> "Answers":
        return cls(np.empty((states, rows)), np.full(rows, np.nan), np.zeros(entries))

    def part(self, rows: slice) -> "Answers":
        return Answers(self.beliefs[:, rows], self.log_evidence[rows], self.counts, self._of(rows))

    def fill(self, rows: Ints, solve: "RowSolver", states: Ints) -> None:
        """Answer the listed rows."""
        found = Answers.blank(len(self.beliefs), len(rows))
        found = found._replace(counts=self.counts, weights=self._of(rows))
        solve(states[:, rows], found)
        self.beliefs[:, rows], self.log_evidence[rows] = found[:2]

    def _of(self, rows: slice | Ints) -> Floats | None:
        return None if self.weights is None else self.weights[rows]


RowSolver = Callable[[Ints, Answers], object]
"""Takes states as (nodes, rows), with -1 for a blank, and writes its answers."""


def in_blocks(
    solve: RowSolver, states: Ints, out: Answers, block_rows: int, threaded: bool = True
) -> None:
    _keep_freed_memory()
    rows = states.shape[1]
    count = -(-rows // block_rows)
    threads = min(count, thread_count()) if threaded else 1
    if threads > 1:
        count = min(rows, count + -count % threads)

    def solve_block(number: int) -> Floats:
        block = slice(rows * number // count, rows * (number + 1) // count)
        own = out.part(block)._replace(counts=np.zeros_like(out.counts))
        solve(states[:, block], own)
        return own.counts

    # Adding the counts in order makes them round alike on every run.
    in_parallel(solve_block, count, threads, out.counts.__iadd__)


@cache
def _keep_freed_memory() -> None:
    """Spare each block the page faults of fresh memory, which can outweigh its arithmetic.

    glibc holds on to twice the largest allocation that it has freed, counting those up to 32 MiB.
    This one is never touched, so it costs nothing.
    """
    np.empty(32_000_000, dtype=np.uint8)
