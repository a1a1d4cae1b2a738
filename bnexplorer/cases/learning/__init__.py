"""Learn and judge networks from cases, which come as `score` takes them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.arrays import Ints
from ...engine.batch.scorer import checked_states
from ...engine.classifier import Smoothing
from ...engine.errors import InvalidArgument, unknown_name
from ...engine.exact import DEFAULT_MEMORY_LIMIT
from ...engine.learning import Fit, fit_tables, learn_parents, resmoothed, smoothing_alpha
from ...engine.learning.fitting import DEFAULT_MAX_ITERATIONS, DEFAULT_TOLERANCE
from ...engine.learning.validation import Progress, cross_validated, judge_rows, was_learned_from
from ...engine.metrics import Judgement
from ...engine.network import Network
from ...engine.node import Node
from ..columns import columns_of
from ..matching.tables import MatchedTable, doubts_of_counts, is_lenient, warn_of
from ..names import Names
from ..scoring import state_indices
from .discovery import Discovery, discover

DEFAULT_BINS = 5


def fit(
    network: Network,
    cases: Any,
    alpha: float = 1.0,
    *,
    unknown: str = "error",
    seed: int = 0,
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
    tolerance: float = DEFAULT_TOLERANCE,
    progress: Callable[[int, float], object] | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Fit:
    """The network's structure with tables from the cases, by EM where cells are missing.

    `alpha` is the total weight of the uniform prior on each row. Defaults play no part.
    `progress` hears each iteration of EM and its gain a case.
    """
    states, ignored = states_of(network, cases, unknown)
    found = fit_tables(
        network, states, alpha, seed, max_iterations, tolerance, progress, memory_limit
    )
    return replace(found, left_out=dict.fromkeys(ignored, "it names no node"))


def learn(
    cases: Any,
    target: str | None = None,
    structure: str = "naive",
    alpha: float = 1.0,
    *,
    bins: int = DEFAULT_BINS,
    keep_na: bool = False,
    **options: Any,
) -> Fit:
    """A network from a table alone: "naive" or "tan" for a target column, or a Chow-Liu "tree".

    Numeric columns get up to `bins` states. With `keep_na`, NA among other words is a state and
    not a blank. The other options are those that `fit` has for EM.
    """
    found, target = _discovered(cases, target, bins, keep_na)
    network = _structured(found.nodes, found.states, structure, target)
    learned = fit_tables(network, found.states, alpha, **options)
    return replace(
        learned, left_out=found.left_out, na_as_blank=found.na_as_blank, doubts=found.doubts
    )


def cross_validate(
    cases: Any,
    target: str,
    structure: str | Network = "naive",
    alpha: float = 1.0,
    *,
    bins: int = DEFAULT_BINS,
    keep_na: bool = False,
    unknown: str = "error",
    seed: int = 0,
    progress: Progress | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Judgement:
    """How well `learn`, or `fit` for a given network, does on rows that it has not seen."""
    if isinstance(structure, Network):
        network, states = structure, states_of(structure, cases, unknown)[0]
    else:
        found, column = _discovered(cases, target, bins, keep_na)
        network, states, target = Network(found.nodes), found.states, column or target

    def learned(some: Ints) -> Network:
        shape = structure
        if not isinstance(shape, Network):
            shape = _structured(list(network), some, shape, target)
        return fit_tables(shape, some, alpha, seed, memory_limit=memory_limit).network

    return cross_validated(learned, network, states, target, seed, memory_limit, progress)


def judge(
    network: Network,
    cases: Any,
    target: str,
    *,
    smoothing: Smoothing | None = None,
    unknown: str = "error",
    progress: Progress | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Judgement:
    """How well the network foretells the target's column from the others.

    Tables that were learned from these very cases are learned again without each row's fold.
    `smoothing` says how they were smoothed, where that was not by one alpha alone.
    """
    states, target = states_of(network, cases, unknown)[0], str(target)
    seen = was_learned_from(network, states)
    if seen and smoothing is None and (alpha := smoothing_alpha(network)) is not None:
        smoothing = Smoothing(alpha)
    if not seen or smoothing is None:
        found = judge_rows(network, states, target, memory_limit, progress)
        return replace(found, seen=seen)
    weights = smoothing.alpha, smoothing.pseudocounts, smoothing.alphas
    edited = [node for node in network if node.counts is None]

    def learned(some: Ints) -> Network:
        tables = fit_tables(network, some, weights[0], memory_limit=memory_limit).network
        return resmoothed(tables, *weights).with_node(*edited)

    found = cross_validated(learned, network, states, target, 0, memory_limit, progress)
    how = f"{found.held_out} of the learned tables, with alpha {smoothing.alpha:g}"
    return replace(found, held_out=how)


def states_of(network: Network, cases: Any, unknown: str = "error") -> tuple[Ints, tuple[str, ...]]:
    """(nodes, rows) state indices, and the columns that name no node."""
    lenient = is_lenient(unknown)
    if not isinstance(network, Network) or not len(network):
        raise InvalidArgument(f"Give a network with nodes and then cases, not {network!r} first.")
    if isinstance(cases, np.ndarray | list | tuple):
        return checked_states(network, state_indices(network, cases)), ()
    table = MatchedTable(network, cases, (), lenient)
    warn_of(doubts_of_counts(table.match.ignored))
    return table.read(slice(0, table.rows)).T, table.match.ignored


def _discovered(
    cases: Any, target: str | None, bins: int, keep_na: bool
) -> tuple[Discovery, str | None]:
    columns = [str(name) for name in columns_of(cases).by_name]
    if target is not None:
        position = Names(columns).find(str(target))
        if position is None or position < 0:
            raise unknown_name(f"There is no column {target!r}", target, columns)
        target = columns[position]
    warn_of(doubts_of_counts(columns))
    found = discover(cases, target, bins, keep_na)
    warn_of(found.doubts)
    return found, target


def _structured(nodes: list[Node], states: Ints, structure: str, target: str | None) -> Network:
    names, sizes = [node.name for node in nodes], np.array([len(node.states) for node in nodes])
    parents = learn_parents(
        structure, states, sizes, None if target is None else names.index(target)
    )
    return Network(
        node.replace(table=np.ones(sizes[[number, *own]]), parents=[names[it] for it in own])
        for number, (node, own) in enumerate(zip(nodes, parents, strict=True))
    )
