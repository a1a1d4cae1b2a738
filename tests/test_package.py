import doctest
import importlib
import pkgutil
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import bnexplorer as bnx

ROOT = Path(__file__).resolve().parents[1]
PAGES = [
    page
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    if ">>>" in page.read_text("utf-8")
]
MODULES = [
    module.name
    for module in pkgutil.walk_packages(bnx.__path__, "bnexplorer.")
    if ">>>" in Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8")
]

HEADLESS = """
import sys
before = set(sys.modules)
import bnexplorer as bnx
network = bnx.sample_model("asia")
scores = bnx.score(network, bnx.simulate(network, 100_000), ["lung"])
assert scores["lung"].shape == (100_000, 2)
bnx.score(network, {"xray": ["yes", None]}, ["lung"], method="loopy")
from_files = {name for name, module in sys.modules.items() if hasattr(module, "__file__")}
loaded = {name.partition(".")[0] for name in from_files - before}
print(*sorted(name for name in loaded - sys.stdlib_module_names if not name.startswith("_")))
"""


def test_scoring_imports_numpy_and_nothing_else():
    output = subprocess.check_output([sys.executable, "-c", HEADLESS], text=True, cwd=ROOT)
    assert output.split() == ["bnexplorer", "numpy"]


def test_no_two_classes_share_a_name():
    texts = (path.read_text("utf-8") for path in (ROOT / "bnexplorer").rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class ([A-Z]\w+)", text))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_manual_has_every_public_name_and_no_broken_link():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    texts = {page: page.read_text("utf-8") for page in pages}
    words = set(re.findall(r"(?:bnx\.|`(?!bnx\.))(\w+)", " ".join(texts.values())))
    assert {*bnx.__all__, "explore", "publish", "draw", "read_table"} - words == set()
    for page, text in texts.items():
        for file, _, anchor in (it.partition("#") for it in re.findall(r"\]\((\S+?)\)", text)):
            target = (page.parent / (file or page.name)).resolve()
            assert target.exists(), f"{page.name} links to {file}"
            headings = re.findall(r"(?m)^#+ (.*)", texts.get(target, "").lower())
            assert not anchor or anchor.replace("-", " ") in headings, f"{page.name}: #{anchor}"


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_examples_in_the_docs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A closing fence would otherwise be read as expected output.
    text = re.sub(r"(?m)^```.*$", "", page.read_text("utf-8"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(
        optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    ).run(test)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("module", MODULES)
def test_examples_in_docstrings(module):
    results = doctest.testmod(importlib.import_module(module))
    assert results.attempted and not results.failed
