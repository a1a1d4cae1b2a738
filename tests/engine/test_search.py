"""The search for arcs, against scores and classes that are worked out by brute force."""

from collections import Counter
from itertools import combinations, permutations, product
from math import lgamma, log, prod

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.search.equivalence import reversible
from bnexplorer.engine.search.scores import FamilyScores
from tests.shared import shared

CAR = bnx.sample_model("car_trouble")
SPRINKLER = bnx.sample_model("sprinkler")


def table_of(network, rows, seed=0, blanks=0.0):
    return bnx.simulate(network, rows, seed, blanks, frame=True)


def plain_score(kind, states, sizes, weights, child, parents):
    cells, rows = Counter(), Counter()
    for row, weight in zip(states.T.tolist(), weights, strict=True):
        cells[row[child], *(row[it] for it in parents)] += weight
        rows[tuple(row[it] for it in parents)] += weight
    q, r = prod(sizes[it] for it in parents), sizes[child]
    if kind == "bic":
        fit = sum(n * log(n / rows[key[1:]]) for key, n in cells.items())
        return fit - log(max(sum(weights), 2)) / 2 * q * (r - 1)
    return sum(lgamma(n + 1 / q / r) - lgamma(1 / q / r) for n in cells.values()) - sum(
        lgamma(n + 1 / q) - lgamma(1 / q) for n in rows.values()
    )


@settings(max_examples=60)
@given(
    st.lists(st.integers(1, 5), min_size=2, max_size=6),
    st.sampled_from([1, 7, 64, 700]),
    st.sampled_from(["bic", "bdeu"]),
    st.booleans(),
    st.integers(0, 4),
)
def test_scores_are_the_textbook_s(sizes, rows, kind, is_weighted, count):
    random = np.random.default_rng(rows + count)
    states = np.array([random.binomial(it - 1, 0.15, rows) for it in sizes], np.int8)
    weights = random.random(rows) * 3 + 0.01 if is_weighted else None
    parents = frozenset(range(1, min(count + 1, len(sizes) - 1)))
    scores = FamilyScores(kind, states, sizes, weights)

    def expected(own):
        return plain_score(kind, states, sizes, [1] * rows if weights is None else weights, 0, own)

    gains = scores.gains(0, parents)
    assert scores.family(0, parents) == pytest.approx(expected(parents), abs=1e-6)
    for other in {*range(1, len(sizes))} - parents:
        assert gains[other] == pytest.approx(
            expected([*parents, other]) - expected(parents), abs=1e-6
        )


def colliders(arcs):
    links = {frozenset(arc) for arc in arcs}
    pairs = combinations(sorted(arcs), 2)
    return {(a, c, b) for (a, b), (c, d) in pairs if b == d and {a, c} not in links}


@settings(max_examples=150)
@given(st.sets(st.sampled_from([*combinations(range(5), 2)]), max_size=8), st.integers(0, 255))
def test_an_arc_is_reversible_if_an_equivalent_network_reverses_it(arcs, knowledge):
    arcs = sorted(arcs)
    known = {arc for at, arc in enumerate(arcs) if knowledge >> at & 3 == 3}
    turned = set()
    for order in permutations(range(5)):
        other = {(a, b) if order[a] < order[b] else (b, a) for a, b in arcs}
        if known <= other and colliders(other) == colliders(arcs):
            turned |= {*arcs} - other
    assert {*reversible(arcs, lambda *arc: arc in known)} == turned


@pytest.mark.parametrize("score", ["bic", "bdeu"])
@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_of_all_networks_on_five_columns(seed, score):
    asia, names = bnx.sample_model("asia"), ["smoke", "lung", "bronc", "xray", "dysp"]
    states = bnx.simulate(asia, 1500, seed).T[asia.indices(names)]
    rows, weights = np.unique(states, axis=1, return_counts=True)
    scores = {
        (child, own): plain_score(score, rows, [2] * 5, weights.tolist(), child, own)
        for child in range(5)
        for count in range(5)
        for own in combinations({*range(5)} - {child}, count)
    }
    best = max(
        sum(
            max(
                it
                for (child, own), it in scores.items()
                if child == node and {*own} <= {*order[:at]}
            )
            for at, node in enumerate(order)
        )
        for order in permutations(range(5))
    )
    found = bnx.learn(dict(zip(names, states, strict=True)), score=score)
    assert found.steps[-1].score == pytest.approx(best)


def test_no_single_change_improves_on_hill_climbing():
    states = bnx.simulate(SPRINKLER, 400).T
    found = bnx.learn(dict(zip(SPRINKLER.names, states, strict=True)), structure="greedy")
    arcs = {tuple(SPRINKLER.indices(arc)) for arc in found.network.arcs}

    def score(own):
        families = ((child, [a for a, b in own if b == child]) for child in range(4))
        return sum(plain_score("bic", states, [2] * 4, [1] * 400, *it) for it in families)

    assert found.steps[-1].score == pytest.approx(score(arcs))
    for arc in permutations(range(4), 2):
        for other in arcs ^ {arc}, (arcs - {arc[::-1]}) | {arc}:
            if nx.is_directed_acyclic_graph(nx.DiGraph(other)):
                assert score(other) <= score(arcs) + 1e-6


@pytest.mark.parametrize(("blanks", "most_wrong"), [(0, 8), (0.2, 14)])
def test_alarm_is_recovered(blanks, most_wrong):
    alarm = bnx.load(shared("networks/alarm.bif.gz"))
    found = bnx.learn(table_of(alarm, 10_000, 5, blanks), max_iterations=1)
    assert found.cases == 10_000
    assert bnx.compare_arcs(alarm, found.network).distance <= most_wrong


@pytest.mark.parametrize("structure", ["greedy", "search"])
@pytest.mark.parametrize("blanks", [0, 0.1])
def test_the_order_of_the_columns_makes_no_difference(structure, blanks):
    table = table_of(CAR, 500, blanks=blanks)
    one, other = (
        bnx.learn(it, structure=structure, max_iterations=1) for it in (table, table.iloc[:, ::-1])
    )
    assert {*one.network.arcs} == {*other.network.arcs} != set()


@pytest.mark.parametrize(("rows", "size", "lowest"), product([100, 2000], [2, 4], [0, -1]))
def test_noise_gives_no_arcs(rows, size, lowest):
    cells = np.random.default_rng(rows + size).integers(lowest, size, (30, rows))
    table = {f"c{at}": np.where(it < 0, np.nan, it) for at, it in enumerate(cells)}
    assert bnx.learn(table).network.arcs == []


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_a_weight_counts_as_that_many_rows(blanks):
    table = table_of(SPRINKLER, 20_000, blanks=blanks)
    counted = table.astype(object).value_counts(dropna=False).reset_index(name="n")
    found = bnx.learn(counted, weights="n")
    assert bnx.compare_arcs(SPRINKLER, found.network).distance == 0
    assert found.steps[-1].score == pytest.approx(
        bnx.learn(table).steps[-1].score, rel=0.01 if blanks else 1e-9
    )


@settings(max_examples=25)
@given(st.permutations(range(8)), st.integers(1, 3), st.sampled_from(["greedy", "search"]))
def test_constraints_always_hold(order, most, structure):
    asia = bnx.sample_model("asia")
    a, b, c, d, e, f, g, h = (asia.names[it] for it in order)
    required, tiers = [(a, b), (b, c), (g, h)], [[a, d], [c, e], [f]]
    forbidden = [arc for arc in asia.arcs[::2] if arc not in required]
    rules = {"required": required, "forbidden": forbidden, "tiers": tiers, "max_parents": most}
    network = bnx.learn(table_of(asia, 2000), structure=structure, **rules).network
    ranks = {name: rank for rank, tier in enumerate(tiers) for name in tier}
    assert {*required} <= {*network.arcs} and {*forbidden}.isdisjoint(network.arcs)
    assert all(ranks.get(parent, 0) <= ranks.get(child, 9) for parent, child in network.arcs)
    assert max(len(node.parents) for node in network) <= most
    assert {*required}.isdisjoint(network.recipe.arbitrary)


RAIN = ("cloudy", "rain")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"required": [RAIN], "forbidden": [RAIN]},
            "cloudy -> rain is required, but also forbidden",
        ),
        ({"required": [RAIN], "tiers": [["rain"], ["cloudy"]]}, "points to an earlier tier"),
        ({"required": [RAIN, RAIN[::-1]]}, "required arcs form a cycle"),
        ({"required": [RAIN], "max_parents": 0}, "'rain' may have at most 0 parents"),
        ({"tiers": [["rain"], ["rain", "cloudy"]]}, "'rain' is in two tiers"),
        ({"forbidden": [("cloudy", "rian")]}, "'rian', which is no usable column.*'rain'"),
        ({"required": RAIN}, "Give required like"),
        ({"tiers": ["rain", "cloudy"]}, "Give tiers like"),
        ({"blacklist": [RAIN]}, "blacklist= is called forbidden= here"),
        ({"structure": SPRINKLER}, "give network.arcs"),
        ({"score": "aic"}, "no score 'aic'"),
        ({"structure": "tree", "required": [RAIN]}, "required is for the structures"),
        ({"bins": {"rain": 3}}, "'rain' cannot be binned"),
        ({"bins": "widht"}, "Bins are a count"),
    ],
)
def test_conflicts_and_slips_are_named(options, words):
    with pytest.raises(bnx.BNExplorerError, match=words):
        bnx.learn(table_of(SPRINKLER, 50), **options)


def test_slips_from_other_libraries():
    table = table_of(SPRINKLER, 50)
    for call, words in [
        (lambda: bnx.infer(bnx.learn(table)), r"fit\.network"),
        (lambda: bnx.learn(table.iloc[:, :3], table["wet_grass"]), "the name of a column"),
        (lambda: bnx.learn(table.values, 0), "no names for its columns"),
    ]:
        with pytest.raises(bnx.InvalidArgument, match=words):
            call()


def test_a_long_table_is_explored_in_a_sample_and_scored_on_all_rows(monkeypatch):
    table = table_of(SPRINKLER, 4000)
    expected = bnx.learn(table).steps[-1].score
    monkeypatch.setattr("bnexplorer.engine.search.searching.ROWS_TO_EXPLORE", 500)
    assert bnx.learn(table).steps[-1].score == pytest.approx(expected)


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("bnexplorer.engine.search.searching.MOST_FLAGS", 100)
    with pytest.raises(bnx.TooLarge, match="50 rows and 8 states"):
        bnx.learn(table_of(SPRINKLER, 50))


@pytest.mark.parametrize("suffix", ["json", "bif", "xdsl", "net", "xmlbif"])
def test_confidence_an_averaged_network_and_what_files_keep(suffix, tmp_path):
    sure = bnx.arc_confidence(table_of(SPRINKLER, 3000), 20, forbidden=[("wet_grass", "cloudy")])
    assert sure.link(*RAIN) == 1 and sure.direction("rain", "wet_grass") > 0.9
    assert sure.direction(*RAIN) == 0.5 > sure.link("cloudy", "wet_grass")
    assert [*sure.to_frame()] == ["parent", "child", "link", "direction"]
    network = sure.averaged()
    assert bnx.compare_arcs(SPRINKLER, network).distance == 0
    assert len(network.recipe.arbitrary) == 2 == len(bnx.equivalence_class(network).undirected)
    bnx.save(network, path := tmp_path / f"a.{suffix}")
    assert bnx.load(path).recipe == network.recipe
    renamed = bnx.edits.rename_node(network, "cloudy", "grey")
    assert {*renamed.recipe.arbitrary} < {*renamed.arcs}


def test_processes_give_the_same_resamples_and_folds(monkeypatch):
    table = table_of(SPRINKLER, 100)

    def results():
        return bnx.arc_confidence(table, 6).votes, bnx.cross_validate(
            table, "rain", "search"
        ).log_loss

    alone = results()
    monkeypatch.setattr("bnexplorer.cases.learning.workers.SECONDS_WORTH_PROCESSES", 0)
    assert results() == alone


def test_each_fold_searches_and_bins_for_itself():
    random = np.random.default_rng(0)
    table = {f"x{at}": random.random(120) for at in range(150)} | {
        "y": random.integers(2, size=120)
    }
    assert bnx.cross_validate(table, "y", "naive", bins="mdl").auc < 0.6
    few = {name: table[name] for name in [*table][-30:]}
    assert bnx.cross_validate(few, "y", "greedy", bins=2).auc < 0.6


def test_bins_by_column_and_a_list_of_arcs():
    x = np.arange(101) / 10
    table = {"a": x**2, "b": x**2, "c": x**2, "d": x, "y": (x > 3) & (x <= 8)}
    bins = {"a": "width:4", "b": 2, "c": [1, 50], "d": "mdl"}
    network = bnx.learn(table, "y", [("d", "y")], bins=bins).network
    assert [network[it].bins for it in "abcd"] == [(25, 50, 75), (25,), (1, 50), (3.1, 8.1)]
    assert network.arcs == [("d", "y")]


def test_beliefs_as_a_frame():
    frame = bnx.infer(SPRINKLER, {"cloudy": "yes"}).to_frame().set_index(["node", "state"])
    assert frame.loc["rain", "yes"]["probability"] == pytest.approx(0.8)
