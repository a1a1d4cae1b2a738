"""A lesson: scenes with text, and questions whose answers the engine computes."""

from dataclasses import dataclass
from typing import Literal

from .scene import Scene

Kind = Literal["probability", "direction", "likeliest", "separated", "outcome"]

PLACEHOLDERS = ("answer", "before", "exact")


@dataclass(frozen=True)
class Question:
    """A prediction about the `reveal` scene. `then` is the text that follows the answer."""

    kind: Kind
    ask: str
    then: str
    reveal: Scene
    node: str = ""
    state: str = ""
    other: str = ""


@dataclass(frozen=True)
class Step:
    text: str
    scene: Scene
    question: Question | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]

    def scene(self, number: int) -> Scene:
        return self.steps[number].scene.changed(lesson=Bookmark(self, number))


@dataclass(frozen=True)
class Result:
    """A question answered, in words."""

    guess: str
    answer: str
    right: bool
    text: str


@dataclass(frozen=True, eq=False)
class Bookmark:
    """Where in a lesson a scene is."""

    lesson: Lesson
    number: int
    result: Result | None = None

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]


def bookmark(scene: Scene) -> Bookmark | None:
    return scene.view.lesson if isinstance(scene.view.lesson, Bookmark) else None
