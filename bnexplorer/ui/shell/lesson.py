"""The lesson in progress, beside the graph."""

from dataclasses import asdict, replace
from typing import Any

from ...scene import Scene
from ...scene.lessons import Bookmark, bookmark
from ...session import quiz
from ...session.answer import Answer
from ...session.parts import Part


class LessonPlayer(Part):
    name = "lesson"
    styles = ("web/tab.css",)

    _progress: Bookmark | None = None

    def refresh(self) -> None:
        answer = self._controller.answer
        if answer and answer.scene.view.lesson is not self._progress:
            self._progress = bookmark(answer.scene)
            self.display(self.describe(answer))

    def describe(self, answer: Answer) -> dict[str, Any] | None:
        progress = bookmark(answer.scene)
        if progress is None:
            return None
        question = progress.step.question
        return {
            "title": progress.lesson.title,
            "number": progress.number,
            "count": len(progress.lesson.steps),
            "text": progress.step.text,
            "question": question and {"ask": question.ask, "choices": quiz.choices(question)},
            "result": progress.result and asdict(progress.result),
        }

    def on_go(self, number: int) -> None:
        progress = self._progress
        if progress and 0 <= number < len(progress.lesson.steps):
            self._controller.open(replace(progress, number=number).scene)

    def on_guess(self, guess: float | str) -> None:
        progress, moved = self._progress, self._scene

        def reveal(progress: Bookmark) -> Scene:
            scene = quiz.revealed(progress, guess)
            return (
                scene.changed(positions=moved.view.positions)
                if scene.model is moved.model
                else scene
            )

        if progress and progress.step.question:
            self._controller.open(lambda: reveal(progress))

    def on_leave(self, finished: bool) -> None:
        tab = "lessons" if finished else self._scene.view.tab
        self._controller.change(self._scene.changed(lesson=None, tab=tab, lineage=object()))
