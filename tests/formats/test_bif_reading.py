import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats import limits, read_model

VARIABLES = """network lawn {
}
variable rain {
  type discrete [ 2 ] { no, yes };
}
variable hose {
  type discrete [ 3 ] { off, low, high };
}
variable wet {
  type discrete [ 2 ] { no, yes };
}
probability ( rain ) {
  table 0.8, 0.2;
}
probability ( hose ) {
  table 0.5, 0.3, 0.2;
}
"""
LAWN = f"""{VARIABLES}probability ( wet | rain, hose ) {{
  (no, off) 1.0, 0.0;
  (yes, off) 0.3, 0.7;
  (no, low) 0.6, 0.4;
  (yes, low) 0.2, 0.8;
  (no, high) 0.1, 0.9;
  (yes, high) 0.05, 0.95;
}}
"""
WET = [[[1, 0.6, 0.1], [0.3, 0.2, 0.05]], [[0, 0.4, 0.9], [0.7, 0.8, 0.95]]]


def read(text, encoding="utf-8"):
    return read_model(text.encode(encoding), "lawn.bif")


def with_rows(rows):
    return f"{VARIABLES}probability ( wet | rain, hose ) {{ {rows} }}"


def test_the_customary_layout_gives_what_the_constructors_give():
    expected = bnx.Network(
        [
            bnx.Node("rain", ["no", "yes"], [0.8, 0.2]),
            bnx.Node("hose", ["off", "low", "high"], [0.5, 0.3, 0.2]),
            bnx.Node("wet", ["no", "yes"], WET, ["rain", "hose"]),
        ],
        "lawn",
    )
    network = read(LAWN)
    assert network == expected
    for node, twin in zip(network, expected, strict=True):
        assert vars(node).keys() == vars(twin).keys()
        assert node.table.flags.c_contiguous
        assert not node.table.flags.writeable


SPELLINGS = {
    "rows in any order": with_rows(
        "(yes,high) .05 .95; (no off) 1 0; ( no, low ) 6e-1, 4E-1; (yes, low) .2 .8;"
        "(no, high) .1 .9; (yes, off) +.3 .7;"
    ),
    "whole table, child slowest": with_rows("table 1 .6 .1 .3 .2 .05  0 .4 .9 .7 .8 .95;"),
    "default row": LAWN.replace("(no, low) 0.6", "default 0.6"),
    "default as a prior": LAWN.replace("table 0.8", "default 0.8"),
    "quotes and no bar": LAWN.replace("wet | rain, hose", '"wet" "rain" "hose"').replace(
        "yes", '"yes"'
    ),
    "comments": LAWN.replace(", 0.7", ', // "a; {\n0.7').replace("off, ", "off/* } \n */, "),
    "all inside the network": LAWN.replace("}\n", "", 1) + "}",
    "tables first": LAWN[LAWN.index("probability") :] + LAWN[: LAWN.index("probability")],
    "foreign properties": LAWN.replace("  type", '  property a = "b;}"\n  property c {1};\n type')
    .replace("  table", "  property weight = None ;\n  table")
    .replace("lawn {", "lawn { property software aGrUM;"),
    "CRLF": LAWN.replace("\n", "\r\n"),
    "CR ends a comment": "// lawn\r" + LAWN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + LAWN,
    "one line": LAWN.replace("\n", " "),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_other_spellings_give_the_same_network(text):
    assert read(text) == read(LAWN)


@pytest.mark.parametrize("name", ["1.0", "_35_45]", "[0_5]", "<5", ">=7.5", "a/b", "table", "天"])
def test_bare_names_need_not_be_identifiers(name):
    network = read(LAWN.replace("low", name).replace("hose", name))
    assert network[name].states == ("off", name, "high")
    assert network["wet"].table.tolist() == WET


def test_integer_states_are_names_and_not_positions():
    network = read(LAWN.replace("no", "1").replace("yes", "0").replace("  (1", "(1"))
    assert network["rain"].states == ("1", "0")
    assert network["wet"].table.tolist() == WET


def test_states_that_hold_quotes_are_not_taken_for_other_strings():
    text = r"""variable a { type discrete [2] { "\"1\"", "\"0\"" }; }
        variable b { type discrete [2] { x, y }; }
        probability (a) { table 0.5, 0.5; }
        probability (b | a) { ("\"0\"") 1, 0; ("\"1\"") 0, 1; }"""
    assert read(text)["b"].table.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("statement", "field", "value"),
    [
        ('"position = (73, 165)" ;', "position", (73, 165)),
        ("position = (-1.5, 2e3);", "position", (-1.5, 2000)),
        ("position = None;", "position", None),
        ('label = "Rain, today";', "title", "Rain, today"),
        (r'description = "C:\data \"x\"\n";', "description", 'C:\\data "x"\n'),
        ("default_state = yes;", "default", "yes"),
    ],
)
def test_properties(statement, field, value):
    network = read(LAWN.replace("rain {", f"rain {{ property {statement}"))
    assert getattr(network["rain"], field) == value


@pytest.mark.filterwarnings("error")
def test_latin_1_is_harmless_in_a_comment_and_reported_in_a_name():
    accented = LAWN.replace("low", "tiède")
    assert read("// Søren\n" + LAWN, "latin-1") == read(LAWN)
    with pytest.warns(bnx.FormatWarning, match=r"Line 7: The file is not UTF-8"):
        assert read(accented, "latin-1") == read(accented)


def test_bare_names_may_hold_spaces_where_commas_part_them():
    bare = LAWN.replace("hose", "M. hose").replace("wet", "wet lawn").replace("low", "very low")
    quoted = LAWN.replace("hose", '"M. hose"').replace("wet", '"wet lawn"')
    assert read(bare) == read(quoted.replace("low", '"very low"'))
    assert read(bare.replace("(no, very low)", "( no, very low )")) == read(bare)


@pytest.mark.parametrize("key", ["(no, low)", "( no low )"])
@pytest.mark.parametrize("row", [(0.6, 0.43), (0.57, 0.4), (0.333, 0.666)])
def test_rounded_rows_are_scaled(key, row):
    network = read(LAWN.replace("(no, low) 0.6, 0.4", f"{key} {row[0]}, {row[1]}"))
    assert network["wet"].table[:, 0, 1] == pytest.approx(np.divide(row, sum(row)), abs=1e-15)


FAULTS = [
    ("0.6, 0.4", "0.6, 0.431", 21, "'wet', the row for rain = no, hose = low sums to 1.031"),
    ("0.6, 0.4", "0, 0", 21, "sums to 0"),
    ("0.6, 0.4", "1e308, 1e308", 21, "sums to inf"),
    ("0.8, 0.2", "80, 20", 13, "'rain', the only row sums to 100"),
    ("  (no, low) 0.6, 0.4;\n", "", 18, "the row for rain = no, hose = low is missing"),
    ("(no, low)", "(no, off)", 21, "the row for rain = no, hose = off is given twice"),
    ("(no, low)", "(no, mid)", 21, "the parent 'hose' has no state 'mid'"),
    ("(no, low)", "(no)", 21, "names 1 states for 2 parents"),
    ("(no, low)", "table", 18, "both whole and row by row"),
    ("0.6, 0.4", "0,6, 0,4", 21, "has 4 numbers where 2 are needed"),
    ("0.0;\n  (yes, off) 0.3", ";\n  (yes, off) 0.0 0.3", 19, "has 1 number where"),
    ("0.6, 0.4", "1.4, -0.4", 21, "-0.4 is negative"),
    ("0.6, 0.4", "nan, 0.4", 21, "'nan' is not a finite number"),
    ("0.6, 0.4", "0.6, 0.4_0", 21, "'0.4_0' is not a finite number"),
    ("0.6, 0.4", "1, 1e-400", 21, "1e-400 is below the limit"),
    ("0.6, 0.4", f"1, 0.{'0' * 400}1", 21, "is below the limit"),
    ("0.6, 0.4;", "0.6, 0.4", 21, "Expected '(STATES) NUMBERS;'"),
    ("(no, off)", "property function max;\n(no, off)", 19, "noisy-max"),
    ("[ 3 ]", "[ 4 ]", 7, "declares 4 states but lists 3"),
    ("off, low, high", "off, very low, high, full", 7, "declares 3 states but lists 4"),
    ("low, high }", "low, low }", 7, "names the state 'low' twice"),
    ("discrete [ 3 ]", "continuous", 7, "'hose' is a continuous node"),
    ("[ 3 ] { off, low, high }", "[ 0 ] { }", 6, "'hose' has no states"),
    ("variable hose", "variable rain", 6, "'rain' is declared twice"),
    ("variable hose", 'variable ""', 6, "name is empty"),
    ("rain {", "rain { property default_state = maybe;", 3, "'maybe' is no state of 'rain'"),
    ("rain, hose )", "rain, house )", 18, "'house', which is not a variable"),
    ("rain, hose )", "rain, rain )", 18, "names the parent 'rain' twice"),
    ("( hose )", "( rain )", 15, "'rain' has a second table"),
    ("probability ( rain ) {\n  table 0.8, 0.2;\n}", "", 3, "'rain' has no probability block"),
    ("( rain ) {\n  table", "( rain | wet ) {\n  default", 18, "cycle: "),
    ("0.95;\n}", "0.9", 18, "The file ends inside the table of 'wet'"),
    ("variable wet", 'variable "wet', 9, "quote is opened and never closed"),
    ("variable wet", "/* variable wet", 9, "never closed"),
    ("variable wet", "decision wet", 9, "but found 'decision wet {'"),
    (LAWN, "", 1, "the file ends"),
    (LAWN, "html", 1, "Expected 'network NAME {'"),
    (LAWN, "<html/>", 1, "Expected <BIF>, but found <html>"),
]


@pytest.mark.parametrize(("old", "new", "line", "cause"), FAULTS, ids=[f[3] for f in FAULTS])
def test_an_error_gives_the_file_the_line_and_the_cause(old, new, line, cause):
    with pytest.raises(bnx.FormatError) as error:
        read(LAWN.replace(old, new, 1))
    assert str(error.value).startswith(f"lawn.bif: Line {line}: ")
    assert cause in str(error.value)


def test_lines_inside_comments_and_strings_are_counted():
    text = '/* 1\n2 */ network "3\n4" {\r\n}\rvariable'
    with pytest.raises(bnx.FormatError, match="Line 5: "):
        read(text)


def fan_in(parents, states):
    names = [f"p{i}" for i in range(parents)]
    kind = f"type discrete [{len(states)}] {{ {' '.join(states)} }};"
    row = f"default {f'{1 / len(states)} ' * len(states)};"
    variables = "".join(f"variable {name} {{ {kind} }}" for name in [*names, "child"])
    roots = "".join(f"probability ({name}) {{ {row} }}" for name in names)
    return f"{variables}{roots}probability (child | {' '.join(names)}) {{ {row} }}"


def test_a_short_file_cannot_ask_for_a_huge_table():
    with pytest.raises(bnx.FormatError, match=r"'child' .* over the limit of 20,000,000"):
        read(fan_in(50, ["a", "b"]))


def test_the_limit_on_parents_is_the_one_stated():
    assert len(read(fan_in(limits.MAX_PARENTS, ["a"]))["child"].parents) == limits.MAX_PARENTS
    with pytest.raises(bnx.FormatError, match="61 parents, over the limit of 60"):
        read(fan_in(limits.MAX_PARENTS + 1, ["a"]))


def test_long_names_are_not_multiplied_by_the_rows():
    # Spelling out every row's key would take over 100 GB.
    table = read(fan_in(18, ["a" * 30_000, "b" * 30_000]))["child"].table
    assert table.shape == (2,) * 19
    assert (table == 0.5).all()
