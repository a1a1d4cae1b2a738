"""The app as a web server, with an explorer of its own for each visitor."""

import errno
import gc
import os
import socket
import sys
from secrets import token_bytes
from typing import Any
from urllib.parse import urlsplit

from bokeh.settings import settings
from panel import state
from panel.io.resources import LOCAL_DIST
from panel.io.server import get_server
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id

from ...engine.errors import BNExplorerError
from ...scene import Scene
from ...session.library import Library, built_in
from ...session.solver import Solver
from ..explorer import Explorer, full_page
from .login import Login, cookie_secret
from .memory import BUDGET, DEFAULT_BUDGET, use_one_heap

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
    password: str | None = None,
    processes: int = 1,
    public_url: str | None = None,
    memory: float | None = None,
) -> None:
    """Serve the app until interrupted. Port 0 means any free port, and `memory` is in bytes."""
    use_one_heap()
    BUDGET.limit = (memory or max(DEFAULT_BUDGET, processes * DEFAULT_BUDGET / 2)) / processes
    library = library or built_in()
    # A model that the page would refuse is refused here, and the first visitor finds its layout
    # and plan ready.
    Solver().solve(scene or library.scene(library.first))
    if processes > 1 and not hasattr(os, "fork"):
        raise BNExplorerError("This system cannot serve from several processes.")
    public, parent = urlsplit(public_url or ""), os.getpid()
    prefix, origins = public.path.rstrip("/"), []
    options: dict[str, Any] = {}
    if public_url:
        origins = [f"{public.hostname}:{public.port or (443 if public.scheme == 'https' else 80)}"]
        origins += [] if public.port else [str(public.hostname)]
    if password:
        options["auth_provider"] = Login(password, prefix, public.scheme == "https")
        options["cookie_secret"] = cookie_secret(password)
    try:
        port = port or _free_port(address)
        server = get_server(
            {"/": lambda: _page(scene, library)},
            port=port,
            address=address,
            websocket_origin=[*_origins(address, port, bool(public_url)), *origins],
            prefix=prefix,
            use_xheaders=bool(public_url),
            num_procs=processes,
            # A page and its socket may reach different processes.
            sign_sessions=True,
            secret_key=token_bytes(32),
            title="bnexplorer",
            location=False,
            start=False,
            show=False,
            **options,
        )
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BNExplorerError(f"Port {port} is in use. Choose another with --port.") from None
        raise BNExplorerError(f"Cannot listen on {address}, port {port}: {error}") from None
    _favour_quick_answers()
    server.start()
    if processes > 1:  # Tornado would leave them running when the first process is killed
        PeriodicCallback(
            lambda: server.io_loop.stop() if os.getppid() != parent else None, 500
        ).start()
    if not task_id():
        url = public_url or f"http://{address}:{port}/"
        print(f"bnexplorer is at {url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            server.io_loop.add_callback(server.show, "/")
    server.io_loop.start()
    server.stop()


def _page(scene: Scene | None, library: Library) -> Explorer:
    # A session that its socket starts, in another process than its page, would ask Panel's CDN.
    if state.curdoc:
        state.curdoc.template_variables["dist_url"] = LOCAL_DIST
    return full_page(scene, library)


def _favour_quick_answers() -> None:
    """Settings of the whole process, so only for one that does nothing but serve."""
    sys.setswitchinterval(SECONDS_A_TURN)
    settings.perform_document_validation.set_value(False)  # every visitor's is the same
    gc.freeze()  # or each full collection walks through all that was imported


def _free_port(address: str) -> int:
    with socket.create_server((address, 0)) as probe:
        return probe.getsockname()[1]


def _origins(address: str, port: int, has_name: bool) -> list[str]:
    """The names by which a browser may have reached the page, or it is refused a connection."""
    if address in EVERY_INTERFACE:
        return [f"{host}:{port}" for host in LOOPBACK] if has_name else ["*"]
    return [f"{host}:{port}" for host in (LOOPBACK if address in LOOPBACK else [address])]
