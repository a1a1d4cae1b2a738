"""A lesson: scenes with text, and questions whose answers the engine computes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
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
    """source: the text of its file. sample: its name, if it comes with the package."""

    title: str
    summary: str
    steps: tuple[Step, ...]
    source: str = ""
    sample: str = ""

    def scene(self, number: int) -> Scene:
        return Bookmark(self, number).scene()


@dataclass(frozen=True)
class Result:
    """A question answered, in words."""

    guess: str
    answer: str
    right: bool
    text: str


@dataclass(frozen=True, eq=False)
class Bookmark:
    """Where in a lesson a scene is. results: by step. attempt: shared since the lesson began."""

    lesson: Lesson
    number: int
    results: Mapping[int, Result] = field(default_factory=dict)
    attempt: object = field(default_factory=object)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]

    @property
    def result(self) -> Result | None:
        return self.results.get(self.number)

    def scene(self) -> Scene:
        """That of its step, or of the answer once it has been given."""
        question = self.step.question
        shown = question.reveal if question and self.result else self.step.scene
        return shown.changed(lesson=self)


def bookmark(scene: Scene) -> Bookmark | None:
    return scene.view.lesson if isinstance(scene.view.lesson, Bookmark) else None
