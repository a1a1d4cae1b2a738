"""CSV and its kin, a block at a time.

Arrow parses a block in which every line is one row of the right width. Any other block goes to
Python's `csv`, which is slower but knows on which line each row starts.
"""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from ...engine.errors import FormatError
from ..rows import Conventions
from .arff import arff_layout, is_arff
from .decoding import check_line_length, utf8_blocks, whole_lines
from .grid import RowBlock, joined, part_of_rows, source_of_parts
from .header import HeaderFinder, Row
from .layout import Dialect, find_layout, lines_of
from .netica import is_netica, netica_layout, without_comments
from .source import Reading, Source

_BYTES_SEARCHED = 1_000_000
_PIECE_BYTES = 250_000


def read_text(
    stream: BinaryIO, filename: str, finder: HeaderFinder, progress: Callable[[], float | None]
) -> Source:
    reading = Reading("text")
    blocks = utf8_blocks(stream, finder.choices.encoding, reading)
    start = b""
    while len(start) < _BYTES_SEARCHED and (block := next(blocks, None)):
        start += block
    if from_netica := is_netica(start, filename):
        blocks = without_comments(chain([start], blocks), reading)
        start = next(blocks)
    lines = lines_of(start[: start.find(b"\n", _BYTES_SEARCHED) + 1 or len(start)])
    if is_arff(start):
        layout, states = arff_layout(lines)
        reading.kind, reading.has_notes, header = "ARFF", True, layout.row
        conventions = Conventions(".", states=states, rows_are_cases=True)
    else:
        layout = (netica_layout if from_netica else find_layout)(lines, finder)
        header = finder.row_of(layout.header, layout.rows, "Line")
        reading.header_line = header.number
        reading.lines_above_header = max(layout.header.position, 0)
        has_semicolons = layout.dialect.separator == ";"
        conventions = Conventions(
            points="doubtful" if has_semicolons else "decimal" if from_netica else "",
            by_position=from_netica,
        )
    rest = start[len("".join(lines[: layout.last_line]).encode()) :]
    parser = _RowParser(header, layout.dialect, layout.last_line + 1)
    parts = parser.parts(chain([rest], blocks), progress)
    return source_of_parts(header, parts, "Line", finder, reading, conventions)


class _RowParser:
    """Parses the blocks below the header, one after another."""

    def __init__(self, header: Row, dialect: Dialect, first_line: int) -> None:
        names, self._dialect = header.cells, dialect
        self._width = len(names)
        self._fewest = max(count for count, name in enumerate(names, 1) if name.strip())
        self._line = first_line
        self._unfinished = b""

    def parts(
        self, blocks: Iterable[bytes], progress: Callable[[], float | None]
    ) -> Iterator[RowBlock]:
        for block in filter(None, blocks):
            part = self._regular(block)
            if part is None:
                # In small pieces, so that one odd line does not slow down a whole block.
                starts = range(0, len(block), _PIECE_BYTES)
                pieces = whole_lines(block[first : first + _PIECE_BYTES] for first in starts)
                part = joined([self._regular(piece) or self._irregular(piece) for piece in pieces])
            yield part._replace(progress=progress())
        if self._unfinished:
            raise _open_quote(self._line)

    def _regular(self, block: bytes) -> RowBlock | None:
        if self._unfinished or (table := _parse_regular(block, self._dialect, self._width)) is None:
            return None
        self._line += len(table)
        return RowBlock(table.columns, np.arange(self._line - len(table), self._line))

    def _irregular(self, block: bytes) -> RowBlock:
        lines = lines_of(self._unfinished + block)
        rows, used = _parse_irregular(lines, self._dialect, self._line)
        self._line += used
        self._unfinished = "".join(lines[used:]).encode()
        check_line_length(len(self._unfinished))
        return part_of_rows(rows, self._fewest, self._width)


def _parse_regular(raw: bytes, dialect: Dialect, width: int) -> pa.Table | None:
    if dialect.spaced or (block := dialect.regular(raw)) is None:
        return None
    names = list(map(str, range(width)))
    quoted = b'"' in block
    with suppress(pa.ArrowInvalid):
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(block) + 1
            ),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
        if not quoted or _one_line_a_row(table, block):
            return table
    return None


def _one_line_a_row(table: pa.Table, block: bytes) -> bool:
    lines = block.count(b"\n") + block.count(b"\r") - block.count(b"\r\n")
    # Arrow lets the end of a block close a quote, which then holds the last line end.
    return len(table) == lines and not (table.columns[-1][-1].as_py() or "").endswith(("\n", "\r"))


def _parse_irregular(lines: list[str], dialect: Dialect, first: int) -> tuple[list[Row], int]:
    """The complete rows, and how many lines they take."""
    # Only a quote that is still open draws a row past the last line.
    reader = dialect.reader([*lines, ""])
    rows, used = [], 0
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                break
            if reader.line_num > used + 1:
                # Two stray quotes would swallow the rows between them, so these must be flawless.
                next(dialect.reader(lines[used : reader.line_num], strict=True))
            rows.append(Row(first + used, cells))
            used = reader.line_num
    except csv.Error as error:
        if "limit" not in str(error):
            raise _open_quote(first + used) from None
        raise FormatError(
            f"Line {first + used}: A quote is not closed, or a cell is over the limit of "
            f"{csv.field_size_limit():,} characters."
        ) from None
    return rows, used


def _open_quote(line: int) -> FormatError:
    return FormatError(f"Line {line}: A quote opens a cell and does not close it.")
