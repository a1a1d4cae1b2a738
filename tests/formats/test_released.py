"""What a release has saved opens whole. The files in `released/` are never written again."""

from pathlib import Path

import pytest

import bnexplorer as bnx

TABLE = {
    "hours": [n / 2 for n in range(12)],
    "share": [f"{3 * n}%" for n in range(12)],
    "sign": [-1, 1, 1] * 4,
    "passed": ["no"] * 6 + ["yes"] * 6,
}
DETAILS = {
    "passed": {"position": (10.5, 20), "title": "Passed?"},
    "hours": {"position": (0, 90)},
    "share": {"position": (100, 90)},
    "sign": {"position": (200, 90), "default": "1"},
}


@pytest.mark.parametrize("suffix", ["bif", "xmlbif", "net", "xdsl", "json"])
def test_a_learned_network_of_version_1(suffix):
    network = bnx.load(Path(__file__).with_name("released") / f"learned_v1.{suffix}")
    expected = bnx.learn(TABLE, "passed", bins=2).network
    assert list(network) == [node.replace(**DETAILS[node.name]) for node in expected]
    assert network.recipe is None and not bnx.judge(network, TABLE, "passed").held_out
