"""Hill climbing: add, remove or reverse the arc that gains most, until none gains."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools
from ..model.structure import Structure
from .constraints import Constraints
from .scores import LEAST_GAIN, FamilyScores, Parents

OnParents = Callable[[Parents], object]


def climbed(scores: FamilyScores, rules: Constraints, start: Parents, watch: OnParents) -> Parents:
    """Gains that are equal but for rounding go by the nodes' numbers."""
    parents, count = [*start], len(start)
    adding, removing = np.empty((count, count)), dict[tuple[int, int], float]()

    def weigh(child: int) -> None:
        own = parents[child]
        gains = scores.gains(child, own) if len(own) < rules.most_parents else -np.inf
        adding[child] = np.where(rules.allowed[child], gains, -np.inf)
        for parent in sorted(own - rules.required[child]):
            removing[parent, child] = scores.family(child, own - {parent}) - scores.family(
                child, own
            )

    for node in range(count):
        weigh(node)
    reaches = _reaches(parents)
    while True:
        open_gains = np.where(reaches, -np.inf, adding)
        best = float(open_gains.max())
        child, parent = divmod(int((open_gains >= best - LEAST_GAIN).argmax()), count)
        changes = [(parent, child)]
        for (parent, child), gain in removing.items():
            if gain > best + LEAST_GAIN:
                best, changes = gain, [(parent, child)]
            turned = gain + adding.item(parent, child)
            if turned > best + LEAST_GAIN and reaches[parent, [*parents[child]]].sum() == 1:
                best, changes = turned, [(parent, child), (child, parent)]
        if best <= LEAST_GAIN:
            return parents
        for parent, child in changes:
            parents[child] ^= {parent}
            removing.pop((parent, child), None)
            weigh(child)
        if len(changes) == 1 and parent in parents[child]:
            reaches[reaches[:, parent]] |= reaches[child]
        else:
            reaches = _reaches(parents)
        watch(parents)


def topological(parents: Parents) -> tuple[int, ...]:
    return Structure((1,) * len(parents), tuple(tuple(sorted(it)) for it in parents)).order


def _reaches(parents: Parents) -> Bools:
    """Whether arcs lead from one node to another, or the two are the same."""
    above = np.eye(len(parents), dtype=bool)
    for node in topological(parents):
        for parent in parents[node]:
            above[node] |= above[parent]
    return above.T.copy()
