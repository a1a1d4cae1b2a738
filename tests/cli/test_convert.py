"""`convert` and `info`."""

import json
from pathlib import Path

import pytest

import bnexplorer as bnx
from bnexplorer.formats import load_scene
from tests.formats.lawn import DNE, read


@pytest.mark.parametrize("out", ["a.bif", "a.xmlbif", "-o a.net", "a.xdsl.gz", "a.json"])
def test_convert(run, out):
    Path("lawn.dne").write_text(DNE)
    assert run(f"convert lawn.dne {out}") == (0, "", "")
    assert bnx.load(out.split()[-1]) == read("dne")


def test_convert_keeps_saved_findings_or_says_that_it_cannot(run):
    Path("lawn.dne").write_text(DNE.replace("NATURE;", "NATURE; evidence = yes;"))
    assert run("convert lawn.dne a.json").err == ""
    assert load_scene("a.json").findings == {"rain": "yes"}
    assert "findings are left out" in run("convert lawn.dne a.net").err
    assert bnx.load("a.net") == read("dne")


def test_convert_lists_every_changed_name(run):
    bnx.save(bnx.Network([bnx.Node("a b", range(12), [1] * 12)]), "a.bif")
    code, _, err = run("convert a.bif a.xdsl")
    assert (code, len(err.splitlines())) == (0, 14)
    assert "'11' of 'a b' as 'x11'" in err


def test_convert_writes_nothing_when_it_fails(run):
    Path("bad.dne").write_text(DNE.replace("NATURE", "DISCONNECTED"))
    for command, code, cause in [
        ("bad.dne a.bif", 1, "bad.dne: Line 4: 'rain' is a disconnected stub"),
        ("asia a.dsc", 1, "must end in one of .bif, .xmlbif"),
        ("asia", 2, "name one file to write"),
    ]:
        outcome = run(f"convert {command}")
        assert outcome.code == code
        assert cause in outcome.err
    assert [path.name for path in Path().iterdir()] == ["bad.dne"]


def test_info(run):
    Path("lawn.dne").write_text(DNE.replace("NATURE;", "NATURE; evidence = yes;"))
    assert run("info lawn.dne").out.splitlines() == [
        "Name:           lawn",
        "Nodes:          3",
        "Arcs:           2, without loops",
        "Table entries:  17, of which 9 free",
        "Positions:      for 1 of the nodes",
        "Saved findings: rain = yes",
        "",
        'rain  {no, yes}  "Rain today"',
        "hose  {off, low, high}",
        "wet   {no, yes}  given rain, hose",
    ]
    facts = json.loads(run("info lawn.dne --json").out)
    assert (facts["free_parameters"], facts["saved_findings"]) == (9, {"rain": "yes"})
    assert facts["nodes"][2]["parents"] == ["rain", "hose"]


def test_info_shows_warnings_and_spells_out_control_characters(run):
    Path("a.dne").write_text('bnet a { node b { states = ("\x1b[2J", c); }; };')
    _, out, err = run("info a.dne")
    assert "{\\x1b[2J, c}" in out
    assert err.startswith("bnexplorer: warning: a.dne: There is no table for 'b'.")
