"""Running sums of weights and of their squares, by state. No sample is kept."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints, combinations
from ..model.structure import Structure

MOST_COMBINATIONS = 1024


@dataclass(frozen=True, eq=False)
class Tally:
    """Weights are divided by exp(shift), the largest so far, so that none underflows.

    sums: two rows, for weights and squares, with a column for each state and a last for all.
    """

    structure: Structure
    sums: Floats
    shift: float = -np.inf
    kept: int = 0

    @classmethod
    def empty(cls, structure: Structure) -> "Tally":
        return cls(structure, np.zeros((2, structure.offsets[-1] + 1)))

    @property
    def effective(self) -> float:
        """Kish's effective sample size."""
        total, squares = self.sums[:, -1]
        return float(total * total / squares) if self.kept else 0.0

    def plus(self, states: Ints, log_weights: Floats) -> "Tally":
        """`states` has a row for each node and a column for each sample."""
        alive = log_weights > -np.inf
        if not (kept := int(np.count_nonzero(alive))):
            return self
        if kept < len(alive) // 2:
            states, log_weights = states.compress(alive, axis=1), log_weights[alive]
        shift = max(self.shift, float(log_weights.max()))
        weights = np.exp(log_weights - shift)
        powers = [None] if weights.min() == 1 else [weights, weights * weights]
        sums = self.sums * np.exp([[self.shift - shift], [2 * (self.shift - shift)]])
        sums[:, -1] += weights.sum(), np.einsum("i,i", weights, weights)
        # Counting several nodes' combinations at once takes no longer than counting one node.
        for nodes, columns, spread in _groups(self.structure):
            sizes = self.structure.sizes[nodes]
            codes = combinations(states[nodes], sizes).astype(np.intp)
            counts = np.array([np.bincount(codes, it, np.prod(sizes)) for it in powers], float)
            sums[:, columns] += counts if spread is None else counts @ spread
        return replace(self, sums=sums, shift=shift, kept=self.kept + kept)


@lru_cache(maxsize=4)
def _groups(structure: Structure) -> list[tuple[slice, slice, Floats | None]]:
    """Runs of nodes, their states, and which of those each of their combinations has."""
    groups, first, entries = [], 0, 1
    for node, size in enumerate([*structure.sizes, MOST_COMBINATIONS + 1]):
        if node > first and (entries * size > MOST_COMBINATIONS or node - first == 16):
            columns = slice(structure.offsets[first], structure.offsets[node])
            groups.append((slice(first, node), columns, _spread(structure.sizes[first:node])))
            first, entries = node, 1
        entries *= size
    return groups


@lru_cache(maxsize=256)
def _spread(sizes: tuple[int, ...]) -> Floats | None:
    if len(sizes) == 1:
        return None
    digits = np.indices(sizes).reshape(len(sizes), -1)
    return np.hstack([np.eye(size)[row] for size, row in zip(sizes, digits, strict=True)])
