"""A network's graph in integers: all that plans and layouts depend on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from ..arrays import Ints


@dataclass(frozen=True)
class Structure:
    """State counts and parents by node number. Hashable, so that it can key a cache."""

    sizes: tuple[int, ...]
    parents: tuple[tuple[int, ...], ...]

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.sizes]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(child)
        return tuple(map(tuple, children))

    @cached_property
    def families(self) -> tuple[tuple[int, ...], ...]:
        """The nodes along the axes of each node's table: itself, then its parents."""
        return tuple((node, *parents) for node, parents in enumerate(self.parents))

    @cached_property
    def arcs(self) -> tuple[tuple[int, int], ...]:
        """Every (parent, child), by child and then in the order of the child's table."""
        return tuple((parent, child) for child, row in enumerate(self.parents) for parent in row)

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The nodes with parents before children; nodes on or below a cycle are left out."""
        waiting = [len(parents) for parents in self.parents]
        order = [node for node, count in enumerate(waiting) if not count]
        for node in order:
            for child in self.children[node]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        return tuple(order)

    @cached_property
    def generations(self) -> tuple[tuple[int, ...], ...]:
        """The nodes grouped by the length of their longest line of ancestors."""
        depth = [0] * len(self)
        for node in self.order:
            depth[node] = max((depth[parent] + 1 for parent in self.parents[node]), default=0)
        generations: list[list[int]] = [[] for _ in range(max(depth, default=-1) + 1)]
        for node, generation in enumerate(depth):
            generations[generation].append(node)
        return tuple(map(tuple, generations))

    @cached_property
    def offsets(self) -> Ints:
        """Node i's states are entries offsets[i] to offsets[i + 1] of an array of all states."""
        return np.cumsum((0, *self.sizes))

    @cached_property
    def spans(self) -> tuple[slice, ...]:
        return tuple(starmap(slice, pairwise(self.offsets.tolist())))

    @cached_property
    def has_loop(self) -> bool:
        """Whether two nodes are joined by more than one path, whichever way the arcs point."""
        degree = [len(up) + len(down) for up, down in zip(self.parents, self.children, strict=True)]
        stripped = [node for node, count in enumerate(degree) if count <= 1]
        for node in stripped:
            for neighbour in self.parents[node] + self.children[node]:
                degree[neighbour] -= 1
                if degree[neighbour] == 1:
                    stripped.append(neighbour)
        return len(stripped) < len(self)

    def ancestors(self, nodes: Iterable[int]) -> set[int]:
        """The given nodes and all their ancestors."""
        found = set(nodes)
        unvisited = list(found)
        while unvisited:
            for parent in self.parents[unvisited.pop()]:
                if parent not in found:
                    found.add(parent)
                    unvisited.append(parent)
        return found

    def among(self, nodes: Sequence[int]) -> "Structure":
        """These nodes, numbered by their place in the list, and the arcs between them."""
        place = {node: number for number, node in enumerate(nodes)}
        parents = [tuple(place[up] for up in self.parents[node] if up in place) for node in nodes]
        return Structure(tuple(self.sizes[node] for node in nodes), tuple(parents))

    def cycle(self) -> list[int]:
        """A directed cycle, in the direction of its arcs, or nothing."""
        if len(self.order) == len(self):
            return []
        stuck = set(range(len(self))).difference(self.order)
        node = min(stuck)
        walked: dict[int, int] = {}
        while node not in walked:
            walked[node] = len(walked)
            node = next(parent for parent in self.parents[node] if parent in stuck)
        return list(walked)[walked[node] :][::-1]
