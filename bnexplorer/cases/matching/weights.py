"""Which column, if any, says how many cases each row stands for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.errors import FormatError, InvalidArgument, Remedy
from ...engine.smoothing import MAX_WEIGHT
from ..rows import Place

SMALLEST_TOTAL = 10
NETICA, R = "numcases", "Freq"

_COUNTS = re.compile(
    r"#|n|counts?|freqs?|frequenc(y|ies)|(n|no|num|number)?(of)?(cases|obs|rows|records)|"
    r"(row|case)counts?|tally|occurrences|proportion|anzahl|häufigkeit|effectifs?|frecuencia|"
    r"(sample|sampling|case|row|survey|obs|[afp])(weights?|wg?t)|fnlwgt|wgt"
)
_WEIGHTS = re.compile(r"weights?|wts?|w|gewicht|poids|peso")
_PERHAPS_COUNTS = re.compile(
    r".*(count|freq|total|number|weight|people|persons|patients|individuals|respondents).*|"
    r"size|num|qty|sum|len|0|p|prob|probability|share"
)
_SURELY_NO_ID = re.compile(r".*(count|freq|weight).*")

MOST_CROSSED = 10_000
"""Rows of a table that may be a cross-tabulation whose counts have no telling name."""


def is_netica_weight(column: Any) -> bool:
    return str(column).strip().casefold() == NETICA


def candidates(columns: Iterable[Any]) -> list[Any]:
    patterns = _COUNTS, _WEIGHTS, _PERHAPS_COUNTS
    return [it for it in columns if any(p.fullmatch(_letters(it)) for p in patterns)]


def unnamed_weights(numbers: Mapping[Any, Floats], others: Callable[[Any], Sequence[Ints]]) -> Any:
    """The column that is the weight beyond doubt, if any. One that only may be raises.

    numbers: the columns to consider. others: for one, the states of each other column.
    """
    for name in filter(is_netica_weight, numbers):
        return name
    for name, values in numbers.items():
        filled = values[~np.isnan(values)]
        if 2 * len(filled) <= len(values) or filled.min() < 0 or np.isin(filled, (0, 1)).all():
            continue
        letters, whole = _letters(name), not (filled % 1).any()
        if name == R and whole and _is_crossed(others(name), least=0):
            return name
        numbers_rows = whole and len(filled) > 2 and (np.diff(np.sort(filled)) == 1).all()
        if numbers_rows and not _SURELY_NO_ID.fullmatch(letters) and len(filled) > 4:
            continue
        are_shares = not whole and abs(filled.sum() - 1) < 0.01
        is_scaled = are_shares or (not whole and abs(filled.mean() - 1) < 0.25)
        if _COUNTS.fullmatch(letters) or (_WEIGHTS.fullmatch(letters) and is_scaled):
            raise _question(name)
        if candidates([name]) and (whole or are_shares or _WEIGHTS.fullmatch(letters)):
            if _is_crossed(others(name), least=0.5):
                raise _question(name)
        elif whole and filled.mean() >= 5 and not numbers_rows:
            rest = [it for it in others(name) if it.min() < it.max()]
            if len(rest) > 1 and _is_crossed(rest, least=1):
                raise _question(name)
    return None


def doubts_of_choice(column: str | None, asked: Any) -> list[str]:
    """Of a column that is taken as the weights though nobody said so, and not by Netica's name."""
    if column is None or asked is not None or is_netica_weight(column):
        return []
    return [f"The column {column!r} is taken as the weights: how many cases each row stands for."]


def is_sum_of_rows(values: Floats, row: int) -> bool:
    """Of several that run up to it, or on from it."""
    return values[row] > SMALLEST_TOTAL and any(
        (np.isclose(run.cumsum(), values[row]) & (np.cumsum(run != 0) > 1)).any()
        for run in (values[:row][::-1], values[row + 1 :])
    )


def total_among_cases(place: str, rows: int) -> FormatError:
    return FormatError(
        f"{place}: This looks like a total of other rows, and not like a case. "
        f"Take out such rows, of which there are {rows:,}."
    ).advising(Remedy("skip_lines", None, "to say which lines are no cases", "read_table"))


def refuse_subtotals(weights: Floats, states: Ints, place: Place) -> None:
    """In a table of counts, rows with an empty label that each add up others are its margins."""
    gaps = np.flatnonzero((states[states.max(axis=1, initial=-1) >= 0] < 0).any(axis=0))
    if 1 < len(gaps) < MOST_CROSSED and all(is_sum_of_rows(weights, row) for row in gaps.tolist()):
        raise total_among_cases(place(int(gaps[0])), len(gaps))


def doubts_of_weights(nodes: Iterable[str]) -> list[str]:
    return [
        f"The column {name!r} is taken as a measurement, so each row counts as one case. If it "
        "says how many cases a row stands for, name it as the weights."
        for name in nodes
        if _WEIGHTS.fullmatch(_letters(name)) and len(name) > 1
    ]


def checked_weights(weights: Any, rows: int, place: Place, column: Any = None) -> Floats:
    try:
        values = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        values = np.empty((0, 0))
    if values.shape != (rows,):
        raise InvalidArgument(
            f"weights must be a column's name, or a number for each of {rows:,} rows."
        )
    for row in np.flatnonzero(~((values >= 0) & (values <= MAX_WEIGHT)))[:1].tolist():
        where = place(row) + ("" if column is None else f", column {column!r}")
        found = "blank or no number" if np.isnan(values[row]) else f"{values[row]:g}"
        raise InvalidArgument(
            f"{where}: A weight must be a number, 0 or more, but this is {found}."
        )
    if rows and not values.any():
        raise InvalidArgument("Every weight is 0, so there are no cases.")
    return values


def _is_crossed(columns: Sequence[Ints], least: float) -> bool:
    """Whether the rows list at least this share of all combinations, and none twice as cases do."""
    varied, sizes = [], list[int]()
    for column in columns:
        if (size := len(np.unique(column))) > 1:
            varied.append(column)
            sizes.append(size)
            if least * prod(sizes[:60]) > len(column):
                return False
    rows = len(varied[0]) if varied else 0
    if not varied or rows > prod(sizes) or (least and len(sizes) > 1 and max(sizes) == rows):
        return False
    return np.unique(np.array(varied), axis=1).shape[1] == rows


def _letters(column: Any) -> str:
    return re.sub(r"[\s_.-]", "", str(column)).casefold()


def _question(column: Any) -> InvalidArgument:
    return InvalidArgument(
        f"The column {column!r} may say how many cases each row stands for."
    ).advising(Remedy("weights", column, "if it does"), Remedy("weights", False, "if it does not"))
