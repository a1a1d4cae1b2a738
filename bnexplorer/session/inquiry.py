"""One query answered exactly, with what more can be said of it on request."""

from collections.abc import Mapping
from functools import cached_property
from math import fsum, log
from typing import Any, NamedTuple

from ..engine.analysis.interventions import with_interventions_named
from ..engine.decisions import DecisionNetwork, Solution
from ..engine.errors import ImpossibleEvidence, TooLarge
from ..engine.exact import JunctionTree
from ..engine.methods import METHODS
from ..engine.methods.protocol import Stepper
from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Evidence, resolve
from ..engine.model.network import Network
from .choices import Outlook, with_idle_utilities


class Explanation(NamedTuple):
    """The most probable state of all nodes together, and its log probability given findings."""

    states: list[int]
    log_probability: float


class Inquiry:
    """network: with the interventions applied. forced: their states, by node number.

    exact: None if `impossible`, or if the query would pass the memory limit.
    """

    def __init__(
        self, network: Network, evidence: Evidence, forced: Mapping[str, str], memory_limit: float
    ) -> None:
        self.choices: Outlook | None = None
        self.worked_out: dict[str, Any] = {}
        """For what a tab finds that holds whatever is selected."""
        self.network = network.do(forced) if forced else network
        self.forced = {network.index(n): network[n].index(state) for n, state in forced.items()}
        self.evidence, self.memory_limit = evidence, memory_limit
        self.findings = resolve(self.network, evidence)
        self.exact: Beliefs | None = None
        self.impossible: ImpossibleEvidence | None = None
        self._tree = JunctionTree(self.network, memory_limit)
        try:
            self.exact = self._tree.beliefs(evidence)
        except ImpossibleEvidence as error:
            self.impossible = (
                with_interventions_named(error, self.network, evidence, forced, memory_limit)
                if forced
                else error
            )
        except TooLarge:
            pass

    @classmethod
    def deciding(
        cls, model: DecisionNetwork, evidence: Evidence, forced: Mapping[str, str], limit: float
    ) -> "Inquiry":
        """Its beliefs are those that the best policies give."""
        try:
            choices = Outlook(Solution(model, evidence, forced, limit))
        except ImpossibleEvidence:
            return cls(with_idle_utilities(model, {}), evidence, forced, limit)
        inquiry = cls(choices.network(), evidence, forced, limit)
        inquiry.choices = choices
        return inquiry

    def start(self, method: str, settings: Mapping[str, Any]) -> Stepper:
        given = {**settings, "memory_limit": self.memory_limit}
        return METHODS[method].start(self.network, self.evidence, given)

    @property
    def too_large(self) -> bool:
        return self.exact is None and self.impossible is None

    @property
    def log_evidence(self) -> float | None:
        """With any weights over 1 scaled down, so that it is the log of a probability."""
        if self.exact is None or self.exact.log_evidence is None or not self.findings.nodes:
            return None
        return self.exact.log_evidence - self.log_scaling

    @property
    def log_scaling(self) -> float:
        return fsum(log(max(it.max(), 1)) for it in self.findings.likelihoods.values())

    @cached_property
    def explanation(self) -> Explanation | None:
        if self.exact is None or self.exact.log_evidence is None:
            return None
        try:
            best = self._tree.most_probable(self.evidence)
        except TooLarge:
            return None
        network = self.network
        states = [node.index(best[node.name]) for node in network]
        logs = [
            node.log_table[*(states[member] for member in family)]
            for node, family in zip(network, network.structure.families, strict=True)
        ]
        logs += [log(weights[states[n]]) for n, weights in self.findings.likelihoods.items()]
        return Explanation(states, min(fsum(logs) - self.exact.log_evidence, 0))

    def conditions(self, *pair: str | None) -> tuple[list[str], list[str]]:
        """The given and the softly observed nodes, but for the pair, which would be cut off."""
        given, soft = (
            [name for number in numbers if (name := self.network.names[number]) not in pair]
            for numbers in (self.findings.observed | self.forced, self.findings.likelihoods)
        )
        return given, soft
