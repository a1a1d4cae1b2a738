import csv
import json
from pathlib import Path

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats.samples import find_sample

COUNTS = find_sample("spam_counts").load()
OPTIONS = (
    "--alpha 2 --pseudocounts 30 --rule sleipnir --alphas a.txt --zeros z.txt --fallback f.bin"
)
ROWS = [[0, 1, 3, -1, -1, 1], [-1] * 6]


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("links\t9\n")
    Path("z.txt").write_text("sent_at_night\t1\n")
    Path("d.txt").write_text("".join(f"{n}\t{name}\n" for n, name in enumerate(COUNTS.names, 1)))
    bnx.save_classifier(fallback := bnx.NaiveBayes.from_counts(COUNTS, 100), "f.bin")
    alphas = dict.fromkeys(COUNTS.names, 2) | {"links": 9}
    return bnx.NaiveBayes.from_counts(
        COUNTS, alphas, 30, {"sent_at_night": 1}, fallback, "sleipnir"
    )


def scored(path):
    with Path(path).open() as file:
        return [float(row["P(class=1)"]) for row in csv.DictReader(file)]


def test_query_score_and_convert_give_the_posterior_of_predict_proba(run, model):
    expected = pytest.approx(model.predict_proba(ROWS)[:, 1], abs=1e-6)
    bnx.pack(ROWS).tofile("rows.nib")
    Path("rows.csv").write_text("id,known_sender,says_free,links,signed\na,0,1,3,1\nb,,,,\n")
    assert run(f"convert spam_counts m.bin {OPTIONS}").code == 0
    for source in f"spam_counts {OPTIONS}", "m.bin --datasets d.txt":
        findings = ["-e known_sender=0 -e says_free=1 -e links=3 -e signed=1", ""]
        answers = [json.loads(run(f"query {source} {it} --json").out) for it in findings]
        assert [answer["beliefs"]["class"]["1"] for answer in answers] == expected
        for cases in "rows.nib", "rows.csv -t class":
            assert run(f"score {source} {cases} -o out.csv").code == 0
            assert scored("out.csv") == expected
    assert run("convert spam_counts c.txt").code == 0
    assert bnx.load_counts("c.txt") == COUNTS


def test_bad_packed_rows_and_misplaced_options(run, model):
    for content, message in [
        (bytes(4), "Row 1 (counting from 0) is incomplete"),
        (b"\x02\0\0", "'known_sender'"),
    ]:
        Path("rows").write_bytes(content)
        assert message in run("score spam_counts rows --packed -o out.csv").err
        assert not Path("out.csv").exists()
    assert "--alpha needs counts" in run("query f.bin --alpha 1").err
    assert "not a naive Bayes" in run("convert asia a.bin").err


def test_from_a_table_to_a_judged_classifier(run, model):
    assert run("simulate asia -n 600 --blanks 0.1 -o cases.csv").code == 0
    out = run("fit cases.csv -t dysp --structure tan -o tan.bif").out
    assert "iterations of EM" in out and "held-out rows (5-fold cross-validation)" in out
    assert bnx.load("tan.bif")["smoke"].parents[0] == "dysp"
    assert run("fit asia cases.csv --alpha 2 -o asia.json").code == 0
    learned = json.loads(run("judge asia.json cases.csv -t dysp --json").out)
    given = json.loads(run("judge asia cases.csv -t dysp --json").out)
    assert learned["held_out"] == "5-fold cross-validation" and given["held_out"] is None
    assert learned["auc"] == pytest.approx(given["auc"], abs=0.05)
    assert np.sum(given["confusion"]) == given["rows"] < 600
    Path("bad.csv").write_text("smoke\nyes\nperhaps\n")
    assert "Line 3" in run("fit asia bad.csv -o bad.json").err
    assert not Path("bad.json").exists()
