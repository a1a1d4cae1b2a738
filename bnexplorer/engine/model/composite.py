"""What decision networks and dynamic networks share: a plain graph, and more on top of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, Self, TypeVar

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument
from .display import Displayed
from .network import Network

Axis = tuple[str, tuple[str, ...]]
"""A node's name and its states."""

_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")
OF_A_NETWORK = {"structure", "defaults", "index", "indices", "distinct", "do", "recipe"}


class Composite(Displayed, ABC):
    """graph: its nodes and arcs as a plain network, for drawing and editing but not for beliefs."""

    advice: ClassVar[str]
    graph: Network

    @property
    def names(self) -> tuple[str, ...]:
        return self.graph.names

    @abstractmethod
    def regraphed(self, graph: Network, renamed: Mapping[str, str] | None = None) -> Self:
        """After an edit of its graph, with all that the graph lacks carried over."""

    def __contains__(self, name: object) -> bool:
        return name in self.graph

    def __len__(self) -> int:
        return len(self.graph)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """So that whatever takes it for a plain network says what to call."""
            if name in OF_A_NETWORK:
                raise InvalidArgument(self.advice)
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


def graph_of(model: "Network | Composite") -> Network:
    return model.graph if isinstance(model, Composite) else model


def regraphed(model: Any, graph: Network, renamed: Mapping[str, str] | None = None) -> Any:
    return model.regraphed(graph, renamed) if isinstance(model, Composite) else graph


def require_plain(model: object) -> None:
    if isinstance(model, Composite):
        raise InvalidArgument(model.advice)


def of_a_plain_network(function: Callable[_Given, _Result]) -> Callable[_Given, _Result]:
    @wraps(function)
    def checked(*given: _Given.args, **named: _Given.kwargs) -> _Result:
        require_plain(given[0] if given else named.get("network"))
        return function(*given, **named)

    return checked


def realigned(table: Floats, old: Sequence[Axis], new: Sequence[Axis]) -> Floats:
    """A table over other axes: averaged over those that went, and repeated along new ones.

    States go by place if there are as many as before, and else by name. A new one gets the mean.

    >>> realigned(np.array([1.0, 3.0]), [("a", ("x", "y"))], [("a", ("x", "y", "z"))]).tolist()
    [1.0, 3.0, 2.0]
    """
    states = dict(new)
    if gone := tuple(axis for axis, (name, _) in enumerate(old) if name not in states):
        first = table[*(slice(1) if axis in gone else slice(None) for axis in range(len(old)))]
        table = first.squeeze(gone) if (table == first).all() else table.mean(gone)
    kept = {name: before for name, before in old if name in states}
    for axis, (name, before) in enumerate(kept.items()):
        if len(before) != len(states[name]):
            table = np.concatenate([table, table.mean(axis, keepdims=True)], axis)
            table = table.take([before.index(s) if s in before else -1 for s in states[name]], axis)
    turned = np.transpose(table, [[*kept].index(name) for name in states if name in kept])
    shaped = turned.reshape([len(it) if name in kept else 1 for name, it in new])
    return np.broadcast_to(shaped, [len(it) for _, it in new])
