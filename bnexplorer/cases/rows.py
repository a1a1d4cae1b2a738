"""A table with what its file said about it: where each row is, and how its cells are meant."""

import json
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from ..engine.text.numerals import Mark
from ..formats import FormatWarning

Place = Callable[[int], str]
"""Says where a row is, as its user would look for it."""

_METADATA_KEY = b"bnexplorer"


@dataclass(frozen=True)
class Conventions:
    """decimal: the mark that the user named.
    points: "decimal" in a workbook or from Netica; "doubtful" beside semicolons.
    blank: more cells that mean missing.
    by_position: #0 is the first state whatever the states' names, as in Netica's files.
    states: by column, those that the file declares.
    rows_are_cases: the format or the user has said that no row is a total.
    """

    decimal: Mark | None = None
    points: Literal["", "decimal", "doubtful"] = ""
    blank: Sequence[str] = ()
    by_position: bool = False
    states: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rows_are_cases: bool = False

    def attached_to(self, table: Any) -> Any:
        """An Arrow table that carries them."""
        return table.replace_schema_metadata({_METADATA_KEY: json.dumps(asdict(self))})

    @classmethod
    def of(cls, table: Any) -> "Conventions":
        metadata = getattr(getattr(table, "schema", None), "metadata", None)
        stored = metadata.get(_METADATA_KEY) if isinstance(metadata, dict) else None
        return cls(**json.loads(stored)) if stored else cls()


USUAL = Conventions()


def warn_of(doubts: Iterable[str]) -> None:
    """How a library call reports what it has had to decide."""
    for doubt in doubts:
        warnings.warn(doubt, FormatWarning, stacklevel=4)


def counted_from_zero(row: int) -> str:
    return f"Row {row} (counting from 0)"


def joined_places(chunks: Sequence[tuple[int, Place]]) -> Place:
    """For chunks of these lengths, laid end to end."""
    firsts = [0, *accumulate(rows for rows, _ in chunks)][:-1]

    def place(row: int) -> str:
        at = bisect_right(firsts, row) - 1
        return chunks[at][1](row - firsts[at])

    return place


class Rows(NamedTuple):
    """cells: a pandas, Polars or Arrow frame, or a mapping of columns."""

    cells: Any
    place: Place = counted_from_zero
    conventions: Conventions = USUAL
