"""What every source of cases gives: a schema, then rows in chunks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from ..arrow import empty_table
from ..matching.tables import Place

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")


class Chunk(NamedTuple):
    """Some rows, where each is in its file, and the share of the source read so far, if known."""

    cells: pa.Table
    place: Place
    progress: float | None = None


@dataclass
class Reading:
    """What a reader chose and left out. It is complete once all chunks have been taken."""

    encoding: str | None = None
    """Of a text file, unless UTF-8."""
    sheet: str | None = None
    """Of a workbook that has several."""
    lines_above_header: int = 0
    """Not counting empty ones."""
    empty_lines: int = 0


@dataclass
class Source:
    """A table that can be read once. Every chunk has the schema."""

    schema: pa.Schema
    chunks: Iterator[Chunk]
    reading: Reading = field(default_factory=Reading)

    def whole(self) -> pa.Table:
        return pa.concat_tables([empty_table(self.schema), *(chunk.cells for chunk in self.chunks)])
