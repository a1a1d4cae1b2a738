"""Particle filtering on an unrolled dynamic network, a slice a step."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument, TooLarge
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence, checked_evidence, resolve
from ..model.network import Network
from ..text.figures import factor
from ..text.tables import Label, Working
from .elimination import only_observed
from .protocol import Facts, Method, Snapshot, Standing, Stepper
from .sampling import PARAMETERS

if TYPE_CHECKING:
    from ..temporal.particles import Cloud

NAME = "particles"
MEMORY_TO_COMPARE = 1e8
_INTRODUCTION = (
    "Each particle is a guess at the present slice. A step draws the next slice for each, weighs "
    "it by the findings there, and then copies the heavy ones in place of the light ones. Beliefs "
    "are filtered: they use no later finding."
)


@dataclass(frozen=True, eq=False)
class ParticleSnapshot(Snapshot):
    cloud: "Cloud | None"
    count: int
    taken: int
    filtered: Beliefs | None

    @property
    def slice(self) -> int:  # type: ignore[override]
        return max(self.taken - 1, 0)

    @property
    def problem(self) -> str:  # type: ignore[override]
        return self.cloud.problem if self.cloud else ""

    def reference(self, exact: Beliefs | None) -> Beliefs | None:
        return self.filtered

    def status(self, standing: Standing, label: Label) -> str:
        worth = f", worth {self.cloud.effective:,.0f}" if self.cloud else ""
        return f": slice {self.slice}" * bool(self.cloud) + f", {self.count:,} particles{worth}"

    def facts(self) -> Facts:
        return {
            "samples": self.count,
            "effective": round(self.cloud.effective, 1) if self.cloud else 0.0,
        }

    def working(self, label: Label) -> Working:
        if self.cloud is None:
            return [_INTRODUCTION]
        return [
            f"{self.count:,} particles were drawn into slice {self.slice}. Their mean weight is "
            f"{factor(self.cloud.log_chance)}, which estimates the chance of its findings given "
            "the earlier ones.",
            f"The weights are worth {self.cloud.effective:,.0f} equal ones. Resampling makes them "
            "equal again.",
        ]


class ParticleStepper(Stepper):
    def __init__(
        self, network: Network, evidence: Evidence | None, samples: int, seed: int
    ) -> None:
        from ..temporal.particles import Particles  # most visits never need them
        from ..temporal.tracking import Tracker, by_slice, stretch_of

        if not _is_for(network):
            raise InvalidArgument("Particles filter a dynamic network, without decisions or do().")
        self._network, self._model = network, network.rolled
        tracker = Tracker(self._model, memory_limit=MEMORY_TO_COMPARE)
        self._graph = tracker.graph
        self.length = count = self._model.slices
        findings = by_slice(self._model, checked_evidence(evidence), count)
        self._stretch = tracker.prepared(stretch_of(self._graph, findings))
        self._particles = Particles(tracker.slices, samples, seed)
        self._flat = only_observed(network, resolve(network, evidence))
        self._errors, self._exact = np.zeros_like(self._flat), None
        with suppress(TooLarge):
            self._exact = np.hstack([*tracker.track(self._stretch).values()])
        self._taken = 0
        self._cloud: Cloud | None = None
        self._filtered = self._flat
        self.nbytes = 8 * self._particles.count * len(tracker.slices.after) + 3 * self._flat.nbytes

    def step(self) -> None:
        if (index := self._taken) == self.length:
            return
        cloud = self._cloud = self._particles.step(self._stretch.part(slice(index, index + 1)))
        self._flat, self._errors = (
            self._put(self._flat, cloud.flat),
            self._put(self._errors, cloud.errors),
        )
        if self._exact is not None:
            self._filtered = self._put(self._filtered, self._exact[index])
        self._taken += 1

    def copy(self) -> Self:
        twin = copy(self)
        twin._particles = self._particles.copy()
        return twin

    def beliefs(self) -> Beliefs:
        errors = None if self._cloud and self._cloud.problem else self._errors
        return Beliefs(self._network, self._flat, None, NAME, True, "Filtered by particles", errors)

    def standing(self) -> Standing:
        return Standing(self._taken == self.length, np.inf)

    def snapshot(self) -> ParticleSnapshot:
        exact = replace(self.beliefs(), flat=self._filtered, errors=None, approximate=False)
        known = None if self._exact is None else exact
        return ParticleSnapshot(self._cloud, self._particles.count, self._taken, known)

    def _put(self, flat: Floats, own: Floats) -> Floats:
        """A copy, with the numbers of the present slice."""
        flat, network = flat.copy(), self._network
        for name, span in zip(self._graph.names, self._graph.structure.spans, strict=True):
            number = network.index(self._model.named(name, self._taken))
            flat[network.structure.spans[number]] = own[span]
        return flat


def _is_for(network: Network) -> bool:
    return bool(network.rolled and not network.rolled.has_decisions)


def _infer(*_: Any, **__: Any) -> NoReturn:
    raise InvalidArgument(
        'Particles filter over time. Call track(model, findings, method="particles"), or run '
        "`bnexplorer track`."
    )


METHOD = Method(
    NAME,
    "Particle filter",
    _infer,
    PARAMETERS,
    ParticleStepper,
    facts={"samples": int, "effective": float},
    is_for=_is_for,
)
