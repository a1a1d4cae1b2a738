"""Numbers as findings, where states stand for numbers."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.model.scales import between_levels
from bnexplorer.engine.text.numerals import parse_number
from bnexplorer.formats import read_model


def alone(states, **details):
    return bnx.Network([bnx.Node("x", states, np.ones(len(states)), **details)])


def state_of(network, value):
    """By `infer`, `score` and `fit`, which must agree; None if all refuse it."""
    routes = [
        lambda: bnx.infer(network, {"x": value})["x"],
        lambda: bnx.score(network, {"x": [value]})["x"][0],
        lambda: bnx.score(network, pd.DataFrame({"x": [value]}))["x"][0],
        lambda: bnx.fit(network, {"x": [value]}).network["x"].counts,
    ]
    found = set()
    for route in routes:
        try:
            found.add(int(np.argmax(np.asarray(route()))))
        except bnx.UnknownName:
            found.add(None)
    (state,) = found
    return state


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]))
def test_a_number_reads_back_however_its_digits_are_grouped(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(text) == parse_number(f"{text} €") == cents / 100


@pytest.mark.parametrize("text", ["", "-", "1,2,3", "1 2", "--1", "1_000", "nan", "inf", "1e999"])
def test_what_is_no_number(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        (["<4000", ">=4000"], {3999.9: 0, 4000: 1, "$1,200": 0, "4 000,5": 1, "many": None}),
        (["<=10", "10-20", ">20"], {10: 0, 10.5: 1, 20: 1, 21: 2}),
        (["0-4", "5-9", "10+"], {-1: None, 4: 0, 4.5: None, 5: 1, 9: 1, 10: 2}),
        (["[18,40]", "(40,90]"], {17: None, 18: 0, 40: 0, 40.1: 1, 90: 1, 91: None}),
        (["'(-inf--2.5]'", "'(-2.5-1]'", "'(1-inf)'"], {-2.5: 0, 1: 1, 1e300: 2}),
        (["<12%", ">=12%"], {"11.9%": 0, "12 %": 1, 0.5: None}),
        (["<5", "<10", "more"], {3: None, "<10": 1}),
    ],
)
def test_names_that_spell_ranges(states, expected):
    assert {value: state_of(alone(states), value) for value in expected} == expected


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=6, unique=True), st.integers(-12, 12))
def test_an_interval_holds_its_lower_edge_and_the_last_holds_both(levels, halves):
    levels, number = sorted(levels), halves / 2
    holders = [n for n, (low, high) in enumerate(pairwise(levels)) if low <= number <= high]
    network = alone([*"abcde"][: len(levels) - 1], intervals=between_levels(levels))
    assert state_of(network, number) == max(holders, default=None)


DNE = "bnet n { node x { kind = NATURE; %s parents = (); probs = (.2, .3, .5); }; };"
NET = 'net {} node x { states = ("" "" ""); %s } potential (x) { data = (.2 .3 .5); }'


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "json"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (DNE % "discrete = FALSE; levels = (0, 0, 5, INFINITY);", {-1: None, 0: 0, 0.1: 1, 5: 2}),
        (DNE % "discrete = FALSE; levels = (9, 5, 2, 0);", {9: 0, 5: 0, 2: 1, 0: 2, 10: None}),
        (DNE % "discrete = TRUE; states = (a, b, c); levels = (5, 0, 2);", {0: 1, 2: 2, 1: None}),
        (NET % "subtype = interval; state_values = (-infinity 0 1 2);", {-9: 0, 1: 2, 3: None}),
        (NET % "subtype = number; state_values = (0.5 1 2);", {0.5: 0, "2.0": 2, 0: None}),
    ],
)
def test_levels_from_netica_and_hugin_also_after_saving(text, expected, suffix, tmp_path):
    network = read_model(text.encode(), "a.dne" if text.startswith("bnet") else "a.net")
    bnx.save(network, tmp_path / f"a.{suffix}")
    assert bnx.load(tmp_path / f"a.{suffix}") == network
    assert {value: state_of(network, value) for value in expected} == expected


def test_renaming_a_bin_cannot_part_its_label_from_its_edges():
    network = alone(["<3", "3 to 6", ">=6"], bins=[3, 6])
    worded = bnx.edits.rename_state(network, "x", "<3", "low")
    assert [state_of(worded, it) for it in (2.9, 3)] == [0, 1]
    moved = bnx.edits.rename_state(network, "x", "<3", "<4")
    assert moved["x"].states == ("<4", "4 to 6", ">=6")
    assert [state_of(moved, it) for it in (3.5, 4)] == [0, 1]
    with pytest.raises(bnx.InvalidArgument, match="does not fit"):
        bnx.edits.rename_state(network, "x", "<3", "<7")
    with pytest.raises(bnx.InvalidArgument, match="was learned with this state as <3"):
        bnx.edits.rename_state(bnx.fit(network, {"x": [1]}).network, "x", "<3", "<4")


def test_the_numbers_of_a_removed_state_go_to_no_other():
    network = bnx.edits.remove_state(alone([*"abc"], bins=[3, 6]), "x", "b")
    assert [state_of(network, it) for it in (2, 4, 6)] == [0, None, 1]


@pytest.mark.parametrize("labels", [[0, 1], [-1, 7], [False, True], ["007", "1"]])
def test_the_best_state_comes_back_in_the_type_of_its_labels(labels):
    table = pd.DataFrame({"y": labels * 3, "x": ["a", "b"] * 3})
    best = bnx.score(bnx.learn(table, "y").network, table, "y", as_frame=True)["best(y)"]
    assert [(it, type(it)) for it in best.tolist()] == [(it, type(it)) for it in labels * 3]


@pytest.mark.parametrize("suffix", ["bif", "json"])
def test_a_point_between_two_endless_intervals_can_be_saved(suffix, tmp_path):
    network = alone([*"abc"], intervals=between_levels([-np.inf, 0, 0, np.inf]))
    bnx.save(network, tmp_path / f"a.{suffix}")
    assert bnx.load(tmp_path / f"a.{suffix}") == network


def test_names_that_belie_the_stored_numbers_are_only_names():
    coded = alone(["1", "2", "3"], values=[0, 1, 2])
    assert [state_of(coded, it) for it in ("1", 1, 1.0, "1.0", 0)] == [0, 0, 0, 0, None]
    assert state_of(alone(["<100", ">=100"], bins=[3]), 50) is None
    assert state_of(alone(["0-4", "5-9"], intervals=["[0, 5)", "[5, 10)"]), 9.5) == 1


def test_all_names_share_one_decimal_mark():
    assert state_of(alone(["<2,500", "2,500-3,250", ">3,250"]), 3000) == 1
    assert state_of(alone(["<0,500", "0,500-1,500", ">1,500"]), 2) == 2
    assert state_of(alone(["<1.000", "1.000-2.000", ">2.000"]), 500) is None


@pytest.mark.parametrize("stored", [{}, {"intervals": ["[0, 10)", "[10, 20]"]}])
@pytest.mark.parametrize("state", ["20+", ">=20", "20-30", "[20,30)"])
def test_the_next_bin_can_be_added(stored, state):
    network = bnx.edits.add_state(alone(["0-10", "10-20"], **stored), "x", state)
    assert [network["x"].index(it) for it in (10, 19, 20)] == [1, 1, 2]


def test_bins_may_be_given_codes_or_units_but_no_false_edge():
    coded = network = alone(["<10", "10 to 20", ">=20"])
    for rank, state in enumerate(network["x"].states, 1):
        coded = bnx.edits.rename_state(coded, "x", state, str(rank))
    assert coded["x"].states == ("1", "2", "3") and state_of(coded, 3) == 2
    assert state_of(bnx.edits.rename_state(network, "x", "<10", "<10 kg"), 7) == 0
    with pytest.raises(bnx.InvalidArgument, match="stands for <10"):
        bnx.edits.rename_state(network, "x", "<10", "<5 kg")


def test_a_belief_is_found_by_name_and_never_by_number():
    with pytest.raises(bnx.UnknownName):
        bnx.infer(alone(["<1.5", ">=1.5"]))["x"][1]
