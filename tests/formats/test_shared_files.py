"""Files that other programs wrote."""

import gzip
import json
import re
import warnings

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats import load_scene
from tests.shared import shared, shared_names

CORPUS = [name for name in shared_names("formats/*/*") if not name.endswith(".evid")]


def answer(name):
    answers = json.loads(shared("formats/expected.json").read_text(encoding="utf-8"))
    return answers[name.removeprefix("formats/")]


def check_beliefs(beliefs, expected):
    for node, marginal in expected.items():
        np.testing.assert_allclose(beliefs[node], marginal, atol=1e-9)


@pytest.mark.filterwarnings("ignore::bnexplorer.formats.FormatWarning")
@pytest.mark.parametrize("name", CORPUS)
def test_the_corpus_gives_its_expected_beliefs(name, tmp_path):
    expected = answer(name)
    if f"../{name}" in json.loads(shared("decisions/expected.json").read_text(encoding="utf-8")):
        assert not isinstance(
            bnx.load(shared(name)), bnx.Network
        )  # its answers have their own test
        return
    if "refuse" in expected:
        with pytest.raises(bnx.FormatError, match=r"Line \d+: .*('\w+'|Markov)"):
            bnx.load(shared(name))
        return
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always")
        network, scene = bnx.load(shared(name)), load_scene(shared(name))
    if name.endswith("agrum_dog.uai"):
        assert "as pyAgrum means them" in str(remarks[0].message)
    else:
        assert not remarks or "may_refuse" in expected
    assert set(network.names) == set(expected["states"])
    for node in network:
        states = expected["states"][node.name]
        assert len(node.states) == len(states)
        assert list(node.states) == states or node.name in expected.get("unnamed_states", ())
    check_beliefs(bnx.infer(network), expected["prior"])
    assert scene.findings == expected.get("evidence", {})
    check_beliefs(bnx.infer(scene.model, scene.findings), expected.get("posterior", {}))
    for suffix in ".bif", ".xmlbif", ".net", ".xdsl":
        bnx.save(network, tmp_path / f"copy{suffix}")
        assert bnx.load(tmp_path / f"copy{suffix}") == network


@pytest.mark.parametrize("name", shared_names("networks/*.bif.gz"))
def test_the_repository_networks_have_the_tables_that_pyagrum_reads(name, tmp_path):
    gum = pytest.importorskip("pyagrum")
    network = bnx.load(shared(name))
    text = gzip.decompress(shared(name).read_bytes()).decode()
    if "child" in name:  # pyAgrum cannot read states such as <5 and 5-12
        text = re.sub(r"[/<>=+]|(?<=\d)-", "_", text)
    (tmp_path / "plain.bif").write_text(text)
    theirs = gum.loadBN(str(tmp_path / "plain.bif"))
    assert set(network.names) == theirs.names()
    for node in network:
        table = theirs.cpt(node.name).reorganize([node.name, *node.parents]).toarray().T
        assert abs(node.table - table / table.sum(axis=0)).max() < 1e-7
