"""Tables from sequences. Each is shared by all the slices that it serves."""

from collections.abc import Iterator
from math import fsum
from typing import Any

import numpy as np

from ..arrays import Floats, combinations, log_sum_exp
from ..errors import InvalidArgument
from ..learning.fitting import TRUSTED_CASES, Fit, OnIteration, log_prior, told_apart
from ..loopy.convergence import check_limits
from ..model.node import Node
from ..model.recipe import Recipe
from ..smoothing import checked_weight, smooth
from .model import DynamicNetwork
from .passes import Passes, Place
from .slices import Slices, Stretch

Key = tuple[str, int]
"""A table: its node, and the first slice that it serves."""


def fit_sequences(
    model: DynamicNetwork,
    stretch: Stretch,
    recipe: Recipe,
    place: Place,
    progress: OnIteration | None,
    memory_limit: float,
) -> Fit:
    """By counting, or by EM if a cell is blank. A node that nothing tells about is kept."""
    alpha, rows = checked_weight(recipe.alpha, "alpha"), len(stretch.ages)
    check_limits(recipe.max_iterations, recipe.tolerance, "max_iterations")
    if not rows or recipe.max_iterations < 1:
        raise InvalidArgument("Fitting needs at least one row, and one iteration.")
    graph = Slices(model).graph
    is_hidden = stretch.states.max(axis=1) < 0
    hidden = [name for name, it in zip(graph.names, is_hidden, strict=True) if it]
    if seen_last := model.terminal.intersection(graph.names).difference(hidden):
        raise InvalidArgument(f"{min(seen_last)!r} hangs on the last slice. Leave its column out.")
    tables = dict(_tables(model))
    informed = _informed(model, tables, {*graph.names} - {*hidden})
    tables = {key: node for key, node in tables.items() if key[0] in informed}
    kept = tuple(name for name in graph.names if name not in informed)

    def result(counts: dict[Key, Floats], *more: Any) -> Fit:
        learned: Any = _with_counts(model, counts, alpha)
        return Fit(learned, rows, rows, *more, hidden=tuple(hidden), kept=kept)  # type: ignore[misc]

    if (stretch.states[graph.indices(informed)] >= 0).all():
        return result({key: _counted(model, key, it, stretch) for key, it in tables.items()})

    random = np.random.default_rng(recipe.seed)
    known = {graph.names[node] for node in told_apart(graph, is_hidden)}
    counts: dict[Key, Floats] = {}
    for key, node in tables.items():
        unseen = {node.name, *(model.lagged(it)[0] for it in node.parents)}.intersection(hidden)
        if not unseen:
            counts[key] = _counted(model, key, node, stretch)
        elif unseen <= known:
            counts[key] = TRUSTED_CASES * node.table
        else:  # Its states must start out different, or EM would keep them alike for ever.
            counts[key] = 10 * random.exponential(size=node.table.shape)
    objective: list[float] = []
    gain, weight = np.inf, alpha or 1.0
    while len(objective) < recipe.max_iterations and gain >= recipe.tolerance:
        learned, weight = _with_counts(model, counts, weight), alpha
        counts, log_likelihood = _expected(learned, [*tables], stretch, place, memory_limit)
        own = (node for key, node in _tables(learned) if key in tables)
        objective.append(log_likelihood + log_prior(own, alpha))
        gain = (objective[-1] - objective[-2]) / rows if len(objective) > 1 else np.inf
        if progress:
            progress(len(objective), gain)
    return result(counts, tuple(objective), bool(gain < recipe.tolerance))


def _tables(model: DynamicNetwork) -> Iterator[tuple[Key, Node]]:
    keyed = [((node.name, 0), node) for node in model]
    keyed += [((node.name, model.order_of(node)), node) for node in model.transitions]
    return ((key, node) for key, node in keyed if isinstance(node, Node))


def _informed(model: DynamicNetwork, tables: dict[Key, Node], seen: set[str]) -> set[str]:
    """The nodes that were seen, and their ancestors in any slice."""
    own = (node for key, node in tables.items() if key[0] in seen)
    more = seen.union(model.lagged(parent)[0] for node in own for parent in node.parents)
    return seen if more == seen else _informed(model, tables, more)


def _ages(model: DynamicNetwork, key: Key) -> tuple[int, float]:
    """From which slice a table serves, and up to which."""
    name, first = key
    orders = [model.order_of(it) for it in model.transitions if it.name == name]
    later = (order for order in orders if order > first)
    return first, 1 if name in model.static else min(later, default=np.inf)


def _counted(model: DynamicNetwork, key: Key, node: Node, stretch: Stretch) -> Floats:
    """Of the slices in which its whole family was seen."""
    first, end = _ages(model, key)
    names = [it.name for it in model if isinstance(it, Node)]
    columns = np.flatnonzero((first <= stretch.ages) & (stretch.ages < end))
    family = map(model.lagged, (node.name, *node.parents))
    states = np.array([stretch.states[names.index(name), columns - lag] for name, lag in family])
    cells = combinations(states[:, states.min(axis=0) >= 0], node.table.shape).astype(np.intp)
    return np.bincount(cells, minlength=node.table.size).reshape(node.table.shape).astype(float)


def _expected(
    model: DynamicNetwork, keys: list[Key], stretch: Stretch, place: Place, memory_limit: float
) -> tuple[dict[Key, Floats], float]:
    slices, tables = Slices(model), dict(_tables(model))
    passes = Passes(slices, stretch.seen, memory_limit)
    past = passes.forward(stretch, slices.start, place)[:, :-1]
    past -= log_sum_exp(past, 0)
    total = fsum(it.sum() for *_, it in passes.joints(stretch, past, None))
    counts = {key: np.zeros(tables[key].table.shape) for key in keys}
    for kind, _, families, _ in passes.joints(
        stretch, past, passes.backward(stretch), families=True
    ):
        for key, own in counts.items():
            first, end = _ages(model, key)
            if first <= kind < end:
                own += families[slices.graph.index(key[0])].sum(axis=1).reshape(own.shape)
    return counts, total


def _with_counts(model: DynamicNetwork, counts: Any, alpha: float) -> DynamicNetwork:
    def learned(node: Any, first: int) -> Any:
        own = counts.get((node.name, first))
        return node if own is None else node.learned(smooth(own, alpha), own)

    return model.replace(
        nodes=[learned(node, 0) for node in model],
        transitions=[learned(node, model.order_of(node)) for node in model.transitions],
    )
