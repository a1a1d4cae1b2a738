"""What text files and sheets share: rows of text under a header, some of them empty."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Bools, Ints
from ...engine.errors import FormatError
from ...engine.phrases import counted
from ..arrow import flags, numbers, whole
from .header import Row
from .source import Chunk, Reading, Source


class Part(NamedTuple):
    """Columns of text, with the number of each row in its file."""

    columns: list[pa.Array | pa.ChunkedArray]
    row_numbers: Ints
    progress: float | None = None


def part_of_rows(rows: Sequence[Row], width: int, progress: float | None = None) -> Part:
    """Rows are cut or padded to the width. An empty cell is null."""
    padded = [(row.cells + [""] * (width - len(row.cells))) for row in rows]
    columns = [pa.array([cells[i] or None for cells in padded], pa.string()) for i in range(width)]
    return Part(columns, np.array([row.number for row in rows], dtype=int), progress)


def joined(parts: Sequence[Part]) -> Part:
    columns = zip(*(part.columns for part in parts), strict=True)
    return Part(
        [pa.concat_arrays(list(map(whole, pieces))) for pieces in columns],
        np.concatenate([part.row_numbers for part in parts]),
    )


def check_width(row: Row, fewest: int, most: int, unit: str) -> None:
    """A cell too many or too few may have moved the others under the wrong names."""
    if any(map(str.strip, row.cells[most:])) or (len(row.cells) < fewest and row.filled):
        count = len(row.cells)
        raise FormatError(
            f"{unit} {row.number}: It has {counted(count, 'cell')}, but the header has "
            f"{most}. It starts {', '.join(map(repr, row.cells[:4])):.100}."
        )


def source_of_parts(
    header: Row, names: list[str], parts: Iterable[Part], unit: str, reading: Reading
) -> Source:
    """`unit` is what goes before a row's number, such as "Line"."""
    parts = _without_empty_rows(parts, reading)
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
    return Source(schema, chunks, reading)


def _without_empty_rows(parts: Iterable[Part], reading: Reading) -> Iterator[Part]:
    for part in parts:
        empty = np.arange(len(part.row_numbers))
        for column in part.columns:
            if not len(empty):
                break
            empty = empty[~_filled(column.take(numbers(empty)))]
        reading.empty_lines += len(empty)
        if len(empty) == len(part.row_numbers):
            continue
        if len(empty):
            kept = np.delete(np.arange(len(part.row_numbers)), empty)
            columns = [column.take(numbers(kept)) for column in part.columns]
            part = Part(columns, part.row_numbers[kept], part.progress)
        yield part


def _filled(column: pa.Array | pa.ChunkedArray) -> Bools:
    has_text = pc.binary_length(pc.utf8_trim_whitespace(column)).cast(pa.bool_())
    return flags(pc.and_kleene(column.is_valid(), has_text))


def _emptied(parts: list[Part]) -> Iterator[Part]:
    """Hands the parts over, so that they are freed when done with."""
    while parts:
        yield parts.pop(0)


def _place(unit: str, row_numbers: Ints, row: int) -> str:
    return f"{unit} {row_numbers[row]}"
