"""Scenes to and from their entries."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeVar

import msgspec

from ...engine.analysis.scenarios import Scenario
from ...engine.classifier import Smoothing
from ...engine.errors import BNExplorerError, FormatError
from ...engine.model.evidence import RuledOut
from ...scene import AnyNetwork, Finding, Model, Scene
from ...scene.lessons import Bookmark, bookmark
from ..samples import find_sample
from .models import model_entry, model_from
from .schema import (
    VERSION,
    BaselineEntry,
    ModelEntry,
    QueryEntry,
    RuledOutEntry,
    SceneEntry,
    SmoothingEntry,
)

_Shape = TypeVar("_Shape")

Bulk = Callable[[Model | str], Any]
"""Gives the entry of a model or of a lesson's text, or something to stand for it."""


def in_full(part: Model | str) -> Any:
    return part if isinstance(part, str) else msgspec.to_builtins(model_entry(part))


def shaped(entries: dict[str, Any], shape: type[_Shape]) -> _Shape:
    """Parsed JSON or TOML as the given type, or an error that says where it differs."""
    version = entries.get("version", VERSION)
    if version != VERSION:
        raise FormatError(
            f"The file has format version {version!r}, and this bnexplorer reads version "
            f"{VERSION}. A newer bnexplorer may open it."
        )
    try:
        return msgspec.convert(entries, shape)
    except msgspec.ValidationError as error:
        raise FormatError(f"{error}.") from None


def scene_from(entry: SceneEntry, base: Scene | None = None) -> Scene:
    """The scene described. One that names no model is `base` with the given fields changed."""
    try:
        if isinstance(entry.model, ModelEntry):
            base = _opening(entry.model)
        if base is None:
            raise FormatError('The scene needs a "model".')
        changes = _changes(entry)
        if isinstance(pinned := entry.baseline, BaselineEntry):
            then = _opening(pinned.model) if isinstance(pinned.model, ModelEntry) else base
            changes["baseline"] = Scene(then.model).changed(**_changes(pinned))
        return base.changed(**changes).checked()
    except BNExplorerError as error:
        raise FormatError(str(error)) from None


def scene_entries(scene: Scene, name_sample: bool, bulk: Bulk = in_full) -> dict[str, Any]:
    """The model, any lesson, and the fields that differ from a fresh scene's."""
    entries: dict[str, Any] = {}
    fresh, place = Scene(scene.model), bookmark(scene)
    if name_sample and scene.origin.sample:
        entries["model"] = {"sample": scene.origin.sample}
        fresh = Scene(scene.model, origin=find_sample(scene.origin.sample).origin())
    elif not (place and place.step.scene.model is scene.model):
        entries["model"] = bulk(scene.model)
    if place:
        entries["lesson"] = _bookmark_entry(place, name_sample, bulk)
    return _differences(scene, fresh, bulk) | entries


def _bookmark_entry(place: Bookmark, name_sample: bool, bulk: Bulk) -> dict[str, Any]:
    lesson = place.lesson
    is_named = name_sample and lesson.sample
    return ({"sample": lesson.sample} if is_named else {"source": bulk(lesson.source)}) | {
        "step": place.number + 1,
        "answers": [{"step": at + 1, "result": asdict(it)} for at, it in place.results.items()],
        "finished": place.finished,
    }


def _opening(entry: ModelEntry) -> Scene:
    if [entry.sample, entry.network, entry.counts, entry.classifier].count(None) != 3:
        raise FormatError(
            'A model is exactly one of "sample", "network", "counts" and "classifier".'
        )
    return Scene(model_from(entry)) if entry.sample is None else find_sample(entry.sample).scene()


def _changes(entry: QueryEntry) -> dict[str, Any]:
    changes = {
        key: getattr(entry, key)
        for key in SceneEntry.__struct_fields__
        if key != "model" and getattr(entry, key, msgspec.UNSET) is not msgspec.UNSET
    }
    if "findings" in changes:
        changes["findings"] = _findings_from(changes["findings"])
    if "scenarios" in changes:
        changes["scenarios"] = {
            name: Scenario(_findings_from(it.findings), it.interventions)
            for name, it in changes["scenarios"].items()
        }
    if "smoothing" in changes:
        changes["smoothing"] = _smoothing_from(changes["smoothing"])
    return changes


def _differences(scene: Scene, fresh: Scene, bulk: Bulk) -> dict[str, Any]:
    now, before = (
        {**vars(it.origin), **vars(it.query), **vars(it.run), **it.run.settings, **vars(it.view)}
        for it in (scene, fresh)
    )
    entries = {
        key: now[key] for key in SceneEntry.__struct_fields__ if now.get(key) != before.get(key)
    }
    if "findings" in entries:
        entries["findings"] = _finding_entries(scene.findings)
    if "scenarios" in entries:
        entries["scenarios"] = {
            name: {"findings": _finding_entries(it.findings), "interventions": it.interventions}
            for name, it in scene.view.scenarios.items()
        }
    if "smoothing" in entries:
        entries["smoothing"] = _smoothing_entry(scene.query.smoothing, bulk)
    if scene.baseline:
        entries["baseline"] = _differences(scene.baseline, Scene(scene.model), bulk)
        if scene.baseline.model != scene.model:
            entries["baseline"]["model"] = bulk(scene.baseline.model)
    return entries


def _smoothing_from(entry: SmoothingEntry) -> Smoothing:
    fallback = _opening(entry.fallback).model if entry.fallback else None
    if isinstance(fallback, AnyNetwork):
        raise FormatError("A fallback is counts or a classifier, not a network.")
    return replace(Smoothing(**msgspec.structs.asdict(entry)), fallback=fallback)


def _smoothing_entry(smoothing: Smoothing, bulk: Bulk) -> dict[str, Any]:
    entry = msgspec.to_builtins(SmoothingEntry(**vars(replace(smoothing, fallback=None))))
    return entry | ({} if smoothing.fallback is None else {"fallback": bulk(smoothing.fallback)})


def _finding_entries(findings: Mapping[str, Finding]) -> dict[str, object]:
    pairs = findings.items()
    return {
        name: {"ruled_out": it.states} if isinstance(it, RuledOut) else it for name, it in pairs
    }


def _findings_from(entries: dict[str, Any]) -> dict[str, Any]:
    pairs = entries.items()
    return {
        name: RuledOut(*it.ruled_out) if isinstance(it, RuledOutEntry) else it for name, it in pairs
    }
