"""Match a table's columns to nodes, by name."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...engine.errors import InvalidArgument, UnknownName, unknown_name
from ...engine.model.network import Network
from ...engine.model.node import Node
from ..names import UNKNOWN, Names


@dataclass(frozen=True)
class ColumnMatch:
    """How a table's columns meet a network's nodes.

    used: node -> the column that is its evidence.
    withheld: target -> its column, which is not evidence.
    ignored: the columns that name no node.
    absent: the nodes, other than targets, that have no column.
    near_misses: ignored column -> the absent node whose name or title it all but spells.
    """

    used: dict[str, Any]
    withheld: dict[str, Any]
    ignored: tuple[str, ...]
    absent: tuple[str, ...]
    near_misses: dict[str, str] = field(default_factory=dict)


def match_columns(
    network: Network, columns: Iterable[Any], withheld: Collection[int] = ()
) -> ColumnMatch:
    """`withheld` holds the numbers of the nodes whose columns must not be read."""
    columns = list(columns)
    nodes = Names(network.names)
    exact = {network.index(column): column for column in columns if column in network}
    matched = dict(exact)
    for column in columns:
        number = nodes.find(str(column))
        if number is None or number in exact:
            continue
        if number == UNKNOWN:
            raise unknown_name(f"Column {column!r} could mean several nodes", column, network.names)
        if matched.setdefault(number, column) != column:
            raise InvalidArgument(
                f"Columns {matched[number]!r} and {column!r} "
                f"both match the node {network.names[number]!r}."
            )
    names, taken = network.names, set(matched.values())
    ignored = tuple(str(column) for column in columns if column not in taken)
    absent = tuple(name for n, name in enumerate(names) if not (n in matched or n in withheld))
    near_misses = _near_misses(ignored, [network[name] for name in absent])
    if not matched:
        for column, node in near_misses.items():
            raise UnknownName(f"No column names a node. Rename {column!r} to {node!r}, and so on.")
        shown = ", ".join(f"{column!r:.60}" for column in columns[:5]) or "none"
        raise unknown_name(
            f"No column names a node (the first columns: {shown})",
            next(iter(columns), ""),
            network.names,
        )
    return ColumnMatch(
        used={names[n]: column for n, column in matched.items() if n not in withheld},
        withheld={names[n]: column for n, column in matched.items() if n in withheld},
        ignored=ignored,
        absent=absent,
        near_misses=near_misses,
    )


def _near_misses(columns: Sequence[str], nodes: Sequence[Node]) -> dict[str, str]:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    spelled = {letters(text): node.name for node in nodes for text in (node.title, node.name)}
    spelled.pop("", None)
    return {column: spelled[key] for column in columns if (key := letters(column)) in spelled}
