"""What the three samplers share."""

from abc import ABC, abstractmethod
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidArgument
from ..model.evidence import Findings
from ..model.network import Network

UNSEEN = 1.5
"""A state that no sample has may still have a probability of 3 / n, so two standard errors must
reach that far. This many samples' worth is part of every standard error."""


class Estimate(NamedTuple):
    """flat, errors: for all states, and NaN while there is nothing to go on.

    kept: the samples that count at all. effective: how many independent ones they are worth.
    problem: why it is no answer, if it is none. culprit: the node where that shows.
    """

    flat: Floats
    errors: Floats
    drawn: int
    kept: int
    effective: float
    problem: str = ""
    culprit: int | None = None


class Walk(NamedTuple):
    """One sample, node by node.

    nodes: those visited, in turn. before, after: all nodes' states, with -1 for none.
    draws: by node, its random number. chances: by node, one that lets a soft finding pass.
    """

    nodes: list[int]
    before: Ints
    after: Ints
    draws: Floats
    chances: Floats | None = None
    rejected: bool = False


class Sampler(ABC):
    """The same seed and the same calls give the same samples. `samples` is how many are planned."""

    unit = 1
    """Samples come this many at a time."""

    def __init__(
        self, network: Network, findings: Findings, samples: int, seed: int | None
    ) -> None:
        if isinstance(samples, bool) or not isinstance(samples, int | np.integer) or samples < 1:
            raise InvalidArgument(f"samples must be a whole number, 1 or more, not {samples!r}.")
        self.network, self.findings, self.samples = network, findings, int(samples)
        self.drawn = 0
        self._seed = checked_seed(seed).entropy

    @abstractmethod
    def advance(self, total: int) -> None:
        """Draw until there are at least this many."""

    @abstractmethod
    def walk(self) -> Walk:
        """Draw one unit, and tell how."""

    @abstractmethod
    def estimate(self) -> Estimate: ...

    def copy(self) -> Self:
        """Arrays that change are replaced, so twins can share them."""
        return copy(self)

    def _random(self, purpose: int = 0) -> "np.random.Generator":
        seed = np.random.SeedSequence(self._seed, spawn_key=(self.drawn, purpose))
        return np.random.Generator(np.random.SFC64(seed))

    def _settled(self, flat: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """With no doubt about what the findings themselves say."""
        structure = self.network.structure
        errors[np.repeat(np.equal(structure.sizes, 1), structure.sizes)] = 0
        for node, state in self.findings.observed.items():
            flat[structure.spans[node]] = np.arange(structure.sizes[node]) == state
            errors[structure.spans[node]] = 0
        for node, likelihood in self.findings.likelihoods.items():
            errors[structure.spans[node]][likelihood == 0] = 0
        return flat, errors

    def _nothing(self, problem: str) -> Estimate:
        unknown = np.full((2, self.network.structure.offsets[-1]), np.nan)
        return Estimate(*self._settled(*unknown), self.drawn, 0, 0, problem)

    def _owner(self, place: int) -> tuple[int, str]:
        """For a place among all states: its node, and both in words."""
        offsets = self.network.structure.offsets
        number = int(np.searchsorted(offsets, place, side="right")) - 1
        node = self.network.nodes[number]
        return number, f"{node.title or node.name} = {node.states[place - offsets[number]]}"


def checked_seed(seed: int | None) -> "np.random.SeedSequence":
    try:
        return np.random.SeedSequence(seed)
    except (TypeError, ValueError):
        raise InvalidArgument(f"seed must be a whole number, 0 or more, not {seed!r}.") from None
