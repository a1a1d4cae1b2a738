import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.driver import App, find_chromium, running

from ..measuring import typical_seconds
from .headless import command_line, library
from .inputs import EM_ITERATIONS, SIZES, Inputs
from .page import page

FEATURES = {
    "open": "Open, to first beliefs",
    "observe": "Observe",
    "force": "Force with do()",
    "loopy": "Run loopy BP",
    "explain": "Most probable explanation",
    "paths": "Paths between two nodes",
    "influence": "Influence on a node",
    "edit": "Add a state, to new beliefs",
    "draw": "Draw as SVG",
    "save": "Save for GeNIe",
    "simulate": "Simulate cases",
    "score": "Score cases",
    "sparse": "Score 100 cases, a tenth of the columns",
    "judge": "Judge on cases",
    "count": "Fit by counting",
    "em": f"Fit by {EM_ITERATIONS} iterations of EM",
    "learn": "Learn and cross-validate a TAN",
    "smooth": "Smooth counts, to new beliefs",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.features")
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    columns: list[list[dict[str, float]]] = [[], [], []]
    with (
        TemporaryDirectory() as folder,
        running("bnexplorer", "serve", "--no-browser") as url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium())
        dict(library(Inputs(10, 100, seed + 1, Path(folder))))  # so that no call pays for imports
        for nodes, rows in SIZES.values():
            given, app = Inputs(nodes, rows, seed, Path(folder)), App(browser, url)
            times = library(given), command_line(given), page(app, given)
            for column, timed in zip(columns, times, strict=True):
                column.append(dict(timed))
            app.page.close()

    print("| Feature | Library | | Command line | | Page | |\n|---|" + "--:|" * 6)
    print("| |" + "".join(f" {size} |" for size in SIZES) * 3)
    for feature, title in FEATURES.items():
        times = [found.get(feature) for column in columns for found in column]
        print(f"| {title} |" + "".join(f" {_in_ms(it)} |" for it in times))
    query = [sys.executable, "-m", "bnexplorer", "query", "asia"]
    print(f"\n`query asia`: {_in_ms(typical_seconds(lambda: subprocess.check_output(query)))} ms")


def _in_ms(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1e3:,.{int(seconds < 0.01)}f}"


if __name__ == "__main__":
    main()
