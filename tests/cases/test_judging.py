"""A model is judged as it is, and "held-out" means that no part of it has seen the row."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import bnexplorer as bnx
from bnexplorer.cases.learning import assess
from bnexplorer.engine.learning import resmoothed
from tests.oracle import star

ASIA = bnx.sample_model("asia")
NOISE = pd.DataFrame(np.random.default_rng(0).integers(3, size=(200, 40)) // 2).add_prefix("c")


def test_a_test_set_is_never_taken_for_the_training_set():
    truth, reversed_truth = star(3), star(3, table=((0.1, 0.9), (0.9, 0.1)))
    fitted = bnx.fit(truth, bnx.simulate(truth, 1000)).network
    cases = bnx.simulate(reversed_truth, 1000, seed=1)
    cases[np.random.default_rng(0).random(cases.shape) < 0.1] = -1
    found = bnx.judge(fitted, cases, "hub")
    best, labelled = bnx.score(fitted, cases, "hub")["hub"].argmax(axis=1), cases[:, 0] >= 0
    assert found.accuracy == np.mean((best == cases[:, 0])[labelled]) < 0.08
    assert not (found.held_out or found.seen or assess(fitted, cases, "hub").held_out)


def test_arcs_that_saw_every_row_are_not_held_out():
    network = bnx.learn(NOISE, "c0", "tan").network
    found, honest = bnx.judge(network, NOISE, "c0"), bnx.cross_validate(NOISE, "c0", "tan")
    assert found.seen and not found.held_out and "that it learned from" in repr(found)
    assert found.auc > 0.9
    for again in assess(network, NOISE, "c0").leading, bnx.cross_validate(NOISE, "c0", network):
        assert again.held_out
        np.testing.assert_allclose(again.probabilities, honest.probabilities)


def test_noise_cannot_be_foretold():
    tables = np.random.default_rng(0).integers(2, size=(8, 200, 20))
    areas = [bnx.cross_validate(pd.DataFrame(it), "0", "tan").auc for it in tables]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.06)


def test_bins_are_cut_afresh_in_each_fold():
    table = datasets.load_iris(as_frame=True).frame
    changed = table.copy()
    changed.iloc[0, :4] = 1000
    before, after = (bnx.cross_validate(it, "target").probabilities for it in (table, changed))
    # The 29 rows that are held out with the first must not notice it.
    assert np.isclose(before, after, rtol=1e-12, atol=0).all(axis=1).sum() >= 29


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "json"])
def test_a_saved_network_knows_its_table_in_any_order_and_form(suffix, tmp_path):
    table = datasets.load_wine(as_frame=True).frame
    learned = bnx.learn(table, "target", "tan", alpha=2, bins=3).network
    bnx.save(learned, tmp_path / f"wine.{suffix}")
    network = bnx.load(tmp_path / f"wine.{suffix}")
    assert network.recipe == learned.recipe
    recipe = network.recipe
    assert (recipe.structure, recipe.target, recipe.alpha, recipe.bins) == ("tan", "target", 2, 3)
    table.iloc[::-1, ::-1].to_csv(tmp_path / "wine.csv", index=False, sep=";", decimal=",")
    assert bnx.judge(network, tmp_path / "wine.csv", "target").seen
    assert not bnx.judge(network, table[1:], "target").seen


def test_edited_and_resmoothed_networks_are_judged_as_they_are():
    cases = bnx.simulate(ASIA, 2000)
    fitted = bnx.fit(ASIA, cases).network
    edited = bnx.edits.set_rows(fitted, "bronc", {0: [0.001, 0.999], 1: [0.999, 0.001]})
    for network in edited, resmoothed(fitted, 100, 1):
        found = bnx.judge(network, cases, "bronc")
        assert found.seen
        np.testing.assert_allclose(found.probabilities, bnx.score(network, cases, "bronc")["bronc"])
    assert assess(edited, cases, "bronc").edited and not assess(fitted, cases, "bronc").edited


def test_learned_arcs_are_never_held_out_from_a_table_that_may_overlap_theirs():
    learned = bnx.learn(NOISE, "c0", "tan").network
    np.testing.assert_allclose(
        *(bnx.cross_validate(NOISE[1:], "c0", it).probabilities for it in (learned, "tan"))
    )
    refitted = bnx.fit(learned, NOISE[1:]).network
    assert bnx.judge(refitted, NOISE, "c0").seen
    found = assess(refitted, NOISE[1:], "c0")
    assert found.given.seen and found.inherited and not found.held_out
    for network in refitted, bnx.edits.remove_node(learned, "c1"):
        with pytest.warns(bnx.FormatWarning, match="not held-out"):
            assert not bnx.cross_validate(NOISE[1:], "c0", network).held_out


def test_hidden_nodes_keep_the_meaning_that_their_tables_give_them():
    cases = bnx.simulate(ASIA, 20_000)
    cases[:, [ASIA.index(it) for it in ("asia", "tub", "lung", "either")]] = -1
    fitted, truth = bnx.infer(bnx.fit(ASIA, cases).network), bnx.infer(ASIA)
    np.testing.assert_allclose(fitted.flat, truth.flat, atol=0.02)


def test_nodes_that_the_cases_say_nothing_about_keep_their_tables():
    fit = bnx.fit(ASIA, {"smoke": ["yes", "no", "no"], "lung": ["yes", "no", None]})
    assert set(fit.kept) == set(ASIA.names) - {"smoke", "lung"}
    assert all(fit.network[name] == ASIA[name] for name in fit.kept)
    assert fit.network["smoke"].table.tolist() == [1.5 / 4, 2.5 / 4]
