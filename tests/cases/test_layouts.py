"""Footers, number formats, blanks and other programs' dialects, and the options that override."""

import io

import pytest

import bnexplorer as bnx
from bnexplorer.cases.files import decoding, open_table, read_table
from tests.cases.states import states_of

ASIA = bnx.sample_model("asia")
BODY = "kind,size\n" + "".join(f"{'ab'[n % 2]},{n * n}\n" for n in range(8))


def read(text, name="a.csv", **options):
    return read_table(io.BytesIO(text.encode()), name, **options)


@pytest.mark.parametrize("block", [9, decoding.BLOCK_BYTES])
@pytest.mark.parametrize(
    "foot",
    [
        "Total,140",
        "Grand total,140\nMean,17.5",
        "\nSource: a survey",
        "(8 rows)",
        ",140",
        "Total,",
        "Max,49",
        "Average,17.5\nSD,17.7",
    ],
)
def test_a_footer_is_no_case_and_is_reported(foot, block, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block)
    with open_table(io.BytesIO(f"{BODY}{foot}\n".encode())) as source:
        assert source.whole().to_pylist() == read(BODY).to_pylist()
    assert "Skipped as no case: line 1" in source.reading.describe()[-1]


def test_a_state_named_total_is_no_footer_and_the_user_has_the_last_word():
    assert len(read("loss,n\nTotal,3\npartial,1\nTotal,4\n")) == 3
    assert len(read(f"{BODY}Total,140\n", skip_lines="none")) == 9
    assert read(BODY, skip_lines="2-8").to_pylist() == [{"kind": "b", "size": "49"}]
    assert read(BODY, header_line=9).column_names == ["b", "49"]
    assert len(read(BODY, header_line=0)) == 9


@pytest.mark.parametrize("last", ["Max,31", "SD,4", "All,7", ",Note: not surveyed"])
def test_a_last_case_is_not_taken_for_a_footer(last):
    assert len(read(f"{BODY}{last}\n")) == 9


def test_a_footer_is_found_beside_skipped_lines_and_the_library_warns_of_it():
    with pytest.warns(bnx.FormatWarning, match=r"no case: line 10 \('Total'\)\.$"):
        assert len(read(f"{BODY}Total,140\n", skip_lines="2")) == 7


def test_a_subtotal_among_the_cases_is_refused():
    with pytest.raises(bnx.FormatError, match=r"Row 8 .*looks like a total"):
        bnx.learn(read(f"{BODY}Subtotal,140\na,3\nb,5\n"), "kind")


SIZE = bnx.Network([bnx.Node("x", ["<100", ">=100"], [1, 1])])


@pytest.mark.parametrize(
    ("text", "options", "state"),
    [
        ("x;y\n9,504;39,1\n", {}, 0),
        ("x;y\n9.504;39,1\n", {}, 1),
        ("x;y\n9,504;39.1\n", {}, 1),
        ("x,y\n9.504,3\n", {}, 0),
        ("x;y\n9,504;3\n", {"decimal": ","}, 0),
        ("x;y\n9.504;3\n", {"decimal": ","}, 1),
        ("x;y\n9,504;3\n", {}, None),
        ("x;picks\n9,504;1,2\n9,504;2,3\n9,504;1,4\n", {}, None),
        ("x;y\n9.504;3\n", {}, None),
        ("x;y;z\n9,504;3,5;3.5\n", {}, None),
    ],
)
def test_the_whole_table_decides_the_decimal_mark(text, options, state):
    if state is None:
        with pytest.raises(bnx.InvalidArgument, match="could be thousands or a fraction"):
            bnx.score(SIZE, read(text, **options))
    else:
        assert bnx.score(SIZE, read(text, **options))["x"][0, state] == 1


def test_marks_of_a_blank():
    table = read("x,y\n" + "".join(f"{it},1\n" for it in ["N/A", "#N/A", "null", ".", -999, 5]))
    assert states_of(SIZE, table).tolist() == [[-1, -1, -1, -1, 0, 0]]
    assert states_of(SIZE, read("x\n-999.0\n5\n", blank="-999")).tolist() == [[-1, 0]]


def test_netica_s_cases():
    text = (
        "// ~->[CASE-1]->~\n/* made\nin spring */\nIDnum\tNumCases  smoke\t\txray\n"
        "1\t\t2   #1\t*  // unsure\n\n  2 1 yes \t #0\n"
    )
    table = read(text, "a.txt", network=ASIA)
    assert states_of(ASIA, table)[[ASIA.index("smoke"), ASIA.index("xray")]].tolist() == [
        [1, 0],
        [-1, 0],
    ]
    assert bnx.fit(ASIA, table).cases == 3


def test_arff_with_quotes_sparse_rows_and_weights():
    text = (
        "% made up\n@RELATION r\n@attribute 'the sky' {sunny,'a bit, grey',rainy}\n"
        "@attribute n real\n@data\n'a bit, grey', 2\n{1 5}, {3}\n?,? % unknown\n"
    )
    table = read(text, "a.arff")
    assert [[*row.values()] for row in table.to_pylist()] == [
        ["a bit, grey", "2", "1"],
        ["sunny", "5", "3"],
        ["?", "?", "1"],
    ]
    fit = bnx.learn(table, "the sky")
    assert (fit.cases, fit.network["the sky"].states) == (5, ("sunny", "a bit, grey", "rainy"))
