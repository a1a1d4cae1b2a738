"""A node's numbers, counts and parameters, for the note that other programs skip.

The numbers come back while the node has the same states, and the rest while it has the same table.
"""

import zlib
from collections.abc import Collection
from typing import Any

import numpy as np

from ...engine.model.node import Node

_ARRAYS = ("counts", "prior", "experience")
_SCALES = ("bins", "intervals", "values")


def scale_details(node: Node) -> dict[str, Any]:
    """The argument of `Node` that gives its states their numbers, as plain data."""
    if node.intervals is None:
        return {} if node.values is None else {"values": [*node.values]}
    if node.bins and node.scale and node.scale.percent == node.states[0].endswith("%"):
        return {"bins": [*node.bins]}
    return {"intervals": [it and str(it) for it in node.intervals]}


def entry(node: Node, written: Collection[str] = ()) -> dict[str, Any]:
    """`written` names what the format holds in its own way."""
    found: dict[str, Any] = {key: [node.states, it] for key, it in scale_details(node).items()}
    if "levels" in written and node.scale and not found:  # the names alone gave the levels
        found["values"] = [node.states, None]
    for key in _ARRAYS:
        if (numbers := getattr(node, key)) is not None and key not in written:
            found[key] = [_fingerprint(node), numbers.ravel().tolist()]
    if node.noisy:
        found["noisy"] = [_fingerprint(node), node.noisy]
    if node.arc_descriptions:
        found["arcs"] = dict(node.arc_descriptions)
    return found


def restored(node: Node, found: Any) -> Node:
    for key in _SCALES:
        if key in found and tuple(found[key][0]) == node.states:
            node = node.replace(**{key: found[key][1]})
    changes = {
        key: np.reshape(found[key][1], node.table.shape) if key in _ARRAYS[:2] else found[key][1]
        for key in (*_ARRAYS, "noisy")
        if key in found and found[key][0] == _fingerprint(node)
    }
    if "arcs" in found:
        changes["arc_descriptions"] = found["arcs"] | dict(node.arc_descriptions)
    return node.replace(**changes) if changes else node


def _fingerprint(node: Node) -> int:
    return zlib.crc32(node.table.astype("<f4").tobytes())
