"""Cases as the learning takes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np

from ..arrays import Floats, Ints

_BLOCK_ROWS = 32_768
_PARTS_OF_A_CASE = 2**20


@dataclass(frozen=True, eq=False)
class Observations:
    """states: (nodes, rows), with -1 for a blank.
    weights: how many cases each row stands for, if not one.
    numbers: by node, those that its states were binned from, with NaN for a blank.
    """

    states: Ints
    weights: Floats | None = None
    numbers: Mapping[int, Floats] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return self.states.shape[1]

    @property
    def cases(self) -> float:
        return self.rows if self.weights is None else float(self.weights.sum())

    def only(self, rows: Ints, weights: Floats | None = None) -> "Observations":
        """These rows, with new weights if any are given."""
        if weights is None and self.weights is not None:
            weights = self.weights[rows]
        numbers = {node: column[rows] for node, column in self.numbers.items()}
        return Observations(self.states.take(rows, axis=1), weights, numbers)

    def digest(self, names: tuple[str, ...]) -> str:
        """The same for the same cases in any order, and for a row of weight 2 as for two rows.

        A blank adds nothing, so nodes without a column do not change it.
        """
        keys = [blake2b(name.encode(errors="replace"), digest_size=4).digest() for name in names]
        factors = np.frombuffer(b"".join(keys), "<u4") | np.uint32(1)
        total = 0
        for first in range(0, self.rows, _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            sums = np.einsum(
                "n,nr->r", factors, self.states[:, rows], dtype=np.uint32, casting="unsafe"
            )
            hashes = _mixed((sums + factors.sum(dtype=np.uint32)).astype(np.uint64))
            weights = np.ones(1) if self.weights is None else self.weights[rows]
            parts = (np.rint(weights * _PARTS_OF_A_CASE) % 2.0**63).astype(np.uint64)
            total += int((hashes * parts).sum())
        return f"{total % 2**64:016x}"


def _mixed(values: Ints) -> Ints:
    """Each bit comes to depend on all the others, as in the SplitMix64 generator."""
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        values = (values ^ (values >> np.uint64(shift))) * np.uint64(factor)
    return values ^ (values >> np.uint64(31))
