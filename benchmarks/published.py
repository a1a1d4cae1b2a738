"""A published page in Chromium: to its picture, to a live engine, and from a click to the repaint.

Run `python -m benchmarks.published NETWORK...` with the test extra installed.
"""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Browser, BrowserContext, sync_playwright

import bnexplorer as bnx
from tests.browser.driver import LAPTOP, App, find_chromium

from .page import click_times

VISITS = 3
WATCH = """window.moments = {}
const look = () => {
  const surface = window.Bokeh?.index.roots[0]
  if (surface?.has_finished() && surface.model.renderers[0].data_source.data.xs.length)
    moments.picture ??= performance.now()
  const line = document.getElementById("progress")
  if (line?.hidden && line.textContent) moments.live = performance.now()
  else requestAnimationFrame(look)
}
look()"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def arrive(browser: Browser, window: BrowserContext, url: str) -> tuple[App, float, float]:
    app = App(browser, url, window)
    app.page.wait_for_function("moments.live", polling=500)
    return app, *app.page.evaluate("[moments.picture / 1000, moments.live / 1000]")


def measure(browser: Browser, url: str, path: Path) -> str:
    runs = []
    for _ in range(VISITS):
        window = browser.new_context(**LAPTOP)
        window.add_init_script(WATCH)
        app, *first = arrive(browser, window, url)
        app.page.close()
        app, _, again = arrive(browser, window, url)
        runs.append([*first, again, median(click_times(app, path))])
        window.close()
    picture, live, again, click = map(median, zip(*runs, strict=True))
    return f"{picture:.2f} s | {live:.1f} s | {again:.1f} s | {click:.0f} ms"


def main() -> None:
    print("| Network | As | Picture | Live | Live on a second visit | Click |")
    print("|---|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        server = ThreadingHTTPServer(("localhost", 0), partial(Quiet, directory=folder))
        Thread(target=server.serve_forever, daemon=True).start()
        for path in map(Path, sys.argv[1:]):
            name = path.name.partition(".")[0]
            bnx.publish(path, file := Path(folder, f"{name}.html"))
            bnx.publish(path, Path(folder, name))
            for kind, url in (
                (f"A file of {file.stat().st_size / 1e6:.1f} MB", file.as_uri()),
                ("A folder", f"http://localhost:{server.server_port}/{name}/"),
            ):
                print(f"| {name} | {kind} | {measure(browser, url, path)} |", flush=True)


if __name__ == "__main__":
    main()
