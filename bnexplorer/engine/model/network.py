"""A Bayesian network as an immutable value."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, ClassVar

import numpy as np

from ..errors import InvalidArgument, InvalidNetwork, unknown_name
from .display import Displayed
from .node import Node
from .recipe import Arc, Recipe
from .structure import Structure


@dataclass(frozen=True, init=False, repr=False)
class Network(Displayed):
    """Nodes in any order, which is kept. Every edit returns a new network.

    A learned one has a `recipe`, which plays no part in comparing networks.

    >>> rain = Node("rain", ["no", "yes"], [0.8, 0.2])
    >>> wet = Node("wet", ["no", "yes"], [[0.9, 0.2], [0.1, 0.8]], parents=["rain"])
    >>> Network([wet, rain], name="lawn").names
    ('wet', 'rain')
    """

    nodes: tuple[Node, ...]
    name: str
    description: str
    recipe: Recipe | None = field(default=None, compare=False)
    rolled: ClassVar[Any] = None
    """The dynamic network that it was unrolled from, until it is changed."""

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        name: str = "",
        description: str = "",
        recipe: Recipe | None = None,
    ) -> None:
        vars(self).update(nodes=tuple(nodes), name=name, description=description, recipe=recipe)
        for node in self.nodes:
            if not isinstance(node, Node):
                raise InvalidNetwork(f"A network is made of Node objects, not {node!r}.")
        if len(self._numbers) < len(self.nodes):
            raise InvalidNetwork(
                f"Two nodes are named {Counter(self.names).most_common(1)[0][0]!r}."
            )
        if cycle := self.structure.cycle():
            path = " -> ".join(self.names[node] for node in [*cycle, cycle[0]])
            raise InvalidNetwork(f"The arcs form a cycle: {path}.")
        vars(self)["nodes"] = tuple(self._shaped_nodes())

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @cached_property
    def structure(self) -> Structure:
        """The graph in integers, which networks that differ only in their tables share."""
        return Structure(
            sizes=tuple(len(node.states) for node in self.nodes),
            parents=tuple(map(self._parent_numbers, self.nodes)),
        )

    @property
    def arcs(self) -> list[Arc]:
        """As (parent, child)."""
        return [(parent, node.name) for node in self.nodes for parent in node.parents]

    @cached_property
    def defaults(self) -> Mapping[int, int]:
        """Node number to state index, for each node that has a default."""
        return {
            number: node.index(node.default)
            for number, node in enumerate(self.nodes)
            if node.default is not None
        }

    def index(self, name: str) -> int:
        """The number of the node so named."""
        try:
            return self._numbers[name]
        except (KeyError, TypeError):
            raise unknown_name(f"There is no node {name!r}", name, self.names) from None

    def indices(self, names: str | Iterable[str]) -> list[int]:
        """The numbers of the named nodes; a single name stands for a list of one."""
        several = isinstance(names, Iterable) and not isinstance(names, str)
        return [self.index(name) for name in (names if several else [names])]  # type: ignore[arg-type]

    def distinct(self, names: str | Iterable[str], use: str) -> list[int]:
        """Like `indices`, for a list that may name no node twice."""
        numbers = self.indices(names)
        if len(set(numbers)) < len(numbers):
            name = self.names[Counter(numbers).most_common(1)[0][0]]
            raise InvalidArgument(f"The {use} names {name!r} twice.")
        return numbers

    def with_node(self, *nodes: Node) -> "Network":
        """A network in which each given node replaces its namesake, or is added at the end."""
        merged = {node.name: node for node in (*self.nodes, *nodes)}
        return self.replace(nodes=merged.values())

    def replace(self, **changes: Any) -> "Network":
        """A copy with some of the constructor's arguments changed."""
        keys = "nodes", "name", "description", "recipe"
        return Network(**{key: getattr(self, key) for key in keys} | changes)

    def do(self, interventions: Mapping[str, object]) -> "Network":
        """A network in which the named nodes are cut from their parents and forced to a state."""
        forced = []
        for name, state in interventions.items():
            node = self[name]
            certain = np.arange(len(node.states)) == node.index(state)
            forced.append(node.replace(table=certain, parents=(), default=None))
        return self.with_node(*forced)

    def __getitem__(self, name: str) -> Node:
        return self.nodes[self.index(name)]

    def __contains__(self, name: object) -> bool:
        return name in self._numbers

    def __iter__(self) -> Iterator[Node]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self)} nodes, {len(self.structure.arcs)} arcs>"

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def _parent_numbers(self, node: Node) -> tuple[int, ...]:
        try:
            return tuple(map(self._numbers.__getitem__, node.parents))
        except KeyError as error:
            parent = error.args[0]
            problem = f"Node {node.name!r} has the parent {parent!r}, which is not in the network"
            raise InvalidNetwork(str(unknown_name(problem, parent, self.names))) from None

    def _shaped_nodes(self) -> Iterator[Node]:
        sizes = self.structure.sizes
        for node, family in zip(self.nodes, self.structure.families, strict=True):
            shape = tuple([sizes[member] for member in family])
            if node.table.shape == shape:
                yield node
            elif node.table.shape[1] == prod(shape[1:]) == node.table[0].size:  # from_rows
                key = "log_table" if node.underflows else "table"
                counts = None if node.counts is None else node.counts.reshape(shape)
                yield node.replace(**{key: getattr(node, key).reshape(shape)}, counts=counts)
            else:
                raise InvalidNetwork(
                    f"Node {node.name!r}: the table has shape {node.table.shape}, but its states "
                    f"and those of its parents ({', '.join(node.parents)}) need {shape}."
                )
