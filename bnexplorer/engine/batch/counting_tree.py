"""EM's expected counts from rows that share a junction tree."""

from math import prod

import numpy as np

from ..arrays import Floats, Ints, combinations, log, log_sum_exp
from ..exact.propagation import LOGS, PROBABILITIES, SAFE_TOTAL, Algebra
from ..model.network import Network
from .blocks import Answers
from .shared_tree import SharedTree


class CountingTree(SharedTree):
    """It adds each row's P(family | row) to the counts, for rows that are all possible."""

    def _block(self, states: Ints, out: Answers, algebra: Algebra = PROBABILITIES) -> None:
        job, rows = self.job, states.shape[1]
        slots = self.slots(states, algebra)
        totals = [np.broadcast_to(slots[total], rows) for total in job.plan.totals]
        if algebra is PROBABILITIES and any(total.min() < SAFE_TOTAL for total in totals):
            self._block(states, out, LOGS)
            return
        out.log_evidence[:] = sum(total if algebra is LOGS else log(total) for total in totals)
        counts = as_tables(out.counts, self.network)
        for factor, node in enumerate(job.nodes):
            family, table = job.structure.families[node], counts[node]
            seen = [axis for axis, member in enumerate(family) if member in job.observed]
            sizes = [table.shape[axis] for axis in seen]
            joint = slots[job.plan.families[factor]].reshape(table.size // prod(sizes), -1)
            if algebra is LOGS:
                joint = np.exp(joint - log_sum_exp(joint, 0))
            joint = np.broadcast_to(joint, (len(joint), rows))
            weights = (1 if out.weights is None else out.weights) / joint.sum(axis=0)
            if seen:
                cells = combinations([states[family[axis]] for axis in seen], sizes)
                found = np.array([np.bincount(cells, it * weights, prod(sizes)) for it in joint])
            else:
                found = np.einsum("cr,r->c", joint, weights)
            table = np.moveaxis(table, seen, range(-len(seen), 0))
            table += found.reshape(table.shape)


def as_tables(flat: Floats, network: Network) -> list[Floats]:
    """Views of numbers that lie end to end, shaped as the network's tables."""
    pieces = np.split(flat, np.cumsum([node.table.size for node in network])[:-1])
    return [piece.reshape(node.table.shape) for piece, node in zip(pieces, network, strict=True)]
