"""How a belief, or the worth of a decision's options, follows the chosen entry of a table."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ....engine.analysis.influence import belief_curve
from ....engine.arrays import Floats
from ....engine.decisions.model import AnyNode, Decision, Utility, changed
from ....engine.decisions.solution import decide, is_best
from ....engine.errors import ImpossibleEvidence
from ....engine.model import edits
from ....engine.text.figures import utility
from ....scene import AnyNetwork, Scene
from ....scene.editing import with_numbers
from ....session.answer import Answer

MOST_LINES = 5
MOST_FLIPS = 4
PROBABILITIES = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
POINTS_FOR_A_DECISION = 21
HALVINGS = 18


class Sweep(NamedTuple):
    """targets: what can be watched. lines: None without exact answers. flips: in words."""

    xs: list[float]
    targets: list[list[str]]
    target: str
    lines: list[dict[str, Any]] | None
    is_worth: bool = False
    flips: str = ""


def with_gains(scene: Scene, name: str, gains: Mapping[int, float]) -> AnyNode:
    """A utility with new entries, numbered with the last parent fastest."""
    table = scene.flat()[name].table.copy()
    table.put([*gains], [*gains.values()])
    return changed(scene.flat()[name], table=table)  # type: ignore[no-any-return]


def with_entry(scene: Scene, name: str, entry: tuple[int, int], value: float) -> AnyNode:
    if scene.kind(name) is Utility:
        return with_gains(scene, name, {entry[0]: value})
    return edits.set_entry(scene.network(), name, *entry, value)[name]


def sweep(answer: Answer) -> Sweep | None:
    scene, name, entry = answer.scene, answer.scene.view.selected, answer.scene.view.entry
    if not (name and entry) or scene.kind(name) is Decision:
        return None
    is_gain = scene.kind(name) is Utility
    if len(answer.uncut[name].states) < 2 and not is_gain:
        return None

    def model_at(value: float) -> AnyNetwork:
        return with_numbers(scene, with_entry(scene, name, entry, value))

    if scene.has_decisions:
        low, high = _span(scene.flat()[name].table, entry[0]) if is_gain else (0.0, 1.0)
        return _of_a_decision(answer, model_at, np.linspace(low, high, POINTS_FOR_A_DECISION))
    target, lines = scene.view.other or name, None
    if answer.exact is not None:
        found = belief_curve(
            lambda value: Scene(model_at(value)).network().do(scene.interventions),
            *(target, scene.findings, PROBABILITIES, answer.inquiry.memory_limit),
        )
        lines = _lines(answer.network[target].states, found, only_first=len(found) == 2)
    targets = [[it, answer.label(it)] for it in answer.uncut.names]
    return Sweep(PROBABILITIES.tolist(), targets, target, lines)


def _span(gains: Floats, row: int) -> tuple[float, float]:
    """By the other entries where it can be, so that a drag does not move its own ends."""
    others = np.append(np.delete(gains.ravel(), row), 0)
    reach = 2 * float(np.ptp(others)) or 100.0
    own = float(gains.flat[row])
    return min(others.min() - reach, own), max(others.max() + reach, own)


def _of_a_decision(answer: Answer, model_at: Callable[[float], AnyNetwork], xs: Floats) -> Sweep:
    scene, flat = answer.scene, answer.scene.flat()
    decisions = getattr(flat, "decisions", ())
    waiting = [name for name in decisions if name not in scene.findings]
    preferred = [name for name in (scene.view.other, *waiting, *decisions) if name in decisions]
    targets = [[name, answer.label(name)] for name in decisions]
    target = next(iter(preferred), "")
    names = flat[target].states if target else ("expected utility",)

    def worth(value: float) -> Floats:
        try:
            best = decide(
                model_at(value),
                scene.findings,
                do=scene.interventions,
                memory_limit=answer.inquiry.memory_limit,
            )
        except ImpossibleEvidence:
            return np.full(len(names), -np.inf)
        options = best.options(target) if target else {names[0]: best.expected_utility}
        return np.array([options.get(name, -np.inf) for name in names])

    worths, flips = np.array([*map(worth, xs)]), list[str]()
    # A point at which options tie says nothing of which is better.
    leaders = [(x, it.argmax()) for x, it in zip(xs, worths, strict=True) if is_best(it).sum() == 1]
    for (low, before), (high, after) in pairwise(leaders):
        if before != after and len(flips) < MOST_FLIPS:
            for _ in range(HALVINGS):
                is_before = worth(middle := (low + high) / 2).argmax() == before
                low, high = (middle, high) if is_before else (low, middle)
            edge = round(float(low + high) / 2, 4 - int(np.log10(np.ptp(xs))))
            flips.append(
                f"from “{names[before]}” to “{names[worth(high).argmax()]}” at {utility(edge)}"
            )
    words = f"The best choice flips {', and '.join(flips)}." if flips else "The best choice stays."
    lines = _lines(names, np.where(worths > -np.inf, worths, np.nan).T, only_first=False)
    return Sweep(xs.tolist(), targets, target or "", lines, True, words * bool(target))


def _lines(names: tuple[str, ...], found: Floats, only_first: bool) -> list[dict[str, Any]]:
    ranges = np.ptp(np.nan_to_num(found), axis=1)
    shown = [0] if only_first else sorted(np.argsort(-ranges, kind="stable")[:MOST_LINES])
    return [
        {"name": names[at], "values": [None if np.isnan(it) else it for it in found[at].tolist()]}
        for at in shown
    ]
