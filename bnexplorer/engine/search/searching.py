"""From cases to arcs, and the steps on the way."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..arrays import Floats, Ints
from ..errors import TooLarge
from ..model.recipe import Arc, Recipe
from ..oversight import check_in
from .chance import without_flukes
from .climbing import climbed
from .completion import Completion
from .constraints import constraints_of
from .ordering import reordered
from .scores import CACHED_BYTES, Columns, FamilyScores, Parents

MOST_FLAGS = 1_000_000_000
"""Rows times states, of all columns together."""
ROWS_TO_EXPLORE = 100_000
"""A table of twice as many is first searched in a sample, which leaves little to try on all."""
ROUNDS_OF_EM = 8
ROUNDS_REORDERED = (3, 6)


class SearchStep(NamedTuple):
    """The network at one moment of a search."""

    score: float
    names: Sequence[str]
    parents: tuple[Columns, ...]

    @property
    def arcs(self) -> list[Arc]:
        pairs = zip(self.names, self.parents, strict=True)
        return [(self.names[parent], child) for child, own in pairs for parent in sorted(own)]


OnStep = Callable[[SearchStep], object]


def searched(
    recipe: Recipe,
    names: Sequence[str],
    sizes: Sequence[int],
    states: Ints,
    weights: Floats | None,
    watch: OnStep | None = None,
) -> list[SearchStep]:
    """The last step is the result. Columns go in the order of their names, whatever the table's."""
    if (flags := states.shape[1] * sum(sizes)) > MOST_FLAGS:
        raise TooLarge(
            f"A search takes rows times states up to {MOST_FLAGS:,}, and this table has "
            f"{states.shape[1]:,} rows and {sum(sizes):,} states in all. Use a sample of the rows."
        )
    check_in(1.2 * flags + states.nbytes + min(CACHED_BYTES, 1000 * len(names) ** 2))
    order = sorted(range(len(names)), key=names.__getitem__)
    names, sizes, states = [names[it] for it in order], [sizes[it] for it in order], states[order]
    if weights is not None and not weights.all() and weights.any():
        states, weights = states.compress(weights > 0, axis=1), weights[weights > 0]
    rules = constraints_of(recipe, names, sizes)
    parents, steps = rules.required, list[SearchStep]()
    scored: list[tuple[Columns | None, float]] = []

    def note(found: Parents) -> None:
        for node, own in enumerate(found):
            if own is not scored[node][0]:
                scored[node] = own, scores.family(node, own)
        if steps and steps[-1].parents == tuple(found):
            steps.pop()
        steps.append(SearchStep(sum(it for _, it in scored), names, tuple(found)))
        if watch:
            watch(steps[-1])

    has_blanks = states.min(initial=0) < 0
    filled = Completion(states, sizes, weights, recipe.seed) if has_blanks else None
    stride = 1 if filled or recipe.structure == "greedy" else states.shape[1] // ROWS_TO_EXPLORE
    if stride > 1:
        sample = states[:, ::stride].copy()
        scores = FamilyScores(
            recipe.score, sample, sizes, None if weights is None else weights[::stride]
        )
        parents = reordered(scores, rules, climbed(scores, rules, parents, _unseen), _unseen)
    for turn in range(ROUNDS_OF_EM if filled else 1):
        if filled:
            filled.redraw(parents)
            scores = FamilyScores(recipe.score, filled.states, sizes, filled.weights, filled.unit)
        else:
            scores = FamilyScores(recipe.score, states, sizes, weights)
        scored[:] = [(None, 0.0)] * len(names)
        note(parents)
        parents = climbed(scores, rules, parents, note)
        if recipe.structure == "search" and (not filled or turn in ROUNDS_REORDERED):
            parents = reordered(scores, rules, parents, note, forces=stride <= 1)
    note(without_flukes(parents, rules.required, states, sizes, weights))
    return steps


def _unseen(parents: Parents) -> None:
    """Scores on a sample cannot be shown beside those on all rows."""
