"""A table of names, read as state indices."""

import warnings
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from ...engine.arrays import MISSING, Ints
from ...engine.errors import InvalidArgument, UnknownName, unknown_name
from ...engine.network import Network
from ...formats import FormatWarning
from ..cells import StateCodes
from ..columns import columns_of, is_instance
from ..names import UNKNOWN, Names
from .nodes import match_columns

UNKNOWN_CHOICES = ("error", "missing")
COUNT_COLUMNS = ("NumCases", "Freq")
"""In which Netica and R say how many cases a row stands for."""

Place = Callable[[int], str]
"""Says where a row is, as its user would look for it."""


class UnknownCell(UnknownName):
    """A cell is neither a state nor a blank. Callers add how to have it count as missing."""


def counted_from_zero(row: int) -> str:
    return f"Row {row} (counting from 0)"


def is_lenient(unknown: str) -> bool:
    if unknown not in UNKNOWN_CHOICES:
        raise InvalidArgument(f'unknown must be "error" or "missing", not {unknown!r}.')
    return unknown == "missing"


def doubts_of_counts(columns: Iterable[Any]) -> list[str]:
    return [
        f"The column {column!r} is not taken as a weight: each row counts as one case."
        for column in columns
        if column in COUNT_COLUMNS
    ]


def warn_of(doubts: Iterable[str]) -> None:
    for doubt in doubts:
        warnings.warn(doubt, FormatWarning, stacklevel=4)


def _with_index(table: Any, network: Network) -> Any:
    """A level of a pandas index that names a node is evidence, like any column."""
    if not is_instance(table, "pandas", "DataFrame") or not any(table.index.names):
        return table
    nodes = Names(network.names)
    levels = [name for name in table.index.names if name and name not in table.columns]
    levels = [name for name in levels if nodes.find(str(name)) is not None]
    return table.reset_index(levels) if levels else table


class MatchedTable:
    """A pandas, Polars or Arrow frame, or a mapping of columns.

    The columns of the nodes numbered in `unread` are left alone. If `lenient`, a cell that names
    no state is missing, and is counted in `unknown_cells` under its column.
    """

    def __init__(
        self,
        network: Network,
        table: Any,
        unread: Collection[int],
        lenient: bool,
        place: Place = counted_from_zero,
    ) -> None:
        self._network, self._lenient, self._place = network, lenient, place
        self._columns = columns_of(_with_index(table, network))
        lengths = {name: len(column) for name, column in self._columns.by_name.items()}
        if len(set(lengths.values())) > 1:
            by_length = sorted(lengths, key=lengths.__getitem__)
            ends = [f"{name!r} has {lengths[name]}" for name in (by_length[0], by_length[-1])]
            raise InvalidArgument(f"The columns differ in length: {' and '.join(ends)} rows.")
        self.rows = max(lengths.values(), default=0)
        self.match = match_columns(network, lengths, unread)
        self.unknown_cells: dict[Any, int] = {}

    def read(self, rows: slice) -> Ints:
        """State indices as (rows, nodes), with -1 for a blank."""
        most_states = max(self._network.structure.sizes)
        shape = len(self._network), rows.stop - rows.start
        states = np.full(shape, MISSING, dtype=np.min_scalar_type(-1 - most_states))
        if not states.size:
            return states.T
        faults = []
        for node, column in self.match.used.items():
            codes = states[self._network.index(node)]
            cells = self._columns.by_name[column][rows]
            codes[:] = self._columns.encode(cells, StateCodes(self._network[node]))
            if len(unknown := np.flatnonzero(codes == UNKNOWN)):
                codes[unknown] = MISSING
                self.unknown_cells[column] = self.unknown_cells.get(column, 0) + len(unknown)
                faults.append((rows.start + int(unknown[0]), node))
        if faults and not self._lenient:
            raise self._unknown_cell(*min(faults, key=lambda fault: fault[0]))
        return states.T

    def _unknown_cell(self, row: int, node: str) -> UnknownCell:
        column = self.match.used[node]
        (value,) = self._columns.cells(self._columns.by_name[column][row : row + 1])
        problem = f"{self._place(row)}, column {column!r}: {value!r:.200} is not a state"
        return UnknownCell(str(unknown_name(problem, value, self._network[node].states)))
