"""Starts the app, and uses it in Chromium as a person would."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = Path(__file__).with_name("driver.js").read_text()
HOSTILE = ["<img src=x onerror=alert(1)>", "![](x)", "=1+1", "雨 é's", "$$x$$", "__proto__"]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PATIENCE = 60
"""Seconds. It only bounds a failure: every wait ends as soon as its condition holds."""

expect.set_options(timeout=PATIENCE * 1000 / 3)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def required(path, name):
    """A program's path. Without it a test is skipped, but not in CI."""
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not on PATH")
    return path


def free_port():
    with socket.create_server(("localhost", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(*arguments):
    """Run `python -m ARGUMENTS --port N` until the block ends, and give its address."""
    with serving([sys.executable, "-m", *arguments]) as (address, _):
        yield address


@contextmanager
def serving(command, cwd=ROOT):
    """Gives the address and the process."""
    port = free_port()
    with subprocess.Popen([*command, "--port", str(port)], cwd=cwd) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not _listening(port):
                assert process.poll() is None and time.monotonic() < deadline, "No server started"
                time.sleep(0.05)
            yield f"http://localhost:{port}", process
        finally:
            process.terminate()


def _listening(port):
    with socket.socket() as client:
        return client.connect_ex(("localhost", port)) == 0


class App:
    """One visitor. Whatever is read from the graph is read from the glyphs that Bokeh draws."""

    def __init__(self, browser, url, window=None, password=None, **options):
        """In a window of its own, unless it is given one to open a tab in."""
        self.page = page = window.new_page() if window else browser.new_page(**LAPTOP | options)
        page.set_default_timeout(PATIENCE * 1000)
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.add_init_script(SCRIPT)
        page.goto(url)
        if password:
            page.get_by_label("Password").fill(password)
            page.keyboard.press("Enter")
        self.surface = page.locator(".surface")
        self.status = page.get_by_role("status")
        self.alert = page.get_by_role("alert")
        self.side = page.locator("[role=tabpanel]:not([hidden])")
        self.table = self.side.get_by_role("table", name="Probability table")
        page.locator(".surface[data-frame]").wait_for()
        self.painted()
        self.progress = page.locator("#progress")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        return self.page.get_by_role("tab", name=name)

    def ask(self, function, *arguments):
        call = f"(surface, given) => driver.{function}(surface.graph, ...given)"
        return self.surface.evaluate(call, list(arguments))

    def painted(self):
        self.ask("painted")

    @contextmanager
    def answered(self):
        """Wait, after the block, until the graph has painted a new answer."""
        frame = self.surface.get_attribute("data-frame")
        yield
        # Unlike `expect`, this looks at every frame, so it can be timed.
        changed = "([surface, frame]) => surface.dataset.frame !== frame"
        self.page.wait_for_function(changed, arg=[self.surface.element_handle(), frame])
        self.painted()

    def press(self, name):
        with self.answered():
            self.button(name).click()

    def pixel(self, node, state=None):
        """The middle of a state's row on the screen, or of the card's title."""
        return self.ask("pixel", node, state)

    def click(self, node, state=None, holding=None):
        with self.answered():
            if holding:
                self.page.keyboard.down(holding)
            self.page.mouse.click(*self.pixel(node, state))
            if holding:
                self.page.keyboard.up(holding)

    def click_arc(self, parent, child):
        with self.answered():
            self.page.mouse.click(*self.ask("arcPixel", parent, child))

    def key(self, key):
        with self.answered():
            self.page.keyboard.press(key)

    def open_tab(self, name):
        with self.answered():
            self.tab(name).click()

    def share(self, command):
        self.button("Share").click()
        self.page.get_by_role("menuitem", name=command).click()

    def download(self, command):
        with self.page.expect_download() as download:
            self.share(command)
        return download.value

    def drag(self, start, dx, dy):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(start[0] + dx, start[1] + dy, steps=4)
        mouse.up()
        self.painted()

    def numbers(self, node):
        """The texts at the right of a card's rows."""
        return [row["text"] for row in self.ask("within", "numbers", node)]

    def shares(self, layer, node):
        """How far along their rows a card's "bars" end, or its "exact" marks stand."""
        return self.ask("shares", layer, node)

    def sample(self, title):
        self.button("Open").click()
        with self.answered():
            self.page.get_by_role("menuitem", name=title).last.click()

    def choose_file(self, path):
        self.button("Open").click()
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("menuitem", name="Upload a file").click()
        chooser.value.set_files(path)

    def upload(self, path):
        with self.answered():
            self.choose_file(path)
