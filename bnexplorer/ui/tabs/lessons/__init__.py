"""The Lessons tab: those on offer."""

from typing import Any

from ....session.answer import Answer
from ....session.parts import Tab


class LessonsTab(Tab):
    name = "lessons"
    styles = ("web/tab.css", "shell/lesson.css")

    def describe(self, answer: Answer) -> dict[str, Any]:
        return {
            "lessons": [
                {"name": name, "title": lesson.title, "summary": lesson.summary}
                for name, lesson in self._controller.library.lessons.items()
            ]
        }

    def on_start(self, name: str) -> None:
        self._controller.open(lambda: self._controller.library.lessons[name].scene(0))
