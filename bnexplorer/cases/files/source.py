"""What every source of cases gives: a schema, then rows in chunks."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from ...engine.errors import InvalidArgument
from ...engine.text.phrases import counted, listed
from ..arrow import empty_table
from ..rows import USUAL, Conventions, Place, Rows, counted_from_zero, joined_places

MOST_SKIPPED = 1_000_000


class Chunk(NamedTuple):
    """Some rows, where each is in its file, and the share of the source read so far, if known."""

    cells: pa.Table
    place: Place
    progress: float | None = None


@dataclass(frozen=True)
class Choices:
    """What the user has said of a file's layout. None leaves it to the reader.

    header_line: counted from 1, as an editor or a spreadsheet does; 0 if there is no header.
    skip_lines: those that are no cases, beside any footer. If empty, every row is a case.
    """

    encoding: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    skip_lines: Collection[int] | None = None


@dataclass
class Reading:
    """What a reader chose and left out. It is complete once all chunks have been taken."""

    kind: str = ""
    """One of "text", "ARFF" or "workbook"; nothing for a stored frame."""
    encoding: str | None = None
    """Of a text file, unless UTF-8."""
    sheet: str | None = None
    """Of a workbook that has several."""
    sheets: tuple[str, ...] = ()
    header_line: int | None = None
    lines_above_header: int = 0
    """Not counting empty ones."""
    empty_lines: int = 0
    first_gap: int | None = None
    """The first line between two rows that is no row itself."""
    skipped: dict[int, str] = field(default_factory=dict)
    """By line, the start of each row below the header that is no case."""
    footers: list[int] = field(default_factory=list)
    """Those of them that the user did not name."""
    has_notes: bool = False
    """Such as comments, declarations or metadata."""

    @property
    def keeps_everything(self) -> bool:
        """Whether the cells are all that the file holds."""
        return self.kind != "workbook" and not (
            self.lines_above_header or self.skipped or self.has_notes
        )

    @property
    def doubts(self) -> list[str]:
        return self._skipped(self.footers)

    def _skipped(self, lines: Collection[int]) -> list[str]:
        rows = listed([f"line {line} ({self.skipped[line]!r})" for line in lines], 4)
        return [f"Skipped as no case: {rows}."] * bool(lines)

    def describe(self) -> list[str]:
        above = counted(self.lines_above_header, "line")
        lines = [
            self.sheet and f"Read the sheet {self.sheet!r}, and no other.",
            self.encoding and f"Read the text as {self.encoding}.",
            self.lines_above_header and f"Skipped {above} above the header.",
            self.empty_lines and f"Skipped {counted(self.empty_lines, 'empty line')}.",
            *self._skipped(self.skipped),
        ]
        return [line for line in lines if line]


@dataclass
class Source:
    """A table that can be read once. Every chunk has the schema."""

    schema: pa.Schema
    chunks: Iterator[Chunk]
    reading: Reading = field(default_factory=Reading)
    conventions: Conventions = USUAL

    def at_least_one_chunk(self) -> Iterator[Chunk]:
        yield next(self.chunks, None) or Chunk(empty_table(self.schema), counted_from_zero)
        yield from self.chunks

    def whole(self) -> pa.Table:
        return self.rows().cells

    def rows(self) -> Rows:
        chunks = list(self.at_least_one_chunk())
        place = joined_places([(len(chunk.cells), chunk.place) for chunk in chunks])
        return Rows(pa.concat_tables(chunk.cells for chunk in chunks), place, self.conventions)


def line_numbers(text: str) -> list[int]:
    """
    >>> line_numbers("2, 31-33"), line_numbers("none")
    ([2, 31, 32, 33], [])
    """
    numbers: list[int] = []
    for part in [] if text.strip().lower() == "none" else re.split("[,;]", text):
        found = re.fullmatch(r"\s*(\d{1,12})\s*(?:-\s*(\d{1,12})\s*)?", part)
        lines = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if not 0 < len(lines) <= MOST_SKIPPED - len(numbers):
            raise InvalidArgument(
                f"Give the lines to skip like 2,31-33, or none; not {text!r:.60}."
            )
        numbers += lines
    return numbers
