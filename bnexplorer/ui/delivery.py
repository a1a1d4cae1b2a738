"""Gets events and changes between a page and its browser promptly. It relies on Panel's internals.

Bokeh 3.10 calls plain functions on threads of its own, but a controller lives on the event loop.
"""

from collections.abc import Callable, Iterable
from contextvars import Context
from functools import partial
from typing import Any

from bokeh.document import Document
from panel import state
from panel.io.state import set_curdoc
from panel.viewable import Viewable


def on_the_loop(session_context: Any, work: Callable[[], object]) -> None:
    """From any thread, and in the order of the calls."""
    loop = session_context.server_context.application_context.io_loop
    # An empty context, or Panel would believe that the caller's lock is still held.
    getattr(loop, "asyncio_loop", loop).call_soon_threadsafe(work, context=Context())


def deliver(frames: Iterable[Viewable], change: Callable[[], None]) -> None:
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


async def _as_one(document: Document, change: Callable[[], None]) -> None:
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
