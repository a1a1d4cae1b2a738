"""One table, statement by statement: every layout that BIF allows, and every error in one."""

import re
from collections.abc import Sequence
from math import prod

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import FormatError
from ....engine.model.node import scaled
from ....engine.text.phrases import miscounted
from ...parsing.braces import BraceText
from ...parsing.drafts import Draft
from ...parsing.families import far_from_one, row_name, wrong_sum
from ...parsing.runs import fault, parse_runs
from .outline import PROPERTY, TableBlock

_STATEMENT = re.compile(r"\s*+(?:\(([^(){};]*+)\)|(table|default)\b)([^(){};]*+);")
_END = re.compile(r"\s*+\}")
_DEFAULT, _WHOLE = -1, -2
"""In place of a row's number: the statements `default` and `table`."""

StateNumbers = dict[str, dict[str, int]]


class TableReader:
    """Reads P(child | parents), with axes (child, *parents) scaled and read-only.

    Rows are numbered with the last parent fastest. `state_numbers` is shared between tables, so
    that a parent with many states and many children is indexed once.
    """

    def __init__(
        self, source: BraceText, family: Sequence[Draft], state_numbers: StateNumbers
    ) -> None:
        self.source = source
        self.child, *self.parents = family
        self.shape = [len(member.states) for member in family]
        self.row_count = prod(self.shape[1:])
        self.state_numbers = state_numbers
        self.statements: dict[int, re.Match[str]] = {}
        for parent in self.parents:
            if parent.name not in state_numbers:
                state_numbers[parent.name] = {state: i for i, state in enumerate(parent.states)}

    def read(self, table: TableBlock) -> Floats:
        self._collect(table)
        self._check_complete(table)
        weights = self._arrange(self._numbers())
        with np.errstate(over="ignore"):
            totals = weights.sum(axis=0)
        for row in np.flatnonzero(far_from_one(totals))[:1].tolist():
            given = next(key for key in (row, _WHOLE, _DEFAULT) if key in self.statements)
            cause = wrong_sum(self._describe(row), totals[row])
            raise self._error(cause, self.statements[given].start())
        shares = np.ascontiguousarray(scaled(weights, totals).reshape(self.shape))
        shares.setflags(write=False)
        return shares

    def _collect(self, table: TableBlock) -> None:
        source = self.source
        source.place = table.start
        while True:
            if match := source.take(_STATEMENT):
                row = self._row_number(match)
                if row in self.statements:
                    raise self._error(f"{self._describe(row)} is given twice", match.start())
                self.statements[row] = match
            elif match := source.take(PROPERTY):
                if match[1].split()[:1] == ["function"]:
                    raise self._error(
                        "it is given as a function such as noisy-max, whose rows BIF does not "
                        "define. Export the network with full tables",
                        match.start(),
                    )
            else:
                wanted = "'(STATES) NUMBERS;', 'table NUMBERS;' or '}'"
                source.expect(_END, f"{wanted} in the table of {self.child.name!r}")
                return

    def _row_number(self, statement: re.Match[str]) -> int:
        if statement[2]:
            return _WHOLE if statement[2] == "table" else _DEFAULT
        place = statement.start()
        states = self.source.names(statement[1], place)
        if len(states) > len(self.parents):
            states = self.source.phrases(statement[1], place)
        if len(states) != len(self.parents):
            cause = f"a row names {len(states)} states for {len(self.parents)} parents"
            raise self._error(cause, place)
        row = 0
        for parent, state in zip(self.parents, states, strict=True):
            number = self.state_numbers[parent.name].get(state)
            if number is None:
                raise self._error(f"the parent {parent.name!r} has no state {state!r}", place)
            row = row * len(parent.states) + number
        return row

    def _check_complete(self, table: TableBlock) -> None:
        if _WHOLE in self.statements:
            if max(self.statements) >= 0:
                raise self._error("it is given both whole and row by row", table.place)
        elif _DEFAULT not in self.statements and len(self.statements) < self.row_count:
            row = next(row for row in range(self.row_count) if row not in self.statements)
            raise self._error(f"{self._describe(row)} is missing", table.place)

    def _numbers(self) -> Floats:
        parsed = parse_runs([statement[3] for statement in self.statements.values()])
        if parsed is None:
            statement = next(match for match in self.statements.values() if fault(match[3]))
            raise self._error(str(fault(self.source.spelled(statement[3]))), statement.start())
        values, lengths = parsed
        for (row, statement), length in zip(self.statements.items(), lengths.tolist(), strict=True):
            needed = self.shape[0] * (self.row_count if row == _WHOLE else 1)
            if length != needed:
                cause = f"{self._describe(row)} has {miscounted(length, needed)}"
                raise self._error(cause, statement.start())
        return values

    def _arrange(self, values: Floats) -> Floats:
        """The numbers of the statements, with axes (child, row)."""
        rows, size = list(self.statements), self.shape[0]
        if _WHOLE in rows:
            # Unlike a row, `table` has the child slowest. A default beside it fills nothing.
            return values[rows.index(_WHOLE) * size :][: size * self.row_count].reshape(size, -1)
        given = values.reshape(-1, size).T
        # The default, being row -1, lands in a spare last column.
        weights = np.empty((size, self.row_count + 1))
        if _DEFAULT in rows:
            weights[:] = given[:, [rows.index(_DEFAULT)]]
        weights[:, rows] = given
        return weights[:, :-1]

    def _describe(self, row: int) -> str:
        if row < 0:
            return "the statement 'table'" if row == _WHOLE else "the default row"
        return row_name(row, [(parent.name, parent.states) for parent in self.parents])

    def _error(self, cause: str, place: int) -> FormatError:
        return self.source.error(f"In the table of {self.child.name!r}, {cause}", place)
