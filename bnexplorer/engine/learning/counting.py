"""How often each node was in each state with each combination of its parents' states."""

import numpy as np

from ..arrays import Floats, Ints, combinations
from ..batch.blocks import Answers
from ..batch.counting_tree import as_tables
from ..batch.exact import ExactRows, Ways
from ..model.network import Network
from ..model.structure import Structure
from ..threads import in_parallel, thread_count

COUNTED_ROWS = 200_000


def seen_counts(structure: Structure, states: Ints, weights: Floats | None = None) -> list[Floats]:
    """For each node, from the rows in which its whole family is filled."""
    counts = [np.zeros([structure.sizes[n] for n in family]) for family in structure.families]
    has_blanks = states.min(axis=1, initial=0) < 0

    def count(node: int) -> None:
        family, table = list(structure.families[node]), counts[node]
        for first in range(0, states.shape[1], COUNTED_ROWS):
            block = states[family, first : first + COUNTED_ROWS]
            own = None if weights is None else weights[first : first + COUNTED_ROWS]
            if has_blanks[family].any():
                filled = block.min(axis=0) >= 0
                block, own = block.compress(filled, axis=1), None if own is None else own[filled]
            cells = combinations(block, table.shape)
            table += np.bincount(cells, own, table.size).reshape(table.shape)

    in_parallel(count, len(structure), thread_count() if states.shape[1] > 50_000 else 1)
    return counts


class Expectation:
    """EM's expected counts: the sum over rows of P(family | row). It plans once for all tables."""

    def __init__(
        self, network: Network, states: Ints, memory_limit: float, weights: Floats | None = None
    ) -> None:
        # A node with nothing observed at or below it learns nothing from any case.
        observed = (states.max(axis=1) >= 0) | (np.array(network.structure.sizes) == 1)
        informed = network.structure.ancestors(np.flatnonzero(observed).tolist())
        self._solver = ExactRows(network, [], memory_limit, counted=sorted(informed))
        self._ways = Ways(self._solver, states.copy())
        self._rows, self._weights = states.shape[1], weights

    def __call__(self, network: Network) -> tuple[list[Floats], float]:
        """The counts, and the log-likelihood of the cases."""
        self._solver.use_tables(network)
        out = Answers.blank(0, self._rows, sum(node.table.size for node in network))
        self._ways.solve(out._replace(weights=self._weights))
        logs = out.log_evidence if self._weights is None else out.log_evidence * self._weights
        return as_tables(out.counts, network), float(logs.sum())
