import re
from itertools import combinations

import numpy as np
import pytest
from playwright.sync_api import expect

import bnexplorer as bnx

ASIA = bnx.sample_model("asia")


def test_news_shows_on_the_arcs_and_messages_open_to_their_terms(app):
    app.click("xray", "yes")
    app.key("ArrowRight")
    app.key("ArrowRight")
    loopy = bnx.LoopyBP(ASIA, {"xray": "yes"})
    loopy.step()
    earlier = loopy.messages()
    loopy.step()
    changes = np.sort(loopy.messages().changes_since(earlier), axis=None)
    widths = [row["weight"] for row in app.ask("rows", "news")]
    assert np.corrcoef(widths, np.sqrt(changes[changes > 1e-4]))[0, 1] > 0.999

    app.click("either")
    boxes = app.ask("rows", "covers") + app.ask("rows", "cards")
    assert len(boxes) == 4 + 8
    for a, b in combinations(boxes, 2):
        assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or min(
            a["bottom"], b["bottom"]
        ) <= max(a["top"], b["top"])
    app.press("Messages")
    ledger = app.side.get_by_role("table", name="Belief", exact=True)
    expect(ledger.get_by_role("row").last).to_contain_text(
        f"{loopy.beliefs()['either']['yes']:.3f}"
    )
    app.click_arc("either", "xray")
    expect(app.side).to_contain_text("0.98 × 1 = 0.98")
    expect(app.side.get_by_role("table", name="Lambda message")).to_contain_text("0.951")


def test_keys_step_both_ways_and_the_timeline_scrubs(app):
    app.click("dysp", "yes")
    seen = []
    for _ in range(3):
        app.press("Step")
        seen.append(app.shares("bars", "smoke"))
    app.key("ArrowLeft")
    assert app.shares("bars", "smoke") == seen[1]
    app.page.keyboard.press("Space")
    expect(app.status).to_contain_text(re.compile(r"step ([4-9]|\d\d):"))
    app.page.keyboard.press("Space")
    expect(app.button("Play")).to_be_visible()
    app.page.get_by_role("slider", name="Timeline").fill("1")
    expect(app.status).to_contain_text("step 1:")
    app.painted()
    assert app.shares("bars", "smoke") == seen[0]

    app.open_tab("Convergence")
    app.press("Sequential")
    app.press("Message")
    app.press("Step")
    first = bnx.LoopyBP(ASIA, {"dysp": "yes"}, schedule="sequential").send()
    route = f"λ from {ASIA[first.sender].title} to {ASIA[first.receiver].title}"
    expect(app.status).to_contain_text(f"step 0 and 1 message: {route}")
    assert len(app.ask("rows", "news")) == 1
    app.page.keyboard.press("?")
    expect(app.page.get_by_role("dialog")).to_contain_text("Play or pause")


def test_the_three_verdicts(app):
    app.sample("Burglar alarm")
    app.open_tab("Convergence")
    app.press("Run loopy BP")
    expect(app.side).to_contain_text("Exact, because there is no loop.")

    app.sample("Two reports")
    app.click("agree", "true")
    app.open_tab("Convergence")
    app.press("Run")
    expect(app.side).to_contain_text("Settled, but off by 34 points, at Fact.")
    assert {row["stroke"] for row in app.ask("rows", "arcs")} == {"#bd2b2b"}
    app.click("fact")
    expect(app.side.get_by_role("img", name="Belief by step")).to_be_visible()
    with app.answered():
        app.side.get_by_role("img", name="Change and error").click(position={"x": 5, "y": 50})
    expect(app.status).to_contain_text("step 0")

    app.sample("Ringing alarms")
    for number in range(1, 5):
        app.click(f"alarm{number}", "true")
    app.open_tab("Convergence")
    app.press("Run")
    expect(app.side).to_contain_text("Oscillating with period 4. Try damping.")
    with app.answered():
        app.page.get_by_role("slider", name="Damping").fill("0.5")
    app.press("Run")
    expect(app.status).to_contain_text(re.compile("converged. Off by"))
    ringing = {f"alarm{number}": "true" for number in range(1, 5)}
    settled = bnx.infer(bnx.sample_model("ringing_alarms"), ringing, "loopy", damping=0.5)
    assert app.shares("bars", "cause1") == pytest.approx(np.asarray(settled["cause1"]))


def test_slow_clicks_typing_and_errors_survive_play(app):
    app.sample("Ringing alarms")
    for number in range(1, 5):
        app.click(f"alarm{number}", "true")
    app.open_tab("Convergence")
    with app.answered():
        app.page.get_by_role("slider", name="Speed").press("End")
    app.open_tab("Node")
    app.click("cause1")
    box = app.side.get_by_role("group", name="View").evaluate("it => it.getBoundingClientRect()")
    app.button("Play").click()
    app.choose_file({"name": "broken.bif", "mimeType": "text/plain", "buffer": b"}"})
    expect(app.alert).to_contain_text("broken.bif")
    for _ in range(3):
        with app.answered():
            pass
    expect(app.alert).to_contain_text("broken.bif")
    app.page.mouse.click(box["right"] - 20, box["top"] + 16, delay=300)
    expect(app.side).to_contain_text("What would tell most next")
    app.side.get_by_text("Soft evidence").click()
    weight = app.page.get_by_label("Likelihood of true as a number")
    weight.select_text()
    app.page.keyboard.type("0.25\n", delay=150)
    expect(app.side.get_by_role("button", name="Remove")).to_be_visible()
    expect(weight).to_have_value("0.25")
