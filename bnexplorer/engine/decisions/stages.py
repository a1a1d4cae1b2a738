"""Backward induction, planned on the graph alone.

The last decision is solved first. It needs only the utilities below it, and of all that is known
by then only what tells about those. Its best value, over just that, then stands in for them.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

from ..exact.job import Job
from ..model.structure import Structure

MOST_PLANNED_ENTRIES = 2**40


class Problem(NamedTuple):
    """structure: with no arcs into decisions. turns: each decision, with what it newly sees.

    fixed: nodes that are observed, and decisions that are taken. weighed: with a soft finding.
    """

    structure: Structure
    turns: tuple[tuple[int, tuple[int, ...]], ...]
    utilities: tuple[int, ...]
    fixed: frozenset[int]
    weighed: frozenset[int]


class Stage(NamedTuple):
    """decision: None at the end, where all that is left is summed.

    known: what its policy depends on. value: the number under which its best value is a utility.
    job: None if there is nothing to gain, or the policy is too large even to plan.
    """

    decision: int | None
    known: tuple[int, ...]
    utilities: list[int]
    value: int
    shape: list[int]
    job: Job | None


@lru_cache(maxsize=256)
def stages_of(problem: Problem) -> list[Stage]:
    structure, fixed = problem.structure, problem.fixed
    parents, left = [*structure.parents], [*problem.utilities]
    pasts, past = [], fixed
    for decision, seen in problem.turns:
        past = past.union(seen, [decision])
        pasts += [(decision, past)] * (decision not in fixed)

    outlines = []
    for turn, past in [*pasts[::-1], (None, fixed)]:
        below = None if turn is None else _descendants(structure, turn)
        own = [it for it in left if below is None or not below.isdisjoint(parents[it])]
        sources = (parent for utility in own for parent in parents[utility])
        tables, needed = _requisite(structure, sources, past, problem.weighed)
        known = tuple(sorted(needed - fixed - {turn}))
        outlines.append((turn, known, own, len(parents), tables))
        left = [*sorted({*left} - {*own}), len(parents)]
        parents.append(known)

    sizes = structure.sizes + (1,) * len(outlines)
    whole = Structure(sizes, tuple(parents))
    sliced = fixed.union(node for node, size in enumerate(sizes) if size == 1)
    stages = []
    for turn, known, own, value, tables in outlines:
        axes = known if turn is None else (*known, turn)
        shape, keep = [sizes[it] for it in axes], tuple(it for it in axes if it not in sliced)
        is_planned = own and prod(shape) < MOST_PLANNED_ENTRIES
        job = Job(whole, [*tables, *own], sliced, keep=keep) if is_planned else None
        stages.append(Stage(turn, known, own, value, shape, job))
    return stages


def _descendants(structure: Structure, node: int) -> set[int]:
    found, unvisited = {node}, [node]
    while unvisited:
        new = [child for child in structure.children[unvisited.pop()] if child not in found]
        found.update(new)
        unvisited += new
    return found


def _requisite(
    structure: Structure, sources: Iterable[int], known: Collection[int], weighed: Collection[int]
) -> tuple[Sequence[int], set[int]]:
    """The tables and the known nodes that the sources depend on (Shachter's Bayes-ball)."""
    needed, upward, downward = set(), set(), set()
    visits = [(node, True) for node in sources]
    while visits:
        node, is_from_below = visits.pop()
        if is_known := node in known:
            needed.add(node)
        goes_up = not is_from_below if is_known else is_from_below or node in weighed
        if goes_up and node not in upward:
            upward.add(node)
            visits += [(parent, True) for parent in structure.parents[node]]
        if not (is_known or node in downward):
            downward.add(node)
            visits += [(child, False) for child in structure.children[node]]
    return [*upward], needed
