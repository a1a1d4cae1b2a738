import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import bnexplorer as bnx
from bnexplorer.cases.files import decoding
from bnexplorer.cases.scoring import streaming
from tests.oracle import enumerate_beliefs

ASIA = bnx.sample_model("asia")
CASES = "Ward 3\nid;Smoke;lung;tub;either\n007;YES;no;;\n\n008;?;;NA;*\n;;;;\n=1;no;;yes;no\n"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def cases(run):
    Path("cases.csv").write_text(CASES, "utf-16")


def test_the_output_and_the_summary(run, cases):
    outcome = run("score asia cases.csv -t lung -o out.csv")
    assert (outcome.code, outcome.out) == (0, "")
    header, *rows = (line.split(",") for line in Path("out.csv").read_text("utf-8").splitlines())
    assert header[:5] == ["id", "Smoke", "lung", "tub", "either"]
    assert header[5:] == ["P(lung=yes)", "P(lung=no)", "best(lung)", "log_evidence", "status"]
    assert [row[:5] for row in rows[:2]] == [
        ["007", "YES", "no", "", ""],
        ["008", "?", "", "NA", "*"],
    ]
    found = [[float(row[column]) for column in (5, 6, 8)] for row in rows[:2]]
    np.testing.assert_allclose(found, [[0.1, 0.9, np.log(0.5)], [0.055, 0.945, 0]], atol=1e-12)
    assert (rows[0][7], rows[0][9]) == ("no", "ok")
    assert rows[2] == ["'=1", "no", "", "yes", "no", "", "", "", "-inf", "impossible"]
    assert outcome.err.splitlines() == [
        "Scored 3 rows exactly.",
        "Columns used (3): tub, either, Smoke (as smoke).",
        "Columns of targets, not used as evidence (1): lung.",
        "Columns ignored (1): id.",
        "Nodes absent from the table (4): asia, bronc, xray, dysp.",
        "Read the text as utf-16.",
        "Skipped 1 line above the header.",
        "Skipped 2 empty lines.",
        "Impossible, and so without probabilities: 1 row.",
        "Scored without any finding: 1 row. See Line 5.",
        "Took 'NA', '*', '?' as blank, in 3 cells.",
    ]


@pytest.mark.parametrize("source", ["cases.csv", "cases.parquet"])
@pytest.mark.parametrize("output", ["out.csv", "out.parquet"])
def test_simulated_cases_score_as_enumeration_does(run, monkeypatch, source, output):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 300)
    monkeypatch.setattr(streaming, "MOST_ROWS", 7)
    assert run(f"simulate asia -n 80 --blanks 0.7 -o {source}").code == 0
    assert run(f"score asia {source} -t asia -t tub -o {output}").code == 0
    scored = pd.read_csv(output) if output.endswith("csv") else pd.read_parquet(output)
    assert len(scored) == 80
    for row in scored.to_dict("records"):
        evidence = {name: row[name] for name in ASIA.names[2:] if isinstance(row[name], str)}
        marginals, probability = enumerate_beliefs(ASIA, evidence)
        assert [row["P(asia=yes)"], row["P(tub=no)"]] == pytest.approx(marginals[[0, 3]])
        assert row["log_evidence"] == pytest.approx(np.log(probability))


def test_true_and_false_are_names(run):
    rates = [[0.9, 0.2], [0.1, 0.8]]
    nodes = [bnx.Node("a", ["x", "y"], [1, 1]), bnx.Node("b", ["TRUE", "FALSE"], rates, ["a"])]
    bnx.save(bnx.Network(nodes), "flags.bif")
    frame = pd.DataFrame({"b": [True, False]})
    frame.to_csv("in.csv"), frame.to_parquet("in.parquet"), frame.to_excel("in.xlsx")
    for name in "in.csv", "in.parquet", "in.xlsx":
        assert [row["best(a)"] for row in rows_of(run(f"score flags.bif {name} -t a").out)] == [
            "x",
            "y",
        ]


def test_a_late_bad_cell_is_placed_and_leaves_the_old_output(run, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100_000)
    Path("in.csv").write_text('Title\nid,xray\n"a\nb",no\n\n' + "1,no\n" * 89_994 + "2,maybe\n")
    Path("out.csv").write_text("old")
    outcome = run("score asia in.csv -t lung -o out.csv")
    assert outcome.code == 1
    assert "Line 90000, column 'xray': 'maybe' is not a state" in outcome.err
    assert "--" not in outcome.err
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]
    assert Path("out.csv").read_text() == "old"

    outcome = run("score asia in.csv -t lung -o out.csv --unknown missing")
    assert "taken as missing (1): xray (1)." in outcome.err
    scored = pd.read_csv("out.csv")
    assert (len(scored), scored["P(lung=yes)"].iloc[-1]) == (89_996, pytest.approx(0.055))


def test_loopy_results_are_labelled(run):
    Path("in.csv").write_text("xray\nyes\n")
    outcome = run("score asia in.csv -t lung --method loopy")
    assert "approximate" in outcome.err
    assert [(row["status"], row["log_evidence"]) for row in rows_of(outcome.out)] == [
        ("approximate", "")
    ]
    outcome = run("score asia in.csv -t lung --method loopy --max-steps 1")
    assert "Not settled" in outcome.err
    assert [(row["status"], row["best(lung)"]) for row in rows_of(outcome.out)] == [
        ("unsettled", "")
    ]


def test_a_header_alone_gives_a_header_and_taken_names_are_numbered(run):
    Path("in.csv").write_text("status,xray\n")
    outcome = run("score asia in.csv -t lung")
    assert outcome.out == "status,xray,P(lung=yes),P(lung=no),best(lung),log_evidence,status (2)\n"
    assert "Results renamed, as the table has such columns (1): status (2)." in outcome.err
    assert run("score asia in.csv -o out.parquet").code == 0
    assert pq.read_table("out.parquet").shape == (0, 2 + 8 * 3 + 2)


def test_a_folder_without_a_cluster(run):
    Path("in").mkdir()
    for seed in 1, 2:
        run(f"simulate asia -n {seed}0 --seed {seed} -o in/{seed}.parquet")
    assert run("score asia in -t lung -o parts").code == 0
    assert run("score asia in -t lung -o one.parquet").code == 0
    assert len(pq.read_table("parts")) == 30
    assert pq.read_table("parts").equals(pq.read_table("one.parquet"))
    assert "parts is not an empty folder" in run("score asia in -t lung -o parts").err


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("sprinkler cases.csv", 1, "No column names a node (the first columns: 'id', 'Smoke'"),
        ("asia cases.csv -t lungs", 1, "'lung'"),
        ("asia absent.csv", 1, "absent.csv: No such file"),
        ("asia cases.csv -o out.xlsx", 1, "written as .csv or .parquet, not as .xlsx"),
        ("asia cases.csv -o absent/out.csv", 1, "absent/out.csv: No such file"),
        ("asia cases.csv --encoding zlib", 1, "'zlib' is not an encoding"),
        ("asia cases.csv --sheet a", 1, "not a workbook"),
        ("asia .", 1, "holds no Parquet files"),
        ("asia cases.csv --damping 0.5", 2, "--damping needs --method loopy"),
        ("asia cases.csv --scheduler unused", 2, "must be a folder"),
    ],
)
def test_refusals(run, cases, words, code, message):
    outcome = run(f"score {words}")
    assert (outcome.code, outcome.out) == (code, "")
    assert message in outcome.err and "Unexpected" not in outcome.err


def test_progress_shows_on_a_terminal_unless_quiet(run, cases, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "100%" in run("score asia cases.csv -o out.csv").err
    assert run("score asia cases.csv -o out.csv --quiet").err == ""


IN_A_PIPE = """
import sys
from bnexplorer.cli import main
assert "pyarrow" not in sys.modules
assert main(["score", "asia", "-", "-t", "lung"]) == 0
assert "pandas" not in sys.modules
"""


@pytest.mark.parametrize("name", ["in.csv", "in.parquet"])
def test_a_real_pipe_works_without_slow_imports(run, name):
    run(f"simulate asia -n 50 --blanks 0.2 -o {name}")
    piped = subprocess.check_output(
        [sys.executable, "-c", IN_A_PIPE],
        input=Path(name).read_bytes(),
        cwd=Path(bnx.__file__).parents[1],
    )
    assert len(rows_of(piped.decode())) == 50
    assert piped.decode() == run(f"score asia {name} -t lung").out


def test_a_column_that_all_but_names_a_node_is_pointed_out(run):
    nodes = [bnx.Node("xray", ["a", "b"], [1, 1]), bnx.Node("V1", ["a"], [1], title="Been abroad")]
    bnx.save(bnx.Network([*nodes, bnx.Node("smoke", ["a"], [1])]), "clinic.bif")
    Path("cases.csv").write_text("smoke,X-ray,Been abroad?\na,a,a\n")
    assert "(2): X-ray to xray, Been abroad? to V1." in run("score clinic.bif cases.csv").err
    Path("cases.csv").write_text("Been abroad\na\n")
    assert "Rename 'Been abroad' to 'V1'" in run("score clinic.bif cases.csv").err


@pytest.mark.parametrize("command", ["fit", "fit asia"])
def test_fit_says_what_it_skipped(run, command):
    Path("cases.csv").write_text("Clinic\nsmoke,xray\nyes,no\n\nno,yes\n")
    code, _, summary = run(f"{command} cases.csv -o learned.json")
    assert code == 0
    assert "Skipped 1 line above the header.\nSkipped 1 empty line.\n" in summary


def test_fit_gives_a_warning_once(run):
    Path("cases.csv").write_text("smoke,xray\n" + "Yes,no\nyes,yes\nno,no\n" * 5)
    assert run("fit cases.csv -t xray -o learned.json").err.count("'yes' as 'Yes'") == 1
