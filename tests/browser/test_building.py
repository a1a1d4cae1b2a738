import re

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn import datasets

import bnexplorer as bnx
from tests.browser.driver import HOSTILE

PASTE = """(cell, text) => {
  const clipboardData = new DataTransfer()
  clipboardData.setData("text", text)
  cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }))
}"""


def enter(app, label, text):
    field = app.side.get_by_label(label, exact=True)
    field.click()
    app.painted()
    field.fill(text)
    with app.answered():
        field.press("Tab")


def add_node(app, name, x, y):
    with app.answered():
        app.page.mouse.dblclick(x, y)
    enter(app, "Name", name)
    expect(app.side.get_by_role("heading", name=f"P({name})")).to_be_visible()


def connect(app, parent, child):
    start = np.array(app.ask("dotPixel", parent))
    app.drag(start, *(app.pixel(child) - start))


def paste(app, label, text):
    app.side.get_by_label(label, exact=True).evaluate(PASTE, text)


def download(app, button):
    with app.page.expect_download() as started:
        app.button(button).click()
    return started.value.path()


def test_the_sprinkler_network_from_a_blank_page(app):
    app.sample("New network")
    places = {"cloudy": (450, 140), "sprinkler": (280, 330), "rain": (620, 330), "wet": (450, 520)}
    for name, place in places.items():
        add_node(app, name, *place)
    assert app.pixel("cloudy")[0] == pytest.approx(450, abs=2)
    for parent, child in [("cloudy", "sprinkler"), ("cloudy", "rain"), ("sprinkler", "wet")]:
        with app.answered():
            connect(app, parent, child)
    with app.answered():
        app.page.get_by_label("Add a parent").select_option("rain")
    connect(app, "wet", "cloudy")
    expect(app.alert).to_contain_text("cycle: ")
    expect(app.alert).to_contain_text("-> wet -> cloudy")

    with app.answered():
        rows = ["no\tno\t1\t0", "yes\tyes\t0,01\t0,99", "yes\tno\t10%\t90%", "No\tyes\t.1\t.9"]
        paste(app, "P(yes | yes, yes)", "\r\n".join(["\t\tno\tyes", *rows, ""]))
    app.click("rain")
    enter(app, "P(yes | yes)", "4/5")
    enter(app, "P(no | no)", "0.8")
    app.click("sprinkler")
    enter(app, "P(yes | yes)", "0.1")
    app.click("wet", "yes")
    assert app.numbers("rain") == ["70.8", "29.2"]

    app.page.reload()
    expect(app.status).to_have_text("Exact. P(evidence) = 0.647")
    app.painted()
    app.key("Escape")
    exec(download(app, "Python").read_text("utf-8"), scope := {})
    for ours, theirs in zip(scope["network"], bnx.sample_model("sprinkler"), strict=True):
        assert ours.table == pytest.approx(theirs.table)


def test_bad_entries_are_marked_in_place_and_edits_are_undone(app):
    app.sample("Monty Hall")
    app.open_tab("Edit")
    app.click("prize")
    app.click("choice", "door_3")
    cell = app.side.get_by_label("P(door_1)")
    for text, problem in [("x", "must be a number"), ("0.5", "Sums to 1.16667")]:
        cell.fill(text)
        cell.press("Tab")
        expect(app.side).to_contain_text(problem)
    assert app.numbers("prize") == ["33.3"] * 3
    app.press("Scale to 1")
    expect(cell).to_have_value("0.4286")
    paste(app, "P(door_1)", "1\t0\t0\n1\t0\t0")
    expect(app.side).to_contain_text("do not fit")

    with app.answered():
        cell.click()
    expect(app.side.get_by_role("img", name="Belief by the chosen entry")).to_be_visible()
    app.page.get_by_role("slider", name="The chosen entry").fill("0.8")
    expect(app.side.get_by_label("P(door_2)")).to_have_value("0.1")
    app.click("choice")
    enter(app, "State 3", HOSTILE[0])
    assert app.numbers("choice")[2] == "✓"
    app.press("Remove the state door_1")
    app.click_arc("prize", "opened")
    app.key("Delete")
    assert len(app.ask("rows", "arcs")) == 1
    for _ in range(5):
        app.press("Undo last change")
    assert app.numbers("prize") == ["33.3"] * 3 and app.numbers("choice") == ["0", "0", "✓"]
    expect(app.page.locator("img")).to_have_count(0)


def test_the_noisy_or_helper(app):
    app.open_tab("Edit")
    app.click("dysp")
    app.side.get_by_text("Fill as a noisy-OR").click()
    app.page.get_by_label("Leak").fill("0.5")
    app.press("Fill the table")
    expect(app.side.get_by_label("P(no | yes, yes)")).to_have_value("0.005")


def test_from_a_csv_to_a_judged_classifier(app, tmp_path):
    wine = datasets.load_wine(as_frame=True).frame
    wine["target"] = [HOSTILE[kind] for kind in wine["target"]]
    wine.to_csv(tmp_path / "wine.csv", index_label="id")
    app.upload(tmp_path / "wine.csv")
    expect(app.side).to_contain_text("0 of 15 columns match")
    app.page.get_by_label("Structure").select_option("Tree-augmented")
    app.press("Learn")
    expected = bnx.cross_validate(wine, "target", "tan")
    expect(app.side).to_contain_text(
        f"{expected.accuracy:.3f}Accuracy{expected.log_loss:.3f}Log loss"
    )
    expect(app.side.get_by_text("178 held-out rows")).to_have_text(
        "Judged on 178 held-out rows (5-fold cross-validation)."
    )
    expect(app.side).to_contain_text("Left out, as it looks like an ID: id.")
    for chart in "ROC", "Calibration", "Held-out log loss by alpha":
        expect(app.side.get_by_role("img", name=chart)).to_be_visible()
    app.side.get_by_role("img", name="Held-out log loss by alpha").hover()
    expect(app.page.get_by_text(re.compile(r"alpha [\d.]+\slog loss: 0\."))).to_be_visible()

    network = bnx.learn(wine, "target", "tan").network
    worst = int(bnx.judge(network, wine, "target").chance_of_truth.argmin())
    expect(app.side.get_by_role("table", name="Cases").get_by_role("button").first).to_have_text(
        f"{worst + 1}"
    )
    app.press(f"Case {worst + 1}")
    scores = bnx.score(network, wine, "target")["target"]
    assert app.shares("bars", "target")[-1] == pytest.approx(
        scores[worst][scores[worst] > 0.004][-1]
    )
    assert len(download(app, "Download scores").read_text("utf-8").splitlines()) == 179

    app.open_tab("Counts")
    expect(app.page.get_by_label("Alpha value")).to_have_value("1")
    before = app.numbers("target")
    with app.answered():
        app.page.get_by_role("slider", name="Alpha").press("End")
    assert app.numbers("target") != before
    app.open_tab("Cases")
    expect(app.side).to_contain_text("The network has changed")
    app.button("Score").click()
    blurred = bnx.cross_validate(wine, "target", "tan", alpha=10000)
    expect(app.side).to_contain_text(f"{blurred.log_loss:.3f}Log loss")
    expect(app.page.locator("img")).to_have_count(0)


def test_numeric_headings_quick_renaming_and_a_reload_after_undo(app):
    app.sample("Spam filter")
    app.open_tab("Edit")
    app.click("signed")
    paste(app, "P(0 | 1)", "a\tb\n.3\t.7")
    expect(app.side).to_contain_text("Headings must be")
    with app.answered():
        paste(app, "P(0 | 0)", "1\t0\n.3\t.7\n.6\t.4")
    expect(app.side.get_by_label("P(0 | 0)")).to_have_value("0.7")
    expect(app.side.get_by_label("P(0 | 1)")).to_have_value("0.4")

    app.side.get_by_label("Name", exact=True).select_text()
    for text in "sealed", "Has a seal":
        app.page.keyboard.type(text, delay=20)
        app.page.keyboard.press("Tab")
    expect(app.side.get_by_role("heading", name="P(Has a seal | class)")).to_be_visible()
    expect(app.alert).to_have_count(0)
    for _ in range(3):
        app.press("Undo last change")
    app.page.reload()
    expect(app.page.get_by_role("heading", name="Spam filter")).to_be_visible()
    app.painted()
    assert app.numbers("signed") == ["56.0", "44.0"]
