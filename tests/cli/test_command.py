import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import bnexplorer as bnx
from bnexplorer.cli import query
from bnexplorer.cli.arguments import byte_count
from bnexplorer.formats.samples import find_sample

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "command-line.md").read_text(encoding="utf-8")
EXAMPLE = r"(?m)^\$ bnexplorer (.*)\n((?:[^$`].*\n)*)"
EXAMPLES = re.findall(EXAMPLE, PAGE)


def python(*arguments, **settings):
    settings.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [sys.executable, *arguments], stderr=subprocess.PIPE, text=True, **settings
    )


@pytest.fixture
def serve(monkeypatch):
    """Takes the place of the server, which the browser tests run."""
    server = SimpleNamespace(serve=Mock())
    monkeypatch.setitem(sys.modules, "bnexplorer.ui.hosts.server", server)
    return server.serve


@pytest.mark.parametrize(("command", "shown"), EXAMPLES, ids=[pair[0] for pair in EXAMPLES])
def test_the_documented_examples(run, serve, command, shown):
    code, out, err = run(command)
    assert out + err == shown
    assert code == ("error:" in shown)
    assert serve.called == command.startswith("serve")


def test_the_documented_examples_of_cases(run):
    page = (DOCS / "cases.md").read_text(encoding="utf-8")
    (simulate, _), (score, shown), _ = re.findall(EXAMPLE, page)
    assert run(simulate).code == 0 and run(score) == (0, "", shown)


def test_help_and_version(run):
    assert run("--version") == (0, f"bnexplorer {version('bnexplorer')}\n", "")
    for command, word in [("", "serve"), ("query", "--evidence"), ("serve", "--no-browser")]:
        code, out, _ = run(f"{command} --help")
        assert code == 0
        assert word in out


@pytest.mark.parametrize(
    "command",
    [
        "",
        "frobnicate",
        "serve --port 70000",
        "serve --port x",
        "serve --password=",
        "serve --public-url a.org",
    ],
)
def test_wrong_usage(run, serve, command):
    code, out, err = run(command)
    assert (code, out) == (2, "")
    assert err.startswith("usage: bnexplorer")


def test_serve_passes_on_its_arguments(run, serve):
    run("serve")
    usual = {"password": None, "processes": 1, "public_url": None, "memory": None}
    serve.assert_called_with(None, port=5006, address="localhost", open_browser=True, **usual)
    run("serve spam_counts --port 0 --address 127.0.0.1 --no-browser --memory 4GB --password a")
    usual |= {"memory": 4e9, "password": "a"}
    counts = find_sample("spam_counts").scene()
    serve.assert_called_with(counts, port=0, address="127.0.0.1", open_browser=False, **usual)


def test_serve_does_not_start_with_a_bad_model(run, serve):
    assert run("serve gone.bif").code == 1
    serve.assert_not_called()


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (KeyboardInterrupt(), 130, ""),
        (MemoryError(), 1, "bnexplorer: error: The computer ran out of memory.\n"),
        (RuntimeError("oops"), 1, "bnexplorer: error: Unexpected RuntimeError: oops\n"),
    ],
)
def test_there_is_never_a_traceback(run, monkeypatch, error, code, message):
    monkeypatch.setattr(query, "infer", Mock(side_effect=error))
    assert run("query asia") == (code, "", message)


def test_sizes():
    sizes = [byte_count(text) for text in ["4096", "500MB", "2g", "1.5 GiB", "1e9"]]
    assert sizes == [4096, 500_000_000, 2_000_000_000, 3 * 2**29, 1_000_000_000]


def test_a_query_imports_nothing_of_the_app():
    process = python("-X", "importtime", "-m", "bnexplorer", "query", "asia")
    assert (process.returncode, process.stdout.splitlines()[0]) == (0, "Exact beliefs.")
    assert not re.search(r"\b(panel|bokeh|networkx|narwhals|charset_normalizer)\b", process.stderr)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    process = python("-m", "bnexplorer", "query", "asia", stdout=writing)
    os.close(writing)
    assert (process.returncode, process.stderr) == (141, "")


def test_names_that_the_terminal_cannot_show_are_escaped(tmp_path):
    bnx.save(bnx.Network([bnx.Node("天", ["a"], [1])]), tmp_path / "sky.bif")
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    process = python("-m", "bnexplorer", "query", tmp_path / "sky.bif", env=ascii_only)
    assert process.stdout.splitlines()[1] == r"\u5929  a 1.0000"
