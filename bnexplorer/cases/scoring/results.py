"""Add result columns to a table, keeping its kind."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import MISSING, Floats, Ints
from ...engine.batch import Scores
from ...engine.network import Network
from ..columns import as_narwhals, is_arrow, is_instance
from ..names import distinct_names


def with_results(table: Any, network: Network, scores: Scores) -> Any:
    """A new table: the given columns, then the results. What has no answer is null."""
    if isinstance(table, Mapping):
        return {
            **table,
            **{
                name: column.as_objects() if isinstance(column, Labels) else column
                for name, column in result_columns(network, scores, table).items()
            },
        }
    if is_arrow(table):
        return _arrow_with_results(table, network, scores)
    if is_instance(table, "pandas", "DataFrame"):
        return _pandas_with_results(table, network, scores)

    import narwhals

    frame = as_narwhals(table)
    series = partial(narwhals.new_series, backend=frame.implementation)
    return frame.with_columns(
        series(name, column.as_objects().tolist(), narwhals.String)
        if isinstance(column, Labels)
        else series(name, column).fill_nan(None)
        for name, column in result_columns(network, scores, frame.columns).items()
    ).to_native()


def _pandas_with_results(frame: Any, network: Network, scores: Scores) -> Any:
    """Adding columns one at a time, as narwhals does, is slow in pandas and draws its warning."""
    import pandas as pd

    added = {
        name: pd.array(column.as_objects(), "string") if isinstance(column, Labels) else column
        for name, column in result_columns(network, scores, frame.columns).items()
    }
    return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def _arrow_with_results(table: Any, network: Network, scores: Scores) -> Any:
    import pyarrow as pa

    from ..arrow import labels, numbers

    added = {
        name: labels(*column) if isinstance(column, Labels) else numbers(column, ~np.isnan(column))
        for name, column in result_columns(network, scores, table.column_names).items()
    }
    fields = [*table.schema, *(pa.field(name, column.type) for name, column in added.items())]
    return type(table).from_arrays(
        [*table.columns, *added.values()], schema=pa.schema(fields, table.schema.metadata)
    )


class Labels(NamedTuple):
    """A column of text: `names[code]` for each row, and nothing where the code is -1."""

    names: tuple[str, ...]
    codes: Ints

    def as_objects(self) -> Any:
        return np.array([*self.names, None], dtype=object)[self.codes]


def result_columns(
    network: Network, scores: Scores, taken: Iterable[Any] = ()
) -> dict[str, Floats | Labels]:
    """P(NODE=STATE)... and best(NODE) for each target, then log_evidence and status.

    A name that is `taken` by the table's own columns gets a number.
    """
    unanswered = scores.impossible | scores.unsettled
    columns: list[tuple[str, Floats | Labels]] = []
    for target, probabilities in scores.items():
        states = network[target].states
        columns += zip([f"P({target}={state})" for state in states], probabilities.T, strict=True)
        best = np.where(unanswered, MISSING, probabilities.argmax(axis=1))
        columns.append((f"best({target})", Labels(states, best)))
    if scores.log_evidence is None:
        answered, log_evidence = "approximate", np.where(scores.impossible, -np.inf, np.nan)
    else:
        answered, log_evidence = "ok", scores.log_evidence
    status = Labels((answered, "impossible", "unsettled"), scores.impossible + 2 * scores.unsettled)
    columns += [("log_evidence", log_evidence), ("status", status)]
    names = distinct_names([name for name, _ in columns], taken)
    return {name: column for name, (_, column) in zip(names, columns, strict=True)}
