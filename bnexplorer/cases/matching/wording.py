"""How a table's columns and cells were taken, in words."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from ...engine.text.phrases import counted, listed
from .cases import Matched
from .nodes import ColumnMatch
from .tables import CellReader

NAMES_SHOWN = 50


@dataclass(frozen=True)
class Blanked:
    """marked: the cells that held one of the `marks`. unknown: by column, those of no state."""

    marked: int = 0
    marks: tuple[str, ...] = ()
    unknown: Counter[str] = field(default_factory=Counter)

    @classmethod
    def by(cls, reader: CellReader) -> "Blanked":
        return cls(reader.marked, tuple(reader.blanks.met), reader.unknown.copy())

    def __add__(self, other: "Blanked") -> "Blanked":
        marks = tuple(dict.fromkeys(self.marks + other.marks))
        return Blanked(self.marked + other.marked, marks, self.unknown + other.unknown)

    def describe(self) -> list[str]:
        marks = listed([repr(mark) for mark in self.marks])
        unknown = [f"{column} ({count:,})" for column, count in self.unknown.items()]
        lines = [
            self.marked and f"Took {marks} as blank, in {counted(self.marked, 'cell')}.",
            named("Columns in which cells that name no state were taken as missing", unknown),
        ]
        return [line for line in lines if line]


def describe_matched(cases: Matched) -> list[str]:
    """The weights, the numbers and the blanks."""
    lines = []
    if cases.weights is not None:
        rows, total = counted(cases.seen.rows, "row"), counted(cases.seen.cases, "case")
        lines.append(f"The column {cases.weights!r} is the weight: {total} in {rows}.")
    if cases.reader:
        lines += [*cases.reader.decimals.describe(), *Blanked.by(cases.reader).describe()]
    return lines


def describe_columns(match: ColumnMatch, weights: str | None = None) -> list[str]:
    used = [
        node if column == node else f"{column} (as {node})" for node, column in match.used.items()
    ]
    ignored = [name.strip() or "(no name)" for name in match.ignored if name != weights]
    renames = [f"{column} to {node}" for column, node in match.near_misses.items()]
    lines = [
        named("Columns used", used) or "Columns used: none.",
        named("Columns of targets, not used as evidence", list(match.withheld.values())),
        named("Columns ignored", ignored),
        named("Nodes absent from the table", match.absent),
        named("Ignored columns that may be nodes; rename them to use them", renames),
    ]
    return [line for line in lines if line]


def named(title: str, names: Collection[object]) -> str:
    shown = listed([str(name) for name in names], NAMES_SHOWN)
    return f"{title} ({len(names):,}): {shown}." if names else ""
