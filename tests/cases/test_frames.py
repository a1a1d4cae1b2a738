import narwhals
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import bnexplorer as bnx
from bnexplorer.cases.matching.nodes import ColumnMatch, match_columns
from bnexplorer.engine.batch import Scorer, exact

TEST = bnx.Network(
    [
        bnx.Node("ill", ["no", "yes"], [0.7, 0.3]),
        bnx.Node("test", ["neg", "pos", "void"], [[0.8, 0.1], [0.2, 0.9], [0, 0]], ["ill"]),
    ]
)
CASES = {"status": ["007", None, "x"], "test": ["pos", None, "void"]}
ADDED = ["P(ill=no)", "P(ill=yes)", "best(ill)", "log_evidence", "status (2)"]
KINDS = [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch, dict]


def cells(table):
    if not isinstance(table, dict):
        table = pa.table(table) if isinstance(table, pa.RecordBatch) else table
        table = narwhals.from_native(table).to_dict(as_series=False)
    return {name: [None if pd.isna(cell) else cell for cell in table[name]] for name in table}


@pytest.mark.parametrize("make", KINDS)
def test_a_frame_comes_back_as_its_own_kind_with_every_row(make):
    table = make(CASES)
    scored = bnx.score(TEST, table, ["ill"], as_frame=True)
    assert type(scored) is type(table) and cells(table) == CASES
    found = cells(scored)
    assert list(found) == [*CASES, *ADDED] and found["status"] == CASES["status"]
    assert found["P(ill=yes)"] == pytest.approx([0.27 / 0.41, 0.3, None])
    assert found["log_evidence"] == pytest.approx([np.log(0.41), 0, -np.inf])
    assert found["best(ill)"] == ["yes", "no", None]
    assert found["status (2)"] == ["ok", "ok", "impossible"]


@pytest.mark.parametrize("make", KINDS)
def test_a_frame_without_rows_gets_the_columns(make):
    scored = bnx.score(TEST, make({"status": [], "test": []}), "ill", as_frame=True)
    assert cells(scored) == {name: [] for name in [*CASES, *ADDED]}


def test_a_pandas_index_is_kept():
    scored = bnx.score(TEST, pd.DataFrame(CASES, index=[9, 3, 3]), "ill", as_frame=True)
    assert scored.index.tolist() == [9, 3, 3]
    assert scored["status (2)"].tolist() == ["ok", "ok", "impossible"]


def test_loopy_results_are_approximate_only_where_there_are_loops():
    looped = bnx.score(bnx.sample_model("asia"), {"dysp": ["yes"]}, method="loopy", as_frame=True)
    assert cells(looped)["status"] == ["approximate"]
    found = cells(bnx.score(TEST, CASES, "ill", method="loopy", as_frame=True))
    assert found["status (2)"] == ["ok", "ok", "impossible"]
    assert found["log_evidence"] == [None, None, -np.inf]


@pytest.mark.parametrize(
    "table",
    [
        pa.table({"test": pa.array(["pos", None], pa.string_view())}),
        pa.table({"test": pa.array(["pos", None]).dictionary_encode()}),
        pa.table({"test": pa.chunked_array([["pos"], [], [None]], pa.large_string())}),
        pa.table({"test": ["pos", None], "ill": [None, None]}),
        pl.DataFrame({"test": ["pos", None]}, {"test": pl.Categorical}),
        pl.DataFrame({"test": ["pos", None]}, {"test": pl.Enum(["void", "pos"])}),
        pa.table(pl.DataFrame({"test": ["pos", None]}, {"test": pl.Categorical})),
        pd.DataFrame({"test": ["pos", float("nan")], 0: [1, 2]}, dtype=object),
    ],
)
def test_every_way_to_hold_text(table):
    np.testing.assert_allclose(bnx.score(TEST, table)["ill"][:, 1], [0.27 / 0.41, 0.3])


@pytest.mark.parametrize(
    ("states", "cell", "state"),
    [
        (["VeryHigh", "Low"], "very high", 0),
        (["a", "A"], " A", 1),
        (["a b", "A B"], "A b", None),
        (["12", "3"], "1 2", None),
        (["caf\u00e9", "tea"], "cafe\u0301", 0),
        (["=a", "b"], "'=a", 0),
        (["0.50", "1.0"], "1", 1),
        (["0.50", "1.0"], "0.5", 0),
        (["2", "-1.5"], "-1.5E+00", 1),
        (["2", "-1.5"], "\u22121,5", 1),
        (["2", "-1.5"], "\uff12", 0),
        (["2", "1"], "1.000", 1),
        (["1000", "1"], "1.000", None),
        (["2", "1"], "1,000", None),
        (["2", "7"], "07", None),
        (["1.1", "1.2"], "1.10", None),
        (["yes", "no"], "1", None),
        (["?", "*"], "*", 1),
    ],
)
def test_cells_are_forgiven_only_where_one_state_fits(states, cell, state):
    network = bnx.Network([bnx.Node("x", states, [1, 1])])
    if state is None:
        with pytest.raises(ValueError, match=r"is not a state|'1,000' could be thousands"):
            bnx.score(network, {"x": [cell]})
    else:
        assert bnx.score(network, {"x": [cell]})["x"][0, state] == 1


@pytest.mark.parametrize("make", KINDS)
def test_numbers_fall_into_a_nodes_bins(make):
    network = bnx.Network([bnx.Node("x", ["low", "high"], [1, 3], bins=[1.5])])
    for column in ["1.10", "07", "NA", "LOW"], [1.1, 7.0, float("nan"), -1.0]:
        assert bnx.score(network, make({"x": column}))["x"][:, 1].tolist() == [0, 1, 0.75, 0]


def test_the_match_of_columns_is_data():
    asia = bnx.sample_model("asia")
    match = match_columns(asia, ["id", "X Ray", "lung", "tub"], asia.indices(["lung", "bronc"]))
    assert match == ColumnMatch(
        used={"tub": "tub", "xray": "X Ray"},
        withheld={"lung": "lung"},
        ignored=("id",),
        absent=("asia", "smoke", "either", "dysp"),
    )


def test_chunks_that_are_alike_share_a_plan(monkeypatch):
    asia, plans, plan = bnx.sample_model("asia"), [], exact.SharedTree
    monkeypatch.setattr(exact, "SharedTree", lambda *a: plans.append(plan(*a)) or plans[-1])
    scorer = Scorer(asia, ["lung"])
    full, holed = bnx.simulate(asia, 500), bnx.simulate(asia, 500, blanks=0.3)
    first = [scorer.score(500, cases.__getitem__)["lung"] for cases in (full, holed)]
    planned = len(plans)
    again = [scorer.score(500, cases[::-1].__getitem__)["lung"][::-1] for cases in (full, holed)]
    assert len(plans) == planned > 0
    np.testing.assert_allclose(again, first)
    np.testing.assert_allclose(first[1], bnx.score(asia, holed, ["lung"])["lung"])


def test_an_underscore_or_a_point_may_stand_for_a_space():
    network = bnx.Network([bnx.Node("Blood_type", ["very_high", "x1"], [1, 3])])
    for column in "blood type", "Blood.Type":
        scores = bnx.score(network, {column: ["Very high"]})
        assert scores["Blood_type"].tolist() == [[1, 0]]
    with pytest.raises(bnx.UnknownName, match="'x_1' is not a state"):
        bnx.score(network, {"Blood_type": ["x_1"]})


def test_an_index_that_names_a_node_is_evidence():
    asia = bnx.sample_model("asia")
    frame = pd.DataFrame({"id": [1, 2], "smoke": ["yes", "no"], "xray": ["no", "yes"]})
    indexed = frame.set_index(["id", "smoke"])
    scored = bnx.score(asia, indexed, "lung", as_frame=True)
    assert scored.index.equals(indexed.index)
    assert scored["P(lung=yes)"].tolist() == bnx.score(asia, frame, "lung")["lung"][:, 0].tolist()
