import json
import os
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, SCRIPT, running

pytestmark = pytest.mark.slow

CELLS = [
    "import bnexplorer as bnx, panel as pn\n"
    "one = bnx.explore(bnx.sample_model('asia'), {'xray': 'no'})\n"
    "two = bnx.explore(bnx.Counts('c', [9, 1], {'x': [[8, 1], [2, 9]]}))\n"
    "display(pn.Column(one, two.transport(), pn.Row(two.graph(), two.counts())))\n"
    "one.evidence = {}  # before the output is on screen",
    "print('seen', one.evidence, two.evidence); one.evidence = {'xray': 'yes'}",
]


@pytest.fixture
def lab(browser, tmp_path, monkeypatch):
    cells = [
        {"cell_type": "code", "source": it, "metadata": {}, "outputs": [], "execution_count": None}
        for it in CELLS
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook))
    for name in "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR":
        monkeypatch.setenv(name, str(tmp_path / name))
    token = os.urandom(16).hex()
    options = [
        *("--allow-root", "--no-browser", "--log-level=ERROR", f"--notebook-dir={tmp_path}"),
        f"--IdentityProvider.token={token}",
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with running("jupyterlab", *options) as url:
        page = browser.new_page(viewport={"width": 1366, "height": 1700})
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(SCRIPT)
        page.goto(f"{url}/doc/tree/a.ipynb?token={token}")
        # A cell that is run before the kernel has started is dropped.
        expect(page.locator(".jp-Toolbar-kernelName")).to_contain_text("ipykernel")
        page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        yield page
        page.close()


def test_two_explorers_in_jupyterlab_one_of_them_in_parts(lab):
    def run(cell):
        prompt = lab.locator(".jp-InputPrompt").nth(cell)
        for _ in range(PATIENCE):
            lab.locator(".jp-Cell .cm-content").nth(cell).click()
            lab.keyboard.press("Control+Enter")
            lab.wait_for_timeout(1000)
            if re.search(r"[*\d]", prompt.inner_text()):
                return
        pytest.fail("JupyterLab would not run the cell")

    def click(explorer, node, state):
        surface = lab.locator(".surface[data-frame]").nth(explorer)
        surface.evaluate("it => driver.painted(it.graph)")
        lab.mouse.click(
            *surface.evaluate("(it, at) => driver.pixel(it.graph, ...at)", [node, state])
        )

    run(0)
    first, second = (lab.locator("span.text[role=status]").nth(at) for at in (0, 1))
    lab.locator(".surface[data-frame]").nth(1).wait_for()
    expect(first).to_have_text("Exact. No findings.")
    click(0, "smoke", "yes")
    expect(first).to_have_text("Exact. P(evidence) = 0.5")
    click(1, "x", "1")
    expect(second).to_have_text("Exact. P(evidence) = 0.27")
    lab.get_by_label("Alpha value").fill("10000")
    lab.keyboard.press("Enter")
    expect(second).to_have_text("Exact. P(evidence) = 0.5")
    run(1)
    expect(lab.get_by_text("seen {'smoke': 'yes'} {'x': '1'}")).to_be_visible()
    expect(first).to_have_text("Exact. P(evidence) = 0.11")

    lab.keyboard.press("ArrowRight")  # the notebook's, since the focus is in a cell
    click(0, "smoke", None)
    lab.keyboard.press("ArrowRight")
    expect(first).to_contain_text("step 1:")
    lab.get_by_role("button", name="Play", exact=True).first.click()
    expect(first).to_contain_text("converged")
    expect(second).to_have_text("Exact. P(evidence) = 0.5")

    lab.keyboard.press("Control+s")
    lab.get_by_role("menuitem", name="Kernel").click()
    lab.locator(".lm-Menu [data-command='kernelmenu:shutdown']").click()
    click(0, "smoke", "yes")
    expect(lab.get_by_text("this is only a picture").first).to_be_visible()
    lab.reload()
    expect(lab.get_by_text("this is only a picture").first).to_be_visible()
