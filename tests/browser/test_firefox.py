"""The main journeys in Debian's Firefox, which Selenium can drive and Playwright cannot."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import PATIENCE, SCRIPT, required

pytestmark = pytest.mark.slow

FIND = """const [selector, words] = arguments
const all = (root) =>
  [...root.querySelectorAll("*")].flatMap((it) => (it.shadowRoot ? all(it.shadowRoot) : it))
const says = (it) => [it.ariaLabel, it.textContent].some((text) => text?.includes(words))
const seen = (it) => it.checkVisibility({ visibilityProperty: true })
return all(document).find((it) => it.matches(selector) && says(it) && seen(it))"""


@pytest.fixture
def firefox():
    geckodriver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if geckodriver is None:
        pytest.skip("geckodriver is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = required(
        shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"
    )
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as browser:
        browser.set_window_size(1366, 860)
        yield browser


def test_observing_stepping_editing_a_reload_and_a_lesson(firefox, url):
    def find(selector, words=""):
        wait = WebDriverWait(firefox, PATIENCE, 0.05)
        return wait.until(lambda _: firefox.execute_script(FIND, selector, words), words)

    def ask(function, *given):
        script = f"""{SCRIPT}; const [{{ graph }}, ...given] = arguments
        return driver.painted(graph).then(() => driver.{function}(graph, ...given))"""
        return firefox.execute_script(script, find(".surface[data-frame]"), *given)

    def click(node, state=None):
        actions = ActionBuilder(firefox, duration=0)
        actions.pointer_action.move_to_location(*ask("pixel", node, state)).click()
        actions.perform()

    def numbers(node):
        return [row["text"] for row in ask("within", "numbers", node)]

    firefox.get(url)
    click("xray", "yes")
    find("[role=status]", "P(evidence) = 0.11")
    assert numbers("lung") == ["48.9", "51.1"]
    find("button", "Run").click()
    find("[role=status]", "converged")
    find("button", "Exact").click()

    find("[role=tab]", "Edit").click()
    find("button", "Add a node")
    click("smoke")
    find("input", "P(yes)").click()
    webdriver.ActionChains(firefox).send_keys("0.2", webdriver.Keys.ENTER).perform()
    find("[role=status]", "P(evidence) = 0.0854")
    firefox.refresh()
    find("[role=status]", "P(evidence) = 0.0854")

    find("[role=tab]", "Lessons").click()
    find("button", "Base rates").click()
    find("button", "Reveal").click()
    find(".verdict", "You said: 50%")
    assert numbers("disease") == ["1.9", "98.1"]
    find("button", "Open").click()
    find("[role=menuitem]", "edited, 8 nodes").click()
    find("[role=status]", "P(evidence) = 0.0854")
