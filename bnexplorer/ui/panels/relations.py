"""How the selected node stands to the others, for the Node tab."""

from typing import Any

import numpy as np

from ...engine.analysis.independence import Path
from ...engine.analysis.influence import Effect, entropy
from ...engine.text.figures import percent, rough
from .. import wording
from ..solving import Answer
from ..solving.answer import Independence
from ..solving.question import Influence

MOST_NAMED = 40
MOST_RANKED = 8
NO_SHIFT = 1e-12


def describe_independence(answer: Answer, found: Independence) -> dict[str, Any]:
    def named(names: list[str]) -> dict[str, Any]:
        return {"count": len(names), "nodes": [[n, answer.label(n)] for n in names[:MOST_NAMED]]}

    others = [name for name in answer.network.names if name != answer.scene.selected]
    return {
        "separated": named(found.separated),
        "blanket": named(found.blanket),
        "choices": [[name, answer.label(name)] for name in others],
        "setAside": [
            answer.label(name)
            for name in (answer.scene.selected, answer.scene.other)
            if name in answer.question.conditions()[0]
        ],
        "other": answer.scene.other,
        "paths": [_path(answer, path) for path in found.paths],
    }


def describe_influence(answer: Answer, target: str, found: Influence) -> dict[str, Any]:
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
            "figure": rough(effect.shift) if moved else "0",
            "detail": f"{effect.without.node.states[state]}: {move}" if moved else "",
        }

    uncertainty = entropy(belief)
    telling = [(name, bits) for name, bits in found.information.items() if bits][:MOST_RANKED]
    return {
        "effects": [effect(*entry) for entry in found.effects.items()][:MOST_NAMED],
        "uncertainty": rough(uncertainty) if telling else None,
        "information": [
            {
                "node": name,
                "label": answer.label(name),
                "share": min(bits / uncertainty, 1),
                "figure": f"{rough(bits)} bits",
            }
            for name, bits in telling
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
