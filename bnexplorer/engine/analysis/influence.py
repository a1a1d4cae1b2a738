"""What moved a target's belief, and what would be worth observing next. All of it is exact."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import MISSING, Floats, log
from ..batch.blocks import Answers
from ..batch.exact import ExactRows
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..exact.job import checked_memory_limit
from ..model.beliefs import Distribution
from ..model.evidence import Evidence, Findings, checked_evidence, resolve
from ..model.moments import moments
from ..model.network import Network
from ..model.node import Node

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Effect:
    """without: the target's belief from all the other findings.
    shift: the probability that this finding moves between states (total variation distance).
    """

    without: Distribution
    shift: float


@dataclass(frozen=True)
class Prospect:
    """information: mutual, in bits.
    variance_reduction: the expected fall in the target's variance; NaN if it has no mean.
    belief_variance: the expected square of the change in the belief of its true state.
    lowest, highest: for each state of the target, the beliefs that a finding could bring.
    """

    information: float
    variance_reduction: float
    belief_variance: float
    lowest: Distribution
    highest: Distribution


def finding_effects(
    network: Network,
    target: str,
    evidence: Evidence | None = None,
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> dict[str, Effect]:
    """For each node with a finding or a default, what leaving it out does; the largest first.

    Without its finding a node has its default again. If the other findings rule that default
    out, the finding cannot be left out, and is not listed.
    """
    findings, node = resolve(network, evidence), network[target]
    extended, places = _with_hard_findings(network, findings)
    # One batch: row i lacks finding i, and the last row has them all.
    states = np.full((len(extended), len(places) + 1), MISSING, dtype=np.int32)
    for row, (place, state) in enumerate(places.values()):
        states[place] = state
        states[place, row] = MISSING
    for row, number in enumerate(places):
        if number in network.defaults and network.names[number] in checked_evidence(evidence):
            states[number, row] = network.defaults[number]
    out = Answers.blank(len(node.states), states.shape[1])
    ExactRows(extended, [network.index(target)], checked_memory_limit(memory_limit))(states, out)
    if out.log_evidence[-1] == -np.inf:
        JunctionTree(network, memory_limit).log_evidence(evidence)  # raises, naming the findings
    *without, belief = out.beliefs.T
    effects = {
        network.names[number]: Effect(Distribution(node, it), float(abs(belief - it).sum() / 2))
        for number, it, log_evidence in zip(places, without, out.log_evidence, strict=False)
        if log_evidence > -np.inf
    }
    return dict(sorted(effects.items(), key=lambda item: -item[1].shift))


def _with_hard_findings(
    network: Network, findings: Findings
) -> tuple[Network, dict[int, tuple[int, int]]]:
    """Each likelihood becomes an observed child (Pearl's virtual evidence).

    Also gives, for each node with a finding, the node and the state that now stand for it.
    """
    places = {number: (number, state) for number, state in findings.observed.items()}
    children: list[Node] = []
    unused = "'" * max(map(len, network.names))
    for number, likelihood in findings.likelihoods.items():
        # In logs, since the ratio of two floats may be too small for one.
        name, seen = network.names[number], log(likelihood) - np.log(likelihood.max() or 1)
        places[number] = len(network) + len(children), 0
        table = [seen, log(-np.expm1(seen))]
        children.append(Node.from_log_table(name + unused, ["seen", "unseen"], table, [name]))
    return network.with_node(*children) if children else network, places


def mutual_information(
    network: Network,
    target: str,
    evidence: Evidence | None = None,
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> dict[str, float]:
    """I(target; X | evidence) in bits for each other unobserved node X; the largest first."""
    found = finding_sensitivity(network, target, evidence, memory_limit=memory_limit)
    return {name: it.information for name, it in found.items()}


def finding_sensitivity(
    network: Network,
    target: str,
    evidence: Evidence | None = None,
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> dict[str, Prospect]:
    """What observing each other unobserved node could do to the target; the most telling first.

    One query for each state of the target gives its joint table with every node.
    """
    tree, node = JunctionTree(network, memory_limit), network[target]
    belief, starts = np.asarray(tree.beliefs(evidence)[target]), network.structure.offsets[:-1]
    joint = np.zeros((len(belief), network.structure.offsets[-1]))
    for at in np.flatnonzero(belief).tolist():
        joint[at] = belief[at] * tree.beliefs({**(evidence or {}), target: node.states[at]}).flat
    chances = joint.sum(axis=0)
    # A finding that cannot happen is given the present belief, which is within every range.
    after = np.where(chances > 0, joint / np.where(chances > 0, chances, 1), belief[:, None])
    bits = entropy(belief) - np.add.reduceat(chances * _entropy_terms(after).sum(axis=0), starts)
    bits[bits < _ROUNDING] = 0
    squares = np.full(len(chances), np.nan)
    if node.scale:
        squares = (moments(node, after.T)[0] - moments(node, belief)[0]) ** 2
    reductions = np.add.reduceat(chances * squares, starts) * (bits > 0)
    spreads = np.add.reduceat((joint * (after - belief[:, None]) ** 2).sum(axis=0), starts)
    lowest, highest = (it.reduceat(after, starts, axis=1).T for it in (np.minimum, np.maximum))
    skipped = {network.index(target), *resolve(network, evidence).observed}
    return {
        network.names[it]: Prospect(
            float(bits[it]),
            float(reductions[it]),
            float(spreads[it] * (bits[it] > 0)),
            Distribution(node, lowest[it]),
            Distribution(node, highest[it]),
        )
        for it in np.argsort(-bits, kind="stable").tolist()
        if it not in skipped
    }


def belief_curve(
    altered: Callable[[float], Network],
    target: str,
    evidence: Evidence,
    at: Floats,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Floats:
    """P(target | evidence) with axes (state, x), where `altered(x)` sets one entry to x.

    P(target, evidence) is linear in x, so two queries give the whole curve. NaN marks an x that
    makes the evidence impossible.
    """
    low, high = (JunctionTree(altered(x), memory_limit).beliefs(evidence) for x in (0.25, 0.75))
    assert low.log_evidence is not None and high.log_evidence is not None
    first = np.asarray(low[target])[:, None]
    second = np.asarray(high[target])[:, None] * np.exp(high.log_evidence - low.log_evidence)
    joint = first + (second - first) * (2 * at - 0.5)
    joint[joint < _ROUNDING * (first + second)] = 0
    with np.errstate(invalid="ignore"):
        return joint / joint.sum(axis=0)


def entropy(probabilities: Floats) -> float:
    """In bits."""
    return float(_entropy_terms(probabilities).sum())


def _entropy_terms(probabilities: Floats) -> Floats:
    return -probabilities * np.log2(np.where(probabilities > 0, probabilities, 1))
