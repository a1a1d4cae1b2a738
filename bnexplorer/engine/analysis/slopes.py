"""How a belief follows each entry of each table, all from two passes of one junction tree.

Changing an entry by d, with the rest of its row keeping its proportions, makes a belief p into
(p + a d) / (1 + b d). Both a and b come from the product of all the other tables, with no division.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, log_sum_exp
from ..errors import InvalidArgument
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..exact.job import Job, checked_memory_limit
from ..exact.propagation import LOGS, PROBABILITIES, SAFE_TOTAL, Algebra, propagate
from ..model.edits import set_entry
from ..model.evidence import Evidence, Findings, resolve
from ..model.network import Network
from ..model.structure import Structure

_ROUNDING = 1e-13


class TableEntry(NamedTuple):
    """given: the parents' states. row, column: its place, as `edits.set_entry` takes it."""

    node: str
    state: str
    given: dict[str, str]
    value: float
    slope: float
    row: int
    column: int

    def __str__(self) -> str:
        given = ", ".join(map(" = ".join, self.given.items()))
        return f"P({self.node} = {self.state}{f' | {given}' * bool(given)})"


class EntryChange(NamedTuple):
    entry: TableEntry
    value: float

    def applied(self, network: Network) -> Network:
        return set_entry(network, self.entry.node, self.entry.row, self.entry.column, self.value)


class _Layout(NamedTuple):
    """The entries of the job's tables, end to end. rows: each one's. owners: its table."""

    job: Job
    starts: list[int]
    rows: Ints
    owners: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Slopes(Mapping[str, Floats]):
    """By node, an array shaped like its table."""

    network: Network
    belief: float
    _layout: _Layout
    _values: Floats
    _slopes: Floats
    _bends: Floats

    def without(self, nodes: Iterable[str]) -> "Slopes":
        """With no slopes in these tables, such as those that do() has replaced."""
        places = [self._layout.job.places.get(it, -1) for it in self.network.indices(nodes)]
        return replace(
            self, _slopes=np.where(np.isin(self._layout.owners, places), 0, self._slopes)
        )

    def largest(self) -> dict[str, float]:
        """For each node that matters, the size of its steepest slope."""
        sizes = np.maximum.reduceat(abs(self._slopes), self._layout.starts[:-1]).tolist()
        pairs = zip(self._layout.job.nodes, sizes, strict=True)
        return {self.network.names[node]: size for node, size in pairs if size}

    def ranked(self, count: int | None = 10) -> list[TableEntry]:
        """The steepest first. Of two states only the first is listed, as the other mirrors it."""
        places = np.flatnonzero((self._slopes != 0) & ~self._mirrors())
        order = np.argsort(-abs(self._slopes[places]).round(12), kind="stable")
        return [*map(self._entry, places[order[:count]].tolist())]

    def smallest_change(self, goal: float) -> EntryChange | None:
        """The least move of one entry that makes the belief `goal`; None if none can."""
        if not isinstance(goal, int | float | np.number) or not 0 <= goal <= 1:
            raise InvalidArgument(f"The goal is a probability from 0 to 1, not {goal!r}.")
        gap = goal - self.belief
        with np.errstate(all="ignore"):
            moves = gap / (self._slopes - gap * self._bends)
            # At 1 + b d = 0 the findings would be impossible.
            is_sound = (self._slopes != 0) & (1 + self._bends * moves > 1e-9) & ~self._mirrors()
            is_sound &= abs(self._values + moves - 0.5) <= 0.5 + 1e-12
        if not is_sound.any():
            return None
        place = int(np.where(is_sound, abs(moves), np.inf).argmin())
        return EntryChange(
            self._entry(place), float(np.clip(self._values[place] + moves[place], 0, 1))
        )

    def __getitem__(self, name: str) -> Floats:
        number, (job, starts, *_) = self.network.index(name), self._layout
        shape = self.network.nodes[number].table.shape
        if (place := job.places.get(number)) is None:
            return np.zeros(shape)
        return self._slopes[starts[place] : starts[place + 1]].reshape(shape)

    def __contains__(self, name: object) -> bool:
        return name in self.network

    def __iter__(self) -> Iterator[str]:
        return iter(self.network.names)

    def __len__(self) -> int:
        return len(self.network)

    def __repr__(self) -> str:
        return "\n".join(["Steepest slopes", *(f"  {it}: {it.slope:.4g}" for it in self.ranked(5))])

    def _mirrors(self) -> Any:
        job, starts, _, owners = self._layout
        is_binary = np.array(job.structure.sizes)[job.nodes] == 2
        middles = np.add(starts[:-1], starts[1:]) // 2
        return is_binary[owners] & (np.arange(len(owners)) >= middles[owners])

    def _entry(self, place: int) -> TableEntry:
        job, starts, _, owners = self._layout
        node = self.network.nodes[job.nodes[owners[place]]]
        column, row = divmod(place - starts[owners[place]], node.table[0].size)
        states = zip(node.parents, np.unravel_index(row, node.table.shape[1:]), strict=True)
        given = {name: self.network[name].states[at] for name, at in states}
        numbers = float(self._values[place]), float(self._slopes[place])
        return TableEntry(node.name, node.states[column], given, *numbers, row, column)


def sensitivity(
    network: Network,
    target: str,
    state: object,
    evidence: Evidence | None = None,
    *,
    memory_limit: float = DEFAULT_MEMORY_LIMIT,
) -> Slopes:
    """The slope of P(target = state | evidence) in every entry of every table.

    The rest of an entry's row keeps its proportions, or shares equally if it is all zeros.
    """
    findings, number, node = resolve(network, evidence), network.index(target), network[target]
    structure, wanted = network.structure, np.arange(len(node.states)) == node.index(state)
    nodes = structure.ancestors([number, *findings.nodes])
    findings.observed.update({it: 0 for it in nodes if structure.sizes[it] == 1})
    layout = _laid_out(structure, frozenset(nodes), frozenset(findings.observed))
    layout.job.require_memory(checked_memory_limit(memory_limit) / 2)
    values = np.concatenate([network.nodes[it].table for it in layout.job.nodes], axis=None)
    scaled = {it: own / (own.max() or 1) for it, own in findings.likelihoods.items()}
    if number in findings.observed:
        JunctionTree(network, memory_limit).log_evidence(evidence)  # raises if it is impossible
        belief, none = float(wanted[findings.observed[number]]), np.zeros(len(values))
        return Slopes(network, belief, layout, values, none, none)
    sides = [
        Findings(findings.observed, scaled | {number: scaled.get(number, 1.0) * it.astype(float)})
        for it in (wanted, ~wanted)
    ]
    owners, count = layout.owners, len(nodes)
    outsides = np.array([_outsides(layout, network, it, PROBABILITIES) for it in sides])
    totals = np.bincount(owners, outsides.sum(axis=0) * values, count)
    if totals.min() >= SAFE_TOTAL:
        outsides /= totals[owners]
    else:
        JunctionTree(network, memory_limit).log_evidence(evidence)
        outsides = np.array([_outsides(layout, network, it, LOGS) for it in sides])
        logs = np.concatenate([network.nodes[it].log_table for it in layout.job.nodes], axis=None)
        parts = np.split(np.logaddexp(*outsides) + logs, layout.starts[1:-1])
        totals = np.array([log_sum_exp(it, 0) for it in parts])
        outsides = np.exp(np.minimum(outsides - totals[owners], 690))
    # A part of the network that findings cut off has equal sides, and so no slopes.
    shares = np.bincount(owners, outsides[0] * values, count)
    inside, other = _along_rows(outsides, values, layout.rows)
    slopes = (1 - shares[owners]) * inside - shares[owners] * other
    scale = np.bincount(layout.rows, outsides.sum(axis=0))[layout.rows]
    slopes[abs(slopes) <= _ROUNDING * scale * np.minimum(shares, 1 - shares)[owners]] = 0
    belief = float(shares[layout.job.places[number]])
    return Slopes(network, belief, layout, values, slopes, inside + other)


@lru_cache(maxsize=8)
def _laid_out(structure: Structure, nodes: frozenset[int], observed: frozenset[int]) -> _Layout:
    job = Job(structure, nodes, observed, keeps_messages=True, families=True)
    widths = np.array([prod(structure.sizes[it] for it in structure.parents[n]) for n in job.nodes])
    entries = widths * np.array(structure.sizes)[job.nodes]
    starts, owners = np.append(0, entries.cumsum()), np.arange(len(widths)).repeat(entries)
    rows = (np.arange(starts[-1]) - starts[owners]) % widths[owners] + (widths.cumsum() - widths)[
        owners
    ]
    return _Layout(job, starts.tolist(), rows, owners)


def _outsides(layout: _Layout, network: Network, findings: Findings, algebra: Algebra) -> Floats:
    """For each entry, the derivative of P(findings), or its log."""
    job, plan, starts = layout.job, layout.job.plan, layout.starts
    slots = propagate(plan, job.factors(network, findings, algebra), algebra)
    flat = algebra.weights(np.zeros(starts[-1]))
    for place, node in enumerate(job.nodes):
        outside = plan.steps[plan.families[place] - plan.first_message][1]
        found, axes, own = slots[outside], plan.axes[outside], plan.axes[place]
        if axes != own:
            found = np.transpose(found, [axes.index(it) for it in own if it in axes])
            found = found.reshape([job.structure.sizes[it] if it in axes else 1 for it in own])
        if (weights := findings.likelihoods.get(node)) is not None and node in own:
            found = algebra.multiply(
                found, algebra.weights(weights).reshape(-1, *[1] * (len(own) - 1))
            )
        table = flat[starts[place] : starts[place + 1]].reshape(network.nodes[node].table.shape)
        table[*[findings.observed.get(it, slice(None)) for it in job.structure.families[node]]] = (
            found
        )
    return flat


def _along_rows(derivatives: Floats, values: Floats, rows: Ints) -> list[Floats]:
    """An entry's own derivative, less the mean one of the entries that give way to it."""
    is_major = values > 0.5

    def of_others(terms: Floats, apart: Any) -> Floats:
        """Taking a large term from its row's sum would lose the small ones."""
        minor = np.bincount(rows, terms * ~apart)[rows]
        return np.where(apart, minor, np.bincount(rows, terms)[rows] - terms)

    rest, others = of_others(values, is_major), np.bincount(rows)[rows] - 1
    found = []
    for own in derivatives:
        mean = of_others(own * values, is_major) / np.where(rest > 0, rest, 1)
        if not rest.all():
            mean = np.where(rest > 0, mean, of_others(own, is_major) / np.maximum(others, 1))
        found.append((own - mean) * (others > 0))
    return found
