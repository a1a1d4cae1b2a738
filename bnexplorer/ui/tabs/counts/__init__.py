"""The Counts tab: the smoothing of counts, and what it does to tables and to the posterior."""

from dataclasses import replace
from math import isnan
from typing import Any

from ....drawing.diagram import Diagram
from ....engine.classifier import Counts, NaiveBayes, Smoothing
from ....engine.learning import resmoothed
from ....engine.model.network import Network
from ....engine.smoothing import checked_weight
from ....engine.text.figures import percent
from ....engine.text.phrases import counted
from ....formats import write_network
from ....formats.sleipnir import read_fallback
from ....formats.sleipnir.binary import write_models
from ....formats.sleipnir.counts import write_counts
from ....scene import Scene
from ....scene.editing import edited
from ....session.answer import Answer
from ....session.parts import Tab
from ....session.uploads import load_cases, uploaded
from . import views

MOST_CLASSES_NAMED = 4


class CountsTab(Tab):
    name = "counts"
    follows = ("node",)
    styles = ("web/tab.css", "web/chart.css")

    _view = "node"
    _cell = (0, 0)

    @staticmethod
    def is_offered(scene: Scene) -> bool:
        return scene.has_counts

    @staticmethod
    def opens_first(scene: Scene, diagram: Diagram | None) -> bool:
        return not isinstance(scene.model, Network)

    def describe(self, answer: Answer) -> dict[str, Any] | None:
        scene, smoothing = answer.scene, answer.scene.smoothing
        learned = isinstance(scene.model, Network)
        view = "node" if learned else self._view
        contents = {
            "node": lambda: views.describe_node(answer, smoothing, self._cell),
            "posterior": lambda: views.describe_posterior(answer),
            "model": lambda: self._describe_model(scene),
        }
        beliefs = [] if answer.beliefs is None else answer.beliefs[answer.network.names[0]].items()
        beliefs = [(state, value) for state, value in beliefs if not isnan(value)]
        likeliest = dict(sorted(beliefs, key=lambda entry: -entry[1])[:MOST_CLASSES_NAMED])
        return {
            "settled": scene.query.smoothing == self._scene.query.smoothing,
            "hasCounts": not isinstance(scene.model, NaiveBayes),
            "learned": learned,
            "experience": views.experience_of(answer),
            "hasPlain": not learned
            or any(it.counts is not None and it.prior is None for it in answer.uncut),
            "stops": views.STOPS,
            "limit": self._controller.host.upload_limit,
            "alpha": smoothing.alpha,
            "pseudocounts": smoothing.pseudocounts,
            "classes": [[name, percent(it)] for name, it in beliefs if name in likeliest],
            "view": view,
            "content": contents[view](),
        }

    def on_view(self, view: str) -> None:
        self._view = view
        self.redescribe()

    def on_cell(self, value: int, klass: int) -> None:
        self._cell = value, klass
        self.redescribe()

    def on_set(self, gesture: object = None, **settings: Any) -> None:
        self._controller.change(_with(self._scene, **settings), gesture)

    def on_experience(self, cases: float, gesture: object = None) -> None:
        weight = checked_weight(cases, "The experience")
        self._controller.change(_resmoothed(self._scene, self._scene.smoothing, weight), gesture)

    def on_alpha(self, node: str, alpha: float | None) -> None:
        alphas = {**self._scene.smoothing.alphas, node: alpha}
        self.on_set(alphas={name: it for name, it in alphas.items() if it is not None})

    def on_default(self, node: str, state: str | None) -> None:
        self.on_set(defaults={**self._scene.query.smoothing.defaults, node: state})

    def on_fallback(self, filename: str, size: int, content: str) -> None:
        data, scene = uploaded(self._controller, filename, size, content), self._scene
        names = scene.model.names
        self._controller.open(lambda: _with(scene, fallback=read_fallback(data, filename, names)))

    def on_cases(self, filename: str, size: int, content: str) -> None:
        load_cases(self._controller, uploaded(self._controller, filename, size, content), filename)

    def on_suggest(self) -> None:
        scene, cases = self._scene, self._controller.cases
        if cases is None:
            return

        def suggested() -> Scene:
            model = NaiveBayes.from_network(network := scene.network())
            alphas = model.suggest_alphas(cases.matched(network).seen.states[1:].T)
            return _with(scene, alphas={**alphas, **scene.smoothing.alphas})

        self._controller.open(suggested)

    def on_download(self, suffix: str) -> None:
        scene = self._scene
        model = scene.model
        assert isinstance(model, Counts | NaiveBayes)
        if suffix == ".bin":
            self.download(suffix, lambda: write_models(scene.query.smoothing.classifier(model)))
        elif suffix == ".bif":
            self.download(suffix, lambda: write_network(scene.network(), suffix))
        elif isinstance(model, Counts):
            self.download(suffix, lambda: write_counts(model))

    def _describe_model(self, scene: Scene) -> dict[str, Any]:
        smoothing, cases = scene.query.smoothing, self._controller.cases
        return {
            "description": scene.description,
            "rule": smoothing.rule,
            "ownAlphas": len(smoothing.alphas),
            "cases": cases and f"{cases.filename} has {counted(cases.rows, 'case')}.",
            "fallback": views.describe_fallback(scene),
        }


def _with(scene: Scene, **settings: Any) -> Scene:
    smoothing = replace(scene.smoothing, **settings)
    if isinstance(scene.model, Network):
        scene = _resmoothed(scene, smoothing)
    return scene.with_smoothing(smoothing)


def _resmoothed(scene: Scene, smoothing: Smoothing, experience: float | None = None) -> Scene:
    weights = smoothing.alpha, smoothing.pseudocounts, smoothing.alphas, smoothing.rule
    return edited(scene, lambda network: resmoothed(network, *weights, experience))
