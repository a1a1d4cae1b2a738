import csv
import io
import os
import re
from datetime import date

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.cases.files import table_writer
from bnexplorer.formats.spreadsheets import marked, unmarked


def written(table):
    with table_writer(stream := io.BytesIO(), table.schema) as write:
        write(table.slice(0, 1))
        write(table.slice(1))
    return stream.getvalue().decode()


def read_back(table):
    return list(csv.reader(io.StringIO(written(table), newline="")))


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.string_view(), "codes"])
@pytest.mark.parametrize(
    ("text", "safe"),
    [
        *((it, f"'{it}") for it in ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1", '=T("a,b")']),
        ("\t=1", "'\t'=1"),
        ("\r=1", "'\r'=1"),
        ("-1\n=2", "'-1\n'=2"),
        ("x;=1+1", "x;'=1+1"),
    ],
)
def test_text_cannot_run_as_a_formula(text, safe, kind):
    cells = ["safe", text]
    column = pa.array(cells).dictionary_encode() if kind == "codes" else pa.array(cells, kind)
    assert read_back(pa.table({text: column})) == [[safe], ["safe"], [safe]]
    assert (marked(text), unmarked(safe)) == (safe, text)


def test_numbers_and_bare_signs_stay_as_they_are():
    cells = ["-1.5", "+3", "-1e-7", "-1,5", "-.5", "-20%", "-inf", "-", "++", "007", "a=b"]
    assert read_back(pa.table({"x": cells})) == [["x"], *([cell] for cell in cells)]


def test_typed_columns_are_plain_and_only_what_needs_quotes_has_them():
    table = pa.table(
        {
            "n": [-7, None],
            "x": [-1.5, -float("inf")],
            "day": [date(2024, 1, 31), None],
            "a,b": ["é", 'say "a"'],
        }
    )
    assert written(table) == 'n,x,day,"a,b"\n-7,-1.5,2024-01-31,é\n,-inf,,"say ""a"""\n'


@given(st.lists(st.tuples(*[st.text("=-+@1a,;\"\n\r\t é'", max_size=4)] * 2), min_size=1))
def test_a_cell_changes_by_marks_at_most(rows):
    found = read_back(pa.table(list(zip(*rows, strict=True)), names=["a", "b"]))[1:]
    for before, after in zip(sum(rows, ()), (cell for row in found for cell in row), strict=True):
        assert after == marked(before) and after.replace("'", "") == before.replace("'", "")
        assert not re.search(r"[;\t\r\n] *[-+=@]", after)
        if after.lstrip().startswith(("=", "@", "+", "-")):
            assert set(after) <= set("+-1, ")


def test_what_csv_cannot_hold_is_refused(tmp_path):
    for column in [["a"]], [b"\xff"]:
        table = pa.table({"odd": column})
        with (
            pytest.raises(bnx.InvalidArgument, match=r"column 'odd' .* Write Parquet"),
            table_writer(tmp_path / "out.csv", table.schema) as write,
        ):
            write(table)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes here")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    table = pa.table({"a": ["b"]})
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with table_writer(pipe, table.schema) as write:
            write(table)
        assert reader.read() == b"a\nb\n"
