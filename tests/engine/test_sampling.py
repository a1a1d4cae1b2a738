import tracemalloc

import numpy as np
import pytest
from hypothesis import assume, given, settings

import bnexplorer as bnx
from tests.oracle import BINARY, chain, enumerate_beliefs, grid, joint_table, queries, star

SAMPLERS = ["rejection", "weighting", "gibbs"]
ASIA, BURGLARY = bnx.sample_model("asia"), bnx.sample_model("burglary")


@pytest.mark.parametrize("method", SAMPLERS)
@settings(max_examples=50)
@given(queries(most_nodes=6))
def test_an_estimate_is_near_the_truth_or_is_refused(method, query):
    network, evidence = query
    expected, _ = enumerate_beliefs(network, evidence)
    try:
        beliefs = bnx.infer(network, evidence, method, samples=4000)
    except bnx.NotConverged:
        has_zeros = not all(node.table.all() for node in network)
        assert expected is None or has_zeros or method == "rejection"
        return
    assert beliefs.approximate and beliefs.method == method
    assert (abs(beliefs.flat - expected) <= 5 * beliefs.errors + 1e-12).all()


@pytest.mark.parametrize("method", SAMPLERS)
def test_standard_errors_cover_the_truth_at_their_rate(method):
    network, evidence = grid(3), {"g2_2": "yes", "g1_0": [0.2, 0.7]}
    expected, _ = enumerate_beliefs(network, evidence)
    distances = []
    for seed in range(150):
        beliefs = bnx.infer(network, evidence, method, samples=2500, seed=seed)
        distances.append(abs(beliefs.flat - expected)[:-2] / beliefs.errors[:-2])
    assert np.mean(np.less(distances, 1)) == pytest.approx(0.683, abs=0.05)
    assert np.mean(np.less(distances, 2)) == pytest.approx(0.954, abs=0.025)


def test_the_effective_sample_size_in_closed_form():
    beliefs = bnx.infer(star(1), {"c0": "yes"}, "weighting", samples=100_000)
    share = (0.3 * 0.1 + 0.7 * 0.9) ** 2 / (0.3 * 0.01 + 0.7 * 0.81)
    assert beliefs.effective_samples == pytest.approx(100_000 * share, rel=0.01)
    assert beliefs.standard_error("c0").tolist() == [0, 0]


@pytest.mark.parametrize("method", SAMPLERS)
def test_the_seed_decides(method):
    one, same, other = (bnx.infer(grid(2), {}, method, seed=seed).flat for seed in (1, 1, 2))
    assert (one == same).all() and (one != other).any()


RARE_CAUSE = star(2, table=((1 - 1e-4, 0.01), (1e-4, 0.99)), prior=(1 - 1e-7, 1e-7))


@pytest.mark.parametrize(
    ("network", "evidence", "method", "message"),
    [
        (BURGLARY, {"burglary": "yes", "earthquake": "yes"}, "rejection", "No sample agreed"),
        (BURGLARY, {"john_calls": "yes", "mary_calls": "yes"}, "weighting", "collapsed"),
        (RARE_CAUSE, {"c0": "yes", "c1": "yes"}, "weighting", "miss the cases with hub = yes"),
        (ASIA, {"xray": "yes"}, "gibbs", "TB or cancer has zeros"),
        (ASIA, {}, "gibbs", "TB or cancer has zeros"),
        (chain(3), {}, "gibbs", "chains disagree"),
        (ASIA, {"lung": "yes", "either": "no"}, "weighting", "cannot all be true"),
    ],
)
def test_no_usable_estimate_is_an_error(network, evidence, method, message):
    with pytest.raises(bnx.NotConverged, match=message):
        bnx.infer(network, evidence, method)


@pytest.mark.parametrize("options", [{"samples": 0}, {"samples": 2.5}, {"seed": -1}])
def test_bad_settings_are_named(options):
    with pytest.raises(bnx.InvalidArgument, match=next(iter(options))):
        bnx.infer(ASIA, method="weighting", **options)


@pytest.mark.parametrize("method", SAMPLERS)
def test_memory_does_not_grow_with_the_samples(method):
    peaks = []
    for samples in 100_000, 1_000_000:
        tracemalloc.start()
        bnx.infer(star(2), {"c0": "yes"}, method, samples=samples)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_a_network_too_large_for_exact_inference():
    network, evidence = grid(40), {"g39_39": "yes"}
    with pytest.raises(bnx.TooLarge):
        bnx.infer(network, evidence)
    beliefs = bnx.infer(network, evidence, "weighting")
    # So far from the finding, the corner keeps its prior.
    assert beliefs["g0_0"]["no"] == pytest.approx(network["g0_0"].table[0], abs=0.02)
    cases = bnx.simulate(network, 50, evidence=evidence)
    assert cases.shape == (50, 1600) and (cases[:, -1] == BINARY.index("yes")).all()


@settings(max_examples=50)
@given(queries(most_nodes=5))
def test_simulated_cases_follow_the_posterior(query):
    network, evidence = query
    joint = joint_table(network, evidence)
    assume(len(network) and joint.any())
    joint, counts = joint / joint.sum(), np.zeros(joint.shape)
    np.add.at(counts, tuple(bnx.simulate(network, 20_000, evidence=evidence).T), 1)
    assert not counts[joint == 0].any()
    assert (abs(counts - 20_000 * joint) <= 5 * np.sqrt(20_000 * joint) + 3).all()
