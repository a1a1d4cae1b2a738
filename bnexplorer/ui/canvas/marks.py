"""What is drawn besides the beliefs. Arcs go by their place in the diagram."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ...engine.text.figures import rough
from ..solving import Answer
from ..solving.answer import Independence
from ..solving.timeline import Moment

FAINTEST_NEWS = 1e-4
MOST_NEWS = 200
MOST_CHIPS = 12
ERROR_WORTH_SHOWING = 1e-3


def findings(answer: Answer) -> dict[str, Any]:
    network, likelihoods = answer.network, answer.findings.likelihoods
    forced, culprits = (
        answer.question.forced,
        answer.impossible.findings if answer.impossible else {},
    )
    return {
        "observed": list(answer.findings.observed.items()),
        "forced": list(forced.items()),
        "soft": list(likelihoods),
        "ruledOut": [[n, np.flatnonzero(it == 0).tolist()] for n, it in likelihoods.items()],
        "defaults": [n for n in network.defaults if network.names[n] not in answer.scene.findings],
        "atFault": network.indices(culprits),
    }


def messages(answer: Answer) -> dict[str, Any]:
    if answer.moment is None:
        return {"news": [], "chips": []}
    return {"news": _news(answer, answer.moment), "chips": _chips(answer, answer.moment)}


def reasoning(answer: Answer) -> dict[str, Any]:
    """dimmed: nodes. traced: arcs, in a `tone`. tags: [node, words, tone]."""
    marks: dict[str, Any] = {"dimmed": [], "traced": [], "tone": "accent", "tags": []}
    if answer.independence:
        return marks | _independence(answer, answer.independence)
    error = answer.error
    if answer.loop and error and (error.size > ERROR_WORTH_SHOWING or answer.tab == "convergence"):
        tag = [answer.network.index(error.node), f"off by {rough(error.size)}", "danger"]
        traced = _places(answer, pairwise([*answer.loop, answer.loop[0]]))
        return marks | {"traced": traced, "tone": "danger", "tags": [tag]}
    return marks


def arc_place(answer: Answer) -> int | None:
    return next(iter(_places(answer, [answer.scene.arc] if answer.scene.arc else [])), None)


def _news(answer: Answer, moment: Moment) -> list[list[float]]:
    """[arc, 0 for pi or 1 for lambda, change], weakest first. A lone message always shows."""
    places = answer.diagram.arc_places
    if message := moment.message:
        sent = _places(answer, [(message.sender, message.receiver)])
        return [[place, int(message.kind == "lambda"), message.change] for place in sent]
    arcs, changes = answer.network.structure.arcs, moment.news.ravel()
    news: list[list[float]] = []
    for number in np.argsort(-changes)[: np.count_nonzero(changes > FAINTEST_NEWS)].tolist():
        kind, arc = divmod(number, len(arcs))
        if arcs[arc] in places and len(news) < MOST_NEWS:
            news.append([places[arcs[arc]], kind, round(float(changes[number]), 4)])
    return news[::-1]


def _chips(answer: Answer, moment: Moment) -> list[list[Any]]:
    """[arc, pi, lambda] for the selected arc, or for those of the selected node."""
    scene, network = answer.scene, answer.network
    arcs: Sequence[tuple[str, str]] = [scene.arc] if scene.arc else []
    if scene.selected:
        children = network.structure.children[network.index(scene.selected)]
        arcs = [(parent, scene.selected) for parent in network[scene.selected].parents]
        arcs += [(scene.selected, network.names[child]) for child in children[:MOST_CHIPS]]
    held = moment.messages
    return [
        [place, *(np.exp(logs).round(3).tolist() for logs in (held.pi(*arc), held.lam(*arc[::-1])))]
        for arc in arcs[:MOST_CHIPS]
        if arc[1] not in scene.interventions
        for place in _places(answer, [arc])
    ]


def _independence(answer: Answer, independence: Independence) -> dict[str, Any]:
    indices, paths = answer.network.indices, independence.paths
    if answer.scene.other is None:
        tags = [[node, "blanket", "accent"] for node in indices(independence.blanket)]
        return {"dimmed": indices(independence.separated), "tags": tags}
    if paths and paths[0].is_open:
        return {"traced": _places(answer, pairwise(paths[0].nodes))}
    blockers = set(indices([name for path in paths for name in path.blockers]))
    return {
        "traced": _places(answer, [pair for path in paths for pair in pairwise(path.nodes)]),
        "tone": "muted",
        "tags": [[node, "blocks", "danger"] for node in sorted(blockers)],
    }


def _places(answer: Answer, pairs: Iterable[Sequence[str]]) -> list[int]:
    """Of the arcs that are drawn between these nodes, whichever way they point."""
    places = answer.diagram.arc_places
    ends = [answer.network.indices(pair) for pair in pairs]
    return [places[arc] for a, b in ends for arc in ((a, b), (b, a)) if arc in places]
