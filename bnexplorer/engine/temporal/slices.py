"""One slice as a plain network, between two interfaces: what comes in, and what later slices need.

Static nodes and those from further back are handed on as copies. So only neighbours ever meet.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..decisions.model import Decision
from ..errors import InvalidArgument
from ..exact.job import Job
from ..exact.propagation import Algebra, propagate
from ..model.network import Network
from ..model.node import Node
from ..model.structure import Structure
from .model import DynamicNetwork


class Stretch(NamedTuple):
    """Some slices in a row, each a column. Sequences may follow one another.

    states: by node, -1 for a blank. likelihoods: for nodes with soft findings, (states, slices).
    ages: how many slices of its sequence came before each.
    """

    states: Ints
    likelihoods: dict[int, Floats]
    ages: Ints

    def part(self, columns: Any) -> "Stretch":
        soft = {node: it[:, columns] for node, it in self.likelihoods.items()}
        return Stretch(self.states[:, columns], soft, self.ages[columns])

    @property
    def seen(self) -> list[int]:
        return sorted({*np.flatnonzero(self.states.max(axis=1) >= 0).tolist(), *self.likelihoods})


class Slices:
    """Nodes are numbered as in `graph`, then come the copies, and then those of the last slice.

    networks: by age, up to the one that serves for the rest.
    before, after: the interface's variables, as they come in and as they go on.
    """

    def __init__(self, model: DynamicNetwork, left_out: Collection[str] = ()) -> None:
        if any(isinstance(node, Decision) for node in model):
            raise InvalidArgument(
                "This network has decisions. Call decide(model), or run `bnexplorer decide`."
            )
        self.model = model
        own = [it for it in model if isinstance(it, Node) and it.name not in left_out]
        self.graph = Network(own)
        lags = dict.fromkeys({*model.static} - model.terminal, 1)
        for node in model.transitions:
            for name, lag in map(model.lagged, node.parents if node.name in self.graph else ()):
                lags[name] = max(lags.get(name, 0), lag)
        carried = [(node.name, lag) for node in own for lag in range(lags.get(node.name, 0))]
        self._keys = [(node.name, 0, "now") for node in own]
        self._keys += [(name, lag, "now") for name, lag in carried if lag]
        self._keys += [(name, lag, "before") for name, lag in carried]
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        self.before, self.after = (
            tuple(self._numbers[*it, side] for it in carried) for side in ("before", "now")
        )
        self.networks = [self._network(age) for age in range(model.order + 1)]
        self.shape = tuple(self.networks[0].structure.sizes[it] for it in self.after)
        self.size = prod(self.shape)
        self._jobs: dict[object, Job] = {}

    def job(self, kind: int, seen: Sequence[int], sides: tuple[bool, bool], **wanted: Any) -> Job:
        """`sides`: whether a message comes from the past, and from the future."""
        if (key := (kind, *seen, sides, *wanted.items())) not in self._jobs:
            own = self.networks[kind].structure
            ends = len(own), len(own) + 1
            structure = Structure((*own.sizes, 1, 1), (*own.parents, self.before, self.after))
            nodes = [*range(len(own) - len(self.before))]
            nodes += [end for end, has_message in zip(ends, sides, strict=True) if has_message]
            self._jobs[key] = Job(structure, nodes, ends, rows=64, partly_observed=seen, **wanted)
        return self._jobs[key]

    def propagated(
        self, job: Job, kind: int, stretch: Stretch, messages: Sequence[Floats], algebra: Algebra
    ) -> list[Floats]:
        """The messages are (interface, slices), and already in the algebra's terms."""
        nodes = self.networks[kind].nodes
        factors = [algebra.table(nodes[node]) for node in job.nodes if node < len(nodes)]
        factors += [message.reshape(*self.shape, -1) for message in messages]
        for node in job.partly_observed:
            states, every = stretch.states[node], np.arange(len(nodes[node].states))[:, None]
            fits = ((states == every) | (states < 0)) * stretch.likelihoods.get(node, 1.0)
            factors.append(algebra.weights(fits))
        return propagate(job.plan, factors, algebra)

    def kinds(self, stretch: Stretch) -> list[tuple[int, Any]]:
        """Each of the networks that is needed, with its columns."""
        ages, last = stretch.ages, len(self.networks) - 1
        if ages.min() >= last:
            return [(last, slice(None))]
        found = [(kind, np.flatnonzero(np.minimum(ages, last) == kind)) for kind in range(last + 1)]
        return [(kind, columns) for kind, columns in found if len(columns)]

    @cached_property
    def start(self) -> Floats:
        """In logs. The first slice makes no use of what comes in."""
        return np.where(np.arange(self.size) == 0, 0, -np.inf)

    def _network(self, age: int) -> Network:
        model, nodes = self.model, []
        current: dict[str, Any] = {node.name: node for node in model.in_slice(age)}
        for number, (name, lag, side) in enumerate(self._keys):
            node, size = current[name], len(current[name].states)
            is_static = name in model.static and name not in model.terminal
            if side == "now" and not lag and not (age and is_static):
                pairs = map(model.lagged, node.parents)
                keys = [(it, n - 1, "before") if n else (it, 0, "now") for it, n in pairs]
                fields = vars(node)
            elif side == "now" and age:
                keys, fields = [(name, max(lag - 1, 0), "before")], {"table": np.eye(size)}
            else:
                keys, fields = [], {"table": np.eye(size)[0]}
            parents = tuple(str(self._numbers[key]) for key in keys)
            named = {"name": str(number), "states": node.states, "parents": parents}
            nodes.append(Node.unchecked(**fields | named))
        return Network(nodes)
