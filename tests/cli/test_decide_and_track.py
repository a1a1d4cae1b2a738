import csv
import json
from pathlib import Path

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.cli import track

RAIN = bnx.sample_model("rainy_days")


def rows(outcome):
    assert outcome.code == 0, outcome.err
    return [*csv.DictReader(outcome.out.splitlines())]


def test_decide_prints_options_and_policies(run):
    found = json.loads(run("decide oil_wildcatter -e test=yes --json").out)
    assert found["expected_utility"] == pytest.approx(22.5)
    assert found["decisions"]["drill"]["policy"][:3] == ["yes", "yes", "no"]


def test_each_row_gets_its_best_option(run):
    Path("a.csv").write_text("Test;result\nyes;closed\nyes;diffuse\n?;\nno;open\n;open\n")
    found = rows(run("decide oil_wildcatter a.csv"))
    assert [it["best(drill)"] for it in found] == ["yes", "no", "", "", ""]
    assert [it["best(test)"] for it in found] == ["", "", "yes", "", ""]
    assert [it["status"][:3] for it in found] == ["ok", "ok", "ok", "imp", "fin"]
    assert float(found[0]["EU(drill=yes)"]) == pytest.approx(77.5)
    hidden = rows(run("decide oil_wildcatter a.csv -d test"))
    assert {it["best(test)"] for it in hidden} == {"yes"}


@pytest.mark.parametrize("options", ["", "--smooth --most-probable"])
def test_sequences_go_on_across_chunks(run, monkeypatch, options):
    monkeypatch.setattr(track, "ROWS_AT_ONCE", 4)
    seen = np.random.default_rng(0).choice(["yes", "no", ""], 15).tolist()
    owners = [*"aaaaaabbcdddddd"]
    Path("a.csv").write_text(
        "\n".join(["who,umbrella", *map(",".join, zip(owners, seen, strict=True))])
    )
    found = rows(run(f"track rainy_days a.csv --sequence who -t rain {options}"))
    expected = bnx.track(RAIN, {"who": owners, "umbrella": seen}, bool(options), sequence="who")
    np.testing.assert_allclose([float(it["P(rain=yes)"]) for it in found], expected["rain"][:, 0])


def test_an_empty_line_is_asked_about(run):
    Path("a.csv").write_text("umbrella\nyes\n\nyes\n\n")
    code, out, err = run("track rainy_days a.csv")
    assert (code, out) == (1, "") and "Line 3 is empty" in err and "--no-sequence" in err
    found = rows(run("track rainy_days a.csv --no-sequence --ahead 1"))
    assert [round(float(it["P(rain=yes)"]), 3) for it in found] == [0.818, 0.883, 0.653]


def test_fit_takes_sequences(run):
    Path("a.csv").write_text("id,rain\n1,yes\n1,yes\n1,no\n2,no\n2,no\n")
    assert run("fit rainy_days a.csv --sequence id --alpha 0 -o b.xdsl").code == 0
    assert bnx.load("b.xdsl").transitions[0].table.tolist() == [[0.5, 0], [0.5, 1]]


@pytest.mark.parametrize(("model", "advice"), [("umbrella", "decide"), ("rainy_days", "track")])
def test_other_commands_work_or_say_what_to_run(run, model, advice):
    Path("a.csv").write_text("umbrella\n?\n")
    for command in "info {}", "draw {}", "convert {} b.json", "convert {} b.xdsl":
        assert run(command.format(model)).code == 0
    for command in "score {} a.csv", "simulate {}", "judge {} a.csv -t umbrella":
        assert f"bnexplorer {advice}" in run(command.format(model)).err
    assert "bnexplorer decide" in run("query umbrella").err
    assert "yes 0.8182" in run("query rainy_days -e umbrella[0]=yes").out
