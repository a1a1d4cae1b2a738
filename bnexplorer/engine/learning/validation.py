"""Judging a model on cases, and a way of learning on cases that it has not seen."""

from functools import partial
from math import prod
from typing import Any

import numpy as np

from ..analysis.metrics import Judgement
from ..arrays import Floats, Ints
from ..batch.blocks import Answers
from ..batch.exact import ExactRows, Ways
from ..batch.scorer import Scorer, scored_states
from ..errors import InvalidArgument
from ..exact import DEFAULT_MEMORY_LIMIT
from ..model.network import Network
from ..model.recipe import GIVEN, Recipe
from .binning import binned, rule_for, states_in
from .fitting import resmoothed
from .observations import Observations
from .recipes import follow
from .tasks import OnShare, Runner, gathered, one_by_one

FOLDS = 5
ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
ROWS_FOR_ALPHAS = 2000
FIRST_PIECE, FULL_PIECE = 200, 2000
MOST_PIECES = 20


def judge_rows(
    network: Network,
    seen: Observations,
    target: str,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: OnShare | None = None,
) -> Judgement:
    """The network as it is."""
    scorer = Scorer(network, [target], memory_limit=memory_limit)
    states, rows = seen.states, seen.rows
    parts, done = [], 0
    for block in np.split(states, _growing_cuts(rows) if progress else [], axis=1):
        parts.append(scorer.score(block.shape[1], block.T.__getitem__))
        done += block.shape[1]
        if progress:
            progress(done / max(rows, 1))
    probabilities = np.concatenate([scores[target] for scores in parts])
    log_evidence = np.concatenate([np.asarray(scores.log_evidence) for scores in parts])
    truth = states[network.index(target)]
    return Judgement(network[target], truth, probabilities, log_evidence, seen.weights)


def _growing_cuts(rows: int) -> list[int]:
    """Small pieces first, so that slow rows soon give a sign of life; larger ones are quicker.

    >>> _growing_cuts(6000)
    [200, 600, 1400, 3000, 5000]
    """
    cuts, size = [FIRST_PIECE], FIRST_PIECE
    while cuts[-1] < rows:
        size = min(2 * size, max(FULL_PIECE, rows // MOST_PIECES))
        cuts.append(cuts[-1] + size)
    return cuts[:-1]


def cross_validated(
    recipe: Recipe,
    network: Network,
    seen: Observations,
    target: str,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: OnShare | None = None,
    run: Runner = one_by_one,
) -> Judgement:
    """Each case is scored by a network whose bins, arcs and tables come from the other folds."""
    number, folds = network.index(target), min(FOLDS, int(max(seen.rows, seen.cases)))
    by_case = _counts_repeats(network, seen)
    if (seen.cases if by_case else seen.rows) < 2:
        raise InvalidArgument("Holding rows out takes at least two.")
    folds = folds if by_case else min(folds, seen.rows)
    work = partial(_judged_fold, recipe, network, seen, target, memory_limit)
    tasks = [
        partial(work, fold, *it)
        for fold, it in enumerate(_folds(seen, number, folds, recipe.seed, by_case))
    ]
    _, order, parts, each, sampled = zip(*sorted(gathered(tasks, run, progress)), strict=True)
    losses, counted = sum(each), sum(sampled)
    as_in_table = np.concatenate(order).argsort(kind="stable")

    def joined(key: str) -> Any:
        return np.concatenate([getattr(part, key) for part in parts])[as_in_table]

    return Judgement(
        network[target],
        *map(joined, ("truth", "probabilities", "log_evidence")),
        weights=None if seen.weights is None else joined("weights"),  # type: ignore[misc]
        held_out=f"{folds}-fold cross-validation" + " of the counted cases" * by_case,
        loss_by_alpha=dict(zip(ALPHAS, (losses / counted).tolist(), strict=True))
        if counted
        else {},
    )


def _judged_fold(
    recipe: Recipe,
    network: Network,
    seen: Observations,
    target: str,
    memory_limit: float,
    fold: int,
    rows: Ints,
    share: Floats | None,
) -> tuple[int, Ints, Judgement, Floats, float]:
    """With the total losses by alpha, and the number of cases that those cover."""
    number, every_row, held = network.index(target), np.arange(seen.rows), seen.only(rows, share)
    if share is None or seen.weights is None:
        rest = seen.only(np.delete(every_row, rows))
    else:
        rest = seen.only(every_row, seen.weights - np.bincount(rows, share, seen.rows))
    if recipe.structure != GIVEN:
        network = _binned_afresh(network, held, rest, recipe, number)
    learned = follow(recipe, network, rest, memory_limit=memory_limit).network
    labelled, losses = np.flatnonzero(held.states[number] >= 0), np.zeros(len(ALPHAS))
    if (sample := held.only(labelled[:: len(labelled) // ROWS_FOR_ALPHAS + 1])).cases:
        losses = _losses_by_alpha(learned, sample, target, memory_limit)
    return fold, rows, judge_rows(learned, held, target, memory_limit), losses, sample.cases


def _counts_repeats(network: Network, seen: Observations) -> bool:
    """Whether a row's cases are held out one by one, as they would be in a table that lists them.

    That takes whole weights, and rows that all differ although chance would have made some alike.
    Otherwise the weights are more likely a survey's, and a row must not be scored by its copies.
    """
    if seen.weights is None or (seen.weights % 1).any() or seen.cases > 2**62:
        return False
    filled = np.flatnonzero(seen.states.max(axis=1, initial=-1) >= 0)
    possible = prod(network.structure.sizes[node] for node in filled)
    is_crowded = possible <= seen.rows * max(2, seen.rows / 4)
    return is_crowded and np.unique(seen.states[filled], axis=1).shape[1] == seen.rows


def _folds(
    seen: Observations, target: int, folds: int, seed: int, by_case: bool
) -> list[tuple[Ints, Floats | None]]:
    """The rows that are held out, and how many of each one's cases if not all."""
    random = np.random.default_rng(seed)
    if by_case:
        assert seen.weights is not None
        shares = random.multinomial(seen.weights.astype(np.int64), [1 / folds] * folds).T
        return [(np.flatnonzero(share), 1.0 * share[share > 0]) for share in shares]
    # Dealt in the order of the classes, so that the folds share their mix.
    shuffled = random.permutation(seen.rows)
    dealt = shuffled[np.argsort(seen.states[target, shuffled], kind="stable")]
    return [(dealt[fold::folds], None) for fold in range(folds)]


def _binned_afresh(
    network: Network, held: Observations, rest: Observations, recipe: Recipe, target: int
) -> Network:
    """The nodes without arcs. The target keeps its bins, as they define what is to be foretold."""
    nodes = [node.replace(table=np.ones(len(node.states)), parents=()) for node in network]
    classes = rest.states[target if recipe.target is None else network.index(recipe.target)].copy()
    for number in rest.numbers.keys() - {target}:
        name, scale = nodes[number].name, nodes[number].scale
        percent, rule = (
            scale is not None and scale.percent,
            rule_for(name, recipe, name == recipe.target),
        )
        nodes[number] = binned(name, rest.numbers[number], rest.weights, rule, percent, classes)
        for part in held, rest:
            part.states[number] = states_in(nodes[number], part.numbers[number])
    return Network(nodes)


def _losses_by_alpha(
    network: Network, seen: Observations, target: str, memory_limit: float
) -> Floats:
    """Total log losses, on rows that all have a true state."""
    number = network.index(target)
    findings = scored_states(network, seen.states.T, unread=[number])
    solver = ExactRows(network, [number], memory_limit)
    ways, losses = Ways(solver, findings), []
    for alpha in ALPHAS:
        solver.use_tables(resmoothed(network, alpha))
        ways.solve(out := Answers.blank(len(network[target].states), seen.rows))
        found = Judgement(
            network[target], seen.states[number], out.beliefs.T, out.log_evidence, seen.weights
        )
        losses.append(found.log_loss * seen.cases)
    return np.array(losses)
