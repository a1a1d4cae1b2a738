"""A table of names and numbers, read as state indices."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Any

import numpy as np

from ...engine.arrays import MISSING, Floats, Ints
from ...engine.errors import InvalidArgument, Remedy, UnknownName, unknown_name
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.text.numerals import Mark, parse_number
from ..cells import MARKED, Blanks, StateCodes
from ..columns import Columns, columns_of
from ..names import UNKNOWN
from ..rows import Conventions, Place, Rows, counted_from_zero, warn_of
from .decimals import DecimalMarks
from .nodes import match_columns

UNKNOWN_CHOICES = ("error", "missing")

_LIKE_A_BLANK = re.compile(r"(?i)\W+|-9+(\.0+)?|n\W*[ad]\W*|none|nil|missing|unk(nown)?|<empty>")


def as_rows(cases: Any, network: Network | None) -> Rows:
    """A frame, a mapping of columns, or the path of a file."""
    if isinstance(cases, str | os.PathLike):
        from ..files import open_table  # Arrow is slow to import

        with open_table(cases, network=network) as source:
            rows = source.rows()
        warn_of(source.reading.doubts)
        return rows
    return cases if isinstance(cases, Rows) else Rows(cases, conventions=Conventions.of(cases))


def is_lenient(unknown: str) -> bool:
    if unknown not in UNKNOWN_CHOICES:
        raise InvalidArgument(f'unknown must be "error" or "missing", not {unknown!r}.')
    return unknown == "missing"


def blank_remedy(cell: Any) -> list[Remedy]:
    """Only for what looks like a mark, since blanking any other cell would hide a fault."""
    text = str(cell).strip()
    remedy = Remedy("blank", text, "if it means a missing value", "read_table")
    return [remedy] if _LIKE_A_BLANK.fullmatch(text) else []


class CellReader:
    """Reads the cells of one table, whole or in chunks, and keeps count of those that it blanks.

    If `lenient`, a cell that names no state is missing, and is counted in `unknown` by its column.
    """

    def __init__(self, conventions: Conventions, lenient: bool = False) -> None:
        self.conventions, self.lenient = conventions, lenient
        self.decimals, self.blanks = DecimalMarks(conventions), Blanks(conventions)
        self.unknown: Counter[str] = Counter()
        self.marked = 0

    def decimal(self, columns: Columns, name: Any) -> Callable[[], Mark | None]:
        """Gives the mark of a column, which is worked out only if it is asked for."""
        return cache(lambda: self.decimals.of(name, columns.lines(columns.by_name[name])))

    def states(self, node: Node, columns: Columns, name: Any, rows: slice) -> Ints:
        """With UNKNOWN for a cell that names no state."""
        cells, decimal = columns.by_name[name][rows], self.decimal(columns, name)
        encode = StateCodes(node, self.conventions, self.blanks, decimal)
        scale = node.scale
        in_bulk = scale and not scale.percent  # a percentage needs its sign
        numbers = self._plain(columns, cells, decimal) if in_bulk else None
        if scale is None or numbers is None:
            return columns.encode(cells, encode)
        codes = scale.states_of(numbers)
        if len(rest := np.flatnonzero(codes < 0)):
            codes[rest] = columns.encode(columns.take(cells, rest), encode)
        return codes

    def numbers(
        self, columns: Columns, name: Any, parse: Callable[..., float | None] = parse_number
    ) -> Floats:
        """NaN for a cell that is no number."""
        cells, decimal = columns.by_name[name], self.decimal(columns, name)
        values: list[float | None] = []

        def number_of(cell: Any) -> int:
            values.append(None if self.blanks.named(cell) else parse(cell, decimal()))
            return len(values) - 1

        def parsed(some: Any) -> Floats:
            codes = columns.encode(some, number_of)
            return np.array([*values, None], dtype=float)[codes]

        numbers = self._plain(columns, cells, decimal)
        if numbers is None:
            return parsed(cells)
        if len(rest := np.flatnonzero(~np.isfinite(numbers))):
            numbers[rest] = parsed(columns.take(cells, rest))
        return numbers

    def _plain(
        self, columns: Columns, cells: Any, decimal: Callable[[], Mark | None]
    ) -> Floats | None:
        numbers = columns.numbers(cells)
        if numbers is None or np.isnan(numbers).all():
            return None
        if decimal() == "," and columns.lines(cells):
            return None
        numbers[np.isin(numbers, self.blanks.numbers)] = np.nan
        return numbers


class MatchedTable:
    """The columns of the nodes numbered in `unread` are left alone."""

    def __init__(
        self,
        network: Network,
        table: Any,
        unread: Collection[int],
        reader: CellReader,
        place: Place = counted_from_zero,
    ) -> None:
        self._network, self._reader, self._place = network, reader, place
        self.columns = columns_of(table)
        self.rows = self.columns.rows
        self.match = match_columns(network, self.columns.by_name, unread)
        if any(_may_need_a_mark(network[node]) for node in self.match.used):
            reader.decimals.look_at(self.columns)

    def read(self, rows: slice) -> Ints:
        """State indices as (rows, nodes), with -1 for a blank."""
        most_states = max(self._network.structure.sizes)
        shape = len(self._network), rows.stop - rows.start
        states = np.full(shape, MISSING, dtype=np.min_scalar_type(-1 - most_states))
        if not states.size:
            return states.T
        faults, reader = [], self._reader
        for node, column in self.match.used.items():
            codes = states[self._network.index(node)]
            codes[:] = reader.states(self._network[node], self.columns, column, rows)
            if codes.min() < MISSING:
                reader.marked += int(np.count_nonzero(codes == MARKED))
                if len(unknown := np.flatnonzero(codes == UNKNOWN)):
                    reader.unknown[column] += len(unknown)
                    faults.append((rows.start + int(unknown[0]), node))
                np.maximum(codes, MISSING, out=codes)
        if faults and not reader.lenient:
            raise self._unknown_cell(*min(faults, key=lambda fault: fault[0]))
        return states.T

    def _unknown_cell(self, row: int, name: str) -> UnknownName:
        node, column = self._network[name], self.match.used[name]
        (value,) = self.columns.cells(self.columns.by_name[column][row : row + 1])
        cell = f"{self._place(row)}, column {column!r}: {value!r:.200}"
        decimal = self._reader.decimal(self.columns, column)
        if node.scale and (fault := node.number_fault(value, decimal())):
            error = UnknownName(f"{cell} {fault}.")
        else:
            what = "neither a state nor a number" if node.scale else "not a state"
            error = unknown_name(f"{cell} is {what}", value, node.states)
        return error.advising(*blank_remedy(value))


def _may_need_a_mark(node: Node) -> bool:
    numbers = filter(None, map(partial(parse_number, decimal="."), node.states))
    return node.scale is not None or any(number % 1 or abs(number) >= 1000 for number in numbers)
