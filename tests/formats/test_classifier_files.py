import json
from random import Random

import numpy as np
import pytest

import bnexplorer as bnx
from bnexplorer.formats.samples import find_sample
from bnexplorer.formats.sleipnir import binary
from tests.shared import shared

COUNTS = find_sample("documented_counts").load()
MODEL = bnx.NaiveBayes.from_counts(COUNTS, 6, 5, {"dataset_name_2": 4})


def sleipnir(name):
    return shared(f"reference/sleipnir/{name}")


def test_the_program_s_models_give_its_posteriors_and_are_saved_byte_for_byte(tmp_path):
    reference = json.loads(sleipnir("expected.json").read_text())
    for case in reference["cases"]:
        evidence = reference["evidence"][case["evidence"]]
        model = bnx.load_classifier(sleipnir(case["model"]), evidence["nodes"])
        packed = sleipnir(evidence["file"]).read_bytes()
        assert bnx.pack(evidence["rows"]).tobytes() == packed
        expected = np.array(case["posteriors"], dtype=float)
        np.testing.assert_allclose(model.evaluate_packed(packed), expected, rtol=0, atol=2e-6)
        bnx.save_classifier(model, tmp_path / "again.bin")
        assert (tmp_path / "again.bin").read_bytes() == sleipnir(case["model"]).read_bytes()


def test_counter_s_contexts_are_read_and_remade_from_its_side_files(tmp_path):
    path, names = (
        sleipnir("counter/networks.bin"),
        bnx.load_datasets(sleipnir("counter/datasets.txt")),
    )
    models = bnx.load_classifiers(path, names)
    bnx.save_classifier(models, tmp_path / "again.bin")
    assert (tmp_path / "again.bin").read_bytes() == path.read_bytes()
    settings = {
        "alpha": bnx.load_alphas(sleipnir("counter/alphas.txt")),
        "defaults": bnx.load_zeros(sleipnir("counter/zeros.txt")),
        "pseudocounts": 5,
        "rule": "sleipnir",
    }
    files = ["global.txt", "counts/my_network_name.txt", "counts/sparse_context.txt"]
    for theirs, file in zip(models, files, strict=True):
        counts = bnx.load_counts(sleipnir(f"counter/{file}"), names)
        ours = bnx.NaiveBayes.from_counts(counts, fallback=models[0], **settings)
        assert (ours.id, ours.defaults) == (theirs.id, theirs.defaults)
        for name in names:
            np.testing.assert_allclose(ours.tables[name], theirs.tables[name], atol=2e-6)
    assert bnx.load_classifier(sleipnir("counter/global_only.bin")).id == "global"


def test_one_context_must_be_named(tmp_path):
    bnx.save_classifier([MODEL, bnx.NaiveBayes("\udcff other", [1, 3], {})], tmp_path / "a.bin")
    with pytest.raises(bnx.FormatError, match="holds 2 models"):
        bnx.load_classifier(tmp_path / "a.bin")
    assert bnx.load_classifier(tmp_path / "a.bin", context="\udcff other").prior[1] == 0.75
    first = bnx.load_classifier(tmp_path / "a.bin", context=MODEL.id)
    assert (first.names, first.defaults) == (("x0", "x1", "x2"), {"x1": "4"})
    with pytest.raises(bnx.InvalidArgument, match="give 3 different names"):
        bnx.load_classifier(tmp_path / "a.bin", "abc", MODEL.id)


def test_a_model_cut_at_any_length_or_damaged_only_raises_format_errors():
    data, random = binary.write_models(MODEL), Random(0)
    for length in range(len(data)):
        with pytest.raises(bnx.FormatError, match=r"Byte \d+: The file ends in"):
            binary.read(data[:length])
    refused = 0
    for _ in range(2000):
        damaged = bytearray(data)
        damaged[random.randrange(len(data))] = random.randrange(256)
        try:
            assert binary.write_models(binary.read(bytes(damaged))) == damaged
        except bnx.FormatError:
            refused += 1
    assert 500 < refused < 2000


def test_what_a_file_cannot_hold_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(bnx.FormatError, match="too small"):
        bnx.save_classifier(bnx.NaiveBayes("m", [1, 1e-60], {}), tmp_path / "a.bin")
    with pytest.raises(bnx.FormatError, match="cannot hold"):
        bnx.save_counts(bnx.Counts("m", [1], {"two\nlines": [[1]]}), tmp_path / "a.txt")
    assert list(tmp_path.iterdir()) == []


def test_counts_are_saved_as_they_were(tmp_path):
    bnx.save_counts(COUNTS, tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == find_sample("documented_counts").path.read_bytes()
    odd = bnx.Counts("雨 é", [0.125, 1e30], {'a, "b"': [[1.5, 0]], "=1": [[1, 2], [3, 4]]})
    bnx.save_counts(odd, tmp_path / "a.txt")
    assert bnx.load_counts(tmp_path / "a.txt") == odd


@pytest.mark.parametrize(
    "text",
    [
        "a b\t6\nc\t0.5\n",
        "My alphas\n\nnode,alpha\r\na b,6,\r\nc, 0.5",
        '"a b";6\n;\nc;0,5',
        "a b   6\nc 5e-1",
    ],
)
def test_alphas_as_people_type_them(text, tmp_path):
    (tmp_path / "a.txt").write_text(text, encoding="utf-16")
    assert bnx.load_alphas(tmp_path / "a.txt") == {"a b": 6, "c": 0.5}


@pytest.mark.parametrize(
    ("load", "text", "message"),
    [
        (bnx.load_alphas, "a\tsix\nb\t1", "Line 1"),
        (bnx.load_alphas, "a\t1\nb\t-1", "Line 2"),
        (bnx.load_alphas, "a\t1\nb", "Line 2"),
        (bnx.load_alphas, "a\t1\na\t2", "Line 2: .* twice"),
        (bnx.load_alphas, "a\t\nb\t1", "Line 1"),
        (bnx.load_zeros, "a\t0.5", "whole number"),
        (bnx.load_datasets, "1\ta\n3\tb", "index 2"),
        (bnx.load_datasets, "0\ta", "index from 1"),
    ],
)
def test_bad_side_files_are_explained(load, text, message, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(bnx.FormatError, match=message):
        load(tmp_path / "a.txt")
