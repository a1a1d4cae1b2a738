"""What the readers of all formats have in common."""

import gzip
import subprocess
import sys

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats import FormatWarning, limits, read_model
from tests.formats.lawn import FILES, WET, edited, read

NAMED = ["xml", "net", "xdsl", "dne", "dsc"]
ALL = [*NAMED, "uai"]


@pytest.mark.parametrize("suffix", NAMED)
def test_the_lawn_is_the_same_in_every_format(suffix):
    experience = range(1, 7) if suffix == "net" else None
    nodes = [
        bnx.Node("rain", ["no", "yes"], [0.8, 0.2], title="Rain today", position=(10, 20)),
        bnx.Node("hose", ["off", "low", "high"], [0.5, 0.3, 0.2]),
        bnx.Node("wet", ["no", "yes"], WET, ["rain", "hose"], experience=experience),
    ]
    network = read(suffix)
    assert network == bnx.Network(nodes, "lawn")
    assert all(n.table.flags.c_contiguous and not n.table.flags.writeable for n in network)


@pytest.mark.parametrize("suffix", ALL)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encodings_line_ends_and_gzip(suffix, line_end, encoding):
    data, name = edited(suffix, "\n", line_end, *(["high", "très"] if suffix != "uai" else []))
    network = read_model(gzip.compress(data.decode().encode(encoding)), f"{name}.gz")
    assert network == read_model(data, name)
    assert network.nodes[1].states[2] in ("très", "2")


@pytest.mark.parametrize("suffix", NAMED)
def test_names_in_an_undeclared_code_page_are_read_as_western_with_a_warning(suffix):
    data, name = edited(suffix, "high", "très", "hose", "cœur")
    with pytest.warns(FormatWarning, match=r"Line \d+: .*read as Windows-1252"):
        assert read_model(data.decode().encode("cp1252"), name) == read_model(data, name)


def test_genie_means_windows_1252_by_iso_8859_1():
    data, name = edited("xdsl", "today", "€5", "?>", ' encoding="ISO-8859-1"?>')
    assert read_model(data.decode().encode("cp1252"), name)["rain"].title == "Rain €5"


def test_xml_that_is_not_in_its_declared_encoding_is_refused():
    data, name = edited("xml", "high", "très", "?>", ' encoding="UTF-8"?>')
    with pytest.raises(bnx.FormatError, match=r"Line 9: .*not in the encoding that it declares"):
        read_model(data.decode().encode("cp1252"), name)


def test_a_format_that_is_not_read_names_the_way_out():
    with pytest.raises(bnx.FormatError, match=r"Netica can save .* as \.dne"):
        read_model(b"", "lawn.neta")


@pytest.mark.parametrize("suffix", ["net", "dne", "dsc"])
def test_a_title_in_an_undeclared_code_page_gets_a_warning(suffix):
    data, name = edited(suffix, "today", "à midi")
    with pytest.warns(FormatWarning, match=r"Line [37]: The file is not UTF-8"):
        network = read_model(data.decode().encode("cp1252"), name)
    assert network["rain"].title == "Rain à midi"


@pytest.mark.parametrize("suffix", ["xml", "xdsl"])
@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252"])
def test_xml_is_read_in_the_encoding_that_it_declares(suffix, encoding):
    data, name = edited(suffix, "high", "très", "?>", f' encoding="{encoding}"?>')
    assert read_model(data.decode().encode(encoding), name)["hose"].states[2] == "très"


@pytest.mark.parametrize("suffix", ALL)
def test_rounded_rows_are_scaled(suffix):
    row = read(suffix, "0.7", "0.72").nodes[2].table[:, 1, 0]
    np.testing.assert_allclose(row, [0.3 / 1.02, 0.72 / 1.02], atol=1e-15)


LINE_OF_ROW = {"xml": 16, "net": 12, "xdsl": 9, "dne": 14, "dsc": 12, "uai": 11}


@pytest.mark.parametrize("suffix", ["xml", "xdsl", "dne", "dsc", "uai"])
def test_a_row_that_is_further_off_is_named(suffix):
    row = "0 = 1, 1 = 0" if suffix == "uai" else "rain = yes, hose = off"
    message = (
        f"Line {LINE_OF_ROW[suffix]}: .* the row for {row} sums to 1.04, which is more than 3%"
    )
    with pytest.raises(bnx.FormatError, match=message):
        read(suffix, "0.7", "0.74")


@pytest.mark.parametrize("suffix", ALL)
@pytest.mark.parametrize("word", ["-0.7", "nan", "inf", "O.7", "1e-999"])
def test_a_bad_number_is_shown_with_its_line(suffix, word):
    with pytest.raises(bnx.FormatError, match=f"Line {LINE_OF_ROW[suffix]}: .*{word}"):
        read(suffix, "0.7", word)


@pytest.mark.parametrize("suffix", NAMED)
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.7", "", r"'wet', .* numbers? where \d+ are needed"),
        ("0.7", "0,7", r"'wet', .* numbers? where \d+ are needed"),
        ("high", "low", "'hose' names the state 'low' twice"),
        ("hose", "rain", "'rain' is declared twice"),
    ],
)
def test_common_faults(suffix, old, new, cause):
    with pytest.raises(bnx.FormatError, match=rf"lawn.{suffix}: Line \d+: .*{cause}"):
        read(suffix, old, new)


FAULTS = [
    ("xml", '"nature"', '"function"', 4, "'rain' is a function node"),
    ("xml", "<GIVEN>rain", "<GIVEN>snow", 15, "names 'snow', which is not a variable"),
    ("xml", "<GIVEN>rain", "<GIVEN>wet", 15, "cycle: wet -> wet"),
    ("xml", "<GIVEN>rain", "<GIVEN>hose", 15, "names the parent 'hose' twice"),
    ("xml", "<FOR>hose", "<FOR>rain", 13, "'rain' has a second table"),
    ("xml", "</BIF>", "<NETWORK/></BIF>", 19, "needs one <NETWORK>, but has 2"),
    ("xml", "<NAME>wet</NAME>", "<NAME>wet</NAM>", 11, "mismatched tag"),
    ("xml", "?>", ' encoding="klingon"?>', 1, "klingon"),
    ("xml", "title = Rain today", "default_state = x", 4, "default 'x' is no state"),
    ("net", "node hose", "continuous node hose", 6, "'hose' is a continuous node"),
    ("net", "node hose", "discrete function hose", 6, "'hose' is a function node"),
    ("net", "node hose", "temporal node hose", 6, "'hose' is a node of a dynamic"),
    ("net", "node hose", "instance hose : Tap ()", 6, "'hose' is an instance"),
    ("net", "(0.3 0.7)", "(0 0)", 12, "rain = yes, hose = off is all zeros"),
    ("net", "(0.3 0.7)", "(1e-300 1e300)", 12, "too far apart"),
    ("net", "potential (rain) { data = (0.8 0.2); }", "", 2, "'rain' has no table"),
    ("net", "data = (0.8 0.2)", "model_data = (if (a == b, 1, 0))", 8, "generate the table"),
    ("net", 'today";', 'today"', 3, "semicolon is missing after 'label'"),
    ("net", "experience", "data", 13, "'data' is given twice"),
    ("xdsl", "</nodes>", '<decision id="act"/></nodes>', 11, "'act' has no states"),
    ("xdsl", "</nodes>", '<utility id="gain"/></nodes>', 11, "'gain', there are no numbers"),
    ("xdsl", "</nodes>", '<equation id="x"/></nodes>', 11, "'x' is a continuous"),
    ("xdsl", "</nodes>", '<noisyadder id="x"/></nodes>', 11, "'x' is a <noisyadder> node"),
    ("xdsl", "</nodes>", '</nodes><dynamic><cpt id="wet"/></dynamic>', 11, "in the plate"),
    ("xdsl", 'id="hose"', 'id="hose" dynamic="plate"', 8, "'wet' is outside time"),
    ("dne", "NATURE", "UTILITY", 4, "The utility 'rain' has no table"),
    ("dne", "NATURE", "DISCONNECTED", 4, "'rain' is a disconnected stub"),
    ("dne", "NATURE", "CONSTANT", 12, "'wet' has the constant 'rain' as a parent"),
    ("dne", "hose);", "hose); delays = ((0), (1));", 12, "'wet' is a node of a dynamic"),
    ("dne", "TRUE; states = (off, low, high)", "FALSE", 10, "'hose' is a continuous node"),
    ("dne", "probs = (0.8, 0.2)", 'equation = "p(rain|) = 1"', 5, "an equation but no table"),
    ("dne", "probs = (0.8, 0.2)", "functable = (maybe)", 4, "'maybe' is not one of its states"),
    ("dne", "(); probs = (0.8", "(wet); probs = (0.8", 5, "2 numbers where 4 are needed"),
    ("dne", "node wet", "nod wet", 11, "Expected 'node NAME {'"),
    ("dne", "node wet", "node wet (Base)", 11, "inherits from the unknown 'Base'"),
    ("dne", "};\n};\n", "};\n};\nbnet two {};", 17, "goes on after the end"),
    ("dne", "states = (off, low, high)", "numstates = 999999999", 10, "limit of 1,000,000"),
    ("dsc", 'discrete[2] = { "no", "yes" }', "continuous", 7, "'wet' is of the type 'continuous'"),
    ("dsc", "[3]", "[4]", 6, "declares 4 states but lists 3"),
    ("dsc", "(1, 1)", "(1, 0)", 14, "the row '(1, 0)' is given twice"),
    ("dsc", "(1, 1)", "(2, 1)", 14, "the row '(2, 1)' does not fit the parents"),
    ("dsc", "(1, 1) : 0.2, 0.8;", "", 17, "the row for rain = yes, hose = low is missing"),
    ("dsc", "(0, 0) : 1", "function : max; (0, 0) : 1", 11, "found 'function : max"),
    ("uai", "BAYES", "MARKOV", 1, "Markov network"),
    ("uai", "3 0 1 2", "3 0 1 7", 7, "7 cannot be in a scope"),
    ("uai", "2 3 2", "2 3.5 2", 3, "3.5 cannot be in the sizes"),
    ("uai", "2 3 2", "2 3e9 2", 3, "limit of 1,000,000"),
    ("uai", "12 1", "11 1", 10, "11 numbers are declared where 12 are needed"),
    ("uai", "0.95", "0.95 1", 11, "go on after the last"),
    ("uai", " 0.95", "", 11, "The file ends inside the table of '2'"),
]


@pytest.mark.parametrize(("suffix", "old", "new", "line", "cause"), FAULTS)
def test_an_error_gives_the_file_the_line_and_the_cause(suffix, old, new, line, cause):
    with pytest.raises(bnx.FormatError, match=f"^lawn.{suffix}: Line {line}: ") as error:
        read(suffix, old, new)
    assert cause in str(error.value)


@pytest.mark.parametrize("suffix", ["xml", "xdsl"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("entity", ['e "text"', 'e SYSTEM "{}"', '% e SYSTEM "{}"'])
def test_entities_are_refused(suffix, encoding, entity, tmp_path):
    (tmp_path / "other.txt").write_text("text")
    doctype = f"?>\n<!DOCTYPE a [<!ENTITY {entity.format((tmp_path / 'other.txt').as_uri())}>]>"
    data, name = edited(suffix, "?>", doctype, "today", "&e;")
    with pytest.raises(bnx.FormatError, match="Line 2: The file declares the entity 'e'"):
        read_model(data.decode().encode(encoding), name)


def test_an_outside_dtd_is_not_read(tmp_path):
    (tmp_path / "other.dtd").write_text('<!ENTITY e "text">')
    doctype = f'?><!DOCTYPE BIF SYSTEM "{(tmp_path / "other.dtd").as_uri()}">'
    assert read("xml", "?>", doctype) == read("xml")
    with pytest.raises(bnx.FormatError, match=r"Line 6: .*undefined entity"):
        read("xml", "?>", doctype, "today", "&e;")


def test_limits_on_nesting_and_parts():
    deep = limits.MAX_NESTING + 1
    for suffix, old, new in [
        ("xml", "</BIF>", "<a>" * deep + "</a>" * deep + "</BIF>"),
        ("dne", "node hose", "a {" * deep + "}" * deep + "node hose"),
        ("xdsl", "</smile>", "<a/>" * limits.MAX_PARTS),
        (
            "dne",
            "node hose",
            f"define node B {{ states = ({'a' * 10**6}); }}; {'node b (B) {};' * 11} node hose",
        ),
        ("net", "node hose", "{}" * limits.MAX_PARTS),
        ("xml", "?>", f'?><!DOCTYPE BIF [<!ATTLIST NAME a CDATA "{"x" * 2000}">]>'),
    ]:
        with pytest.raises(bnx.FormatError, match="the limit of"):
            read(suffix, old, new)


@pytest.mark.parametrize(("count", "limit"), [(40, "20,000,000"), (61, "60")])
def test_a_short_file_cannot_ask_for_a_huge_table(count, limit):
    names = [f"p{number}" for number in range(count)]
    roots = "".join(f"node {name} {{ states = (a, b); }};" for name in names)
    text = f"bnet n {{ {roots} node x {{ states = (a, b); parents = ({', '.join(names)}); }}; }};"
    with pytest.raises(bnx.FormatError, match=f"'x' .*over the limit of {limit}"):
        read_model(text.encode(), "wide.dne")


def test_every_format_loads_with_numpy_alone_if_it_is_ascii(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="ascii")
    script = """
import sys, numpy
before = set(sys.modules)
import bnexplorer as bnx
assert all(len(bnx.load(path)) == 3 for path in sys.argv[1:])
print(*{name.partition(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    command = [sys.executable, "-c", script, *tmp_path.iterdir()]
    assert set(subprocess.check_output(command, text=True).split()) - {"numpy"} == {"bnexplorer"}
