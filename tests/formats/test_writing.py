"""XMLBIF, NET and XDSL: what we write comes back, and opens in other programs."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given

import bnexplorer as bnx
from bnexplorer.formats import FormatWarning, limits, load_scene, read_model
from bnexplorer.formats.libraries import from_pgmpy, from_pyagrum
from bnexplorer.formats.networks import hugin, xdsl, xmlbif
from tests.formats.awkward import networks
from tests.oracle import random_network

WRITERS = {"a.xmlbif": xmlbif.write, "a.net": hugin.write, "a.xdsl": xdsl.write}
quietly = pytest.mark.filterwarnings("ignore::bnexplorer.formats.FormatWarning")

ALIKE = bnx.Network(
    [
        bnx.Node("a b", ["<5", "lt_5"], [1, 3], title="Old"),
        bnx.Node("a_b", ["no", "yes"], [[1, 2], [3, 2]], ["a b"]),
        bnx.Node("a-b", ["no", "yes"], [[1, 2], [3, 2]], ["a_b"]),
    ]
)


def detailed():
    plain = random_network(np.random.default_rng(1), 12, zeros=0.2, most_states=4, fewest_states=2)
    details = {"title": 'A "title"; {é}', "description": "x = <y>\n& \\", "position": (-1.5, 20)}
    return bnx.Network(
        [n.replace(default=n.states[0], **details) for n in plain], "A net", "On it."
    )


def check_tables(theirs, ours):
    assert set(theirs.names) == set(ours.names)
    for node in ours:
        copy = theirs[node.name]
        assert copy.states == node.states
        axes = [0, *(1 + copy.parents.index(parent) for parent in node.parents)]
        np.testing.assert_allclose(copy.table.transpose(axes), node.table, atol=1e-6)


@quietly
@pytest.mark.parametrize("name", WRITERS)
@given(networks())
def test_everything_comes_back_unchanged(name, network):
    assert read_model(WRITERS[name](network), name) == network


@pytest.mark.parametrize("name", WRITERS)
def test_no_nodes_and_the_smallest_floats_come_back(name):
    for nodes in [], [bnx.Node("x", ["a", "b", "c"], [5e-324, 1e-300, 1])]:
        assert read_model(WRITERS[name](bnx.Network(nodes)), name) == bnx.Network(nodes)


@pytest.mark.parametrize("name", WRITERS)
def test_a_probability_too_small_for_a_float_is_refused(name, tmp_path):
    network = bnx.Network([bnx.Node.from_log_table("rare", ["a", "b"], [0, -2000])])
    with pytest.raises(bnx.FormatError, match=r"'rare' .* below 1e-308"):
        bnx.save(network, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", WRITERS)
def test_a_plain_network_needs_no_note(name):
    nodes = (node.replace(title="", description="") for node in bnx.sample_model("asia"))
    plain = bnx.Network(nodes, "asia")
    assert b"bnexplorer_originals" not in WRITERS[name](plain)


def test_changed_names_are_reported_and_never_merged():
    with pytest.warns(FormatWarning) as caught:
        root = ElementTree.fromstring(xdsl.write(ALIKE))
    assert caught[0].message.changes == [
        "'a b' as 'a_b_2'",
        "'<5' of 'a b' as 'lt_5_2'",
        "'a-b' as 'a_b_3'",
    ]
    assert [node.get("id") for node in root.iter("cpt")] == ["a_b_2", "a_b", "a_b_3"]
    assert [name.text for name in root.iter("name")] == ["Old", "a_b", "a-b"]


@quietly
def test_an_edit_made_in_another_program_wins_over_the_note():
    data = xdsl.write(ALIKE).replace(b'"lt_5_2"', b'"few"').replace(b'"a_b_3"', b'"last"')
    network = read_model(data.replace(b"<name>a_b<", b"<name>New<"), "a.xdsl")
    assert network.names == ("a b", "a_b", "last")
    assert (network["a b"].states, network["a_b"].title) == (("few", "lt_5"), "New")


def test_xdsl_lists_parents_before_their_children():
    seen = set()
    for node in ElementTree.fromstring(xdsl.write(detailed())).iter("cpt"):
        assert set(node.findtext("parents", "").split()) <= seen
        seen.add(node.get("id"))
    assert len(seen) == 12


@pytest.mark.parametrize("name", ["a.bifxml", "a.net"])
def test_pyagrum_opens_what_we_write(name, tmp_path):
    gum = pytest.importorskip("pyagrum")
    bnx.save(detailed(), tmp_path / name)
    check_tables(from_pyagrum(gum.loadBN(str(tmp_path / name))), detailed())


@quietly
@pytest.mark.parametrize("name", ["a.bif", "a.bifxml", "a.net", "a.xdsl"])
def test_pyagrum_opens_changed_names(name, tmp_path):
    # It transposes XDSL tables with several parents, which these do not have.
    gum = pytest.importorskip("pyagrum")
    bnx.save(ALIKE, tmp_path / name)
    theirs = from_pyagrum(gum.loadBN(str(tmp_path / name)))
    for copy, node in zip(theirs, ALIKE, strict=True):
        np.testing.assert_allclose(copy.table, node.table, atol=1e-6)


@quietly
@pytest.mark.parametrize("name", ["a.bif", "a.net"])
def test_a_long_note_is_split(name, tmp_path):
    network = bnx.Network(bnx.Node(f"nœud {n}", ["là", '"'], [1, 3]) for n in range(300))
    bnx.save(network, tmp_path / name)
    assert max(map(len, (tmp_path / name).read_bytes().splitlines())) < 1000
    assert bnx.load(tmp_path / name) == network


@pytest.mark.parametrize("kind", ["BIF", "XMLBIF", "NET", "XDSL"])
def test_pgmpy_opens_what_we_write(kind, tmp_path):
    readers = pytest.importorskip("pgmpy.readwrite")
    path = tmp_path / f"a.{kind.lower()}"
    bnx.save(detailed(), path)
    check_tables(from_pgmpy(getattr(readers, f"{kind}Reader")(str(path)).get_model()), detailed())


def test_our_hugin_file_reopens_the_same_way_up(tmp_path):
    causes_below = [
        bnx.Node("cause", ["a", "b"], [1, 1], position=(0, 200)),
        bnx.Node("effect", ["a", "b"], [[1, 2], [2, 1]], ["cause"], position=(0, 0)),
    ]
    bnx.save(network := bnx.Network(causes_below), tmp_path / "a.net")
    assert load_scene(tmp_path / "a.net").network() == network


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "json", "bif.gz"])
def test_no_file_is_written_that_could_not_be_read(suffix, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 600)
    with pytest.raises(bnx.FormatError, match="could not be opened again"):
        bnx.save(bnx.sample_model("asia"), tmp_path / f"asia.{suffix}")
    assert not list(tmp_path.iterdir())
