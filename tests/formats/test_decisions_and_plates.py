import json

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats import read_model, read_scene, write_network
from bnexplorer.formats.networks import python
from tests.shared import SHARED, shared

pytestmark = pytest.mark.filterwarnings("ignore::bnexplorer.FormatWarning")

ANSWERS = SHARED / "decisions/expected.json"
EXPECTED = json.loads(ANSWERS.read_text()) if ANSWERS.exists() else {"absent": {}}
OIL, RAIN = bnx.sample_model("oil_wildcatter"), bnx.sample_model("rainy_days")
ODD = bnx.DecisionNetwork(
    [
        bnx.Utility("gain €", [[1e-9, -2.5], [3, 4e20]], ["é", "what now?"], title="<b>"),
        bnx.Decision("what now?", ["go on", "<5"], ["é"], description="Choose."),
        bnx.Node("é", ["a b", "c"], [1, 3]),
        bnx.Utility("fixed", 7),
    ],
    "odd",
)


@pytest.mark.parametrize("name", EXPECTED)
def test_other_programs_files(name):
    path, expected = shared(f"decisions/{name}"), EXPECTED[name]
    if "refuse" in expected or expected.get("max_row_sum_error", 0) > 1:
        with pytest.raises(bnx.FormatError, match=r"Line \d+: .*(weighted sum|sums to 100)"):
            bnx.load(path)
        return
    model = bnx.load(path)
    assert read_model(write_network(model, "a.xdsl"), "a.xdsl") == model
    if "meu" in expected:
        best = bnx.decide(model)
        assert best.expected_utility == pytest.approx(expected["meu"], abs=1e-9)
        if options := expected.get("first_decision"):
            assert best.options(best.model.decisions[0]) == pytest.approx(options, abs=1e-9)
        return
    findings = [{} for _ in range(model.slices)]
    for node, index, state in expected["evidence"]:
        findings[index][node] = state
    for node, beliefs in bnx.track(model, findings, smooth=True).items():
        wanted = np.broadcast_to(expected["posterior"][node], beliefs.shape)
        np.testing.assert_allclose(beliefs, wanted, atol=1e-9)


@pytest.mark.parametrize("name", ["a.xdsl", "a.net", "a.xmlbif", "a.json"])
@pytest.mark.parametrize("model", [OIL, ODD])
def test_decisions_come_back_whole_and_weights_still_count(model, name):
    assert read_model(write_network(model, name), name) == model
    weighted = OIL.with_node(bnx.Utility("fee", [-10, 0], ["test"], weight=0.5))
    back = read_model(write_network(weighted, name), name)
    assert bnx.decide(back).expected_utility == pytest.approx(27.5)


@pytest.mark.parametrize("model", [OIL, ODD, RAIN])
def test_the_python_code_builds_the_model(model):
    exec(python.write(model), names := {})
    assert names["network"] == model


@pytest.mark.parametrize(("model", "name"), [(OIL, "a.bif"), (RAIN, "a.net"), (RAIN, "a.xml")])
def test_a_format_that_cannot_hold_a_model_refuses_it(model, name, tmp_path):
    with pytest.raises(bnx.FormatError, match=r"cannot hold .* Use \.xdsl"):
        bnx.save(model, tmp_path / name)
    assert not [*tmp_path.iterdir()]


def test_pyagrum_solves_our_xmlbif(tmp_path):
    import pyagrum.influence_diagram as gum

    bnx.save(OIL, path := tmp_path / "a.bifxml")
    engine = gum.ShaferShenoyLIMIDInference(gum.loadID(str(path)))
    engine.addNoForgettingAssumption(["test", "drill"])
    engine.makeInference()
    assert engine.MEU()["mean"] == pytest.approx(22.5)


def oil_with(sums):
    text = write_network(OIL, "a.xdsl").decode().replace("</nodes>", f"{sums}</nodes>")
    return read_model(text.encode(), "a.xdsl")


def test_sums_of_sums_and_linear_expressions():
    inner = '<mau id="a"><parents>fee profit</parents><weights>2 1</weights></mau>'
    outer = '<maux id="b"><parents>a fee</parents><expression>{}</expression></maux>'
    model = oil_with(inner + outer.format("3 * (a - fee) / 2 + 5"))
    assert [model[it].weight for it in ("fee", "profit")] == [1.5, 1.5]
    assert bnx.decide(model).expected_utility == pytest.approx(1.5 * 22.5 + 5)
    for expression in "a * fee", "Min(a, fee)", "a / 0", "__import__('os')", "(" * 500:
        with pytest.raises(bnx.FormatError, match="no weighted sum"):
            oil_with(inner + outer.format(expression))
    with pytest.raises(bnx.FormatError, match="its own sum"):
        oil_with(inner.replace("profit", "a"))


def test_anchors_and_terminal_nodes():
    states = '<state id="yes"/><state id="no"/>'
    copy = "<probabilities>1 0 0 1</probabilities>"
    text = f"""<smile><nodes>
    <cpt id="start" dynamic="anchor">{states}<probabilities>1 0</probabilities></cpt>
    <cpt id="x" dynamic="plate">{states}<parents>start</parents>{copy}</cpt>
    <cpt id="end" dynamic="terminal">{states}<parents>x</parents>{copy}</cpt>
    </nodes><dynamic numslices="3"><cpt id="x" order="1"><parents>x</parents>
    <probabilities>0.5 0.5 0 1</probabilities></cpt></dynamic></smile>"""
    model = read_model(text.encode(), "a.xdsl")
    for own in model, read_model(write_network(model, "a.xdsl"), "a.xdsl"):
        assert bnx.infer(own.unroll())["end"]["yes"] == 0.25
        assert bnx.track(own, [{}] * 3)["end"][-1, 0] == pytest.approx(0.25)


def test_netica_s_discrete_utilities_and_premature_findings():
    text = """bnet a {
    node act { kind = DECISION; states = (go, stay); parents = (); functable = stay; };
    node seen { states = (a, b); parents = (act); probs = ((1, 0), (0, 1)); evidence = a; };
    node u { kind = UTILITY; discrete = TRUE; levels = (5, -3); parents = (act);
      functable = (#1, #0); }; };"""
    scene = read_scene(text.encode(), "a.dne")
    assert bnx.decide(scene.model).options("act") == {"go": -3, "stay": 5}
    assert scene.findings == {} and "follow from an open decision" in scene.description


@pytest.mark.parametrize("name", ["a.xdsl", "a.net", "a.xmlbif"])
@pytest.mark.parametrize(
    ("new", "cause"), [("", "5 numbers"), ("nan", "not a finite"), ("1e300", "1e100")]
)
def test_a_faulty_utility_is_placed(name, new, cause):
    text = write_network(OIL, name).decode().replace("-70.0", new)
    with pytest.raises(bnx.FormatError, match=rf"Line \d+: .*'profit'.*{cause}"):
        read_model(text.encode(), name)
