"""What all the parts of the page have in common.

Python decides what a part says and sends it as JSON; the part's script turns that into elements,
always as text and never as markup, and sends back what the user did.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from ..engine.errors import BNExplorerError
from ..scene import Scene, Tab
from .controller import Controller
from .delivery import on_the_loop
from .solving import Answer
from .wording import title

FOLDER = Path(__file__).parent


def script(path: str | Path) -> str:
    """A JavaScript module with its imports inlined, since a notebook has no server for them."""
    file = FOLDER / path

    def inlined(match: re.Match[str]) -> str:
        module = b64encode(script(file.parent / match[1]).encode()).decode()
        return f'from "data:text/javascript;base64,{module}"'

    return re.sub(r'from "(\.[^"]+\.js)"', inlined, file.read_text(encoding="utf-8"))


def styles(*paths: str) -> list[str]:
    return [(FOLDER / path).read_text(encoding="utf-8") for path in ("controls.css", *paths)]


def to_json(value: Any) -> str:
    # One string crosses Bokeh's serialiser far faster than nested lists do. NaN is refused here,
    # so it can never be shown.
    return json.dumps(value, allow_nan=False, separators=(",", ":"))


class View(JSComponent):
    """A part of the page. It knows the controller and no other view.

    The message {"action": "x", ...} from its script calls the method `on_x(...)`.
    """

    shown = param.String(default="null", doc="What `describe` last returned, as JSON.")

    _sent: ClassVar[tuple[str, ...]] = ("shown",)

    __abstract = True

    def __init__(self, controller: Controller, **params: Any) -> None:
        super().__init__(margin=0, **params)
        self._controller, self._mounts = controller, controller.mounts
        controller.watch(self._follow)
        self.refresh()

    @property
    def _scene(self) -> Scene:
        return self._controller.scene

    def describe(self, answer: Answer) -> dict[str, Any] | None:
        """All that the script needs in order to draw this part."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self._controller.answer:
            self.display(self.describe(self._controller.answer))

    def on_mounted(self) -> None:
        """Whatever was sent before the page was on screen may have been dropped."""
        self._controller.mounts += 1
        self._controller.tell_views()

    def _follow(self) -> None:
        self.refresh()
        if self._mounts != self._controller.mounts:
            self._mounts = self._controller.mounts
            # Only changes are sent, and a space changes the text but not its meaning.
            self.param.update({name: getattr(self, name) + " " for name in self._sent})

    def display(self, content: dict[str, Any] | None) -> None:
        self.shown = to_json(content)

    def download(self, suffix: str, content: Callable[[], bytes]) -> None:
        """Make a file off the event loop and hand it to `download.js`."""
        answer = self._controller.answer
        name = self._scene.sample or (
            Path(title(answer).removesuffix(".gz")).stem if answer else ""
        )
        filename = (re.sub(r"\W+", "_", name).strip("_")[:80] or "network") + suffix
        self._controller.errand(
            lambda: b64encode(content()).decode(),
            lambda encoded: self._send_msg({"filename": filename, "content": encoded}),
            f"Making {filename}",
        )

    @classmethod
    def _patch_datamodel_ref(cls, props: Any, ref: str, *more: Any, **options: Any) -> None:
        """Panel 1.9 searches the whole plot at every change. Once is enough: no child is added."""
        if f"__ref:{ref}" not in props.tags:
            super()._patch_datamodel_ref(props, ref, *more, **options)

    def _server_event(self, doc: Any, event: Any) -> None:
        """Panel would put some events off, and so let a later click overtake an earlier one."""
        if doc.session_context:
            on_the_loop(doc.session_context, lambda: self._process_event(event))
        else:
            super()._server_event(doc, event)

    def _handle_msg(self, data: Any) -> None:
        arguments = dict(data)
        try:
            getattr(self, f"on_{arguments.pop('action')}")(**arguments)
        except BNExplorerError as error:
            self._controller.notify(error.cause)


class TabView(View):
    """A tab of the side panel, which costs nothing while another is open."""

    tab: ClassVar[Tab]
    _always_shown = False

    __abstract = True

    _described: object = None

    def __init__(self, controller: Controller, always_shown: bool = False, **params: Any) -> None:
        super().__init__(controller, **params)
        self._always_shown = always_shown
        self.refresh()

    def refresh(self) -> None:
        answer = self._controller.answer
        subject = answer, self._controller.cases
        if answer and subject != self._described and (self._always_shown or answer.tab == self.tab):
            self._described = subject
            self.display(self.describe(answer))

    def redescribe(self) -> None:
        """After a change that is this tab's own affair, such as the page of a table."""
        self._described = None
        self._controller.tell_views()

    def on_select(self, node: str) -> None:
        self._controller.show(self._scene.going_to(node))

    def on_mark(self, node: str, state: str, how: str) -> None:
        self._controller.change(self._scene.marked(node, state, how))
