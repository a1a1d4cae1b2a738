"""The lesson in progress, beside the graph."""

from dataclasses import replace
from typing import Any

from ...drawing.cards import label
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
        from ...formats.scenes.prose import prose  # Markdown's parser is slow to import

        question, result = progress.step.question, progress.result
        return {
            "title": progress.lesson.title,
            "number": progress.number,
            "count": len(progress.lesson.steps),
            "text": prose(progress.step.text),
            "question": question
            and {
                "ask": prose(question.ask),
                "kind": question.kind,
                "choices": [
                    [it, prose(it) if question.choices else [it]] for it in quiz.choices(question)
                ],
                "nodes": [[it.name, label(it)] for it in question.reveal.network()]
                if question.kind == "nodes"
                else [],
            },
            "result": result
            and question
            and {
                "right": result.right,
                "answer": prose(result.answer) if question.choices else [result.answer],
                "guess": result.guess != result.answer
                and (prose(result.guess) if question.choices else [result.guess]),
                "text": prose(question.then, result.figures),
            },
            "hasAnswers": bool(progress.results),
        }

    def on_restart(self) -> None:
        if progress := self._progress:
            self._controller.open(lambda: progress.lesson.scene(0))

    def on_answers(self) -> None:
        if progress := self._progress:
            self.download(
                ".csv", lambda: quiz.answers_table(progress), f"{progress.lesson.title} answers"
            )

    def on_go(self, number: int) -> None:
        progress = self._progress
        if progress and 0 <= number < len(progress.lesson.steps):
            self._controller.open(replace(progress, number=number).scene)

    def on_guess(self, guess: quiz.Guess) -> None:
        progress, moved = self._progress, self._scene

        def reveal(progress: Bookmark) -> Scene:
            scene = quiz.revealed(progress, guess)
            return (
                scene.changed(positions=moved.view.positions)
                if scene.model is moved.model
                else scene
            )

        if progress and progress.step.question and not progress.result:
            self._controller.open(lambda: reveal(progress))

    def on_leave(self, finished: bool) -> None:
        if finished and (progress := bookmark(self._scene)):
            # Shown once, so that it is kept.
            self._controller.scene = self._scene.changed(lesson=replace(progress, finished=True))
            self._controller.solve_now()
        tab = "lessons" if finished else self._scene.view.tab
        self._controller.change(self._scene.changed(lesson=None, tab=tab, lineage=object()))
