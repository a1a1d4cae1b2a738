"""A solution in sentences and tables."""

import numpy as np

from ..text.phrases import listed
from ..text.tables import Label, Table
from .model import DecisionNetwork
from .solution import Solution


def order_note(model: DecisionNetwork, label: Label) -> str:
    if not model.unordered:
        return ""
    pairs = listed([f"{label(first)} before {label(then)}" for first, then in model.unordered])
    return f"No arcs order some decisions, so they are taken as they are listed: {pairs}."


def policy_table(best: Solution, decision: str, label: Label) -> Table:
    """Options that tie are all named."""
    policy, tied = best.policy[decision], best.tied(decision)
    parents = [best.model[name] for name in policy.parents]

    def row(number: int) -> list[str]:
        states = np.unravel_index(number, tied.shape[1:])
        chosen = [policy.states[it] for it in np.flatnonzero(tied[:, *states])]
        words = "any" if len(chosen) == len(policy.states) > 1 else " or ".join(chosen)
        return [*(it.states[state] for it, state in zip(parents, states, strict=True)), words]

    headings = [*map(label, policy.parents), "best option"]
    return Table("Policy", headings, tied[0].size, row, len(headings))
