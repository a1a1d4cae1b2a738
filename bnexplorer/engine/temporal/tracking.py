"""Beliefs over time: filtering, smoothing, prediction and the most probable sequence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import fsum

import numpy as np

from ..arrays import MISSING, Floats, Ints, log_sum_exp
from ..errors import BNExplorerError, InvalidArgument, NotConverged, Remedy, unknown_name
from ..exact.job import DEFAULT_MEMORY_LIMIT, checked_memory_limit
from ..model.evidence import Evidence, resolve
from ..model.network import Network
from ..text.phrases import counted
from .model import DynamicNetwork
from .particles import Particles
from .passes import Passes, Place
from .slices import Slices, Stretch

METHODS = ("exact", "particles")


def in_slice(column: int) -> str:
    return f"Slice {column:,}"


@dataclass(frozen=True, eq=False, repr=False)
class Tracked(Mapping[str, Floats]):
    """Beliefs as (slices, states), by node.

    log_chances: for each slice, log P(its findings | those before). errors: from particles.
    """

    beliefs: Mapping[str, Floats]
    states: Mapping[str, tuple[str, ...]]
    log_chances: Floats
    smoothed: bool
    errors: Mapping[str, Floats] | None
    find_best: Callable[[], dict[str, Ints]]

    @cached_property
    def log_evidence(self) -> float:
        """Of all the findings."""
        return fsum(self.log_chances.tolist())

    @property
    def approximate(self) -> bool:
        return self.errors is not None

    def standard_error(self, name: str) -> Floats:
        return self[name] * 0 if self.errors is None else self.errors[name]

    def most_probable(self) -> dict[str, list[str]]:
        """The one sequence of all nodes that is most probable as a whole, by node."""
        return {
            name: np.array(self.states[name], object)[path].tolist()
            for name, path in self.find_best().items()
            if name in self
        }

    def __getitem__(self, name: str) -> Floats:
        if name not in self.beliefs:
            raise unknown_name(f"There is no chance node {name!r}", name, self.beliefs)
        return self.beliefs[name]

    def __contains__(self, name: object) -> bool:
        return name in self.beliefs

    def __iter__(self) -> Iterator[str]:
        return iter(self.beliefs)

    def __len__(self) -> int:
        return len(self.beliefs)

    def __repr__(self) -> str:
        how = "smoothed" if self.smoothed else "filtered" + " by particles" * self.approximate
        return f"<Tracked: {counted(len(self.log_chances), 'slice')}, {how}>"


class Tracker:
    """Each call of `track` goes on from where the last ended, so filtering needs no more memory."""

    def __init__(
        self,
        model: DynamicNetwork,
        targets: Sequence[str] | None = None,
        method: str = METHODS[0],
        samples: int = 10_000,
        seed: int | None = 0,
        memory_limit: float = DEFAULT_MEMORY_LIMIT,
    ) -> None:
        if not isinstance(model, DynamicNetwork):
            raise InvalidArgument(f"Tracking needs a dynamic network, and {model!r} is none.")
        if method not in METHODS:
            raise unknown_name(f"There is no method {method!r} of tracking", method, METHODS)
        self.slices, self._limit = Slices(model), checked_memory_limit(memory_limit)
        self.graph = self.slices.graph
        self.targets = tuple(self.graph.distinct(targets or self.graph.names, "list of targets"))
        self._particles = Particles(self.slices, samples, seed) if method == "particles" else None
        self._message: Floats | None = None

    def track(self, stretch: Stretch, smooth: bool = False, place: Place = in_slice) -> Tracked:
        """To be smoothed, a stretch must hold whole sequences."""
        graph, count = self.graph, len(stretch.ages)
        stretch = self.prepared(stretch)
        sizes = graph.structure.sizes
        beliefs = {node: np.empty((sizes[node], count)) for node in self.targets}
        chances, errors = np.zeros(count), None
        if self._particles:
            if smooth:
                raise InvalidArgument("Particles only filter. Smoothing needs the exact method.")
            errors = {node: np.empty_like(it) for node, it in beliefs.items()}
            self._sampled(self._particles, stretch, place, (beliefs, errors), chances)
        elif count and len(graph):
            self._exactly(stretch, smooth, place, beliefs, chances)
        names = graph.names
        return Tracked(
            {names[node]: it.T for node, it in beliefs.items()},
            {names[node]: graph.nodes[node].states for node in beliefs},
            chances,
            smooth,
            {names[node]: it.T for node, it in errors.items()} if errors else None,
            partial(self.best_states, stretch, place),
        )

    def best_states(self, stretch: Stretch, place: Place) -> dict[str, Ints]:
        """Nodes that hang on the last slice are summed out."""
        model = self.slices.model
        slices = Slices(model, model.terminal)
        if not len(stretch.ages):
            return dict.fromkeys(slices.graph.names, stretch.ages)
        kept = self.graph.indices(slices.graph.names)
        soft = {kept.index(node): it for node, it in stretch.likelihoods.items()}
        own = Stretch(stretch.states[kept], soft, stretch.ages)
        paths = Passes(slices, own.seen, self._limit).best_states(own, place)
        return dict(zip(slices.graph.names, paths, strict=True))

    def prepared(self, stretch: Stretch) -> Stretch:
        """With the defaults in."""
        states = stretch.states.copy() if self.graph.defaults else stretch.states
        for node, default in self.graph.defaults.items():
            soft = stretch.likelihoods.get(node, np.ones((1, 1)))
            states[node, (states[node] < 0) & (soft == 1).all(axis=0)] = default
        stretch = stretch._replace(states=states)
        for node in stretch.seen if len(stretch.ages) else ():
            if (name := self.graph.names[node]) in self.slices.model.terminal:
                raise InvalidArgument(
                    f"{name!r} hangs on the last slice, so a finding on it needs the unrolled "
                    "network. Call infer(model.unroll(slices), ...), or run `bnexplorer query`."
                )
        return stretch

    def _exactly(
        self, stretch: Stretch, smooth: bool, place: Place, out: dict[int, Floats], chances: Floats
    ) -> None:
        # Totals are trusted only for factors of at most 1.
        scales = {n: np.maximum(it.max(axis=0), 1) for n, it in stretch.likelihoods.items()}
        soft = {node: stretch.likelihoods[node] / scale for node, scale in scales.items()}
        stretch = stretch._replace(likelihoods=soft)
        passes = Passes(self.slices, stretch.seen, self._limit)
        first = self.slices.start if self._message is None else self._message
        messages = passes.forward(stretch, first, place)
        past, self._message = messages[:, :-1], messages[:, -1].copy()
        past -= log_sum_exp(past, 0)
        wanted = () if smooth else self.targets
        for _, columns, found, totals in passes.joints(stretch, past, None, targets=wanted):
            chances[columns] = totals
            for node, belief in found.items():
                out[node][:, columns] = belief
        chances += sum(map(np.log, scales.values()))
        if smooth:
            future = passes.backward(stretch)
            for _, columns, found, _ in passes.joints(stretch, past, future, targets=self.targets):
                for node, belief in found.items():
                    out[node][:, columns] = belief

    def _sampled(
        self,
        particles: Particles,
        stretch: Stretch,
        place: Place,
        out: tuple[dict[int, Floats], ...],
        chances: Floats,
    ) -> None:
        spans = self.graph.structure.spans
        for column in range(len(chances)):
            cloud = particles.step(stretch.part(slice(column, column + 1)))
            if cloud.problem:
                raise NotConverged(
                    f"{place(column)}: Particle filtering has no usable estimate. {cloud.problem}"
                ).advising(Remedy("samples", None, "to draw more"))
            chances[column] = cloud.log_chance
            for own, flat in zip(out, cloud[:2], strict=True):
                for node in self.targets:
                    own[node][:, column] = flat[spans[node]]


def stretch_of(graph: Network, findings: Sequence[Evidence | None]) -> Stretch:
    """One sequence, from the findings of each slice."""
    states = np.full((len(graph), len(findings)), MISSING, np.int32)
    likelihoods: dict[int, Floats] = {}
    known: dict[tuple[str, str], tuple[int, int]] = {}
    for column, evidence in enumerate(findings):
        try:
            for name, finding in (evidence or {}).items():
                if type(finding) is str and (name, finding) in known:
                    node, state = known[name, finding]
                    states[node, column] = state
                    continue
                found, node = resolve(graph, {name: finding}), graph.index(name)
                if node in found.likelihoods:
                    ones = (len(found.likelihoods[node]), len(findings))
                    own = likelihoods[node] if node in likelihoods else np.ones(ones)
                    likelihoods[node], own[:, column] = own, found.likelihoods[node]
                    continue
                states[node, column] = found.observed[node]
                if type(finding) is str:
                    known[name, finding] = node, found.observed[node]
        except AttributeError:
            raise InvalidArgument(
                f"{in_slice(column)}: Give findings like {{'rain': 'yes'}}, not {evidence!r}."
            ) from None
        except BNExplorerError as error:
            raise type(error)(f"{in_slice(column)}: {error.cause}") from None
    return Stretch(states, likelihoods, np.arange(len(findings)))


def by_slice(model: DynamicNetwork, evidence: Evidence, slices: int) -> list[dict[str, object]]:
    """Findings on the unrolled network. Those on static nodes are known from the start."""
    found: list[dict[str, object]] = [{} for _ in range(slices)]
    for name, finding in evidence.items():
        node, index = model.split(name)
        found[index or 0][node] = finding
    return found
