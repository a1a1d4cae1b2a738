"""The table entries that matter most to a belief, for the Node tab."""

from contextlib import suppress
from typing import Any

from ....engine.analysis.slopes import Slopes, sensitivity
from ....engine.errors import InvalidArgument, TooLarge
from ....engine.text.figures import probability, utility
from ....engine.text.numerals import parse_number
from ....session.answer import Answer, Emphasis
from ....session.sensitivities import change_words, entry_words
from .relations import watched_state

MOST_RANKED = 12
SHARES_OF_THE_STEEPEST = (0.02, 0.2, 0.5)


def slopes_of(answer: Answer) -> Slopes | None:
    """Not where one entry serves several slices, or could change a policy."""
    scene, inquiry = answer.scene, answer.inquiry
    query = answer.network, scene.view.selected or "", watched_state(answer), inquiry.evidence
    with suppress(TooLarge):
        if inquiry.exact is not None and not (scene.dynamic or scene.has_decisions):
            return sensitivity(*query, memory_limit=inquiry.memory_limit).without(
                scene.interventions
            )
    return None


def emphasis(slopes: Slopes) -> Emphasis:
    sizes = slopes.largest()
    most = max(sizes.values(), default=1)
    ranks = {
        name: sum(it >= share * most for share in SHARES_OF_THE_STEEPEST)
        for name, it in sizes.items()
    }
    return Emphasis(tinted=[(name, f"tint-{rank}") for name, rank in ranks.items() if rank])


def goal_in(text: str) -> float:
    """
    >>> goal_in("0.9"), goal_in("90"), goal_in("0,5 %")
    (0.9, 0.9, 0.005)
    """
    number = parse_number(text.strip().removesuffix("%").strip().replace(",", "."))
    if number is None or not 0 <= number <= 100:
        raise InvalidArgument("Give the belief as a probability, such as 0.9 or 90%.")
    return number / 100 if number > 1 or "%" in text else number


def describe_entries(answer: Answer, slopes: Slopes, goal: float | None) -> dict[str, Any]:
    ranked = slopes.ranked(MOST_RANKED)
    change = None if goal is None else slopes.smallest_change(goal)
    return {
        "entries": [
            {
                "node": it.node,
                "cell": [it.row, it.column],
                "label": entry_words(it, answer.label),
                "share": abs(it.slope / ranked[0].slope),
                "figure": "+" * (it.slope > 0) + utility(it.slope, 3),
                "detail": f"now {probability(it.value)}",
            }
            for it in ranked
        ],
        "goal": "" if goal is None else f"{100 * goal:.10g}%",
        "advice": "" if goal is None else change_words(change, goal, answer.label),
        "canApply": change is not None and abs(change.value - change.entry.value) > 1e-9,
    }
