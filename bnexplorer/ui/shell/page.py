"""The frames that hold the other parts."""

from typing import Any

from ...scene import Scene
from ...session import Controller, Host, Part, wording
from ...session.answer import Answer
from ...session.library import Library
from ...session.solver import Solver
from ..graph import Graph
from ..tabs import TABS
from .keeper import Keeper
from .lesson import LessonPlayer
from .menus import Opener, Share
from .slices import SliceStrip
from .status import Alerts, Status
from .transport import Transport


class Page(Part):
    """Bar, lesson, graph, side panel and status line."""

    name = "page"
    styles = ("../drawing/theme.css",)

    def describe(self, answer: Answer) -> dict[str, Any]:
        controller, scene = self._controller, answer.scene
        return {
            "standalone": controller.host.standalone,
            "title": wording.title(answer),
            "tabs": [
                {"name": it.name, "offered": it.is_offered(scene)} for it in controller.solver.tabs
            ],
            "tab": answer.tab.name,
            "isChosen": scene.view.tab is not None,
            "inLesson": scene.view.lesson is not None,
            "canUndo": bool(controller.history.earlier),
            "canRedo": bool(controller.history.later),
        }

    def on_tab(self, tab: str) -> None:
        scene = self._scene.selecting(None) if tab == "closed" else self._scene
        self._controller.show(scene.changed(tab=tab))

    def on_undo(self) -> None:
        self._controller.undo()

    def on_redo(self) -> None:
        self._controller.redo()


class Strip(Part):
    """Some parts alone, one under another, to go in a user's own layout."""

    name = "strip"
    styles = Page.styles


WHOLE_PAGE: list[type[Part]] = [
    Page,
    Opener,
    Share,
    Transport,
    LessonPlayer,
    Graph,
    SliceStrip,
    Alerts,
    Status,
    Keeper,
    *TABS,
]


def page_controller(
    scene: Scene, library: Library | None = None, host: Host | None = None
) -> Controller:
    host = host or Host()
    return Controller(scene, Solver(host.memory_limit, TABS, host.diagrams), library, host)
