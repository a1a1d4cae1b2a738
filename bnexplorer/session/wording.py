"""Findings and answers in plain words."""

import numpy as np

from ..drawing.cards import label
from ..engine.model.evidence import Findings, describe, impossible
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.text.figures import from_log, rough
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
    return str(impossible(*_as_on_cards(answer, culprits)))


def status(answer: Answer) -> str:
    """One line on where the beliefs come from and how far to trust them."""
    if answer.impossible:
        return "No beliefs: the findings have probability zero."
    if answer.moment is None:
        assert answer.exact is not None and answer.exact.log_evidence is not None
        if answer.findings.nodes:
            return f"Exact. P(evidence) = {from_log(answer.exact.log_evidence)}"
        forced = len(answer.scene.interventions)
        return f"Exact. {counted(forced, 'intervention')}." if forced else "Exact. No findings."
    snapshot = answer.moment.snapshot
    words = snapshot.status(answer.moment.standing, answer.label)
    progress = f"{answer.method.title}, step {answer.step:,}{words}."
    if answer.too_large:
        return f"Too large for exact inference here, so beliefs are approximate. {progress}"
    if answer.error:
        return f"{progress} Off by up to {worst_error(answer)}."
    if answer.finished and snapshot.why_exact:
        return f"{progress} {snapshot.why_exact}"
    return f"{progress} Matches the exact beliefs."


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
    observed, likelihoods = inquiry.findings.observed, inquiry.findings.likelihoods
    return network, Findings(
        {place: observed[n] for place, n in enumerate(numbers) if n in observed},
        {place: likelihoods[n] for place, n in enumerate(numbers) if n in likelihoods},
    )


def worst_error(answer: Answer) -> str:
    assert answer.error is not None
    return f"{rough(answer.error.size)}, at {answer.label(answer.error.node)}"
