"""A lesson: scenes with text, and questions whose answers the engine computes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from zlib import crc32

from .scene import Scene

Kind = Literal[
    "probability", "direction", "likeliest", "separated", "outcome", "number", "choice", "nodes"
]

FACTS: dict[str, type] = {"evidence": float, "blanket": list}
"""Those of any scene. A method adds its own."""
DECISION_FACTS: dict[str, type] = {"expected_utility": float, "information": float}


@dataclass(frozen=True)
class Question:
    """A prediction about the `reveal` scene. `then` is the text that follows the answer.

    answer: the teacher's, where the engine does not compute it. fact: what it is to compute.
    tolerance: a share of the right number. absolute_tolerance: a distance from it.
    """

    kind: Kind
    ask: str
    then: str
    reveal: Scene
    node: str = ""
    state: str = ""
    other: str = ""
    choices: tuple[str, ...] = ()
    answer: float | str | tuple[str, ...] | None = None
    fact: str = ""
    tolerance: float | None = None
    absolute_tolerance: float | None = None


@dataclass(frozen=True)
class Step:
    text: str
    scene: Scene
    question: Question | None = None


@dataclass(frozen=True)
class Lesson:
    """source: the text of its file. sample: its name, if it comes with the package.

    warning: of steps that may not be as their writer meant.
    """

    title: str
    summary: str
    steps: tuple[Step, ...]
    source: str = ""
    sample: str = ""
    warning: str = ""

    @property
    def key(self) -> str:
        """The same whenever and wherever this lesson is opened."""
        return self.sample or f"{crc32(self.source.encode(errors='replace')):x} {self.title}"

    def scene(self, number: int) -> Scene:
        return Bookmark(self, number).scene().changed(warning=self.warning)


@dataclass(frozen=True)
class Result:
    """A question answered, in words. figures: for the placeholders in its `then`."""

    guess: str
    answer: str
    right: bool
    figures: dict[str, str]


@dataclass(frozen=True, eq=False)
class Bookmark:
    """Where in a lesson a scene is. results: by step. attempt: shared since the lesson began."""

    lesson: Lesson
    number: int
    results: Mapping[int, Result] = field(default_factory=dict)
    finished: bool = False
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
