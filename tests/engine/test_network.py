import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

import bnexplorer as bnx
from tests.oracle import BINARY, COPY, chain

RAIN = bnx.Node("rain", BINARY, [0.8, 0.2])
WET = bnx.Node("wet", BINARY, [[0.9, 0.2], [0.1, 0.8]], parents=["rain"])


def test_weights_and_logs_give_the_same_table():
    weights = np.array([[9.0, 0], [1, 8]])
    with np.errstate(divide="ignore"):
        from_logs = bnx.Node.from_log_table("wet", BINARY, np.log(weights) + 900, ["rain"])
    for node in bnx.Node("wet", BINARY, weights, ["rain"]), from_logs:
        np.testing.assert_allclose(node.table, [[0.9, 0], [0.1, 1]])
        assert not node.underflows


def test_weights_of_any_size_are_kept():
    assert bnx.Node("a", BINARY, [1e308, 1e308]).table.tolist() == pytest.approx([0.5, 0.5])
    node = bnx.Node("a", BINARY, [1e300, 1e-300])
    assert node.underflows
    assert node.replace(title="A").log_table[1] == pytest.approx(-600 * np.log(10))


def test_a_network_is_an_immutable_value():
    weights = np.array([0.8, 0.2])
    network = bnx.Network([WET, bnx.Node("rain", BINARY, weights)], name="lawn")
    weights[0] = 0
    assert [node.name for node in network] == ["wet", "rain"]
    assert network == bnx.Network([WET, RAIN], name="lawn")
    restored = pickle.loads(pickle.dumps(network))
    assert restored == network
    for node in network["rain"], restored["rain"]:
        with pytest.raises(ValueError, match="read-only"):
            node.table[0] = 1
    with pytest.raises(FrozenInstanceError):
        network["rain"].states = ("a", "b")

    edited = network.with_node(RAIN.replace(table=[1, 1]))
    assert edited != network
    assert edited.names == network.names
    assert edited.structure == network.structure
    assert network.do({"wet": "yes"})["wet"].parents == ()
    assert network["wet"].parents == ("rain",)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: WET.replace(table=[[1, -1], [1, 2]]), "'wet'.*state 1 of 'rain'.*negative"),
        (lambda: WET.replace(table=[[np.nan, 1], [1, 2]]), "'wet'.*state 0 of 'rain'.*NaN"),
        (lambda: WET.replace(table=[[1, 0], [1, 0]]), "'wet'.*state 1 of 'rain'.*all zeros"),
        (lambda: WET.replace(table=[[1, np.inf], [1, 0]]), "'wet'.*infinite"),
        (lambda: WET.replace(table=[[1, 1], [1]]), "'wet'.*equal length"),
        (lambda: WET.replace(table=[1, 1]), r"'wet'.*shape \(2,\)"),
        (lambda: WET.replace(parents="rain"), "'wet'.*list of names"),
        (lambda: WET.replace(parents=["rain", "rain"]), "'wet' names the parent 'rain' twice"),
        (lambda: WET.replace(states=["a", "a"]), "'wet' names the state 'a' twice"),
        (lambda: WET.replace(position=(1, np.nan)), "'wet'.*position"),
        (lambda: bnx.Node("none", [], []), "'none'.*at least one state"),
        (lambda: bnx.Node("", BINARY, [1, 1]), "name"),
        (lambda: bnx.Node.from_log_table("a", BINARY, [-np.inf] * 2), "'a'.*all zeros"),
        (lambda: bnx.Node.from_log_table("a", BINARY, [0, np.nan]), "'a'.*NaN"),
        (lambda: bnx.Node.from_log_table("a", BINARY, [0, -1e30]), "'a'.*1,000,000 below"),
        (lambda: bnx.Network([RAIN, RAIN]), "Two nodes are named 'rain'"),
        (
            lambda: bnx.Network([WET, RAIN.replace(name="Rain")]),
            "'wet' has the parent 'rain'.*'Rain'",
        ),
        (
            lambda: bnx.Network([WET, bnx.Node("rain", ["a", "b", "c"], [1] * 3)]),
            r"'wet'.*\(2, 3\)",
        ),
        (lambda: bnx.Network([WET.replace(parents=["wet"])]), "cycle: wet -> wet"),
        (lambda: chain(4).with_node(bnx.Node("x0", BINARY, COPY, ["x2"])), "x1 -> x2 -> x0 -> x1"),
        (lambda: bnx.Network(["rain"]), "Node objects"),
    ],
)
def test_a_faulty_network_is_refused_by_name(make, words):
    with pytest.raises(bnx.InvalidNetwork, match=words):
        make()


@pytest.mark.parametrize(
    ("evidence", "words"),
    [
        ({"X7": "yes"}, "no node 'X7'. The nearest names are 'x7', "),
        ({"x1": "Yes"}, "'x1' has no state 'Yes'. Choose from 'yes', 'no'"),
        ({"x1": 1}, "no state 1"),
        ({"x1": True}, "no state True"),
        ({"x1": None}, "no state None"),
        ({"x1": bnx.RuledOut("maybe")}, "no state 'maybe'"),
        ({"x1": [1, 2, 3]}, "likelihood for 'x1'"),
        ({"x1": [1, -1]}, "likelihood for 'x1'"),
        ({"x1": [1, np.nan]}, "likelihood for 'x1'"),
        ({"x1": ["0", "1"]}, "likelihood for 'x1'"),
        ({"x1": [0, 0]}, "x1 is not no or yes is impossible"),
        ([("x1", "yes")], "maps node names"),
    ],
)
def test_bad_evidence_is_named(evidence, words):
    with pytest.raises(bnx.BNExplorerError, match=words):
        bnx.infer(chain(9), evidence)


def test_numbers_and_truth_values_are_names_and_never_positions():
    dice = bnx.Node("dice", [3, 1, 2], [1, 1, 1])
    flag = bnx.Node("flag", ["TRUE", "FALSE"], [1, 1])
    for one in 1, 1.0, np.int8(1), "1":
        beliefs = bnx.infer(bnx.Network([dice, flag]), {"dice": one, "flag": True})
        assert np.asarray(beliefs["dice"]).tolist() == [0, 1, 0]
        assert (beliefs["dice"][1], beliefs["flag"]["TRUE"]) == (1, 1)


def test_ruling_out_states():
    network = bnx.Network([bnx.Node("door", list("abc"), [5, 3, 2])])
    beliefs = bnx.infer(network, {"door": bnx.RuledOut("a")})
    assert dict(beliefs["door"]) == pytest.approx({"a": 0, "b": 0.6, "c": 0.4})
    assert beliefs.log_evidence == pytest.approx(np.log(0.5))


def test_errors_survive_pickling():
    with pytest.raises(bnx.ImpossibleEvidence) as caught:
        bnx.infer(chain(2), {"x0": "yes", "x1": "no"})
    restored = pickle.loads(pickle.dumps(caught.value))
    assert (str(restored), restored.findings) == (str(caught.value), caught.value.findings)


def test_a_table_typed_as_books_print_it():
    rows = [[0.9, 0.1], [0.05, 0.95]]
    with pytest.raises(bnx.InvalidNetwork, match=r"Node\.from_rows"):
        bnx.Node("J", ["t", "f"], rows, ["A"])
    network = bnx.Network(
        [bnx.Node("A", ["t", "f"], [1, 1]), bnx.Node.from_rows("J", ["t", "f"], rows, ["A"])]
    )
    assert bnx.infer(network, {"A": "t"})["J"]["t"] == pytest.approx(0.9)
    with pytest.raises(bnx.InvalidNetwork, match="the columns sum to 1"):
        bnx.Node.from_rows("J", ["t", "f"], np.transpose(rows), ["A"])


def test_flat_rows_have_the_last_parent_fastest():
    rows = [[n / 10, 1 - n / 10] for n in range(6)]
    parents = [bnx.Node("a", range(2), [1] * 2), bnx.Node("b", range(3), [1] * 3)]
    network = bnx.Network([*parents, bnx.Node.from_rows("c", BINARY, rows, ["a", "b"])])
    np.testing.assert_allclose(network["c"].table[0], [[0, 0.1, 0.2], [0.3, 0.4, 0.5]])
    with pytest.raises(bnx.InvalidNetwork, match="'c'"):
        bnx.Network([*parents, bnx.Node.from_rows("c", BINARY, rows[:5], ["a", "b"])])
