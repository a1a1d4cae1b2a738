from math import log2

import numpy as np
import pytest
from playwright.sync_api import expect

import bnexplorer as bnx
from bnexplorer.formats.samples import find_sample

pytestmark = pytest.mark.slow

SPAM = find_sample("spam_counts").load()


def type_in(app, label, value):
    with app.answered():
        app.page.get_by_label(label).fill(value)
        app.page.keyboard.press("Enter")


def load(app, button, path):
    with app.page.expect_file_chooser() as chooser:
        app.button(button).click()
    chooser.value.set_files(path)


def test_the_formula_curve_and_waterfall_have_this_model_s_numbers(app):
    app.sample("Spam filter")
    app.click("signed", "1")
    app.click("signed")
    type_in(app, "Alpha value", "1")
    app.button("P(1 | 1) = 0.125").click()
    expect(app.side).to_contain_text("(3 × 0/3 + 1/2) / (3 + 1) = 0.125")
    type_in(app, "Own alpha", "3")
    expect(app.button("P(1 | 1) = 0.250")).to_be_visible()
    app.click("says_free")
    with app.answered():
        app.page.get_by_label("Default").select_option("1")
    assert app.numbers("says_free") == ["0", "def."]

    app.button("Posterior").click()
    weights = [log2(26.5 / 41 / (12.5 / 161)), log2(0.25 / (12.5 / 23))]
    figures = [
        f"{bits:+.2f}".replace("-", "\N{MINUS SIGN}") for bits in (-2, *weights, sum(weights) - 2)
    ]
    labels = ["Prior", "says_free = 1", "signed = 1", "Posterior"]
    rows = app.side.get_by_role("table", name="Weight of evidence").get_by_role("row")
    expect(rows).to_have_text([a + b for a, b in zip(labels, figures, strict=True)])
    with app.answered():
        app.side.get_by_role("img", name="Posterior by alpha").click(position={"x": 310, "y": 50})
    expect(app.page.get_by_label("Alpha value")).to_have_value("10000")


def test_rule_fallback_suggestions_and_downloads(app, tmp_path):
    fallback = bnx.NaiveBayes.from_counts(SPAM, alpha=1000)
    bnx.save_classifier(fallback, tmp_path / "global.bin")
    (tmp_path / "cases.csv").write_text("signed;Says_Free;id\n0;0;a\n1;1;b\n")
    app.sample("Spam filter")
    app.click("signed")
    app.button("Model").click()
    app.press("Sleipnir")
    with app.answered():
        load(app, "Load fallback…", tmp_path / "global.bin")
    expect(app.side).to_contain_text("spam_filter replaces 2 sparse rows.")
    load(app, "Load cases…", tmp_path / "cases.csv")
    expect(app.side).to_contain_text("cases.csv has 2 cases")
    app.press("Suggest")

    def download(button):
        with app.page.expect_download() as started:
            app.button(button).click()
        started.value.save_as(path := tmp_path / started.value.suggested_filename)
        return path

    alphas = {"signed": 1, "says_free": 1}
    expected = bnx.NaiveBayes.from_counts(SPAM, alphas, fallback=fallback, rule="sleipnir")
    assert bnx.load_counts(download("Counts")) == SPAM
    network, binary = bnx.load(download("Network")), download("Binary model")
    for name, table in bnx.load_classifier(binary, SPAM.names).tables.items():
        assert table == pytest.approx(expected.tables[name], abs=1e-6)
        assert network[name].table == pytest.approx(expected.tables[name], abs=1e-6)
    app.button("Table").click()
    expect(app.side.get_by_text("from the fallback", exact=True)).to_have_count(2)

    app.upload(binary)
    expect(app.page.get_by_role("slider", name="Alpha")).to_be_hidden()
    assert app.shares("bars", "class") == pytest.approx(expected.prior)


def test_hundreds_of_nodes_open_readable_and_stay_put_under_the_slider(app, tmp_path):
    tables = {f"node {n}": np.random.default_rng(n).integers(1, 9, (3, 2)) for n in range(300)}
    bnx.save_counts(bnx.Counts("synthetic", [3, 1], tables), tmp_path / "many.txt")
    app.upload(tmp_path / "many.txt")
    assert app.numbers("class") == ["75.0", "25.0"]
    assert min(float(row["size"].removesuffix("px")) for row in app.ask("rows", "numbers")) >= 9
    cards, numbers = app.ask("rows", "cards"), app.numbers("node 0")
    type_in(app, "Alpha value", "50")
    assert app.ask("rows", "cards") == cards and app.numbers("node 0") != numbers
