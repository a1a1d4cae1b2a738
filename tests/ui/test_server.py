import asyncio
import gc
import logging
import weakref

from panel.io.server import get_server

from benchmarks.visitor import PATIENCE, Visitor
from bnexplorer.ui.explorer import full_page
from bnexplorer.ui.hosts import memory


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
        hasty = {"check_unused_sessions_milliseconds": 100}
        hasty["unused_session_lifetime_milliseconds"] = 1000 * PATIENCE
        options = {"address": "localhost", "websocket_origin": "*", "start": False}
        server = get_server({"/": app}, port=0, **options, **hasty)
        server.start()
        one, other = [await Visitor().arrive(f"http://localhost:{server.port}") for _ in "12"]
        # Only now, or on a busy machine a page could expire before its visitor connects.
        monkeypatch.setattr(server._tornado, "_unused_session_lifetime_milliseconds", 500)
        edition = one.shown("graph")["edition"]
        await one.act("graph", "mark", edition=edition, node="xray", state="yes", how="observe")
        await other.act("transport", "step")
        assert one.received < 300_000
        one_marks, other_marks = (it.shown("graph")["marks"] for it in (one, other))
        assert (one_marks["bar"], one_marks["bars"]) == ("bar", {"12": "observed-bar"})
        assert (other_marks["bar"], other_marks["bars"]) == ("approximate-bar", {})
        for state in ["yes", "no"] * 20:  # faster than they are answered
            one.tell("graph", "mark", edition=edition, node="smoke", state=state, how="observe")
        one.tell("transport", "step")
        await one.until(lambda: one.shown("wedges"))
        assert set(one.shown("graph")["marks"]["bars"]) == {"5", "12"}
        one.leave()
        await until_there_are(1)
        await other.act("transport", "step")
        other.leave()
        await until_there_are(0)
        server.stop()

    asyncio.run(visit())
    assert releases
