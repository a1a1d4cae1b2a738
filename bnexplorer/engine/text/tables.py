"""Working that a reader can follow: sentences and tables, for a page, a terminal or a notebook."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

MOST_PRINTED = 64

Label = Callable[[str], str]
"""From a node's name to what the reader knows it by."""


class Table(NamedTuple):
    """Rows are made when they are asked for, so a table of a million costs nothing.

    keys: how many columns hold names, before those with numbers.
    marked: the row that matters. folded: whether it can wait until the reader opens it.
    """

    title: str
    headings: Sequence[str]
    length: int
    row: Callable[[int], Sequence[str]]
    keys: int = 1
    marked: int | None = None
    folded: bool = False

    def lines(self, most: int = MOST_PRINTED) -> list[str]:
        rows = [self.headings, *map(self.row, range(min(self.length, most)))]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        more = [f"  and {self.length - most:,} more rows"] * (self.length > most)
        return [self.title, *lines, *more]


Working = list[str | Table]


def table_of(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Table:
    return Table(title, headings, len(rows), rows.__getitem__)
