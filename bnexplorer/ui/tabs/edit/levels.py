"""The numbers of a node's states, as one line of text."""

import re

from ....engine.errors import InvalidArgument
from ....engine.model.moments import levels_of
from ....engine.model.node import Node
from ....engine.model.scales import parse_edge


def levels_text(node: Node) -> str:
    return ", ".join(repr(it).removesuffix(".0") for it in levels_of(node))


def levels_in(text: str) -> list[float]:
    """With semicolons between them, numbers may have decimal commas.

    >>> levels_in("0, 2.5 inf"), levels_in("0,5; 2"), levels_in(" ")
    ([0.0, 2.5, inf], [0.5, 2.0], [])
    """
    words = re.findall(r"[^\s,;]+", text.replace(",", ".") if ";" in text else text)
    for word in words:
        if parse_edge(word) is None:
            raise InvalidArgument(f"{word[:40]!r} is not a number.")
    return [parse_edge(word) or 0.0 for word in words]
