"""From a scene to its answer, repeating only what a change has undone."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ...drawing.diagram import Diagram, diagram
from ...drawing.layout import SCREEN, Room
from ...engine.analysis.independence import markov_blanket, paths, separated_from
from ...engine.analysis.influence import sensitivity
from ...engine.arrays import Floats
from ...engine.errors import ImpossibleEvidence, TooLarge
from ...engine.loopy import LoopyBP
from ...engine.loopy.workings import Workings
from ...engine.model.edits import set_entry
from ...engine.model.network import Network
from ...scene import Scene
from .answer import Answer, ArcWorkings, Independence, Inference
from .question import Question
from .timeline import Moment, Timeline

MEMORY_LIMIT = 500_000_000
"""Bytes for one exact query: less than the library allows, because visitors share a server."""

MOST_NODES = 5000
PATHS_LISTED = 8
SENSITIVITY_POINTS = (1 - np.cos(np.linspace(0, np.pi, 61))) / 2
PANEL_WIDTH = 350

_Result = TypeVar("_Result")


class Solver:
    """Answers one visitor's scenes, from any thread."""

    def __init__(self, memory_limit: float = MEMORY_LIMIT) -> None:
        self._memory_limit = memory_limit
        self._lock = Lock()
        self._results: dict[str, tuple[object, Any]] = {}

    def fresh(self) -> "Solver":
        """A solver with the same limit, to try another model while this one goes on working."""
        return Solver(self._memory_limit)

    def solve(self, scene: Scene) -> Answer:
        with self._lock:
            uncut = self._network(scene)
            answer = Answer(
                **vars(self._infer(scene)),
                scene=scene,
                uncut=uncut,
                diagram=self._diagram(scene, uncut),
            )
            return replace(answer, **self._on_request(answer))

    def _kept(self, name: str, key: object, compute: Callable[[], _Result]) -> _Result:
        """The last result so named, unless its key has changed."""
        if name not in self._results or self._results[name][0] != key:
            self._results[name] = key, compute()
        return self._results[name][1]

    def _network(self, scene: Scene) -> Network:
        return drawable(self._kept("network", (scene.model, scene.smoothing), scene.network))

    def _diagram(self, scene: Scene, network: Network) -> Diagram:
        part = scene.focus, scene.reach, _room(scene)
        tidy = self._kept("tidy", (_looks(network), part), lambda: diagram(network, *part))
        if scene.focus or not scene.positions:
            return tidy
        corners = {network.index(name): corner for name, corner in scene.positions.items()}
        return self._kept("moved", (tidy, corners), lambda: tidy.moved(corners))

    def _infer(self, scene: Scene) -> Inference:
        asked = self._network(scene), scene.findings, scene.interventions
        question = self._kept("question", asked, lambda: Question(*asked, self._memory_limit))
        if question.impossible or (scene.method == "exact" and question.exact is not None):
            return Inference(question, None, question.impossible)
        # In place of an exact answer that is too large comes a full run of loopy BP.
        scene = scene if scene.method == "loopy" else scene.at_step(0, settle=True)
        settings = question, scene.damping, scene.schedule
        goal = settings, scene.step, scene.sent, scene.settle, scene.unit
        try:
            return Inference(
                question, self._kept("moment", goal, lambda: self._go(scene, *settings)), None
            )
        except ImpossibleEvidence as error:
            return Inference(question, None, error)

    def _go(self, scene: Scene, question: Question, damping: float, schedule: str) -> Moment:
        def start() -> Timeline:
            loopy = LoopyBP(question.network, question.evidence, damping, schedule)
            return Timeline(loopy, question.exact)

        timeline = self._kept("timeline", (question, damping, schedule), start)
        if scene.settle:
            return timeline.moment(timeline.settled_step(scene.step), 0, by_message=False)
        return timeline.moment(scene.step, scene.sent, by_message=scene.unit == "message")

    def _on_request(self, answer: Answer) -> dict[str, Any]:
        scene, question, node = answer.scene, answer.question, answer.scene.selected
        found: dict[str, Any] = {}
        if pinned := scene.baseline:
            found["baseline"] = self._kept("baseline", pinned, lambda: self.fresh()._infer(pinned))
        if scene.explain:
            found["explanation"] = question.explanation
        lens = scene.lens if node and answer.tab == "node" else None
        if node and lens == "influence":
            found["influence"] = question.influence(node)
        if node and lens == "independence":
            asked = question, node, scene.other
            found["independence"] = self._kept("paths", asked, lambda: _independence(*asked))
        if answer.moment and answer.tab == "node" and (scene.arc or lens == "messages"):
            found["workings"] = _workings(answer, answer.moment)
        if node and scene.entry and answer.tab == "edit" and question.exact is not None:
            found["sensitivity"] = self._sensitivity(answer, node, *scene.entry)
        return found

    def _sensitivity(self, answer: Answer, node: str, row: int, state: int) -> Floats | None:
        scene = answer.scene
        if len(answer.uncut[node].states) < 2:
            return None
        return sensitivity(
            lambda x: set_entry(answer.uncut, node, row, state, x).do(scene.interventions),
            scene.other or node,
            scene.findings,
            SENSITIVITY_POINTS,
            self._memory_limit,
        )


def drawable(network: Network) -> Network:
    if len(network) > MOST_NODES:
        raise TooLarge(
            f"A picture holds up to {MOST_NODES:,} nodes, and this model has "
            f"{len(network):,}. Queries and scores have no such limit."
        )
    return network


def _looks(network: Network) -> object:
    """All that a diagram and its cards depend on."""
    return [(node.name, node.title, node.states, node.parents, node.position) for node in network]


def _room(scene: Scene) -> Room:
    """What the panels that are usually open leave. It ignores those that are, so no card jumps."""
    panels = 2 if scene.lesson else bool(scene.focus or scene.has_counts_tab)
    return SCREEN[0] - panels * PANEL_WIDTH, SCREEN[1]


def _independence(question: Question, node: str, other: str | None) -> Independence:
    network = question.network
    given, soft = question.conditions(node, other)
    between = paths(network, node, other, given, soft, PATHS_LISTED) if other else []
    separated = separated_from(network, node, given, soft)
    return Independence(separated, markov_blanket(network, node), between)


def _workings(answer: Answer, moment: Moment) -> Workings | ArcWorkings | None:
    def of(name: str) -> Workings:
        workings = Workings(moment.messages, answer.findings, name)
        workings.pi_sums  # noqa: B018 (slow for a large table, so not left to the event loop)
        return workings

    if answer.scene.arc is None:
        return of(answer.scene.selected or "")
    parent, child = answer.scene.arc
    if child in answer.scene.interventions:
        return None
    below = Workings(moment.messages, answer.findings, child)
    return ArcWorkings(of(parent), below, below.lambda_sums(parent))
