import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.drawing.graphs import nearest_loop
from tests.oracle import grid, queries, random_network


@settings(max_examples=400)
@given(seed=st.integers(0, 2**32), nodes=st.integers(2, 9), observed=st.integers(0, 3))
def test_separation_and_paths_agree_with_networkx(seed, nodes, observed):
    network = random_network(np.random.default_rng(seed), nodes)
    first, second, *others = network.names
    known = others[:observed]
    graph = nx.DiGraph([(parent, node.name) for node in network for parent in node.parents])
    graph.add_nodes_from(network.names)
    separated = nx.is_d_separator(graph, first, second, set(known))
    assert bnx.d_separated(network, first, second, given=known) == separated

    found = bnx.paths(network, first, second, known, limit=10_000)
    expected = nx.all_simple_paths(graph.to_undirected(), first, second)
    assert sorted(path.nodes for path in found) == sorted(map(tuple, expected))
    assert any(path.is_open for path in found) != separated
    assert (
        any(path.is_open for path in bnx.paths(network, first, second, known, limit=1)) != separated
    )


def test_paths_say_what_blocks_them():
    asia = bnx.sample_model("asia")
    assert [str(path) for path in bnx.paths(asia, "tub", "smoke", given=["xray", "bronc"])] == [
        "tub -> either <- lung <- smoke: open",
        "tub -> either -> dysp <- bronc <- smoke: blocked at dysp "
        "(a collider with nothing given at or below it), bronc (given)",
    ]


def test_sets_and_given_ends():
    asia = bnx.sample_model("asia")
    assert bnx.d_separated(asia, ["asia", "tub"], ["smoke", "bronc"])
    assert not bnx.d_separated(asia, ["asia", "lung"], ["smoke", "bronc"])
    assert bnx.d_separated(asia, "smoke", "lung", given="lung")
    assert not any(path.is_open for path in bnx.paths(asia, "smoke", "lung", given="lung"))
    with pytest.raises(bnx.UnknownName, match="'smoke'"):
        bnx.d_separated(asia, "smoker", "lung")


def test_a_network_with_countless_paths():
    found = bnx.paths(grid(40), "g0_39", "g39_0")
    assert len(found) == 20
    assert found[0].is_open


@given(queries())
def test_soft_evidence_separates_as_an_observed_child_does(query):
    network, evidence = query
    assume(len(network))
    node = network.names[0]
    known = [name for name, it in evidence.items() if isinstance(it, str) and name != node]
    soft = [name for name, it in evidence.items() if not isinstance(it, str)]
    graph = nx.DiGraph([(parent, each.name) for each in network for parent in each.parents])
    graph.add_nodes_from(network.names)
    blanket = nx.moral_graph(graph)[node]
    assert sorted(bnx.markov_blanket(network, node)) == sorted(blanket)

    loop = [network.names[it] for it in nearest_loop(network.structure, 0)]
    undirected = graph.to_undirected()
    assert bool(loop) != nx.is_tree(
        undirected.subgraph(nx.node_connected_component(undirected, node))
    )
    assert len(set(loop)) == len(loop) not in (1, 2)
    assert all(undirected.has_edge(*pair) for pair in zip(loop, loop[1:] + loop[:1], strict=True))

    graph.add_edges_from((name, f"seen {name}") for name in soft)
    seen = {*known, *(f"seen {name}" for name in soft)}
    others = [name for name in network.names[1:] if name not in known]
    expected = [name for name in others if nx.is_d_separator(graph, node, name, seen)]
    assert bnx.separated_from(network, node, known, soft) == expected
