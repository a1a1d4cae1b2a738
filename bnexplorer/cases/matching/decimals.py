"""Which decimal mark a column has, where 9,504 or 2.725 could be thousands or a fraction."""

import re
from typing import Any

from ...engine.errors import InvalidArgument, Remedy
from ...engine.text.numerals import MARKS, Mark, first_ambiguous, marks_shown, parse_number
from ..cells import is_blank
from ..columns import Columns
from ..rows import Conventions

_CELLS_SAMPLED = 50


class DecimalMarks:
    """A column's own numbers decide, and failing those the table's. It may come in chunks.

    decided: by column, the mark and a cell that depended on it.
    """

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._shown: dict[Any, dict[Mark, str]] = {}
        self.decided: dict[Any, tuple[Mark, str]] = {}

    def look_at(self, columns: Columns) -> None:
        """Take in a further chunk, which must not overturn what was decided."""
        if self._conventions.decimal:
            return
        for name, column in columns.by_name.items():
            if _holds_numbers_as_text(columns.cells(column[:_CELLS_SAMPLED])):
                lines = columns.lines(column)
                shown = {} if _lists_choices(lines) else marks_shown(lines)
                self._shown[name] = shown | self._shown.get(name, {})
        for name, (mark, cell) in self.decided.items():
            if set(self._evidence(name, cell)) - {mark}:
                raise _in_doubt(name, cell)

    def applies_to(self, name: Any) -> bool:
        """Whether a column that has been looked at is one of numbers, or the mark is known."""
        return name in self._shown or bool(self._conventions.decimal)

    def of(self, name: Any, lines: str) -> Mark | None:
        """For a column with these cells. None leaves them as any program would read them."""
        if self._conventions.decimal:
            return self._conventions.decimal
        own = self._shown[name] = self._shown.get(name) or marks_shown(lines)
        if set(own) == {"."} and "," not in lines:
            return "."
        cells = [cell for mark in MARKS if (cell := first_ambiguous(lines, mark))]
        if not cells:
            return None
        shown = self._evidence(name, cell := cells[-1])
        if len(shown) > 1 or (not shown and ("," in cell or self._points_are_doubtful(lines))):
            raise _in_doubt(name, cell)
        mark: Mark = "," if "," in shown else "."
        self.decided[name] = mark, cell
        return mark if shown else None

    def describe(self) -> list[str]:
        """Only where a number is not what a program would take it for."""
        for name, (mark, cell) in self.decided.items():
            if parse_number(cell.rstrip("% "), mark) != parse_number(cell.rstrip("% ")):
                word = "commas" if mark == "," else "points"
                number = f"{parse_number(cell.rstrip('% '), mark):.10g}"
                proof = self._evidence(name, cell)[mark]
                return [f"Read {word} as decimal marks, as in {proof!r}, so {cell!r} is {number}."]
        return []

    def _evidence(self, name: Any, cell: str) -> dict[Mark, str]:
        if self._conventions.points == "decimal" and "." in cell:
            return self._shown.get(name, {}) | {".": cell}
        return self._shown.get(name) or {
            mark: proof for shown in self._shown.values() for mark, proof in shown.items()
        }

    def _points_are_doubtful(self, lines: str) -> bool:
        """Beside 950, or beside 9 if it ends in a zero, 1.200 is hardly a fraction."""
        whole = r"\d+" if re.search(r"(?m)\.\d\d0$", lines) else r"\d{3}"
        return self._conventions.points == "doubtful" or bool(
            re.search(rf"(?m)^-?{whole}$|[$£€¥]", lines)
        )


def _holds_numbers_as_text(cells: list[Any]) -> bool:
    if not all(is_blank(cell) for cell in cells if not isinstance(cell, str)):
        return False
    texts = [it for it in {cell for cell in cells if isinstance(cell, str)} if not is_blank(it)]
    return 2 * sum(parse_number(it.rstrip("% "), ".") is not None for it in texts) >= len(texts)


def _lists_choices(lines: str) -> bool:
    """As the answers 1,2 and 2,3 and 1,4 to a question of multiple choice do, by all rising."""
    if "," not in lines or re.search(r"\d\d|[^\d,\s]", lines):
        return False
    lists = {it for it in lines.split() if "," in it}
    return len(lists) > 2 and all(sorted({*it.split(",")}) == it.split(",") for it in lists)


def _in_doubt(name: Any, cell: str) -> InvalidArgument:
    return InvalidArgument(
        f"In column {name!r}, {cell!r} could be thousands or a fraction, and the table's other "
        "numbers do not settle it."
    ).advising(Remedy("decimal", None, "to name the decimal mark", "read_table"))
