import numpy as np
import pytest
from hypothesis import assume, given

import bnexplorer as bnx
from bnexplorer import edits
from bnexplorer.engine.analysis.influence import belief_curve
from bnexplorer.formats.networks import python
from tests.oracle import enumerate_beliefs, joint_table, queries

ASIA = bnx.sample_model("asia")


@given(queries(most_nodes=6))
def test_adding_keeps_the_joint_and_removing_undoes_it(query):
    network = query[0]
    assume(len(network))
    name, joint = network.names[0], joint_table(network)
    grown = edits.add_arc(edits.add_node(network, "new", ["a", "b"]), "new", name)
    np.testing.assert_allclose(joint_table(grown).sum(axis=-1), joint)
    assert edits.remove_node(grown, "new") == network
    assert edits.remove_arc(grown, "new", name)[name] == network[name]
    wider = edits.add_state(network, name, "more")
    np.testing.assert_allclose(joint_table(wider)[:-1], joint)
    assert edits.remove_state(wider, name, "more") == network
    renamed = edits.rename_state(edits.rename_node(network, name, "other"), "other", "s0", "first")
    assert np.array_equal(joint_table(renamed), joint)
    assert renamed["other"].states[0] == "first"


def test_removing_a_parent_averages_over_it():
    assert edits.remove_arc(ASIA, "smoke", "lung")["lung"].table[0] == pytest.approx(0.055)
    assert bnx.infer(edits.remove_node(ASIA, "asia"))["dysp"]["yes"] == pytest.approx(0.4359706)
    assert edits.remove_state(ASIA, "either", "no")["either"].table.min() == 1


def test_a_cycle_is_refused_with_the_cycle_shown():
    with pytest.raises(bnx.InvalidNetwork, match="lung -> either -> xray -> smoke"):
        edits.add_arc(ASIA, "xray", "smoke")
    for refused, message in [
        (lambda: edits.add_arc(ASIA, "smoke", "lung"), "already"),
        (lambda: edits.rename_node(ASIA, "lung", "tub"), "Two nodes"),
        (lambda: edits.add_state(ASIA, "lung", "yes"), "twice"),
        (lambda: edits.set_rows(ASIA, "lung", {0: [1, -1]}), "negative"),
        (lambda: edits.set_probability(ASIA, "smoke", "yes", 1.5), "cannot be a probability"),
    ]:
        with pytest.raises(bnx.BNExplorerError, match=message):
            refused()


def test_a_table_that_would_fill_memory_is_refused(monkeypatch):
    monkeypatch.setattr(edits, "MOST_ENTRIES", 10)
    with pytest.raises(bnx.TooLarge, match="16 entries"):
        edits.add_arc(ASIA, "smoke", "dysp")


def test_one_entry_rescales_the_others_and_drops_the_counts():
    die = bnx.Network([bnx.Node("die", list("abc"), [2, 1, 3], counts=[2, 1, 3])])
    changed = edits.set_probability(die, "die", "a", 0.6)["die"]
    assert (changed.table.tolist(), changed.counts) == (pytest.approx([0.6, 0.1, 0.3]), None)
    assert edits.rename_state(die, "die", "a", "z")["die"].counts.tolist() == [2, 1, 3]
    table = edits.set_probability(ASIA, "dysp", "no", 0.5, ["yes", "no"])["dysp"].table
    assert np.argwhere(table != ASIA["dysp"].table).tolist() == [[0, 0, 1], [1, 0, 1]]


def test_noisy_or():
    causes = {"bronc": ("yes", 0.8), "either": ("no", 0.5)}
    table = edits.noisy_or(ASIA, "dysp", "yes", causes, leak=0.1)["dysp"].table
    np.testing.assert_allclose(table[1], [[0.9 * 0.2, 0.9 * 0.2 * 0.5], [0.9, 0.9 * 0.5]])


def test_entries_too_small_for_a_float_survive_edits_and_python_code():
    rare = bnx.Node.from_log_table("rare\n'", ["no", "yes"], [0, -2000], bins=[1.5], counts=[1, 0])
    network = edits.add_state(
        edits.add_arc(ASIA.with_node(rare), "smoke", rare.name), rare.name, "x"
    )
    assert network[rare.name].log_table[1:].tolist() == [[-2000] * 2, [-np.inf] * 2]
    for original in network, bnx.Network([rare], "a", "b"):
        exec(python.write(original), scope := {})
        assert scope["network"] == original


@given(queries(most_nodes=5))
def test_the_curve_of_one_entry_equals_enumeration(query):
    network, evidence = query
    assume(len(network) and len(network.nodes[-1].states) > 1)
    assume(joint_table(network, evidence).sum() > 0)

    def altered(x):
        return edits.set_entry(network, network.names[-1], 0, 1, x)

    xs = np.array([0, 0.1, 0.9, 1])
    for x, found in zip(xs, belief_curve(altered, network.names[0], evidence, xs).T, strict=True):
        expected = enumerate_beliefs(altered(x), evidence)[0]
        np.testing.assert_allclose(
            found, np.nan if expected is None else expected[: len(found)], atol=1e-9
        )
