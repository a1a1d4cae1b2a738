"""Findings as users give them, by name, and as the engines take them, by number."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import ImpossibleEvidence, InvalidArgument
from ..text.phrases import listed
from .network import Network
from .node import Node

Evidence = Mapping[str, Any]
"""Node name to finding: a state's name, a likelihood with one number a state, or `RuledOut`."""

FINDINGS_NAMED = 12


@dataclass(frozen=True, init=False)
class RuledOut:
    """The finding that a node is in none of these states."""

    states: tuple[object, ...]

    def __init__(self, *states: object) -> None:
        vars(self)["states"] = states


@dataclass(frozen=True)
class Findings:
    """Evidence by node number: the index of an observed state, or a likelihood."""

    observed: dict[int, int] = field(default_factory=dict)
    likelihoods: dict[int, Floats] = field(default_factory=dict)

    @property
    def nodes(self) -> list[int]:
        return list(self.observed | self.likelihoods)

    def only(self, nodes: Iterable[int]) -> "Findings":
        kept = list(nodes)
        return Findings(
            {node: self.observed[node] for node in kept if node in self.observed},
            {node: self.likelihoods[node] for node in kept if node in self.likelihoods},
        )


def checked_evidence(evidence: Evidence | None) -> Evidence:
    if evidence is not None and not hasattr(evidence, "items"):
        raise InvalidArgument(
            f"Evidence maps node names to findings, like {{'rain': 'yes'}}, not {evidence!r}."
        )
    return {} if evidence is None else evidence


def resolve(network: Network, evidence: Evidence | None) -> Findings:
    """Turn names into numbers, and give each node without a finding its default."""
    findings = Findings(dict(network.defaults))
    for name, finding in checked_evidence(evidence).items():
        number = network.index(name)
        node = network.nodes[number]
        findings.observed.pop(number, None)
        if isinstance(finding, RuledOut | list | tuple) or getattr(finding, "ndim", 0) > 0:
            findings.likelihoods[number] = _likelihood(node, finding)
        else:
            findings.observed[number] = node.index(finding)
    return findings


def describe(network: Network, findings: Findings, number: int) -> str:
    """One finding in words."""
    node = network.nodes[number]
    if number not in findings.likelihoods:
        return f"{node.name} = {node.states[findings.observed[number]]}"
    likelihood = findings.likelihoods[number]
    if likelihood.all() or len(set(likelihood[likelihood > 0])) > 1:
        weights = listed([f"{weight:.4g}" for weight in likelihood], FINDINGS_NAMED).replace(
            " and ", ", "
        )
        return f"soft evidence on {node.name} ({weights})"
    ruled_out = [node.states[state] for state in np.flatnonzero(likelihood == 0)]
    return f"{node.name} is not {' or '.join(ruled_out)}"


def impossible(
    network: Network, culprits: Findings, forced: Collection[int] = ()
) -> ImpossibleEvidence:
    """The error that names findings which cannot hold together."""
    numbers = culprits.nodes
    words = [
        ("do({})" if number in forced else "{}").format(describe(network, culprits, number))
        for number in numbers[:FINDINGS_NAMED]
    ]
    if len(numbers) > FINDINGS_NAMED:
        words.append(f"{len(numbers) - FINDINGS_NAMED} more")
    if len(words) == 1:
        message = f"The finding {words[0]} is impossible in this network."
    else:
        message = f"These findings cannot all be true: {', '.join(words[:-1])} and {words[-1]}."
    named: dict[str, Any] = {
        network.names[number]: network.nodes[number].states[state]
        for number, state in culprits.observed.items()
    }
    named |= {network.names[n]: weights.tolist() for n, weights in culprits.likelihoods.items()}
    return ImpossibleEvidence(message, named)


def _likelihood(node: Node, finding: Any) -> Floats:
    if isinstance(finding, RuledOut):
        likelihood = np.ones(len(node.states))
        likelihood[[node.index(state) for state in finding.states]] = 0
        return likelihood
    weights = np.asarray(finding, dtype=object)
    if weights.shape == (len(node.states),) and all(
        isinstance(weight, int | float | np.number | np.bool_) for weight in weights
    ):
        likelihood = weights.astype(float)
        if ((likelihood >= 0) & (likelihood < np.inf)).all():
            return likelihood
    raise InvalidArgument(
        f"A likelihood for {node.name!r} needs one finite number, zero or more, for each of its "
        f"{len(node.states)} states, not {finding!r}."
    )
