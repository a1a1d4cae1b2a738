"""Tables from cases: by counting, and by expectation maximisation where cells are missing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import fsum
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Bools, Floats
from ..errors import InvalidArgument
from ..exact import DEFAULT_MEMORY_LIMIT
from ..loopy.convergence import check_limits
from ..model.composite import OF_A_NETWORK, graph_of
from ..model.network import Network
from ..model.node import Node
from ..model.recipe import Recipe
from ..oversight import check_in
from ..smoothing import Rule, checked_weight, smooth
from ..text.phrases import amount
from .counting import Expectation, seen_counts
from .experience import prior_weight
from .observations import Observations

if TYPE_CHECKING:
    from ..search.searching import SearchStep

BYTES_TO_FIT_AN_ENTRY = 56

_AT_ONCE = 500_000
TRUSTED_CASES = 1e4
"""What a given row counts for at the start of EM, so that smoothing only fills its zeros."""

OnIteration = Callable[[int, float], object]
"""Hears each iteration of EM and its gain a case."""


@dataclass(frozen=True, repr=False)
class Fit:
    """network: each node has its `counts`, which after EM are the last expected ones.
    rows, cases: those of the table, and how many cases they stand for.
    objective: log-likelihood plus log prior at each iteration of EM; empty if nothing was missing.
    converged: false if EM was still gaining when it reached `max_iterations`.
    hidden: the nodes that no case has a value for.
    kept: those of them that the cases say nothing about, and that keep their tables.
    left_out: the columns of a table that are not in the network, each with the reason.
    na_as_blank: the columns of words in which NA was taken as a blank, though it may be a word.
    doubts: sentences on what may have been misread in a table, which are also given as warnings.
    steps: of a search for arcs, each with its `arcs` and `score`. The last is the result.
    """

    network: Network
    rows: int
    cases: float
    objective: tuple[float, ...] = ()
    converged: bool = True
    hidden: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    na_as_blank: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    steps: "tuple[SearchStep, ...]" = ()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in OF_A_NETWORK:
                raise InvalidArgument("This is the result of a fit. Give its network: fit.network.")
            raise AttributeError(f"A Fit has no {name!r}. Its network is fit.network.")

    @property
    def unseen(self) -> dict[str, list[tuple[str, ...]]]:
        """By node, the combinations of parents' states that no case had. Their rows are uniform."""
        network = graph_of(self.network)
        return {
            node.name: [
                tuple(
                    network[parent].states[at] for parent, at in zip(node.parents, row, strict=True)
                )
                for row in np.argwhere(node.counts.sum(axis=0) == 0)
            ]
            for node in network
            if node.counts is not None and node.prior is None and not node.counts.sum(axis=0).all()
        }

    def __repr__(self) -> str:
        how = f"{len(self.objective)} iterations of EM" if self.objective else "counting"
        how += "" if self.converged else ", not converged"
        return f"<Fit: {len(self.network)} nodes from {amount(self.cases)} cases by {how}>"


def fit_tables(
    network: Network,
    seen: Observations,
    recipe: Recipe,
    progress: OnIteration | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Fit:
    """EM stops when it gains less than the recipe's tolerance a case."""
    alpha, seed, tolerance = checked_weight(recipe.alpha, "alpha"), recipe.seed, recipe.tolerance
    check_limits(recipe.max_iterations, tolerance, "max_iterations")
    if recipe.max_iterations < 1:
        raise InvalidArgument("max_iterations must be 1 or more.")
    structure, rows = network.structure, seen.rows
    check_in(BYTES_TO_FIT_AN_ENTRY * sum(node.table.size for node in network))
    if seen.weights is not None and not seen.weights.all():
        seen = seen.only(np.flatnonzero(seen.weights))
    hidden = seen.states.max(axis=1, initial=-1) < 0
    informed = structure.ancestors(np.flatnonzero(~hidden).tolist())
    found = Fit(
        network,
        rows,
        seen.cases,
        hidden=tuple(name for name, it in zip(network.names, hidden, strict=True) if it),
        kept=tuple(name for node, name in enumerate(network.names) if node not in informed),
    )

    def tables(counts: list[Floats], smoothing: Recipe) -> Network:
        own = [it if node in informed else None for node, it in enumerate(counts)]
        return _smoothed(network, own, smoothing)

    counts = seen_counts(structure, seen.states, seen.weights)
    if (seen.states.min(axis=1, initial=0) >= 0)[list(informed)].all():
        return replace(found, network=tables(counts, recipe))

    random, known = np.random.default_rng(seed), told_apart(network, hidden)
    start = list(counts)
    for node, family in enumerate(structure.families):
        if unseen := {member for member in family if hidden[member]}:
            # A hidden node's states must start out different, or EM would keep them alike for ever.
            start[node] = 10 * random.exponential(size=counts[node].shape)
            if unseen <= known:
                start[node] = TRUSTED_CASES * network.nodes[node].table
    learned = tables(start, Recipe(alpha=alpha or 1.0))
    learned = learned.with_node(*(_as_start(it) for it in network if it.prior is not None))
    expect = Expectation(learned, seen.states, memory_limit, seen.weights)
    objective: list[float] = []
    gain = np.inf
    while len(objective) < recipe.max_iterations and gain >= tolerance:
        counts, log_likelihood = expect(learned)
        objective.append(log_likelihood + log_prior((learned.nodes[n] for n in informed), alpha))
        learned = tables(counts, Recipe(alpha=alpha))
        gain = (objective[-1] - objective[-2]) / seen.cases if len(objective) > 1 else np.inf
        if progress:
            progress(len(objective), gain)
    return replace(
        found,
        network=tables(counts, recipe),
        objective=tuple(objective),
        converged=bool(gain < tolerance),
    )


def _as_start(node: Node) -> Node:
    """An expert's table, without the zeros that could make a case impossible."""
    table = node.table if node.table.all() else smooth(TRUSTED_CASES * node.table, 1.0)
    return node.replace(table=table, prior=node.prior)


def told_apart(network: Network, hidden: Bools) -> set[int]:
    """The hidden nodes whose states the given tables give a meaning, by differing in a child."""
    return {
        parent
        for node, (_, *parents) in zip(network, network.structure.families, strict=True)
        for axis, parent in enumerate(parents, 1)
        if hidden[parent] and np.ptp(node.table, axis=axis).any()
    }


def resmoothed(
    network: Network,
    alpha: float,
    pseudocounts: float | None = None,
    alphas: Mapping[str, float] | None = None,
    rule: Rule = "blend",
    experience: float | None = None,
) -> Network:
    """With new tables for the nodes that have counts. `alphas` overrides `alpha` for some.

    Nodes with a prior take only `experience`, the weight of that prior.
    """
    smoothing: dict[str, Any] = {
        "alpha": alpha,
        "pseudocounts": pseudocounts,
        "alphas": alphas or {},
    }
    recipe = replace(network.recipe or Recipe(), **smoothing)
    tables = _smoothed(network, [node.counts for node in network], recipe, rule, experience)
    return tables.replace(recipe=recipe) if network.recipe else tables


def smoothing_alpha(network: Network) -> float | None:
    """The one alpha that gives all the tables from their counts, if there is one."""
    learned = [(node.counts, node.table) for node in network if node.counts is not None]
    # table = (counts + alpha/K) / (total + alpha), solved for alpha by least squares.
    excess = fsum(((c - t * c.sum(axis=0)) * (t - 1 / len(t))).sum() for c, t in learned)
    spread = fsum(((t - 1 / len(t)) ** 2).sum() for _, t in learned)
    alpha = float(f"{excess / spread:.6g}") if spread and excess > 1e-7 * spread else 0.0
    fits = all(np.allclose(smooth(c, alpha), t, rtol=1e-5, atol=1e-9) for c, t in learned)
    return alpha if learned and fits else None


def _smoothed(
    network: Network,
    counts: Sequence[Floats | None],
    recipe: Recipe,
    rule: Rule = "blend",
    experience: float | None = None,
) -> Network:
    """Small tables with the same number of states and the same alpha are smoothed in one call."""
    alike: dict[tuple[int, float, int], list[tuple[Node, Floats]]] = {}
    entries, learned = 0, []
    for node, own in zip(network, counts, strict=True):
        if own is not None and node.prior is not None:
            cases = prior_weight(node) if experience is None else np.full(own.shape[1:], experience)
            table = smooth(own, cases if cases.ndim else float(cases), prior=node.prior)
            learned.append(node.learned(table, own, np.asarray(cases + own.sum(axis=0))))
        elif own is not None:
            weight = checked_weight(recipe.alphas.get(node.name, recipe.alpha), "alpha")
            entries += own.size
            alike.setdefault((len(own), weight, entries // _AT_ONCE), []).append((node, own))
    for (states, weight, _), members in alike.items():
        check_in()
        rows = np.hstack([own.reshape(states, -1) for _, own in members])
        ends = np.cumsum([own.size // states for _, own in members])[:-1]
        tables = np.split(smooth(rows, weight, recipe.pseudocounts, rule), ends, axis=1)
        learned += [n.learned(it, own) for (n, own), it in zip(members, tables, strict=True)]
    return network.with_node(*learned)


def log_prior(nodes: Iterable[Node], alpha: float) -> float:
    """Of the Dirichlet distribution whose mode the smoothed counts are, up to a constant."""

    def own(node: Node) -> float:
        if node.prior is None:
            return alpha / len(node.states) * float(node.log_table.sum()) if alpha else 0.0
        weights = prior_weight(node) * node.prior
        return float(weights[weights > 0] @ node.log_table[weights > 0])

    return fsum(map(own, nodes))
