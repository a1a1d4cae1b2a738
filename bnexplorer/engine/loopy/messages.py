"""Messages as users read them: one just sent, or all at one moment."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument
from ..model.beliefs import Distribution
from .wiring import Wiring


@dataclass(frozen=True)
class Message:
    """A message just sent. Both kinds are over the states of the arc's parent.

    change: the most that any of its probabilities moved.
    """

    kind: Literal["pi", "lambda"]
    sender: str
    receiver: str
    values: Distribution
    change: float


@dataclass(frozen=True, eq=False)
class Messages:
    """Every message at one moment, as natural logs, each scaled to sum to 1."""

    wiring: Wiring
    logs: Floats

    def pi(self, parent: str, child: str) -> Floats:
        return self._logs_of(self._arc(parent, child))

    def lam(self, child: str, parent: str) -> Floats:
        return self._logs_of(self.wiring.arcs + self._arc(parent, child))

    def changes_since(self, earlier: "Messages") -> Floats:
        """(2, arcs): the most that each pi and each lambda message has moved, as a probability."""
        moved = np.abs(np.exp(self.logs) - np.exp(earlier.logs))
        return self.wiring.messages.max(moved).reshape(2, -1)

    def _arc(self, parent: str, child: str) -> int:
        network = self.wiring.network
        parents = network[child].parents
        if network[parent].name not in parents:
            raise InvalidArgument(f"There is no arc from {parent!r} to {child!r}.")
        return self.wiring.first_arc[network.index(child)] + parents.index(parent)

    def _logs_of(self, message: int) -> Floats:
        first = self.wiring.messages.starts[message]
        return self.logs[first : first + self.wiring.messages.lengths[message]]
