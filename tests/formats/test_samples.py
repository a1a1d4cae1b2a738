import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats import samples as module
from bnexplorer.formats.samples import find_sample, samples

BOTH_CALL = {"john_calls": "yes", "mary_calls": "yes"}
HOST_OPENS_3 = {"choice": "door_1", "opened": "door_3"}
TWO_POSITIVES = {"test": "positive", "second_test": "positive"}


def bayes(prior, if_true, if_false):
    return prior * if_true / (prior * if_true + (1 - prior) * if_false)


@pytest.mark.parametrize(
    ("sample", "evidence", "node", "state", "expected", "tolerance"),
    [
        # As usually printed with these networks.
        ("sprinkler", {}, "wet_grass", "yes", 0.6471, 5e-5),
        ("sprinkler", {"wet_grass": "yes"}, "sprinkler", "yes", 0.430, 5e-4),
        ("sprinkler", {"wet_grass": "yes"}, "rain", "yes", 0.708, 5e-4),
        ("sprinkler", {"wet_grass": "yes", "rain": "yes"}, "sprinkler", "yes", 0.1945, 5e-5),
        ("burglary", BOTH_CALL, "burglary", "yes", 0.284, 5e-4),
        ("asia", {}, "dysp", "yes", 0.4359706, 1e-9),
        ("asia", {}, "xray", "yes", 0.11029004, 1e-9),
        # In closed form.
        ("monty_hall", HOST_OPENS_3, "prize", "door_2", 2 / 3, 1e-12),
        ("monty_hall", HOST_OPENS_3, "prize", "door_3", 0, 0),
        ("medical_test", {"test": "positive"}, "disease", "present", 99 / 5094, 1e-12),
        ("medical_test", TWO_POSITIVES, "disease", "present", bayes(99 / 5094, 0.99, 0.05), 1e-12),
        ("spam_counts", {"says_free": "1"}, "class", "1", 26 / 38, 1e-12),
        ("documented_counts", {"dataset_name_1": "1"}, "class", "1", bayes(0.1, 0.9, 0.2), 1e-12),
    ],
)
def test_known_posteriors(sample, evidence, node, state, expected, tolerance):
    belief = bnx.infer(bnx.sample_model(sample), evidence)[node][state]
    assert belief == pytest.approx(expected, abs=tolerance)


def test_every_file_is_offered_with_a_description_and_its_origin():
    offered = samples()
    files = set(offered[0].path.parent.iterdir())
    assert {s.path for s in offered} == {
        path for path in files if path.suffix in (".bif", ".xdsl", ".txt")
    }
    assert offered[0].name == "sprinkler"
    for sample in offered:
        assert sample.title
        assert any(word in sample.description for word in (" from ", "invented"))
        model = sample.load()
        if isinstance(model, bnx.Network):
            assert model.description == sample.description
            assert all(node.title for node in model)


def test_an_unknown_sample_lists_the_nearest():
    with pytest.raises(bnx.UnknownName, match="nearest names are 'asia'"):
        bnx.sample_model("Asai")


def test_samples_are_found_where_a_wheel_puts_them(tmp_path, monkeypatch):
    folder = tmp_path / "bnexplorer" / "sample_models"
    folder.mkdir(parents=True)
    (folder / "catalogue.toml").write_text('[a]\nfile="a.bif"\ntitle="A"\ndescription=""')
    bnx.save(bnx.Network([bnx.Node("coin", ["heads", "tails"], [1, 1])]), folder / "a.bif")
    monkeypatch.setattr(module, "__file__", str(folder.parent / "formats" / "samples.py"))
    assert bnx.sample_model("a").names == ("coin",)


@pytest.mark.parametrize(
    ("findings", "node", "fault"),
    [
        ({"headlights": "bright", "clicking": "one_click"}, "starter", "faulty"),
        ({"headlights": "off", "radio": "silent"}, "battery_charge", "flat"),
        ({"headlights": "bright", "fuel_gauge": "empty"}, "fuel_level", "empty"),
        ({"cranking": "briskly", "fuel_smell": "yes", "weather": "wet"}, "ignition_leads", "damp"),
        ({"cranking": "briskly", "pump_hum": "no"}, "fuel_pump", "failed"),
        ({"headlights": "dim", "voltmeter": "normal", "crust": "yes"}, "terminals", "corroded"),
    ],
)
def test_the_car_s_symptoms_single_out_their_fault(findings, node, fault):
    car = bnx.sample_model("car_trouble")
    assert bnx.infer(car, {"starts": "no"})[node][fault] < 0.3
    assert bnx.infer(car, {"starts": "no", **findings})[node][fault] > 0.6


def test_the_car_has_loops_and_the_beliefs_that_pyagrum_finds():
    gum = pytest.importorskip("pyagrum")
    car, evidence = bnx.sample_model("car_trouble"), {"starts": "no", "fuel_gauge": "empty"}
    assert len(car) >= 30
    assert car.structure.has_loop
    theirs = gum.LazyPropagation(gum.loadBN(str(find_sample("car_trouble").path)))
    theirs.setEvidence(evidence)
    for name, belief in bnx.infer(car, evidence).items():
        np.testing.assert_allclose(belief, theirs.posterior(name).toarray(), atol=1e-6)


def test_the_spam_filter_s_sparse_row_makes_alpha_matter():
    def spam(alpha):
        model = bnx.NaiveBayes.from_counts(find_sample("spam_counts").load(), alpha)
        return model.predict_proba([[0, 1, 3, -1, -1, 1]])[0, 1]

    assert spam(0) == 0
    assert spam(1) > 0.9
