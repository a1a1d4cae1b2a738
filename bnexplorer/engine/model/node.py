"""One variable with its states and its conditional probability table."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, log, log_sum_exp
from ..errors import InvalidNetwork, UnknownName, unknown_name
from ..smoothing import checked_counts
from ..text.numerals import Mark, is_ambiguous, is_code, parse_number
from .display import Displayed
from .noisy import NoisyMax
from .scales import Interval, Scale, between_levels, scale_of, spelled_interval

SMALLEST_NORMAL = float(np.finfo(float).tiny)
LOWEST_LOG = -1e6
"""Below this, sums of logs would lose the digits that ordinary probabilities need."""

_ROUNDING = 1e-14
_TYPED_ROUNDING = 0.011
_AS_IN_BOOKS = "For a row for each combination of parents, as books print it, use Node.from_rows."
_NO_DETAILS = {"title": "", "description": "", "arc_descriptions": ()} | dict.fromkeys(
    [
        "position",
        "default",
        "intervals",
        "values",
        "counts",
        "experience",
        "prior",
        "noisy",
        "_logs",
    ]
)


def scaled(weights: Floats, totals: Floats) -> Floats:
    """Weights over their totals. A row that sums to 1 keeps its digits when saved and loaded."""
    return weights / np.where(abs(totals - 1) < _ROUNDING, 1.0, totals)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Node(Displayed):
    """A discrete variable and P(variable | parents). Immutable.

    The table's axes are (own state, *parents). It is given as weights, which are normalised
    over the first axis. A node with a `default` takes that state whenever it is unobserved.
    `counts` are those that the table was learned from, and `prior` the table that it started as.
    `experience` is how many cases each row is worth. `noisy` has the parameters of a noisy-MAX.
    `arc_descriptions` pairs parents with words on their arcs.

    A number is a finding too where the states have `intervals` such as "[0, 2)", or `bins`, which
    are the edges between them, or `values`, or names that spell ranges.

    >>> Node("rain", ["no", "yes"], [4, 1]).table.tolist()
    [0.8, 0.2]
    """

    name: str
    states: tuple[str, ...]
    table: Floats
    parents: tuple[str, ...]
    title: str
    description: str
    position: tuple[float, float] | None
    default: str | None
    intervals: tuple[Interval | None, ...] | None
    values: tuple[float, ...] | None
    counts: Floats | None
    experience: Floats | None
    prior: Floats | None
    noisy: NoisyMax | None
    arc_descriptions: tuple[tuple[str, str], ...]
    _logs: Floats | None  # kept only where `table` cannot hold an entry as small as the true one

    def __init__(
        self,
        name: str,
        states: Iterable[object],
        table: ArrayLike,
        parents: Iterable[str] = (),
        *,
        title: str = "",
        description: str = "",
        position: tuple[float, float] | None = None,
        default: object = None,
        bins: Iterable[float] | None = None,
        intervals: Iterable[Interval | str | None] | None = None,
        values: Iterable[float] | None = None,
        counts: ArrayLike | None = None,
        experience: ArrayLike | None = None,
        prior: ArrayLike | None = None,
        noisy: Any = None,
        arc_descriptions: Any = (),
        _as_typed: bool = True,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise InvalidNetwork(f"A node's name must be text that is not empty, not {name!r}.")
        fields = vars(self)
        fields.update(
            name=name,
            states=distinct_names(name, "state", states),
            parents=distinct_names(name, "parent", parents),
            title=title,
            description=description,
            position=None if position is None else _point(name, position),
        )
        weights = _numbers(name, table)
        fields["table"], fields["_logs"] = self._normalised(weights)
        self.table.flags.writeable = False
        if _as_typed:
            self._refuse_rows(weights)
        if sum(it is not None for it in (bins, intervals, values)) > 1:
            raise InvalidNetwork(f"Node {name!r} takes only one of bins, intervals and values.")
        intervals = intervals if bins is None else self._between(bins)
        fields["intervals"] = None if intervals is None else self._intervals(intervals)
        fields["values"] = None if values is None else self._values(values)
        fields["counts"] = None if counts is None else self._counts(counts)
        fields["experience"] = None if experience is None else self._experience(experience)
        fields["prior"] = None if prior is None else self._normalised(self._counts(prior))[0]
        fields["noisy"] = None if noisy is None else self._noisy(noisy)
        words = dict(arc_descriptions)
        fields["arc_descriptions"] = tuple(
            (it, str(words[it])) for it in self.parents if words.get(it)
        )
        fields["default"] = None if default is None else self.states[self.index(default)]

    @classmethod
    def from_rows(
        cls,
        name: str,
        states: Iterable[object],
        rows: ArrayLike,
        parents: Iterable[str] = (),
        **details: Any,
    ) -> "Node":
        """From a row for each combination of the parents' states, the last parent fastest.

        Only a network knows how many states each parent has. Until the node is in one, a flat
        list of rows lies along the first parent's axis.

        >>> Node.from_rows("wet", ["no", "yes"], [[0.9, 0.1], [0.2, 0.8]], ["rain"]).table.tolist()
        [[0.9, 0.2], [0.1, 0.8]]
        """
        states = distinct_names(name, "state", states)
        parents = distinct_names(name, "parent", parents)
        table = np.moveaxis(np.atleast_2d(_numbers(name, rows)), -1, 0)
        if len(table) != len(states) or (not parents and table.size > len(states)):
            raise InvalidNetwork(
                f"Node {name!r} needs a row of {len(states)} numbers for each combination of its "
                f"parents' states, but the rows have shape {np.shape(rows)}."
            )
        if table.ndim == 2:
            table = table.reshape([len(states), -1, *[1] * len(parents)][: 1 + len(parents)])
        if _sums_along_last_axis(table.squeeze()):
            raise InvalidNetwork(
                f"Node {name!r}: the columns sum to 1 and the rows do not. For a table with a "
                "column for each combination of the parents' states, use Node itself."
            )
        return cls(name, states, table, parents, _as_typed=False, **details)

    @classmethod
    def from_log_table(
        cls,
        name: str,
        states: Iterable[object],
        log_table: ArrayLike,
        parents: Iterable[str] = (),
        *,
        _as_typed: bool = True,
        **details: Any,
    ) -> "Node":
        """A node whose weights are given as natural logs; -inf is zero."""
        logs = _numbers(name, log_table)
        # Weights of the same shape, zeros and faults let the constructor do all the checking.
        stand_in = np.where(np.isfinite(logs), 1.0, np.where(logs < 0, 0.0, logs))
        node = cls(name, states, stand_in, parents, _as_typed=False, **details)
        if _as_typed and logs.max() <= 0:
            node._refuse_rows(np.exp(logs))
        vars(node)["table"], vars(node)["_logs"] = node._from_logs(logs)
        node.table.flags.writeable = False
        return node

    @classmethod
    def unchecked(
        cls,
        name: str,
        states: tuple[str, ...],
        table: Floats,
        parents: tuple[str, ...],
        **details: Any,
    ) -> "Node":
        """For readers, which check and scale all their tables at once and make them read-only."""
        node = object.__new__(cls)
        vars(node).update(
            _NO_DETAILS, name=name, states=states, table=table, parents=parents, **details
        )
        return node

    @property
    def log_table(self) -> Floats:
        """Natural logs of the table, exact even where an entry is too small for a float."""
        return log(self.table) if self._logs is None else self._logs

    @property
    def underflows(self) -> bool:
        """Whether some entry is too small for `table`, so that only `log_table` holds it."""
        return self._logs is not None

    @property
    def scale(self) -> Scale | None:
        """Which numbers each state stands for, if any does."""
        return scale_of(self.states, self.intervals, self.values)

    @property
    def bins(self) -> tuple[float, ...] | None:
        """The edges between the states, if they cover all numbers and each holds its lower one."""
        if not self.intervals or not self.intervals[0]:
            return None
        edges = tuple(it.low for it in self.intervals[1:] if it)
        whole_line = between_levels([-inf, *edges, inf], self.intervals[0].percent)
        return edges if self.intervals == whole_line and len(set(edges)) == len(edges) else None

    def index(self, state: object) -> int:
        """The position of the state so named. 1, 1.0 and True are names too, never positions."""
        position = self.find(state)
        if position is None:
            shown = state.item() if isinstance(state, np.generic) else state
            if fault := self.number_fault(state):
                raise UnknownName(f"For {self.name!r}, {shown!r} {fault}.")
            raise unknown_name(f"Node {self.name!r} has no state {shown!r}", state, self.states)
        return position

    def find(self, state: object, decimal: Mark | None = None) -> int | None:
        """As `index`, but None where there is no such state. See `parse_number` for `decimal`."""
        if isinstance(state, str) and state in self.states:
            return self.states.index(state)
        if scale := self.scale:
            position = scale.find(state, decimal)
        else:
            position = _spelling_value(self.states, state, decimal)
        if position is None and str(state) in self.states:
            return self.states.index(str(state))
        return position

    def named(self, state: object) -> int:
        """As `index`, but by name alone, so that 0 cannot pass for the first state."""
        position = self.states.index(str(state)) if str(state) in self.states else None
        position = _spelling_value(self.states, state, None) if position is None else position
        if position is None:
            raise unknown_name(f"Node {self.name!r} has no state {state!r}", state, self.states)
        return position

    def number_fault(self, value: object, decimal: Mark | None = None) -> str | None:
        """Why a number is in no state of a node that takes numbers. The words follow the number."""
        text, scale = str(value).strip(), self.scale
        if scale is None or parse_number(text.removesuffix("%"), ".") is None:
            return None
        if scale.number(value, decimal) is not None:
            in_two = scale.overlaps and parse_number(value, decimal) in (self.values or ())
            return "is the value of several states" if in_two else f"is outside the range: {scale}"
        if text.endswith("%") != scale.percent:
            return f"must have {'a' if scale.percent else 'no'} percent sign, like the states"
        return "could be thousands or a fraction. Write it without a comma"

    def replace(self, **changes: Any) -> "Node":
        """A copy with some of the constructor's arguments changed, or with a `log_table`."""
        fields = {key: value for key, value in vars(self).items() if key != "_logs"}
        if "table" in changes or "log_table" in changes:
            fields["counts"] = fields["prior"] = fields["noisy"] = None
            new = _numbers(self.name, changes.get("table", changes.get("log_table", ())))
            if new.shape[1:] != self.table.shape[1:]:
                fields["experience"] = None
        elif self._logs is not None:
            fields["log_table"] = self._logs
        if changes.keys() & {"bins", "intervals", "values"}:
            fields["intervals"] = fields["values"] = None
        fields |= changes | {"_as_typed": False}
        if "log_table" not in fields:
            return Node(**fields)
        del fields["table"]
        return Node.from_log_table(**fields)

    def learned(self, table: Floats, counts: Floats, experience: Floats | None = None) -> "Node":
        """For learning, whose tables are normalised already: `replace` without its checks."""
        table, counts = (
            np.array(it, order="C").reshape(self.table.shape) for it in (table, counts)
        )
        table.flags.writeable = counts.flags.writeable = False
        fields: dict[str, Any] = {"table": table, "counts": counts, "experience": experience}
        fields |= {"_logs": None, "noisy": None}
        return Node.unchecked(**vars(self) | fields)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and all(
            np.array_equal(mine, theirs)
            if np.ndarray in (type(mine), type(theirs))
            else mine == theirs
            for mine, theirs in ((value, vars(other)[key]) for key, value in vars(self).items())
        )

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self.table.flags.writeable = False

    def __hash__(self) -> int:
        return hash((self.name, self.states, self.parents))

    def __repr__(self) -> str:
        return f"Node({self.name!r}, states={list(self.states)}, parents={list(self.parents)})"

    def _between(self, bins: Iterable[float]) -> tuple[Interval, ...]:
        edges = _numbers(self.name, bins)  # type: ignore[arg-type]
        if edges.shape != (len(self.states) - 1,) or not (
            np.isfinite(edges).all() and (np.diff(edges) > 0).all()
        ):
            raise InvalidNetwork(
                f"Node {self.name!r}: the bins must be {len(self.states) - 1} rising numbers, "
                "one between each two states."
            )
        return between_levels([-inf, *edges.tolist(), inf], self.states[0].endswith("%"))

    def _intervals(self, given: Iterable[Interval | str | None]) -> tuple[Interval | None, ...]:
        intervals = []
        for it in given:
            interval = it if isinstance(it, Interval | None) else spelled_interval(str(it))
            if it is not None and (interval is None or None in interval or interval.is_empty):
                raise InvalidNetwork(f"Node {self.name!r}: {it!r} is no interval like '[0, 2)'.")
            intervals.append(interval)
        if len(intervals) != len(self.states) or not any(intervals) or Scale(intervals).overlaps:
            raise InvalidNetwork(
                f"Node {self.name!r} needs an interval for each state, and no two may overlap."
            )
        return tuple(intervals)

    def _values(self, given: Iterable[float]) -> tuple[float, ...]:
        values = _numbers(self.name, given)  # type: ignore[arg-type]
        if values.shape != (len(self.states),) or not np.isfinite(values).all():
            raise InvalidNetwork(f"Node {self.name!r} needs a finite value for each state.")
        return tuple(values.tolist())

    def _refuse_rows(self, weights: Floats) -> None:
        if _sums_along_last_axis(weights):
            raise InvalidNetwork(
                f"Node {self.name!r}: the table's first axis must be the node's own state, but "
                f"it is the last axis whose numbers add up. {_AS_IN_BOOKS}"
            )

    def _counts(self, counts: ArrayLike) -> Floats:
        cells = checked_counts(counts, f"The counts of {self.name!r}")
        if cells.shape != self.table.shape:
            raise InvalidNetwork(f"Node {self.name!r}: the counts must have the table's shape.")
        return cells

    def _experience(self, given: ArrayLike) -> Floats:
        rows = checked_counts(np.ravel(given), f"The experience of {self.name!r}")
        if rows.size not in (1, self.table[0].size):
            raise InvalidNetwork(f"Node {self.name!r} needs one experience, or one for each row.")
        return np.broadcast_to(rows, self.table[0].size).reshape(self.table.shape[1:])

    def _noisy(self, given: Any) -> NoisyMax:
        with suppress(TypeError, ValueError):
            noisy = NoisyMax.of(*given)
            if noisy.fits(self.table.shape) and np.allclose(noisy.table(), self.table, 0, 1e-6):
                return noisy
        raise InvalidNetwork(f"Node {self.name!r}: the noisy-MAX parameters do not give its table.")

    def _normalised(self, weights: Floats) -> tuple[Floats, Floats | None]:
        if weights.shape[:1] != (len(self.states),) or weights.ndim != 1 + len(self.parents):
            axes = ", ".join([f"{len(self.states)} own states", *map(repr, self.parents)])
            raise InvalidNetwork(
                f"Node {self.name!r}: the table has shape {weights.shape}, "
                f"but its axes must be ({axes})." + f" {_AS_IN_BOOKS}" * bool(self.parents)
            )
        if weights.size == 0:
            raise InvalidNetwork(f"Node {self.name!r} and its parents need at least one state.")
        if not weights.min() >= 0:
            self._refuse(~(weights >= 0).all(axis=0), "holds a negative number or NaN")
        # The result is checked, since WebAssembly reports no floating-point errors.
        with np.errstate(all="ignore"):
            table = scaled(weights, weights.sum(axis=0))
        if (
            table.min() >= SMALLEST_NORMAL
            or ((table >= SMALLEST_NORMAL) | (table == weights)).all()
        ):
            return table, None
        self._refuse(np.isinf(weights).any(axis=0), "holds an infinite number")
        hint = f". {_AS_IN_BOOKS[:-1]}" * _sums_along_last_axis(weights)
        self._refuse((weights == 0).all(axis=0), f"is all zeros{hint}")
        return self._from_logs(log(weights))

    def _from_logs(self, logs: Floats) -> tuple[Floats, Floats | None]:
        with np.errstate(over="ignore"):
            shifted = logs - logs.max(axis=0)
        self._refuse(
            ((shifted < LOWEST_LOG) & (logs > -np.inf)).any(axis=0),
            f"holds a log more than {-LOWEST_LOG:,.0f} below its largest (use -inf for zero)",
        )
        total = log_sum_exp(shifted, 0)
        logs = np.where(abs(total + logs.max(axis=0)) < _ROUNDING, logs, shifted - total)
        logs.flags.writeable = False
        table = np.exp(logs)
        return table, logs if ((table < SMALLEST_NORMAL) & (logs > -np.inf)).any() else None

    def _refuse(self, faulty_rows: Bools | np.bool_, fault: str) -> None:
        if faulty_rows.any():
            row = zip(self.parents, np.argwhere(faulty_rows)[0], strict=True)
            given = ", ".join(f"state {state} of {parent!r}" for parent, state in row)
            place = f"the row for {given} (counting from 0)" if given else "the table's only row"
            raise InvalidNetwork(f"Node {self.name!r}: {place} {fault}.")


def distinct_names(node: str, kind: str, given: Iterable[object]) -> tuple[str, ...]:
    if isinstance(given, str | set) or not hasattr(given, "__iter__"):
        raise InvalidNetwork(f"Node {node!r}: give the {kind}s as a list of names, not {given!r}.")
    names = tuple(map(str, given))
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InvalidNetwork(f"Node {node!r} names the {kind} {repeated!r} twice.")
    return names


def _numbers(node: str, table: ArrayLike) -> Floats:
    try:
        return np.asarray(table, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InvalidNetwork(
            f"Node {node!r}: the table must be numbers in rows of equal length."
        ) from None


def _point(node: str, position: tuple[float, float]) -> tuple[float, float]:
    try:
        x, y = map(float, position)
        if isfinite(x) and isfinite(y):
            return x, y
    except (TypeError, ValueError):
        pass
    raise InvalidNetwork(f"Node {node!r}: the position must be two numbers, not {position!r}.")


def _sums_along_last_axis(weights: Floats) -> bool:
    """Whether the last axis sums to 1, or to 100, more closely than the first."""
    if weights.ndim < 2 or 1 in (weights.shape[0], weights.shape[-1]) or weights.max() > 100:
        return False
    first, last = weights.sum(axis=0), weights.sum(axis=-1)
    total = 100 if last.max() > 2 else 1
    own, other = (abs(sums / total - 1).max() for sums in (first, last))
    return bool(other <= _TYPED_ROUNDING and own > other + 1e-6)


def _spelling_value(states: tuple[str, ...], value: object, decimal: Mark | None) -> int | None:
    """The one state that a parser of tables would turn into this value."""
    if isinstance(value, bool | np.bool_):
        matches = [n for n, name in enumerate(states) if name.casefold() == str(value).casefold()]
        return matches[0] if len(matches) == 1 else None
    by_number = _states_by_number(states)
    if by_number and isinstance(value, str):
        text = value.strip()
        if decimal is None and is_ambiguous(text) and parse_number(text, ",") in by_number:
            return None
        # Zeros that no program would add, as in "07" and "1.10", are part of a name.
        if is_code(text) or (re.search(r"[.,]\d*[1-9]0+$", text) and not is_ambiguous(text)):
            return None
    return by_number.get(parse_number(value, decimal)) if by_number else None


@lru_cache(maxsize=4096)
def _states_by_number(states: tuple[str, ...]) -> dict[float | None, int | None]:
    found: dict[float | None, int | None] = {}
    for position, name in enumerate(states):
        if (number := parse_number(name)) is not None:
            found[number] = None if number in found else position
    return found
