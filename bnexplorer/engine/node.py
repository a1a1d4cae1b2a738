"""One variable with its states and its conditional probability table."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, log, log_sum_exp
from .bins import as_number
from .errors import InvalidNetwork, unknown_name
from .smoothing import checked_counts

SMALLEST_NORMAL = float(np.finfo(float).tiny)
LOWEST_LOG = -1e6
"""Below this, sums of logs would lose the digits that ordinary probabilities need."""

_ROUNDING = 1e-14
_NO_DETAILS = {"title": "", "description": ""} | dict.fromkeys(
    ["position", "default", "bins", "counts", "_logs"]
)


def scaled(weights: Floats, totals: Floats) -> Floats:
    """Weights over their totals. A row that sums to 1 keeps its digits when saved and loaded."""
    return weights / np.where(abs(totals - 1) < _ROUNDING, 1.0, totals)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Node:
    """A discrete variable and P(variable | parents). Immutable.

    The table's axes are (own state, *parents). It is given as weights, which are normalised
    over the first axis. A node with a `default` takes that state whenever it is unobserved.
    With `bins`, the edges between its states, a number is a finding too. `counts` are those that
    the table was learned from.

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
    bins: tuple[float, ...] | None
    counts: Floats | None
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
        counts: ArrayLike | None = None,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise InvalidNetwork(f"A node's name must be text that is not empty, not {name!r}.")
        fields = vars(self)
        fields.update(
            name=name,
            states=_distinct_names(name, "state", states),
            parents=_distinct_names(name, "parent", parents),
            title=title,
            description=description,
            position=None if position is None else _point(name, position),
        )
        fields["table"], fields["_logs"] = self._normalised(_numbers(name, table))
        self.table.flags.writeable = False
        fields["bins"] = None if bins is None else self._edges(bins)
        fields["counts"] = None if counts is None else self._counts(counts)
        fields["default"] = None if default is None else self.states[self.index(default)]

    @classmethod
    def from_log_table(
        cls,
        name: str,
        states: Iterable[object],
        log_table: ArrayLike,
        parents: Iterable[str] = (),
        **details: Any,
    ) -> "Node":
        """A node whose weights are given as natural logs; -inf is zero."""
        logs = _numbers(name, log_table)
        # Weights of the same shape, zeros and faults let the constructor do all the checking.
        stand_in = np.where(np.isfinite(logs), 1.0, np.where(logs < 0, 0.0, logs))
        node = cls(name, states, stand_in, parents, **details)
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
    def in_percent(self) -> bool:
        """Whether the edges of the bins are percentages, as their states' names tell."""
        return bool(self.bins) and self.states[0].endswith("%")

    def index(self, state: object) -> int:
        """The position of the state so named. 1, 1.0 and True are names too, never positions."""
        position = self.find(state)
        if position is None:
            shown = state.item() if isinstance(state, np.generic) else state
            raise unknown_name(f"Node {self.name!r} has no state {shown!r}", state, self.states)
        return position

    def find(self, state: object) -> int | None:
        """As `index`, but None where no state has that name."""
        amount = str(state).strip().removesuffix("%") if self.in_percent else state
        if self.bins and (number := as_number(amount)) is not None:
            is_name = isinstance(state, str) and state in self.states
            return self.states.index(str(state)) if is_name else bisect_right(self.bins, number)
        if not isinstance(state, str):
            matches = [i for i, name in enumerate(self.states) if _spells(name, state)]
            if len(matches) == 1:
                return matches[0]
        return self.states.index(str(state)) if str(state) in self.states else None

    def replace(self, **changes: Any) -> "Node":
        """A copy with some of the constructor's arguments changed, or with a `log_table`."""
        fields = {key: value for key, value in vars(self).items() if key != "_logs"}
        if "table" in changes or "log_table" in changes:
            fields["counts"] = None
        elif self._logs is not None:
            fields["log_table"] = self._logs
        fields |= changes
        if "log_table" not in fields:
            return Node(**fields)
        del fields["table"]
        return Node.from_log_table(**fields)

    def learned(self, table: Floats, counts: Floats) -> "Node":
        """For learning, whose tables are normalised already: `replace` without its checks."""
        table, counts = (
            np.array(it, order="C").reshape(self.table.shape) for it in (table, counts)
        )
        table.flags.writeable = counts.flags.writeable = False
        fields: dict[str, Any] = {"table": table, "counts": counts, "_logs": None}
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

    def _edges(self, bins: Iterable[float]) -> tuple[float, ...]:
        edges = _numbers(self.name, bins)  # type: ignore[arg-type]
        if edges.shape != (len(self.states) - 1,) or not (
            np.isfinite(edges).all() and (np.diff(edges) > 0).all()
        ):
            raise InvalidNetwork(
                f"Node {self.name!r}: the bins must be {len(self.states) - 1} rising numbers, "
                "one between each two states."
            )
        return tuple(edges.tolist())

    def _counts(self, counts: ArrayLike) -> Floats:
        cells = checked_counts(counts, f"The counts of {self.name!r}")
        if cells.shape != self.table.shape:
            raise InvalidNetwork(f"Node {self.name!r}: the counts must have the table's shape.")
        return cells

    def _normalised(self, weights: Floats) -> tuple[Floats, Floats | None]:
        if weights.shape[:1] != (len(self.states),) or weights.ndim != 1 + len(self.parents):
            axes = ", ".join([f"{len(self.states)} own states", *map(repr, self.parents)])
            raise InvalidNetwork(
                f"Node {self.name!r}: the table has shape {weights.shape}, "
                f"but its axes must be ({axes})."
            )
        if weights.size == 0:
            raise InvalidNetwork(f"Node {self.name!r} and its parents need at least one state.")
        if not weights.min() >= 0:
            self._refuse(~(weights >= 0).all(axis=0), "holds a negative number or NaN")
        try:
            with np.errstate(all="raise"):
                return scaled(weights, weights.sum(axis=0)), None
        except FloatingPointError:
            self._refuse(np.isinf(weights).any(axis=0), "holds an infinite number")
            self._refuse((weights == 0).all(axis=0), "is all zeros")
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


def _distinct_names(node: str, kind: str, given: Iterable[object]) -> tuple[str, ...]:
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


def _spells(name: str, value: object) -> bool:
    """Whether a parser of tables would turn the text `name` into `value`."""
    if isinstance(value, bool | np.bool_):
        return name.casefold() == str(value).casefold()
    if isinstance(value, int | float | np.number):
        try:
            return "_" not in name and bool(float(name) == value)
        except ValueError:
            return False
    return False
