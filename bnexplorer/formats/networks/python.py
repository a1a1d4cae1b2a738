"""A network as the Python code that builds it. There is no reader: run the code."""

from ...engine.decisions.model import AnyNode, Decision, Utility
from ...engine.model.composite import graph_of
from ...engine.model.node import Node
from ...engine.temporal.model import DynamicNetwork
from ...scene import AnyNetwork
from ..parsing.learned import scale_details

_DETAILS = ("title", "description", "position", "default")


def write(network: AnyNetwork) -> bytes:
    later = network.transitions if isinstance(network, DynamicNetwork) else ()
    underflows = any(getattr(node, "underflows", False) for node in (*network, *later))
    lines = ["from math import inf", ""] * underflows
    lines += ["import bnexplorer as bnx", "", "# A table's axes are (own state, *parents)."]
    lines += [f"network = bnx.{type(network).__name__}(", "    [", *map(_node, network), "    ],"]
    if isinstance(network, DynamicNetwork):
        lines += ["    transitions=[", *map(_node, later), "    ],"]
        lines += [f"    static={[*network.static]!r},", f"    slices={network.slices},"]
    lines += [
        f"    {key}={it!r}," for key in ("name", "description") if (it := getattr(network, key))
    ]
    lines += [f"    recipe=bnx.{recipe!r},"] if (recipe := graph_of(network).recipe) else []
    return "\n".join([*lines, ")", ""]).encode()


def _node(node: AnyNode) -> str:
    make, parts = f"bnx.{type(node).__name__}", [repr(node.name)]
    parts += [repr(list(node.states))] * (not isinstance(node, Utility))
    if isinstance(node, Node) and node.underflows:
        make, parts = f"{make}.from_log_table", [*parts, repr(node.log_table.tolist())]
    elif not isinstance(node, Decision):
        parts.append(repr(node.table.tolist()))
    parts += [f"parents={list(node.parents)!r}"] * bool(node.parents)
    given = {key: getattr(node, key, None) for key in _DETAILS}
    if isinstance(node, Node):
        arrays = {key: getattr(node, key) for key in ("counts", "experience", "prior")}
        given |= {key: it.tolist() for key, it in arrays.items() if it is not None}
        given |= scale_details(node) | {"noisy": node.noisy and tuple(node.noisy)}
        given["arc_descriptions"] = dict(node.arc_descriptions) or None
    elif isinstance(node, Utility) and node.weight != 1:
        given["weight"] = node.weight
    parts += [f"{key}={it!r}" for key, it in given.items() if it not in (None, "")]
    return "\n".join(
        [f"        {make}(", *(f"            {part}," for part in parts), "        ),"]
    )
