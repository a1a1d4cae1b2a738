"""Decision and utility nodes, which formats declare much as they do chance nodes."""

from math import prod
from typing import Any

import numpy as np

from ...engine.arrays import Floats
from ...engine.decisions.model import VALUE, AnyNode, Decision, Utility
from ...engine.model.node import Node
from ...engine.text.phrases import miscounted
from .runs import written_rows

UTILITY_STATES = (VALUE,)
KINDS: dict[str, Any] = {"decision": Decision, "utility": Utility}


def utilities_in(text: str, shape: tuple[int, ...]) -> Floats:
    """With the last parent fastest. Raises ValueError with the cause alone."""
    words = text.replace(",", " ").split()
    if len(words) != prod(shape):
        raise ValueError(f"the table has {miscounted(len(words), prod(shape))}")
    for word in words:
        if not word.isascii() or "_" in word or not abs(_number(word)) < np.inf:
            raise ValueError(f"{word[:40]!r} is not a finite number")
    return np.reshape([*map(float, words)], shape)


def written_numbers(node: AnyNode, weighted: bool = True) -> list[str]:
    """A run for each row. Where a format has no weights, they go into the utilities."""
    if isinstance(node, Node):
        return written_rows(node)
    gains = node.table * (node.weight if weighted else 1) if isinstance(node, Utility) else None
    return [] if gains is None else [*map(repr, np.ravel(gains).tolist())]


def numbers_of(node: Node | Utility) -> Floats:
    """With a node's own states last, and a utility's weight multiplied in."""
    return (
        np.moveaxis(node.table, 0, -1)
        if isinstance(node, Node)
        else np.asarray(node.weight * node.table)
    )


def kind_of(node: AnyNode) -> str:
    return next((name for name, kind in KINDS.items() if isinstance(node, kind)), "")


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan
