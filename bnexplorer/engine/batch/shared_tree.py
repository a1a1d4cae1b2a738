"""Rows that go through one junction tree together, on a last axis of every message."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints, combinations, log, log_sum_exp
from ..exact.job import Job
from ..exact.propagation import LOGS, PROBABILITIES, SAFE_TOTAL, Algebra, propagate
from ..model.network import Network
from .blocks import BLOCK_BYTES, Answers, in_blocks

CACHE_BYTES = 30_000_000
FEWEST_ROWS = 64
MOST_ROWS = 4096
"""With more, BLAS starts threads of its own for small tables, which only slows them."""


class SharedTree:
    """Nodes that every row observes are sliced out; those that only some do become indicators.

    counted: the nodes whose families' posteriors are wanted.
    """

    def __init__(
        self,
        network: Network,
        targets: Sequence[int],
        states: Ints,
        repeats: int,
        counted: Sequence[int] = (),
    ) -> None:
        self.network = network
        self.targets = targets
        structure = network.structure
        always = set(np.flatnonzero(states.min(axis=1) >= 0).tolist())
        sometimes = set(np.flatnonzero(states.max(axis=1) >= 0).tolist())
        nodes = structure.ancestors([*targets, *counted, *sometimes])
        alone = len(targets) == 1 and targets[0] not in sometimes
        self.job = Job(
            structure,
            nodes,
            always,
            # A lone target sits at the root, which saves the outward pass.
            targets=() if alone else targets,
            keep=(targets[0],) if alone else (),
            rows=repeats,
            partly_observed=sometimes - always,
            families=bool(counted),
        )

    @property
    def block_rows(self) -> int:
        row_bytes = max(self.job.plan.row_bytes, 1)
        rows = min(max(CACHE_BYTES // row_bytes, FEWEST_ROWS), BLOCK_BYTES // row_bytes, MOST_ROWS)
        return max(rows, 1)

    def __call__(self, states: Ints, out: Answers) -> None:
        in_blocks(self._block, states, out, self.block_rows, self.job.bytes < BLOCK_BYTES)

    def slots(self, states: Ints, algebra: Algebra) -> list[Floats]:
        factors = [self._table(node, states, algebra) for node in self.job.nodes]
        factors += [self._indicator(node, states, algebra) for node in self.job.partly_observed]
        return propagate(self.job.plan, factors, algebra)

    def _block(self, states: Ints, out: Answers) -> None:
        weights, totals = self._propagate(states, PROBABILITIES)
        sums = [target.sum(axis=0) for target in weights]
        if self.job.keep:
            totals.append(sums[0])
        lowest = np.ones(states.shape[1])
        out.log_evidence[:] = 0
        for total in totals:
            np.minimum(lowest, total, out=lowest)
            out.log_evidence[:] += log(total)
        with np.errstate(invalid="ignore"):
            for target, total, rows in zip(weights, sums, self._target_rows(out), strict=True):
                np.divide(target, total, out=rows)
        doubtful = np.flatnonzero(lowest < SAFE_TOTAL)
        if len(doubtful):
            out.fill(doubtful, self._block_in_logs, states)

    def _block_in_logs(self, states: Ints, out: Answers) -> None:
        weights, totals = self._propagate(states, LOGS)
        sums = [log_sum_exp(target, 0) for target in weights]
        out.log_evidence[:] = sum(totals + sums[: len(self.job.keep)])
        with np.errstate(invalid="ignore"):
            for target, total, rows in zip(weights, sums, self._target_rows(out), strict=True):
                rows[:] = np.exp(target - total)

    def _target_rows(self, out: Answers) -> list[Floats]:
        ends = np.cumsum([self.network.structure.sizes[target] for target in self.targets])
        return np.split(out.beliefs, ends)[:-1]

    def _propagate(self, states: Ints, algebra: Algebra) -> tuple[list[Floats], list[Floats]]:
        """Each target's joint with the evidence, as (states, rows or 1), and the totals."""
        job, plan = self.job, self.job.plan
        slots = self.slots(states, algebra)
        weights = []
        for target in self.targets:
            if target in job.observed:
                weights.append(self._indicator(target, states, algebra))
            else:
                joint = slots[plan.marginals[target] if plan.joint is None else plan.joint]
                weights.append(joint.reshape(len(joint), -1))
        return weights, [slots[total] for total in plan.totals]

    def _indicator(self, node: int, states: Ints, algebra: Algebra) -> Floats:
        every_state = np.arange(self.network.structure.sizes[node], dtype=states.dtype)[:, None]
        return algebra.weights(((states[node] == every_state) | (states[node] < 0)).astype(float))

    def _table(self, node: int, states: Ints, algebra: Algebra) -> Floats:
        """The node's table, with the axes of observed nodes replaced by one of rows."""
        table = algebra.table(self.network.nodes[node])
        family = self.network.structure.families[node]
        seen = [axis for axis, member in enumerate(family) if member in self.job.observed]
        if not seen:
            return table
        combination = combinations(
            [states[family[axis]] for axis in seen], [table.shape[axis] for axis in seen]
        )
        table = table.transpose([axis for axis in range(table.ndim) if axis not in seen] + seen)
        return table.reshape(*table.shape[: -len(seen)], -1).take(combination, axis=-1)
