"""Lessons as TOML files, whose steps hold the entries of the scene format."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Annotated

from msgspec import Meta, field

from ...engine.errors import BNExplorerError, FormatError
from ...scene import Scene
from ...scene.lessons import PLACEHOLDERS, Bookmark, Kind, Lesson, Question, Step
from .. import read_model
from ..parsing.text import decoded
from ..samples import sample_folder
from .conversion import scene_from, shaped
from .schema import BookmarkEntry, Entry, ModelEntry, SceneEntry

MOST_STEPS = 200

_NEEDS = {
    "probability": ("node", "state"),
    "direction": ("node", "state"),
    "likeliest": ("node",),
    "separated": ("node", "other"),
    "outcome": (),
}


class _QuestionEntry(Entry, kw_only=True):
    kind: Kind = "probability"
    ask: str
    then: str = ""
    reveal: SceneEntry = field(default_factory=SceneEntry)
    node: str = ""
    state: str = ""
    other: str = ""


class _StepEntry(Entry, kw_only=True):
    text: str
    scene: SceneEntry = field(default_factory=SceneEntry)
    question: _QuestionEntry | None = None


class _LessonEntry(Entry, kw_only=True):
    version: int = 1
    title: str
    summary: str = ""
    model: ModelEntry | None = None
    bif: str | None = None
    step: Annotated[list[_StepEntry], Meta(min_length=1, max_length=MOST_STEPS)]


def read_lesson(data: bytes) -> Lesson:
    try:
        entry = shaped(tomllib.loads(source := decoded(data).text), _LessonEntry)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FormatError(f"This is not valid TOML: {error}.") from None
    if (entry.model is None) == (entry.bif is None):
        raise FormatError('A lesson needs either a "model" or the text of a "bif" file.')
    if entry.model:
        fresh = scene_from(SceneEntry(model=entry.model))
    else:
        fresh = Scene(read_model((entry.bif or "").encode(), "the lesson's .bif"))
    steps = []
    for number, step in enumerate(entry.step, 1):
        with _in_step(number):
            scene = scene_from(step.scene, fresh.changed(tab="closed"))
            question = _question(step.question, scene) if step.question else None
            steps.append(Step(step.text, scene, question))
    return Lesson(entry.title, entry.summary, tuple(steps), source)


@cache
def sample_lessons() -> dict[str, Lesson]:
    """Those that come with the package, by name and in an order for teaching."""
    paths = sorted((sample_folder() / "lessons").glob("*.toml"))
    names = [path.stem.partition("-")[2] for path in paths]
    return {
        name: replace(read_lesson(path.read_bytes()), sample=name)
        for name, path in zip(names, paths, strict=True)
    }


def bookmark_from(entry: BookmarkEntry) -> Bookmark:
    if entry.sample is None:
        lesson = read_lesson(entry.source.encode(errors="replace"))
    elif entry.sample in sample_lessons():
        lesson = sample_lessons()[entry.sample]
    else:
        raise FormatError(f"There is no lesson {entry.sample!r}.")
    if not 0 < entry.step <= len(lesson.steps):
        raise FormatError(f"The lesson has no step {entry.step}.")
    results = {answer.step - 1: answer.result for answer in entry.answers}
    return Bookmark(lesson, entry.step - 1, results)


def _question(entry: _QuestionEntry, scene: Scene) -> Question:
    reveal = scene_from(entry.reveal, scene)
    if entry.kind == "outcome":
        reveal = reveal.at_step(reveal.step, settle=True)
    for key in _NEEDS[entry.kind]:
        if not getattr(entry, key):
            raise FormatError(f'A question of kind "{entry.kind}" needs a "{key}".')
    for network in (scene.network(), reveal.network()):
        network.indices([name for name in (entry.node, entry.other) if name])
        if entry.state:
            network[entry.node].index(entry.state)
    known = PLACEHOLDERS if entry.state else PLACEHOLDERS[:1]
    for name in re.findall(r"\{(\w+)\}", entry.then):
        if name not in known:
            raise FormatError(f"{{{name}}} is not one of the figures here: {', '.join(known)}.")
    return Question(entry.kind, entry.ask, entry.then, reveal, entry.node, entry.state, entry.other)


@contextmanager
def _in_step(number: int) -> Iterator[None]:
    try:
        yield
    except BNExplorerError as error:
        raise FormatError(f"Step {number}: {error}") from None
