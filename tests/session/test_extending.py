"""The session stands alone, and takes a new method or tab as `docs/architecture.md` shows."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")

ALONE = """
import sys, threading
from tests.session.visits import Visit
page = Visit()
page.click("xray", "yes")
page.act("transport", "run")
assert page.numbers("lung") == ["48.9", "51.1"]
assert threading.active_count() == 1
assert not {"panel", "bokeh", "param", "pyarrow", "asyncio"} & set(sys.modules)
page.upload("a.csv", b"smoke,lung\\nyes,no\\nno,NA\\n")
page.act("cases", "score")
assert page["cases"]["outcome"] and "pandas" not in sys.modules  # which is slow to import
"""

EXTENDED = """
import bnexplorer as bnx
from bnexplorer.cli import main
from tests.session.visits import Visit
assert "Copy" in bnx.__file__
assert main(["query", "asia", "--method", "sweep", "--start", "last"]) == 0
page = Visit()
page.act("transport", "method", method="sweep")
assert page["transport"]["methods"][-1] == ["sweep", "Sweep"]
assert page["status"]["text"].startswith("Sweep, step 0. Off by")
page.act("transport", "run")
assert page["status"]["text"] == "Sweep, step 8: finished. Matches the exact beliefs."
page.act("transport", "back")
page.act("graph", "select", node="lung")
assert page.tab("convergence")["step"] == 7
page.act("share", "link")
other = Visit()
other.act("keeper", "link", fragment=page.posts.pop()["fragment"])
assert other["status"] == page["status"]
page.act("graph", "select", node="smoke")
assert page.tab("entropy") == {"bits": 1}
from bnexplorer.ui.hosts.frame import Frame
assert "bits are still uncertain" in Frame.source
"""


def test_a_visit_needs_no_panel_no_arrow_and_no_threads():
    subprocess.run([sys.executable, "-c", ALONE], check=True, cwd=ROOT)


def test_the_documented_method_and_tab_work(tmp_path):
    copy = tmp_path / "Copy"
    for folder in "bnexplorer", "sample_models", "tests/session":
        shutil.copytree(ROOT / folder, copy / folder)
    (copy / "tests" / "__init__.py").touch()
    files = re.findall(r"(?s)```\w+\n(?:#|//) (bnexplorer/\S+)\n(.*?)```", PAGE)
    assert len(files) == 3
    for name, text in files:
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text, "utf-8")
    for folder, last, new in (
        ("engine/methods", "particles", "sweep"),
        ("ui/tabs", "lessons", "entropy"),
    ):
        registry = copy / "bnexplorer" / folder / "__init__.py"
        registry.write_text(registry.read_text().replace(f'"{last}",\n', f'"{last}",\n"{new}",\n'))
    subprocess.run([sys.executable, "-c", EXTENDED], check=True, cwd=copy)
