"""Find the header among the first rows of a text file or a sheet, below any title."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...engine.errors import FormatError, InvalidArgument, Remedy
from ...engine.model.network import Network
from ...engine.text.numerals import parse_number
from ..cells import StateCodes, is_blank
from ..names import UNKNOWN, Names, distinct_names, folded
from .source import Choices

ROWS_SEARCHED = 200
MOST_TITLES = 10

_COMMENT = re.compile(r"\s*(//|#+ (?!of )|% )")
_DATE_OR_TIME = re.compile(r".*\b(\d{1,4}[-./:]\d\d?[-./:]\d|(19|20)\d\d\b)")


class Row(NamedTuple):
    """The cells of a row, and the number of its first line in the file."""

    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


class Header(NamedTuple):
    """Which of the rows is the header, and how many of its cells name nodes.

    position: -1 if there is none. rival: the next row, if it looks like a header too.
    """

    position: int
    matches: int
    rival: Row | None = None


class HeaderFinder:
    """Goes by the names of a network's nodes where it can, and otherwise by shape."""

    def __init__(self, network: Network | None, choices: Choices) -> None:
        self._network, self.choices = network, choices
        self._node_named = cache(Names(network.names if network else ()).find)

    def find(self, rows: Sequence[Row]) -> Header:
        """The rows must not be empty ones."""
        if (line := self.choices.header_line) is not None:
            position = sum(row.number <= line for row in rows) - 1
            nodes = self._named_nodes(rows[position]) if position >= 0 else {}
            return Header(position, len(set(nodes.values())))
        best, best_rank, best_nodes = None, (0, 0), dict[int, int]()
        for position, row in enumerate(rows):
            # A title may name a node, but so may a cell: once cases begin, the header is settled.
            if best is not None and self._is_case(row, rows[best], best_nodes):
                break
            nodes = self._named_nodes(row)
            rank = len(set(nodes.values())), row.filled
            if nodes and rank > best_rank:
                best, best_rank, best_nodes = position, rank, nodes
        if best is not None:
            return Header(best, best_rank[0])
        header = _by_shape(rows)
        return header if self.choices.skip_lines is None else header._replace(rival=None)

    def row_of(self, header: Header, rows: Sequence[Row], unit: str) -> Row:
        """The header's row, once it is beyond doubt."""
        line = self.choices.header_line
        if line == 0:
            width = max(len(row.cells) for row in rows)
            return Row(0, [f"column {number}" for number in range(1, width + 1)])
        row = rows[header.position]
        if line not in (None, row.number):
            raise InvalidArgument(
                f"{unit} {line} cannot be the header: it is empty, or not among the first "
                f"{ROWS_SEARCHED} rows."
            )
        if rival := header.rival:
            raise FormatError(
                f"{unit} {rival.number}: It starts {', '.join(map(repr, rival.cells[:3])):.80}, "
                "which looks like names or units, and not like a case."
            ).advising(
                Remedy("header_line", rival.number, "if it is the header", "read_table"),
                Remedy("skip_lines", str(rival.number), "to leave it out", "read_table"),
                Remedy("header_line", row.number, "if it is a case", "read_table"),
            )
        return row

    def is_state(self, column: str, cell: str) -> bool:
        number = self._node_named(column)
        if self._network is None or number in (None, UNKNOWN):
            return False
        return StateCodes(self._network.nodes[number or 0])(cell) >= 0

    def column_names(self, header: Row, place: str) -> list[str]:
        """Repeated names are numbered, unless it would be a guess which holds the evidence."""
        seen = set()
        for name in filter(str.strip, header.cells):
            if name in seen and (self._network is None or self._node_named(name) is not None):
                raise FormatError(f"{place}: Two columns are named {name!r}. Rename one.")
            seen.add(name)
        return distinct_names(header.cells)

    def _named_nodes(self, row: Row) -> dict[int, int]:
        found = enumerate(map(self._node_named, row.cells))
        return {column: node for column, node in found if node is not None}

    def _is_case(self, row: Row, header: Row, nodes: dict[int, int]) -> bool:
        assert self._network is not None
        codes = [
            StateCodes(self._network.nodes[node])(row.cells[column])
            for column, node in nodes.items()
            if column < len(row.cells) and node != UNKNOWN
        ]
        if any(cell.strip() for cell in row.cells[len(header.cells) :]):
            return False
        # Blanks alone say little if the header might be a title, which leaves most cells empty.
        no_title = len(nodes) > 1 or (len(codes) == 1 and 2 * header.filled > len(header.cells))
        return any(code >= 0 for code in codes) or (no_title and UNKNOWN not in codes)


def _by_shape(rows: Sequence[Row]) -> Header:
    """The first row that is as wide as the table, unless it is a title above a row of names."""
    first = position = _first_wide(rows)
    for below in range(first + 1, min(first + MOST_TITLES, len(rows) - 2)):
        if not _is_title(rows[below - 1], rows[below]):
            break
        if (
            _name_likeness(rows[below], rows[below + 1 :])
            and rows[below].filled >= rows[first].filled
        ):
            position = below
            break
    following = rows[position + 1 :]
    has_rival = len(following) > 5 and _name_likeness(following[0], following[1:]) > 1
    return Header(position, 0, following[0] if has_rival else None)


def _first_wide(rows: Sequence[Row]) -> int:
    plain = [row for row in rows if not _COMMENT.match(row.cells[0])] or rows
    fullest = max(row.filled for row in plain)
    # Not the widest row, or one with a note or a stray separator would be taken for the header.
    width = sorted(min(len(row.cells), fullest) for row in plain)[(len(plain) - 1) * 3 // 4]
    has_index = any(row.cells[0].strip() for row in plain[len(plain) // 2 :])
    for row in plain:
        # pandas leaves the name of its index empty.
        filled = row.filled + (has_index and not row.cells[0].strip())
        if len(row.cells) >= width and 2 * filled > fullest:
            return rows.index(row)
    return 0


def _is_title(row: Row, below: Row) -> bool:
    """Whether a row reads as a sentence, a date or a labelled fact, and not as names."""
    first, *rest = (cell for cell in row.cells if cell.strip())
    is_prose = len(first.split()) > 1
    if not rest:
        return is_prose and below.number > row.number + 1
    has_prose_comma = rest[0].startswith(" ") and not below.cells[-1].startswith(" ")
    has_figure = any(_DATE_OR_TIME.match(cell) or _is_number(cell) for cell in rest)
    return first.rstrip().endswith(":") or has_figure or (is_prose and has_prose_comma)


def _name_likeness(row: Row, below: Sequence[Row]) -> int:
    """0 if the row may well be a case, 1 if its cells are new words, 2 if that can be no chance."""
    over_numbers = over_words = 0
    for at, cell in enumerate(row.cells):
        if is_blank(cell):
            continue
        column = [folded(it.cells[at]) for it in below if at < len(it.cells)]
        column = [text for text in column if not is_blank(text)]
        if _is_number(cell) or folded(cell) in column:
            return 0
        numbers = sum(map(_is_number, column))
        over_numbers += numbers > 1 and numbers >= 0.9 * len(column)
        over_words += 0 < 2 * len(set(column)) <= len(column)
    if over_numbers or (over_words > 1 and len(below) >= 20):
        return 2
    return min(over_words, 1)


def _is_number(cell: str) -> bool:
    return parse_number(cell.rstrip("% "), ".") is not None
