"""Which column, if any, says how many cases each row stands for."""

import re
from collections.abc import Callable, Iterable, Mapping
from math import prod
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.errors import InvalidArgument, Remedy
from ...engine.smoothing import MAX_WEIGHT
from ..rows import Place

NETICA, R = "numcases", "Freq"

_COUNTS = re.compile(
    r"#|n|counts?|freqs?|frequenc(y|ies)|(n|no|num|number)?(of)?(cases|obs|rows|records)|"
    r"(row|case)counts?|tally|occurrences|proportion|anzahl|häufigkeit|effectifs?|frecuencia|"
    r"(sample|sampling|case|row|survey|obs|[afp])(weights?|wg?t)|fnlwgt|wgt"
)
_WEIGHTS = re.compile(r"weights?|wts?|w|gewicht|poids|peso")
_PERHAPS_COUNTS = re.compile(r".*(count|freq|total|number|weight).*|size|num|qty|sum|len|0")


def is_netica_weight(column: Any) -> bool:
    return str(column).strip().casefold() == NETICA


def candidates(columns: Iterable[Any]) -> list[Any]:
    patterns = _COUNTS, _WEIGHTS, _PERHAPS_COUNTS
    return [it for it in columns if any(p.fullmatch(_letters(it)) for p in patterns)]


def unnamed_weights(numbers: Mapping[Any, Floats], others: Callable[[Any], Ints]) -> Any:
    """The column that is the weight beyond doubt, if any. One that only may be raises.

    numbers: the columns to consider. others: for one, the states of the rest as (columns, rows).
    """
    for name in filter(is_netica_weight, numbers):
        return name
    for name, values in numbers.items():
        filled = values[~np.isnan(values)]
        if len(filled) <= 0.9 * len(values) or filled.min() < 0 or (filled == 1).all():
            continue
        letters, whole = _letters(name), not (filled % 1).any()
        if name == R and whole:
            return name
        if whole and len(filled) > 2 and (np.diff(filled) == 1).all():  # it numbers the rows
            continue
        is_scaled = not whole and (abs(filled.mean() - 1) < 0.25 or abs(filled.sum() - 1) < 0.01)
        if _COUNTS.fullmatch(letters) or (_WEIGHTS.fullmatch(letters) and is_scaled):
            raise _question(name)
        if candidates([name]) and (whole or _WEIGHTS.fullmatch(letters)):
            if _coverage(others(name)) >= 0.5:
                raise _question(name)
        elif whole and filled.mean() >= 5 and _coverage(rest := others(name)) == 1 < len(rest):
            raise _question(name)
    return None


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


def _coverage(states: Ints) -> float:
    """The share of all combinations that the rows list; 0 if they repeat one, as cases do."""
    states = states[states.max(axis=1, initial=-1) > states.min(axis=1, initial=2**7 - 1)]
    if not len(states):
        return 0
    sizes, rows = [len(np.unique(column)) for column in states], states.shape[1]
    if rows > prod(sizes) or (len(sizes) > 1 and max(sizes) == rows):
        return 0
    return rows / prod(sizes) if np.unique(states, axis=1).shape[1] == rows else 0


def _letters(column: Any) -> str:
    return re.sub(r"[\s_.-]", "", str(column)).casefold()


def _question(column: Any) -> InvalidArgument:
    return InvalidArgument(
        f"The column {column!r} may say how many cases each row stands for."
    ).advising(Remedy("weights", column, "if it does"), Remedy("weights", False, "if it does not"))
