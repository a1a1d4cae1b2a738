"""What the Open menu and the Lessons tab offer. It is made once, and visitors share it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..formats.samples import samples
from ..formats.scenes.lessons import sample_lessons
from ..scene import Scene
from ..scene.lessons import Lesson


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
        return self.models[name].scene.changed(lineage=object())

    def starting_on(self, scene: Scene) -> "Library":
        """With this scene offered first, so that a visitor can always get back to it."""
        name = scene.origin.sample
        if name in self.models and self.models[name].scene.query == scene.query:
            return self
        return self.offering(scene)

    def offering(self, scene: Scene) -> "Library":
        title = scene.title or getattr(scene.model, "name", "") or "Network"
        first = {"": Offer(scene.changed(title=title), "This page")}
        return Library({**first, **self.models}, self.lessons, "")


@cache
def built_in() -> Library:
    models = {sample.name: Offer(sample.scene(), "Samples") for sample in samples()}
    return Library(models, sample_lessons(), "asia")
