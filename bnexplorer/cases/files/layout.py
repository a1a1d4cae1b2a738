"""How a table in text is laid out: its separator, and the line that is its header."""

import csv
from collections.abc import Callable, Iterable, Sequence
from io import StringIO
from typing import Any, NamedTuple

from ...engine.errors import FormatError
from ..names import ID_NAME
from .header import ROWS_SEARCHED, Header, HeaderFinder, Row

SEPARATORS = ",;\t|"


class Dialect(NamedTuple):
    """spaced: spaces follow each separator, and are no part of the cell.
    split: for a format that is not CSV, the cells of a line.
    regular: a block as Arrow can read it with this separator, or None.
    """

    separator: str
    spaced: bool = False
    split: Callable[[str], list[str]] | None = None
    regular: Callable[[bytes], bytes | None] = bytes

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        if self.split:
            return _LineReader(lines, self.split)
        if self == _ALIGNED:  # or the padding at a line's end would stand in for a missing cell
            lines = (line.rstrip(" \r\n") + "\n" for line in lines)
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.spaced, strict=strict
        )


class _LineReader:
    """As `csv.reader`, for rows that never span lines."""

    def __init__(self, lines: Iterable[str], split: Callable[[str], list[str]]) -> None:
        self._lines, self._split, self.line_num = iter(lines), split, 0

    def __iter__(self) -> "_LineReader":
        return self

    def __next__(self) -> list[str]:
        line = next(self._lines)
        self.line_num += 1
        return self._split(line.rstrip("\r\n"))


_ONE_SPACE, _ALIGNED = Dialect(" "), Dialect(" ", spaced=True)


class TextLayout(NamedTuple):
    """rows: the first of the file. last_line: where the header ends.

    agreeing_rows: those as wide as the header, itself included.
    """

    dialect: Dialect
    header: Header
    rows: Sequence[Row]
    last_line: int
    agreeing_rows: int

    @property
    def row(self) -> Row:
        return self.rows[max(self.header.position, 0)]

    def rank(self) -> tuple[int, int, int]:
        return self.header.matches, self.agreeing_rows, self.row.filled


def lines_of(block: bytes) -> list[str]:
    return StringIO(block.decode(), newline="").readlines()


def find_layout(lines: list[str], finder: HeaderFinder) -> TextLayout:
    """The separator with which most columns name nodes or, failing that, most rows agree."""
    if lines and lines[0].count("\0") > 1:
        raise FormatError("Line 1: This is not a table in text, Parquet or xlsx.")
    layouts = _layouts(lines, map(Dialect, SEPARATORS), finder)
    # Separators alone are no content, though they pass for it with any other separator.
    if len(layouts) < len(SEPARATORS):
        raise FormatError("There is no table: the file is empty.")
    best = max(layouts, key=TextLayout.rank)
    # Names and cells often hold spaces, so those part cells only where nothing else does.
    if not best.header.matches and best.agreeing_rows < 2:
        spaced = _layouts(lines, [_ONE_SPACE, _ALIGNED], finder)
        if tables := [it for it in spaced if it.header.matches > 1 or _is_plain_table(it)]:
            return max(tables, key=TextLayout.rank)
    later_names = list(filter(str.strip, best.row.cells[1:]))
    if later_names and all(name.startswith(" ") for name in later_names):
        return layout_in(lines, best.dialect._replace(spaced=True), finder) or best
    return best


def _is_plain_table(layout: TextLayout) -> bool:
    return layout.agreeing_rows > 1 and set(SEPARATORS).isdisjoint("".join(layout.row.cells))


def _layouts(
    lines: list[str], dialects: Iterable[Dialect], finder: HeaderFinder
) -> list[TextLayout]:
    return [layout for dialect in dialects if (layout := layout_in(lines, dialect, finder))]


def layout_in(lines: list[str], dialect: Dialect, finder: HeaderFinder) -> TextLayout | None:
    reader = dialect.reader(lines)
    rows: list[Row] = []
    last_lines, line = [], 0
    try:
        for cells in reader:
            if (row := Row(line + 1, cells)).filled:
                rows.append(row)
                last_lines.append(reader.line_num)
            line = reader.line_num
            if len(rows) == ROWS_SEARCHED:
                break
    except csv.Error:  # the right separator may not meet it; if it does, reading the rows will
        rows.append(Row(line + 1, [lines[line][:100]]))
        last_lines.append(line + 1)
    if not rows:
        return None
    if _has_row_names(rows[0], rows[1:]):
        rows[0].cells.insert(0, "")
    header = finder.find(rows)
    widths = [len(below.cells) for below in rows[max(header.position, 0) :]]
    agreeing = widths.count(widths[0]) if widths[0] > 1 else 0
    return TextLayout(dialect, header, rows, [*last_lines, 0][header.position], agreeing)


def _has_row_names(header: Row, rows: list[Row]) -> bool:
    """R's write.table numbers the rows, and gives that column no cell in the header."""
    return (
        len(header.cells) > 1
        and not ID_NAME.search(header.cells[0])
        and all(len(cells) == len(header.cells) + 1 and cells[0].isdecimal() for _, cells in rows)
        and len({cells[0] for _, cells in rows}) == len(rows) > 1
        and any(cells[-1].strip() for _, cells in rows)
    )
