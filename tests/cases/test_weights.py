"""A row of weight n is n rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics

import bnexplorer as bnx
from tests.oracle import random_network
from tests.routes import ROUTES

ASIA = bnx.sample_model("asia")
COUNTED = {"smoke": ["yes", "yes", "no", "no"], "lung": ["yes", "no", "yes", "no"]}
COUNTS = [9, 81, 1, 9]


def assert_same_tables(one, other):
    for a, b in zip(one, other, strict=True):
        assert (a.states, a.parents) == (b.states, b.parents)
        np.testing.assert_allclose(a.table, b.table, atol=1e-9)


@pytest.mark.parametrize("route", ROUTES)
@settings(max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([0, 0.3]))
def test_fitting_equals_fitting_the_rows_repeated(route, seed, blanks):
    random = np.random.default_rng(seed)
    network = random_network(random, 5, fewest_states=2)
    cases, weights = bnx.simulate(network, 12, seed), random.integers(4, size=12)
    cases[random.random(cases.shape) < blanks] = -1
    assume(weights.any())
    with pytest.MonkeyPatch.context() as patch:
        for change in ROUTES[route]:
            patch.setattr(*change)
        weighted = bnx.fit(network, cases, weights=weights, max_iterations=3)
    repeated = bnx.fit(network, cases.repeat(weights, axis=0), max_iterations=3)
    assert_same_tables(weighted.network, repeated.network)
    assert weighted.objective == pytest.approx(repeated.objective)
    assert weighted.network.recipe.digest == repeated.network.recipe.digest


@pytest.mark.parametrize("structure", ["naive", "tan", "tree"])
def test_arcs_and_bins_are_those_of_the_rows_repeated(structure):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.integers(3, size=(80, 5)), columns=[*"abcde"])
    table["x"], table["times"] = random.normal(size=80), random.integers(1, 30, 80)
    repeated = table.loc[table.index.repeat(table["times"])].drop(columns="times")
    weighted = bnx.learn(table, "a", structure, weights="times").network
    assert_same_tables(weighted, bnx.learn(repeated, "a", structure).network)


def test_weighted_figures_are_scikit_learn_s():
    cases, weights = bnx.simulate(ASIA, 500), np.random.default_rng(0).exponential(size=500)
    found = bnx.judge(ASIA, cases, "bronc", weights=weights)
    truth, chances, given = found.truth, found.probabilities, {"sample_weight": weights}
    best = chances.argmax(axis=1)
    np.testing.assert_allclose(found.confusion, metrics.confusion_matrix(truth, best, **given))
    assert found.accuracy == pytest.approx(metrics.accuracy_score(truth, best, **given))
    assert found.log_loss == pytest.approx(metrics.log_loss(truth, chances, **given))
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth, chances[:, 1], **given))


@pytest.mark.parametrize("columns", [3, 14, 30])
def test_a_row_of_a_survey_is_not_scored_by_its_own_copies(columns):
    random = np.random.default_rng(0)
    noise = pd.DataFrame(random.integers(2, size=(200, columns))).add_prefix("c")
    found = bnx.cross_validate(noise, "c0", "tan", weights=random.integers(500, 1500, 200))
    assert found.held_out == "5-fold cross-validation" and found.auc < 0.62


def smokers(table, **options):
    fitted, learned = bnx.fit(ASIA, table, **options), bnx.learn(table, "smoke", **options)
    shares = [bnx.infer(it.network)["smoke"]["yes"] for it in (fitted, learned)]
    assert shares[0] == pytest.approx(shares[1])
    return shares[0]


def test_the_weights_of_netica_and_r_need_no_word():
    assert smokers(COUNTED | {"NumCases": COUNTS}) == pytest.approx(90.5 / 101)
    with pytest.warns(bnx.FormatWarning, match="'Freq' is taken as the weights"):
        assert smokers(COUNTED | {"Freq": COUNTS}) == pytest.approx(90.5 / 101)
    with pytest.raises(bnx.InvalidArgument, match="'Freq' may say"):
        bnx.learn({"note": ["a", "b"] * 3, "Freq": [440, 494, 441, 490, 439, 495]}, "note")
    with pytest.raises(bnx.InvalidArgument, match=r"Row 3 .*blank"):
        smokers(COUNTED | {"Freq": [9, 81, 1, None]})


def test_margins_without_a_label_are_refused():
    table = {
        "smoke": ["yes"] * 3 + ["no"] * 3,
        "lung": ["yes", "no", None] * 2,
        "NumCases": [10, 80, 90, 3, 8, 11],
    }
    for call in lambda: bnx.fit(ASIA, table), lambda: bnx.learn(table, "smoke"):
        with pytest.raises(bnx.FormatError, match=r"Row 2 .*a total"):
            call()


@pytest.mark.parametrize(
    "name", ["count", "n", "Frequency", "weight", "no. of cases", "total", "Ponds"]
)
def test_another_column_that_looks_like_weights_is_asked_about(name):
    table = COUNTED | {name: COUNTS}
    for call in lambda: bnx.fit(ASIA, table), lambda: bnx.learn(table, "smoke"):
        with pytest.raises(bnx.InvalidArgument, match="may say how many cases"):
            call()
    assert smokers(table, weights=name) == pytest.approx(90.5 / 101)
    assert smokers(table, weights=False) == 0.5


def test_body_weight_is_a_measurement_and_is_said_to_be():
    random = np.random.default_rng(0)
    table = {"ill": random.choice(["no", "yes"], 50), "weight": random.normal(70, 9, 50).round(1)}
    with pytest.warns(bnx.FormatWarning, match="'weight' is taken as a measurement"):
        assert "weight" in bnx.learn(table, "ill").network


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, -1, 1, 1], r"Row 1 .* this is -1"),
        ([1, 1, None, 1], r"Row 2 .* blank"),
        ([0, 0, 0, 0], "Every weight is 0"),
        ([1, 2], "each of 4 rows"),
        ("smoke", "both a node and the weights"),
    ],
)
def test_bad_weights_are_placed(weights, words):
    with pytest.raises(bnx.InvalidArgument, match=words):
        bnx.fit(ASIA, COUNTED, weights=weights)
