"""All that relies on Panel's and Bokeh's private names, each of which has a test.

Bokeh 3.10 calls plain functions on threads of its own, but a controller lives on the event loop.
"""

from collections.abc import Callable, Iterable
from contextvars import Context
from functools import partial
from typing import Any, ClassVar

from bokeh.document import Document
from panel import extension, state
from panel.custom import JSComponent
from panel.io.state import set_curdoc
from panel.viewable import Viewable


class Component(JSComponent):
    """Its script is `source`. It hears messages in `receive`, in the order that they were sent."""

    source: ClassVar[str] = ""

    __abstract = True

    def __init_subclass__(cls) -> None:
        cls._esm = cls.source
        super().__init_subclass__()

    def receive(self, message: Any) -> None:
        raise NotImplementedError

    def send(self, message: Any) -> None:
        self._send_msg(message)

    def _handle_msg(self, data: Any) -> None:
        self.receive(data)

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


def is_loaded_in_notebook() -> bool:
    return extension._loaded


def is_connected(session_context: Any) -> bool:
    """Bokeh itself ends a session only half a minute after its visitor has gone."""
    return bool(getattr(getattr(session_context, "session", None), "connection_count", 0))


def on_the_loop(session_context: Any, work: Callable[[], object]) -> None:
    """From any thread, and in the order of the calls."""
    loop = session_context.server_context.application_context.io_loop
    # An empty context, or Panel would believe that the caller's lock is still held.
    getattr(loop, "asyncio_loop", loop).call_soon_threadsafe(work, context=Context())


def deliver(frames: Iterable[Viewable], change: Callable[[], object]) -> None:
    """Make the change under the lock of the frames' session, if a server shows them in one.

    Without the lock, Panel 1.9 can leave a change unsent until the next one comes.
    """
    documents = {state._views[ref][2] for it in frames for ref in it._models if ref in state._views}
    served = [document for document in documents if document.session_context]
    if len(served) == 1:
        callback: Any = partial(_as_one, served[0], change)  # Bokeh's types leave out coroutines
        served[0].add_next_tick_callback(callback)
    else:
        change()


async def _as_one(document: Document, change: Callable[[], object]) -> None:
    # Bokeh sends a change in several small packets, and TCP would hold each back for 40 ms.
    session = getattr(document.session_context, "session", None)
    for connection in getattr(session, "_subscribed_connections", ()):
        if getattr(connection._socket, "ws_connection", None):
            connection._socket.set_nodelay(True)
    with set_curdoc(document):
        document.hold("combine")
        try:
            change()
        finally:
            document.unhold()
