"""A network as the Python code that builds it. There is no reader: run the code."""

import numpy as np

from ...engine.model.network import Network
from ...engine.model.node import Node
from ..parsing.learned import scale_details

_DETAILS = ("title", "description", "position", "default")


def write(network: Network) -> bytes:
    lines = ["from math import inf", ""] * any(node.underflows for node in network)
    lines += ["import bnexplorer as bnx", "", "# A table's axes are (own state, *parents)."]
    lines += ["network = bnx.Network(", "    [", *map(_node, network), "    ],"]
    lines += [
        f"    {key}={it!r}," for key in ("name", "description") if (it := getattr(network, key))
    ]
    lines += [f"    recipe=bnx.{network.recipe!r},"] * bool(network.recipe)
    return "\n".join([*lines, ")", ""]).encode()


def _node(node: Node) -> str:
    table = node.log_table if node.underflows else node.table
    parts = [repr(node.name), repr(list(node.states)), repr(table.tolist())]
    parts += [f"parents={list(node.parents)!r}"] * bool(node.parents)
    parts += [f"{key}={it!r}" for key in _DETAILS if (it := getattr(node, key)) not in (None, "")]
    parts += [f"{key}={it!r}" for key, it in scale_details(node).items()]
    if node.counts is not None:
        parts.append(f"counts={np.asarray(node.counts).tolist()!r}")
    make = "bnx.Node.from_log_table" if node.underflows else "bnx.Node"
    return "\n".join(
        [f"        {make}(", *(f"            {part}," for part in parts), "        ),"]
    )
