import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import bnexplorer as bnx
from tests.browser.driver import running
from tests.oracle import grid

ASIA = bnx.sample_model("asia")


def test_a_click_observes_and_another_retracts(app):
    assert app.numbers("lung") == ["5.5", "94.5"]
    app.click("xray", "yes")
    exact = bnx.infer(ASIA, {"xray": "yes"})
    assert app.shares("bars", "lung") == pytest.approx(np.asarray(exact["lung"]))
    assert app.numbers("lung") == ["48.9", "51.1"]
    assert app.numbers("xray") == ["✓", "0"]
    expect(app.status).to_have_text("Exact. P(evidence) = 0.11")
    app.click("xray", "yes")
    assert app.numbers("lung") == ["5.5", "94.5"]


def test_quick_clicks_all_count_and_one_button_clears_them(app):
    pixels = [app.pixel(node, "yes") for node in ("smoke", "asia", "xray", "dysp", "dysp")]
    for pixel in [*pixels, app.pixel("bronc")]:
        app.page.mouse.click(*pixel)
    expect(app.side).to_contain_text("P(Bronchitis | Smoker)")
    app.button("Clear all 3 findings").click()
    expect(app.status).to_have_text("Exact. No findings.")


def test_a_contradiction_is_named_and_undone(app):
    for finding in [("smoke", "yes"), ("tub", "yes"), ("either", "no")]:
        app.click(*finding)
    expect(app.alert).to_contain_text("Tuberculosis = yes and TB or cancer = no")
    expect(app.alert).not_to_contain_text("Smoker")
    assert app.shares("bars", "lung") == []
    assert not any(character.isalnum() for character in "".join(app.numbers("lung")))
    app.press("Undo")
    expect(app.alert).to_have_count(0)
    assert app.numbers("either") == ["100", "0"]
    app.tab("Evidence").click()
    app.press("Retract tub")
    expect(app.side.get_by_role("listitem")).to_have_text(["Smoker = yes"])


def test_a_title_opens_the_table_even_after_the_panel_was_closed(app):
    app.click("dysp")
    expect(app.table.get_by_role("row").nth(1).get_by_role("cell")).to_have_text(
        ["yes", "yes", "0.900", "0.100"]
    )
    app.press("Close panel")
    expect(app.table).to_have_count(0)
    app.click("dysp")
    expect(app.table).to_be_visible()


def test_clicks_land_after_panning_zooming_dragging_and_resizing(app):
    home, other = np.array(app.pixel("lung")), np.array(app.pixel("tub"))
    with app.answered():
        app.drag(home, 300, -40)
    assert app.pixel("lung") - home == pytest.approx([300, -40], abs=1)
    assert app.pixel("tub") == pytest.approx(other, abs=1)
    app.press("Tidy")
    app.drag((30, 400), 50, 20)
    assert app.pixel("lung") - home == pytest.approx([50, 20], abs=1)
    app.button("Fit to window").click()
    app.painted()
    assert app.pixel("lung") == pytest.approx(home, abs=1)

    scale = app.ask("scale")
    app.page.mouse.move(*home)
    app.page.mouse.wheel(0, -100)
    app.page.set_viewport_size({"width": 1100, "height": 700})
    app.painted()
    assert app.ask("scale") > scale
    assert app.pixel("lung") == pytest.approx(home, abs=2)
    app.click("lung", "yes")
    expect(app.status).to_have_text("Exact. P(evidence) = 0.055")


def test_a_card_dropped_on_another_lands_beside_it(app):
    start, target = np.array(app.pixel("asia")), np.array(app.pixel("bronc"))
    with app.answered():
        app.drag(start, *(target - start + [20, 0]))
    assert app.numbers("asia") == ["1.0", "99.0"]
    assert app.numbers("bronc") == ["45.0", "55.0"]


def test_step_play_run_and_reset(app):
    evidence = {"xray": "yes", "dysp": "yes"}
    for finding in evidence.items():
        app.click(*finding)
    loopy = bnx.LoopyBP(ASIA, evidence)
    for step in (1, 2, 3):
        app.press("Step")
        loopy.step()
        expect(app.status).to_contain_text(f"Loopy BP, step {step}: still changing")
        assert app.shares("bars", "smoke") == pytest.approx(np.asarray(loopy.beliefs()["smoke"]))
    exact = np.asarray(bnx.infer(ASIA, evidence)["smoke"])
    assert app.shares("exact", "smoke") == pytest.approx(exact)

    with app.answered():
        app.button("Reset").click()
    expect(app.status).to_contain_text("step 0")
    app.button("Play").click()
    expect(app.status).to_contain_text(re.compile(r"step ([2-9]|\d\d):"))
    app.button("Pause").click()
    expect(app.button("Play")).to_be_visible()
    app.button("Run").click()
    expect(app.status).to_contain_text(f"step {loopy.run().steps}: converged. Off by up to")
    expect(app.button("Step")).to_be_enabled()
    app.press("Exact")
    assert app.shares("exact", "smoke") == []
    assert app.shares("bars", "smoke") == pytest.approx(exact)


def test_the_canvas_follows_the_theme_and_keeps_the_findings(visit, url):
    app = visit(url, color_scheme="dark")
    app.click("smoke", "yes")
    bar = app.pixel("lung", "no")
    dark = app.ask("colour", *bar)
    app.button("Switch between light and dark").click()
    app.painted()
    light = app.ask("colour", *bar)
    assert dark[3] == light[3] == 255
    assert sum(dark[:3]) < 384 < sum(light[:3])
    assert app.numbers("smoke") == ["✓", "0"]


@pytest.mark.slow
def test_under_panel_serve_visitors_are_apart_and_are_told_when_it_stops(visit):
    with running("panel", "serve", "apps/explorer.py", "--address", "localhost") as url:
        first, second = visit(f"{url}/explorer"), visit(f"{url}/explorer")
        first.click("smoke", "yes")
        second.press("Step")
        assert first.numbers("smoke") == ["✓", "0"]
        assert second.numbers("smoke") == ["50.0", "50.0"]
    expect(first.alert).to_contain_text("The connection to the server was lost")


def test_a_phone_shows_every_control_and_takes_taps(visit, url):
    app = visit(url, viewport={"width": 390, "height": 760}, is_mobile=True, has_touch=True)
    assert app.page.evaluate("innerWidth") == 390
    with app.answered():
        app.page.touchscreen.tap(*app.pixel("xray", "yes"))
    assert app.numbers("lung") == ["48.9", "51.1"]
    app.press("Step")
    controls = app.page.locator("header button, header input, nav button").filter(visible=True)
    boxes = controls.evaluate_all("all => all.map((it) => it.getBoundingClientRect().toJSON())")
    assert len(boxes) > 18 and all(0 <= it["left"] < it["right"] <= 390 for it in boxes)
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across < 1 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 1


def test_a_search_goes_to_the_card_as_the_panel_opens(app, tmp_path):
    bnx.save(grid(6), tmp_path / "grid.bif")
    app.upload(tmp_path / "grid.bif")
    app.page.keyboard.press("/")
    app.page.keyboard.type("g4_1")
    app.key("Enter")
    box, (x, y) = app.surface.bounding_box(), app.pixel("g4_1")
    assert app.ask("scale") >= 0.9 and 0 < x < box["width"] and 0 < y - box["y"] < box["height"]
