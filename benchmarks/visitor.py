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
    """It keeps what each part last showed, and paints nothing."""

    async def arrive(self, url: str) -> "Visitor":
        self.received = 0
        page = (await AsyncHTTPClient().fetch(url, request_timeout=PATIENCE)).body.decode()
        token = re.findall(r'"token":"([^"]+)"', page)[0]
        self._socket = await websocket_connect(
            url.replace("http", "ws") + "/ws", subprotocols=["bokeh", token], max_message_size=10**8
        )
        self._socket.protocol.set_nodelay(True)  # as browsers do
        await self._read()
        self._write("PULL-DOC-REQ", {})
        self._frame = next(_components(await self._read()))
        self._properties = self._frame["attributes"]["data"]["attributes"]
        self._changed = asyncio.Event()
        self._event("document_ready", {})
        if not self.shown("page"):  # as frame.js does
            self._send({})
        self._listening = asyncio.create_task(self._listen())
        await self.until(lambda: self.shown("graph"))
        return self

    def leave(self) -> None:
        self._listening.cancel()
        self._socket.close()

    def shown(self, channel: str) -> Any:
        return json.loads(self._properties.get(f"shown_{channel}", "null"))

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await asyncio.wait_for(self._changed.wait(), PATIENCE)
            self._changed.clear()

    def tell(self, part: str, action: str, **details: Any) -> None:
        self._send({"part": part, "action": action, "details": _mapped(details)})

    async def act(self, part: str, action: str, **details: Any) -> float:
        """Seconds until the graph's next answer."""
        start, before = perf_counter(), self._properties["shown_graph"]
        self.tell(part, action, **details)
        await self.until(lambda: self._properties["shown_graph"] != before)
        return perf_counter() - start

    def _send(self, data: dict[str, Any]) -> None:
        self._event("data_event", {"model": {"id": self._frame["id"]}, "data": _mapped(data)})

    async def _read(self) -> Any:
        frames = [await self._socket.read_message() for _ in range(3)]
        self.received += sum(len(frame.encode()) for frame in frames)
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
                if event.get("attr", "").startswith("shown_"):
                    self._properties[event["attr"]] = event["new"]
                    self._changed.set()


def upload_of(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    return {"filename": path.name, "size": len(content), "content": b64encode(content).decode()}


def _mapped(values: dict[str, Any]) -> dict[str, Any]:
    return {"type": "map", "entries": list(values.items())}


def _components(tree: Any) -> Any:
    if isinstance(tree, dict) and "class_name" in tree.get("attributes", {}):
        yield tree
    for child in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
        yield from _components(child)
