"""A decision or a utility, for the Node tab: the policy, the sums, and what to find out."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ....engine.decisions import Solution
from ....engine.decisions.wording import policy_table
from ....engine.errors import InvalidArgument, TooLarge
from ....engine.model.node import Node
from ....engine.text.figures import probability, utility
from ....engine.text.phrases import listed
from ....engine.text.tables import Label, Table, Working
from ....session.answer import Answer
from ....session.choices import terms

MOST_SUMS = 8
MOST_UTILITIES = 30
MOST_CANDIDATES = 150
MOST_RANKED = 8


class Reasons(NamedTuple):
    """information: for an open decision, what it is worth to see each node first."""

    working: Working
    information: dict[str, float] | None = None
    is_partial: bool = False


def reasons(answer: Answer, name: str) -> Reasons | None:
    if answer.choices is None:
        return None
    best, label = answer.choices.best, answer.label
    if name in best.model.utilities:
        return Reasons(_sums(best, [name], "Its expected value", label, folded=False))
    is_taken, options = isinstance(best.evidence.get(name), str), best.options(name)
    working: Working = []
    if best.policy[name].parents:
        seen = listed([*map(label, best.policy[name].parents)])
        words = f"The best option depends on {seen}. The worths above are for a fixed choice."
        working = [words, policy_table(best, name, label)]
    for option in [*options][:MOST_SUMS] if len(best.model.utilities) <= MOST_UTILITIES else ():
        taken = Solution(best.model, best.evidence | {name: option}, best.forced, best.memory_limit)
        title = f"“{option}” is worth {utility(options[option])}"
        working += _sums(taken, best.model.utilities, title, label, folded=True)
    return Reasons(working) if is_taken else Reasons(working, *_information(best, name))


def describe_reasons(answer: Answer, found: Reasons) -> dict[str, Any] | None:
    if found.information is None:
        return None
    ranked = sorted(found.information.items(), key=lambda pair: -pair[1])[:MOST_RANKED]
    return {
        "rows": [
            {
                "node": name,
                "label": answer.label(name),
                "share": it / ranked[0][1],
                "figure": f"+{utility(it)}",
            }
            for name, it in ranked
            if it
        ],
        "note": "Not every node was tried, as that would take too long." * found.is_partial,
    }


def _information(best: Solution, decision: str) -> tuple[dict[str, float], bool]:
    names = [it.name for it in best.model if isinstance(it, Node) and it.name not in best.forced]
    values, is_partial = {}, len(names) > MOST_CANDIDATES
    for name in names[:MOST_CANDIDATES]:
        try:
            with suppress(InvalidArgument):  # it follows from the decision
                values[name] = best.value_of_seeing(name, decision)
        except TooLarge:
            is_partial = True
    return values, is_partial


def _sums(best: Solution, utilities: Any, title: str, label: Label, folded: bool) -> Working:
    """A term for each case that can happen."""
    try:
        parts = [(best.model[name], *terms(best, name)) for name in utilities]
    except TooLarge as error:
        return [error.cause]
    places = [np.flatnonzero(np.ravel(chances * gains)) for _, chances, gains in parts]
    ends = np.cumsum([0, *map(len, places)])

    def row(number: int) -> list[str]:
        if number == ends[-1]:
            return [
                "Sum",
                utility(sum(float(np.sum(chances * gains)) for _, chances, gains in parts)),
            ]
        part = int(np.searchsorted(ends, number, side="right")) - 1
        node, chances, gains = parts[part]
        states = np.unravel_index(places[part][number - ends[part]], np.shape(gains))
        case = ", ".join(
            best.model[it].states[at] for it, at in zip(node.parents, states, strict=True)
        )
        chance, gain = float(chances[states]), float(np.asarray(gains)[states])
        words = f"{label(node.name)}: {case}" if len(parts) > 1 or not case else case
        return [words, f"{probability(chance)} × {utility(gain)} = {utility(chance * gain)}"]

    count = int(ends[-1])
    return [Table(title, ["case", "chance × utility"], count + 1, row, 1, count, folded)]
