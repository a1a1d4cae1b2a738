"""Slice every table by every row's observed states, as offsets into one pool of numbers."""

from typing import NamedTuple

import numpy as np

from ..arrays import MISSING, Bools, Ints, starts
from ..model.structure import Structure

BARREN = -2
"""A blank with no target or observed node at or below it. Its table sums to 1 and drops out."""


class Factors(NamedTuple):
    """A factor's entry is pool[offset + sum over its members of stride * state].

    offset, width: for each factor, where it starts and how many members it has.
    variable, stride: for each member, factor after factor.
    """

    offset: Ints
    width: Ints
    variable: Ints
    stride: Ints

    def only(self, kept: Bools) -> "Factors":
        members = kept.repeat(self.width)
        return Factors(
            self.offset[kept], self.width[kept], self.variable[members], self.stride[members]
        )


class SlicedTables(NamedTuple):
    """One variable for each blank that matters, and one factor for each table that holds any.

    node, row: which cell each variable is.
    offsets: (nodes, rows) where each table's slice starts.
    complete: (nodes, rows) the tables without a blank, whose slice is a single number.
    """

    node: Ints
    row: Ints
    factors: Factors
    offsets: Ints
    complete: Bools


class TablePool:
    """Where P(x | u) lies when all tables are laid end to end."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self.sizes = np.array(structure.sizes, dtype=np.intp)
        lengths = np.ones_like(self.sizes)
        # For each axis from the last: whose tables have it, the node along it, and its stride.
        self._axes: list[tuple[Ints, Ints, Ints]] = []
        families = structure.families
        while families := tuple(family for family in families if len(family) > len(self._axes)):
            owners, along = np.array([(f[0], f[-1 - len(self._axes)]) for f in families]).T
            self._axes.append((owners, along, lengths[owners]))
            lengths[owners] *= self.sizes[along]
        self._starts = starts(lengths)
        self.length = int(lengths.sum())

    def with_barren_marked(self, states: Ints, targets: Ints) -> Ints:
        relevant = states >= 0
        relevant[targets] = True
        for node in reversed(self._structure.order):
            for parent in self._structure.parents[node]:
                relevant[parent] |= relevant[node]
        return np.where(relevant, states, BARREN)

    def sliced(self, states: Ints) -> SlicedTables:
        """`states` is (nodes, rows), with barren cells marked."""
        rows = states.shape[1]
        hidden, relevant, known = states == MISSING, states != BARREN, np.maximum(states, 0)
        node, row = np.nonzero(hidden)
        numbers = np.empty(states.shape, dtype=np.intp)
        numbers[node, row] = np.arange(len(node))
        offsets = np.repeat(self._starts, rows).reshape(-1, rows)
        members = []
        for owners, along, strides in self._axes:
            offsets[owners] += known[along] * strides[:, None]
            place, case = np.divmod(np.flatnonzero(hidden[along] & relevant[owners]), rows)
            members.append(
                [owners[place] * rows + case, numbers[along[place], case], strides[place]]
            )
        table, variable, stride = map(np.concatenate, zip(*members, strict=True))
        by_table = np.argsort(table, kind="stable")
        width = np.bincount(table, minlength=states.size).reshape(states.shape)
        is_factor = np.flatnonzero(width > 0)
        factors = Factors(
            offsets.take(is_factor), width.take(is_factor), variable[by_table], stride[by_table]
        )
        return SlicedTables(node, row, factors, offsets, relevant & (width == 0))
