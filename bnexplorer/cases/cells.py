"""Match a cell to a state of a node, or know it for a blank."""

import re
from collections.abc import Callable
from typing import Any

from ..engine.arrays import MISSING
from ..engine.model.node import Node
from ..engine.text.numerals import Mark, is_ambiguous, parse_number
from ..formats.spreadsheets import unmarked
from .names import UNKNOWN, Names, folded
from .rows import USUAL, Conventions

BLANKS = ("", "?", "NA", "*", "N/A", "#N/A", "NULL", ".")
MARKED = -3
"""In place of a state: a blank that was written as a mark, such as NA."""

_FOLDED_BLANKS = frozenset(blank.casefold() for blank in BLANKS)
_POSITION = re.compile(r"#(\d{1,9})")
_GENOTYPE = re.compile(r"(?i)(?:([a-z])/?\1){1,9}")


class Blanks:
    """Tells the cells that mean missing, and remembers the marks that it has met."""

    def __init__(self, conventions: Conventions) -> None:
        self._named = {folded(mark) for mark in conventions.blank}
        self.numbers = [it for mark in conventions.blank if (it := parse_number(mark)) is not None]
        self.met: dict[str, None] = {}

    def named(self, cell: Any) -> bool:
        """Whether the user said so, which goes before any state."""
        return bool(self._named) and (
            folded(str(cell)) in self._named or parse_number(cell) in self.numbers
        )

    def code(self, cell: Any) -> int:
        if not (text := str(cell).strip()) or not (isinstance(cell, str) or self.named(cell)):
            return MISSING
        self.met[text] = None
        return MARKED


class StateCodes:
    """Turns a cell into the index of a node's state, MISSING, MARKED or UNKNOWN.

    `decimal` is asked only when a number depends on it.
    """

    def __init__(
        self,
        node: Node,
        conventions: Conventions = USUAL,
        blanks: Blanks | None = None,
        decimal: Callable[[], Mark | None] = lambda: None,
    ) -> None:
        self._node, self._states = node, Names(node.states)
        self._blanks, self._decimal = blanks or Blanks(conventions), decimal
        self._by_position = conventions.by_position

    def __call__(self, cell: Any) -> int:
        if self._blanks.named(cell):
            return self._blanks.code(cell)
        if isinstance(cell, str) and (position := self._states.find(cell)) is not None:
            state = self._node.states[position]
            if not is_genotype(state) or sorted(unmarked(cell).strip()) == sorted(state):
                return position
        if is_blank(cell):
            return self._blanks.code(cell)
        if not isinstance(cell, str):
            position = self._node.find(cell)
        elif numbered := _POSITION.fullmatch(cell.strip()):
            position = self._at(int(numbered[1]))
        else:
            position = self._node.find(cell, self._decimal() if is_ambiguous(cell) else None)
        return UNKNOWN if position is None else position

    def _at(self, position: int) -> int | None:
        """Outside Netica's files, #1 could as well be the state named 1."""
        is_clear = self._by_position or self._node.find(position) in (None, position)
        return position if is_clear and position < len(self._node.states) else None


def is_blank(cell: Any) -> bool:
    """Whether a cell means missing, provided that it names no state."""
    if isinstance(cell, str):
        return folded(cell) in _FOLDED_BLANKS or cell.strip() in ("NaN", "nan")
    return cell is None or str(cell) in ("nan", "<NA>", "NaT")


def is_genotype(text: str) -> bool:
    """In Aa and AaBb the case of each letter is the meaning."""
    return bool(_GENOTYPE.fullmatch(text))
