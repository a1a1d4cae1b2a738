"""A factor: a number for each combination of the states of some variables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import mul

import numpy as np
from numpy.typing import DTypeLike

from ..arrays import Floats, log, log_sum_exp
from ..errors import InvalidArgument, unknown_name
from ..model.display import Displayed
from ..model.network import Network
from ..model.node import Node
from ..text import figures
from ..text.tables import Label, Table

States = Mapping[str, int]
"""By variable, the number of a state."""


@dataclass(frozen=True, eq=False, repr=False)
class Factor(Displayed):
    """`table` has an axis for each of `variables`. It is kept as logs, so nothing underflows.

    >>> rain = Node("rain", ["yes", "no"], [0.2, 0.8])
    >>> lawn = Network([rain, Node("wet", ["yes", "no"], [[0.9, 0.1], [0.1, 0.9]], ["rain"])])
    >>> wet = (Factor.of(lawn, "rain") * Factor.of(lawn, "wet")).sum_out("rain")
    >>> wet.variables, wet.table.round(2).tolist()
    (('wet',), [0.26, 0.74])
    """

    nodes: tuple[Node, ...]
    logs: Floats
    title: str = "Factor"

    @classmethod
    def of(cls, network: Network, name: str) -> "Factor":
        """P(node | parents)."""
        node = network[name]
        return cls((node, *(network[parent] for parent in node.parents)), node.log_table)

    @classmethod
    def over(cls, nodes: Iterable[Node], table: Floats, title: str = "Factor") -> "Factor":
        return cls(tuple(nodes), log(table), title)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes)

    @property
    def table(self) -> Floats:
        return np.asarray(np.exp(self.logs))

    @property
    def log_total(self) -> float:
        return float(log_sum_exp(self.logs.ravel(), 0))

    def __mul__(self, other: "Factor") -> "Factor":
        nodes = tuple({node.name: node for node in self.nodes + other.nodes}.values())
        return Factor(nodes, self._along(nodes) + other._along(nodes))

    def __truediv__(self, other: "Factor") -> "Factor":
        """By a factor over some of the same variables, with 0 / 0 = 0."""
        divisor = other._along(self.nodes)
        return Factor(self.nodes, self.logs - np.where(divisor == -np.inf, np.inf, divisor))

    def sum_out(self, *variables: str) -> "Factor":
        axes = tuple(map(self._axis, variables))
        return Factor(self._without(variables), log_sum_exp(self.logs, axes) if axes else self.logs)

    def max_out(self, variable: str) -> "Factor":
        return Factor(self._without([variable]), self.logs.max(self._axis(variable)))

    def onto(self, variables: Sequence[str]) -> "Factor":
        """With all other variables summed out, and these in the order given."""
        rest = self.sum_out(*(name for name in self.variables if name not in variables))
        nodes = tuple(rest.nodes[rest._axis(name)] for name in variables)
        return Factor(nodes, rest._along(nodes))

    def given(self, states: States) -> "Factor":
        """The part that agrees with these states, without their variables."""
        section = tuple(states.get(name, slice(None)) for name in self.variables)
        return Factor(self._without(states), np.asarray(self.logs[section]))

    def normalised(self) -> "Factor":
        """Scaled to sum to 1. Zeros alone stay as they are."""
        return self / self.onto([])

    def titled(self, title: str) -> "Factor":
        return replace(self, title=title)

    def __getitem__(self, states: object) -> float:
        """The entry for one state of each variable, by name."""
        names = states if isinstance(states, tuple) else (states,)
        if len(names) != len(self.nodes):
            raise InvalidArgument(f"Give one state for each of {self.variables}, not {states!r}.")
        return float(np.exp(self.logs[tuple(map(Node.named, self.nodes, names))]))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.table, dtype=dtype)

    def __repr__(self) -> str:
        return "\n".join(self.written(self.title).lines())

    def states_in_row(self, row: int) -> dict[str, int]:
        """Rows go as books print them, with the last variable changing fastest."""
        states = map(int, np.unravel_index(row, self.logs.shape))
        return dict(zip(self.variables, states, strict=True))

    def figure(self, states: States) -> str:
        return figures.factor(float(self.given(states).logs))

    def written(
        self,
        title: str,
        label: Label = str,
        heading: str = "value",
        figure: Callable[[float], str] = figures.factor,
    ) -> Table:
        """`figure` writes an entry, given its log."""

        def row(number: int) -> list[str]:
            states = self.states_in_row(number)
            return [
                *(node.states[states[node.name]] for node in self.nodes),
                figure(self.logs.flat[number]),
            ]

        headings = [*map(label, self.variables), heading]
        return Table(title, headings, self.logs.size, row, len(self.nodes))

    def _axis(self, variable: str) -> int:
        if variable not in (variables := self.variables):
            raise unknown_name(f"This factor has no variable {variable!r}", variable, variables)
        return variables.index(variable)

    def _without(self, variables: Sequence[str] | States) -> tuple[Node, ...]:
        return tuple(node for node in self.nodes if node.name not in variables)

    def _along(self, nodes: Sequence[Node]) -> Floats:
        """The logs with an axis for each of these nodes, of length 1 where it lacks one."""
        own = self.variables
        turned = self.logs.transpose([own.index(it.name) for it in nodes if it.name in own])
        return turned.reshape([len(it.states) if it.name in own else 1 for it in nodes])


def product(factors: Iterable[Factor]) -> Factor:
    return reduce(mul, factors, Factor((), np.zeros(())))
