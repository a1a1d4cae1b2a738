"""Findings and verdicts in plain words."""

from typing import NamedTuple

import numpy as np

from ..drawing.cards import label
from ..engine.loopy import Convergence
from ..engine.model.evidence import Findings, describe, impossible
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.text.figures import from_log, rough
from ..engine.text.phrases import counted
from .solving import Answer
from .solving.answer import Inference
from .solving.timeline import Moment

GREEK = {"pi": "π", "lambda": "λ"}


class Verdict(NamedTuple):
    """tone: "good", "bad" or "open"."""

    tone: str
    headline: str
    detail: str


def title(answer: Answer) -> str:
    # Many BIF files call their network "unknown".
    name = answer.network.name
    return answer.scene.title or ("Network" if name in ("", "unknown") else name)


def findings(inference: Inference) -> dict[str, str]:
    """Each finding and intervention in words, by its node's name."""
    question = inference.question
    nodes, numbers = question.network.nodes, question.findings.nodes
    network, relabelled = _as_on_cards(inference, numbers)
    words = {nodes[n].name: describe(network, relabelled, place) for place, n in enumerate(numbers)}
    for number, state in question.forced.items():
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
    progress = f"Loopy BP, step {answer.step:,}{_progress(answer, answer.moment)}."
    if answer.too_large:
        return f"Too large for exact inference here, so beliefs are approximate. {progress}"
    if answer.error:
        return f"{progress} Off by up to {_error(answer)}."
    if answer.converged and not answer.network.structure.has_loop:
        return f"{progress} Exact, because there is no loop."
    return f"{progress} Matches the exact beliefs."


def verdict(answer: Answer, moment: Moment) -> Verdict:
    """What has become of loopy BP, and why."""
    convergence, has_loop = moment.convergence, answer.network.structure.has_loop
    if convergence.status == "oscillating":
        more = "more damping" if answer.scene.damping else "damping"
        return Verdict(
            "bad",
            f"Oscillating with period {convergence.period}. Try {more}.",
            "The messages overshoot, and come back to where they were. Damping keeps a share of "
            "each old message, which often lets them settle.",
        )
    if convergence.status != "converged":
        outlook = (
            "The graph has loops, so the messages may settle on a wrong answer, or never settle."
            if has_loop
            else "The graph has no loop, so the messages will settle on the exact beliefs."
        )
        return Verdict("open", f"{_movement(convergence).capitalize()}.", outlook)
    if not has_loop:
        return Verdict(
            "good",
            "Exact, because there is no loop.",
            "Each piece of news reaches each node by one path only, so none is counted twice.",
        )
    if answer.too_large:
        return Verdict(
            "open",
            "Settled, but it may be wrong.",
            "The graph has loops, and is too large here for an exact answer to compare with.",
        )
    if not answer.error:
        return Verdict(
            "good",
            "Settled on the exact beliefs, although the graph has loops.",
            "With these findings, no news comes round a loop to be counted again.",
        )
    loop = [*map(answer.label, answer.loop[:8]), *["…"] * (len(answer.loop) > 8)]
    return Verdict(
        "bad",
        f"Settled, but off by {_error(answer)}.",
        "Around a loop the same news arrives by two paths, and counts as two pieces of news. "
        f"The nearest loop is marked: {', '.join(loop)}.",
    )


def _as_on_cards(inference: Inference, numbers: list[int]) -> tuple[Network, Findings]:
    """These nodes' findings under their cards' titles, for the engine to put into words."""
    question = inference.question
    nodes = [question.network.nodes[number] for number in numbers]
    labels = [label(node) for node in nodes]
    if len(set(labels)) < len(labels):
        labels = [node.name for node in nodes]
    network = Network(
        Node(name, node.states, np.ones(len(node.states)))
        for name, node in zip(labels, nodes, strict=True)
    )
    observed, likelihoods = question.findings.observed, question.findings.likelihoods
    return network, Findings(
        {place: observed[n] for place, n in enumerate(numbers) if n in observed},
        {place: likelihoods[n] for place, n in enumerate(numbers) if n in likelihoods},
    )


def _progress(answer: Answer, moment: Moment) -> str:
    if not moment.sent or moment.message is None:
        return f": {_movement(moment.convergence)}"
    message = moment.message
    route = f"from {answer.label(message.sender)} to {answer.label(message.receiver)}"
    return f" and {counted(moment.sent, 'message')}: {GREEK[message.kind]} {route}"


def _movement(convergence: Convergence) -> str:
    if convergence.status == "converged":
        return "converged"
    if convergence.status == "oscillating":
        return f"oscillating with period {convergence.period}, so try damping"
    if convergence.steps == 0:
        return "all messages are uniform"
    if convergence.change == 0:
        return "not settled yet"
    return f"still changing by {rough(convergence.change)}"


def _error(answer: Answer) -> str:
    assert answer.error is not None
    return f"{rough(answer.error.size)}, at {answer.label(answer.error.node)}"
