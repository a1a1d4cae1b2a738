"""A junction tree's shape: the cliques that an elimination order makes, joined into a tree."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..exact.ordering import BEST
from ..model.structure import Structure
from .outline import Outline


@dataclass(frozen=True, eq=False)
class CliqueTree:
    """Clique 0 is the root, and each other comes after the one `above` it.

    homes: for each node, the clique that takes its table.
    """

    outline: Outline
    cliques: list[tuple[int, ...]]
    above: list[int]
    homes: list[int]

    def separator(self, clique: int) -> tuple[int, ...]:
        """What it shares with the clique above. Between unconnected parts that is nothing."""
        upper = set(self.cliques[self.above[clique]])
        return tuple(node for node in self.cliques[clique] if node in upper)

    @cached_property
    def messages(self) -> list[tuple[int, int]]:
        """(sender, receiver): collect towards the root, then distribute from it."""
        outward = [(self.above[clique], clique) for clique in range(1, len(self.cliques))]
        return [pair[::-1] for pair in reversed(outward)] + outward


@lru_cache(maxsize=8)
def clique_tree(
    structure: Structure, first: tuple[int, ...] = (), heuristic: str = BEST
) -> CliqueTree:
    outline = Outline(structure.families, structure.sizes)
    for variable in first:
        outline.eliminate(variable)
    outline.complete(heuristic)

    cliques: list[tuple[int, ...]] = []
    neighbours: list[list[int]] = []
    holder = [0] * len(outline.scopes)
    for made, (variable, joined, scope) in enumerate(outline.buckets, outline.given):
        members = tuple(sorted((variable, *scope)))
        earlier = [number for number in joined if number >= outline.given]
        # If an earlier clique has passed all these variables on, it already holds them.
        within = [number for number in earlier if outline.scopes[number] == members]
        here = holder[within[0]] if within else len(cliques)
        if not within:
            cliques.append(members)
            neighbours.append([])
        for number in earlier:
            _join(neighbours, here, holder[number])
        for number in (*joined, made):
            holder[number] = here
    for number in outline.left:
        _join(neighbours, holder[-1], holder[number])

    order, above = _from_the_centre(neighbours)
    place = {clique: number for number, clique in enumerate(order)}
    return CliqueTree(
        outline,
        [cliques[clique] for clique in order],
        [place[above[clique]] for clique in order],
        [place[clique] for clique in holder[: outline.given]],
    )


def _join(neighbours: list[list[int]], one: int, other: int) -> None:
    if one != other:
        neighbours[one].append(other)
        neighbours[other].append(one)


def _from_the_centre(neighbours: list[list[int]]) -> tuple[list[int], dict[int, int]]:
    """Breadth first from the middle of the longest path, which keeps the tree shallow."""

    def walk(root: int) -> tuple[list[int], dict[int, int]]:
        order, above = [root], {root: root}
        for clique in order:
            below = [other for other in neighbours[clique] if other not in above]
            order += below
            above |= dict.fromkeys(below, clique)
        return order, above

    if not neighbours:
        return [], {}
    order, above = walk(walk(0)[0][-1])
    path = [order[-1]]
    while path[-1] != order[0]:
        path.append(above[path[-1]])
    return walk(path[len(path) // 2])
