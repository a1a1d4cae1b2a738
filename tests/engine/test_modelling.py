"""Means, priors, sensitivities and noisy-MAX, against closed forms and finite differences."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer import edits
from tests.oracle import random_network

ASIA, LAWN = bnx.sample_model("asia"), bnx.sample_model("sprinkler")


def test_means_of_values_and_intervals_and_none_from_an_open_one():
    depth = bnx.Node("depth", ["a", "b"], [1, 3], intervals=["[0, 2)", "[2, 10]"])
    flow = bnx.Node("flow", ["0 to 4", ">4"], [[1, 0.5], [0, 0.5]], ["depth"])
    network = bnx.Network([depth, flow])
    belief = bnx.infer(network)["depth"]
    assert (belief.mean, belief.sd**2) == pytest.approx((4.75, 4 / 12 + 0.75 * 992 / 24 - 4.75**2))
    scored = bnx.score(network, {"depth": [1, 5]}, ["flow"], as_frame=True)
    np.testing.assert_allclose(scored["mean(flow)"], [2, np.nan])
    np.testing.assert_allclose(scored["sd(flow)"], [4 / 12**0.5, np.nan])
    with pytest.raises(bnx.InvalidArgument, match="stand for no numbers"):
        _ = bnx.infer(ASIA)["lung"].mean
    with pytest.raises(bnx.InvalidArgument, match="spell other numbers"):
        edits.set_numbers(network, "flow", [10, 20, 30])


def test_a_row_counts_as_so_many_cases():
    cases = {"cloudy": ["yes"] * 10, "rain": ["no"] * 10}
    fitted = bnx.fit(LAWN, cases, experience={"rain": 30}).network
    assert fitted["rain"].table[0].tolist() == pytest.approx([24 / 40, 0.2])
    assert fitted["rain"].experience.tolist() == [40, 30]
    assert fitted["cloudy"].table[0] == pytest.approx(10.5 / 11)
    with pytest.warns(bnx.FormatWarning, match="not counted again"):
        assert bnx.fit(fitted, cases).network == fitted


@pytest.mark.parametrize("suffix", ["json", "net", "dne", "xdsl", "bif"])
@pytest.mark.parametrize("again", [None, "stored"])
def test_two_batches_equal_one_also_through_a_file(suffix, again, tmp_path):
    cases = bnx.simulate(ASIA, 300)
    bnx.save(
        first := bnx.fit(ASIA, cases[:100], experience=7).network, path := tmp_path / f"a.{suffix}"
    )
    assert bnx.load(path) == first
    twice = bnx.fit(bnx.load(path), cases[100:], experience=again).network
    for one, other in zip(twice, bnx.fit(ASIA, cases, experience=7).network, strict=True):
        np.testing.assert_allclose(one.table, other.table)
        np.testing.assert_allclose(one.experience, other.experience)


def test_em_starts_from_the_expert_and_survives_a_case_that_she_rules_out():
    cases = bnx.simulate(ASIA, 500, blanks=0.3)
    cases[:, ASIA.index("bronc")] = -1
    cases[0, ASIA.indices(["lung", "either"])] = 0, 1
    found = bnx.fit(ASIA, cases, experience=50)
    assert (np.diff(found.objective[1:]) > -1e-9).all()
    np.testing.assert_allclose(found.network["bronc"].table, ASIA["bronc"].table, atol=0.15)


def with_zeros_and_findings(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, nodes=int(random.integers(1, 7)), zeros=0.3)
    case, evidence = bnx.simulate(network, 1, seed)[0], {}
    for node, state, kind in zip(network, case, random.integers(5, size=len(network)), strict=True):
        if kind < 2:
            evidence[node.name] = (
                node.states[state] if kind else (3 * random.random(len(node.states))).tolist()
            )
    return network, network.nodes[random.integers(len(network))], evidence


@settings(max_examples=60)
@given(st.integers(0, 10**6))
def test_slopes_are_finite_differences_and_the_smallest_change_reaches_its_goal(seed):
    network, target, evidence = with_zeros_and_findings(seed)
    slopes = bnx.sensitivity(network, target.name, state := target.states[-1], evidence)

    def belief(changed):
        return bnx.infer(changed, evidence)[target.name][state]

    assert slopes.belief == pytest.approx(now := belief(network))
    for node in (it for it in network if len(it.states) > 1):
        table = node.table.reshape(len(node.states), -1)
        for column, row in [*np.ndindex(table.shape)][:: table.size // 6 + 1]:
            step = 1e-8 if table[column, row] < 0.5 else -1e-8
            moved = belief(
                edits.set_entry(network, node.name, row, column, table[column, row] + step)
            )
            slope = slopes[node.name].reshape(table.shape)[column, row]
            assert slope == pytest.approx((moved - now) / step, rel=1e-3, abs=1e-6)
    if change := slopes.smallest_change(0.4):
        assert belief(change.applied(network)) == pytest.approx(0.4)


def test_the_smallest_change_by_hand():
    coin = bnx.Node("a", ["y", "n"], [0.2, 0.8])
    network = bnx.Network([coin, bnx.Node("b", ["y", "n"], [[0.9, 0.1], [0.1, 0.9]], ["a"])])
    slopes = bnx.sensitivity(network, "a", "y", {"b": "y"})
    change = slopes.smallest_change(0.9)
    assert (str(change.entry), change.value) == ("P(b = y | a = n)", pytest.approx(0.025))
    assert bnx.sensitivity(network, "b", "y").smallest_change(0.99) is None


def test_slopes_under_findings_too_unlikely_for_a_float():
    signs = [
        bnx.Node(f"s{at}", ["y", "n"], [[0.01, 0.01], [0.99, 0.99]], ["a"]) for at in range(300)
    ]
    network = bnx.Network([bnx.Node("a", ["y", "n"], [1, 1]), *signs])
    slopes = bnx.sensitivity(network, "a", "y", dict.fromkeys(network.names[1:], "y"))
    assert slopes["a"].tolist() == pytest.approx([1, -1])
    assert slopes["s7"][0].tolist() == pytest.approx([25, -25])


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_sensitivity_to_findings_by_trying_each(seed):
    network, target, evidence = with_zeros_and_findings(seed)
    network = edits.set_numbers(network, target.name, [it**2 for it in range(len(target.states))])
    now = bnx.infer(network, evidence)
    for name, found in bnx.finding_sensitivity(network, target.name, evidence).items():
        possible = {state: it for state, it in now[name].items() if it}
        after = [bnx.infer(network, evidence | {name: it})[target.name] for it in possible]
        np.testing.assert_allclose(found.lowest, np.min(after, axis=0), atol=1e-9)
        np.testing.assert_allclose(found.highest, np.max(after, axis=0), atol=1e-9)
        left = np.dot([*possible.values()], [it.sd**2 for it in after])
        assert found.variance_reduction == pytest.approx(now[target.name].sd ** 2 - left, abs=1e-9)


def noisy_network(order=(0, 1, 2)):
    random, off = np.random.default_rng(0), np.eye(3)[order[-1]]
    draws = [[*random.dirichlet([1] * 3, size - 1), off] for size in (2, 3)]
    nodes = [bnx.Node("a", ["y", "n"], [1, 2]), bnx.Node("b c", ["p", "q", "r"], [1, 2, 3])]
    child = bnx.Node("d", ["u", "v", "w"], np.ones((3, 2, 3)), ["a", "b c"])
    noisy = bnx.NoisyMax.of(draws, [0.25, 0.25, 0.5], order)
    return edits.noisy_max(bnx.Network([*nodes, child]), "d", noisy)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_noisy_max_is_the_strongest_draw_and_outlives_edits(order):
    network = noisy_network(order)
    (first, second), leak, _ = network["d"].noisy
    expected = np.zeros((3, 2, 3))
    for a, b, *drawn in product(range(2), *[range(3)] * 4):
        expected[min(drawn, key=order.index), a, b] += (
            first[a][drawn[0]] * second[b][drawn[1]] * leak[drawn[2]]
        )
    np.testing.assert_allclose(network["d"].table, expected)
    plain = network.with_node(network["d"].replace(table=expected))
    for edit, *rest in [
        (edits.remove_arc, "a", "d"),
        (edits.remove_node, "b c"),
        (edits.remove_state, "b c", "q"),
        (edits.add_state, "d", "x"),
        (edits.rename_node, "a", "z"),
        (lambda it: edits.add_arc(edits.add_node(it, "e"), "e", "d"),),
    ]:
        node = edit(network, *rest)["d"]
        assert node.noisy
        np.testing.assert_allclose(node.table, edit(plain, *rest)["d"].table)
    assert (
        edits.add_state(network, "a", "x")["d"].noisy
        and edits.remove_state(network, "d", "v")["d"].noisy
    )
    assert edits.set_entry(network, "d", 0, 0, 0.5)["d"].noisy is None


@pytest.mark.parametrize("suffix", ["json", "xdsl", "net", "dne", "bif", "xmlbif"])
def test_parameters_numbers_and_words_on_arcs_are_saved(suffix, tmp_path):
    network = edits.describe_arc(noisy_network(), "b c", "d", 'é <"so">\nthere')
    network = edits.set_numbers(edits.set_numbers(network, "a", [3, 1]), "d", [0, 1, 5, np.inf])
    bnx.save(network, path := tmp_path / f"a.{suffix}")
    assert bnx.load(path) == network
    assert ("<noisymax" in path.read_text("utf-8")) == (suffix == "xdsl")


def test_scenarios_side_by_side():
    forced = bnx.Scenario(interventions={"sprinkler": "yes"})
    found = bnx.compare_scenarios(LAWN, {"seen": {"sprinkler": "yes"}, "done": forced})
    assert [it["rain"]["yes"] for it in found.values()] == pytest.approx([0.3, 0.5])
    with pytest.raises(bnx.ImpossibleEvidence, match="In the scenario 'odd'"):
        bnx.compare_scenarios(ASIA, {"odd": {"lung": "yes", "either": "no"}})
