"""The features in Chromium, from the gesture until the result is on the page or downloaded."""

from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from bnexplorer.formats.scenes import write_scene
from bnexplorer.scene import Scene
from tests.browser.driver import PATIENCE, App

from ..measuring import seconds
from .inputs import Inputs

SCRIPT = (Path(__file__).parents[1] / "page.js").read_text()


def page(app: App, given: Inputs) -> Iterator[tuple[str, float]]:
    def approach(node: str) -> None:
        app.surface.evaluate("(surface, node) => stopwatch.approach(node)", node)
        app.painted()

    def repainted(feature: str) -> tuple[str, float]:
        return feature, app.page.evaluate("stopwatch.sinceInput()") / 1000

    def download(button: str) -> None:
        with app.page.expect_download():
            app.button(button).click()

    def wait_for(text: str) -> None:
        deadline = monotonic() + PATIENCE
        while not app.side.get_by_text(text).count():
            assert monotonic() < deadline, f"The page never showed {text!r}"
            app.page.wait_for_timeout(30)  # Playwright's own waits grow to half a second

    def work_on(table: str, button: str, result: str) -> None:
        app.page.get_by_label("Table of cases").first.set_input_files(given.folder / table)
        wait_for(f"{table}:")
        app.page.get_by_label("Target").select_option(given.target)
        app.button(button).click()
        wait_for(result)

    yield "open", seconds(lambda: app.upload(given.folder / "network.bif"))
    scene = given.folder / "scene.json"
    scene.write_bytes(write_scene(Scene(given.network).with_findings(given.evidence)))
    app.upload(scene)
    app.surface.evaluate(SCRIPT)
    approach(given.first)
    app.click(given.first, "s0")
    yield repainted("observe")
    approach(given.target)
    app.click(given.target, "s0", holding="Alt")
    yield repainted("force")
    app.press("Undo last change")
    app.press("Run")
    yield repainted("loopy")
    app.press("Exact")
    app.open_tab("Evidence")
    with app.answered():
        app.page.get_by_label("Mark it on the cards").click()
    yield repainted("explain")
    app.press("Undo last change")
    approach(given.target)
    app.click(given.target)
    if app.tab("Node").get_attribute("aria-selected") == "false":
        app.open_tab("Node")
    yield "influence", seconds(lambda: app.press("Influence"))
    app.press("Independence")
    approach(given.last)
    app.click(given.last, holding="Shift")
    yield repainted("paths")
    yield "draw", seconds(lambda: app.download("Download SVG"))
    app.open_tab("Edit")
    approach(given.target)
    app.press("Add a state")
    yield repainted("edit")
    app.press("Undo last change")
    app.key("Escape")
    yield "save", seconds(lambda: download("GeNIe"))

    app.open_tab("Cases")
    yield "judge", seconds(lambda: work_on("cases.csv.gz", "Score", "Accuracy"))
    yield "score", seconds(lambda: download("Download scores"))
    app.page.get_by_label("Structure").select_option("Tree-augmented")
    yield "learn", seconds(lambda: work_on("complete.csv.gz", "Learn", "held-out rows"))

    app.upload(given.folder / "counts.txt")
    app.page.get_by_role("slider", name="Alpha").wait_for()
    app.painted()
    with app.answered():
        app.page.get_by_role("slider", name="Alpha").press("ArrowRight")
    yield repainted("smooth")
