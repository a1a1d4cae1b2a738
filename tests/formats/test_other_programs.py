"""Weka, R's bnlearn and pyAgrum open our files, and we open theirs."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pyagrum as gum
import pytest

import bnexplorer as bnx
from tests.oracle import random_network

WEKA = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
RSCRIPT = shutil.which(os.environ.get("RSCRIPT", "Rscript"))

needs_weka = pytest.mark.skipif(
    not (WEKA.exists() and shutil.which("java")), reason="Weka is not installed; set WEKA_JAR"
)
needs_r = pytest.mark.skipif(not RSCRIPT, reason="R with bnlearn is not installed; set RSCRIPT")

AWKWARD = bnx.Network(
    [
        bnx.Node("share", ["<12%", "12% to 20%", ">=20%"], [5, 3, 2], title="50% or more"),
        bnx.Node("age", ["[0, 2)", "[2, 5]", "old (or {so})"], [1, 1, 2], position=(10.5, 20.25)),
        bnx.Node("sign", ["-1", "1"], np.arange(1, 19).reshape(2, 3, 3), ["share", "age"]),
    ]
)


def in_r(code):
    command = [RSCRIPT, "-e", f"library(bnlearn); {code}"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def in_weka(*words):
    command = ["java", "-cp", WEKA, *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@needs_r
@pytest.mark.parametrize("suffix", ["net", "bif"])
def test_r_reads_our_states_and_tables(suffix, tmp_path):
    bnx.save(AWKWARD, path := tmp_path / f"ours.{suffix}")
    found = in_r(f"for (node in read.{suffix}('{path}')) cat(node$prob, '\\n')")
    for node, line in zip(AWKWARD, found.splitlines(), strict=True):
        np.testing.assert_allclose(np.array(line.split(), float), node.table.ravel("F"), atol=1e-6)
    assert bnx.load(path) == AWKWARD


@needs_r
def test_numbers_fall_where_r_cut_them(tmp_path):
    found = in_r(
        "x <- c(-3, 0, 0.5, 2.5, 1500, 1e4); "
        "a <- cut(x, c(-3, 0, 2.5, 1e4), include.lowest=TRUE); "
        "b <- cut(x, c(-Inf, 0, 1500, Inf), right=FALSE); "
        "fit <- bn.fit(model2network('[a][b|a]'), data.frame(a, b), method='bayes'); "
        f"write.bif('{tmp_path}/r.bif', fit); write.net('{tmp_path}/r.net', fit); "
        "cat(as.integer(a) - 1, as.integer(b) - 1)"
    )
    for name in "r.bif", "r.net":
        network = bnx.load(tmp_path / name)
        ours = [node.index(x) for node in network for x in (-3, 0, 0.5, 2.5, 1500, 1e4)]
        assert ours == [*map(int, found.split())]


@needs_weka
def test_weka_opens_a_network_without_a_name(tmp_path):
    bnx.save(AWKWARD, path := tmp_path / "ours.xml")
    assert bnx.load(path) == AWKWARD
    (tmp_path / "Copy.java").write_text("""
        import weka.classifiers.bayes.net.*;
        public class Copy {
          public static void main(String[] paths) throws Exception {
            System.out.print(new EditableBayesNet(new BIFReader().processFile(paths[0]))
              .toXMLBIF03());
          }
        }""")
    (tmp_path / "back.xml").write_text(in_weka(tmp_path / "Copy.java", path))
    for ours, theirs in zip(AWKWARD, bnx.load(tmp_path / "back.xml"), strict=True):
        assert ours.states == theirs.states
        np.testing.assert_allclose(ours.table, theirs.table)


@needs_weka
def test_numbers_fall_where_weka_cut_them(tmp_path):
    numbers = [-4, -2, -1.5, 0, 1, 2, 3, 4]
    rows = "\n".join(f"{number},{'ab'[number > 0]}" for number in numbers)
    raw, cut = tmp_path / "raw.arff", tmp_path / "cut.arff"
    raw.write_text(f"@relation r\n@attribute x numeric\n@attribute y {{a,b}}\n@data\n{rows}\n")
    in_weka("weka.filters.unsupervised.attribute.Discretize", "-B", "4", "-i", raw, "-o", cut)
    (tmp_path / "net.xml").write_text(in_weka("weka.classifiers.bayes.BayesNet", "-t", cut, "-g"))
    network = bnx.load(tmp_path / "net.xml")
    by_number, by_label = (bnx.score(network, it)["x"].argmax(axis=1) for it in (raw, cut))
    assert by_number.tolist() == by_label.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize("seed", range(5))
def test_uai_from_pyagrum_is_read_as_it_is_meant(seed, tmp_path):
    network = random_network(np.random.default_rng(seed), 9, fewest_states=2)
    bnx.save(network, tmp_path / "ours.bif")
    gum.saveBN(gum.loadBN(str(tmp_path / "ours.bif")), str(tmp_path / "theirs.uai"))
    with pytest.warns(bnx.FormatWarning, match="as pyAgrum means them"):
        theirs = bnx.load(tmp_path / "theirs.uai")
    truth, found = bnx.infer(network), bnx.infer(theirs)
    for node in theirs:
        np.testing.assert_allclose(found[node.name], truth[node.title], atol=1e-5)
