"""The Lessons tab: those on offer, and how far the visitor has come in each."""

from dataclasses import replace
from typing import Any

from ....scene.lessons import Lesson
from ....session import quiz
from ....session.answer import Answer
from ....session.parts import Tab


class LessonsTab(Tab):
    name = "lessons"
    styles = ("web/tab.css", "shell/lesson.css")

    def describe(self, answer: Answer) -> dict[str, Any]:
        attempts = self._controller.attempts
        lessons = [
            {
                "name": name,
                "key": lesson.key,
                "title": lesson.title,
                "summary": lesson.summary,
                "progress": quiz.standing(attempts[lesson.key]) if lesson.key in attempts else None,
            }
            for name, lesson in self._lessons().items()
        ]
        return {"lessons": lessons}

    def on_start(self, name: str) -> None:
        lesson = self._lessons()[name]
        if place := self._controller.attempts.get(lesson.key):
            self._controller.open((replace(place, number=0) if place.finished else place).scene)
        else:
            self._controller.open(lambda: lesson.scene(0))

    def _lessons(self) -> dict[str, Lesson]:
        """The visitor's own come first."""
        offered = self._controller.library.lessons
        known = {lesson.key for lesson in offered.values()}
        own = {key: it.lesson for key, it in self._controller.attempts.items() if key not in known}
        return {**own, **offered}
