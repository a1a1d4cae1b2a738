"""What the Open menu and the Lessons tab offer. It is made once, and visitors share it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..engine.errors import BNExplorerError, FormatError, TooLarge
from ..formats import SUFFIXES, load_scene
from ..formats.files import counting_order
from ..formats.samples import samples
from ..formats.scenes.lessons import sample_lessons
from ..lesson import Lesson
from ..scene import Scene
from .solving.solver import drawable


class Offer(NamedTuple):
    scene: Scene
    group: str

    @property
    def summary(self) -> str:
        description = self.scene.description or getattr(self.scene.model, "description", "")
        return re.split(r"(?<=[.?!]) ", description)[0][:200]


@dataclass(frozen=True)
class Library:
    """Both by name. `first` is the model that a visitor starts on."""

    models: Mapping[str, Offer]
    lessons: Mapping[str, Lesson]
    first: str

    def scene(self, name: str) -> Scene:
        return replace(self.models[name].scene, lineage=object())


@cache
def built_in() -> Library:
    models = {sample.name: Offer(sample.scene(), "Samples") for sample in samples()}
    return Library(models, sample_lessons(), "asia")


def from_folder(folder: Path) -> tuple[Library, list[str]]:
    """The folder's models and lessons before the built-in ones, and why other files are not."""
    models, lessons, skipped = {}, {}, []
    for path in sorted(folder.iterdir(), key=lambda path: counting_order(path.name)):
        if path.name.startswith(".") or not path.name.lower().endswith(SUFFIXES):
            continue
        try:
            scene = load_scene(path)
            drawable(scene.network())
        except TooLarge as error:
            skipped.append(f"{path}: {error}")
            continue
        except (BNExplorerError, OSError) as error:
            skipped.append(str(error))
            continue
        if scene.lesson:
            lessons[path.name] = scene.lesson.lesson
        else:
            models[path.name] = Offer(replace(scene, title=scene.title or path.name), "This class")
    if not (models or lessons):
        raise FormatError(
            " ".join([f"{folder} has no model or lesson that can be read.", *skipped])
        )
    rest = built_in()
    first = next(iter(models), rest.first)
    return Library({**models, **rest.models}, {**lessons, **rest.lessons}, first), skipped
