"""Numbers to and from text. Runs of them are handed to NumPy whole."""

import re
from collections.abc import Iterable, Sequence
from math import isfinite

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.errors import FormatError
from ...engine.model.node import Node

_SEPARATORS = ",;\n"
_END_OF_RUN = " nan "
_LONG_EXPONENT = re.compile(r"-\d\d\d")
_MANY_ZEROS = "0" * 200
_NONZERO = re.compile(r"[+-]?[0.]*+[1-9]")


def parse_runs(runs: Sequence[str]) -> tuple[Floats, Ints] | None:
    """All the numbers of the runs, end to end, and how many each run holds.

    None if `fault` would object to any word.

    >>> values, lengths = parse_runs(["0.2, 0.8;", "1 0 0"])
    >>> values.tolist(), lengths.tolist()
    ([0.2, 0.8, 1.0, 0.0, 0.0], [2, 3])
    """
    text = _spaced(_END_OF_RUN.join([*runs, ""]))
    try:
        values = np.loadtxt([text], comments=None, ndmin=1) if runs else np.empty(0)
    except ValueError:
        return None
    is_end = np.isnan(values)
    ends = is_end.nonzero()[0]
    values = values[~is_end]
    if len(ends) != len(runs) or not 0 <= values.min(initial=0) <= values.max(initial=0) < np.inf:
        return None
    if (_LONG_EXPONENT.search(text) or _MANY_ZEROS in text) and any(map(fault, runs)):
        return None
    lengths = ends.copy()
    lengths[1:] -= ends[:-1] + 1
    return values, lengths


def fault(run: str) -> str | None:
    """Why a run is not all finite numbers of zero or more, if it is not."""
    for word in _spaced(run).split():
        try:
            value = float(word) if word.isascii() and "_" not in word else np.nan
        except ValueError:
            value = np.nan
        if not abs(value) < np.inf:
            return f"{word[:40]!r} is not a finite number"
        if value < 0:
            return f"{word[:40]} is negative"
        if value == 0 and _NONZERO.match(word):
            return f"{word[:40]} is below the limit of 5e-324, and would turn into zero"
    return None


def first_faulty_word(run: str) -> int:
    return next(number for number, word in enumerate(_spaced(run).split()) if fault(word))


def point(parts: Iterable[str]) -> tuple[float, float] | None:
    """The position that some text spells, if it does. pgmpy writes "None".

    >>> point(["(3, -4.5)"]), point(["3", "4"]), point(["None"])
    ((3.0, -4.5), (3.0, 4.0), None)
    """
    try:
        x, y = map(float, " ".join(parts).strip("() \t\n").replace(",", " ").split())
    except ValueError:
        return None
    return (x, y) if isfinite(x) and isfinite(y) else None


def refuse_underflow(nodes: Iterable[Node], target: str) -> None:
    for node in nodes:
        if node.underflows:
            raise FormatError(
                f"Node {node.name!r} has a probability below 1e-308, "
                f"which {target} would turn into zero."
            )


def written_rows(node: Node) -> list[str]:
    """Every digit of each row, with the last parent fastest."""
    rows = node.table.reshape(len(node.states), -1).T.tolist()
    return [" ".join(map(repr, row)) for row in rows]


def nested(numbers: Floats, separator: str = " ") -> str:
    """With a pair of brackets for each axis, and every digit."""
    groups = [*map(repr, numbers.ravel().tolist())]
    for depth, size in enumerate(reversed(numbers.shape)):
        between = f"{separator.strip()}\n    " if depth else separator
        groups = [f"({between.join(groups[at : at + size])})" for at in range(0, len(groups), size)]
    return groups[0]


def _spaced(text: str) -> str:
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    return text
