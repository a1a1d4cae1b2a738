import json
from math import log

import pytest

import bnexplorer as bnx
from tests.oracle import star

RAIN = bnx.Node("rain", ["no", "light", "heavy"], [0.5, 0.3, 0.2])


def answer(run, command):
    code, out, err = run(f"query {command} --json")
    assert (code, err) == (0, "")
    return json.loads(out)


def test_json_has_every_digit(run):
    result = answer(run, "medical_test -e test=positive")
    assert (result["method"], result["approximate"]) == ("exact", False)
    assert result["log_evidence"] == pytest.approx(log(0.05094), abs=1e-12)
    assert result["beliefs"]["disease"]["present"] == pytest.approx(99 / 5094, abs=1e-14)


@pytest.mark.parametrize(
    ("options", "expected"),
    [("--do bronc=yes -e xray=yes", 0.8576), ("--do lung=yes --do xray=no", 0.79)],
)
def test_interventions(run, options, expected):
    beliefs = answer(run, f"asia {options}")["beliefs"]
    assert beliefs["dysp"]["yes"] == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-e rain=0,2,1", [0, 0.75, 0.25]),
        ("-e rain!=no", [0, 0.6, 0.4]),
        ("-e rain!=no -e rain!=heavy", [0, 1, 0]),
        ("-e 'rain = light' -e rain=light", [0, 1, 0]),
    ],
)
def test_kinds_of_finding(run, options, expected):
    bnx.save(bnx.Network([RAIN]), "rain.bif.gz")
    belief = answer(run, f"rain.bif.gz {options}")["beliefs"]["rain"]
    assert list(belief.values()) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["a=b", "=a", "a!", "a!=b", " a", "天 气"])
@pytest.mark.parametrize("state", [">=7.5", "0.2,0.8", " x"])
def test_names_may_hold_the_signs_that_findings_use(run, name, state):
    bnx.save(bnx.Network([bnx.Node(name, [state, "z"], [1, 1]), RAIN.replace(name="a")]), "odd.bif")
    assert answer(run, f"odd.bif -e '{name}={state}'")["beliefs"][name][state] == 1


def test_a_counts_file_is_a_model(run, tmp_path):
    (tmp_path / "counts.csv").write_text("m,1\n3,7\nx\n1,9\n8,2\n")
    assert answer(run, "counts.csv -e x=1")["beliefs"]["class"]["0"] == pytest.approx(27 / 41)


def test_a_folder_does_not_hide_a_sample(run, tmp_path):
    (tmp_path / "asia").mkdir()
    assert len(answer(run, "asia")["beliefs"]) == 8


@pytest.mark.parametrize("options", ["", "--damping 0.3 --schedule residual --max-steps 500"])
def test_loopy_beliefs_are_labelled_approximate_only_on_a_graph_with_loops(run, options):
    command = f"burglary -e john_calls=yes -e mary_calls=yes --method loopy {options}"
    result = answer(run, command)
    assert (result["approximate"], result["log_evidence"]) == (False, None)
    assert result["beliefs"]["burglary"]["yes"] == pytest.approx(0.284, abs=5e-4)
    assert run(f"query {command}").out.startswith("Exact beliefs (loopy BP")
    looped = f"asia -e dysp=yes --method loopy {options}"
    assert answer(run, looped)["approximate"]
    assert run(f"query {looped}").out.startswith("Approximate")


def test_text_shows_defaults_and_tiny_beliefs_and_no_control_characters(run):
    rare = bnx.Node("a\x1b[2J", ["x\n", "y"], [1e-9, 1])
    bnx.save(bnx.Network([rare, RAIN.replace(default="no")]), "odd.bif")
    assert run("query odd.bif").out.splitlines() == [
        "Exact beliefs. P(evidence) = 0.5",
        r"a\x1b[2J  x\n 1.0e-09  y 0.999999999",
        "rain      no 1.0000  light 0.0000  heavy 0.0000  (default)",
    ]


def test_evidence_too_unlikely_for_a_float_is_given_as_a_log(run):
    network = star(400, table=[[0.1, 0.1], [0.9, 0.9]])
    bnx.save(network, "star.bif")
    findings = " ".join(f"-e {node.name}={node.states[0]}" for node in network if node.parents)
    assert "log P(evidence) = -921.034\n" in run(f"query star.bif {findings}").out


@pytest.mark.parametrize(
    ("command", "code", "message"),
    [
        ("asai", 1, "nearest names are 'asia'"),
        ("gone.bif", 1, "gone.bif: No such file or directory"),
        ("bad.bif", 1, "bad.bif: Line 2: "),
        ("asia -e smok=yes", 1, "nearest names are 'smoke'"),
        ("asia -e smoke=maybe", 1, "has no state 'maybe'"),
        ("asia -e smoke!=maybe", 1, "has no state 'maybe'"),
        ("asia -e smoke=1,2,3", 1, "each of its 2 states"),
        ("asia -e smoke=yes -e smoke=no", 1, "'smoke' is given twice"),
        ("asia -e smoke=yes -e smoke!=no", 1, "'smoke' is given twice"),
        ("asia -e lung=yes -e either=no", 1, "cannot all be true: lung = yes and either = no"),
        ("asia --do lung=yes -e either=no", 1, "either = no and do(lung = yes)"),
        ("asia --do smoke!=yes", 1, "write smoke=STATE"),
        ("asia --memory-limit 10B", 1, "--method loopy for approximate beliefs, or --memory-limit"),
        ("asia --method loopy --max-steps 1", 1, "--max-steps"),
        ("asia --method loopy --damping 2", 1, "amping"),
        ("asia -e smoke", 2, "write NODE=STATE"),
        ("asia --memory-limit lots", 2, "like 500MB"),
        ("asia --damping 0.5", 2, "--damping needs --method loopy"),
        ("", 2, "MODEL"),
    ],
)
def test_failures_go_to_standard_error_with_their_cause(run, tmp_path, command, code, message):
    (tmp_path / "bad.bif").write_text("network bad {\n?")
    outcome = run(f"query {command}")
    assert (outcome.code, outcome.out) == (code, "")
    assert message in outcome.err
    assert "Unexpected" not in outcome.err


@pytest.mark.parametrize("method", ["elimination", "junction", "rejection", "weighting", "gibbs"])
def test_every_method_answers_and_shows_its_steps(run, method):
    query = f"sprinkler -e wet_grass=yes --method {method}"
    result = answer(run, query)
    is_sampled = method not in ("elimination", "junction")
    assert (result["method"], result["approximate"]) == (method, is_sampled)
    error = 4 * result["standard_errors"]["rain"]["yes"] if is_sampled else 1e-12
    assert result["beliefs"]["rain"]["yes"] == pytest.approx(0.4581 / 0.6471, abs=error)
    code, out, _ = run(f"query {query} --steps {'--node rain' * (method == 'elimination')}")
    assert code == 0 and "Step 2" in out


def test_a_trapped_chain_prints_no_beliefs(run):
    code, out, err = run("query asia -e xray=yes --method gibbs")
    assert (code, out) == (1, "") and "Use --samples" in err
