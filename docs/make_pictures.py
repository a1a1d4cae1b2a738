"""Writes docs/images from the real app. In the checkout: python -m docs.make_pictures"""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browser.driver import App, find_chromium, running

FOLDER = Path(__file__).parent / "images"
POINTER = np.array([(0, 0), (0, 19), (5, 15), (8, 22), (11, 21), (8, 14), (14, 14)])
GLIDE_FRAMES, GLIDE_MS = 8, 50


class Film:
    """Screenshots with a pointer drawn in, since a headless browser shows none."""

    def __init__(self, app: App) -> None:
        self.app, self.frames, self.durations = app, [], []
        self._pointer = np.array([640.0, 330.0])
        self._shoot(1200)

    def observe(self, node: str, state: str | None = None, milliseconds: int = 1400) -> None:
        self._glide(self.app.pixel(node, state))
        self.app.click(node, state)
        self._shoot(milliseconds)

    def press(self, name: str, milliseconds: int = 1000) -> None:
        box = self.app.button(name).bounding_box()
        self._glide([box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7])
        self.app.press(name)
        self._shoot(milliseconds)

    def save(self, path: Path) -> None:
        first, *rest = self.frames
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)

    def _shoot(self, milliseconds: int) -> None:
        self.app.page.wait_for_timeout(300)
        self._screen = Image.open(BytesIO(self.app.page.screenshot())).convert("RGB")
        self._add(milliseconds)

    def _glide(self, goal: list[float]) -> None:
        if not np.allclose(self._pointer, goal):
            for place in np.linspace(self._pointer, goal, GLIDE_FRAMES):
                self._pointer = place
                self._add(GLIDE_MS)

    def _add(self, milliseconds: int) -> None:
        frame = self._screen.copy()
        ImageDraw.Draw(frame).polygon((POINTER + self._pointer).ravel().tolist(), "black", "white")
        self.frames.append(frame)
        self.durations.append(milliseconds)


def animation(app: App) -> None:
    film = Film(app)
    film.observe("xray", "yes")
    film.observe("dysp", "yes")
    film.observe("either", milliseconds=900)
    film.press("Step")
    film.press("Messages")
    for _ in range(3):
        film.press("Step")
    film.press("Run", 3000)
    film.save(FOLDER / "explorer.gif")


def still(app: App) -> None:
    app.click("xray", "yes")
    app.click("dysp", "yes")
    app.click("either")
    for button in "Step", "Messages", "Step":
        app.press(button)
    app.page.mouse.move(0, 300)
    app.painted()
    app.page.screenshot(path=FOLDER / "explorer.png")


with running("bnexplorer", "serve", "--no-browser") as url, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=find_chromium())
    animation(App(browser, url, viewport={"width": 1180, "height": 700}))
    still(App(browser, url, viewport={"width": 1240, "height": 740}, device_scale_factor=1.5))
