"""A learned node's bins and counts, for the note that other programs skip.

Bins come back while the node has the same states, and counts while it has the same table.
"""

import zlib
from typing import Any

import numpy as np

from ...engine.node import Node


def entry(node: Node) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if node.bins is not None:
        found["bins"] = [node.states, node.bins]
    if node.counts is not None:
        found["counts"] = [_fingerprint(node), node.counts.ravel().tolist()]
    return found


def restored(node: Node, found: Any) -> Node:
    if "bins" in found and tuple(found["bins"][0]) == node.states:
        node = node.replace(bins=found["bins"][1])
    if "counts" in found and found["counts"][0] == _fingerprint(node):
        node = node.replace(counts=np.reshape(found["counts"][1], node.table.shape))
    return node


def _fingerprint(node: Node) -> int:
    return zlib.crc32(node.table.astype("<f4").tobytes())
