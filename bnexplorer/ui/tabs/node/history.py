"""A node's beliefs over the slices, for the Node tab."""

from contextlib import suppress
from typing import Any

import numpy as np

from ....drawing.cards import label
from ....engine.errors import InvalidArgument, TooLarge
from ....engine.model.node import Node
from ....engine.temporal.tracking import Tracked, Tracker, by_slice, stretch_of
from ....session.answer import Answer

MOST_STATES = 4


def filtered(answer: Answer) -> Tracked | None:
    """None where there are decisions or a do(), which belong to particular slices."""
    scene = answer.scene
    if scene.dynamic and not (scene.interventions or answer.impossible):
        with suppress(TooLarge, InvalidArgument):
            tracker = Tracker(scene.dynamic, memory_limit=answer.inquiry.memory_limit)
            findings = by_slice(scene.dynamic, scene.findings, scene.dynamic.slices)
            return tracker.track(stretch_of(tracker.graph, findings))
    return None


def describe_history(answer: Answer, so_far: Tracked | None) -> dict[str, Any] | None:
    """Of the selected node, or else of the first that remembers."""
    model, exact = answer.scene.dynamic, answer.inquiry.exact
    if model is None or exact is None or not len(model):
        return None
    name = answer.scene.unsliced(answer.scene.view.selected or (*model.transitions, *model)[0].name)
    if not isinstance(node := model[name], Node):
        return None
    slices = range(model.slices)
    smoothed = np.array([np.asarray(exact[model.named(name, index)]) for index in slices])
    moving = np.argsort(-np.ptp(smoothed, axis=0), kind="stable")[:MOST_STATES]
    shown, lines = [0] if len(node.states) < 3 else sorted(moving.tolist()), []
    for place, state in enumerate(shown):
        is_alone = len(shown) == 1
        line = {"colour": f"series-{place}", "dashed": False, "values": smoothed[:, state].tolist()}
        lines.append(line | {"name": "smoothed" if is_alone else node.states[state]})
        if so_far is not None:
            words = "filtered" if is_alone else f"{node.states[state]}, filtered"
            own = {"name": words, "dashed": True, "values": so_far[name][:, state].tolist()}
            lines.append(line | own | ({"colour": "series-1"} if is_alone else {}))
    return {
        "heading": label(node) + f" = {node.states[0]}" * (len(shown) == 1),
        "xs": [*slices],
        "lines": lines,
        "at": answer.slice(answer.scene),
        "isFiltered": so_far is not None,
    }
