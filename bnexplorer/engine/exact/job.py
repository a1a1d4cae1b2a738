"""A part of a network with its observed nodes sliced out, and the plan that solves it."""

from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..costs import SECONDS_PER_ENTRY
from ..errors import InvalidArgument, Remedy, TooLarge
from ..model.evidence import Findings
from ..model.network import Network
from ..model.structure import Structure
from ..oversight import check_in
from .ordering import best_ordering
from .plan import Plan, free_when_spent, write_plan
from .propagation import Algebra
from .tree import JoinTree

DEFAULT_MEMORY_LIMIT = 4_000_000_000

_UNPLANNABLE_ENTRIES = 2.0**44
_ANY_MACHINE = 1e13
_EVERY_STATE = slice(None)


class Job:
    """Which tables to multiply and what to compute from them. It holds no probabilities.

    nodes: those whose tables take part.
    observed: variables that are sliced out of every table.
    targets, keep: the variables whose marginals, or whose joint, is wanted.
    rows: the number of rows in a batch, each with its own observed states; 0 for a single case.
    partly_observed: variables that some rows of a batch observe. Each adds an indicator factor.
    keeps_messages: whether every message is wanted afterwards.
    families: whether the joint of each table's variables is wanted.
    """

    def __init__(
        self,
        structure: Structure,
        nodes: Iterable[int],
        observed: Collection[int],
        targets: Iterable[int] = (),
        keep: tuple[int, ...] = (),
        rows: int = 0,
        partly_observed: Collection[int] = (),
        keeps_messages: bool = False,
        families: bool = False,
    ) -> None:
        self.structure = structure
        self.nodes = sorted(nodes)
        self.observed = observed
        self.targets = [target for target in targets if target not in observed]
        self.keep = keep
        self._keeps_messages = keeps_messages
        self._factors_wanted = range(len(self.nodes) if families else 0)
        self.partly_observed = sorted(partly_observed)
        members = [structure.families[node] for node in self.nodes]
        self._scopes = [tuple([v for v in family if v not in observed]) for family in members]
        self._per_row = [
            rows > 0 and len(scope) < len(family)
            for scope, family in zip(self._scopes, members, strict=True)
        ]
        self._ordering = best_ordering(self._scopes, structure.sizes, keep, max(rows, 1))

    @cached_property
    def plan(self) -> Plan:
        scopes = self._scopes + [(variable,) for variable in self.partly_observed]
        per_row = self._per_row + [True] * len(self.partly_observed)
        order, sizes = self._ordering.variables, self.structure.sizes
        tree = JoinTree(scopes, sizes, order, self.keep)
        plan = write_plan(
            tree, scopes, per_row, order, self.keep, self.targets, sizes, self._factors_wanted
        )
        if not self._keeps_messages:
            free_when_spent(plan)
        return plan

    @cached_property
    def _entries(self) -> float:
        return self._ordering.entries + float(
            np.prod([self.structure.sizes[v] for v in self.keep], dtype=float)
        )

    @property
    def bytes(self) -> float:
        """The memory that one case needs."""
        return 8 * self._entries if self._entries > _UNPLANNABLE_ENTRIES else self.plan.peak_bytes

    @property
    def seconds(self) -> float:
        """A rough time for the arithmetic of one case."""
        if self._entries > _UNPLANNABLE_ENTRIES:
            return self._entries * SECONDS_PER_ENTRY
        return self.plan.seconds

    @property
    def row_seconds(self) -> float:
        return self.seconds if self._entries > _UNPLANNABLE_ENTRIES else self.plan.row_seconds

    def require_memory(self, limit: float, subject: str = "this query") -> None:
        if self.bytes > limit or self._entries > _UNPLANNABLE_ENTRIES:
            amount = "more than" if self._ordering.hopeless else "about"
            raise TooLarge(
                f"Exact inference for {subject} needs {amount} {in_units(self.bytes)} of memory, "
                f"and the limit is {in_units(limit)}."
            ).advising(
                Remedy("method", "loopy", "for approximate beliefs"),
                *[Remedy("memory_limit", None, "to raise the limit")] * (self.bytes < _ANY_MACHINE),
            )
        check_in(self.bytes)

    def factors(self, network: Network, findings: Findings, algebra: Algebra) -> list[Floats]:
        """The tables for one case. A finding that the plan did not foresee leaves a unit axis."""
        tables = [algebra.table(network.nodes[node]) for node in self.nodes]
        place = self.places
        for node, likelihood in findings.likelihoods.items():
            if node in place:
                table = tables[place[node]]
                weights = algebra.weights(likelihood).reshape(-1, *[1] * (table.ndim - 1))
                tables[place[node]] = algebra.multiply(table, weights)
        cuts: dict[int, int | slice] = {
            node: state if node in self.observed else slice(state, state + 1)
            for node, state in findings.observed.items()
        }
        families, children = self.structure.families, self.structure.children
        for node in {touched for cut in cuts for touched in (cut, *children[cut])}:
            if node in place:
                index = tuple([cuts.get(variable, _EVERY_STATE) for variable in families[node]])
                tables[place[node]] = tables[place[node]][index]
        return tables

    @cached_property
    def places(self) -> dict[int, int]:
        return {node: place for place, node in enumerate(self.nodes)}


def checked_memory_limit(limit: float) -> float:
    if isinstance(limit, int | float | np.number) and limit > 0:
        return limit
    raise InvalidArgument(f"memory_limit must be a positive number of bytes, not {limit!r}.")


def in_units(size: float) -> str:
    for unit in "bytes", "kB", "MB", "GB", "TB":
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.0f} PB"
