"""The page in Chromium: from a click to the repaint, and frames a second during play.

Run `python -m benchmarks.page NETWORK...` with the test extra installed.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from playwright.sync_api import Browser, sync_playwright

import bnexplorer as bnx
from bnexplorer.engine.classifier import Smoothing
from bnexplorer.engine.methods import METHODS
from bnexplorer.formats.scenes import write_scene
from bnexplorer.scene import Scene
from tests.browser.driver import App, find_chromium, running

from .networks import findings

CLICKS = 9
VISITS = 6
PLAY_SECONDS = 3
SCRIPT = Path(__file__).with_name("page.js").read_text()


def click_times(app: App, path: Path) -> list[float]:
    app.surface.evaluate(SCRIPT)
    clicks = []
    for node, state in findings(bnx.load(path), CLICKS, seed=0).items():
        app.surface.evaluate("(surface, node) => stopwatch.approach(node)", node)
        app.painted()
        app.click(node, state)
        clicks.append(app.page.evaluate("stopwatch.sinceInput()"))
    return clicks


def steps(app: App, path: Path) -> str:
    """For each of the other methods, with its working on show."""
    app.upload(path)
    app.surface.evaluate(SCRIPT)
    medians = []
    for method in "elimination", "junction", "weighting", "gibbs":
        with app.answered():
            app.page.get_by_label("Other methods").select_option(label=METHODS[method].title)
        times = []
        for _ in range(CLICKS):
            app.press("Step")
            times.append(app.page.evaluate("stopwatch.sinceInput()"))
        medians.append(f"{method} {median(times):.0f} ms")
    return ", ".join(medians)


def measure(app: App, path: Path) -> list[str]:
    start = perf_counter()
    app.upload(path)
    opening = perf_counter() - start
    clicks = click_times(app, path)
    app.open_tab("Convergence")
    for slider in "Damping", "Speed":  # heavy damping keeps the messages moving
        with app.answered():
            app.page.get_by_role("slider", name=slider).press("End")
    app.press("Close panel")
    close_up = _play(app)
    app.button("Fit to window").click()
    whole = _play(app)
    return [
        f"{opening:.1f} s",
        f"{median(clicks):.0f} ms",
        f"{max(clicks):.0f} ms",
        whole,
        close_up,
    ]


def slider(app: App, folder: Path) -> str:
    """On a synthetic classifier of 100 nodes, a fifth of them observed, with its curve on show."""
    random = np.random.default_rng(0)
    tables = {f"x{n}": random.integers(40, size=(random.integers(2, 6), 2)) for n in range(100)}
    scene = Scene(bnx.Counts("synthetic", [3, 1], tables)).changed(smoothing=Smoothing(1))
    scene = scene.with_findings(dict.fromkeys(list(tables)[::5], "1"))
    (folder / "counts.json").write_bytes(write_scene(scene))
    app.upload(folder / "counts.json")
    app.button("Posterior").click()
    app.surface.evaluate(SCRIPT)
    times = []
    for _ in range(CLICKS):
        with app.answered():
            app.page.get_by_role("slider", name="Pseudocounts").press("ArrowRight")
        times.append(app.page.evaluate("stopwatch.sinceInput()"))
    return f"{median(times):.0f} ms, at worst {max(times):.0f} ms"


def first_picture(url: str, browser: Browser) -> str:
    """From a new window, with an empty cache, to the painted graph."""
    times = []
    for _ in range(VISITS):
        start = perf_counter()
        app = App(browser, url)
        times.append(perf_counter() - start)
        app.page.close()
    return f"{times[0]:.1f} s for a server's first visitor, then {median(times[1:]):.1f} s"


def _play(app: App) -> str:
    app.button("Play").click()
    app.page.evaluate("stopwatch.paints = []")
    app.page.wait_for_timeout(PLAY_SECONDS * 1000)
    frames = app.page.evaluate("stopwatch.paints.length")
    app.button("Pause").click()
    app.page.wait_for_timeout(1000)
    late = app.page.evaluate("stopwatch.paints.filter((at) => at > stopwatch.input).length")
    app.press("Reset")
    return f"{frames / PLAY_SECONDS:.0f} ({late} after Pause)"


def main() -> None:
    print("| Network | Open | Click, median | Worst | Frames a second, whole | Close up |")
    print("|---|--:|--:|--:|--:|--:|")
    with running("bnexplorer", "serve", "--no-browser") as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        first = first_picture(url, browser)
        for path in map(Path, sys.argv[1:]):
            cells = measure(App(browser, url), path)
            print(f"| {path.name.partition('.')[0]} | {' | '.join(cells)} |", flush=True)
        with TemporaryDirectory() as folder:
            print(f"\nSlider to repaint: {slider(App(browser, url), Path(folder))}")
        print(f"A step on the first network: {steps(App(browser, url), Path(sys.argv[1]))}")
        print(f"First picture: {first}")


if __name__ == "__main__":
    main()
