"""Sensitivities as tables, for the page, the command line and the report."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO
from math import isnan

from ..engine.analysis.influence import Prospect
from ..engine.analysis.slopes import EntryChange, TableEntry
from ..engine.text.figures import percent, probability, rough, utility
from ..engine.text.tables import Label, Table, table_of
from ..formats.spreadsheets import marked


def findings_table(found: Mapping[str, Prospect], state: str, label: Label) -> Table:
    """Of the nodes that tell anything."""
    telling = {name: it for name, it in found.items() if it.information}
    has_variance = any(not isnan(it.variance_reduction) for it in telling.values())
    rows = [
        [
            *(label(name), rough(it.information)),
            *([utility(it.variance_reduction, 3)] if has_variance else []),
            *(percent(it.lowest[state]), percent(it.highest[state])),
        ]
        for name, it in telling.items()
    ]
    headings = ["node", "bits", *["variance reduction"] * has_variance, "least", "greatest"]
    return table_of("Sensitivity to findings", headings, rows)


def entries_table(entries: Sequence[TableEntry], label: Label) -> Table:
    rows = [[entry_words(it, label), probability(it.value), utility(it.slope, 3)] for it in entries]
    return table_of("Sensitivity to table entries", ["entry", "value", "slope"], rows)


def entry_words(entry: TableEntry, label: Label) -> str:
    given = {label(name): state for name, state in entry.given.items()}
    return str(
        entry._replace(
            node=label(entry.node), given=given if len(given) == len(entry.given) else entry.given
        )
    )


def change_words(change: EntryChange | None, goal: float, label: Label) -> str:
    if change is None:
        return f"No change to one entry makes it {percent(goal)}."
    before, after = (f"{it:.6g}" for it in (change.entry.value, change.value))
    return (
        f"For {percent(goal)}, change {entry_words(change.entry, label)} from {before} to {after}."
    )


def findings_csv(found: Mapping[str, Prospect], states: Sequence[str]) -> str:
    ends = [f"{end}({state})" for state in states for end in ("least", "greatest")]
    rows = (
        [name, it.information, it.variance_reduction, it.belief_variance]
        + [end[state] for state in states for end in (it.lowest, it.highest)]
        for name, it in found.items()
    )
    return _as_csv(
        ["node", "mutual_information", "variance_reduction", "belief_variance", *ends], rows
    )


def entries_csv(entries: Iterable[TableEntry]) -> str:
    rows = (
        [it.node, it.state, ", ".join(map(" = ".join, it.given.items())), it.value, it.slope]
        for it in entries
    )
    return _as_csv(["node", "state", "given", "value", "slope"], rows)


def _as_csv(headings: list[str], rows: Iterable[Sequence[object]]) -> str:
    writer = csv.writer(text := StringIO(), lineterminator="\n")
    for row in headings, *rows:
        writer.writerow(marked(it) if isinstance(it, str) else it if it == it else "" for it in row)
    return text.getvalue()
