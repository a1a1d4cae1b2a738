"""The parts of a page, and a screen that shows some of them.

Python decides what a part says and sends it as JSON; the part's script turns that into elements,
always as text and never as markup, and sends back what the user did.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from ..engine.errors import BNExplorerError
from ..scene import Scene
from .answer import Answer, TabNeeds
from .controller import Controller
from .wording import title

_NODE_KEYS = {"node", "parent", "child"}


class Part:
    """It knows the controller and no other part. Its script is `<name>.js`, beside its module.

    The message {"action": "x", ...} from the script calls the method `on_x(...)`.
    channels: more that it shows, sent apart because they change less often.
    styles: shared sheets, beside any `<name>.css`.
    """

    name: ClassVar[str]
    channels: ClassVar[tuple[str, ...]] = ()
    styles: ClassVar[tuple[str, ...]] = ()

    def __init__(self, screen: "Screen") -> None:
        self._screen, self._controller = screen, screen.controller

    @property
    def _scene(self) -> Scene:
        return self._controller.scene

    @property
    def _corners(self) -> Mapping[str, tuple[float, float]] | None:
        return self._controller.answer.corners if self._controller.answer else None

    def describe(self, answer: Answer) -> dict[str, Any] | None:
        """All that the script needs in order to draw this part."""
        return None

    def refresh(self) -> None:
        if self._controller.answer:
            self.display(self.describe(self._controller.answer))

    def handle(self, action: str, **details: Any) -> None:
        getattr(self, f"on_{action}")(**details)

    def display(self, content: Any, channel: str = "") -> None:
        # One string crosses a host far faster than nested lists do. NaN is refused here, so it
        # can never be shown.
        text = json.dumps(content, allow_nan=False, separators=(",", ":"))
        self._screen.shown[channel or self.name] = text

    def post(self, **content: Any) -> None:
        """Something that happens once, such as a download."""
        self._screen.post({"part": self.name, **content})

    def download(self, suffix: str, content: Callable[[], bytes], name: str = "") -> None:
        answer = self._controller.answer
        name = (
            name
            or self._scene.origin.sample
            or (Path(title(answer).removesuffix(".gz")).stem if answer else "")
        )
        filename = (re.sub(r"\W+", "_", name).strip("_")[:80] or "network") + suffix
        self._controller.errand(
            lambda: b64encode(content()).decode(),
            lambda encoded: self.post(filename=filename, content=encoded),
            f"Making {filename}",
        )


class Tab(Part, TabNeeds):
    """A tab of the side panel, which costs nothing while another is open."""

    styles: ClassVar[tuple[str, ...]] = ("web/tab.css",)

    _described: object = None

    def is_open(self, answer: Answer) -> bool:
        return answer.tab.name == self.name or not self._screen.has_panel

    def refresh(self) -> None:
        answer = self._controller.answer
        subject = answer, self._controller.cases
        if answer and subject != self._described and self.is_open(answer):
            self._described = subject
            self.display(self.describe(answer))

    def redescribe(self) -> None:
        """After a change that is this tab's own affair, such as the page of a table."""
        self._described = None
        self._controller.tell_views()

    def on_select(self, node: str) -> None:
        self._controller.go_to(node)

    def on_mark(self, node: str, state: str, how: str) -> None:
        self._controller.change(self._scene.marked(node, state, how))


class Screen:
    """Some parts, shown together. Several screens may share a controller.

    shown: JSON by channel. `publish` hears of those that change, and `post` of single messages.
    has_panel: whether its tabs take turns in a side panel.
    """

    def __init__(
        self,
        controller: Controller,
        parts: Iterable[type[Part]],
        publish: Callable[[dict[str, str]], object] = lambda changes: None,
        post: Callable[[dict[str, Any]], object] = lambda message: None,
        has_panel: bool = True,
    ) -> None:
        self.controller, self.post, self.has_panel = controller, post, has_panel
        self.shown: dict[str, str] = {}
        self._publish, self._published = publish, dict[str, str]()
        self._parts = {part.name: part(self) for part in parts}
        controller.watch(self._refresh)
        self._refresh()

    def __getitem__(self, channel: str) -> Any:
        return json.loads(self.shown.get(channel, "null"))

    def act(self, part: str, action: str, /, **details: Any) -> None:
        """What the user has done. A refusal becomes a notice."""
        for key in details.keys() & _NODE_KEYS:
            details[key] = self.controller.present_name(details[key])
        try:
            self._parts[part].handle(action, **details)
        except BNExplorerError as error:
            self.controller.notify(error.cause)

    def _refresh(self) -> None:
        for part in self._parts.values():
            part.refresh()
        changes = {key: it for key, it in self.shown.items() if it != self._published.get(key)}
        self._published |= changes
        if changes:
            self._publish(changes)
