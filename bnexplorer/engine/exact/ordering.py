"""Triangulation: the order in which to sum variables out, which decides the cost of inference."""

from collections.abc import Collection, Iterable, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import inf, log2
from random import Random
from typing import NamedTuple

from ..errors import unknown_name

HOPELESS_BITS = 52
"""No machine holds a clique of 2**52 entries, so a search stops on meeting one."""

BEST = "best"
HEURISTICS = ("min-fill", "min-degree", "min-weight", BEST)

MOST_TRIES = 24
ENTRIES_PER_TRY_AND_VARIABLE = 12_000
"""One more try must take a small share of the time that the best order so far would run."""


class Ordering(NamedTuple):
    """variables: in the order of elimination; cut short where the graph is hopeless.
    entries: the total size of the cliques that the order makes.
    """

    variables: list[int]
    entries: float

    @property
    def hopeless(self) -> bool:
        return self.entries >= 2.0**HOPELESS_BITS


def best_ordering(
    scopes: Iterable[Collection[int]],
    sizes: Sequence[int],
    keep: Collection[int] = (),
    repeats: int = 1,
) -> Ordering:
    """The cheapest of several greedy orders of the variables in `scopes`, leaving out `keep`.

    The more an order would cost to run `repeats` times, the more are tried. The result depends
    on the arguments alone.
    """
    graph = _graph([*scopes, keep])
    best = _greedy(graph, sizes, keep, 0, inf)
    for attempt in range(1, MOST_TRIES):
        too_cheap = best.entries * repeats < attempt * ENTRIES_PER_TRY_AND_VARIABLE * len(graph)
        if too_cheap or not graph or best.hopeless or (attempt > 2 and best.entries > 1e11):
            break
        found = _greedy(graph, sizes, keep, attempt, best.entries)
        best = min(best, found, key=lambda ordering: ordering.entries)
    return best


def named_ordering(
    heuristic: str, scopes: Sequence[Collection[int]], sizes: Sequence[int], keep: Collection[int]
) -> list[int]:
    """All the variables but `keep`, also where the graph is hopeless."""
    if heuristic not in HEURISTICS:
        raise unknown_name(f"There is no heuristic {heuristic!r}", heuristic, HEURISTICS)
    graph = _graph(scopes)
    if heuristic == BEST:
        order = best_ordering(scopes, sizes, keep).variables
    else:
        order = _greedy(graph, sizes, keep, 0, inf, heuristic).variables
    return order + sorted(graph.keys() - {*order, *keep})


def _graph(scopes: Iterable[Collection[int]]) -> dict[int, set[int]]:
    graph: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, neighbours in graph.items():
        neighbours.discard(variable)
    return graph


def _greedy(
    graph: dict[int, set[int]],
    sizes: Sequence[int],
    keep: Collection[int],
    attempt: int,
    give_up: float,
    heuristic: str = "",
) -> Ordering:
    """Always eliminate the variable with the best score.

    Attempts take turns among three classic scores: fill-in weighted by state counts, clique
    size, and plain fill-in. From the fourth on, scores are perturbed. A `heuristic` is one score
    as the books define it, with ties going to the first variable.
    """
    neighbours = {variable: set(others) for variable, others in graph.items()}
    bits = {variable: log2(sizes[variable]) for variable in graph}
    weight = {
        variable: 1 if heuristic or attempt % 3 == 2 else sizes[variable] for variable in graph
    }
    by_fill = attempt % 3 != 1
    noise = dict.fromkeys(graph, 1.0)
    if attempt > 2:
        random, spread = Random(attempt).random, 0.5 if by_fill else 0.15
        noise = {variable: 1 + spread * random() for variable in graph}

    def total(variables: Iterable[int]) -> int:
        return sum(map(weight.__getitem__, variables))

    # All three are updated arc by arc, so that a hub does not make the search quadratic.
    around = {variable: total(others) for variable, others in neighbours.items()}
    clique = {v: bits[v] + sum(map(bits.__getitem__, others)) for v, others in neighbours.items()}
    fill = {
        v: sum(
            [weight[u] * (around[v] - weight[u] - total(others & neighbours[u])) for u in others]
        )
        // 2
        for v, others in neighbours.items()
    }

    def score(v: int) -> tuple[float, float, int]:
        if heuristic:
            scores = fill[v], around[v], round(clique[v] - bits[v], 6)
            return scores[HEURISTICS.index(heuristic)], 0, v
        if by_fill:
            return fill[v] * noise[v], clique[v], v
        return clique[v] * noise[v] if fill[v] else 0, fill[v], v

    latest = {variable: score(variable) for variable in graph if variable not in keep}
    queue = list(latest.values())
    heapify(queue)
    order, entries = [], 0.0
    while latest:
        entry = heappop(queue)
        variable = entry[2]
        if latest.get(variable) is not entry:
            continue
        del latest[variable]
        order.append(variable)
        entries += 2.0 ** min(clique[variable], HOPELESS_BITS + 1)
        if entries > give_up or clique[variable] > HOPELESS_BITS:
            break
        others = neighbours[variable]
        changed = set(others)
        for a, b in combinations(others, 2) if fill[variable] else ():
            if b not in neighbours[a]:
                common = neighbours[a] & neighbours[b]
                changed |= common
                for witness in common:
                    fill[witness] -= weight[a] * weight[b]
                shared = total(common)
                for end, far_end in (a, b), (b, a):
                    fill[end] += weight[far_end] * (around[end] - shared)
                    around[end] += weight[far_end]
                    clique[end] += bits[far_end]
                    neighbours[end].add(far_end)
        for other in others:
            neighbours[other].remove(variable)
            around[other] -= weight[variable]
            clique[other] -= bits[variable]
            fill[other] -= weight[variable] * (around[other] - around[variable] + weight[other])
        for other in changed:
            if other in latest:
                latest[other] = entry = score(other)
                heappush(queue, entry)
    return Ordering(order, entries)
