import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.formats import holds_cases, read_model

CLEAN = "my model\t2\n90\t10\nÂge group\n80\t20\n1\t9.5\nlinks\n30\t0\t60\n5\t10\t20\n"
COUNTS = bnx.Counts(
    "my model",
    [90, 10],
    {"Âge group": [[80, 1], [20, 9.5]], "links": [[30, 5], [0, 10], [60, 20]]},
)


def read(text, encoding="utf-8"):
    return read_model(text.encode(encoding), "counts.txt")


def as_sheet(separator, cell="{}", margin=0):
    rows = [[""] * margin + [*line.split("\t"), "", ""][:3] for line in CLEAN.splitlines()]
    return "\r\n".join(separator.join(map(cell.format, row)) for row in rows)


SPELLINGS = {
    "clean": CLEAN,
    "no last line end": CLEAN.rstrip(),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \t\n"),
    "spaces": CLEAN.replace("\t", "   "),
    "spaces, indented": CLEAN.replace("\t", " ").replace("\n", "\n  "),
    "spaces below a tab": CLEAN.replace("\t", " ").replace("model ", "model\t"),
    "tabs below a space": CLEAN.replace("\t", " ", 1),
    "commas and spaces": CLEAN.replace("\t", ", "),
    "commas below a space": CLEAN.replace("\t", ", ").replace("model,", "model"),
    "sheet with tabs": as_sheet("\t"),
    "sheet with commas": as_sheet(","),
    "sheet with a decimal comma": as_sheet(";").replace("9.5", "9,5"),
    "sheet with quotes": as_sheet(",", '"{}"'),
    "sheet from column B": as_sheet(",", margin=1),
    "sheet with a title": "sep=;\nCounts, May 2024;;\n;;\n" + as_sheet(";"),
    "formatted numbers": CLEAN.replace("\t2\n", "\t2.00\n").replace("90", "9.0E+01"),
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_other_spellings_give_the_same_counts(text):
    assert read(text) == COUNTS
    assert not holds_cases(text.encode(), "counts.csv")


@pytest.mark.parametrize(
    "text",
    ["a,b\nyes,no\nno,\nno,no", "a;b\n1;2\nNA;1\n3;4", "Title\n\na\t1\n1\t2\n\t3\n1\t0"],
)
def test_tables_of_cases_are_told_from_counts_even_faulty_ones(text):
    assert holds_cases(text.encode(), "a.csv") and not holds_cases(text.encode(), "a.counts")
    assert not holds_cases(CLEAN.replace("\t2\n", "\ttwo\n").encode(), "a.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encodings_that_spreadsheets_write(encoding):
    assert read(CLEAN, encoding) == COUNTS


@given(st.text("aé€üÂµ²天气Пр<>![]()=,;' ", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_names_in_utf_8_are_never_altered(name):
    assert read(f"m\t1\n9\t1\nx{name}\n8\t1\n0\t1\n").names == (f"x{name}",)


def test_no_data_nodes_one_value_and_numbers_as_names():
    assert read("m\t0\n3\t1\n") == bnx.Counts("m", [3, 1], {})
    assert read("7\t1\n3\t1\n12\n3\n1\n") == bnx.Counts("7", [3, 1], {"12": [[3, 1]]})


FAULTS = [
    (CLEAN, "", 1, "The file is empty"),
    (CLEAN, "a,b,c\nx,y,z", 1, "Expected a name and the number of data nodes"),
    (CLEAN, "m\t0", 1, "ends before the line of class counts"),
    ("\t2\n", "\t2.5\n", 1, "Expected a name and the number"),
    ("\t2\n", "\t3\n", 1, "says 3 nodes, but the file has 2"),
    ("\t2\n", "\t1\n", 6, "'links' is one node more than the 1"),
    ("\t20\n1", "\t-20\n1", 4, "'Âge group' for class 0, -20 is negative"),
    ("90\t10", "9O\t10", 2, "In the class counts, '9O' is not"),
    ("9.5", "NaN", 5, "'NaN' is not a finite number"),
    ("9.5", "1e200", 5, "over the limit"),
    ("9.5", "1,200", 5, "thousands or a fraction. Write 1200 or 1,2000"),
    ("9.5", "1 2", 5, "not one plain number"),
    (CLEAN, "m;0\n1.200;5", 2, "thousands or a fraction"),
    ("80\t20\n1\t9.5", "80,20\n1,9", 4, "'80,20' is not one plain number"),
    ("30\t0", "30\t", 7, "a cell is empty"),
    ("80\t20\n1\t9.5", "\t20\n\t9.5", 4, "a cell is empty"),
    ("\t9.5", "", 5, "1 number in the counts of 'Âge group' for class 1, but 2"),
    ("1\t9.5\n", "", 5, "class 1, 'links' is not a finite number"),
    ("links", "3\t4\nlinks", 6, "Expected a node's name alone"),
    ("5\t10\t20\n", "", 6, "ends before the counts of 'links' for class 1"),
    ("links", "Âge group", 6, "given twice"),
    ("links", "class", 6, "kept for the class node"),
    ("links", "li\0nks", 1, "not text"),
]


@pytest.mark.parametrize(("old", "new", "line", "cause"), FAULTS, ids=[f[3] for f in FAULTS])
def test_an_error_gives_the_line_and_the_cause(old, new, line, cause):
    with pytest.raises(bnx.FormatError) as error:
        read(CLEAN.replace(old, new, 1))
    assert str(error.value).startswith(f"counts.txt: Line {line}: ")
    assert cause in str(error.value)


def test_a_file_of_any_name_in_any_order(tmp_path):
    (tmp_path / "context").write_text(CLEAN, encoding="utf-8")
    counts = bnx.load_counts(tmp_path / "context", order=["links", "Âge group"])
    assert counts.names == ("links", "Âge group")
    assert counts.tables["links"].tolist() == [[30, 5], [0, 10], [60, 20]]


def test_names_stay_text_and_fractions_are_said_to_be_beyond_sleipnir(tmp_path):
    counts = bnx.Counts("=1+1", [1.5, 2], {"x;=1+1": [[1, 2], [3, 4]], "@a": [[1, 2], [3, 4]]})
    with pytest.warns(bnx.FormatWarning, match="Sleipnir takes only whole numbers"):
        bnx.save_counts(counts, path := tmp_path / "counts.txt")
    assert not re.search(r"(?m)(^|;)[=@]", path.read_text())
    assert bnx.load_counts(path) == counts
