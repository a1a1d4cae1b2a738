import tracemalloc
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.methods import METHODS
from tests.oracle import chain, enumerate_beliefs, grid, joint_table, queries, row_evidence, star
from tests.shared import shared

ASIA = bnx.sample_model("asia")


def enumerated(network, evidence, names):
    """P(names, evidence), with axes in that order."""
    return np.einsum(joint_table(network, evidence), range(len(network)), network.indices(names))


@given(queries(), st.data())
def test_any_order_gives_what_enumeration_gives(query, data):
    network, evidence = query
    assume(len(network))
    names = data.draw(st.permutations(network.names))
    asked = names[: data.draw(st.integers(1, 3))]
    orders = ["min-fill", "min-degree", "min-weight", "best", names[3:], names[3:5]]
    order, joint = data.draw(st.sampled_from(orders)), enumerated(network, evidence, asked)
    if not joint.any():
        with pytest.raises(bnx.ImpossibleEvidence):
            bnx.eliminate(network, asked, evidence, order)
        return
    run, tree = bnx.eliminate(network, asked, evidence, order), bnx.JunctionTree(network)
    for factor in run.result, tree.joint_table(asked, evidence):
        assert factor.variables == tuple(asked)
        np.testing.assert_allclose(factor.table, joint / joint.sum(), atol=1e-12)
    assert run.log_evidence == pytest.approx(np.log(joint.sum()), abs=1e-9)
    for step in run.steps:
        np.testing.assert_allclose(step.product.table.sum(-1), step.factor.table)
    best = tree.most_probable(evidence, nodes=asked)
    assert run.result[tuple(best[name] for name in asked)] == pytest.approx(run.result.table.max())


def test_the_cost_of_a_chain_and_of_a_star_in_closed_form():
    cost = bnx.eliminate(chain(10), "x9").cost
    assert (cost.width, cost.largest, cost.multiplications, cost.additions) == (1, 4, 36, 18)
    run = bnx.eliminate(star(6), "c0", order=["hub", "c1", "c2", "c3", "c4", "c5"])
    assert (run.cost.width, run.cost.largest, run.best_cost.width) == (6, 128, 1)
    assert bnx.eliminate(star(3), "c0").pruned == ["c1", "c2"]


def test_a_bad_order_is_refused_before_its_tables_are_made():
    network = star(60)
    tracemalloc.start()
    with pytest.raises(bnx.TooLarge, match="best"):
        bnx.eliminate(network, "c0", order=["hub", *network.names[2:]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_many_findings_do_not_underflow():
    evidence = {f"c{i}": ["no", "yes"][i % 2] for i in range(2000)}
    run = bnx.eliminate(star(2000), "hub", evidence)
    np.testing.assert_allclose(run.result.table, [0.3, 0.7])
    assert run.log_evidence == pytest.approx(1000 * np.log(0.09))


@pytest.mark.parametrize(
    ("order", "message"),
    [
        (["lungs"], "'lung'"),
        (["dysp"], "in the query"),
        (["tub", "tub"], "tub"),
        ("min", "min-fill"),
    ],
)
def test_a_wrong_order_is_explained(order, message):
    with pytest.raises(bnx.BNExplorerError, match=message):
        bnx.eliminate(ASIA, "dysp", order=order)


def test_the_fast_engine_agrees_on_a_published_network():
    network = bnx.load(shared("networks/hepar2.bif.gz"))
    evidence = dict([*row_evidence(network, bnx.simulate(network, 1)[0]).items()][::5])
    beliefs = bnx.infer(network, evidence)
    for name in network.names[::7]:
        np.testing.assert_allclose(bnx.eliminate(network, name, evidence).result, beliefs[name])


@given(queries())
def test_cliques_are_maximal_hold_each_family_and_hang_together(query):
    network, _ = query
    assume(len(network))
    tree = bnx.JunctionTree(network)
    cliques, graph = [*map(set, tree.cliques)], nx.empty_graph(len(tree.cliques))
    graph.add_edges_from(tree.separators)
    assert nx.is_tree(graph)
    assert not any(one <= other or other <= one for one, other in combinations(cliques, 2))
    for (one, other), separator in tree.separators.items():
        assert {*separator} == cliques[one] & cliques[other]
    for node in network:
        assert any({node.name, *node.parents} <= clique for clique in cliques)
        assert nx.is_connected(graph.subgraph(n for n in graph if node.name in cliques[n]))


@given(queries(), st.sampled_from(["min-fill", "min-degree", "min-weight", "best"]))
def test_stepping_a_junction_tree_to_its_end_gives_every_belief(query, heuristic):
    network, evidence = query
    expected, _ = enumerate_beliefs(network, evidence)
    assume(expected is not None and len(network))
    stepper = METHODS["junction"].start(network, evidence, {"heuristic": heuristic})
    for _ in range(stepper.length):
        assert stepper.beliefs().approximate
        stepper.step()
    assert not stepper.beliefs().approximate
    np.testing.assert_allclose(stepper.beliefs().flat, expected, atol=1e-12)


@pytest.mark.parametrize("method", ["elimination", "junction"])
def test_infer_takes_both(method):
    network, evidence = grid(3), {"g2_2": "yes", "g0_1": [0.2, 0.7]}
    beliefs = bnx.infer(network, evidence, method)
    assert (beliefs.method, beliefs.approximate) == (method, False)
    np.testing.assert_allclose(beliefs.flat, enumerate_beliefs(network, evidence)[0])


def test_nodes_trees_and_factors_show_themselves_as_text_that_stays_text():
    network = bnx.Network([bnx.Node("<img src=x>", ["<i>", "b"], [1, 3])])
    tree = bnx.JunctionTree(network)
    for it in network.nodes[0], tree, tree.joint_table(network.names):
        forms = " ".join(it._repr_mimebundle_().values())
        assert "&lt;img" in forms and "<img" not in forms
