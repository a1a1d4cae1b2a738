import asyncio
from threading import Event, Semaphore

import pytest

from bnexplorer.ui.hosts import threads
from tests.session.visits import Visit


def with_table(table):
    page = Visit(host=threads.ThreadedHost())
    page.upload("a.csv", table)
    return page


def test_a_late_or_cancelled_learning_leaves_newer_work_alone():
    page = with_table(b"smoke,lung\nyes,no\nno,no\nyes,yes\n")

    async def learn(*meanwhile):
        page.act("cases", "learn", structure="naive")
        if meanwhile:
            page.act(*meanwhile)
        await page.controller.host.finished()
        return len(page.controller.scene.model), page["alerts"]["notice"]

    nodes, notice = asyncio.run(learn("edit", "add_node"))
    assert nodes == 9 and "changed during the learning" in notice
    assert asyncio.run(learn("cases", "cancel")) == (9, "Cancelled. Nothing was changed.")
    page.tab("cases")
    assert asyncio.run(learn()) == (2, "")


@pytest.mark.filterwarnings("ignore::bnexplorer.FormatWarning")
def test_doubts_about_a_table_are_shown():
    page = with_table(b"gene,Freq,ill\nWild,3,no\nwild,2,yes\nbb,1,no\nbb,2,yes\n")
    page.act("cases", "learn", structure="naive")
    notes = page["cases"]["outcome"]["notes"]
    assert "weight Freq" in page["cases"]["reading"]["summary"]
    assert "from 8 cases" in notes[0] and "'wild' as 'Wild' in gene" in notes[-1]


def test_a_table_waits_its_turn_while_clicks_go_on_and_stops_when_its_visitor_leaves(monkeypatch):
    monkeypatch.setattr(threads, "_turns", Semaphore(0))
    monkeypatch.setattr(threads, "SECONDS_BETWEEN_TRIES", 0.01)
    page = with_table(b"smoke,lung\nyes,no\nno,no\n")
    controller = page.controller

    async def until(condition):
        while not condition():
            await asyncio.sleep(0.01)

    async def visit():
        others = Event()
        for _ in range(60):
            controller.errand(others.wait, lambda _: None)
        try:
            page.act("cases", "score")
            await until(lambda: "Waiting for other visitors" in page.shown["cases"])
            page.click("xray", "yes")
            await until(lambda: controller.answer.scene.findings == {"xray": "yes"})
        finally:
            others.set()
            controller.abandon()
            await controller.host.finished()

    asyncio.run(asyncio.wait_for(visit(), 60))
    assert controller.notice.startswith("That was stopped")
