from itertools import pairwise

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.drawing.cards import METRICS, card_widths
from bnexplorer.drawing.layout import SCREEN, layout
from bnexplorer.drawing.layout.hub import hub_of
from bnexplorer.drawing.layout.layers import crossings, node_depths, ordered_layers
from bnexplorer.engine.model.composite import graph_of
from bnexplorer.formats.samples import samples
from tests.shared import shared, shared_names


def network_of(parents):
    return bnx.Network(
        bnx.Node(f"n{node}", ["a", "b"], np.ones([2] * (1 + len(above))), [f"n{p}" for p in above])
        for node, above in enumerate(parents)
    )


def random_parents(seed, nodes=60):
    random = np.random.default_rng(seed)
    return [random.permutation(node)[: random.integers(4)] for node in range(nodes)]


def check_picture(network, room=SCREEN):
    """No cards overlap, and each arc joins its own cards without touching any other."""
    drawn = layout(network, room=room)
    lows, highs = drawn.boxes[:, :2], drawn.boxes[:, :2] + drawn.boxes[:, 2:]

    def touched(low, high, margin):
        return np.flatnonzero(((low < highs + margin) & (high > lows - margin)).all(axis=1))

    for node in range(len(network)):
        assert touched(lows[node], highs[node], 8).tolist() == [node]
    for (parent, child), route in zip(network.structure.arcs, drawn.routes, strict=True):
        points = np.array(route.points)
        assert touched(points[0], points[0], 0.2).tolist() == [parent]
        assert touched(points[-1], points[-1], 0.2).tolist() == [child]
        steps = np.diff(points[:, int(route.downward)])
        assert (steps >= 0).all() or (hub_of(network.structure) is not None and (steps <= 0).all())
        # A bend stays inside the box of its two ends.
        for ends in pairwise(points):
            assert not len(touched(np.min(ends, axis=0), np.max(ends, axis=0), -0.2))


@pytest.mark.parametrize("name", [sample.name for sample in samples()])
def test_samples_are_clear_and_readable_on_a_laptop(name):
    network = graph_of(bnx.sample_model(name))
    check_picture(network)
    assert layout(network).scale * METRICS.font_size >= 9


@pytest.mark.parametrize("path", shared_names("networks/*.bif.gz"))
def test_real_networks_are_clear(path):
    check_picture(bnx.load(shared(path)))


@pytest.mark.parametrize(
    "parents",
    [[], [[]], [[]] * 30, [[], [0], [], [2]], *map(random_parents, range(5))],
    ids=lambda parents: f"{len(parents)} nodes",
)
def test_odd_and_random_graphs_are_clear(parents):
    check_picture(network_of(parents))


def test_a_broad_classifier_is_wrapped_to_stay_readable():
    network = network_of([[]] + [[0]] * 60)
    check_picture(network)
    assert layout(network).scale * METRICS.font_size >= 9


def test_a_long_chain_needs_no_recursion():
    chain = network_of([[]] + [[node] for node in range(1500)])
    assert len(np.unique(layout(chain).boxes, axis=0)) == 1501


def test_past_the_limit_on_lanes_only_the_longest_arcs_go_without(monkeypatch):
    structure = network_of([[], [0], [1], [2, 1], [3], [4], [5, 0]]).structure
    monkeypatch.setattr("bnexplorer.drawing.layout.layers.MOST_LANES", 3)
    lanes = ordered_layers(structure, node_depths(structure), attempts=1).lanes
    assert [arc for arc, passed in zip(structure.arcs, lanes, strict=True) if passed] == [(1, 3)]


def test_a_tree_given_in_a_tangled_order_has_no_crossings():
    structure = network_of([[], [0], [0], [2], [1], [2], [1], [4], [3], [6]]).structure
    assert crossings(ordered_layers(structure, node_depths(structure), attempts=1)) == 0


def test_a_crossing_that_cannot_be_avoided_is_counted():
    structure = network_of([[], [], [0, 1], [0, 1]]).structure
    assert crossings(ordered_layers(structure, node_depths(structure), attempts=3)) == 1


def test_a_new_table_moves_no_card():
    network = bnx.sample_model("asia")
    assert layout(network.with_node(network["smoke"].replace(table=[1, 9]))) is layout(network)


def test_cards_widen_for_wide_letters_up_to_a_limit():
    def width(name):
        return card_widths(bnx.Network([bnx.Node(name, ["a"], [1])]))[1]

    assert width("i" * 12) < width("雨" * 12) < width("x" * 500) == width("x" * 5000)


def test_a_few_broad_children_go_in_rows_in_their_order():
    children = [
        bnx.Node(f"a rather long name {n}", ["a", "b"], np.ones((2, 2)), ["class"])
        for n in range(9)
    ]
    network = bnx.Network([bnx.Node("class", ["a", "b"], [1, 1]), *children])
    check_picture(network)
    drawn = layout(network, room=(900, 650))
    corners = drawn.boxes[1:, 1::-1].tolist()
    assert drawn.scale == 1 and corners == sorted(corners)


@pytest.mark.parametrize("nodes", [20, 30, 40, 70, 200])
@pytest.mark.parametrize("reach", [1, 3, 100], ids=["chain", "deep", "bushy"])
def test_a_tree_under_a_hub_is_clear_and_readable_beside_the_side_panel(nodes, reach):
    random, room = np.random.default_rng(nodes), (905, 650)
    features = [
        bnx.Node(f"feature {n}", [*"abcde"], np.ones((5, 2, 5)), ["class", f"feature {above}"])
        for n in range(1, nodes)
        for above in [random.integers(max(n - reach, 0), n)]
    ]
    first = bnx.Node("feature 0", [*"abcde"], np.ones((5, 2)), ["class"])
    network = bnx.Network([first, *features, bnx.Node("class", ["a", "b"], [1, 1])])
    check_picture(network, room)
    assert nodes > 40 or layout(network, room=room).scale * METRICS.font_size >= 8
