"""Tables from cases: by counting, and by expectation maximisation where cells are missing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import fsum

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidArgument
from ..exact import DEFAULT_MEMORY_LIMIT
from ..loopy.convergence import check_limits
from ..network import Network
from ..node import Node
from ..smoothing import checked_weight, smooth
from .counting import Expectation, seen_counts

DEFAULT_MAX_ITERATIONS = 500
DEFAULT_TOLERANCE = 1e-6


@dataclass(frozen=True, repr=False)
class Fit:
    """network: each node has its `counts`, which after EM are the last expected ones.
    objective: log-likelihood plus log prior at each iteration of EM; empty if nothing was missing.
    converged: false if EM was still gaining when it reached `max_iterations`.
    hidden: the nodes that no case has a value for.
    left_out: the columns of a table that are not in the network, each with the reason.
    na_as_blank: the columns of words in which NA was taken as a blank, though it may be a word.
    doubts: sentences on what may have been misread in a table, which are also given as warnings.
    """

    network: Network
    rows: int
    objective: tuple[float, ...] = ()
    converged: bool = True
    hidden: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)
    na_as_blank: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def unseen(self) -> dict[str, list[tuple[str, ...]]]:
        """By node, the combinations of parents' states that no case had. Their rows are uniform."""
        network = self.network
        return {
            node.name: [
                tuple(
                    network[parent].states[at] for parent, at in zip(node.parents, row, strict=True)
                )
                for row in np.argwhere(node.counts.sum(axis=0) == 0)
            ]
            for node in network
            if node.counts is not None and not node.counts.sum(axis=0).all()
        }

    def __repr__(self) -> str:
        how = f"{len(self.objective)} iterations of EM" if self.objective else "counting"
        how += "" if self.converged else ", not converged"
        return f"<Fit: {len(self.network)} nodes from {self.rows:,} cases by {how}>"


def fit_tables(
    network: Network,
    states: Ints,
    alpha: float = 1.0,
    seed: int = 0,
    max_iterations: int = DEFAULT_MAX_ITERATIONS,
    tolerance: float = DEFAULT_TOLERANCE,
    progress: Callable[[int, float], object] | None = None,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Fit:
    """EM stops when it gains less than `tolerance` a case. `progress` hears each gain."""
    checked_weight(alpha, "alpha")
    check_limits(max_iterations, tolerance, "max_iterations")
    if max_iterations < 1 or not isinstance(seed, int | np.integer) or seed < 0:
        raise InvalidArgument("max_iterations must be 1 or more, and seed a whole number from 0.")
    structure, rows = network.structure, states.shape[1]
    hidden = states.max(axis=1, initial=-1) < 0
    names = tuple(name for name, it in zip(network.names, hidden, strict=True) if it)
    if states.min(initial=0) >= 0 or hidden.all():
        return Fit(_smoothed(network, seen_counts(structure, states), alpha), rows, hidden=names)

    # A hidden node's states must start out different, or EM would keep them alike for ever.
    random = np.random.default_rng(seed)
    start = [
        10 * random.exponential(size=table.shape) if hidden[list(family)].any() else table
        for table, family in zip(seen_counts(structure, states), structure.families, strict=True)
    ]
    network = _smoothed(network, start, alpha or 1.0)
    expect = Expectation(network, states, memory_limit)
    objective: list[float] = []
    gain = np.inf
    while len(objective) < max_iterations and gain >= tolerance:
        counts, log_likelihood = expect(network)
        objective.append(log_likelihood + _log_prior(network, alpha))
        network = _smoothed(network, counts, alpha)
        gain = (objective[-1] - objective[-2]) / rows if len(objective) > 1 else np.inf
        if progress:
            progress(len(objective), gain)
    return Fit(network, rows, tuple(objective), bool(gain < tolerance), names)


def resmoothed(
    network: Network,
    alpha: float,
    pseudocounts: float | None = None,
    alphas: Mapping[str, float] | None = None,
) -> Network:
    """With new tables for the nodes that have counts. `alphas` overrides `alpha` for some."""
    return _smoothed(network, [node.counts for node in network], alpha, pseudocounts, alphas)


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
    alpha: float,
    pseudocounts: float | None = None,
    alphas: Mapping[str, float] | None = None,
) -> Network:
    """Nodes with the same number of states and the same alpha are smoothed in one call."""
    alike: dict[tuple[int, float], list[tuple[Node, Floats]]] = {}
    for node, own in zip(network, counts, strict=True):
        if own is not None:
            weight = checked_weight((alphas or {}).get(node.name, alpha), "alpha")
            alike.setdefault((len(own), weight), []).append((node, own))
    learned = []
    for (states, weight), members in alike.items():
        rows = np.hstack([own.reshape(states, -1) for _, own in members])
        ends = np.cumsum([own.size // states for _, own in members])[:-1]
        tables = np.split(smooth(rows, weight, pseudocounts), ends, axis=1)
        learned += [n.learned(it, own) for (n, own), it in zip(members, tables, strict=True)]
    return network.with_node(*learned)


def _log_prior(network: Network, alpha: float) -> float:
    """Of the Dirichlet distribution whose mode the smoothed counts are, up to a constant."""
    return fsum(alpha / len(n.states) * n.log_table.sum() for n in network) if alpha else 0.0
