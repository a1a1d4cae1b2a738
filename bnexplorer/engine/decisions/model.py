"""Decision nodes, utility nodes, and the network that holds them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import isfinite, prod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InvalidNetwork
from ..model.composite import Composite, realigned
from ..model.network import Network
from ..model.node import Node, distinct_names

VALUE = "expected"
"""The only state of a utility's card."""
LARGEST_UTILITY = 1e100
MOST_PARENTS = 60
DETAILS = ("title", "description", "position")


@dataclass(frozen=True, init=False)
class Decision:
    """A choice among `states`. Its `parents` are known when it is taken."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    title: str
    description: str
    position: tuple[float, float] | None

    def __init__(
        self,
        name: str,
        states: Iterable[object],
        parents: Iterable[str] = (),
        *,
        title: str = "",
        description: str = "",
        position: tuple[float, float] | None = None,
    ) -> None:
        options = distinct_names(name, "option", states)
        checked = Node(name, options, np.ones(len(options)), position=position)
        vars(self).update(name=name, states=options, title=title, description=description)
        vars(self).update(
            parents=distinct_names(name, "parent", parents), position=checked.position
        )


@dataclass(frozen=True, init=False, eq=False)
class Utility:
    """A gain for each combination of its parents' states. It counts `weight` times in the total.

    The table has an axis for each parent, or is flat with the last parent changing fastest.
    """

    name: str
    table: Floats
    parents: tuple[str, ...]
    weight: float
    title: str
    description: str
    position: tuple[float, float] | None

    def __init__(
        self,
        name: str,
        table: ArrayLike,
        parents: Iterable[str] = (),
        *,
        weight: float = 1.0,
        title: str = "",
        description: str = "",
        position: tuple[float, float] | None = None,
    ) -> None:
        checked = Node(name, self.states, [1], position=position)
        try:
            gains, weight = np.array(table, dtype=float), float(weight)
        except (TypeError, ValueError, OverflowError):
            raise InvalidNetwork(
                f"Utility {name!r}: the table and weight must be numbers."
            ) from None
        largest = float(abs(gains).max(initial=1)) * max(abs(weight), 1)
        if not (isfinite(weight) and largest <= LARGEST_UTILITY):
            raise InvalidNetwork(f"Utility {name!r} needs finite numbers, within 1e100 of zero.")
        gains.flags.writeable = False
        vars(self).update(name=name, table=gains, weight=weight, title=title)
        vars(self).update(parents=distinct_names(name, "parent", parents), description=description)
        vars(self).update(position=checked.position)

    @property
    def states(self) -> tuple[str, ...]:
        return (VALUE,)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Utility)
            and np.array_equal(self.table, other.table)
            and vars(self) | {"table": 0} == vars(other) | {"table": 0}
        )

    def __hash__(self) -> int:
        return hash((self.name, self.parents))


AnyNode = Node | Decision | Utility


def changed(node: AnyNode, **changes: Any) -> Any:
    return node.replace(**changes) if isinstance(node, Node) else replace(node, **changes)


@dataclass(frozen=True, init=False, repr=False)
class DecisionNetwork(Composite):
    """Chance, decision and utility nodes, in any order. The utilities add up.

    >>> bet = DecisionNetwork([Decision("play", ["yes", "no"]), Utility("win", [1, 0], ["play"])])
    >>> bet.decisions, bet.utilities
    (('play',), ('win',))
    """

    nodes: tuple[AnyNode, ...]
    name: str
    description: str

    advice = (
        "This is a decision network, so its beliefs depend on what is chosen. Call decide(model), "
        "whose .network is a plain one, or run `bnexplorer decide`."
    )

    def __init__(
        self, nodes: Iterable[AnyNode] = (), name: str = "", description: str = ""
    ) -> None:
        given = tuple(nodes)
        for node in given:
            if not isinstance(node, AnyNode):
                raise InvalidNetwork(f"Give Node, Decision and Utility objects, not {node!r}.")
        sizes = {node.name: len(node.states) for node in given}
        graph = Network([_card(node, sizes) for node in given], name, description)
        shaped = tuple(map(_shaped, given, graph))
        vars(self).update(nodes=shaped, name=name, description=description, graph=graph)
        for node, children in zip(shaped, graph.structure.children, strict=True):
            if children and isinstance(node, Utility):
                raise InvalidNetwork(
                    f"Utility {node.name!r} cannot be a parent of {given[children[0]].name!r}. "
                    "Utilities add up by themselves, each times its weight."
                )

    @cached_property
    def decisions(self) -> tuple[str, ...]:
        """In the order in which they are taken: along the arcs, and else as they are listed."""
        waiting, order = dict(self._earlier), []
        while waiting:
            first = next(it for it, above in waiting.items() if above.isdisjoint(waiting))
            order.append(self.names[first])
            del waiting[first]
        return tuple(order)

    @cached_property
    def unordered(self) -> tuple[tuple[str, str], ...]:
        """Decisions that follow one another only because they are listed so."""
        index, order = self.graph.index, self.decisions
        pairs = pairwise(order)
        return tuple((a, b) for a, b in pairs if index(a) not in self._earlier[index(b)])

    @cached_property
    def utilities(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes if isinstance(node, Utility))

    def with_node(self, *nodes: AnyNode) -> "DecisionNetwork":
        """A network in which each given node replaces its namesake, or is added at the end."""
        merged = {node.name: node for node in (*self.nodes, *nodes)}
        return DecisionNetwork(merged.values(), self.name, self.description)

    def regraphed(self, graph: Network, renamed: Mapping[str, str] | None = None) -> Self:
        now = renamed or {}
        before = {now.get(node.name, node.name): node for node in self.nodes}

        def carried(card: Node) -> AnyNode:
            old = before.get(card.name)
            if not isinstance(old, Utility):
                return of_kind(card, type(old or card))
            axes = [(now.get(name, name), self[name].states) for name in old.parents]
            table = realigned(old.table, axes, [(it, graph[it].states) for it in card.parents])
            return Utility(card.name, table, card.parents, weight=old.weight, **details(card))

        return type(self)(map(carried, graph), graph.name, graph.description)

    def __getitem__(self, name: str) -> Any:
        return self.nodes[self.graph.index(name)]

    def __iter__(self) -> Iterator[AnyNode]:
        return iter(self.nodes)

    def __repr__(self) -> str:
        counts = f"{len(self)} nodes, of which {len(self.decisions)} are decisions"
        return f"<DecisionNetwork {self.name!r}: {counts}>"

    @cached_property
    def _earlier(self) -> dict[int, frozenset[int]]:
        """For each decision, those from which a path leads to it."""
        structure, above = self.graph.structure, dict[int, frozenset[int]]()
        own = {n for n, node in enumerate(self.nodes) if isinstance(node, Decision)}
        for node in structure.order:
            parents = structure.parents[node]
            above[node] = frozenset(
                own.intersection(parents).union(*map(above.__getitem__, parents))
            )
        return {node: above[node] for node in sorted(own)}


def details(node: AnyNode) -> dict[str, Any]:
    return {key: getattr(node, key) for key in DETAILS}


def of_kind(card: Node, kind: type) -> AnyNode:
    """As a utility, it is worth nothing yet."""
    if kind is Utility:
        return Utility(card.name, np.zeros(card.table.shape[1:]), card.parents, **details(card))
    return (
        Decision(card.name, card.states, card.parents, **details(card))
        if kind is Decision
        else card
    )


def simplest(nodes: Iterable[AnyNode], name: str, description: str) -> Network | DecisionNetwork:
    """A plain network, if these are all chance nodes."""
    given = [*nodes]
    chance = [node for node in given if isinstance(node, Node)]
    if len(chance) == len(given):
        return Network(chance, name, description)
    return DecisionNetwork(given, name, description)


def _card(node: AnyNode, sizes: Mapping[str, int]) -> Node:
    """A decision's table is uniform, and takes no memory."""
    if isinstance(node, Node):
        return node
    shape = [len(node.states), *(sizes.get(parent, 1) for parent in node.parents)]
    if len(node.parents) > MOST_PARENTS or prod(shape) > np.iinfo(np.intp).max // 8:
        raise InvalidNetwork(
            f"Node {node.name!r} has too many parents. A decision needs no arcs from what earlier "
            "ones knew, and a utility can be split into several."
        )
    table = np.broadcast_to(1 / shape[0], shape)
    return Node.unchecked(node.name, node.states, table, node.parents, **details(node))


def _shaped(node: AnyNode, card: Node) -> AnyNode:
    if not isinstance(node, Utility):
        return card if isinstance(node, Node) else node
    shape = card.table.shape[1:]
    if node.table.shape == shape:
        return node
    if node.table.shape != (prod(shape),):
        raise InvalidNetwork(
            f"Utility {node.name!r}: the table has shape {node.table.shape}, but its parents "
            f"({', '.join(node.parents)}) need {shape}."
        )
    return replace(node, table=node.table.reshape(shape))
