"""Findings and answers in plain words."""

import numpy as np

from ..drawing.cards import label
from ..engine.decisions.wording import order_note
from ..engine.methods.sampling import SamplingSnapshot
from ..engine.model.evidence import Findings, describe, impossible
from ..engine.model.learned_arcs import doubt_of_doing
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.text.figures import from_log, points, utility
from ..engine.text.phrases import counted
from .answer import Answer, Inference


def title(answer: Answer) -> str:
    # Many BIF files call their network "unknown".
    name = answer.network.name
    return answer.scene.title or ("Network" if name in ("", "unknown") else name)


def findings(inference: Inference) -> dict[str, str]:
    """Each finding and intervention in words, by its node's name."""
    inquiry = inference.inquiry
    nodes, numbers = inquiry.network.nodes, inquiry.findings.nodes
    network, relabelled = _as_on_cards(inference, numbers)
    words = {nodes[n].name: describe(network, relabelled, place) for place, n in enumerate(numbers)}
    for number, state in inquiry.forced.items():
        words[nodes[number].name] = f"do({label(nodes[number])} = {nodes[number].states[state]})"
    return words


def contradiction(answer: Answer) -> str:
    if not (answer.impossible and answer.impossible.findings):
        return str(answer.impossible or "")
    culprits = [answer.network.index(name) for name in answer.impossible.findings]
    forced = [place for place, node in enumerate(culprits) if node in answer.inquiry.forced]
    return str(impossible(*_as_on_cards(answer, culprits), forced))


def evidence_probability(answer: Answer) -> str | None:
    if (log_evidence := answer.inquiry.log_evidence) is None:
        return None
    return from_log(log_evidence) + ", with weights scaled to at most 1" * bool(
        answer.inquiry.log_scaling
    )


def status(answer: Answer) -> str:
    """One line on where the beliefs come from and how far to trust them."""
    return f"{_standing(answer)} {doubt_of_doing(answer.uncut, answer.scene.interventions)}".strip()


def _standing(answer: Answer) -> str:
    if answer.impossible:
        return "No beliefs: the findings have probability zero."
    if answer.moment is None and answer.choices:
        best = answer.choices.best
        how = ", with the best choices" * bool({*best.model.decisions} - {*best.evidence})
        worth = f"Expected utility {utility(best.expected_utility, 6)}{how}."
        return f"Exact. {worth} {order_note(best.model, answer.label)}".strip()
    if answer.moment is None:
        if (words := evidence_probability(answer)) and answer.scene.dynamic:
            return f"Exact, given the findings of all slices. P(evidence) = {words}"
        if words := evidence_probability(answer):
            return f"Exact. P(evidence) = {words}"
        forced = len(answer.scene.interventions)
        return f"Exact. {counted(forced, 'intervention')}." if forced else "Exact. No findings."
    snapshot = answer.moment.snapshot
    words = snapshot.status(answer.moment.standing, answer.label)
    progress = f"{answer.method.title}, step {answer.step:,}{words}."
    if isinstance(snapshot, SamplingSnapshot) and snapshot.visit:
        return progress
    if answer.problem:
        return f"{progress} No usable estimate. {answer.problem}"
    if not answer.has_beliefs:
        return progress
    if answer.too_large and not answer.method.is_exact:
        return f"Too large for exact inference here, so beliefs are approximate. {progress}"
    if answer.error:
        return f"{progress} Off by up to {worst_error(answer)}."
    if answer.finished and snapshot.why_exact:
        return f"{progress} {snapshot.why_exact}"
    return progress if answer.too_large else f"{progress} Matches the exact beliefs."


def _as_on_cards(inference: Inference, numbers: list[int]) -> tuple[Network, Findings]:
    """These nodes' findings under their cards' titles, for the engine to put into words."""
    inquiry = inference.inquiry
    nodes = [inquiry.network.nodes[number] for number in numbers]
    labels = [label(node) for node in nodes]
    if len(set(labels)) < len(labels):
        labels = [node.name for node in nodes]
    network = Network(
        Node(name, node.states, np.ones(len(node.states)))
        for name, node in zip(labels, nodes, strict=True)
    )
    observed, likelihoods = inquiry.findings.observed | inquiry.forced, inquiry.findings.likelihoods
    return network, Findings(
        {place: observed[n] for place, n in enumerate(numbers) if n in observed},
        {place: likelihoods[n] for place, n in enumerate(numbers) if n in likelihoods},
    )


def worst_error(answer: Answer) -> str:
    assert answer.error is not None
    return f"{points(answer.error.size)}, at {answer.label(answer.error.node)}"
