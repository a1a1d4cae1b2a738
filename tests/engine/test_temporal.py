from math import log

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.temporal import chain, passes
from tests.oracle import BINARY, COPY, random_evidence, random_network

RAIN = bnx.sample_model("rainy_days")
ROUTES = {
    "in pairs": [(chain, "MOST_STATES_IN_PAIRS", 30)],
    "in turn": [(chain, "MOST_STATES_IN_PAIRS", 0), (chain, "STEPS_AT_ONCE", 2)],
    "without matrices": [(passes, "MOST_STATES_IN_A_MATRIX", 0)],
    "in blocks and logs": [(passes, "MOST_SLICES_AT_ONCE", 2), (passes, "SAFE_TOTAL", 2)],
}


@st.composite
def histories(draw):
    """Synthetic: a network with arcs of two orders and static nodes, and findings by slice."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    zeros = draw(st.sampled_from([0, 0.4]))
    first = random_network(random, draw(st.integers(1, 4)), zeros)
    static = [it.name for it in first if not it.parents and random.random() < 0.3]
    repeated, later = [it for it in first if it.name not in static], []
    for node in repeated:
        parents = [*node.parents]
        for lag in 1, 2:
            if random.random() < 0.6 / lag:
                parents.append(f"{random.choice([it.name for it in repeated])}[-{lag}]")
                sizes = [len(first[it.partition("[")[0]].states) for it in (node.name, *parents)]
                table = random.random(sizes) + 0.01
                table[(random.random(sizes) < zeros) & (table < table.max(axis=0))] = 0
                later.append(node.replace(table=table, parents=parents))
    slices = draw(st.integers(1, 6))
    findings = [random_evidence(random, repeated if t else first) for t in range(slices)]
    return bnx.DynamicNetwork(first, later, static, slices), findings


def unrolled_evidence(model, findings):
    return {model.named(k, t): it for t, own in enumerate(findings) for k, it in own.items()}


def log_chance(network, evidence, states):
    logs = [
        node.log_table[*(network[it].index(states[it]) for it in (node.name, *node.parents))]
        for node in network
    ]
    for name, it in evidence.items():
        at = network[name].index(states[name])
        logs.append(log(it == states[name] if isinstance(it, str) else it[at]))
    return sum(logs)


@pytest.mark.parametrize("route", ROUTES)
@settings(max_examples=40)
@given(histories())
def test_against_the_unrolled_network(route, history):
    model, findings = history
    tree, evidence = bnx.JunctionTree(model.unroll()), unrolled_evidence(model, findings)
    with pytest.MonkeyPatch.context() as patch:
        for setting in ROUTES[route]:
            patch.setattr(*setting)
        try:
            expected = tree.beliefs(evidence)
        except bnx.ImpossibleEvidence:
            with pytest.raises(bnx.ImpossibleEvidence, match="Slice"):
                bnx.track(model, findings)
            return
        filtered, smoothed = bnx.track(model, findings), bnx.track(model, findings, smooth=True)
        path = filtered.most_probable()
    for t in range(model.slices):
        so_far = tree.beliefs(unrolled_evidence(model, findings[: t + 1]))
        for name in model.names:
            np.testing.assert_allclose(filtered[name][t], so_far[model.named(name, t)], atol=1e-10)
            np.testing.assert_allclose(
                smoothed[name][t], expected[model.named(name, t)], atol=1e-10
            )
    assert filtered.log_evidence == pytest.approx(expected.log_evidence, abs=1e-9)
    assert smoothed.log_evidence == pytest.approx(expected.log_evidence, abs=1e-9)
    ours = {model.named(name, t): it for name, own in path.items() for t, it in enumerate(own)}
    chances = [
        log_chance(tree.network, evidence, it) for it in (ours, tree.most_probable(evidence))
    ]
    assert chances[0] == pytest.approx(chances[1], abs=1e-9)


@settings(max_examples=40)
@given(histories(), st.sampled_from(["a.xdsl", "a.json"]))
def test_a_file_gives_the_same_beliefs(tmp_path_factory, history, name):
    model, path = history[0], tmp_path_factory.getbasetemp() / name
    assume(len(model.static) < len(model))
    bnx.save(model, path)
    assert bnx.load(path) == model


def test_the_textbook_figures_and_a_prediction():
    seen = [{"umbrella": "yes"}] * 2
    tracked = bnx.track(RAIN, seen, ahead=2)["rain"][:, 0]
    np.testing.assert_allclose(tracked, [0.818, 0.883, 0.653, 0.561], atol=5e-4)
    assert bnx.track(RAIN, seen, smooth=True)["rain"][0, 0] == pytest.approx(0.883, abs=5e-4)
    week = bnx.track(RAIN, {"umbrella": ["yes", "yes", "no", "yes", "yes"]})
    assert week.most_probable()["rain"] == ["yes", "yes", "no", "yes", "yes"]


@pytest.mark.parametrize("states", [2, 8])
def test_a_hypothesis_that_falls_far_below_any_float_comes_back(states):
    """50,000 slices speak for one state, and 50,001 for the other."""
    prior, table = [1, 1] + [0] * (states - 2), np.tile([[0.9, 0.1], [0.1, 0.9]], states // 2)
    nodes = [bnx.Node("coin", range(states), prior), bnx.Node("toss", BINARY, table, ["coin"])]
    model = bnx.DynamicNetwork(nodes, static=["coin"])
    tracked = bnx.track(model, {"toss": ["no"] * 50_000 + ["yes"] * 50_001}, smooth=True)
    np.testing.assert_allclose(tracked["coin"][[0, 50_000, -1], :2], [[0.1, 0.9]] * 3, atol=1e-6)
    assert tracked.log_evidence == pytest.approx(50_000 * log(0.09) + log(0.5))


def test_sequences_are_told_apart_in_any_order_and_never_guessed():
    table = {"id": ["b", "a", "b", "a", "c"], "umbrella": ["yes", "no", "yes", None, "no"]}
    for smooth in False, True:
        together = bnx.track(RAIN, table, smooth, sequence="id")
        for rows in [0, 2], [1, 3], [4]:
            alone = bnx.track(RAIN, {"umbrella": [table["umbrella"][it] for it in rows]}, smooth)
            np.testing.assert_allclose(together["rain"][rows], alone["rain"])
            np.testing.assert_allclose(together.log_chances[rows], alone.log_chances, atol=1e-12)
    assert together.most_probable()["rain"] == ["yes", "no", "yes", "no", "no"]
    with pytest.raises(bnx.InvalidArgument, match='sequence="id"'):
        bnx.track(RAIN, table)


def test_particles_cover_the_exact_filter_or_give_up():
    seen = {"umbrella": ["yes", "yes", "no", None, "yes"]}
    exact, distances = bnx.track(RAIN, seen)["rain"], []
    for seed in range(100):
        found = bnx.track(RAIN, seen, method="particles", samples=2000, seed=seed)
        distances.append(abs(found["rain"] - exact) / found.standard_error("rain"))
    assert found.approximate and np.mean(np.less(distances, 2)) == pytest.approx(0.95, abs=0.03)
    rare = [bnx.Node("x", BINARY, [1, 1e-9]), bnx.Node("y", BINARY, COPY, ["x"])]
    with pytest.raises(bnx.NotConverged, match="Slice 1"):
        bnx.track(bnx.DynamicNetwork(rare), [{}, {"y": "yes"}], method="particles")


def simulated(model, sequences, slices):
    flat = model.unroll(slices)
    cases = bnx.simulate(flat, sequences)
    table = {"id": np.arange(sequences).repeat(slices)}
    for node in model:
        columns = flat.indices(model.named(node.name, t) for t in range(slices))
        table[node.name] = np.array(node.states)[cases[:, columns].ravel()].tolist()
    return table


def test_fitting_counts_within_sequences_only():
    table = {"id": [1, 1, 1, 2, 2], "rain": ["yes", "yes", "no", "yes", "no"]}
    found = bnx.fit(RAIN, table, alpha=0, sequence="id")
    assert found.network["rain"].counts.tolist() == [2, 0]
    assert found.network.transitions[0].counts.tolist() == [[1, 0], [2, 0]]
    assert found.kept == ("umbrella",) and found.network["umbrella"] == RAIN["umbrella"]


def test_em_shares_the_expected_counts_of_the_unrolled_network():
    table = simulated(RAIN, 3, 4)
    del table["rain"]
    found = bnx.fit(RAIN, table, alpha=0, sequence="id", max_iterations=1)
    tree, expected = bnx.JunctionTree(RAIN.unroll(4)), 0
    for first in 0, 4, 8:
        seen = {f"umbrella[{t}]": table["umbrella"][first + t] for t in range(4)}
        expected += sum(tree.joint([f"rain[{t + 1}]", f"rain[{t}]"], seen) for t in range(3))
    np.testing.assert_allclose(found.network.transitions[0].counts, expected, rtol=1e-3)


def test_em_climbs_to_the_tables_that_made_the_data():
    table = simulated(RAIN, 200, 50)
    table["rain"] = [it if row % 3 == 0 else None for row, it in enumerate(table["rain"])]
    blank = RAIN.replace(transitions=[RAIN.transitions[0].replace(table=np.ones((2, 2)))])
    found = bnx.fit(blank, table, sequence="id")
    assert found.converged and (np.diff(found.objective) > -1e-9).all()
    np.testing.assert_allclose(
        found.network.transitions[0].table, RAIN.transitions[0].table, atol=0.03
    )


def test_a_wide_interface_is_refused_and_particles_go_on():
    nodes = [bnx.Node(f"x{n}", BINARY, [1, 3]) for n in range(60)]
    later = [bnx.Node(it.name, BINARY, COPY, [f"{it.name}[-1]"]) for it in nodes]
    model = bnx.DynamicNetwork(nodes, later)
    with pytest.raises(bnx.TooLarge, match="particles"):
        bnx.track(model, [{}] * 3)
    found = bnx.track(model, [{}] * 3, method="particles")
    assert found["x7"][2, 1] == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bnx.track(RAIN, [{}, {"umbrela": "yes"}]), "Slice 1: .*'umbrella'"),
        (lambda: bnx.track(RAIN, ["yes"]), "Slice 0: Give findings like"),
        (lambda: bnx.track(RAIN, {"umbrella": "yes"}), "a list with a dict"),
        (lambda: bnx.track(RAIN.unroll(), []), "needs a dynamic network"),
        (lambda: bnx.track(RAIN, [{}], True, method="particles"), "only filter"),
        (lambda: bnx.infer(RAIN.unroll(), method="particles"), "Call track"),
        (lambda: RAIN.unroll(0), "1 or more"),
        (lambda: RAIN.replace(static=["rain"]), "needs a node that repeats"),
        (
            lambda: RAIN.replace(transitions=[RAIN.transitions[0].replace(parents=["rain[1]"])]),
            r"'rain\[-1\]'",
        ),
        (
            lambda: RAIN.replace(transitions=[RAIN.transitions[0].replace(parents=["umbrella"])]),
            "cycle",
        ),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(bnx.BNExplorerError, match=message):
        call()


@pytest.mark.parametrize("towns", ["aabb", "abab"])
def test_a_column_that_is_laid_out_like_ids_is_asked_about_whatever_its_name(towns):
    model, table = bnx.sample_model("rainy_days"), {"town": [*towns], "umbrella": ["yes"] * 4}
    with pytest.raises(bnx.InvalidArgument, match="'town' may tell sequences apart"):
        bnx.track(model, table)
    assert bnx.track(model, table, sequence="town")["rain"][towns.index("b"), 0] == pytest.approx(
        9 / 11
    )
