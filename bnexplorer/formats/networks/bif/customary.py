"""All the tables in the customary layout at once, which is several times faster than one by one.

That layout is bnlearn's, pyAgrum's and ours: `table` for a root, and otherwise every row, keyed
`(a, b)`, with the first parent fastest. The keys are compared as text instead of being looked
up, and NumPy is called for the file instead of for each table. Nothing is explained here: what
differs or is wrong is left to `statements`.
"""

import numpy as np

from ....engine.arrays import Floats, starts
from ....engine.model.node import scaled
from ...parsing.families import far_from_one
from ...parsing.runs import parse_runs

States = tuple[str, ...]


class CustomaryTables:
    """Collects the rows of table after table, then turns them into arrays together."""

    def __init__(self) -> None:
        self._rows: list[str] = []
        self._widths: list[int] = []
        self._shapes: dict[str, list[int]] = {}
        self._keys: dict[tuple[int, ...], list[str]] = {}

    def offer(self, name: str, body: str, shape: list[int], parents: tuple[States, ...]) -> None:
        """Keep the table with this text, if it has the customary layout."""
        if parents:
            pieces = body.replace(")", "(").split("(")
            lead, rows = pieces[0], pieces[2::2]
            keys = self._keys_of(parents, len(body))
            if not keys or '"' in body or pieces[1::2] != keys or len(rows) != len(keys):
                return
        else:
            lead, _, row = body.partition("table ")
            rows = [row]
        if not lead.strip() and body.count(";") == len(rows):
            self._rows += rows
            self._widths += [shape[0]] * len(rows)
            self._shapes[name] = shape

    def tables(self) -> dict[str, Floats]:
        """The kept tables, scaled and read-only; none of them, if one has a fault."""
        parsed = parse_runs(self._rows) if self._rows else None
        if parsed is None or parsed[1].tolist() != self._widths:
            return {}
        values, widths = parsed
        with np.errstate(over="ignore"):
            totals = np.add.reduceat(values, starts(widths))
        if far_from_one(totals).any():
            return {}
        values = scaled(values, totals.repeat(widths))
        tables, start = {}, 0
        for name, shape in self._shapes.items():
            # The child is fastest and the last parent slowest, which is Fortran's order.
            table = np.ndarray(shape, float, values, start, None, "F").copy()
            table.setflags(write=False)
            tables[name] = table
            start += table.nbytes
        return tables

    def _keys_of(self, parents: tuple[States, ...], room: int) -> list[str]:
        """The key of each row; none if they could not fit in `room` characters."""
        identity = tuple(map(id, parents))  # variables that spell the same states share a tuple
        if identity in self._keys:
            return self._keys[identity]
        keys = list(parents[0])
        length = sum(map(len, keys))
        for states in parents[1:]:
            # Without this, a short file with long names could ask for gigabytes of keys.
            length = length * len(states) + sum(map(len, states), len(states)) * len(keys)
            if length > room:
                return []
            keys = [f"{key}, {state}" for state in states for key in keys]
        self._keys[identity] = keys
        return keys
