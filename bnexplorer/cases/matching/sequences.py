"""A table with a row for each slice, as the sequences in it."""

import os
import re
from collections.abc import Collection
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...engine.arrays import Ints
from ...engine.errors import InvalidArgument, Remedy
from ...engine.model.network import Network
from ...engine.temporal.slices import Stretch
from ..names import ID_NAME, find_column
from ..rows import Conventions, Place, Rows, warn_of
from .nodes import ColumnMatch
from .tables import CellReader, MatchedTable, as_rows

if TYPE_CHECKING:
    from ..files import Reading

IdColumn = str | bool | None
"""Its name; False if the table is one sequence; None to look."""

_LIKE_AN_OWNER = re.compile(r"(?i)seq|series|subject|patient|person|student|user|case|run|trial")


class Sorted(NamedTuple):
    """rows: the table's, for each column of the stretch. Each sequence's lie together there."""

    stretch: Stretch
    place: Place
    rows: Ints | None


class SequenceReader:
    """Reads one table, whole or in chunks. A sequence may go on from one chunk into the next."""

    def __init__(
        self,
        graph: Network,
        conventions: Conventions,
        lenient: bool,
        sequence: IdColumn,
        unread: Collection[int] = (),
    ) -> None:
        self._graph, self._sequence, self._unread = graph, sequence, unread
        self.cells = CellReader(conventions, lenient)
        self.match: ColumnMatch | None = None
        self.column: Any = None
        self._numbers: dict[str, int] = {}
        self._last, self._age = -1, 0

    @property
    def count(self) -> int:
        return len(self._numbers) or 1

    def read(self, cells: Any, place: Place, is_whole: bool) -> Sorted:
        table = MatchedTable(self._graph, cells, self._unread, self.cells, place)
        self.match, count = table.match, table.rows
        states, owners = table.read(slice(0, count)).T, self._owners(table, place)
        rows = None
        for row in np.flatnonzero(np.diff(owners, prepend=self._last) < 0)[:1].tolist():
            if not is_whole:
                raise InvalidArgument(
                    f"{place(row)}: This sequence has had rows before, with others in between. "
                    f"Sort the table by {self.column!r}, keeping each sequence's order."
                )
            rows = np.argsort(owners, kind="stable")
            states, owners = states[:, rows], owners[rows]
        columns = np.arange(count)
        starts = np.where(np.diff(owners, prepend=self._last) > 0, columns, -self._age)
        ages = columns - np.maximum.accumulate(starts)
        if count:
            self._last, self._age = owners[-1], int(ages[-1]) + 1
        own = place if rows is None else lambda column: place(int(rows[column]))
        return Sorted(Stretch(states, {}, ages), own, rows)

    def _owners(self, table: MatchedTable, place: Place) -> Ints:
        """For each row its sequence, numbered as they first appear."""
        columns = table.columns
        if self._sequence is None:
            _ask_if_in_doubt(table)
        if not isinstance(self._sequence, str):
            return np.zeros(table.rows, np.intp)
        self.column = find_column(columns.by_name, self._sequence)
        names: list[str] = []

        def code(cell: Any) -> int:
            names.append("" if cell is None or cell != cell else str(cell).strip())
            return len(names) - 1

        codes = columns.encode(columns.by_name[self.column], code)
        distinct, firsts = np.unique(codes, return_index=True)
        numbers = np.zeros(len(names), np.intp)
        for row, own in sorted(zip(firsts.tolist(), distinct.tolist(), strict=True)):
            if own < 0 or not names[own]:
                raise InvalidArgument(f"{place(row)}: The cell in {self.column!r} is blank.")
            numbers[own] = self._numbers.setdefault(names[own], len(self._numbers))
        return numbers[codes]


def _ask_if_in_doubt(table: MatchedTable) -> None:
    """Several sequences that were taken for one would give wrong beliefs without a word."""
    for name, column in table.columns.by_name.items():
        if str(name) not in table.match.ignored:
            continue
        cells = [*map(str, table.columns.cells(column))]
        if not 1 < (count := len({*cells})) < len(cells):
            continue
        is_named = ID_NAME.search(str(name)) or _LIKE_AN_OWNER.match(str(name))
        is_grouped = sum(1 for _ in groupby(cells)) == count
        if is_named or is_grouped or cells[count:] == cells[:-count]:
            raise InvalidArgument(f"The column {name!r} may tell sequences apart.").advising(
                Remedy("sequence", name, "if it does"),
                Remedy("sequence", False, "if all rows are one sequence"),
            )


def refuse_gaps(reading: "Reading", sequence: IdColumn) -> None:
    """Leaving a row out would shift all later slices. With IDs, an empty row is no one's."""
    if reading.first_gap and sequence is None:
        raise InvalidArgument(
            f"Line {reading.first_gap} is empty. If it is a slice without findings, put a ? in it."
        ).advising(Remedy("sequence", False, "to skip empty lines"))


def sequence_rows(cases: Any, graph: Network, sequence: IdColumn) -> Rows:
    if not isinstance(cases, str | os.PathLike):
        return as_rows(cases, graph)
    from ..files import open_table  # Arrow is slow to import

    with open_table(cases, network=graph) as source:
        rows = source.rows()
    refuse_gaps(source.reading, sequence)
    warn_of(source.reading.doubts)
    return rows
