"""What the browser is given to keep comes back whole."""

import numpy as np
import pytest
from hypothesis import given

import bnexplorer as bnx
from bnexplorer.formats import read_scene
from bnexplorer.formats.scenes import write_scene
from bnexplorer.formats.scenes.links import packed
from bnexplorer.scene import Scene
from bnexplorer.session import copies
from tests.oracle import grid, queries
from tests.session.visits import Standalone, Visit

LESSON = b"""title = "Ours"
bif = "variable a { type discrete [2] { x, y }; } probability (a) { table 0.3, 0.7; }"
[[step]]
text = "One"
question = { ask = "How likely?", node = "a", state = "x" }
[[step]]
text = "Two"
"""


@pytest.fixture
def page():
    return Visit(host=Standalone())


@given(queries())
def test_any_scene_comes_back(query):
    scene = Scene(query[0]).with_findings(query[1]).checked().pinned()
    copy = copies.copy_of(scene, None, None)
    assert copies.restored(copy.head, {it.digest: it.text for it in copy.pieces})[0] == scene


def test_a_large_model_is_sent_once_and_each_opening_is_other_work(page):
    page.upload("grid.json", write_scene(Scene(grid(12))))
    page.click("g2_2", "yes")
    assert [len(it["fresh"]) for it in page.posts] == [1, 0]
    page.act("opener", "sample", name="sprinkler")
    page.act("page", "undo")
    first, second, other, again = page.works()
    assert first["name"] == second["name"] == again["name"] != other["name"]
    assert (second["summary"], second["listed"], other["listed"]) == ("1 finding", True, False)
    assert page.reloaded()["graph"]["marks"] == page["graph"]["marks"]


def test_smoothing_and_a_table_with_its_settings_come_back(page):
    page.act("opener", "sample", name="spam_counts")
    page.act("counts", "set", alpha=30.0)
    page.upload("count_column.csv")
    page.act("cases", "option", option="blank", value="-999")
    back = page.reloaded()
    assert back.controller.scene.query.smoothing.alpha == 30
    assert back["cases"] == page["cases"] and back.controller.cases.options.blank == ("-999",)


@pytest.mark.parametrize("own", [False, True])
def test_a_lesson_keeps_its_answers_and_a_link_gives_none_away(page, own):
    page.upload("ours.toml", LESSON) if own else page.act("lessons", "start", name="base_rates")
    page.act("lesson", "guess", guess=0.3)
    answered = page["lesson"]
    page.act("lesson", "go", number=1)
    back = page.reloaded()
    page.act("share", "link")
    linked = Visit()
    linked.act("keeper", "link", fragment=page.posts.pop()["fragment"])
    for other in back, linked:
        assert (other["lesson"], other["drawing"]["cards"]) == (
            page["lesson"] | {"hasAnswers": other is back},
            page["drawing"]["cards"],
        )
        other.act("lesson", "go", number=0)
    assert back["lesson"] == answered and linked["lesson"]["result"] is None
    back.act("share", "save")
    assert read_scene(back.download(), "a.json").view.lesson.result.guess == "30%"


def test_a_baseline_keeps_its_numbers_through_edits_and_a_reload(page):
    page.click("smoke", "yes")
    page.act("evidence", "pin", pinned=True)
    page.act("edit", "rows", node="lung", rows=[[0, [0.5, 0.5]]])
    page.act("edit", "rename", node="lung", name="cancer")
    page.act("edit", "rename_state", node="smoke", state="yes", name="daily")
    page.act("edit", "add_node")
    page.act("edit", "add_state", node="dysp")
    for visit in page, page.reloaded():
        pinned = visit.controller.answer.pinned
        assert pinned["cancer"]["yes"] == pytest.approx(0.1) and np.isnan(pinned["dysp"]).all()
        baseline = visit.tab("evidence")["baseline"]
        assert baseline["moves"][0]["then"] == "10.0%" and "before the network" in baseline["text"]
        visit.tab("beliefs")
        visit.act("graph", "select", node="dysp")


def test_work_from_before_the_served_model_changed_says_so(page):
    page.click("smoke", "yes")
    assert page.reloaded()["alerts"]["notice"] == ""
    assert "your earlier work" in page.reloaded("sprinkler")["alerts"]["notice"]


def test_work_that_cannot_be_kept_is_said_to_be_at_risk(page, monkeypatch):
    monkeypatch.setattr(copies, "MOST_ENTRIES", 100)
    page.act("edit", "add_node")
    assert "too large for the browser" in page["alerts"]["notice"] and page["keeper"]["atRisk"]
    page.act("page", "undo")
    assert not page["keeper"]["atRisk"]


def test_a_damaged_copy_is_refused_and_a_released_one_opens(page):
    page.act("keeper", "restore", name="a", head="abc")
    assert "cannot be opened" in page["alerts"]["notice"] and page.posts[-1]["back"]
    page.act(
        "keeper",
        "restore",
        name="a",
        head=packed(write_scene(Scene(bnx.sample_model("sprinkler")))),
    )
    assert page.works()[-1]["edited"] and page.numbers("wet_grass") == ["64.7", "35.3"]
