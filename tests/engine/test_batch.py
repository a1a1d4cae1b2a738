import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.batch import islands, scorer
from tests.oracle import (
    BINARY,
    chain,
    enumerate_beliefs,
    grid,
    queries,
    random_network,
    row_evidence,
)
from tests.routes import ROUTES


@st.composite
def batches(draw, polytree=False):
    """Rows of arbitrary states, so that some are impossible; columns full, blank or mixed."""
    network, _ = draw(queries(polytree))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    cases = random.integers(0, network.structure.sizes, (12, len(network)))
    cases[random.random(cases.shape) < random.choice([0, 0.3, 0.7, 1], len(network))] = -1
    count = draw(st.sampled_from([None, 0, 1, 1, 3]))
    return network, cases, None if count is None else list(network.names[:count])


def evidence_for(network, row, targets):
    return {k: v for k, v in row_evidence(network, row).items() if k not in (targets or ())}


@pytest.mark.parametrize("route", ROUTES)
@settings(max_examples=100)
@given(batch=batches())
def test_every_row_equals_enumeration(route, batch):
    network, cases, targets = batch
    given_cases = cases.copy()
    with pytest.MonkeyPatch.context() as patch:
        for change in ROUTES[route]:
            patch.setattr(*change)
        scores = bnx.score(network, cases, targets)
    np.testing.assert_array_equal(cases, given_cases)
    assert list(scores) == list(network.names if targets is None else targets)
    for number, row in enumerate(cases):
        flat, probability = enumerate_beliefs(network, evidence_for(network, row, targets))
        assert scores.impossible[number] == (flat is None)
        if flat is None:
            assert scores.log_evidence[number] == -np.inf
            assert all(np.isnan(scores[name][number]).all() for name in scores)
            continue
        assert scores.log_evidence[number] == pytest.approx(np.log(probability), abs=1e-10)
        expected = bnx.Beliefs(network, flat, 0)
        for name in scores:
            np.testing.assert_allclose(scores[name][number], np.asarray(expected[name]), atol=1e-12)


@settings(max_examples=80)
@given(batch=batches(), damping=st.sampled_from([0, 0.3]), max_steps=st.sampled_from([3, 60]))
def test_a_loopy_batch_equals_its_rows(batch, damping, max_steps):
    network, cases, targets = batch
    options = {"method": "loopy", "damping": damping, "max_steps": max_steps}
    scores = bnx.score(network, cases, targets, **options)
    assert scores.log_evidence is None
    for number, row in enumerate(cases):
        try:
            expected = bnx.infer(network, evidence_for(network, row, targets), **options)
        except bnx.ImpossibleEvidence:
            assert scores.impossible[number]
        except bnx.NotConverged:
            assert scores.unsettled[number]
        else:
            for name in scores:
                np.testing.assert_allclose(
                    scores[name][number], np.asarray(expected[name]), atol=1e-12
                )
            continue
        assert all(np.isnan(scores[name][number]).all() for name in scores)


@pytest.mark.parametrize("route", ["shared tree", "islands"])
@pytest.mark.parametrize("targets", [None, ["n20"]])
def test_a_large_batch_equals_its_rows(route, targets, monkeypatch):
    for change in ROUTES[route][:1] if route == "shared tree" else ROUTES[route]:
        monkeypatch.setattr(*change)
    random = np.random.default_rng(5)
    network = random_network(random, 45, 0.3, most_states=5)
    cases = bnx.simulate(network, 3000)
    cases[random.random(cases.shape) < 0.4] = -1
    scores, tree = bnx.score(network, cases, targets), bnx.JunctionTree(network)
    for number in range(0, 3000, 149):
        expected = tree.beliefs(evidence_for(network, cases[number], targets))
        assert scores.log_evidence[number] == pytest.approx(expected.log_evidence, abs=1e-10)
        for name in scores:
            np.testing.assert_allclose(scores[name][number], np.asarray(expected[name]), atol=1e-12)


def test_rows_are_scored_where_the_whole_tree_is_too_large():
    network = grid(40)
    cases = bnx.simulate(network, 30)
    cases[np.random.default_rng(0).random(cases.shape) < 0.25] = -1
    scores = bnx.score(network, cases, "g20_20")
    expected = bnx.infer(network, evidence_for(network, cases[7], ["g20_20"]))
    np.testing.assert_allclose(scores["g20_20"][7], np.asarray(expected["g20_20"]), atol=1e-12)
    assert scores.log_evidence[7] == pytest.approx(expected.log_evidence)


def test_working_memory_does_not_grow_with_the_rows(monkeypatch):
    monkeypatch.setattr(scorer, "CHUNK_BYTES", 1_000_000)
    network = grid(7)

    def working_bytes(rows):
        cases = bnx.simulate(network, rows)
        cases[::3, ::2] = -1
        tracemalloc.start()
        scores = bnx.score(network, cases, "g3_3")
        held, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(scores.impossible) == rows
        return peak - held

    assert working_bytes(100_000) < 2 * working_bytes(10_000)


def test_a_default_fills_blanks_except_in_a_target():
    network = chain(2, [[0.9, 0.2], [0.1, 0.8]])
    network = network.with_node(network["x1"].replace(default="yes"))
    cases = np.array([[-1, -1], [-1, 0]])
    np.testing.assert_allclose(bnx.score(network, cases, "x0")["x0"][:, 1], [8 / 9, 2 / 11])
    np.testing.assert_allclose(bnx.score(network, cases, "x1")["x1"][:, 1], [0.45, 0.45])
    assert bnx.infer(network)["x0"]["yes"] == pytest.approx(8 / 9)


def test_no_rows():
    scores = bnx.score(chain(2), np.empty((0, 2), int))
    assert scores["x1"].shape == (0, 2)
    assert scores.log_evidence.shape == (0,)


@pytest.mark.parametrize("states", [127, 128, 129, 300])
def test_many_states(states):
    copy = bnx.Node("copy", range(states), np.eye(states), ["source"])
    network = bnx.Network([bnx.Node("source", range(states), np.ones(states)), copy])
    scores = bnx.score(network, np.array([[-1, states - 1], [-1, -1]], dtype=np.int16), "source")
    np.testing.assert_allclose(scores["source"][:, -1], [1, 1 / states])


@pytest.mark.parametrize(
    ("cases", "words"),
    [
        (np.array([[0, 1], [0, 2]]), r"Row 1 .*column 'x1': 2 is not a state index"),
        (np.array([[-2, 1]]), r"Row 0 .*column 'x0': -2"),
        (np.array([[0, 255]], dtype=np.uint8), "255 is not a state index"),
        (np.array([[0.0, 1.0]]), "float64"),
        (np.array([0, 1]), r"shape \(2,\)"),
        ([[0, 1], [0]], "not all alike"),
        (7, "not int"),
    ],
)
def test_bad_cases_are_named(cases, words):
    with pytest.raises(bnx.InvalidArgument, match=words):
        bnx.score(chain(2), cases)


def test_simulated_cases_follow_the_network():
    network = random_network(np.random.default_rng(3), 7, zeros=0.4)
    cases = bnx.simulate(network, 40_000, seed=1)
    np.testing.assert_array_equal(cases, bnx.simulate(network, 40_000, seed=1))
    assert (cases != bnx.simulate(network, 40_000, seed=2)).any()
    distinct, counts = np.unique(cases, axis=0, return_counts=True)
    for row, count in zip(distinct, counts, strict=True):
        _, probability = enumerate_beliefs(network, row_evidence(network, row))
        assert probability > 0
        assert abs(count - 40_000 * probability) < 5 * np.sqrt(40_000 * probability) + 2


def test_an_impossible_last_state_is_never_drawn():
    network = bnx.Network([bnx.Node("a", [*BINARY, "never"], [1 / 3, 2 / 3, 0])])
    assert bnx.simulate(network, 10_000).max() == 1


def test_islands_are_given_up_early_where_few_columns_are_filled(monkeypatch):
    network, entries = grid(12), []
    cases = bnx.simulate(network, 40, blanks=0.3)
    cases[:, :-12] = -1
    summed = islands.log_sum_exp
    monkeypatch.setattr(
        islands, "log_sum_exp", lambda *it: entries.append(it[0].size) or summed(*it)
    )
    scores = bnx.score(network, cases, network.names[0])
    expected = bnx.infer(network, row_evidence(network, cases[0]))[network.names[0]]
    np.testing.assert_allclose(scores[network.names[0]][0], expected)
    assert sum(entries) < 1_000_000


def test_a_dense_diagnosis_network_is_refused_in_little_memory():
    random = np.random.default_rng(0)
    diseases = [bnx.Node(f"d{n}", ["no", "yes"], [9, 1]) for n in range(300)]
    signs = [
        bnx.Node(f"s{n}", ["no", "yes"], random.random([2] * 7) + 0.1, [f"d{d}" for d in causes])
        for n, causes in enumerate(random.permutation(300)[:6] for _ in range(700))
    ]
    cases = np.hstack([np.full((200, 300), -1), random.integers(-1, 2, (200, 700))])
    tracemalloc.start()
    try:
        with pytest.raises(bnx.TooLarge):
            bnx.score(bnx.Network(diseases + signs), cases, "d0")
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_setting_that_scoring_cannot_follow_is_refused():
    with pytest.raises(bnx.InvalidArgument, match="takes no schedule"):
        bnx.score(chain(2), [[0, -1]], method="loopy", schedule="residual")
