"""The answer to a query: a distribution for each node."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Floats
from ..errors import InvalidArgument
from ..text.figures import rounded
from .display import Displayed
from .frames import frame
from .moments import moments
from .network import Network
from .node import Node


class Distribution(Mapping[str, float]):
    """Probabilities by state name; `np.asarray` gives them in the order of the states."""

    __slots__ = ("_values", "node")

    def __init__(self, node: Node, values: Floats) -> None:
        self.node = node
        self._values = values

    @property
    def mean(self) -> float:
        """Where the states stand for numbers. NaN while an open-ended one is possible."""
        return float(moments(self.node, self._values)[0])

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return float(moments(self.node, self._values)[1])

    def __getitem__(self, state: object) -> float:
        return float(self._values[self.node.named(state)])

    def __iter__(self) -> Iterator[str]:
        return iter(self.node.states)

    def __len__(self) -> int:
        return len(self._values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.asarray(self._values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        pairs = (f"{state!r}: {rounded(value, 4, 'g')}" for state, value in self.items())
        return "{" + ", ".join(pairs) + "}"


@dataclass(frozen=True, eq=False, repr=False)
class Beliefs(Displayed, Mapping[str, Distribution]):
    """P(node | evidence) for every node, by name.

    flat: the same numbers in one array, node after node; see `Structure.offsets`.
    log_evidence: log P(evidence), or None from a method that cannot tell it.
    method: its name. heading: where the beliefs come from, in words.
    errors: from a sampler, the standard errors of `flat`.
    effective_samples: how many independent samples those are worth.
    """

    network: Network
    flat: Floats
    log_evidence: float | None
    method: str = "exact"
    approximate: bool = False
    heading: str = "Exact beliefs"
    errors: Floats | None = None
    effective_samples: float | None = None

    def standard_error(self, name: str) -> Floats:
        """For each state. The truth is within two of these about 95 times in 100."""
        span = self.network.structure.spans[self.network.index(name)]
        if self.errors is not None:
            return self.errors[span]
        if self.approximate:
            raise InvalidArgument(f"The method {self.method!r} cannot tell how far off it is.")
        return np.zeros_like(self.flat[span])

    def to_frame(self) -> Any:
        """A pandas frame with a row for each state: `node`, `state` and `probability`."""
        rows = [(name, *pair) for name, belief in self.items() for pair in belief.items()]
        found = frame(rows, ["node", "state", "probability"])
        return found if self.errors is None else found.assign(standard_error=self.errors)

    def __getitem__(self, name: str) -> Distribution:
        network = self.network
        number = network.index(name)
        return Distribution(network.nodes[number], self.flat[network.structure.spans[number]])

    def __contains__(self, name: object) -> bool:
        return name in self.network

    def __iter__(self) -> Iterator[str]:
        return iter(self.network.names)

    def __len__(self) -> int:
        return len(self.network)

    def __repr__(self) -> str:
        return "\n".join([self.heading, *(f"  {name}: {belief}" for name, belief in self.items())])
