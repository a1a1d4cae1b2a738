"""How the selected node stands to the others, for the Node tab."""

from contextlib import suppress
from itertools import pairwise
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from ....engine.analysis.independence import Path, markov_blanket, paths, separated_from
from ....engine.analysis.influence import (
    Effect,
    Prospect,
    entropy,
    finding_effects,
    finding_sensitivity,
)
from ....engine.errors import TooLarge
from ....engine.text.figures import percent, points, rough, utility
from ....session import wording
from ....session.answer import Answer, Emphasis

MOST_NAMED = 40
MOST_RANKED = 8
MOST_IN_A_TORNADO = 100
NO_SHIFT = 1e-12


class Independence(NamedTuple):
    """Of the selected node. `paths` lead to the other node of the pair, if there is one."""

    separated: list[str]
    blanket: list[str]
    paths: list[Path]


class Influence(NamedTuple):
    effects: dict[str, Effect]
    prospects: dict[str, Prospect]


def independence(answer: Answer) -> Independence:
    network, node, other = answer.network, answer.scene.view.selected or "", answer.scene.view.other
    given, soft = answer.inquiry.conditions(node, other)
    between = paths(network, node, other, given, soft, MOST_RANKED) if other else []
    separated = separated_from(network, node, given, soft)
    return Independence(separated, markov_blanket(network, node), between)


def influence(answer: Answer) -> Influence | None:
    query = answer.network, answer.scene.view.selected or "", answer.inquiry.evidence
    limit = answer.inquiry.memory_limit
    with suppress(TooLarge):
        if answer.exact is not None:
            effects = finding_effects(*query, memory_limit=limit)
            return Influence(effects, finding_sensitivity(*query, memory_limit=limit))
    return None


def watched_state(answer: Answer) -> str:
    view = answer.scene.view
    states = answer.network[view.selected or ""].states
    return states[view.state if 0 <= view.state < len(states) else 0]


def emphasis(answer: Answer, found: Independence) -> Emphasis:
    if answer.scene.view.other is None:
        return Emphasis(found.separated, tags=[(it, "blanket", "accent") for it in found.blanket])
    if found.paths and found.paths[0].is_open:
        return Emphasis(traced=[*pairwise(found.paths[0].nodes)])
    blockers = dict.fromkeys(name for path in found.paths for name in path.blockers)
    traced = [pair for path in found.paths for pair in pairwise(path.nodes)]
    return Emphasis((), traced, "muted", [(it, "blocks", "danger") for it in blockers])


def describe_independence(answer: Answer, found: Independence) -> dict[str, Any]:
    def named(names: list[str]) -> dict[str, Any]:
        return {"count": len(names), "nodes": [[n, answer.label(n)] for n in names[:MOST_NAMED]]}

    others = [name for name in answer.network.names if name != answer.scene.view.selected]
    return {
        "separated": named(found.separated),
        "blanket": named(found.blanket),
        "choices": [[name, answer.label(name)] for name in others],
        "setAside": [
            answer.label(name)
            for name in (answer.scene.view.selected, answer.scene.view.other)
            if name in answer.inquiry.conditions()[0]
        ],
        "other": answer.scene.view.other,
        "paths": [_path(answer, path) for path in found.paths],
    }


def describe_influence(answer: Answer, found: Influence) -> dict[str, Any]:
    target = answer.scene.view.selected or ""
    assert answer.exact is not None
    belief, words = np.asarray(answer.exact[target]), wording.findings(answer)

    def effect(name: str, effect: Effect) -> dict[str, Any]:
        without = np.asarray(effect.without)
        state = int((abs(belief - without) + NO_SHIFT * (np.arange(len(belief)) == 0)).argmax())
        move = f"{percent(without[state])} without it, {percent(belief[state])} with it"
        moved = effect.shift > NO_SHIFT
        return {
            "node": name,
            "label": words[name],
            "share": effect.shift,
            "figure": points(effect.shift) if moved else "0",
            "detail": f"{effect.without.node.states[state]}: {move}" if moved else "",
        }

    uncertainty = entropy(belief)
    telling = [(name, it) for name, it in found.prospects.items() if it.information]
    state = watched_state(answer)

    def detail(it: Prospect) -> str:
        fall = (
            ""
            if isnan(it.variance_reduction)
            else f"; variance \N{MINUS SIGN}{utility(it.variance_reduction, 3)}"
        )
        return f"{percent(it.lowest[state])} to {percent(it.highest[state])}{fall}"

    return {
        "now": answer.exact[target][state],
        "more": max(len(telling) - MOST_IN_A_TORNADO, 0),
        "effects": [effect(*entry) for entry in found.effects.items()][:MOST_NAMED],
        "uncertainty": rough(uncertainty) if telling else None,
        "information": [
            {
                "node": name,
                "label": answer.label(name),
                "start": it.lowest[state],
                "share": it.highest[state],
                "figure": f"{rough(it.information)} bits",
                "detail": detail(it),
            }
            for name, it in telling[:MOST_IN_A_TORNADO]
        ],
    }


def _path(answer: Answer, path: Path) -> dict[str, Any]:
    arrows = zip(path.forward, map(answer.label, path.nodes[1:]), strict=True)
    steps = [f" {'→' if forward else '←'} {name}" for forward, name in arrows]
    reasons = [
        f"{answer.label(name)}, a collider with no finding at or below it"
        if name in path.colliders
        else f"{answer.label(name)}, which is known"
        for name in path.blockers
    ]
    opened = ", ".join(map(answer.label, path.colliders))
    why_open = f"Open: a finding at or below {opened} lets it through." if opened else "Open."
    return {
        "route": answer.label(path.nodes[0]) + "".join(steps),
        "open": path.is_open,
        "why": why_open if path.is_open else f"Blocked at {'; and at '.join(reasons)}.",
    }
