import struct
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

import bnexplorer as bnx
from tests.browser.driver import HOSTILE, running
from tests.oracle import grid


def test_undo_and_redo_by_key(app):
    app.click("smoke", "yes")
    app.click("xray", "yes")
    app.key("Control+z")
    app.key("Control+z")
    assert app.numbers("smoke") == ["50.0", "50.0"]
    expect(app.button("Undo last change")).to_be_disabled()
    app.key("Control+Shift+z")
    assert app.numbers("smoke") == ["✓", "0"]


def test_a_link_and_a_file_reproduce_the_scene_elsewhere(app, visit, url, tmp_path):
    bnx.save(grid(3), tmp_path / "mine.bif")
    app.upload(tmp_path / "mine.bif")
    app.click("g2_2", "yes")
    app.open_tab("Convergence")
    app.press("Residual")
    app.press("Step")
    status, bars = app.status.inner_text(), app.shares("bars", "g0_0")
    saved = app.download("Save scene")
    saved.save_as(tmp_path / saved.suggested_filename)
    app.share("Copy link")
    linked, opened = visit(app.page.get_by_label("Link", exact=True).input_value()), visit(url)
    opened.upload(tmp_path / "mine.json")
    for other in linked, opened:
        expect(other.status).to_have_text(status)
        other.painted()
        assert other.shares("bars", "g0_0") == bars

    opened.page.goto(f"{url}/#scene=abc")
    expect(opened.alert).to_contain_text("cut short")
    bnx.save(grid(12), tmp_path / "large.bif")
    app.page.keyboard.press("Escape")
    app.upload(tmp_path / "large.bif")
    app.share("Copy link")
    expect(app.alert).to_contain_text("too large to travel in a link")


def test_pictures_hold_the_whole_network(app):
    app.click("xray", "yes")
    for _ in range(3):
        app.button("Zoom in").click()
    svg = app.download("Download SVG").path().read_text("utf-8")
    assert svg == bnx.draw(bnx.sample_model("asia"), {"xray": "yes"})
    png = app.download("Download PNG").path().read_bytes()
    size = [float(ElementTree.fromstring(svg).get(side)) for side in ("width", "height")]
    assert np.allclose(struct.unpack(">II", png[16:24]), np.multiply(size, 2), atol=2)
    assert len(png) > 20_000


def test_a_lesson_is_predicted_revealed_and_finished(app):
    app.open_tab("Lessons")
    app.press("Base rates")
    lesson = app.page.get_by_role("region", name="Lesson")
    assert app.numbers("test")[0] != "✓"
    lesson.get_by_role("slider").fill("90")
    app.press("Reveal")
    expect(lesson).to_contain_text("1.9%.You said: 90%.")
    assert app.numbers("disease") == ["1.9", "98.1"]
    for button in "Next", "Skip", "Finish":
        app.press(button)
    expect(lesson).to_be_hidden()
    expect(app.side).to_contain_text("Explaining away")


def test_hostile_names_stay_text_in_every_panel(app, tmp_path):
    first, second = HOSTILE[:2]
    table = np.eye(6) + 0.1
    nodes = [
        bnx.Node(first, HOSTILE, np.arange(1, 7), description=first),
        bnx.Node(second, HOSTILE, table, [first]),
        bnx.Node("__proto__", HOSTILE, table, [second]),
    ]
    bnx.save(bnx.Network(nodes, first), tmp_path / "hostile.json")
    app.upload(tmp_path / "hostile.json")
    app.open_tab("Evidence")
    app.click(first, first, holding="Shift")
    app.press("Pin these beliefs")
    app.click("__proto__", first)
    expect(app.side).to_contain_text(f"Pinned with {first} is not {first}")
    app.press("Step")
    app.click(second)
    for lens in "Messages", "Independence", "Influence":
        app.press(lens)
        expect(app.side.get_by_role("button", name=first).last).to_be_visible()
    app.click(first, holding="Shift")
    expect(app.side).to_contain_text(f"{second} ← {first}")
    app.click_arc(first, second)
    expect(app.side).to_contain_text(f"U is {first} and X is {second}")
    app.click(second)
    for tab in "Beliefs", "Convergence":
        app.open_tab(tab)
        expect(app.side).to_contain_text(second)
    app.page.keyboard.press("/")
    expect(app.page.get_by_role("listbox").get_by_role("option").first).to_have_text(first)
    app.page.keyboard.press("Escape")

    lesson = f"title = '{first}'\nmodel.sample = 'asia'\n[[step]]\ntext = '{second} {first}'"
    (tmp_path / "lesson.toml").write_text(lesson)
    expect(app.page.locator("img")).to_have_count(0)
    app.upload(tmp_path / "lesson.toml")
    expect(app.page.get_by_role("region", name="Lesson")).to_contain_text(f"{second} {first}")
    expect(app.page.locator("img")).to_have_count(0)


def test_a_served_folder_and_findings_from_an_evid_file(visit, tmp_path):
    bnx.save(bnx.sample_model("sprinkler"), tmp_path / "lawn.xdsl")
    (tmp_path / "one.toml").write_text(
        "title = 'Ours'\nmodel.sample = 'asia'\n[[step]]\ntext = 'x'"
    )
    with running("bnexplorer", "serve", str(tmp_path), "--no-browser") as url:
        app = visit(url)
        assert app.numbers("wet_grass") == ["64.7", "35.3"]
        (tmp_path / "lawn.evid").write_text("1 3 0")
        app.upload(tmp_path / "lawn.evid")
        assert app.numbers("rain") == ["70.8", "29.2"]
        app.sample("Monty Hall")
        app.sample("lawn.xdsl")
        app.open_tab("Lessons")
        app.press("Ours")
        assert app.numbers("smoke") == ["50.0", "50.0"]
