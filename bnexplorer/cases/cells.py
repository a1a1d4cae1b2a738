"""Match a cell to a state of a node, or know it for a blank."""

import re
from typing import Any

from ..engine.arrays import MISSING
from ..engine.node import Node
from .names import UNKNOWN, Names, folded
from .numerals import PERHAPS_THOUSANDS, amount, percentage

BLANKS = ("", "?", "NA", "*")

_FOLDED_BLANKS = frozenset(blank.casefold() for blank in BLANKS)
# Numbers as programs write them back: "1.0" in a column with blanks, "1,5", "1E+03". Zeros that
# no program would add, as in "07" and "1.10", are part of a name.
_REWRITTEN_NUMBER = re.compile(
    r"-?(?:0|[1-9]\d{0,14})(?:[.,]0+|[.,]\d{0,14}[1-9]|(?:[.,]\d{1,17})?e[-+]\d{1,2})?"
)
_TYPED_NUMERALS = {0x2212: "-"} | {ord(plain) + 0xFEE0: plain for plain in "-.0123456789"}
"""The typographic minus sign, and the full-width forms of East Asian keyboards."""


class StateCodes:
    """Turns a cell into the index of a node's state, MISSING or UNKNOWN."""

    def __init__(self, node: Node) -> None:
        self._node, self._states = node, Names(node.states)

    def __call__(self, cell: Any) -> int:
        if not isinstance(cell, str):
            return MISSING if is_blank(cell) else self._by_value(cell)
        if (position := self._states.find(cell)) is not None:
            return position
        if is_blank(cell):
            return MISSING
        text = folded(cell).translate(_TYPED_NUMERALS)
        if self._node.in_percent:
            return self._found(percentage(text))
        if self._node.bins and (number := amount(text)) is not None:
            return self._found(number)
        if text in self._node.states:
            return self._found(text)
        if not _REWRITTEN_NUMBER.fullmatch(text) or self._could_be_thousands(text):
            return UNKNOWN
        return self._by_value(float(text.replace(",", ".")))

    def _by_value(self, value: Any) -> int:
        # Beside percentages, a bare 0.5 could be a half or half a percent.
        return UNKNOWN if self._node.in_percent else self._found(value)

    def _found(self, value: Any) -> int:
        position = None if value is None else self._node.find(value)
        return UNKNOWN if position is None else position

    def _could_be_thousands(self, number: str) -> bool:
        return bool(PERHAPS_THOUSANDS.fullmatch(number)) and (
            "," in number or self._by_value(int(number.replace(".", ""))) != UNKNOWN
        )


def is_blank(cell: Any) -> bool:
    """Whether a cell means missing, provided that it names no state."""
    if isinstance(cell, str):
        return folded(cell) in _FOLDED_BLANKS or cell.strip() in ("NaN", "nan")
    return cell is None or str(cell) in ("nan", "<NA>", "NaT")
