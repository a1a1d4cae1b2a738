"""A scripted visitor who speaks Bokeh's protocol, so that one machine can be a whole class."""

import asyncio
import json
import re
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

PATIENCE = 120


class Visitor:
    """It keeps each view's latest properties, and paints nothing."""

    async def arrive(self, url: str) -> "Visitor":
        page = (await AsyncHTTPClient().fetch(url, request_timeout=PATIENCE)).body.decode()
        token = re.findall(r'"token":"([^"]+)"', page)[0]
        self._socket = await websocket_connect(
            url.replace("http", "ws") + "/ws", subprotocols=["bokeh", token], max_message_size=10**8
        )
        self._socket.protocol.set_nodelay(True)  # as browsers do
        await self._read()
        self._write("PULL-DOC-REQ", {})
        self._views = dict(_views(await self._read()))
        data = {name: view["attributes"]["data"] for name, view in self._views.items()}
        self._names = {it["id"]: name for name, it in data.items()}
        self._properties = {name: dict(it.get("attributes", {})) for name, it in data.items()}
        self._changed = asyncio.Event()
        self._event("document_ready", {})
        if not self.shown("Page"):  # as page.js does
            self.tell("Page", "mounted")
        self._listening = asyncio.create_task(self._listen())
        await self.until(lambda: self.shown("Graph"))
        return self

    def leave(self) -> None:
        self._listening.cancel()
        self._socket.close()

    def shown(self, view: str, what: str = "shown") -> Any:
        return json.loads(self._properties[view].get(what, "null"))

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await asyncio.wait_for(self._changed.wait(), PATIENCE)
            self._changed.clear()

    def tell(self, view: str, action: str, **details: Any) -> None:
        data = _mapped({"action": action, **details})
        self._event("data_event", {"model": {"id": self._views[view]["id"]}, "data": data})

    async def act(self, view: str, action: str, **details: Any) -> float:
        """Seconds until the graph's next answer."""
        start, graph = perf_counter(), self._properties["Graph"]
        before = graph["shown"]
        self.tell(view, action, **details)
        await self.until(lambda: graph["shown"] != before)
        return perf_counter() - start

    async def _read(self) -> Any:
        frames = [await self._socket.read_message() for _ in range(3)]
        return json.loads(frames[2] or "{}")

    def _write(self, kind: str, content: Any) -> None:
        for frame in {"msgid": "1", "msgtype": kind}, {}, content:
            self._socket.write_message(json.dumps(frame))

    def _event(self, name: str, values: dict[str, Any]) -> None:
        data = {"type": "event", "name": name, "values": _mapped(values)}
        message = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        self._write("PATCH-DOC", {"events": [message]})

    async def _listen(self) -> None:
        while True:
            for event in (await self._read()).get("events", []):
                if view := self._names.get(event.get("model", {}).get("id")):
                    self._properties[view][event["attr"]] = event["new"]
                    self._changed.set()


def upload_of(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    return {"filename": path.name, "size": len(content), "content": b64encode(content).decode()}


def _mapped(values: dict[str, Any]) -> dict[str, Any]:
    return {"type": "map", "entries": list(values.items())}


def _views(tree: Any) -> Any:
    if isinstance(tree, dict) and "class_name" in tree.get("attributes", {}):
        yield tree["attributes"]["class_name"], tree
    for child in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
        yield from _views(child)
