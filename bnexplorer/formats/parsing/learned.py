"""A node's numbers and counts, for the note that other programs skip.

The numbers come back while the node has the same states, and counts while it has the same table.
"""

import zlib
from typing import Any

import numpy as np

from ...engine.model.node import Node

_SCALES = ("bins", "intervals", "values")


def scale_details(node: Node) -> dict[str, Any]:
    """The argument of `Node` that gives its states their numbers, as plain data."""
    if node.intervals is None:
        return {} if node.values is None else {"values": [*node.values]}
    if node.bins and node.scale and node.scale.percent == node.states[0].endswith("%"):
        return {"bins": [*node.bins]}
    return {"intervals": [it and str(it) for it in node.intervals]}


def entry(node: Node) -> dict[str, Any]:
    found: dict[str, Any] = {key: [node.states, it] for key, it in scale_details(node).items()}
    if node.counts is not None:
        found["counts"] = [_fingerprint(node), node.counts.ravel().tolist()]
    return found


def restored(node: Node, found: Any) -> Node:
    for key in _SCALES:
        if key in found and tuple(found[key][0]) == node.states:
            node = node.replace(**{key: found[key][1]})
    if "counts" in found and found["counts"][0] == _fingerprint(node):
        node = node.replace(counts=np.reshape(found["counts"][1], node.table.shape))
    return node


def _fingerprint(node: Node) -> int:
    return zlib.crc32(node.table.astype("<f4").tobytes())
