"""The app as a web server, with an explorer of its own for each visitor."""

import errno
import gc
import socket
import sys

from bokeh.settings import settings
from panel.io.server import get_server

from ...engine.errors import BNExplorerError
from ...scene import Scene
from ...session.library import Library, built_in
from ...session.solver import Solver
from ..explorer import full_page
from .memory import use_one_heap

LOOPBACK = ("localhost", "127.0.0.1")
EVERY_INTERFACE = ("", "0.0.0.0", "::")
SECONDS_A_TURN = 0.0005
"""How long a thread may keep the others waiting. One click takes dozens of turns."""


def serve(
    scene: Scene | None,
    library: Library | None = None,
    *,
    port: int = 5006,
    address: str = "localhost",
    open_browser: bool = True,
) -> None:
    """Serve the app at / until interrupted. Port 0 means any free port."""
    use_one_heap()
    library = library or built_in()
    # A model that the page would refuse is refused here, and the first visitor finds its layout
    # and plan ready.
    Solver().solve(scene or library.scene(library.first))
    try:
        port = port or _free_port(address)
        server = get_server(
            {"/": lambda: full_page(scene, library)},
            port=port,
            address=address,
            websocket_origin=_origins(address, port),
            title="bnexplorer",
            start=False,
            show=False,
        )
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BNExplorerError(f"Port {port} is in use. Choose another with --port.") from None
        raise BNExplorerError(f"Cannot listen on {address}, port {port}: {error}") from None
    _favour_quick_answers()
    server.start()
    print(f"bnexplorer is at http://{address}:{server.port}/ (Ctrl+C stops it)", flush=True)
    if open_browser:
        server.io_loop.add_callback(server.show, "/")
    server.io_loop.start()
    server.stop()


def _favour_quick_answers() -> None:
    """Settings of the whole process, so only for one that does nothing but serve."""
    sys.setswitchinterval(SECONDS_A_TURN)
    settings.perform_document_validation.set_value(False)  # every visitor's is the same
    gc.freeze()  # or each full collection walks through all that was imported


def _free_port(address: str) -> int:
    with socket.create_server((address, 0)) as probe:
        return probe.getsockname()[1]


def _origins(address: str, port: int) -> list[str]:
    """The names by which a browser may have reached the page, or it is refused a connection."""
    if address in EVERY_INTERFACE:
        return ["*"]
    return [f"{host}:{port}" for host in (LOOPBACK if address in LOOPBACK else [address])]
