import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.formats.networks import bif
from tests.formats.awkward import networks
from tests.oracle import random_network


@pytest.mark.filterwarnings("ignore::bnexplorer.formats.FormatWarning")
@given(networks())
def test_everything_comes_back_unchanged(network):
    assert bif.read(bif.write(network)).network == network


@given(st.integers(0, 2**32))
def test_rows_in_any_order_give_what_the_customary_order_gives(seed):
    random = np.random.default_rng(seed)
    network = random_network(random, 6, zeros=0.3, most_states=4)
    blocks = bif.write(network).decode().split("probability")
    for number, block in enumerate(blocks[1:], 1):
        heading, *rows, end = block.splitlines()
        blocks[number] = "\n".join([heading, *random.permutation(rows), end])
    assert bif.read("probability".join(blocks).encode()).network == network
    assert pickle.loads(pickle.dumps(bif.read(bif.write(network)).network)) == network


def test_no_nodes_and_the_smallest_floats_come_back():
    for nodes in [], [bnx.Node("x", ["a", "b", "c"], [5e-324, 1e-300, 1])]:
        assert bif.read(bif.write(bnx.Network(nodes))).network == bnx.Network(nodes)


def test_a_probability_too_small_for_a_float_is_refused(tmp_path):
    network = bnx.Network([bnx.Node.from_log_table("rare", ["a", "b"], [0, -2000])])
    with pytest.raises(bnx.FormatError, match=r"'rare' .* below 1e-308"):
        bnx.save(network, tmp_path / "rare.bif")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["", "table", "Modèle 2"])
def test_pyagrum_opens_what_we_write(tmp_path, name):
    gum = pytest.importorskip("pyagrum")
    plain = random_network(np.random.default_rng(1), 12, zeros=0.2, most_states=4, fewest_states=2)
    details = {"title": 'A "title"; {é}', "description": "Two\nlines \\", "position": (-1.5, 20)}
    nodes = [node.replace(default=node.states[0], **details) for node in plain]
    bnx.save(bnx.Network(nodes, name, "About it."), tmp_path / "ours.bif")
    theirs = gum.loadBN(str(tmp_path / "ours.bif"))
    for node in nodes:
        assert theirs.variable(node.name).labels() == node.states
        table = theirs.cpt(node.name).reorganize([node.name, *node.parents]).toarray().T
        np.testing.assert_allclose(table, node.table, atol=1e-7)  # it reads single precision
