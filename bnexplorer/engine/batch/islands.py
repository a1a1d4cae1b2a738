"""Exact answers from each row's islands of blanks, by variable elimination in logs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, log_sum_exp, starts
from ..costs import SECONDS_PER_BLANK, SECONDS_PER_CELL, SECONDS_PER_DIGIT, SECONDS_PER_READ
from ..exact.propagation import SAFE_TOTAL
from ..model.network import Network
from .blocks import BLOCK_BYTES, Answers, in_blocks
from .row_elimination import Buckets, RowElimination
from .row_factors import SlicedTables, TablePool

BLOCK_CELLS = 300_000

_BYTES_PER_READ_IN_A_ROUND = 200


class Trial(NamedTuple):
    """From a few rows: a rough time for one, and the shares unanswered and below SAFE_TOTAL."""

    seconds: float
    unanswered: float
    underflowing: float


class _BlockTooLarge(Exception):
    pass


class _TooSlow(Exception):
    pass


class Islands:
    """Rows whose islands are too large are left without an answer, and add no counts."""

    def __init__(
        self, network: Network, targets: Sequence[int], counted: Sequence[int] = ()
    ) -> None:
        self._pool = TablePool(network.structure)
        self.use_tables(network)
        self._targets = np.array(targets, dtype=np.intp)
        self._wanted = np.array([*targets, *counted], dtype=np.intp)
        self._counting = bool(counted)
        self._first_belief = np.full(len(network), -1)
        self._first_belief[self._targets] = starts(self._pool.sizes[self._targets])
        self._bytes_per_row = 1.0

    def use_tables(self, network: Network) -> None:
        self._tables = np.concatenate([node.log_table for node in network], axis=None)

    def trial(self, states: Ints, row_seconds: float) -> Trial | None:
        """Nothing if the arithmetic would take longer than that for each row."""
        rows, beliefs = states.shape[1], int(self._pool.sizes[self._targets].sum())
        out = Answers.blank(beliefs, rows, self._pool.length * self._counting)
        marked = self._pool.with_barren_marked(states, self._wanted)
        try:
            seconds, held = self._block(marked, out, row_seconds) / rows
        except _TooSlow:
            return None
        self._bytes_per_row = held + 1
        return Trial(
            least_seconds(states) + seconds,
            float(np.isnan(out.log_evidence).mean()),
            float((out.log_evidence < np.log(SAFE_TOTAL)).mean()),
        )

    def __call__(self, states: Ints, out: Answers) -> None:
        rows = min(BLOCK_CELLS / len(states), BLOCK_BYTES / 3 / self._bytes_per_row)
        in_blocks(
            self._block, self._pool.with_barren_marked(states, self._wanted), out, int(rows) + 1
        )

    def _block(self, states: Ints, out: Answers, row_seconds: float = np.inf) -> Floats:
        """Answer the rows, in halves if need be. Returns rough seconds, and the bytes held."""
        try:
            return self._eliminate(states, out, row_seconds * states.shape[1])
        except _BlockTooLarge:
            out.log_evidence[:] = np.nan
        middle = states.shape[1] // 2
        halves = [slice(middle), slice(middle, None)] if middle else []
        costs = [self._block(states[:, half], out.part(half), row_seconds) for half in halves]
        return sum(costs, np.zeros(2))

    @np.errstate(invalid="ignore")
    def _eliminate(self, states: Ints, out: Answers, most_seconds: float) -> Floats:
        """message(neighbours) = sum over the variable of the product of its factors."""
        tables = self._pool.sliced(states)
        plan = RowElimination(
            self._pool, tables, self._targets, BLOCK_BYTES // _BYTES_PER_READ_IN_A_ROUND
        )
        pool = np.empty(len(self._tables) + BLOCK_BYTES // 8)
        pool[: len(self._tables)] = self._tables
        out.log_evidence[:] = pool.take(tables.offsets).sum(axis=0, where=tables.complete)
        out.beliefs[:] = 0
        goes_back = len(self._targets) > 1 or self._counting
        conditionals: list[tuple[Buckets, Floats]] = []
        reads, held, seconds = 0, 0, 0.0
        for buckets in plan:
            reads += buckets.reads.size
            held += buckets.read_counts.nbytes + 2 * goes_back * buckets.reads.nbytes
            seconds = reads * SECONDS_PER_READ + plan.index_work * SECONDS_PER_DIGIT
            if seconds > most_seconds:
                raise _TooSlow
            if held > BLOCK_BYTES:
                raise _BlockTooLarge
            product = np.add.reduceat(pool.take(buckets.reads), starts(buckets.read_counts), axis=1)
            pool[buckets.entries] = message = log_sum_exp(product, 0)
            if goes_back:
                conditionals.append((buckets, np.exp(product - message)))
            if len(finished := buckets.variables[buckets.finished]):
                last = buckets.entry_starts[buckets.finished]
                np.add.at(out.log_evidence, tables.row[finished], message[last])
                self._record(tables, finished, np.exp(product[:, last] - message[last]), out)
        weights = ~plan.abandoned * (1.0 if out.weights is None else out.weights)
        if conditionals:
            self._go_back(tables, conditionals, weights, out)
        if self._counting:
            of_each = np.broadcast_to(weights, states.shape)[tables.complete]
            out.counts[:] += np.bincount(tables.offsets[tables.complete], of_each, len(out.counts))

        target, row = np.nonzero(states[self._targets] >= 0)
        observed = self._targets[target]
        out.beliefs[self._first_belief[observed] + states[observed, row], row] = 1
        out.log_evidence[plan.abandoned] = np.nan
        return np.array([seconds, held])

    def _go_back(
        self,
        tables: SlicedTables,
        conditionals: list[tuple[Buckets, Floats]],
        weights: Floats,
        out: Answers,
    ) -> None:
        """P(variable, neighbours) = P(variable | neighbours) * P(neighbours), last bucket first.

        Each place in the pool gets the probability that it is read. For a table's entry, the
        sum of that over the rows is its expected count.
        """
        posterior = np.zeros(conditionals[-1][0].entries.stop)
        for buckets, conditional in reversed(conditionals):
            neighbours = posterior[buckets.entries]
            last = buckets.variables[buckets.finished]
            neighbours[buckets.entry_starts[buckets.finished]] = weights[tables.row[last]]
            # The conditional is NaN given neighbours that are impossible.
            joint = np.fmax(conditional, 0) * neighbours
            np.add.at(
                posterior, buckets.reads.ravel(), joint.repeat(buckets.read_counts, axis=1).ravel()
            )
            if len(self._targets):
                marginals = np.add.reduceat(joint, buckets.entry_starts, axis=1)
                self._record(tables, buckets.variables, marginals, out)
        out.counts[:] += posterior[: len(out.counts)]

    def _record(self, tables: SlicedTables, variables: Ints, beliefs: Floats, out: Answers) -> None:
        first = self._first_belief[tables.node[variables]]
        wanted = np.flatnonzero(first >= 0)
        if len(wanted):
            places = first[wanted] + np.arange(len(beliefs))[:, None]
            out.beliefs[places, tables.row[variables[wanted]]] = beliefs[:, wanted]


def least_seconds(states: Ints) -> float:
    """The time for one row before any arithmetic."""
    return len(states) * (SECONDS_PER_CELL + float((states < 0).mean()) * SECONDS_PER_BLANK)
