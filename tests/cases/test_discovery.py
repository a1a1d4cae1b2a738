"""What columns become when a network is learned from a table alone, and how they score after."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bnexplorer as bnx
from bnexplorer.cases.files import read_table
from tests.cases.states import states_of


def through_parquet(frame):
    return read_table(io.BytesIO(frame.to_parquet()))


KINDS = {
    "pandas": lambda frame: frame,
    "dict of series": dict,
    "Arrow": pa.Table.from_pandas,
    "Parquet": through_parquet,
}


def learned(cells):
    return bnx.learn({"x": cells}, structure="tree").network


@pytest.mark.parametrize(
    "kind",
    [*KINDS.values(), pl.from_pandas, lambda frame: {"x": frame["x"].to_numpy()}],
    ids=[*KINDS, "Polars", "dict of arrays"],
)
def test_float32_means_the_number_that_was_typed(kind):
    table = kind(pd.DataFrame({"x": np.array([0.7, 0.1, np.nan], dtype=np.float32)}))
    network = bnx.learn(table, structure="tree").network
    assert network["x"].states == ("0.1", "0.7")
    binned = bnx.Network([bnx.Node("x", ["low", "high"], [1, 1], bins=[0.7])])
    for model in network, binned:
        assert states_of(model, table).tolist() == [[1, 0, -1]]


GRADES = ["poor", "fair", "good", "best"]


@pytest.mark.parametrize(
    "kind",
    [*KINDS.values(), lambda frame: pl.DataFrame({"x": list(frame["x"])}, {"x": pl.Enum(GRADES)})],
    ids=[*KINDS, "Polars"],
)
def test_ranked_categories_keep_their_order_and_their_unseen_states(kind):
    frame = pd.DataFrame({"x": pd.Categorical(["best", "poor", "best", "fair"], GRADES, True)})
    node = bnx.learn(kind(frame), structure="tree").network["x"]
    assert (node.states, node.counts.tolist()) == (tuple(GRADES), [1, 1, 0, 2])


VALUES = [350.0 * number for number in range(1, 31)]


@pytest.mark.parametrize(
    "show",
    [
        "${:,.0f}".format,
        "{:,.2f}".format,
        lambda value: f"{value:,.0f} €".replace(",", "\xa0"),
        lambda value: f"{value:_.2f}".replace(".", ",").replace("_", "."),
    ],
    ids=["$1,050", "1,050.00", "1 050 €", "1.050,00"],
)
def test_numbers_as_spreadsheets_show_them(show):
    cells = [*map(show, VALUES)]
    network = learned(cells)
    assert network == learned(VALUES)
    assert np.array_equal(*(states_of(network, {"x": it}) for it in (cells, VALUES)))


@pytest.mark.parametrize("mark", ",.")
def test_what_may_be_thousands_or_a_fraction_is_refused(mark):
    with pytest.raises(bnx.InvalidArgument, match=f"'1[{mark}]050' could be thousands"):
        learned([f"{value:,.0f}".replace(",", mark) for value in VALUES])


def test_three_decimals_are_a_fraction():
    values = [number / 8 for number in range(30)]
    for style in ".3f", "g":
        assert learned([format(value, style) for value in values]) == learned(values)


def test_percentages_are_binned_and_never_mixed_with_bare_numbers():
    network = bnx.learn({"x": [f"{n}%" for n in range(20)]}, structure="tree", bins=2).network
    assert network["x"].states == ("<10%", ">=10%")
    assert [network["x"].index(it) for it in ("9.5 %", "12%", "<10%")] == [0, 1, 0]
    assert states_of(network, {"x": ["9.5 %", "12%", "<10%", ""]}).tolist() == [[0, 1, 0, -1]]
    for model, cell in (network, "0.12"), (network, 0.12), (learned(VALUES), "12%"):
        with pytest.raises(bnx.UnknownName, match="percent sign"):
            states_of(model, {"x": [cell]})


def test_a_table_without_a_header_warns():
    table = read_table(io.BytesIO(b"sunny,hot\nrainy,hot\nsunny,mild\n"))
    with pytest.warns(bnx.FormatWarning, match="may have no header"):
        bnx.learn(table, structure="tree")


def test_words_that_differ_in_case_are_merged_and_symbols_stay_apart():
    with pytest.warns(bnx.FormatWarning, match="'yes' as 'Yes' in x"):
        assert learned(["Yes", "yes", "no"])["x"].states == ("no", "Yes")
    with pytest.warns(bnx.FormatWarning, match="'y' as 'Y' in x"):
        assert learned(["Y", "y", "N"])["x"].states == ("N", "Y")
    genotypes = ["AA", "Aa", "aa"]
    with pytest.warns(bnx.FormatWarning, match="are different states"):
        assert learned([*genotypes, "other"])["x"].states == (*genotypes, "other")
    assert learned(pd.Categorical(genotypes, genotypes, True))["x"].states == tuple(genotypes)


def test_long_codes_stay_apart_and_nan_in_text_is_a_blank():
    codes = ("100000000000000001", "100000000000000002")
    assert learned([*codes, "NaN", "nan"])["x"].states == codes


def test_ranked_categories_may_come_in_several_chunks():
    part = pa.table(pd.DataFrame({"x": pd.Categorical(["best", "poor"], GRADES, True)}))
    node = bnx.learn(pa.concat_tables([part, part]), structure="tree").network["x"]
    assert (node.states, node.counts.tolist()) == (tuple(GRADES), [2, 0, 0, 2])


def test_notes_and_long_ids_are_left_out_whatever_numbers_they_hold():
    table = {
        "notes": ["1,200", *(f"note {n}" for n in range(11))],
        "ticket": [str(10**20 + n) for n in range(12)],
        "x": ["a", "b"] * 6,
    }
    assert list(bnx.learn(table, "x").left_out) == ["notes", "ticket"]
