import mmap
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bnexplorer as bnx
from bnexplorer.engine.analysis import information as pairs
from bnexplorer.engine.classifier import packed as module


def synthetic(random, nodes, classes=2, zeros=0.0, rows=50):
    sizes = random.integers(1, 16, nodes)
    tables = {}
    for node, size in enumerate(sizes):
        table = random.random((size, classes)) + 0.01
        table[(random.random(table.shape) < zeros) & (table < table.max(axis=0))] = 0
        tables[f"x{node}"] = table
    defaults = {name: 0 for name in tables if random.random() < 0.3}
    model = bnx.NaiveBayes("synthetic", random.random(classes) + 0.1, tables, defaults)
    return model, random.integers(-1, sizes, (rows, nodes))


def by_definition(model, row):
    weights = model.prior.copy()
    for name, value in zip(model.names, row, strict=True):
        value = int(model.defaults.get(name, -1)) if value < 0 else value
        weights *= model.tables[name][value] if value >= 0 else 1
    return weights / weights.sum() if weights.any() else weights * np.nan


@pytest.mark.parametrize("pairs_from", [1, 10**9])
@given(st.integers(0, 2**32), st.integers(0, 9), st.integers(1, 4), st.sampled_from([0, 0.4]))
def test_every_interface_equals_the_definition(pairs_from, seed, nodes, classes, zeros):
    model, codes = synthetic(np.random.default_rng(seed), nodes, classes, zeros)
    expected = np.array([by_definition(model, row) for row in codes])
    packed = bnx.pack(codes)
    assert np.array_equal(bnx.unpack(packed, nodes), codes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "ROWS_WORTH_PAIRS", pairs_from)
        np.testing.assert_allclose(model.evaluate_packed(packed), expected[:, -1], atol=1e-12)
    np.testing.assert_allclose(model.predict_proba(codes), expected, atol=1e-12)
    scores = bnx.score(model.to_network(), np.insert(codes, 0, -1, axis=1), "class")
    np.testing.assert_allclose(scores["class"], expected, atol=1e-12)


def test_bytes_buffers_and_maps_from_a_start_row_into_an_output(tmp_path):
    model, codes = synthetic(np.random.default_rng(0), 5)
    expected, packed = model.predict_proba(codes)[:, -1], bnx.pack(codes)
    packed[:, -1] &= 0x3F  # the spare half
    packed.tofile(tmp_path / "rows.nib")
    with (tmp_path / "rows.nib").open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        forms = [packed.tobytes(), mapped, np.memmap(file, mode="r"), np.asfortranarray(packed)]
    for form in forms:
        np.testing.assert_allclose(model.evaluate_packed(form), expected)
    np.testing.assert_allclose(model.evaluate_packed(packed[3]), expected[3:4])
    packed[0] = 0xEE  # never read
    np.testing.assert_allclose(model.evaluate_packed(packed, 2), [np.nan] * 2 + [*expected[2:]])
    out = np.full(50, 7, dtype=np.float32)
    assert model.evaluate_packed(packed, start=2, out=out) is out
    np.testing.assert_allclose(out, [7, 7, *expected[2:]], rtol=1e-6)


def test_bad_packed_rows_are_named():
    model = bnx.NaiveBayes("m", [1, 1], {name: np.eye(2) for name in "abc"})
    codes = np.zeros((300_000, 3), dtype=np.int8)
    codes[[90_000, 250_000], 1] = 2
    for packed, message in [
        (bnx.pack(codes), "Row 90000 .* has 2 for 'b'"),
        (bytes(5), "Row 2 .* incomplete.* node 'c'"),
        (np.zeros((2, 3), np.uint8), "is 2 bytes"),
        (np.zeros(2), "not float64"),
        ("00", "not str"),
    ]:
        with pytest.raises(bnx.InvalidArgument, match=message):
            model.evaluate_packed(packed)
    for options in {"start": 2}, {"start": -1}, {"out": np.zeros(1, int)}, {"out": np.zeros(2)}:
        with pytest.raises(bnx.InvalidArgument, match=next(iter(options))):
            model.evaluate_packed(bytes(2), **options)


def test_sixteen_values_are_fine_unpacked_and_refused_packed():
    model = bnx.NaiveBayes("m", [1, 1], {"wide": np.ones((16, 2))})
    assert model.predict_proba([[15]]).tolist() == [[0.5, 0.5]]
    for refused in lambda: bnx.pack([[15]]), lambda: model.evaluate_packed(b"\x00"):
        with pytest.raises(bnx.InvalidArgument, match="at most 15"):
            refused()


@pytest.mark.parametrize("classes", [2, 3])
def test_twenty_thousand_packed_nodes(classes):
    table = np.array([[0.9, 0.5, 0.1], [0.1, 0.5, 0.9]])[:, :: 4 - classes]
    model = bnx.NaiveBayes("m", [1, 0, 3][:: 4 - classes], {f"x{n}": table for n in range(20_000)})
    packed = bnx.pack(np.repeat([[0, 1], [1, 0]], 10_000, axis=1))
    np.testing.assert_allclose(model.evaluate_packed(packed), 0.75, atol=1e-10)


def test_working_memory_does_not_grow_with_the_rows():
    model, _ = synthetic(np.random.default_rng(0), 16)
    packed, out = np.full((3_000_000, 8), 0xF0, np.uint8), np.empty(3_000_000)
    tracemalloc.start()
    model.evaluate_packed(packed, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16e6 < out.nbytes
    assert np.ptp(out) == 0


def test_a_naive_network_becomes_a_classifier_and_others_are_refused():
    test = bnx.sample_model("medical_test")
    model = bnx.NaiveBayes.from_network(bnx.Network(reversed(test.nodes)))
    assert model.names == ("second_test", "test")
    assert model.predict_proba([[-1, 0]])[0, 0] == pytest.approx(99 / 5094)
    assert model.to_network()["test"] == test["test"]
    with pytest.raises(bnx.InvalidNetwork, match="only parent of 'wet_grass' must be"):
        bnx.NaiveBayes.from_network(bnx.sample_model("sprinkler"))


@pytest.mark.parametrize("block", [10, 10**6])
def test_suggested_alphas_equal_the_definition(block, monkeypatch):
    monkeypatch.setattr(pairs, "BLOCK_ENTRIES", block)
    model, codes = synthetic(np.random.default_rng(1), 6, rows=200)

    def information(one, other):
        both = codes[(codes[:, [one, other]] >= 0).all(axis=1)][:, [one, other]]
        joint = np.histogram2d(*both.T, bins=[range(17)] * 2)[0] / len(both)
        return joint[joint > 0] @ np.log(
            joint[joint > 0] / np.outer(*map(joint.sum, (1, 0)))[joint > 0]
        )

    for k, alpha in enumerate(model.suggest_alphas(codes).values()):
        shared = sum(information(i, k) for i in range(6) if i != k)
        assert alpha == pytest.approx(
            2 ** (shared / information(k, k)) - 1 if information(k, k) else 0
        )


def test_copies_constants_and_overflow_in_suggested_alphas():
    def suggest(codes):
        tables = {f"x{n}": np.ones((2, 3)) for n in range(len(codes[0]))}
        return list(bnx.NaiveBayes("m", [1, 1, 1], tables).suggest_alphas(codes).values())

    assert suggest([[0, 0, 0, 1, -1], [1, 1, 1, 1, -1]]) == pytest.approx([3, 3, 3, 0, 0])
    assert 1e80 < suggest([[0] * 1200, [1] * 1200])[0] <= 1e100
