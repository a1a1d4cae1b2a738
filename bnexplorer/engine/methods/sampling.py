"""A sampler as a method. Steps go node by node, then a sample at a time, then by tens and more."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ..arrays import MISSING, Floats, Ints
from ..errors import ImpossibleEvidence, NotConverged, NothingToSample, Remedy
from ..exact.conflicts import require_possible
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence, Findings, resolve
from ..model.network import Network
from ..model.node import Node
from ..sampling.sampler import Estimate, Sampler, Walk
from ..text.figures import probability
from ..text.phrases import counted, listed
from ..text.tables import Label, Table, Working
from .protocol import Facts, Highlights, Method, Parameter, Snapshot, Standing, Stepper

MOST_ON_A_PAGE = 100_000
WALKED_NODES = 30
"""Up to three samples are gone through node by node, as long as that takes no more steps."""
FEWEST_TO_JUDGE = 1000
MEMORY_TO_BLAME = 1e8

PARAMETERS = (
    Parameter("samples", 10_000, "how many to draw", in_scenes=(1, MOST_ON_A_PAGE)),
    Parameter("seed", 0, "the same seed gives the same estimate", in_scenes=(0, 10**9)),
)


class Visit(NamedTuple):
    """A walk as far as its node in this `place`."""

    network: Network
    findings: Findings
    walk: Walk
    place: int

    @property
    def number(self) -> int:
        return self.walk.nodes[self.place]

    @property
    def node(self) -> Node:
        return self.network.nodes[self.number]

    @property
    def is_last(self) -> bool:
        return self.place == len(self.walk.nodes) - 1

    @property
    def states(self) -> Ints:
        states, visited = self.walk.before.copy(), self.walk.nodes[: self.place + 1]
        states[visited] = self.walk.after[visited]
        return states

    @property
    def state(self) -> int:
        return int(self.walk.after[self.number])

    def row(self, label: Label) -> tuple[str, Floats]:
        """The row of the node's table that its parents pick, with its name."""
        parents = self.network.structure.parents[self.number]
        given = [self.said(parent, label) for parent in parents]
        name = f"P({label(self.node.name)}{' | ' * bool(given)}{listed(given)})"
        return name, self.node.table[:, *self.walk.after[[*parents]]]

    def said(self, number: int, label: Label) -> str:
        node = self.network.nodes[number]
        return f"{label(node.name)} = {node.states[self.states[number]]}"

    def drawing(self, title: str, chances: Floats, label: Label) -> Working:
        """The states side by side from 0 to 1, and where the random number fell."""
        edges, states = np.append(0, chances.cumsum()), self.node.states

        def row(state: int) -> list[str]:
            span = f"{edges[state]:.4f} to {edges[state + 1]:.4f}" if chances[state] else "none"
            return [states[state], probability(chances[state]), span]

        draw = np.floor(self.walk.draws[self.number] * 1e4) / 1e4
        return [
            Table(title, ["state", "chance", "range"], len(states), row, marked=self.state),
            f"The random number is {draw:.4f}, so {self.said(self.number, label)}.",
        ]


Tell = Callable[[Visit, Label], Working]


class Stop(NamedTuple):
    """Where a step ends: with this many samples counted, and perhaps within one of the walks."""

    drawn: int
    walk: int | None = None
    place: int = 0


@dataclass(frozen=True, eq=False)
class SamplingSnapshot(Snapshot):
    """stops: by step, how many samples there are by then."""

    estimate: Estimate
    visit: Visit | None
    walk_number: int
    stops: list[int]
    introduction: str
    tell: Tell

    @property
    def is_early(self) -> bool:
        return self.estimate.drawn < min(FEWEST_TO_JUDGE, self.stops[-1])

    @property
    def problem(self) -> str:  # type: ignore[override]
        if not (self.estimate.problem and self.estimate.drawn):
            return ""
        return "There are too few samples so far." if self.is_early else self.estimate.problem

    def status(self, standing: Standing, label: Label) -> str:
        if visit := self.visit:
            outcome = ", rejected" * (visit.is_last and visit.walk.rejected)
            return f": sample {self.walk_number + 1}, {visit.said(visit.number, label)}{outcome}"
        found = self.estimate
        worth = f", worth {found.effective:,.0f}" * (found.effective < found.drawn - 0.5)
        return f": {counted(found.drawn, 'sample')}{worth}"

    def highlights(self) -> Highlights:
        if (visit := self.visit) is None:
            culprit = None if self.is_early else self.estimate.culprit
            return Highlights(tags=[] if culprit is None else [(culprit, "the trouble", True)])
        states = [pair for pair in enumerate(visit.states.tolist()) if pair[1] != MISSING]
        word = "rejected" if visit.is_last and visit.walk.rejected else "now"
        waiting = np.flatnonzero(visit.states == MISSING).tolist()
        return Highlights([visit.number], waiting, [(visit.number, word, True)], states)

    def facts(self) -> Facts:
        found = self.estimate
        return {"samples": found.drawn, "kept": found.kept, "effective": round(found.effective, 1)}

    def working(self, label: Label) -> Working:
        if self.visit:
            return self.tell(self.visit, label)
        found = self.estimate
        if not found.drawn:
            return [self.introduction]
        kept = f", of which {found.kept:,} count" * (found.kept < found.drawn)
        worth = f"The effective sample size is {found.effective:,.0f}."
        words = f"{counted(found.drawn, 'sample')}{kept}. {worth}"
        bars = "An error bar holds the truth about 95 times in 100."
        return [words] if found.problem else [words, bars]


class Kind(NamedTuple):
    """What tells one sampler from another."""

    name: str
    phrase: str
    sampler: Callable[..., Sampler]
    introduction: Callable[[Sampler], str]
    tell: Tell
    instead: str

    @property
    def title(self) -> str:
        return self.phrase[0].upper() + self.phrase[1:]

    def method(self) -> Method:
        facts = {"samples": int, "kept": int, "effective": float}
        stepper = partial(SamplingStepper, self)
        return Method(self.name, self.title, self._infer, PARAMETERS, stepper, facts=facts)

    def beliefs(self, network: Network, found: Estimate) -> Beliefs:
        heading = (
            f"Estimated by {self.phrase} "
            f"from {counted(found.drawn, 'sample')} (effective sample size {found.effective:,.0f})"
        )
        errors = None if found.problem else found.errors
        return Beliefs(network, found.flat, None, self.name, True, heading, errors, found.effective)

    def _infer(
        self, network: Network, evidence: Evidence | None, samples: int, seed: int | None
    ) -> Beliefs:
        sampler = self.sampler(network, findings := resolve(network, evidence), samples, seed)
        sampler.advance(samples)
        if not (found := sampler.estimate()).problem:
            return self.beliefs(network, found)
        try:
            if not found.kept:
                require_possible(network, findings, MEMORY_TO_BLAME)
        except ImpossibleEvidence as error:
            raise NothingToSample(error.cause, error.findings) from None
        raise NotConverged(f"{self.title} has no usable estimate. {found.problem}").advising(
            Remedy("samples", None, "to draw more"),
            Remedy("method", self.instead, "to go another way"),
        )


class SamplingStepper(Stepper):
    def __init__(
        self, kind: Kind, network: Network, evidence: Evidence | None, samples: int, seed: int
    ) -> None:
        self._kind = kind
        self._sampler = sampler = kind.sampler(network, resolve(network, evidence), samples, seed)
        self._estimates, self._stops = [sampler.estimate()], [Stop(0)]
        self._walks: list[Walk] = []
        while (
            len(self._walks) < np.clip(WALKED_NODES // max(len(network), 1), 1, 3)
            and sampler.drawn < samples
        ):
            before, walk = sampler.drawn, sampler.walk()
            counts = [before] * (len(walk.nodes) - 1) + [sampler.drawn]
            self._stops += [
                Stop(it, len(self._walks), place)
                for place, it in enumerate(counts[: len(walk.nodes)])
            ]
            self._walks.append(walk)
            self._estimates.append(sampler.estimate())
        rounds = [digit * 10**power for power in range(9) for digit in range(1, 10)]
        totals = {
            -(-it // sampler.unit) * sampler.unit for it in (*rounds, samples) if it <= samples
        }
        self._stops += [
            Stop(it) for it in sorted(totals) if it > sampler.drawn or it == max(totals)
        ]
        self._taken, self._estimate = 0, self._estimates[0]
        self.length = len(self._stops) - 1
        self.nbytes = 8 * (sampler.unit + 4) * int(network.structure.offsets[-1])

    def step(self) -> None:
        self._taken = min(self._taken + 1, len(self._stops) - 1)
        stop = self._stops[self._taken]
        if stop.walk is not None:
            self._estimate = self._estimates[stop.drawn // self._sampler.unit]
        else:
            self._sampler.advance(stop.drawn)
            self._estimate = self._sampler.estimate()

    def copy(self) -> Self:
        twin = copy(self)
        twin._sampler = self._sampler.copy()
        return twin

    def beliefs(self) -> Beliefs:
        return self._kind.beliefs(self._sampler.network, self._estimate)

    def standing(self) -> Standing:
        return Standing(self._taken == self.length, np.inf)

    def snapshot(self) -> SamplingSnapshot:
        sampler, (_, walk, place) = self._sampler, self._stops[self._taken]
        visit = (
            None
            if walk is None
            else Visit(sampler.network, sampler.findings, self._walks[walk], place)
        )
        stops, kind = [stop.drawn for stop in self._stops], self._kind
        return SamplingSnapshot(
            self._estimate, visit, walk or 0, stops, kind.introduction(sampler), kind.tell
        )
