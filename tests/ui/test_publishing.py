import gzip
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bnexplorer as bnx
from bnexplorer.formats.samples import find_sample
from bnexplorer.session.library import built_in
from bnexplorer.session.solver import Solver
from bnexplorer.ui.hosts.published import assets, publishing, runtime
from bnexplorer.ui.hosts.published.course import course_from, course_text
from bnexplorer.ui.hosts.published.visit import WorkerVisit

ROOT = Path(__file__).parents[2]
LAWN = bnx.sample_model("sprinkler")
LESSON = "title = 'T'\nmodel.sample = 'asia'\n[[step]]\ntext = 'x'\n"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """With a stand-in for the runtime, which these tests do not run."""
    monkeypatch.setattr(publishing, "runtime_folder", lambda given: tmp_path)
    monkeypatch.setattr(publishing, "assets", lambda folder: {"packages": gzip.compress(b"")})
    monkeypatch.setattr(publishing, "licences", lambda folder: "")
    (folder := tmp_path / "course").mkdir()
    bnx.save(LAWN, folder / "lawn.bif")
    (folder / "one.toml").write_text(LESSON)
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_what_is_on_offer_is_published(course, tmp_path):
    for name in "marks.csv", "notes.txt", "keys.json", "pyproject.toml", ".env", "exam.pdf":
        (course / name).write_text('{"a": "SECRET"}')
    (course / "lawn.bif").write_text("// SECRET\n" + (course / "lawn.bif").read_text())
    with pytest.warns(bnx.FormatWarning, match="Not offered"):
        bnx.publish(course, tmp_path / "site")
    files = contents(tmp_path / "site")
    text = b"".join(gzip.decompress(it) if n.suffix == ".bin" else it for n, it in files.items())
    assert b"wet_grass" in text and b"SECRET" not in text and str(tmp_path).encode() not in text


@pytest.mark.parametrize(
    ("name", "text"), [("b.bif", "}"), ("b.toml", LESSON + "txet = 1"), ("b.json", '"bnexplorer')]
)
def test_a_bad_file_is_reported_before_anything_is_written(course, tmp_path, name, text):
    (course / name).write_text(text)
    with pytest.raises(bnx.FormatError, match=name):
        bnx.publish(course, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_site_is_replaced_only_when_whole_and_keeps_other_files(course, tmp_path, monkeypatch):
    bnx.publish(LAWN, site := tmp_path / "site")
    (site / "CNAME").write_text("example.org")
    before, replacing = contents(site), publishing.replacing

    def full_disk(path):
        if path.name == "index.html":
            raise OSError(28, "No space left on device")
        return replacing(path)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(publishing, "replacing", full_disk)
        bnx.publish(course, site)
    assert contents(site) == before
    bnx.publish(course, site)
    after = contents(site)
    assert after != before and len(after) == len(before) and site / "CNAME" in after
    with pytest.raises(bnx.InvalidArgument, match="the course itself"):
        bnx.publish(course, course)


def opening(path):
    text = path.read_text("utf-8").partition('id="opening">')[2].partition("</script>")[0]
    return {channel: json.loads(it) for channel, it in json.loads(text)["shown"].items()}


def test_a_lesson_or_a_scene_on_a_sample_starts_as_it_was_saved(course, tmp_path):
    bnx.publish(course / "one.toml", page := tmp_path / "a.html")
    assert opening(page)["lesson"]["title"] == "T"
    scene = {"format": "bnexplorer", "version": 1, "model": {"sample": "asia"}, "method": "loopy"}
    (course / "a.json").write_text(json.dumps(scene | {"step": 2}))
    bnx.publish(course / "a.json", page)
    assert "step 2" in opening(page)["status"]["text"]
    bnx.publish(LAWN, page, {"wet_grass": "yes"})
    assert opening(page)["status"]["text"] == "Exact. P(evidence) = 0.647"


def test_a_missing_or_altered_runtime_says_what_to_do(tmp_path, monkeypatch):
    with pytest.raises(bnx.InvalidArgument, match=r"is missing.*npm pack pyodide@.*numpy=="):
        bnx.publish(LAWN, tmp_path / "a.html", runtime=tmp_path)
    (tmp_path / runtime.PYODIDE).write_text("other")
    with pytest.raises(bnx.InvalidArgument, match="wrong checksum"):
        bnx.publish(LAWN, tmp_path / "a.html", runtime=tmp_path)
    monkeypatch.setenv(runtime.CACHE_VARIABLE, str(tmp_path / "empty"))
    monkeypatch.setenv("PATH", "")
    with pytest.raises(bnx.BNExplorerError, match=r"Install Node\.js"):
        bnx.publish(LAWN, tmp_path / "a.html")
    assert not (tmp_path / "a.html").exists()


@pytest.mark.parametrize("name", ["car_trouble", "spam_counts"])
def test_a_visit_takes_the_prepared_diagram_and_solves_a_batch_once(name):
    scene = find_sample(name).scene().changed(sample="")
    text, told = course_text(built_in().starting_on(scene)), []
    visit = WorkerVisit(text, 7, told.append)
    controller, node = visit.screen.controller, scene.network().nodes[0]
    (prepared,) = course_from(text)[1].values()
    assert controller.answer.diagram in controller.host.diagrams.values()
    assert vars(prepared) == vars(Solver().solve(scene).diagram)
    clicks = [{"node": node.name, "state": it, "how": "observe"} for it in node.states[:2]]
    visit.receive(json.dumps([{"part": "graph", "action": "mark", "details": it} for it in clicks]))
    assert (controller.frame, controller.scene.findings) == (2, {node.name: node.states[1]})
    assert json.loads(json.loads(told[0])["shown"]["keeper"])["start"] == 7


UNDER_PYODIDE = """
import os, sys, numpy, pytest
assert sys.platform == "emscripten" and numpy.intp(0).itemsize == 4
os.chdir("/staged/project")
files = [f"tests/engine/test_{it}.py" for it in ("hard_cases", "exact", "loopy", "network")]
int(pytest.main([*files, "-q", "-o", "addopts=", "--capture=sys", "-p", "no:faulthandler"]))
"""


@pytest.mark.install
def test_the_engine_is_as_right_in_webassembly(tmp_path):
    assets.stage(runtime.runtime_folder(), tmp_path)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", *runtime.FOR_PYODIDE]
    subprocess.check_call([*pip, "--target", tmp_path / "packages", "pytest", "hypothesis"])
    shutil.copytree(ROOT / "tests", tmp_path / "project/tests")
    shutil.copy(ROOT / "pyproject.toml", tmp_path / "project")
    outcome = assets.under_pyodide(tmp_path, UNDER_PYODIDE, 900)
    assert outcome.returncode == 0 and " passed" in outcome.stdout, outcome.stdout + outcome.stderr
