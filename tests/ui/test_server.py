import asyncio
import gc
import logging
import weakref

from panel.io.server import get_server

from benchmarks.visitor import PATIENCE, Visitor
from bnexplorer.ui import memory
from bnexplorer.ui.explorer import full_page


def test_visitors_have_their_own_findings_and_are_let_go_when_they_leave(monkeypatch):
    monkeypatch.setattr(memory, "SECONDS_TO_SETTLE", 0.1)
    # pytest would keep every log record, and with it the page that it speaks of.
    monkeypatch.setattr(logging.Logger, "handle", lambda *_: None)
    controllers, releases = weakref.WeakSet(), []
    monkeypatch.setattr(memory, "release", lambda: releases.append(gc.collect()))

    def app():
        page = full_page()
        controllers.add(page._controller)
        return page

    async def until_there_are(count):
        async with asyncio.timeout(PATIENCE / 4):
            while len(controllers) > count:
                await asyncio.sleep(0.05)

    async def visit():
        hasty = {"unused_session_lifetime_milliseconds": 3000}
        hasty["check_unused_sessions_milliseconds"] = 100
        options = {"address": "localhost", "websocket_origin": "*", "start": False}
        server = get_server({"/": app}, port=0, **options, **hasty)
        server.start()
        one, other = [await Visitor().arrive(f"http://localhost:{server.port}") for _ in "12"]
        edition = one.shown("Graph")["edition"]
        await one.act("Graph", "mark", edition=edition, node="xray", state="yes", how="observe")
        await other.act("Transport", "step")
        assert len(one.shown("Graph")["observed"]) == 1 and not one.shown("Graph")["approximate"]
        assert not other.shown("Graph")["observed"] and other.shown("Graph")["approximate"]
        for state in ["yes", "no"] * 20:  # faster than they are answered
            one.tell("Graph", "mark", edition=edition, node="smoke", state=state, how="observe")
        one.tell("Transport", "step")
        await one.until(lambda: one.shown("Graph")["approximate"])
        assert sorted(one.shown("Graph")["observed"]) == [[2, 1], [6, 0]]
        one.leave()
        await until_there_are(1)
        await other.act("Transport", "step")
        other.leave()
        await until_there_are(0)
        server.stop()

    asyncio.run(visit())
    assert releases
