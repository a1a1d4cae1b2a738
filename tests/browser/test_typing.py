"""What is typed arrives whole and in the right place, however late the answers come."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

LAG = """() => {
  const send = WebSocket.prototype.send
  WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 400) }
}"""


@pytest.fixture
def monty(app):
    app.sample("Monty Hall")
    return app


def type_on(app, *keys):
    for text in keys:
        if text in ("Tab", "Enter", "ArrowDown"):
            app.page.keyboard.press(text)
        else:
            app.page.keyboard.type(text, delay=40)
        app.page.wait_for_timeout(130)


def test_soft_weights_typed_ahead_of_their_answers(monty):
    monty.click("prize")
    monty.side.get_by_text("Soft evidence").click()
    monty.page.evaluate(LAG)
    monty.page.get_by_label("Likelihood of door_1 as a number").select_text()
    type_on(monty, "0.2", "Tab", "Tab", "0.3", "Tab", "Tab", "0.5", "Enter")
    expect(monty.side.get_by_role("table", name="Beliefs")).to_contain_text("50.0%")
    monty.painted()
    assert monty.numbers("prize") == ["20.0", "30.0", "50.0"]


def test_names_and_cells_typed_ahead_of_their_answers(monty):
    side = monty.side
    monty.open_tab("Edit")
    monty.click("prize")
    side.get_by_label("State 1").select_text()
    with monty.answered():
        type_on(monty, "left", "Tab")
    type_on(monty, "Tab", "middle", "Enter")
    expect(side.get_by_label("P(middle)")).to_be_visible()
    expect(side.get_by_label("Name", exact=True)).to_have_value("prize")

    monty.page.evaluate(LAG)
    side.get_by_label("Name", exact=True).fill("car")
    side.get_by_label("P(left)").click()
    expect(side.get_by_label("Name", exact=True)).to_have_value("car")
    type_on(monty, "0.5", "Tab")
    expect(side).to_contain_text("Sums to 1.16667")
    monty.click("choice")
    monty.click("car")
    expect(side.get_by_label("P(left)")).to_have_value("0.5")

    side.get_by_label("Name", exact=True).fill("goat")
    monty.page.mouse.click(*monty.pixel("car", "left"))
    expect(monty.status).to_have_text("Exact. P(evidence) = 0.333")
    expect(monty.alert).to_have_count(0)


def test_an_arrow_key_selects_the_next_cell_and_a_double_click_counts_once(app):
    app.open_tab("Edit")
    app.click("lung")
    app.side.get_by_label("P(yes | yes)").click()
    type_on(app, "ArrowDown", "1", "Tab")
    expect(app.side.get_by_label("P(no | no)")).to_have_value("0")
    app.sample("Monty Hall")
    app.open_tab("Edit")
    app.click("prize")
    app.button("Remove the state door_1").dblclick(delay=200)
    app.click("choice")
    assert len(app.numbers("prize")) == 2
