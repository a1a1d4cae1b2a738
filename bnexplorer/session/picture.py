"""A scene as an SVG picture, made without a browser."""

from collections.abc import Mapping

from ..drawing.svg import picture
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.methods import METHODS
from ..engine.model.evidence import Evidence
from ..scene import Model, Scene
from . import wording
from .marks import marks_of, wedges_of
from .solver import Solver


def draw(
    model: Model,
    evidence: Evidence | None = None,
    method: str = "exact",
    *,
    do: Mapping[str, str] | None = None,
    theme: str = "light",
) -> str:
    """The whole network with its beliefs, as the text of an SVG file.

    Its caption says where the beliefs come from, and whether they are approximate.
    """
    scene = Scene(model).changed(interventions=do or {}).with_findings(evidence).checked()
    return draw_scene(settled_by(method, scene), theme)


def settled_by(method: str, scene: Scene) -> Scene:
    scene = scene.with_method(method)
    return scene.at_step(0, settle=True) if METHODS[method].stepper else scene


def draw_scene(scene: Scene, theme: str, solver: Solver | None = None) -> str:
    """All that the page shows on the graph, for the whole network."""
    answer = (solver or Solver(DEFAULT_MEMORY_LIMIT)).solve(scene.changed(focus=None))
    if answer.impossible:
        raise answer.impossible
    marks = marks_of(answer), wedges_of(answer)
    return picture(answer.uncut, answer.diagram, *marks, wording.status(answer), theme)
