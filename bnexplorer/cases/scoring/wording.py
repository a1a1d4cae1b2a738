"""A summary in words."""

from collections.abc import Collection

from ...engine.phrases import counted, listed
from ..files import Reading
from ..matching.nodes import ColumnMatch
from .streaming import Summary

NAMES_SHOWN = 50


def describe(summary: Summary) -> list[str]:
    method = "exactly" if summary.exact else "by loopy BP, so the results are approximate"
    unknown = [f"{column} ({count:,})" for column, count in summary.unknown_cells.items()]
    numbered = [name for name in summary.added_columns if name.rpartition(" (")[2][:-1].isdigit()]
    lines = [
        f"Scored {counted(summary.rows, 'row')} {method}.",
        *describe_columns(summary.columns),
        *describe_reading(summary.reading),
        _if_any("Impossible, and so without probabilities: {}.", summary.impossible, "row"),
        _if_any("Not settled, and so without probabilities: {}.", summary.unsettled, "row"),
        summary.first_without_findings
        and f"Scored without any finding: {counted(summary.without_findings, 'row')}. "
        f"See {summary.first_without_findings}.",
        _listed("Columns in which cells that name no state were taken as missing", unknown),
        _listed("Results renamed, as the table has such columns", numbered),
    ]
    return [line for line in lines if line]


def describe_columns(match: ColumnMatch) -> list[str]:
    used = [
        node if column == node else f"{column} (as {node})" for node, column in match.used.items()
    ]
    renames = [f"{column} to {node}" for column, node in match.near_misses.items()]
    lines = [
        _listed("Columns used", used) or "Columns used: none.",
        _listed("Columns of targets, not used as evidence", list(match.withheld.values())),
        _listed("Columns ignored", [name.strip() or "(no name)" for name in match.ignored]),
        _listed("Nodes absent from the table", match.absent),
        _listed("Ignored columns that may be nodes; rename them to use them", renames),
    ]
    return [line for line in lines if line]


def describe_reading(reading: Reading) -> list[str]:
    lines = [
        reading.sheet and f"Read the sheet {reading.sheet!r}, and no other.",
        reading.encoding and f"Read the text as {reading.encoding}.",
        _if_any("Skipped {} above the header.", reading.lines_above_header, "line"),
        _if_any("Skipped {}.", reading.empty_lines, "empty line"),
    ]
    return [line for line in lines if line]


def _if_any(sentence: str, count: int, noun: str) -> str:
    return sentence.format(counted(count, noun)) if count else ""


def _listed(title: str, names: Collection[object]) -> str:
    shown = listed([str(name) for name in names], NAMES_SHOWN)
    return f"{title} ({len(names):,}): {shown}." if names else ""
