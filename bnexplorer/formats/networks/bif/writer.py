"""From a network to the bytes of a BIF file, in the layout that most programs read."""

import re
from collections.abc import Iterator
from itertools import product

from ....engine.model.network import Network
from ....engine.model.node import Node
from ...files import check_size
from ...parsing.braces import quoted
from ...parsing.stand_ins import Spelling, fitted, identifier, note_parts
from .outline import write_properties

# The names that every program reads. Few read names in quotes.
_WORD = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_KEYWORDS = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "default",
    "table",
}


def write(network: Network) -> bytes:
    spelling = Spelling("BIF", _name, _state, lambda prose: prose, holds_defaults=True)
    network, note = fitted(network, spelling)
    states = {node.name: node.states for node in network}
    lines = [f"network {quoted(network.name)} {{"]
    lines += write_properties(description=network.description or None)
    lines += [*(f'  property {key} = "{part}";' for key, part in note_parts(note).items()), "}"]
    for node in network:
        lines += _variable(node)
    # Each row repeats its parents' states, so a modest table can make a huge file.
    lengths = {name: sum(map(len, own)) / len(own) for name, own in states.items()}
    check_size(sum(n.table[0].size * sum(lengths[it] for it in n.parents) for n in network))
    for node in network:
        lines += _probability(node, [states[parent] for parent in node.parents])
    return "\n".join([*lines, ""]).encode()


def _variable(node: Node) -> Iterator[str]:
    yield f"variable {node.name} {{"
    yield f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};"
    yield from write_properties(
        node.position,
        title=node.title or None,
        description=node.description or None,
        default=node.default,
    )
    yield "}"


def _probability(node: Node, parent_states: list[tuple[str, ...]]) -> Iterator[str]:
    given = f" | {', '.join(node.parents)}" if node.parents else ""
    yield f"probability ( {node.name}{given} ) {{"
    rows = node.table.T.reshape(-1, len(node.states)).tolist()
    for key, row in zip(product(*reversed(parent_states)), rows, strict=True):
        lead = f"({', '.join(reversed(key))})" if key else "table"
        yield f"  {lead} {', '.join(map(repr, row))};"
    yield "}"


def _name(text: str) -> str:
    name = text if _WORD.fullmatch(text) else identifier(text)
    return f"{name}_" if name in _KEYWORDS else name


def _state(text: str) -> str:
    return text if _WHOLE_NUMBER.fullmatch(text) else _name(text)
