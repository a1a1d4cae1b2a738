"""Judging a model on cases, and a way of learning on cases that it has not seen."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..batch.blocks import Answers
from ..batch.exact import ExactRows, Ways
from ..batch.scorer import Scorer, scored_states
from ..errors import InvalidArgument
from ..exact import DEFAULT_MEMORY_LIMIT
from ..metrics import Judgement
from ..network import Network
from .fitting import resmoothed

FOLDS = 5
ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
ROWS_FOR_ALPHAS = 2000
FIRST_PIECE, FULL_PIECE = 200, 2000
MOST_PIECES = 20

Progress = Callable[[float], object]
"""Hears what share of the work is done."""


def judge_rows(
    network: Network,
    states: Ints,
    target: str,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: Progress | None = None,
) -> Judgement:
    scorer, rows = Scorer(network, [target], memory_limit=memory_limit), states.shape[1]
    parts, done = [], 0
    for block in np.split(states, _growing_cuts(rows) if progress else [], axis=1):
        parts.append(scorer.score(block.shape[1], block.T.__getitem__))
        done += block.shape[1]
        if progress:
            progress(done / max(rows, 1))
    probabilities = np.concatenate([scores[target] for scores in parts])
    log_evidence = np.concatenate([np.asarray(scores.log_evidence) for scores in parts])
    return Judgement(network[target], states[network.index(target)], probabilities, log_evidence)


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
    learn: Callable[[Ints], Network],
    network: Network,
    states: Ints,
    target: str,
    seed: int = 0,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
    progress: Progress | None = None,
) -> Judgement:
    """Each row is scored by a network learned from the other folds, which share its class mix."""
    truth, rows = states[network.index(target)], states.shape[1]
    if rows < 2:
        raise InvalidArgument("Holding rows out takes at least two.")
    shuffled, folds = np.random.default_rng(seed).permutation(rows), min(FOLDS, rows)
    dealt = shuffled[np.argsort(truth[shuffled], kind="stable")]
    whole = Judgement(
        network[target], truth, np.empty((rows, len(network[target].states))), np.empty(rows)
    )
    losses, counted = np.zeros(len(ALPHAS)), 0
    for fold in range(folds):
        held = dealt[fold::folds]
        learned = learn(np.delete(states, held, axis=1))
        found = judge_rows(learned, states[:, held], target, memory_limit)
        whole.probabilities[held], whole.log_evidence[held] = (
            found.probabilities,
            found.log_evidence,
        )
        held = held[truth[held] >= 0]
        if len(sample := held[:: len(held) // ROWS_FOR_ALPHAS + 1]):
            counted += len(sample)
            losses += _losses_by_alpha(learned, states[:, sample], target, memory_limit)
        if progress:
            progress((fold + 1) / folds)
    by_alpha = dict(zip(ALPHAS, (losses / counted).tolist(), strict=True)) if counted else {}
    return replace(whole, held_out=f"{folds}-fold cross-validation", loss_by_alpha=by_alpha)


def _losses_by_alpha(network: Network, states: Ints, target: str, memory_limit: float) -> Floats:
    """Total log losses, on rows that all have a true state."""
    number, rows = network.index(target), states.shape[1]
    findings = scored_states(network, states.T, unread=[number])
    solver = ExactRows(network, [number], memory_limit)
    ways, losses = Ways(solver, findings), []
    for alpha in ALPHAS:
        solver.use_tables(resmoothed(network, alpha))
        ways.solve(out := Answers.blank(len(network[target].states), rows))
        found = Judgement(network[target], states[number], out.beliefs.T, out.log_evidence)
        losses.append(found.log_loss * rows)
    return np.array(losses)


def was_learned_from(network: Network, states: Ints) -> bool:
    """Whether the network's counts have as many rows as these cases, and agree with their cells."""
    agreements = []
    for node, column in zip(network, states, strict=True):
        if node.counts is not None and column.max(initial=-1) >= 0:
            counts = node.counts.reshape(len(node.states), -1).sum(axis=1)
            seen = np.bincount(column[column >= 0], minlength=len(counts))
            agreements.append(np.isclose(counts.sum(), len(column)) and all(counts > seen - 1e-3))
    return bool(agreements) and all(agreements)
