import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

INPUTS = Path(__file__).parents[1] / "inputs"


def test_a_netica_model_takes_numbers_and_scores_its_own_cases(app):
    app.upload(INPUTS / "pond.dne")
    app.click("Depth")
    field = app.page.get_by_label("Observe a number")
    field.fill("2")
    app.key("Enter")
    assert app.numbers("Frogs") == ["60.0", "40.0"]
    field.fill("12")
    field.blur()
    expect(app.alert).to_contain_text("outside the range: 0 to 10")
    assert app.numbers("Frogs") == ["60.0", "40.0"]

    app.upload(INPUTS / "pond_numbers.cas")
    app.button("Score").click()
    expect(app.side.get_by_role("row").nth(1)).to_have_text("30.2absent90.0%")
    with app.page.expect_download() as download:
        app.button("Download scores").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8").splitlines())
    assert [float(row["P(Frogs=present)"]) for row in rows] == pytest.approx([0.9, 0.6, 0.1, 0.65])


def test_the_page_asks_says_how_it_read_and_lets_that_be_changed(app, tmp_path):
    rows = ["yes,present,81", "yes,absent,9", "no,present,2", "no,absent,8", "-9,absent,100"]
    (tmp_path / "a.csv").write_text(
        "\n".join(["Ponds", "", "Shade,Frogs,count", *rows, "Total,,200"])
    )
    app.upload(tmp_path / "a.csv")
    expect(app.side).to_contain_text("header on line 3, 1 row skipped")
    app.button("Learn").click()
    expect(app.side.get_by_role("note")).to_contain_text("'count' may say how many cases")
    app.page.get_by_label("Weight").select_option("count")
    expect(app.side).to_contain_text("weight count")
    app.side.get_by_text("How it was read").click()
    # Typed and not entered: the click on Learn must take it along.
    app.page.get_by_label("Also blank").fill("-9")
    app.press("Learn")
    expect(app.side).to_contain_text("from 200 cases")
    expect(app.side).to_contain_text("1 cell blanked")
    assert len(app.numbers("Shade")) == 2
    app.page.get_by_label("Skip lines").fill("8")
    app.press("Learn")
    expect(app.side).to_contain_text("from 100 cases")
