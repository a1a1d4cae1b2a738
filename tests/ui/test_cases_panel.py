import asyncio
import json
from threading import Event, Semaphore

import pytest

import bnexplorer as bnx
from bnexplorer.ui import workers
from bnexplorer.ui.casework import Cases
from bnexplorer.ui.panels.cases import CasesPanel
from bnexplorer.ui.panels.editor import Editor

ASIA = bnx.sample_model("asia")


async def all_work():
    while others := asyncio.all_tasks() - {asyncio.current_task()}:
        await asyncio.gather(*others)


def test_a_late_or_cancelled_learning_leaves_newer_work_alone():
    page = bnx.explore(ASIA).__panel__()
    controller, tabs = page._controller, {type(tab): tab for tab in page.tabs}
    controller.cases = Cases("a.csv", b"smoke,lung\nyes,no\nno,no\nyes,yes\n", ASIA).surveyed()
    page.on_tab("cases")

    async def learn(meanwhile):
        tabs[CasesPanel].on_learn("naive")
        meanwhile()
        await all_work()
        return len(controller.scene.model), json.loads(page.alerts.shown)["notice"]

    nodes, notice = asyncio.run(learn(tabs[Editor].on_add_node))
    assert nodes == 9 and "changed during the learning" in notice
    assert asyncio.run(learn(tabs[CasesPanel].on_cancel)) == (9, "Cancelled. Nothing was changed.")
    page.on_tab("cases")
    assert asyncio.run(learn(lambda: None)) == (2, "")


@pytest.mark.filterwarnings("ignore::bnexplorer.FormatWarning")
def test_doubts_about_a_table_are_shown():
    page = bnx.explore(ASIA).__panel__()
    panel = next(tab for tab in page.tabs if isinstance(tab, CasesPanel))
    table = b"gene,Freq,ill\nWild,3,no\nwild,2,yes\nbb,1,no\nbb,2,yes\n"
    page._controller.cases = Cases("a.csv", table, ASIA).surveyed()
    page.on_tab("cases")

    async def learn():
        panel.on_learn("naive")
        await all_work()

    asyncio.run(learn())
    shown = json.loads(panel.shown)
    assert "weight Freq" in shown["reading"]["summary"]
    assert "from 8 cases" in shown["outcome"]["notes"][0]
    assert "'wild' as 'Wild' in gene" in shown["outcome"]["notes"][-1]


def test_a_table_waits_its_turn_while_clicks_go_on_and_stops_when_its_visitor_leaves(monkeypatch):
    monkeypatch.setattr(workers, "_turns", Semaphore(0))
    monkeypatch.setattr(workers, "SECONDS_BETWEEN_TRIES", 0.01)
    page = bnx.explore(ASIA).__panel__()
    controller, panel = page._controller, next(it for it in page.tabs if it.tab == "cases")
    controller.cases = Cases("a.csv", b"smoke,lung\nyes,no\nno,no\n", ASIA).surveyed()
    page.on_tab("cases")

    async def until(condition):
        while not condition():
            await asyncio.sleep(0.01)

    async def visit():
        others = Event()
        for _ in range(60):
            controller.errand(others.wait, lambda _: None)
        try:
            panel.on_score()
            await until(lambda: "Waiting for other visitors" in panel.shown)
            panel.on_mark("xray", "yes", "observe")
            await until(lambda: controller.answer.scene.findings == {"xray": "yes"})
        finally:
            others.set()
            await controller.abandon()

    asyncio.run(asyncio.wait_for(visit(), 60))
    assert controller.notice.startswith("Cancelled")
