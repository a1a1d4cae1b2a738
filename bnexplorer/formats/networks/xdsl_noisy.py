"""GeNIe's <noisymax>, whose first state is the strongest and whose last means "off".

<strengths> ranks the states of parent after parent. <parameters> has the distribution of the draw
for each of those, in the same order, and then the leak's.
"""

import numpy as np

from ...engine.arrays import Floats
from ...engine.model.node import scaled
from ...engine.model.noisy import NoisyMax
from ..parsing.drafts import Draft, TableFault, TableRule, numbers_in
from ..parsing.families import far_from_one, wrong_sum


def read_noisy(strengths: str, parameters: str, draft: Draft) -> TableRule:
    """Making the table also gives the draft its parameters."""

    def rule(shape: list[int]) -> Floats:
        size, *sizes = shape
        ranked = numbers_in(strengths, sum(sizes), "strengths")
        rows = numbers_in(parameters, (sum(sizes) + 1) * size, "parameters").reshape(-1, size)
        with np.errstate(over="ignore"):
            totals = rows.sum(axis=1)
        for row in np.flatnonzero(far_from_one(totals))[:1]:
            raise TableFault(wrong_sum(f"distribution {row + 1} of the parameters", totals[row]))
        rows, draws, start = scaled(rows, totals[:, None]), [], 0
        for parent, count in zip(draft.parents, sizes, strict=True):
            ranks = ranked[start : start + count]
            if sorted(ranks) != list(range(count)):
                raise TableFault(f"the strengths must list each state of {parent!r} once")
            draws.append(rows[start + ranks.argsort()])
            start += count
        noisy = draft.details["noisy"] = NoisyMax.of(draws, rows[-1], range(size))
        return np.moveaxis(noisy.table(), 0, -1)

    return rule


def written_noisy(noisy: NoisyMax | None) -> list[str]:
    """Nothing, unless GeNIe can hold it: each parent needs a state with no effect."""
    if (
        not noisy
        or [*noisy.order] != sorted(noisy.order)
        or any(noisy.off not in it for it in noisy.draws)
    ):
        return []
    ranks = [sorted(range(len(own)), key=own.__getitem__, reverse=True) for own in noisy.draws]
    rows = [own[state] for own, states in zip(noisy.draws, ranks, strict=True) for state in states]
    rows.append(noisy.leak)
    return [
        f"  <strengths>{' '.join(str(it) for own in ranks for it in own)}</strengths>",
        f"  <parameters>{' '.join(repr(it) for row in rows for it in row)}</parameters>",
    ]
