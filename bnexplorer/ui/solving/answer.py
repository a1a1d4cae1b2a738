"""A scene and what follows from it. Views show one answer, so they always agree."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...drawing.cards import label
from ...drawing.diagram import Diagram
from ...engine.analysis.independence import Path, nearest_loop
from ...engine.arrays import Floats
from ...engine.errors import ImpossibleEvidence
from ...engine.loopy.workings import Sum, Workings
from ...engine.model.beliefs import Beliefs
from ...engine.model.evidence import Findings
from ...engine.model.network import Network
from ...scene import Scene, Tab
from .question import Explanation, Influence, Question
from .timeline import Moment

NEGLIGIBLE_ERROR = 1e-6
ROOMY_SCALE = 1.0


class Independence(NamedTuple):
    """Of the selected node. `paths` lead to the other node of the pair, if there is one."""

    separated: list[str]
    blanket: list[str]
    paths: list[Path]


class ArcWorkings(NamedTuple):
    parent: Workings
    child: Workings
    lambda_sums: list[Sum]


class Error(NamedTuple):
    """Where loopy BP is furthest from the exact beliefs."""

    size: float
    node: str


@dataclass(frozen=True, eq=False)
class Inference:
    """moment: where loopy BP stands, if the beliefs are its."""

    question: Question
    moment: Moment | None
    impossible: ImpossibleEvidence | None

    @property
    def beliefs(self) -> Beliefs | None:
        return self.moment.beliefs if self.moment else self.exact

    @property
    def exact(self) -> Beliefs | None:
        """Whatever the method, where they can be had."""
        return self.question.exact


@dataclass(frozen=True, eq=False)
class Answer(Inference):
    """uncut: the network without the interventions.

    The fields from `baseline` on are worked out only while the scene shows them.
    """

    scene: Scene
    uncut: Network
    diagram: Diagram
    baseline: Inference | None = None
    explanation: Explanation | None = None
    influence: Influence | None = None
    independence: Independence | None = None
    workings: Workings | ArcWorkings | None = None
    sensitivity: Floats | None = None

    @property
    def network(self) -> Network:
        return self.question.network

    @property
    def findings(self) -> Findings:
        return self.question.findings

    @property
    def too_large(self) -> bool:
        return self.question.too_large

    @property
    def approximate(self) -> bool:
        return self.scene.method == "loopy" or self.too_large

    @property
    def step(self) -> int:
        return self.moment.step if self.moment else self.scene.step

    @property
    def converged(self) -> bool:
        return self.moment is not None and self.moment.convergence.status == "converged"

    @property
    def tab(self) -> Tab:
        """Until one is chosen, the side panel is open only beside a graph with room to spare."""
        scene = self.scene
        if isinstance(scene.model, Network):
            first: Tab = "node" if self.diagram.scale >= ROOMY_SCALE or scene.focus else "closed"
            return (
                scene.tab
                if scene.tab and (scene.tab != "counts" or scene.has_counts_tab)
                else first
            )
        return scene.tab or "counts"

    @cached_property
    def error(self) -> Error | None:
        """None where there is nothing to compare, or no difference to speak of."""
        if self.moment is None or self.exact is None:
            return None
        errors = abs(self.moment.beliefs.flat - self.exact.flat)
        if errors.max(initial=0) < NEGLIGIBLE_ERROR:
            return None
        node = np.searchsorted(self.network.structure.offsets, errors.argmax(), side="right") - 1
        return Error(float(errors.max()), self.network.names[node])

    @cached_property
    def loop(self) -> list[str]:
        """The loop nearest to the worst error, once loopy BP has settled on a wrong answer."""
        return nearest_loop(self.network, self.error.node) if self.converged and self.error else []

    def label(self, name: str) -> str:
        return label(self.network[name])
