"""A summary in words."""

from ...engine.text.phrases import counted
from ..matching.wording import describe_columns, named
from .streaming import Summary


def describe(summary: Summary) -> list[str]:
    method = "by loopy BP, so the results are approximate" if summary.approximate else "exactly"
    numbered = [name for name in summary.added_columns if name.rpartition(" (")[2][:-1].isdigit()]
    lines = [
        f"Scored {counted(summary.rows, 'row')} {method}.",
        *describe_columns(summary.columns),
        *summary.reading.describe(),
        *summary.decimals,
        _if_any("Impossible, and so without probabilities: {}.", summary.impossible),
        _if_any("Not settled, and so without probabilities: {}.", summary.unsettled),
        summary.first_without_findings
        and f"Scored without any finding: {counted(summary.without_findings, 'row')}. "
        f"See {summary.first_without_findings}.",
        *summary.blanked.describe(),
        named("Results renamed, as the table has such columns", numbered),
    ]
    return [line for line in lines if line]


def _if_any(sentence: str, rows: int) -> str:
    return sentence.format(counted(rows, "row")) if rows else ""
