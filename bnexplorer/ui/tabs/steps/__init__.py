"""The Steps tab: the working of a method that shows it, and that method's settings."""

from typing import Any

from ....engine.methods import METHODS
from ....engine.methods.elimination import EliminationSnapshot
from ....engine.methods.junction import JunctionSnapshot
from ....engine.methods.particles import ParticleSnapshot
from ....engine.methods.sampling import SamplingSnapshot
from ....engine.text.tables import Working
from ....scene import Scene
from ....scene.parts import Picking
from ....session.answer import Answer, Keep
from ..tables import WorkingTab, node_choices
from .race import Race


class StepsTab(WorkingTab):
    """It takes the place of Convergence."""

    name = "steps"
    follows = ("node",)
    styles = ("web/tab.css", "web/chart.css")

    @staticmethod
    def is_offered(scene: Scene) -> bool:
        return bool(METHODS[scene.run.method].facts)

    @staticmethod
    def picked(scene: Scene, node: str) -> Scene | None:
        if "targets" not in METHODS[scene.run.method].settings({}):
            return None
        key = scene.view.picking
        return _listing(scene, key, node, node not in scene.run.settings[key])

    @staticmethod
    def work(answer: Answer, keep: Keep) -> Any:
        snapshot, settings = answer.moment and answer.moment.snapshot, answer.scene.run.settings
        if not isinstance(snapshot, SamplingSnapshot):
            return None
        race = keep((answer.inquiry, settings), lambda: Race(answer.inquiry, settings))
        return race.chart(snapshot.estimate.drawn, answer.method.name)

    def describe(self, answer: Answer) -> dict[str, Any]:
        scene, moment = answer.scene, answer.moment
        shown = {"title": answer.method.title, "pace": scene.view.pace}
        if moment is None or not answer.method.facts:
            return shown | {
                "working": self.working(["This method has no steps to show here."], None)
            }
        snapshot, settings = moment.snapshot, answer.method.settings(scene.run.settings)
        working = _selection(answer) or snapshot.working(answer.label)
        shown |= {
            "step": moment.step,
            "problem": answer.problem,
            "working": self.working(working, (moment, scene.view.clique)),
        }
        if isinstance(snapshot, ParticleSnapshot):
            stops = [{"samples": 10**power, "step": None} for power in range(2, 6)]
            return shown | {
                "sampling": {"seed": settings["seed"], "drawn": snapshot.count, "stops": stops}
            }
        if isinstance(snapshot, SamplingSnapshot):
            return shown | {"sampling": _sampling(snapshot, settings), "chart": answer.work}
        ordering = {
            "order": node_choices(answer, settings["order"]),
            "heuristic": settings["heuristic"],
        }
        if isinstance(snapshot, EliminationSnapshot):
            targets = [answer.network.names[node] for node in snapshot.run.targets]
            ordering |= {"targets": node_choices(answer, targets), "picking": scene.view.picking}
        return shown | {"ordering": ordering}

    def on_list(self, setting: Picking, node: str, wanted: bool) -> None:
        scene, answer = self._scene, self._controller.answer
        snapshot = answer.moment.snapshot if answer and answer.moment else None
        if isinstance(snapshot, EliminationSnapshot) and not scene.run.settings["targets"]:
            names = snapshot.run.network.names
            scene = scene.changed(targets=tuple(names[it] for it in snapshot.run.targets))
        self._controller.pause_at(_listing(scene, setting, node, wanted))

    def on_picking(self, picking: Picking) -> None:
        self._controller.show(self._scene.changed(picking=picking))

    def on_heuristic(self, heuristic: str) -> None:
        self._controller.pause_at(self._scene.asking(heuristic=heuristic))

    def on_seed(self) -> None:
        scene = self._scene
        self._controller.pause_at(scene.changed(seed=scene.run.settings["seed"] + 1))

    def on_samples(self, samples: int) -> None:
        self._controller.pause_at(self._scene.changed(samples=samples).at_step(0, settle=True))

    def on_go(self, step: int) -> None:
        self._controller.pause_at(self._scene.at_step(step))

    def on_pace(self, pace: float) -> None:
        self._controller.show(self._scene.changed(pace=pace))


def _listing(scene: Scene, setting: str, node: str, wanted: bool) -> Scene:
    """A node is in the query or in the order, and not in both."""
    lists = {key: tuple(n for n in it if n != node) for key, it in scene.run.node_lists.items()}
    lists[setting] += (node,) * wanted
    return scene.asking(**lists)


def _selection(answer: Answer) -> Working:
    snapshot, clique = answer.moment and answer.moment.snapshot, answer.scene.view.clique
    if (
        isinstance(snapshot, JunctionSnapshot)
        and clique is not None
        and 0 <= clique < len(snapshot.tables)
    ):
        return snapshot.clique_working(clique, answer.label)
    return []


def _sampling(snapshot: SamplingSnapshot, settings: dict[str, Any]) -> dict[str, Any]:
    last_steps = {drawn: step for step, drawn in enumerate(snapshot.stops)}
    rounds = [10**power for power in range(1, 6)]
    return {
        "seed": settings["seed"],
        "drawn": snapshot.estimate.drawn,
        "stops": [
            {"samples": it, "step": last_steps.get(it)}
            for it in rounds
            if it in last_steps or it > snapshot.stops[-1]
        ],
    }
