"""A scene as an SVG picture, made without a browser."""

from collections.abc import Mapping
from dataclasses import replace

from ..drawing.svg import Contents, picture
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.methods import checked_method
from ..engine.model.evidence import Evidence
from ..scene import Model, Scene
from . import wording
from .solving import Answer, Solver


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
    scene = Scene(model, interventions=do or {}).with_findings(evidence).checked()
    return draw_scene(settled_by(method, scene), theme)


def settled_by(method: str, scene: Scene) -> Scene:
    is_exact = checked_method(method) == "exact"
    return scene.with_method("exact") if is_exact else scene.at_step(0, settle=True)


def draw_scene(scene: Scene, theme: str, memory_limit: float = DEFAULT_MEMORY_LIMIT) -> str:
    bare = replace(scene, focus=None, baseline=None, explain=False, tab="closed")
    answer = Solver(memory_limit).solve(bare)
    if answer.impossible:
        raise answer.impossible
    return picture(answer.diagram, _contents(answer), theme)


def _contents(answer: Answer) -> Contents:
    findings = answer.findings
    return Contents(
        answer.network,
        answer.beliefs,
        findings.observed,
        answer.question.forced,
        findings.likelihoods,
        wording.status(answer),
    )
