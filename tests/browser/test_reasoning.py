import numpy as np
import pytest
from playwright.sync_api import expect

import bnexplorer as bnx

ASIA = bnx.sample_model("asia")


def test_ruling_out_soft_evidence_and_do_mix(app):
    app.click("bronc", "yes", holding="Alt")
    app.click("xray", "yes")
    assert app.numbers("bronc") == ["do", "0"]
    assert len(app.ask("rows", "cut")) == 1
    assert app.shares("bars", "dysp")[0] == pytest.approx(0.8576, abs=5e-5)
    app.click("asia", "no", holding="Shift")
    assert app.numbers("asia") == ["100", "✕"]

    app.click("smoke")
    app.side.get_by_text("Soft evidence").click()
    with app.answered():
        app.page.get_by_role("slider", name="Likelihood of yes").fill("0.2")
    evidence = {"xray": "yes", "asia": "yes", "smoke": [0.2, 1]}
    exact = bnx.infer(ASIA.do({"bronc": "yes"}), evidence)
    assert app.shares("bars", "lung") == pytest.approx(np.asarray(exact["lung"]))
    app.press("Force no")
    assert app.numbers("smoke") == ["0", "do"]


def test_a_baseline_puts_seeing_beside_doing(app):
    app.sample("Kidney stones")
    app.click("treatment", "keyhole")
    app.open_tab("Evidence")
    app.press("Pin these beliefs")
    app.click("treatment", "keyhole", holding="Alt")
    doing = 357 / 700 * 234 / 270 + 343 / 700 * 55 / 80
    expect(app.side.get_by_role("row").last).to_contain_text(f"success{289 / 350:.1%}{doing:.1%}")
    assert app.shares("strokes", "outcome")[0] == pytest.approx(289 / 350)
    app.press("Unpin")
    assert app.ask("rows", "strokes") == []


def test_independence_follows_the_findings(app):
    app.click("asia")
    app.press("Independence")
    expect(app.side).to_contain_text("D-separated from it (3)")
    assert len(app.ask("within", "covers", "smoke")) == 1
    app.click("smoke", holding="Shift")
    expect(app.side).to_contain_text("Blocked at TB or cancer, a collider")
    app.click("xray", "yes")
    expect(app.side).to_contain_text("Connected.")
    expect(app.side).to_contain_text("Visit to Asia → Tuberculosis → TB or cancer ← Lung cancer")


def test_influence_and_the_most_probable_explanation(app):
    app.click("xray", "yes")
    app.click("lung")
    app.press("Influence")
    expect(app.side).to_contain_text("yes: 5.5% without it, 48.9% with it")
    best, bits = next(iter(bnx.mutual_information(ASIA, "lung", {"xray": "yes"}).items()))
    expect(app.side.locator(".tornado .ranked").first).to_contain_text(
        f"{ASIA[best].title}{bits:.2g} bits"
    )
    app.open_tab("Evidence")
    with app.answered():
        app.page.get_by_label("Mark it on the cards").check()
    for node, state in bnx.JunctionTree(ASIA).most_probable({"xray": "yes"}).items():
        names = [row["text"] for row in app.ask("within", "states", node)]
        assert f"★ {state}" in names or node == "xray"


def test_search_and_neighbourhood(app):
    app.sample("The car will not start")
    app.page.keyboard.press("/")
    app.page.keyboard.type("RADIO")
    app.key("Enter")
    app.press("Neighbourhood")
    parents = bnx.sample_model("car_trouble")["radio"].parents
    assert len(app.ask("rows", "cards")) == 1 + len(parents)
    app.click("radio", "silent")
    app.press("More neighbours")
    assert 1 + len(parents) < len(app.ask("rows", "cards")) < 36
    app.press("Show all")
    assert len(app.ask("rows", "cards")) == 36


def test_the_table_of_beliefs_sorts_and_takes_findings_by_keyboard(app):
    app.open_tab("Beliefs")
    app.side.get_by_role("button", name="Belief", exact=True).click()
    expect(app.side.get_by_role("row").nth(1)).to_have_text("Visit to Asiano99.0%")
    app.side.get_by_role("searchbox").fill("smok")
    expect(app.side.get_by_role("row")).to_have_count(3)
    app.button("Smoker = yes").focus()
    app.key("Enter")
    expect(app.button("Smoker = yes, observed")).to_be_focused()
    app.key("Shift+Enter")
    assert app.numbers("smoke") == ["✕", "100"]
