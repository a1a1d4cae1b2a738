"""What text files and sheets share: rows of text under a header, some of them empty."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Bools, Ints
from ...engine.errors import FormatError
from ...engine.text.phrases import counted
from ..arrow import flags, numbers, whole
from ..rows import Conventions
from .footers import Footers
from .header import HeaderFinder, Row
from .source import Chunk, Reading, Source


class RowBlock(NamedTuple):
    """Columns of text, with the number of each row in its file.

    ragged: by number, the rows with too few or too many cells, which only a footer may have.
    """

    columns: list[pa.Array | pa.ChunkedArray]
    row_numbers: Ints
    progress: float | None = None
    ragged: Mapping[int, Row] = {}

    def only(self, rows: Ints) -> "RowBlock":
        columns = [column.take(numbers(rows)) for column in self.columns]
        return self._replace(columns=columns, row_numbers=self.row_numbers[rows])


def part_of_rows(
    rows: Sequence[Row], fewest: int, width: int, progress: float | None = None
) -> RowBlock:
    """Rows are cut or padded to the width. An empty cell is null."""
    padded = [(row.cells + [""] * (width - len(row.cells))) for row in rows]
    columns = [pa.array([cells[i] or None for cells in padded], pa.string()) for i in range(width)]
    ragged = {
        row.number: row
        for row in rows
        if len(row.cells) != width
        and (any(map(str.strip, row.cells[width:])) or (len(row.cells) < fewest and row.filled))
    }
    return RowBlock(columns, np.array([row.number for row in rows], dtype=int), progress, ragged)


def joined(parts: Sequence[RowBlock]) -> RowBlock:
    columns = zip(*(part.columns for part in parts), strict=True)
    return RowBlock(
        [pa.concat_arrays(list(map(whole, pieces))) for pieces in columns],
        np.concatenate([part.row_numbers for part in parts]),
        parts[-1].progress,
        {number: row for part in parts for number, row in part.ragged.items()},
    )


def source_of_parts(
    header: Row,
    parts: Iterable[RowBlock],
    unit: str,
    finder: HeaderFinder,
    reading: Reading,
    conventions: Conventions,
) -> Source:
    """`unit` is what goes before a row's number, such as "Line"."""
    names = finder.column_names(header, f"{unit} {header.number}")
    parts, skip_lines = _without_empty_rows(parts, reading), finder.choices.skip_lines
    if skip_lines:
        parts = (_without(part, skip_lines, reading) for part in parts)
    if skip_lines != frozenset() and not conventions.rows_are_cases:
        parts = _without_footers(parts, Footers(header, finder), reading)
    parts = (_checked(part, len(names), unit) for part in parts if len(part.row_numbers))
    start = list(islice(parts, 2))
    # A column without a name is a margin, but only a table that is all in view can prove it empty.
    kept = [
        position
        for position, name in enumerate(header.cells)
        if name.strip() or len(start) > 1 or any(_filled(p.columns[position]).any() for p in start)
    ]
    schema = pa.schema([(names[position], pa.string()) for position in kept])
    chunks = (
        Chunk(
            pa.Table.from_arrays([part.columns[position] for position in kept], schema=schema),
            partial(_place, unit, part.row_numbers),
            part.progress,
        )
        for part in chain(_emptied(start), parts)
    )
    return Source(schema, chunks, reading, conventions)


def _without_empty_rows(parts: Iterable[RowBlock], reading: Reading) -> Iterator[RowBlock]:
    last = np.empty(0, int)
    for part in parts:
        empty = np.arange(len(part.row_numbers))
        for column in part.columns:
            if not len(empty):
                break
            empty = empty[~_filled(column.take(numbers(empty)))]
        empty = empty[~np.isin(part.row_numbers[empty], [*part.ragged])]
        reading.empty_lines += len(empty)
        if len(empty) < len(part.row_numbers):
            kept = np.delete(np.arange(len(part.row_numbers)), empty)
            lines = np.append(last, part.row_numbers[kept])
            if reading.empty_lines and len(gaps := lines[:-1][np.diff(lines) > 1]):
                reading.first_gap = reading.first_gap or int(gaps[0]) + 1
            last = lines[-1:]
            yield part.only(kept) if len(empty) else part


def _without_footers(
    parts: Iterable[RowBlock], footers: Footers, reading: Reading
) -> Iterator[RowBlock]:
    """Rows that look like a footer wait, since they are one only if no case follows."""
    waiting = None
    for number, part in enumerate(parts):
        part = joined([waiting, part]) if waiting else part
        rows = np.arange(len(part.row_numbers))
        ragged = np.isin(part.row_numbers, [*part.ragged])
        cases = len(rows) - footers.count(part.columns, ragged, is_whole=not number)
        waiting = part.only(rows[cases:]) if cases < len(rows) else None
        yield part.only(rows[:cases]) if waiting else part
    if waiting:
        reading.footers = waiting.row_numbers.tolist()
        _without(waiting, reading.footers, reading)


def _without(part: RowBlock, lines: Collection[int], reading: Reading) -> RowBlock:
    skipped = np.isin(part.row_numbers, [*lines])
    for row in np.flatnonzero(skipped).tolist():
        cells = (column[row].as_py() for column in part.columns)
        reading.skipped[int(part.row_numbers[row])] = next(filter(None, cells), "")[:40]
    return part.only(np.flatnonzero(~skipped)) if skipped.any() else part


def _checked(part: RowBlock, width: int, unit: str) -> RowBlock:
    """A cell too many or too few may have moved the others under the wrong names."""
    for number in part.row_numbers[np.isin(part.row_numbers, [*part.ragged])][:1].tolist():
        cells = part.ragged[number].cells
        raise FormatError(
            f"{unit} {number}: It has {counted(len(cells), 'cell')}, but the header has "
            f"{width}. It starts {', '.join(map(repr, cells[:4])):.100}."
        )
    return part


def _filled(column: pa.Array | pa.ChunkedArray) -> Bools:
    has_text = pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_())
    return flags(pc.and_kleene(column.is_valid(), has_text))


def _emptied(parts: list[RowBlock]) -> Iterator[RowBlock]:
    """Hands the parts over, so that they are freed when done with."""
    while parts:
        yield parts.pop(0)


def _place(unit: str, row_numbers: Ints, row: int) -> str:
    return f"{unit} {row_numbers[row]}"
