"""What the graph alone says about independence: d-separation, and the paths behind it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from ..errors import InvalidArgument
from ..model.network import Network

NodeNames = str | Iterable[str]
_Visit = tuple[int, bool]  # a node, and whether the path came into it along an arc's direction

MOST_PARTIAL_PATHS = 50_000


@dataclass(frozen=True)
class Path:
    """A path between two nodes, with arcs in either direction.

    forward: for each arc, whether it points along the path.
    blockers: the nodes that block it: given ones, and colliders with nothing given at or below.
    """

    nodes: tuple[str, ...]
    forward: tuple[bool, ...]
    blockers: tuple[str, ...]

    @property
    def is_open(self) -> bool:
        return not self.blockers

    @property
    def colliders(self) -> tuple[str, ...]:
        """The nodes at which two arcs of the path meet head to head."""
        inner = zip(self.nodes[1:], self.forward, self.forward[1:], strict=False)
        return tuple(node for node, enters, leaves in inner if enters and not leaves)

    def __str__(self) -> str:
        arcs = zip(self.forward, self.nodes[1:], strict=True)
        route = self.nodes[0] + "".join(f" {'->' if on else '<-'} {node}" for on, node in arcs)
        reasons = [
            f"{node} (a collider with nothing given at or below it)"
            if node in self.colliders
            else f"{node} (given)"
            for node in self.blockers
        ]
        return f"{route}: " + (f"blocked at {', '.join(reasons)}" if reasons else "open")


def d_separated(
    network: Network,
    first: NodeNames,
    second: NodeNames,
    given: NodeNames = (),
    soft: NodeNames = (),
) -> bool:
    """Whether every path between two nodes, or two sets of nodes, is blocked.

    A node that is itself given is separated from everything. `soft` names the nodes with soft
    evidence or ruled-out states, which open colliders as a given node does, but block nothing.
    """
    return (
        _Conditioned(network, given, soft)
        .reached(network.indices(first))
        .isdisjoint(network.indices(second))
    )


def separated_from(
    network: Network, node: str, given: NodeNames = (), soft: NodeNames = ()
) -> list[str]:
    """The other nodes, given ones aside, that are d-separated from this one."""
    graph, start = _Conditioned(network, given, soft), network.index(node)
    left_out = graph.reached([start]) | graph.given | {start}
    return [name for number, name in enumerate(network.names) if number not in left_out]


def markov_blanket(network: Network, node: str) -> list[str]:
    """Its parents, its children and their other parents, which together screen off the rest."""
    structure, number = network.structure, network.index(node)
    families = [structure.families[head] for head in (number, *structure.children[number])]
    return [network.names[member] for member in sorted(set().union(*families) - {number})]


def paths(
    network: Network,
    first: str,
    second: str,
    given: NodeNames = (),
    soft: NodeNames = (),
    limit: int = 20,
) -> list[Path]:
    """Up to `limit` paths between two nodes: the open ones, then the blocked, each shortest first.

    In a large network the list is a sample of the shortest, but whenever any path is open the
    first one listed is.
    """
    graph = _Conditioned(network, given, soft)
    start, goal = network.index(first), network.index(second)
    if start == goal or not isinstance(limit, int) or limit < 1:
        raise InvalidArgument("paths needs two different nodes and a limit of at least 1.")
    routes = dict.fromkeys(islice(graph.routes(start, goal), limit))
    if shortest_open := graph.shortest_open_route(start, goal):
        routes[shortest_open] = None
    return sorted(map(graph.path, routes), key=lambda path: (not path.is_open, len(path.nodes)))[
        :limit
    ]


class _Conditioned:
    """A network's graph together with the nodes that are given."""

    def __init__(self, network: Network, given: NodeNames, soft: NodeNames) -> None:
        self.names = network.names
        self.parents, self.children = network.structure.parents, network.structure.children
        self.given = set(network.indices(given))
        self.opening_colliders = network.structure.ancestors([*self.given, *network.indices(soft)])

    def blocks(self, node: int, is_collider: bool) -> bool:
        return node not in self.opening_colliders if is_collider else node in self.given

    def reached(self, starts: list[int]) -> set[int]:
        return {node for node, _ in self.walk(starts)} - self.given

    def walk(self, starts: list[int]) -> dict[_Visit, _Visit | None]:
        """Breadth first along open paths: each visit, with the one before it."""
        before: dict[_Visit, _Visit | None] = {(start, False): None for start in starts}
        queue = deque(before)
        while queue:
            node, from_parent = visit = queue.popleft()
            onward = (
                [] if self.blocks(node, from_parent) else [(up, False) for up in self.parents[node]]
            )
            if not self.blocks(node, False):
                onward += [(down, True) for down in self.children[node]]
            for step in onward:
                if step not in before:
                    before[step] = visit
                    queue.append(step)
        return before

    def shortest_open_route(self, start: int, goal: int) -> tuple[int, ...]:
        before = self.walk([start])
        visit = next(
            (visit for visit in before if visit[0] == goal and goal not in self.given), None
        )
        route = []
        while visit is not None:
            route.append(visit[0])
            visit = before[visit]
        return tuple(reversed(route))

    def routes(self, start: int, goal: int) -> Iterator[tuple[int, ...]]:
        """Paths without a repeated node, shortest first (a best-first search with a budget)."""
        distance, queue = {goal: 0}, deque([goal])
        while queue:
            node = queue.popleft()
            for neighbour in self.parents[node] + self.children[node]:
                if neighbour not in distance:
                    distance[neighbour] = distance[node] + 1
                    queue.append(neighbour)
        if start not in distance:
            return
        by_length: dict[int, list[tuple[int, ...]]] = {distance[start]: [(start,)]}
        for _ in range(MOST_PARTIAL_PATHS):
            if not by_length:
                return
            length = min(by_length)
            route = by_length[length].pop()
            if not by_length[length]:
                del by_length[length]
            if route[-1] == goal:
                yield route
                continue
            for neighbour in self.parents[route[-1]] + self.children[route[-1]]:
                is_dead_end = len(self.parents[neighbour]) + len(self.children[neighbour]) == 1
                if neighbour == goal or not (is_dead_end or neighbour in route):
                    by_length.setdefault(len(route) + distance[neighbour], []).append(
                        (*route, neighbour)
                    )

    def path(self, route: tuple[int, ...]) -> Path:
        forward = tuple(node in self.parents[after] for node, after in pairwise(route))
        blockers = [
            self.names[node]
            for node, enters, leaves in zip(route, (False, *forward), (*forward, True), strict=True)
            if self.blocks(node, enters and not leaves)
        ]
        return Path(tuple(self.names[node] for node in route), forward, tuple(blockers))
