"""Which arcs data can orient. Networks with the same links and colliders fit any table alike."""

from collections.abc import Callable, Collection, Hashable, Iterable
from itertools import combinations
from typing import NamedTuple, TypeVar

from ..model.network import Network
from ..model.recipe import Arc

_Node = TypeVar("_Node", bound=Hashable)


class EquivalenceClass(NamedTuple):
    """Arcs as (parent, child). The `undirected` ones could point the other way as well."""

    directed: list[Arc]
    undirected: list[Arc]


class Comparison(NamedTuple):
    """The second network's arcs that are `added` or `reversed`, and the first's that are `missing`.

    distance: how many links differ between the two equivalence classes.
    """

    added: list[Arc]
    reversed: list[Arc]
    missing: list[Arc]
    distance: int


def reversible(
    arcs: Collection[tuple[_Node, _Node]],
    is_known: Callable[[_Node, _Node], bool] = lambda parent, child: False,
) -> list[tuple[_Node, _Node]]:
    """Those that neither a collider, nor knowledge, nor Meek's rules give a direction."""
    near: dict[_Node, set[_Node]] = {node: set() for arc in arcs for node in arc}
    parents: dict[_Node, set[_Node]] = {node: set() for node in near}
    for parent, child in arcs:
        near[parent].add(child)
        near[child].add(parent)
        parents[child].add(parent)
    fixed = {
        child: {it for it in own if own - near[it] - {it} or is_known(it, child)}
        for child, own in parents.items()
    }

    def is_forced(a: _Node, b: _Node) -> bool:
        shared = fixed[b] & near[a]
        return bool(
            fixed[a] - near[b]
            or any(a in fixed[it] or (fixed[it] & near[a]) - near[b] for it in shared)
            or any(other not in near[one] for one, other in combinations(shared - fixed[a], 2))
        )

    left = [(a, b) for a, b in arcs if a not in fixed[b]]
    while forced := [arc for arc in left if is_forced(*arc)]:
        for a, b in forced:
            fixed[b].add(a)
        left = [(a, b) for a, b in left if a not in fixed[b]]
    return left


def equivalence_class(network: Network) -> EquivalenceClass:
    """From the arcs alone."""
    free = reversible(network.arcs)
    return EquivalenceClass(sorted({*network.arcs} - {*free}), sorted(free))


def compare_arcs(first: Network | Iterable[Arc], second: Network | Iterable[Arc]) -> Comparison:
    """Each is a network or a list of (parent, child)."""
    old, new = (
        {(a, b) for a, b in (it.arcs if isinstance(it, Network) else it)} for it in (first, second)
    )
    marks = [arcs | {arc[::-1] for arc in reversible(arcs)} for arcs in (old, new)]
    return Comparison(
        sorted(arc for arc in new - old if arc[::-1] not in old),
        sorted(arc for arc in new if arc[::-1] in old),
        sorted(arc for arc in old - new if arc[::-1] not in new),
        len({frozenset(arc) for arc in marks[0] ^ marks[1]}),
    )
