"""Learn and judge networks from cases, which come as `score` takes them.

`weights` says how many cases each row stands for: a column's name, a number for each row, or
False for none. Left out, it is a column named NumCases or Freq; another that may be one raises.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...engine.analysis.metrics import Judgement
from ...engine.errors import InvalidArgument, lacking
from ...engine.exact import DEFAULT_MEMORY_LIMIT
from ...engine.learning import Fit, Observations, fitting
from ...engine.learning.confidence import ArcConfidence, bootstrapped
from ...engine.learning.experience import before_its_fit, with_priors
from ...engine.learning.recipes import (
    can_be_followed,
    follow,
    has_seen,
    outline,
    recorded,
    with_structure_of,
)
from ...engine.learning.tasks import OnShare, Runner, one_by_one
from ...engine.learning.validation import cross_validated, judge_rows
from ...engine.model.composite import require_plain
from ...engine.model.network import Network
from ...engine.model.recipe import GIVEN, Arc, Recipe
from ...engine.search.searching import OnStep
from ...engine.temporal.fitting import fit_sequences
from ...engine.temporal.model import DynamicNetwork
from ...engine.temporal.slices import Slices
from ..matching.cases import matched
from ..matching.sequences import IdColumn, SequenceReader, sequence_rows
from ..matching.tables import as_rows, is_lenient
from ..matching.weights import doubts_of_choice
from ..rows import Rows, warn_of
from .discovery import Discovery, discover
from .options import check_search, check_table, recipe_for
from .workers import runner

_SAME_BATCH = (
    "These cases are the same as those of the last fit, so they were not counted again. If they "
    "are new ones, fit both batches as one table."
)
_NOT_HELD_OUT = (
    "This network's arcs were learned, but cannot be learned again in each fold. They may have "
    "seen these rows, so the figures are not held-out ones."
)


class Assessment(NamedTuple):
    """given: the network as it is.
    held_out: its recipe, cross-validated, where it was learned from these very cases.
    edited: the network has been changed since, which `held_out` does not show.
    inherited: no case can be held out, as the arcs came from another table.
    """

    given: Judgement
    held_out: Judgement | None = None
    edited: bool = False
    inherited: bool = False

    @property
    def leading(self) -> Judgement:
        return self.held_out or self.given


@lacking("method")
def fit(
    network: Network | DynamicNetwork,
    cases: Any,
    alpha: float = Recipe.alpha,
    *,
    experience: Any = None,
    weights: Any = None,
    sequence: IdColumn = None,
    unknown: str = "error",
    seed: int = Recipe.seed,
    max_iterations: int = Recipe.max_iterations,
    tolerance: float = Recipe.tolerance,
    progress: fitting.OnIteration | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Fit:
    """The network's structure with tables from the cases, by EM where cells are missing.

    `alpha` is the total weight of the uniform prior on each row. Defaults play no part, and a
    node that the cases say nothing about keeps its table.
    With `experience` the prior is the network's own tables, each row counting as that many cases.
    It is a number, "stored" for the nodes' own, or a dict of those by node.
    `progress` hears each iteration of EM and its gain a case.

    For a dynamic network a row is a slice, and the column `sequence` tells sequences apart.
    """
    if isinstance(network, DynamicNetwork):
        if weights not in (None, False):
            raise InvalidArgument("A row is a slice here, so rows cannot have weights.")
        if experience is not None:
            raise InvalidArgument(
                "A dynamic network is fitted with alpha, and takes no experience."
            )
        graph = Slices(network).graph
        rows = sequence_rows(cases, graph, sequence)
        reader = SequenceReader(graph, rows.conventions, is_lenient(unknown), sequence)
        stretch, place, _ = reader.read(rows.cells, rows.place, is_whole=True)
        how = Recipe(alpha=alpha, seed=seed, max_iterations=max_iterations, tolerance=tolerance)
        return fit_sequences(network, stretch, how, place, progress, memory_limit)
    if sequence:
        raise InvalidArgument("Only a dynamic network is fitted to sequences.")
    found = matched(network, cases, unknown, weights)
    recipe = Recipe(
        alpha=alpha,
        seed=seed,
        max_iterations=max_iterations,
        tolerance=tolerance,
        weights=found.weights,
    )
    ignored = [it for it in found.match.ignored if it != found.weights] if found.match else []
    is_same = network.recipe is not None and network.recipe.digest == found.seen.digest(
        network.names
    )
    if is_same and any(node.prior is not None for node in network):
        warn_of([_SAME_BATCH])
    network = with_priors(network, experience, is_same)
    learned = _learned(recipe, network, found.seen, progress, memory_limit)
    return replace(learned, left_out=dict.fromkeys(ignored, "it names no node"))


@lacking("method")
def learn(
    cases: Any,
    target: str | None = None,
    structure: str | Sequence[Arc] | None = None,
    alpha: float = Recipe.alpha,
    *,
    bins: Any = Recipe.bins,
    keep_na: bool = False,
    weights: Any = None,
    seed: int = Recipe.seed,
    max_iterations: int = Recipe.max_iterations,
    tolerance: float = Recipe.tolerance,
    progress: fitting.OnIteration | None = None,
    watch: OnStep | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    **search: Any,
) -> Fit:
    """A network from a table alone.

    `structure` is "search" or "greedy" to look for arcs, "naive" or "tan" for a target column,
    "tree" for Chow and Liu's, or a list of (parent, child). It is "naive" if there is a target,
    and otherwise "search". A search takes `score`, `required`, `forbidden`, `tiers` and
    `max_parents`, and `watch` hears its steps.

    `bins` cuts numeric columns: a count, "width:5", "mdl", a list of edges, or a dict of those by
    column. With `keep_na`, NA among other words is a state and not a blank.
    The other options are those of `fit`.
    """
    found = discovered(cases, target, bins, keep_na, weights)
    how = {"alpha": alpha, "seed": seed, "max_iterations": max_iterations, "tolerance": tolerance}
    recipe = recipe_for(found, structure, search, **how)
    learned = _learned(recipe, found.network, found.cases.seen, progress, memory_limit, watch)
    return replace(
        learned, left_out=found.left_out, na_as_blank=found.na_as_blank, doubts=found.doubts
    )


def arc_confidence(
    cases: Any,
    resamples: int = 200,
    structure: str = "search",
    *,
    target: str | None = None,
    alpha: float = Recipe.alpha,
    bins: Any = Recipe.bins,
    keep_na: bool = False,
    weights: Any = None,
    seed: int = Recipe.seed,
    progress: OnShare | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    **search: Any,
) -> ArcConfidence:
    """How often `learn` finds each link and direction in bootstrap resamples of the cases.

    They run on all cores, on `workers` of them, or on the Dask cluster at `scheduler`.
    """
    found, run = discovered(cases, target, bins, keep_na, weights), runner(workers, scheduler)
    recipe = recipe_for(found, structure, search, alpha=alpha, seed=seed)
    return bootstrapped(recipe, found.network, found.cases.seen, resamples, run, progress)


@lacking("method")
def cross_validate(
    cases: Any,
    target: str,
    structure: str | Sequence[Arc] | Network = "naive",
    alpha: float = Recipe.alpha,
    *,
    bins: Any = Recipe.bins,
    keep_na: bool = False,
    weights: Any = None,
    unknown: str = "error",
    seed: int = Recipe.seed,
    progress: OnShare | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    workers: int | None = None,
    scheduler: Any = None,
    **search: Any,
) -> Judgement:
    """How well `learn`, or `fit` for a given network, does on rows that it has not seen.

    If that network's arcs were learned, each fold learns its own.
    """
    require_plain(structure)
    how = memory_limit, progress, runner(workers, scheduler)
    if not isinstance(structure, Network):
        found = discovered(cases, target, bins, keep_na, weights)
        recipe = recipe_for(found, structure, search, alpha=alpha, seed=seed)
        return cross_validated(
            recipe, found.network, found.cases.seen, found.target or target, *how
        )
    check_search(GIVEN, search)
    seen, recipe = matched(structure, cases, unknown, weights).seen, Recipe(alpha=alpha, seed=seed)
    earlier, network = structure.recipe, _unlearned(structure)
    if earlier and earlier.structure != GIVEN:
        if not can_be_followed(structure) or earlier.outline != outline(structure):
            warn_of([_NOT_HELD_OUT])
            folded = cross_validated(recipe, network, seen, str(target), *how)
            return replace(folded, held_out="", seen=has_seen(structure, seen))
        recipe = with_structure_of(earlier, recipe)
    return cross_validated(recipe, network, seen, str(target), *how)


@lacking("method")
def judge(
    network: Network,
    cases: Any,
    target: str,
    *,
    weights: Any = None,
    unknown: str = "error",
    progress: OnShare | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Judgement:
    """How well the network, as it is, foretells the target's column from the others.

    The result is marked `seen` if the network's recipe shows that it learned from these cases.
    """
    seen = matched(network, cases, unknown, weights).seen
    found = judge_rows(network, seen, str(target), memory_limit, progress)
    return replace(found, seen=has_seen(network, seen))


@lacking("method")
def assess(
    network: Network,
    cases: Any,
    target: str,
    progress: OnShare | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    run: Runner = one_by_one,
) -> Assessment:
    """`judge`, and where that flatters the network, cross-validation too."""
    cases = matched(network, cases)
    seen, recipe = cases.seen, network.recipe
    is_own = recipe is not None and recipe.digest == seen.digest(network.names)
    has_truth = seen.rows > 1 and seen.states[network.index(target)].max() >= 0
    if not (recipe and is_own and has_truth and can_be_followed(network)):
        given = judge(network, cases, target, progress=progress, memory_limit=memory_limit)
        return Assessment(given, inherited=is_own and not can_be_followed(network))
    held_out = cross_validated(
        recipe, _unlearned(network), seen, target, memory_limit, progress, run
    )
    given = judge(network, cases, target, memory_limit=memory_limit)
    return Assessment(given, held_out, recipe.outline != outline(network))


def discovered(cases: Any, target: str | None, bins: Any, keep_na: bool, weights: Any) -> Discovery:
    if isinstance(cases, Discovery):
        return cases
    check_table(cases, target)
    found = discover(as_rows(cases, None), target, bins, keep_na, weights)
    warn_of(found.doubts)
    if not isinstance(cases, Rows):
        warn_of(doubts_of_choice(found.cases.weights, weights))
    return found


def _learned(
    recipe: Recipe,
    network: Network,
    seen: Observations,
    progress: fitting.OnIteration | None,
    memory_limit: float,
    watch: OnStep | None = None,
) -> Fit:
    found = follow(recipe, network, seen, progress, memory_limit, watch)
    return replace(found, network=recorded(found.network, recipe, seen))


def _unlearned(network: Network) -> Network:
    """So that no fold can keep a table that the held-out rows went into."""
    learned = (node for node in network if node.counts is not None)
    return network.with_node(*map(before_its_fit, learned))
