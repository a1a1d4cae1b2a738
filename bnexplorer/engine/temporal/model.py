"""A network that repeats over slices, and its unrolling."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import Any, Self

import numpy as np

from ..decisions.model import (
    AnyNode,
    Decision,
    DecisionNetwork,
    Utility,
    changed,
    details,
    simplest,
)
from ..errors import InvalidArgument, InvalidNetwork, TooLarge, unknown_name
from ..model.composite import Axis, Composite, graph_of, realigned
from ..model.edits import MOST_ENTRIES
from ..model.network import Network
from ..model.node import Node

LONGEST_LAG = 100
MOST_UNROLLED = 2_000_000

_INDEXED = re.compile(r"(?s)(.+)\[(0|-?[1-9][0-9]{0,8})\]")


def at(name: str, index: int) -> str:
    """A node in a slice, or with a negative index so many slices earlier."""
    return f"{name}[{index}]"


@dataclass(frozen=True, init=False, repr=False)
class DynamicNetwork(Composite):
    """`nodes` are those of the first slice. All repeat, but for those named as `static`.

    `transitions` replace their namesakes in later slices. Their parents may be from earlier ones,
    as "rain[-1]" is. Each serves from the first slice that has all its parents.
    A static node with a parent that repeats hangs on the last slice.

    >>> rain = Node("rain", ["yes", "no"], [0.5, 0.5])
    >>> again = Node("rain", ["yes", "no"], [[0.7, 0.3], [0.3, 0.7]], ["rain[-1]"])
    >>> DynamicNetwork([rain], [again]).unroll(3)["rain[2]"].parents
    ('rain[1]',)
    """

    nodes: tuple[AnyNode, ...]
    transitions: tuple[AnyNode, ...]
    static: tuple[str, ...]
    slices: int
    name: str
    description: str

    advice = (
        "This is a dynamic network. Call track(model, findings), or model.unroll(slices) for a "
        "plain network. On the command line, run `bnexplorer track`."
    )

    def __init__(
        self,
        nodes: Iterable[AnyNode] = (),
        transitions: Iterable[AnyNode] = (),
        static: Iterable[str] = (),
        slices: int = 10,
        name: str = "",
        description: str = "",
    ) -> None:
        first = DecisionNetwork(nodes, name, description)
        outside = {*first.graph.indices(static)}
        vars(self).update(nodes=first.nodes, graph=first.graph, name=name, description=description)
        vars(self).update(slices=_checked_slices(slices), first=first)
        vars(self).update(static=tuple(first.names[it] for it in sorted(outside)))
        later = [*map(self._checked, transitions)]
        later.sort(key=lambda it: (self.graph.index(it.name), self.order_of(it)))
        vars(self)["transitions"] = tuple(later)
        for one, other in pairwise(later):
            if (one.name, self.order_of(one)) == (other.name, self.order_of(other)):
                raise InvalidNetwork(f"{one.name!r} has two transitions that reach equally far.")
        self.unroll(self.order + 1)  # which refuses cycles

    @cached_property
    def first(self) -> DecisionNetwork:
        return DecisionNetwork(self.nodes, self.name, self.description)

    @cached_property
    def order(self) -> int:
        """The first slice from which all are alike."""
        return max(map(self.order_of, self.transitions), default=1)

    @cached_property
    def terminal(self) -> frozenset[str]:
        """The static nodes that hang on the last slice."""
        found: set[str] = set()
        for node in map(self.nodes.__getitem__, self.graph.structure.order):
            is_below = any(it in found or it not in self.static for it in node.parents)
            found |= {node.name} if is_below and node.name in self.static else set()
        return frozenset(found)

    @property
    def has_decisions(self) -> bool:
        """Or utilities."""
        return not all(isinstance(node, Node) for node in self.nodes)

    def split(self, name: str) -> tuple[str, int | None]:
        """The node that a name such as "rain[3]" or "rain[-1]" means, and the index, if any."""
        found = None if name in self.static else _INDEXED.fullmatch(name)
        return (found[1], int(found[2])) if found and found[1] in self else (name, None)

    def lagged(self, parent: str) -> tuple[str, int]:
        """A transition's parent, as a node and how many slices back it is."""
        name, index = self.split(parent)
        return (name, -index) if parent not in self and index and index < 0 else (parent, 0)

    def axes(self, parents: Iterable[str]) -> list[Axis]:
        return [(parent, self[self.lagged(parent)[0]].states) for parent in parents]

    def order_of(self, transition: AnyNode) -> int:
        return max([1, *(self.lagged(parent)[1] for parent in transition.parents)])

    def in_slice(self, index: int) -> list[AnyNode]:
        """Every node as it is there."""
        due = {it.name: it for it in self.transitions if self.order_of(it) <= index}
        return [due.get(node.name, node) for node in self.nodes]

    def named(self, name: str, index: int) -> str:
        return name if name in self.static else at(name, index)

    def unroll(self, slices: int | None = None) -> Any:
        """A Network with nodes such as "rain[0]", or a DecisionNetwork if there is any choice."""
        count = self.slices if slices is None else _checked_slices(slices)
        if count * len(self) > MOST_UNROLLED:
            raise TooLarge(f"Unrolling is limited to {MOST_UNROLLED:,} nodes. Call track instead.")
        kinds = [
            [(node, [*map(self.lagged, node.parents)]) for node in self.in_slice(index)]
            for index in range(min(count, self.order + 1))
        ]

        def copies(index: int, names: Collection[str]) -> Iterator[AnyNode]:
            for node, parents in kinds[min(index, self.order)]:
                if node.name in names:
                    title = node.title and node.name not in self.static
                    yield _copied(
                        node,
                        name=self.named(node.name, index),
                        parents=tuple([self.named(it, index - lag) for it, lag in parents]),
                        title=f"{node.title} [{index}]" if title else node.title,
                        position=None,
                    )

        repeated = {*self.names} - {*self.static}
        nodes = [*copies(0, {*self.static} - self.terminal)]
        nodes += [node for index in range(count) for node in copies(index, repeated)]
        flat = simplest([*nodes, *copies(count - 1, self.terminal)], self.name, self.description)
        vars(graph_of(flat))["rolled"] = self
        return flat

    @cached_property
    def unrolled(self) -> Any:
        return self.unroll()

    def replace(self, **changes: Any) -> Self:
        """A copy with some of the constructor's arguments changed."""
        keys = "nodes", "transitions", "static", "slices", "name", "description"
        return type(self)(**{key: getattr(self, key) for key in keys} | changes)

    def with_numbers(self, node: AnyNode) -> Self:
        """With the table of a node of the unrolled network, in all the slices that share it."""
        name, index = self.split(node.name)
        old = self.in_slice(index or 0)[self.graph.index(name)]
        new = changed(node, name=name, parents=old.parents, **details(old))
        swapped = (
            [new if it is old else it for it in own] for own in (self.nodes, self.transitions)
        )
        return self.replace(**dict(zip(("nodes", "transitions"), swapped, strict=True)))

    def with_arc_back(self, parent: str, child: str, is_wanted: bool = True) -> Self:
        """With or without an arc from an earlier slice, for a `parent` such as "rain[-1]"."""
        lag, first = self.lagged(parent)[1], self[child]
        tables = {self.order_of(it): it for it in self.transitions if it.name == child}
        if is_wanted:
            tables.setdefault(lag, self.in_slice(lag)[self.graph.index(child)])
        later = {}
        for order, old in sorted(tables.items()):
            names = [it for it in old.parents if it != parent]
            names += [parent] * (is_wanted and order >= lag)
            if is_wanted and parent in old.parents:
                raise InvalidNetwork(f"There is an arc from {parent!r} to {child!r} already.")
            new = with_parents(old, self.axes(old.parents), self.axes(names))
            later[self.order_of(new)] = new
        own = [it for it in later.values() if it.parents != first.parents]
        return self.replace(
            transitions=[*own, *(it for it in self.transitions if it.name != child)]
        )

    def regraphed(self, graph: Network, renamed: Mapping[str, str] | None = None) -> Self:
        """An arc that comes or goes in the first slice does so in all."""
        now = {name: (renamed or {}).get(name, name) for name in self.names}
        first = self.first.regraphed(graph, renamed)

        def axes(parents: Iterable[str], before: bool) -> list[Axis]:
            pairs = [(name, lag) for name, lag in map(self.lagged, parents)]
            return [
                (
                    at(now[it], -lag) if lag else now[it],
                    (self[it] if before else graph[now[it]]).states,
                )
                for it, lag in pairs
                if before or now[it] in graph
            ]

        def carried(old: AnyNode) -> AnyNode:
            new, had = first[now[old.name]], {now[it] for it in self[old.name].parents}
            kept = [
                it for it in axes(old.parents, False) if it[0] in new.parents or it[0] not in had
            ]
            fresh = [it for it in new.parents if it not in had and it not in dict(kept)]
            parents = kept + [(it, graph[it].states) for it in fresh]
            return _over(old, new, axes(old.parents, True), parents)

        later = [carried(it) for it in self.transitions if now[it.name] in graph]
        distinct = {(it.name, _reach(it, graph)): it for it in later}
        static = [now[name] for name in self.static if now[name] in graph]
        given = first.nodes, distinct.values(), static, self.slices
        return type(self)(*given, graph.name, graph.description)

    def __getitem__(self, name: str) -> Any:
        return self.nodes[self.graph.index(name)]

    def __iter__(self) -> Iterator[AnyNode]:
        return iter(self.nodes)

    def __repr__(self) -> str:
        return f"<DynamicNetwork {self.name!r}: {len(self)} nodes, {self.slices} slices>"

    def _checked(self, transition: AnyNode) -> AnyNode:
        if not isinstance(transition, AnyNode):
            raise InvalidNetwork(f"A transition is a node, not {transition!r}.")
        name, own = transition.name, self[transition.name]
        if (
            name in self.static
            or type(own) is not type(transition)
            or own.states != transition.states
        ):
            raise InvalidNetwork(
                f"A transition of {name!r} needs a node that repeats, of its kind and states."
            )
        roots = []
        for parent in transition.parents:
            node, lag = self.lagged(parent)
            if node not in self:
                problem = f"The transition of {name!r} has the unknown parent {parent!r}"
                known = [*self.names, *(at(it, -1) for it in self.names)]
                raise InvalidNetwork(str(unknown_name(problem, parent, known)))
            if lag > LONGEST_LAG or (lag and node in self.static) or node in self.terminal:
                raise InvalidNetwork(
                    f"{name!r} cannot have the parent {parent!r}. An earlier one must repeat, and "
                    f"be at most {LONGEST_LAG} slices back."
                )
            roots.append(Decision(parent, self[node].states))
        shared = details(own)
        if isinstance(own, Node):
            shared |= {"default": own.default, "intervals": own.intervals, "values": own.values}
        elif isinstance(own, Utility):
            shared["weight"] = own.weight
        return _copied(DecisionNetwork([*roots, transition])[name], **shared)


def _reach(transition: AnyNode, graph: Network) -> int:
    found = (_INDEXED.fullmatch(it) for it in transition.parents if it not in graph)
    return max([1, *(-int(it[2]) for it in found if it)])


def _over(old: AnyNode, like: AnyNode, before: list[Axis], parents: list[Axis]) -> AnyNode:
    """`like`, with the old numbers over these parents. A new state of its own has probability 0."""
    names = [name for name, _ in parents]
    entries = prod(len(states) for _, states in parents) * len(like.states)
    if entries > MOST_ENTRIES and len(parents) > len(before):
        raise TooLarge(f"The table of {like.name!r} would have {entries:,} entries.")
    if isinstance(old, Decision):
        return changed(like, parents=names)  # type: ignore[no-any-return]
    if isinstance(old, Utility):
        return changed(like, table=realigned(old.table, before, parents), parents=names)  # type: ignore[no-any-return]
    table = realigned(old.table, [("", old.states), *before], [("", like.states), *parents]).copy()
    if len(like.states) > len(old.states):
        table[[state not in old.states for state in like.states]] = 0
    if np.array_equal(table, old.table) and not old.underflows:
        return _copied(old, name=like.name, states=like.states, parents=tuple(names))
    return Node(like.name, like.states, table + ~table.any(axis=0), names, _as_typed=False)


def with_parents(node: AnyNode, before: list[Axis], parents: list[Axis]) -> AnyNode:
    return node if before == parents else _over(node, node, before, parents)


def _copied(node: AnyNode, **changes: Any) -> AnyNode:
    """Without the checks, which it has passed."""
    twin = object.__new__(type(node))
    vars(twin).update(vars(node), **changes)
    return twin


def _checked_slices(slices: int) -> int:
    if isinstance(slices, bool) or not isinstance(slices, int | np.integer) or slices < 1:
        raise InvalidArgument(f"The slices must be a whole number, 1 or more, not {slices!r}.")
    return int(slices)
