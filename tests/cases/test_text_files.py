import bz2
import codecs
import csv
import gzip
import io
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.cases.files import decoding, open_table, read_table, text

ASIA = bnx.sample_model("asia")
PLAIN = 'id,name,smoke,xray\n007,Zoë €,yes,no\n008,"Smith, J",,yes\n'
ROWS = [
    {"id": "007", "name": "Zoë €", "smoke": "yes", "xray": "no"},
    {"id": "008", "name": "Smith, J", "smoke": None, "xray": "yes"},
]


def separated_by(mark):
    return PLAIN.replace(",", mark).replace(f'"Smith{mark} J"', "Smith, J")


SAME_TABLE = {
    "plain": PLAIN.encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16": separated_by("\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"),
    "UTF-32": PLAIN.encode("utf-32"),
    "Windows-1252": separated_by(";").encode("cp1252"),
    "bars": separated_by("|").encode(),
    "old Mac line ends": PLAIN.replace("\n", "\r").encode(),
    "no last line end": PLAIN.rstrip().encode(),
    "UTF-16 without a mark": PLAIN.encode("utf-16-le"),
    "gzip": gzip.compress(PLAIN.encode()),
    "title": f"Clinic, spring\n\n{PLAIN}".encode(),
    "padded title": f"Clinic,,,\n,,,\n{PLAIN}".encode(),
    "title that names a node": f"smoke,,,\nTarget,xray\n{PLAIN}".encode(),
    "separator line": f"sep=;\n{separated_by(';')}".encode(),
    "commas in a title over semicolons": f"a,b,c,d,e\n{separated_by(';')}".encode(),
    "empty rows": (PLAIN.replace("\n0", "\n\n  \n,,,\n , ,,,,\n0") + "\n\n").encode(),
    "margins": "".join(f",{line},,\n" for line in PLAIN.splitlines()).encode(),
    "margin in the header only": PLAIN.replace("xray", "xray,").encode(),
    "margin in the rows only": PLAIN.replace("no\n", "no,\n").encode(),
    "spaces after separators": PLAIN.replace(",", ", ").replace(",  J", ", J").encode(),
}


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.fixture(params=[7, decoding.BLOCK_BYTES], ids=["tiny blocks", "one block"])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", request.param)


@pytest.mark.parametrize("network", [ASIA, None], ids=["by names", "by shape"])
@pytest.mark.parametrize("stream", [io.BytesIO, Pipe])
@pytest.mark.parametrize("data", SAME_TABLE.values(), ids=SAME_TABLE)
def test_files_as_people_save_them(data, stream, network):
    assert read_table(stream(data), "cases.csv", network=network).to_pylist() == ROWS


CELLS = st.text('a7é,;"\n\r\t ', max_size=4)


@settings(max_examples=150)
@given(
    rows=st.lists(st.tuples(CELLS, st.sampled_from(["yes", "no", ""]), CELLS), max_size=8),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    block_bytes=st.sampled_from([5, 16, 1000]),
)
def test_cells_and_line_numbers_survive_any_cut(rows, separator, line_end, encoding, block_bytes):
    content, expected = "", []
    for row in [("a", "smoke", "b"), *rows]:
        if content and "".join(row).strip():
            number = len(io.StringIO(content, newline="").readlines()) + 1
            expected.append((f"Line {number}", [cell or None for cell in row]))
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(row)
        content += line.getvalue().removesuffix("\r\n") + line_end
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "BLOCK_BYTES", block_bytes)
        patch.setattr(text, "_BYTES_SEARCHED", 12)
        patch.setattr(text, "_PIECE_BYTES", 20)
        with open_table(io.BytesIO(content.encode(encoding)), network=ASIA) as source:
            found = [
                (chunk.place(number), list(row.values()))
                for chunk in source.chunks
                for number, row in enumerate(chunk.cells.to_pylist())
            ]
    assert found == expected
    assert source.reading.empty_lines == len(rows) - len(expected)


def test_the_first_accent_may_come_late(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    data = ("name,smoke\n" + "Al,no\n" * 500 + "Zoë,yes\n").encode("cp1252")
    with open_table(io.BytesIO(data)) as source:
        assert source.whole()["name"].to_pylist() == ["Al"] * 500 + ["Zoë"]
    assert source.reading.encoding == "windows-1252"


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "utf-16-le", "utf-8"])
def test_an_encoding_can_be_named(encoding, any_blocks):
    data = "name,smoke\nЮлия,yes\n".encode(encoding)
    assert read_table(io.BytesIO(data), encoding=encoding)["name"].to_pylist() == ["Юлия"]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("smoke,cause,other\nyes,lung,bronc\nno,tub,lung\n", 2),
        ("smoke,xray,cause,a,b\n,,lung,tub,bronc\nno,no,,,\n", 2),
        ("smoke,cause,other\n,lung,bronc\nno,tub,lung\n", 2),
        ("smoke,xray\nmaybe,maybe\nsmoke,xray\nno,no\n", 3),
        (",smoke\n0,yes\n1,no\n", 2),
        ("PAR1,smoke\n0,yes\n", 1),
        ("smoke\nyes\n?\n", 2),
    ],
)
def test_no_case_is_taken_for_the_header(content, rows):
    table = read_table(io.BytesIO(content.encode()), network=ASIA)
    assert (table.column_names, len(table)) == (content.split("\n")[0].split(","), rows)


def test_repeated_names_that_are_no_nodes_are_numbered():
    table = read_table(io.BytesIO(b"note,smoke,note\na,yes,b\n"), network=ASIA)
    assert table.to_pylist() == [{"note": "a", "smoke": "yes", "note (2)": "b"}]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "the file is empty"),
        (b"\n,,\n", "the file is empty"),
        (b"id,smoke,xray\n1,yes,no\n\n2,no\n", "Line 4: It has 2 cells, but the header has 3"),
        (b"id,smoke\n1,yes\nSmith, J,no\n", "Line 3: It has 3 cells, but the header has 2"),
        (b'smoke,note\nyes,a\nno,"b\nno,c\n', "Line 3: A quote"),
        (b"id,smoke\n1,yes,no\n2,no,no\n", "Line 2: It has 3 cells, but the header has 2"),
        (b'smoke,note\nyes,a\nno,"b\n', "Line 3: A quote"),
        (b'smoke,note\nno,"b\nno,c\nyes,"d\n', "Line 2: A quote"),
        (b"smoke,smoke\nyes,no\n", "Line 1: Two columns are named 'smoke'"),
        (b"smoke\0\0\nyes\n", "not a table in text"),
        ("smoke\nyes\nno\n".encode("utf-16")[:-1], "Line 3: This is not utf-16"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-9], "gzip data is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as xlsx or CSV"),
    ],
)
def test_a_broken_file_is_refused_with_the_place(data, words, any_blocks):
    with pytest.raises(bnx.FormatError, match=f"^cases.csv: .*{words}"):
        read_table(io.BytesIO(data), "cases.csv", network=ASIA)


def test_endless_cells_and_lines_are_refused(monkeypatch):
    with pytest.raises(bnx.FormatError, match=r"Line 2: A quote is not closed, or a cell is over"):
        read_table(io.BytesIO(b'smoke,note\nyes,"a\n' + b"no,b\n" * 50_000), network=ASIA)
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 100)
    monkeypatch.setattr(decoding, "MAX_LINE_BYTES", 1000)
    with pytest.raises(bnx.FormatError, match="over the limit of 1,000 bytes"):
        read_table(io.BytesIO(b"x" * 5000))


@pytest.mark.parametrize("network", [ASIA, None], ids=["by names", "by shape"])
@pytest.mark.parametrize(
    "content",
    [
        "smoke xray\nyes no\nno *\n",
        "// ~->[CASE-1]->~\n\nIDnum  smoke  xray\n1      yes    no  \n22     no     *\n",
        '"smoke" "xray"\n"1" "yes" "no"\n"2" "no" *\n',
        "smoke\txray\n4\tyes\tno\n9\tno\t*\n",
    ],
    ids=["GeNIe", "Netica", "write.table", "write.table of a subset"],
)
def test_spaces_between_cells_and_unnamed_row_numbers(content, network):
    table = read_table(io.BytesIO(content.encode()), network=network)
    assert table.select(["smoke", "xray"]).to_pydict() == {
        "smoke": ["yes", "no"],
        "xray": ["no", "*"],
    }


def test_a_blank_between_spaces_moves_no_cell():
    table = read_table(io.BytesIO(b"smoke lung xray\nyes  no\n no \n"), network=ASIA)
    assert table.to_pydict() == {"smoke": ["yes", None], "lung": [None, "no"], "xray": ["no", None]}
    aligned = b"smoke   lung  xray \nyes     no    no \nno            no \nno  no  no\n"
    with pytest.raises(bnx.FormatError, match="Line 3: It has 2 cells"):
        read_table(io.BytesIO(aligned), network=ASIA)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"name,smoke,xray\nAl,yes,no\nBo,no,no\nSmith, J,no,no\n", "Line 4: It has 4 cells"),
        (bz2.compress(PLAIN.encode()), "packed with bzip2"),
        (lzma.compress(PLAIN.encode()), "packed with xz"),
    ],
)
def test_what_would_put_a_case_in_the_header_is_refused(data, words):
    with pytest.raises(bnx.FormatError, match=words):
        read_table(io.BytesIO(data))
