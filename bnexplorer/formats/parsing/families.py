"""What every format asks of the nodes that a file declares, before their tables are read."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from ...engine.arrays import Bools, Floats
from ...engine.errors import FormatError
from ...engine.model.scales import Scale, between_levels, parse_edge
from ...engine.oversight import check_in
from .. import limits

States = tuple[str, ...]

Whereabouts = Any
"""Whatever a reader can turn into a line number. Only an error pays for counting lines."""

Complaint = Callable[[str, Whereabouts], FormatError]
ROW_TOLERANCE = 0.03
"""Files hold rounded numbers, so rows are scaled. One further from 1 than this is a mistake."""


def at_line(line: int, cause: str) -> FormatError:
    return FormatError(f"Line {line}: {cause}.")


def unsupported(name: str, kind: str) -> str:
    """The cause for refusing a node, such as one of the kind "a continuous node"."""
    return f"{name!r} is {kind}. Only discrete chance, decision and utility nodes can be read"


_BYTES_TO_READ_AN_ENTRY = 48


class Census:
    """Checks each family's members and size, so that no table is allocated past the limits."""

    def __init__(self, states: Mapping[str, States], error: Complaint) -> None:
        self._states = states
        self._error = error
        self._entries = 0

    def shape(self, name: str, parents: Sequence[str], place: Whereabouts) -> list[int]:
        """The number of states of the node, then of each parent."""
        states = self._states
        try:
            shape = [len(states[name]), *[len(states[parent]) for parent in parents]]
        except KeyError as error:
            cause = f"The table of {name!r} names {error.args[0]!r}, which is not a variable"
            raise self._error(cause, place) from None
        if len(parents) > limits.MAX_PARENTS:
            cause = f"{name!r} has {len(parents)} parents, over the limit of {limits.MAX_PARENTS}"
            raise self._error(cause, place)
        if len(parents) > 1 and len(set(parents)) < len(parents):
            raise self._error(f"{name!r} names the parent {_repeated(parents)!r} twice", place)
        self._entries += prod(shape)
        if self._entries > limits.MAX_ENTRIES:
            raise self._error(
                f"With {name!r} the tables have {self._entries:,} entries, "
                f"over the limit of {limits.MAX_ENTRIES:,}",
                place,
            )
        check_in(_BYTES_TO_READ_AN_ENTRY * self._entries)
        return shape


def states_fault(name: str, states: States) -> str | None:
    if not states:
        return f"The variable {name!r} has no states"
    if len(set(states)) < len(states):
        return f"The variable {name!r} names the state {_repeated(states)!r} twice"
    return None


def numbering_fault(name: str, count: int) -> str | None:
    """`count` is that of the numbered states so far, this node's included."""
    if count <= limits.MAX_NUMBERED_STATES:
        return None
    return f"With {name!r} the unnamed states are over the limit of {limits.MAX_NUMBERED_STATES:,}"


@lru_cache(maxsize=64)
def numbered(count: int) -> States:
    return tuple(map(str, range(count)))


def filled(labels: Sequence[str], stand_ins: Sequence[str] = ()) -> States:
    """States whose blank labels take the stand-ins, if those fit, and otherwise their numbers.

    >>> filled(["low", ""], ["0 to 5", "5 to 9"]), filled(["1", ""])
    (('low', '5 to 9'), ('1', '#1'))
    """
    if all(labels):
        return tuple(labels)
    for names in stand_ins, numbered(len(labels)):
        if len(names) == len(labels):
            states = tuple(label or name for label, name in zip(labels, names, strict=True))
            if len(set(states)) == len(states):
                return states
    return tuple(label or f"#{number}" for number, label in enumerate(labels))


def intervals(edges: Sequence[str]) -> list[str]:
    return [f"{edges[at]} to {high}" for at, high in enumerate(edges[1:])]


def levels_details(words: Sequence[str], states: int, are_edges: bool) -> dict[str, Any]:
    """For `Node`, the numbers that a file gives its states; nothing if they do not fit them."""
    levels = [parse_edge(word) for word in words]
    if len(levels) != states + are_edges or None in levels:
        return {}
    numbers = np.array(levels, dtype=float)
    if not are_edges:
        return {"values": tuple(levels)} if np.isfinite(numbers).all() else {}
    found = between_levels(numbers.tolist())
    is_sound = not Scale(found).overlaps and not any(it.is_empty for it in found)
    return {"intervals": found} if is_sound else {}


def _repeated(names: Sequence[str]) -> str:
    return Counter(names).most_common(1)[0][0]


def far_from_one(totals: Floats) -> Bools:
    """Which rows, given their sums, are beyond rounding."""
    return abs(totals - 1) > ROW_TOLERANCE + 1e-12  # in floats, 1.03 - 1 is over 0.03


def wrong_sum(row: str, total: float) -> str:
    return f"{row} sums to {total:.6g}, which is more than {ROW_TOLERANCE:.0%} from 1"


def row_name(row: int, parents: Sequence[tuple[str, Sequence[str]]]) -> str:
    """Rows are numbered with the last parent fastest.

    >>> row_name(1, [("rain", ["no", "yes"]), ("hose", ["off", "on"])])
    'the row for rain = no, hose = on'
    """
    if not parents:
        return "the only row"
    numbers = np.unravel_index(row, [len(states) for _, states in parents])
    pairs = zip(parents, numbers, strict=True)
    return f"the row for {', '.join(f'{name} = {states[int(i)]}' for (name, states), i in pairs)}"
