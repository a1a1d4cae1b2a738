"""From a scene to its answer, repeating only what a change has undone."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import blake2s
from threading import Lock
from typing import Any, TypeVar

from ..drawing.diagram import Diagram, diagram
from ..drawing.layout import SCREEN, Room
from ..engine.errors import ImpossibleEvidence, TooLarge
from ..engine.methods import METHODS
from ..engine.model.moments import has_mean
from ..engine.model.network import Network
from ..scene import Scene
from .answer import Answer, Inference, TabNeeds
from .inquiry import Inquiry
from .timeline import Moment, Timeline

MEMORY_LIMIT = 500_000_000
"""Bytes for one exact query: less than the library allows, because visitors share a server."""

MOST_NODES = 5000
PANEL_WIDTH = 350
STRIP_HEIGHT = 100

_Result = TypeVar("_Result")


class Solver:
    """Answers one visitor's scenes, from any thread. The first of `tabs` opens for a selection."""

    def __init__(
        self,
        memory_limit: float = MEMORY_LIMIT,
        tabs: Sequence[type[TabNeeds]] = (),
        prepared: Mapping[str, Diagram] | None = None,
    ) -> None:
        """`prepared` has diagrams by their `diagram_name`, which then need no laying out."""
        self._memory_limit, self.tabs, self._prepared = memory_limit, tabs, prepared
        self._lock = Lock()
        self._results: dict[str, tuple[object, Any]] = {}

    def fresh(self) -> "Solver":
        """To try another model while this one goes on working."""
        return Solver(self._memory_limit, self.tabs, self._prepared)

    def solve(self, scene: Scene) -> Answer:
        with self._lock:
            uncut, inference, pinned = self._network(scene), self._infer(scene), scene.baseline
            drawn = self._diagram(scene.changed(slice=inference.slice(scene)), uncut)
            if choices := inference.inquiry.choices:
                selected = [scene.view.selected] if scene.view.selected else []
                choices.prepare([*selected, *(uncut.names[node] for node in drawn.boxes)])
            answer = Answer(
                **vars(inference),
                scene=scene,
                uncut=uncut,
                diagram=drawn,
                tab=self._open_tab(scene, drawn),
                baseline=self._kept("baseline", pinned, lambda: self.fresh()._infer(pinned))
                if pinned
                else None,
                explanation=inference.inquiry.explanation if scene.view.explain else None,
            )
            keep = partial(self._kept, f"tab {answer.tab.name}")
            return replace(answer, work=answer.tab.work(answer, keep))

    def selecting(self, scene: Scene, node: str | None, arc: tuple[str, str] | None) -> Scene:
        """With a tab open that shows the selection."""
        kind = "arc" if arc else "node" if node is not None else None
        is_shown = kind in (None, *self._open_tab(scene, None).follows) or not self.tabs
        return scene.selecting(node, arc).changed(
            tab=scene.view.tab if is_shown else self.tabs[0].name
        )

    def picking(self, scene: Scene, node: str) -> Scene | None:
        """What a click on a card's title does, if the open tab has a use for it."""
        return self._open_tab(scene, None).picked(scene, node)

    def _open_tab(self, scene: Scene, drawn: Diagram | None) -> type[TabNeeds]:
        offered: list[type[TabNeeds]] = [
            TabNeeds,
            *(tab for tab in self.tabs if tab.is_offered(scene)),
        ]
        chosen = [tab for tab in offered if tab.name == scene.view.tab]
        return [*chosen, *(tab for tab in offered if tab.opens_first(scene, drawn)), TabNeeds][0]

    def _kept(self, name: str, key: object, compute: Callable[[], _Result]) -> _Result:
        """The last result so named, unless its key has changed."""
        if name not in self._results or self._results[name][0] != key:
            self._results[name] = key, compute()
        return self._results[name][1]

    def _network(self, scene: Scene) -> Network:
        key = (
            scene.model,
            scene.query.smoothing,
            isinstance(scene.model, Network) and scene.model.recipe,
        )
        return self._kept("network", key, lambda: drawable(scene))

    def _diagram(self, scene: Scene, network: Network) -> Diagram:
        def lay_out() -> Diagram:
            ready = self._prepared and self._prepared.get(diagram_name(scene, network))
            return ready or tidy_diagram(scene, network)

        tidy = self._kept("tidy", (_looks(network), _part(scene)), lay_out)
        if scene.view.focus or scene.dynamic or not scene.view.positions:
            return tidy
        corners = {network.index(name): corner for name, corner in scene.view.positions.items()}
        return self._kept("moved", (tidy, corners), lambda: tidy.moved(corners))

    def _infer(self, scene: Scene) -> Inference:
        network: Any = self._network(scene)
        ask: Any = Inquiry.deciding if scene.has_decisions else Inquiry
        asked = (
            scene.flat() if scene.has_decisions else network,
            scene.findings,
            scene.interventions,
        )
        inquiry = self._kept("inquiry", asked, lambda: ask(*asked, self._memory_limit))
        if inquiry.too_large and not METHODS[scene.run.method].stepper:
            scene = scene.at_step(0, settle=True)
        method = METHODS[scene.run.method]
        if inquiry.impossible or not method.stepper:
            return Inference(inquiry, method, None, inquiry.impossible)
        try:
            goal = inquiry, scene.run, scene.view.unit
            moment = self._kept("moment", goal, lambda: self._go(scene, inquiry))
        except ImpossibleEvidence as error:
            return Inference(inquiry, method, None, error)
        return Inference(inquiry, method, moment, None)

    def _go(self, scene: Scene, inquiry: Inquiry) -> Moment:
        run = scene.run

        def start() -> Timeline:
            return Timeline(inquiry.start(run.method, run.settings), inquiry.exact)

        timeline = self._kept("timeline", (inquiry, run.method, run.settings), start)
        if run.settle:
            return timeline.moment(timeline.settled_step(run.step), 0, by_part=False)
        return timeline.moment(run.step, run.sent, by_part=scene.view.unit == "message")


def drawable(scene: Scene) -> Network:
    model = scene.dynamic
    count = model and len(model.static) + model.slices * (len(model) - len(model.static))
    network = None if count and count > MOST_NODES else scene.network()
    if network is None or len(network) > MOST_NODES:
        raise TooLarge(
            f"A picture holds up to {MOST_NODES:,} nodes, and this model has "
            f"{len(network) if network else count:,}{' in all its slices' * bool(model)}. "
            "Queries and scores have no such limit."
        )
    return network


def tidy_diagram(scene: Scene, network: Network) -> Diagram:
    return diagram(network, *_part(scene))


def diagram_name(scene: Scene, network: Network) -> str:
    """The same on any computer."""
    return blake2s(json.dumps([_looks(network), _part(scene)]).encode()).hexdigest()


def _part(scene: Scene) -> tuple[str | None, int, Room, tuple[int, ...] | None]:
    model, view, shown = scene.dynamic, scene.view, None
    if model and not view.unrolled:
        shown = tuple(
            sorted(scene.network().indices(model.named(it, view.slice) for it in model.names))
        )
    return view.focus, view.reach, _room(scene), shown


def _looks(network: Network) -> object:
    """All that a diagram and its cards depend on."""
    return [(it.name, it.title, it.states, it.parents, it.position, has_mean(it)) for it in network]


def _room(scene: Scene) -> Room:
    """What the panels that are usually open leave. It ignores those that are, so no card jumps."""
    panels = 2 if scene.view.lesson else bool(scene.view.focus or scene.has_counts or scene.dynamic)
    return SCREEN[0] - panels * PANEL_WIDTH, SCREEN[1] - STRIP_HEIGHT * bool(scene.dynamic)
