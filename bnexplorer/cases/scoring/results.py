"""Scores as columns, added to a table of any kind."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import MISSING, Floats, Ints
from ...engine.batch import Scores
from ...engine.model.moments import has_mean, moments
from ...engine.model.network import Network
from ..columns import as_narwhals, columns_of, holds_text, is_arrow, is_instance
from ..matching.nodes import match_columns
from ..names import distinct_names

_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Labels(NamedTuple):
    """A column of `values[code]` for each row, and nothing where the code is -1."""

    values: tuple[str, ...] | tuple[int, ...] | tuple[bool, ...]
    codes: Ints

    @property
    def kind(self) -> type:
        return type(self.values[0])

    def as_objects(self) -> Any:
        return np.array([*self.values, None], dtype=object)[self.codes]


Results = dict[str, Floats | Labels]


def with_results(table: Any, network: Network, scores: Scores, typed: bool = True) -> Any:
    """A new table: the given columns, then the results. What has no answer is null.

    If `typed`, whole-number and boolean labels are not text, unless the target's own column is.
    """
    as_text = _targets_in_text(table, network, scores) if typed else list(scores)
    return with_columns(table, _result_columns(network, scores, as_text))


def with_columns(table: Any, columns: Sequence[tuple[str, Floats | Labels]]) -> Any:
    """A name that the table has already gets a number."""
    taken = list(table.column_names if is_arrow(table) else getattr(table, "columns", table))
    names = distinct_names([name for name, _ in columns], taken)
    results = {name: column for name, (_, column) in zip(names, columns, strict=True)}
    if isinstance(table, Mapping):
        added = {k: it.as_objects() if isinstance(it, Labels) else it for k, it in results.items()}
        return {**table, **added}
    if is_arrow(table):
        return _added_in_arrow(table, results)
    if is_instance(table, "pandas", "DataFrame"):
        return _added_in_pandas(table, results)
    return _added_in_narwhals(table, results)


def _result_columns(
    network: Network, scores: Scores, as_text: list[str]
) -> list[tuple[str, Floats | Labels]]:
    """P(NODE=STATE)..., best(NODE), any mean and sd by target; then log_evidence and status."""
    unanswered = scores.impossible | scores.unsettled
    columns: list[tuple[str, Floats | Labels]] = []
    for target, probabilities in scores.items():
        states = network[target].states
        columns += zip([f"P({target}={state})" for state in states], probabilities.T, strict=True)
        best = np.where(unanswered, MISSING, probabilities.argmax(axis=1))
        labels = states if target in as_text else _in_own_type(states)
        columns.append((f"best({target})", Labels(labels, best)))
        if has_mean(network[target]):
            names = f"mean({target})", f"sd({target})"
            columns += zip(names, moments(network[target], probabilities), strict=True)
    log_evidence = scores.log_evidence
    if log_evidence is None:
        log_evidence = np.where(scores.impossible, -np.inf, np.nan)
    answered = "approximate" if scores.approximate else "ok"
    status = Labels((answered, "impossible", "unsettled"), scores.impossible + 2 * scores.unsettled)
    return [*columns, ("log_evidence", log_evidence), ("status", status)]


def _in_own_type(states: tuple[str, ...]) -> Any:
    """
    >>> _in_own_type(("2", "10")), _in_own_type(("FALSE", "TRUE")), _in_own_type(("01", "02"))
    ((2, 10), (False, True), ('01', '02'))
    """
    if all(map(_WHOLE.fullmatch, states)):
        return tuple(map(int, states))
    if sorted(state.casefold() for state in states) == ["false", "true"]:
        return tuple(state.casefold() == "true" for state in states)
    return states


def _targets_in_text(table: Any, network: Network, scores: Scores) -> list[str]:
    """So that the best label can be compared with the true one."""
    typed = [name for name, states in scores.states.items() if _in_own_type(states) is not states]
    if not typed or not (columns := columns_of(table)).by_name:
        return []
    used = match_columns(network, columns.by_name).used
    own = {name: columns.by_name[used[name]] for name in typed if name in used}
    return [name for name, column in own.items() if holds_text(columns, column)]


def _added_in_narwhals(table: Any, results: Results) -> Any:
    import narwhals

    frame = as_narwhals(table)
    series = partial(narwhals.new_series, backend=frame.implementation)
    kinds: dict[type, Any] = {str: narwhals.String, int: narwhals.Int64, bool: narwhals.Boolean}
    return frame.with_columns(
        series(name, column.as_objects().tolist(), kinds[column.kind])
        if isinstance(column, Labels)
        else series(name, column).fill_nan(None)
        for name, column in results.items()
    ).to_native()


def _added_in_pandas(frame: Any, results: Results) -> Any:
    """Adding columns one at a time, as narwhals does, is slow in pandas and draws its warning."""
    import pandas as pd

    kinds = {str: "string", int: "Int64", bool: "boolean"}
    added = {
        name: pd.array(it.as_objects(), kinds[it.kind]) if isinstance(it, Labels) else it
        for name, it in results.items()
    }
    return pd.concat([frame, pd.DataFrame(added, index=frame.index)], axis=1)


def _added_in_arrow(table: Any, results: Results) -> Any:
    import pyarrow as pa

    from ..arrow import labels, numbers

    kinds = {str: pa.string(), int: pa.int64(), bool: pa.bool_()}
    added = {
        name: labels([*map(str, it.values)], it.codes).cast(kinds[it.kind])
        if isinstance(it, Labels)
        else numbers(it, ~np.isnan(it))
        for name, it in results.items()
    }
    fields = [*table.schema, *(pa.field(name, column.type) for name, column in added.items())]
    return type(table).from_arrays(
        [*table.columns, *added.values()], schema=pa.schema(fields, table.schema.metadata)
    )
