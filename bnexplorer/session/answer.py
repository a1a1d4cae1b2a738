"""A scene and what follows from it. All parts show one answer, so they always agree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..drawing.cards import label
from ..drawing.diagram import Diagram
from ..drawing.graphs import nearest_loop
from ..engine.errors import ImpossibleEvidence
from ..engine.methods import METHODS
from ..engine.methods.protocol import Method
from ..engine.model.beliefs import Beliefs
from ..engine.model.evidence import Findings
from ..engine.model.network import Network
from ..scene import Scene
from .choices import Outlook
from .inquiry import Explanation, Inquiry
from .timeline import Moment

NEGLIGIBLE_ERROR = 1e-6

Keep = Callable[[object, Callable[[], Any]], Any]
"""Gives the last result again while its key stays the same."""


class Emphasis(NamedTuple):
    """On the graph: faded nodes, arcs traced in a tone, and tags of (node, words, tone).

    hidden: arcs that are not drawn. ghosts: dashed lines of (parent, child, tone) for absent ones.
    toned: arcs with a tone of their own. tinted: cards, each with its tone.
    """

    dimmed: Sequence[str] = ()
    traced: Sequence[Sequence[str]] = ()
    tone: str = "accent"
    tags: Sequence[tuple[str, str, str]] = ()
    hidden: Sequence[tuple[str, str]] = ()
    ghosts: Sequence[tuple[str, str, str]] = ()
    toned: Sequence[tuple[str, str, str]] = ()
    tinted: Sequence[tuple[str, str]] = ()


class TabNeeds:
    """What a tab of the side panel declares. This class itself stands for the closed panel.

    follows: the selections that it shows, so that they open no other tab.
    edits: whether the graph can be edited while it is open.
    """

    name: ClassVar[str] = "closed"
    follows: ClassVar[tuple[str, ...]] = ()
    edits: ClassVar[bool] = False

    @staticmethod
    def is_offered(scene: Scene) -> bool:
        return True

    @staticmethod
    def opens_first(scene: Scene, diagram: Diagram | None) -> bool:
        """Until a tab is chosen."""
        return False

    @staticmethod
    def work(answer: "Answer", keep: Keep) -> Any:
        """Slow work that is done with each answer while the tab is open, as `answer.work`."""

    @staticmethod
    def picked(scene: Scene, node: str) -> Scene | None:
        """After a click on a card's title, if that is to do more than select it."""
        return None

    @staticmethod
    def emphasis(answer: "Answer") -> Emphasis | None:
        return None


class WorstError(NamedTuple):
    """Where the beliefs are furthest from the exact ones."""

    size: float
    node: str


@dataclass(frozen=True, eq=False)
class Inference:
    """moment: where the method stands, if it takes steps."""

    inquiry: Inquiry
    method: Method
    moment: Moment | None
    impossible: ImpossibleEvidence | None

    @property
    def beliefs(self) -> Beliefs | None:
        return self.moment.beliefs if self.moment else self.exact

    @property
    def exact(self) -> Beliefs | None:
        """Whatever the method, where they can be had."""
        exact = self.inquiry.exact
        return self.moment.snapshot.reference(exact) if self.moment else exact

    def slice(self, scene: Scene) -> int:
        """The one on show."""
        own = self.moment.snapshot.slice if self.moment else None
        return scene.view.slice if own is None else own


@dataclass(frozen=True, eq=False)
class Answer(Inference):
    """uncut: the network without the interventions. work: what the open tab asked for."""

    scene: Scene
    uncut: Network
    diagram: Diagram
    tab: type[TabNeeds]
    baseline: Inference | None
    explanation: Explanation | None
    work: Any = None

    @property
    def network(self) -> Network:
        return self.inquiry.network

    @property
    def findings(self) -> Findings:
        return self.inquiry.findings

    @property
    def too_large(self) -> bool:
        return self.inquiry.too_large

    @property
    def approximate(self) -> bool:
        return self.method.stepper is not None and not (self.method.is_exact and self.finished)

    @property
    def problem(self) -> str:
        """Why the beliefs that are shown are no answer, if they are none."""
        return self.moment.snapshot.problem if self.moment else ""

    @property
    def has_beliefs(self) -> bool:
        """Beyond the findings themselves. A method's first steps may give none."""
        if self.beliefs is None:
            return False
        is_unknown = np.isnan(self.beliefs.flat[self.network.structure.offsets[:-1]])
        return not is_unknown.any() or int((~is_unknown).sum()) > len(self.findings.observed)

    @property
    def step(self) -> int:
        return self.moment.step if self.moment else self.scene.step

    @cached_property
    def parts(self) -> int:
        """In one step of the method, or of the one that Step would switch to."""
        if self.moment:
            return self.moment.parts
        run = self.scene.at_step(0).run
        return METHODS[run.method].start(self.network, None, run.settings).parts

    @property
    def finished(self) -> bool:
        return self.moment is not None and self.moment.standing.finished

    @cached_property
    def pinned(self) -> Beliefs | None:
        """The baseline's beliefs. They are NaN for nodes that were added or given other states."""
        if not (then := self.baseline and self.baseline.beliefs):
            return None
        flat = np.full(self.network.structure.offsets[-1], np.nan)
        for node, span in zip(self.network, self.network.structure.spans, strict=True):
            if node.name in then and then[node.name].node.states == node.states:
                flat[span] = then[node.name]
        return replace(then, network=self.network, flat=flat)

    @cached_property
    def error(self) -> WorstError | None:
        """None where there is nothing to compare, or no difference to speak of."""
        if self.moment is None or self.exact is None:
            return None
        errors = np.nan_to_num(abs(self.moment.beliefs.flat - self.exact.flat))
        if errors.max(initial=0) < NEGLIGIBLE_ERROR:
            return None
        node = np.searchsorted(self.network.structure.offsets, errors.argmax(), side="right") - 1
        return WorstError(float(errors.max()), self.network.names[node])

    @cached_property
    def loop(self) -> list[str]:
        """The one nearest to the worst error, where a loop is to blame for a wrong answer."""
        if not (self.moment and self.moment.snapshot.blames_loops and self.finished and self.error):
            return []
        network = self.network
        loop = nearest_loop(network.structure, network.index(self.error.node))
        return [network.names[node] for node in loop]

    @property
    def corners(self) -> dict[str, tuple[float, float]]:
        return self.diagram.corners(self.uncut)

    @property
    def choices(self) -> Outlook | None:
        return self.inquiry.choices

    def label(self, name: str) -> str:
        return label(self.network[name])
