"""Files as people save them, each with its right result."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import bnexplorer as bnx
from bnexplorer.formats import load_scene

INPUTS = Path(__file__).parents[1] / "inputs"


@pytest.fixture(autouse=True)
def inputs(tmp_path):
    shutil.copytree(INPUTS, tmp_path, dirs_exist_ok=True)


def column(outcome, name):
    assert outcome.code == 0, outcome.err
    return [row[name] for row in csv.DictReader(outcome.out.splitlines())]


@pytest.mark.parametrize(
    ("model", "cases", "target", "expected"),
    [
        ("pond.dne", "pond_numbers.cas", "Frogs=present", [0.9, 0.6, 0.1, 0.65]),
        ("weka_bins.xml", "weka_bins.csv", "kind=a", [0.8, 0.2]),
        ("herd.dne", "herd_state_numbers.cas", "Forage=lo", [0.36 / 0.78, 0.04 / 0.22]),
        ("two.bif", "ponds.arff", "Frogs=present", [0.8, 0.3]),
        ("asia", "extra_tabs.cas", "lung=yes", [0.00236, 0.14229]),
        ("asia", "hidden.xlsx", "lung=yes", [0.64599, 0.14229]),
        ("asia", "merged.xlsx", "lung=yes", [0.64599] * 3),
    ],
)
def test_scores_from_the_command_and_the_library(run, model, cases, target, expected):
    node = target.partition("=")[0]
    found = column(run(f"score {model} {cases} -t {node}"), f"P({target})")
    assert [*map(float, found)] == pytest.approx(expected, abs=1e-5)
    network = bnx.load(model) if "." in model else bnx.sample_model(model)
    assert bnx.score(network, cases, node)[node][:, 0] == pytest.approx(expected, abs=1e-5)


def test_the_index_that_pandas_keeps_in_metadata(run):
    assert column(run("score asia index.parquet -t lung"), "id") == ["101", "102", "103"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("query pond.dne -e Depth=12", "outside the range: 0 to 10"),
        ("score asia nocache.xlsx -t lung", "cell B2: The formula has no saved value"),
        ("fit count_column.csv -o w.bif", "--weights count if it does, or --no-weights"),
    ],
)
def test_what_cannot_be_known_is_an_error(run, command, words):
    outcome = run(command)
    assert outcome.code == 1 and words in outcome.err and not Path("w.bif").exists()


def test_levels_from_r(run):
    assert "ill  no 0.8200  yes 0.1800" in run("query r_cut_levels.bif").out
    assert "[18,40] 1.0000" in run("query r_cut_levels.bif -e age=40").out


def test_netica_s_escapes(run):
    out = run("info unicode_text.dne").out
    assert "Owner\u2019s notes" in out and "Temp ≥ 20" in out


@pytest.mark.parametrize("words", ["two.bif weighted.cas", "count_column.csv --weights count"])
def test_counted_rows(run, words):
    assert "is the weight: 100 cases in 4 rows" in run(f"fit {words} -o w.bif").err
    assert bnx.infer(bnx.load("w.bif"))["Shade"]["yes"] == pytest.approx(90.5 / 101)


POND = {"Shade": ("no", "yes"), "Frogs": ("absent", "present")}


@pytest.mark.filterwarnings("ignore::bnexplorer.FormatWarning")
@pytest.mark.parametrize(
    ("name", "cases", "states"),
    [
        ("hugin_na.dat", 6, POND),
        ("comment_lines.cas", 3, {"Depth": ("1", "2")}),
        ("title_with_commas.csv", 6, POND),
        ("title_in_margin.csv", 6, POND),
        ("total_row.csv", 30, {"Frogs": POND["Frogs"]}),
        ("genotype.csv", 60, {"g": ("AA", "Aa", "aa"), "h": ("u", "v"), "y": ("ill", "ok")}),
    ],
)
def test_nodes_and_cases(run, name, cases, states):
    assert f"from {cases} cases" in run(f"fit {name} -o learned.json").out
    network = bnx.load("learned.json")
    assert {node.name: node.states for node in network} == states
    assert bnx.learn(name, structure="tree").network == network


def test_points_part_thousands_beside_decimal_commas(run):
    assert "'2.725' is 2725" in run("fit thousands_points.csv -t Frogs -o t.json").err
    assert bnx.load("t.json")["Area"].bins == (3000, 3300, 3600, 3900)


def test_a_scene_survives_convert(run):
    assert run("convert scene_do.json -o s.json").code == 0
    assert load_scene("s.json").network() == load_scene("scene_do.json").network()
    before, after = (json.loads(Path(it).read_text()) for it in ("scene_do.json", "s.json"))
    assert all(after[key] == before[key] for key in before.keys() - {"model"})
    assert "do(" in run("convert scene_do.json s.xdsl").err
    network = bnx.load("s.xdsl")
    assert network.name == "My title" and network["rain"].position is not None
    assert bnx.infer(network)["sprinkler"]["yes"] == 1


def test_every_command_obeys_a_scene_s_do(run):
    assert set(column(run("simulate scene_do.json -n 50 -o -"), "sprinkler")) == {"yes"}
    Path("cases.csv").write_text("cloudy,wet_grass\nno,yes\nno,no\n")
    wet = 0.2 * 0.99 + 0.8 * 0.9
    scored = column(run("score scene_do.json cases.csv -t wet_grass"), "P(wet_grass=yes)")
    assert float(scored[0]) == pytest.approx(wet)
    judged = json.loads(run("judge scene_do.json cases.csv -t wet_grass --json").out)
    assert judged["calibration"]["yes"]["probability"] == pytest.approx([wet])
    assert run("fit scene_do.json cases.csv -o fitted.json").code == 0
    fitted = load_scene("fitted.json")
    assert (fitted.title, fitted.view.positions) == ("My title", {"rain": (10, 20)})
    unreached = bnx.infer(fitted.model, {"sprinkler": "no", "rain": "yes"})
    assert unreached["wet_grass"]["yes"] == pytest.approx(0.9)
    assert fitted.interventions == {"sprinkler": "yes"}
    assert fitted.model["sprinkler"] == bnx.sample_model("sprinkler")["sprinkler"]


@pytest.mark.parametrize(
    "command",
    [
        "simulate counts.txt -o counts.txt",
        "simulate counts.txt -o ./link.csv",
        "convert two.bif two.bif",
        "fit two.bif weighted.cas -o two.bif",
        "score two.bif title_with_commas.csv -o title_with_commas.csv",
    ],
)
def test_no_input_is_replaced_with_less(run, command):
    assert run("convert spam_counts counts.txt").code == 0
    Path("link.csv").symlink_to("counts.txt")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    outcome = run(command)
    assert outcome.code == 1 and "is an input too" in outcome.err
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("text", "command", "advised"),
    [
        ("Depth\n-999\n", "score pond.dne in.csv", "--blank"),
        ("Depth\n12\n", "score pond.dne in.csv", None),
        ("Shade\nyse\n", "fit two.bif in.csv -o o.bif", None),
        (
            "x\n" + "".join(f'"1,{n}"\n' for n in range(100, 130)),
            "fit in.csv -o o.bif",
            "--decimal",
        ),
    ],
)
def test_errors_advise_no_flag_that_would_hide_the_fault(run, text, command, advised):
    Path("in.csv").write_text(text)
    outcome = run(command)
    assert outcome.code == 1 and (advised in outcome.err if advised else "--" not in outcome.err)
