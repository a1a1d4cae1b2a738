import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import datasets, metrics
from sklearn.calibration import calibration_curve

import bnexplorer as bnx
from bnexplorer.engine.learning import resmoothed, smoothing_alpha
from bnexplorer.engine.learning.counting import Expectation
from tests.oracle import joint_table, random_network, row_evidence, star
from tests.routes import ROUTES
from tests.shared import shared

ASIA = bnx.sample_model("asia")


def with_blanks(network, rows, share, seed=0):
    cases = bnx.simulate(network, rows, seed)
    cases[np.random.default_rng(seed).random(cases.shape) < share] = -1
    return cases


def table_of(loader):
    data = loader()
    return dict(zip(data.feature_names, data.data.T, strict=True)) | {
        "kind": data.target_names[data.target]
    }


def test_counts_go_through_smoothing_and_unseen_rows_are_reported():
    network = bnx.Network([ASIA["smoke"].replace(default="no"), ASIA["lung"]])
    fit = bnx.fit(network, {"smoke": ["yes"] * 3, "lung": ["no", "no", "yes"], "id": [1, 2, 3]})
    assert fit.network["smoke"].table.tolist() == [3.5 / 4, 0.5 / 4]
    assert fit.network["lung"].table.tolist() == [[1.5 / 4, 0.5], [2.5 / 4, 0.5]]
    assert (fit.unseen, list(fit.left_out), fit.objective) == ({"lung": [("no",)]}, ["id"], ())
    assert smoothing_alpha(fit.network) == 1
    assert smoothing_alpha(resmoothed(fit.network, 0.3)) == 0.3
    assert resmoothed(fit.network, 0)["smoke"].table.tolist() == [1, 0]
    blank = bnx.fit(network, {"smoke": ["yes", None], "lung": ["no", None]}, alpha=0)
    assert blank.network["smoke"].table[0] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("route", ROUTES)
@settings(max_examples=60)
@given(st.integers(0, 2**32), st.integers(1, 6))
def test_expected_counts_equal_enumeration(route, seed, nodes):
    random = np.random.default_rng(seed)
    network = random_network(random, nodes, zeros=0.3, fewest_states=2)
    cases = bnx.simulate(network, 12, seed)
    cases[random.random(cases.shape) < random.choice([0, 0.5, 1], nodes)] = -1
    assume((cases >= 0).any())
    joints = [joint_table(network, row_evidence(network, row)) for row in cases]
    posterior = sum(joint / joint.sum() for joint in joints)
    with pytest.MonkeyPatch.context() as patch:
        for change in ROUTES[route]:
            patch.setattr(*change)
        flat = bnx.Network(node.replace(table=np.ones(node.table.shape)) for node in network)
        expect = Expectation(flat, cases.T, 1e9)
        expect(flat)  # the plans must serve other tables too
        counts, log_likelihood = expect(network)
    assert log_likelihood == pytest.approx(sum(np.log(joint.sum()) for joint in joints))
    informed = network.structure.ancestors(np.flatnonzero((cases >= 0).any(axis=0)).tolist())
    for node, family in enumerate(network.structure.families):
        expected = np.einsum(posterior, range(nodes), family) * (node in informed)
        np.testing.assert_allclose(counts[node], expected, atol=1e-10)


@pytest.mark.parametrize("alpha", [0, 1, 20])
def test_em_never_loses(alpha):
    heard = []
    fit = bnx.fit(
        ASIA, with_blanks(ASIA, 500, 0.45), alpha, progress=lambda *news: heard.append(news)
    )
    assert fit.converged and len(heard) == len(fit.objective) > 3
    assert np.diff(fit.objective).min() > -1e-9
    assert not bnx.fit(ASIA, with_blanks(ASIA, 500, 0.45), max_iterations=2).converged


def test_a_hidden_cause_is_found_from_a_seeded_start():
    truth = star(5)
    cases = bnx.simulate(truth, 5000)
    cases[:, 0] = -1
    flat = star(5, table=np.ones((2, 2)), prior=(1, 1))
    fit = bnx.fit(flat, cases)
    assert fit.hidden == ("hub",) and fit.network == bnx.fit(flat, cases).network
    assert sorted(fit.network["hub"].table) == pytest.approx([0.3, 0.7], abs=0.03)
    assert sorted(fit.network["c0"].table[0]) == pytest.approx([0.1, 0.9], abs=0.03)


def test_alarm_with_nearly_half_its_cells_blank():
    alarm = bnx.load(shared("networks/alarm.bif.gz"))
    flat = bnx.Network(node.replace(table=np.ones(node.table.shape)) for node in alarm)
    learned = bnx.fit(flat, with_blanks(alarm, 20_000, 0.45)).network
    held_out = bnx.simulate(alarm, 20_000, seed=1)
    true, ours = (bnx.score(it, held_out).log_evidence.mean() for it in (alarm, learned))
    assert 0 < true - ours < 0.05


@pytest.mark.parametrize("structure", ["tree", "tan"])
def test_trees_are_the_strongest_by_scikit_learn_s_information(structure):
    cases = bnx.simulate(ASIA, 3000)
    table = {name: column.tolist() for name, column in zip(ASIA.names, cases.T, strict=True)}
    network = bnx.learn(table, "dysp", structure).network
    groups = [cases] if structure == "tree" else [cases[cases[:, -1] == state] for state in (0, 1)]
    graph = nx.complete_graph(8 if structure == "tree" else 7)
    for a, b in graph.edges:
        weights = [len(it) * metrics.mutual_info_score(it[:, a], it[:, b]) for it in groups]
        graph[a][b]["weight"] = sum(weights)
    arcs = [arc for arc in network.structure.arcs if arc[0] in graph]
    assert len(arcs) == len(graph) - 1 and not network["dysp"].parents
    best = nx.maximum_spanning_tree(graph).size("weight")
    assert sum(graph.edges[arc]["weight"] for arc in arcs) == pytest.approx(best)


def test_states_bins_and_columns_left_out():
    table = {
        "patient_id": range(100, 700, 10),
        "": range(60),
        "note": [f"seen on day {n}" for n in range(60)],
        "same": ["x"] * 60,
        "day": ["day 10", "Day 2 ", "day 2", None, "?"] * 12,
        "level": ["high", "low", "medium"] * 20,
        "dose": [10, 2.0, "2", 1] * 15,
        "weight": [f"{n * 1.5 + 0.25}".replace(".", ",") for n in range(60)],
    }
    with pytest.warns(bnx.FormatWarning, match="'day 2' as 'Day 2' in day"):
        fit = bnx.learn(table, "LEVEL", bins=3)
    assert list(fit.left_out) == ["patient_id", "", "note", "same"]
    assert [node.states for node in fit.network] == [
        ("Day 2", "day 10"),
        ("low", "medium", "high"),
        ("1", "2", "10"),
        ("<30", "30 to 60", ">=60"),
    ]
    assert fit.network["weight"].counts.sum(axis=1).round(9).tolist() == [20, 20, 20]
    for value in 30, "59.9", "30 to 60":
        assert bnx.infer(fit.network, {"weight": value})["weight"]["30 to 60"] == 1
    with pytest.raises(bnx.InvalidArgument, match="'weight' holds numbers, but also 'heavy'"):
        bnx.learn(table | {"weight": [*table["weight"][1:], "heavy"]}, "level")


@pytest.mark.filterwarnings("ignore::bnexplorer.FormatWarning")
@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "json"])
def test_bins_and_counts_are_kept_in_every_format(suffix, tmp_path):
    table = table_of(datasets.load_wine)
    network = bnx.learn(table, "kind", "tan").network
    bnx.save(network, tmp_path / f"wine.{suffix}")
    again = bnx.load(tmp_path / f"wine.{suffix}")
    assert again == network
    assert (
        np.mean(
            bnx.score(again, table, "kind")["kind"].argmax(axis=1) == datasets.load_wine().target
        )
        > 0.98
    )


@pytest.mark.parametrize("loader", [datasets.load_breast_cancer, datasets.load_wine])
def test_figures_on_real_data_are_scikit_learn_s(loader):
    found = bnx.cross_validate(table_of(loader), "kind")
    truth, chances, last = found.truth, found.probabilities, found.target.states[-1]
    assert np.array_equal(found.confusion, metrics.confusion_matrix(truth, chances.argmax(axis=1)))
    assert 0.92 < found.accuracy == metrics.accuracy_score(truth, chances.argmax(axis=1))
    # scikit-learn clips probabilities, and we do not.
    kept = found.chance_of_truth > 1e-15
    loss = metrics.log_loss(truth[kept], chances[kept], normalize=False)
    assert found.log_loss * len(truth) == pytest.approx(
        loss - np.log(found.chance_of_truth[~kept]).sum()
    )
    scores = chances[:, -1] if chances.shape[1] == 2 else chances
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth, scores, multi_class="ovr"))
    hits = truth == truth.max()
    np.testing.assert_allclose(
        found.roc(last), metrics.roc_curve(hits, chances[:, -1], drop_intermediate=False)[:2]
    )
    np.testing.assert_allclose(
        found.calibration(last)[1::-1], calibration_curve(hits, chances[:, -1], n_bins=10)
    )
    assert found.loss_by_alpha[1] == pytest.approx(found.log_loss)


def test_impossible_and_unlabelled_rows_are_set_apart():
    table = {
        "xray": ["yes", "no", None],
        "tub": ["yes", "yes", "no"],
        "either": ["yes", "no", "no"],
    }
    found = bnx.judge(ASIA, table, "xray")
    assert (found.judged.tolist(), found.impossible.tolist()) == ([1, 0, 0], [0, 1, 0])
    assert found.log_loss == pytest.approx(-np.log(0.98)) and np.isnan(found.auc)


def test_na_among_words_is_reported_or_kept_and_codes_stay_apart():
    table = {"region": ["NA", "EU", "APAC"], "code": ["01", "1", "001"], "x": ["1", "NA", "2"]}
    fit = bnx.learn(table, structure="tree")
    assert fit.na_as_blank == ("region",) and len(fit.network["code"].states) == 3
    kept = bnx.learn(table, structure="tree", keep_na=True).network
    assert (kept["region"].states, kept["x"].states) == (("APAC", "EU", "NA"), ("1", "2"))
    assert not bnx.score(kept, table).impossible.any()
