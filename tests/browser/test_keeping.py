"""The visitor has what they had, whatever becomes of the tab, the connection or the server."""

import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from bnexplorer.formats.samples import find_sample
from bnexplorer.formats.scenes.links import link_fragment
from tests.browser.driver import LAPTOP, App, serving
from tests.browser.wire import Wire

pytestmark = pytest.mark.slow

PRIOR, XRAY, SMOKE = "Exact. No findings.", "Exact. P(evidence) = 0.11", "Exact. P(evidence) = 0.5"
RAIN = link_fragment(find_sample("sprinkler").scene().toggled("wet_grass", "yes"))
BLOCKED = """for (const kind of ["localStorage", "sessionStorage", "indexedDB"])
  Object.defineProperty(window, kind, { get() { throw new DOMException("Blocked") } })"""


def shows(app, status):
    expect(app.surface).to_be_visible()
    expect(app.status).to_have_text(status)
    app.painted()


def recent(app):
    app.button("Open").click()
    expect(app.page.get_by_role("menu", name="Open")).to_be_visible()
    return app.page.get_by_role("menuitem", name="Recent:")


@contextmanager
def served_through(wire):
    command = [
        sys.executable,
        "-m",
        "bnexplorer",
        "serve",
        "--no-browser",
        "--public-url",
        wire.url,
    ]
    with serving(command) as (address, _):
        wire.port = int(address.rpartition(":")[2])
        yield


def test_a_reload_back_and_forward_and_a_stale_link(app, url):
    app.click("xray", "yes")
    app.page.reload()
    shows(app, XRAY)
    app.page.goto(f"{url}/#{RAIN}")
    shows(app, "Exact. P(evidence) = 0.647")
    app.click("rain", "yes")
    newer = app.status.inner_text()
    app.page.reload()
    shows(app, newer)
    app.page.go_back()
    shows(app, XRAY)
    app.page.go_forward()
    shows(app, newer)
    app.page.goto("about:blank")
    app.page.go_back()
    shows(app, newer)


def test_two_tabs_a_closed_tab_and_forgetting(app, visit, url):
    app.click("xray", "yes")
    other = visit(url)
    other.click("smoke", "yes")
    shows(other, SMOKE)
    recent(other).nth(1).click()  # the first tab's, which both now change
    shows(other, XRAY)
    other.click("xray", "no")
    app.page.reload()
    shows(app, XRAY)
    other.click("dysp", "no")
    last = other.status.inner_text()
    other.page.close()
    again = visit(url)
    shows(again, last)
    expect(works := recent(again)).to_have_count(3)
    again.button(f"Forget {find_sample('asia').title}").first.click()
    expect(works).to_have_count(2)
    again.button("Forget all").click()
    expect(works).to_have_count(0)
    again.page.reload()
    shows(again, PRIOR)


def test_an_edit_outlives_other_openings_and_a_lesson_its_reload(app):
    app.open_tab("Edit")
    app.press("Add a node")
    app.sample("Monty Hall")
    app.open_tab("Lessons")
    app.press("Base rates")
    app.press("Reveal")
    app.press("Next")
    app.page.reload()
    expect(app.button("Previous")).to_be_enabled()
    app.press("Previous")
    expect(app.page.get_by_role("region", name="Lesson")).to_contain_text("You said: 50%")
    with app.answered():
        recent(app).filter(has_text="edited, 9 nodes").click()
    assert app.numbers("node9") == ["50.0", "50.0"]


@pytest.mark.parametrize("script", ["", BLOCKED], ids=["stored", "blocked"])
def test_a_cut_connection_and_a_restarted_server(browser, script):
    window = browser.new_context(**LAPTOP)
    window.add_init_script(script)
    with Wire() as wire:
        with served_through(wire):
            app = App(browser, wire.url, window)
            wire.lag = 0.4
            app.click("xray", "yes")
            app.open_tab("Edit")
            app.click("lung")
            app.side.get_by_label("Title", exact=True).fill("Half typed")
            wire.cut()
            expect(app.alert).to_contain_text("Reconnecting")
            app.page.wait_for_timeout(3000)
            wire.is_cut = False
            expect(app.side.get_by_role("heading", name="P(Half typed |")).to_be_visible()
            shows(app, XRAY)
            wire.lag = 0
            app.click("xray", "yes")
            app.click("smoke", "yes")
        expect(app.alert).to_contain_text("Reconnecting")
        with served_through(wire):
            expect(app.alert).to_have_count(0)
            shows(app, SMOKE)
            app.click("smoke", "yes")
            expect(app.side.get_by_role("heading", name="P(Half typed |")).to_be_visible()
        wire.shutdown()
    window.close()


def test_with_site_data_blocked_links_open_and_leaving_is_warned_of(browser, url):
    window = browser.new_context(**LAPTOP)
    window.add_init_script(BLOCKED)
    app = App(browser, f"{url}#{RAIN}", window)
    shows(app, "Exact. P(evidence) = 0.647")
    app.sample("Monty Hall")
    with app.answered():
        recent(app).click()
    with app.page.expect_event("dialog") as dialog:
        app.page.close(run_before_unload=True)
    assert dialog.value.type == "beforeunload" and app.errors == []
    dialog.value.dismiss()
    window.close()
