"""A screen as one Panel component."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import param
from panel import state
from panel.custom import Child
from panel.pane import Bokeh

from ...session import Controller, Part, Screen
from ...session.host import Action
from ..graph import Graph
from ..shell.page import WHOLE_PAGE, Page, Strip
from .adapter import Component, deliver, is_connected
from .bundle import bundle
from .notebook import in_notebook
from .plot import empty_plot
from .threads import ThreadedHost

_PARTS: list[type[Part]] = [*WHOLE_PAGE, Strip]
_PREFIX = "shown_"
_Channels: Any = type(
    "Channels",
    (param.Parameterized,),
    {
        _PREFIX + it: param.String(default="null")
        for part in _PARTS
        for it in (part.name, *part.channels)
    },
)


class Frame(Component, _Channels):
    """The first of its `parts` holds the others."""

    parts = param.List(item_type=str)
    plot = Child()

    source = bundle(Path(__file__).with_name("frame.js"), _PARTS)

    def __init__(self, controller: Controller, parts: Sequence[type[Part]], **layout: Any) -> None:
        plot = Bokeh(empty_plot(), sizing_mode="stretch_both", margin=0) if Graph in parts else None
        super().__init__(parts=[it.name for it in parts], plot=plot, **{"margin": 0} | layout)
        self.screen = Screen(controller, parts, self._publish, self.send, Page in parts)

    def receive(self, message: Any) -> None:
        if "part" in message:
            self.screen.act(message["part"], message["action"], **message["details"])
            return
        self.screen.controller.host.deliver(lambda: self._answer_call(message["resend"]))

    def _answer_call(self, resend: bool) -> None:
        if resend:
            # Only changes are sent, and a space changes the text but not its meaning.
            self._publish({it: getattr(self, _PREFIX + it) + " " for it in self.screen.shown})
        self.send({"here": True})

    def _publish(self, changes: dict[str, str]) -> None:
        self.param.update({_PREFIX + channel: text for channel, text in changes.items()})


class PanelHost(ThreadedHost):
    def __init__(self, standalone: bool) -> None:
        super().__init__()
        self.standalone, self.frames = standalone, list[Frame]()
        # In base 64 an upload must fit one message: of 10 MiB in Jupyter, and 20 in Panel.
        self.upload_limit = 7_000_000 if in_notebook() else 12_000_000
        self._session = state.curdoc and state.curdoc.session_context
        self._has_come = False
        if path := getattr(self._session, "logout_url", None):
            self.account = state.user or "", path

    def is_deserted(self) -> bool:
        is_here = is_connected(self._session)
        self._has_come |= is_here
        return self.abandoned or (self._has_come and not is_here)

    def deliver(self, change: Action) -> None:
        deliver(self.frames, change)
