"""From nodes as a file declares them to a network, with all the tables parsed and checked at once.

Row order is that of most formats: the node's own state is fastest, and the first parent slowest.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from math import prod
from typing import Any, Protocol

import numpy as np

from ...engine.arrays import Floats, starts
from ...engine.decisions.model import AnyNode, DecisionNetwork, Utility, details, of_kind
from ...engine.errors import BNExplorerError, FormatError, InvalidNetwork
from ...engine.model.network import Network
from ...engine.model.node import Node, scaled
from ...engine.model.recipe import Recipe
from ...engine.model.structure import Structure
from ...engine.text.phrases import miscounted
from . import learned
from .choices import KINDS, UTILITY_STATES, utilities_in
from .families import (
    Census,
    States,
    Whereabouts,
    at_line,
    far_from_one,
    row_name,
    states_fault,
    wrong_sum,
)
from .runs import fault, first_faulty_word, parse_runs

TableRule = Callable[[list[int]], Floats]
"""Makes a table in row order, given the sizes of (node, *parents) once those are known to fit."""


class TableFault(Exception):
    """Raised by a rule with the cause alone. The node and the line are added here."""


class Lines(Protocol):
    def line(self, place: Whereabouts) -> int: ...

    def error(self, cause: str, place: Whereabouts) -> FormatError: ...


@dataclass(slots=True)
class Draft:
    """numbers: the table in row order, as one run of text, as a run for each row, or as a rule.

    details: further arguments for `Node`.
    entry_place: where an entry of the table is, if that cannot be told from `numbers`.
    kind: "decision" or "utility", if it is no chance node. gains, weight: a utility's.
    """

    name: str
    states: States
    place: Whereabouts
    details: dict[str, Any] = field(default_factory=dict)
    parents: tuple[str, ...] = ()
    numbers: list[str] | TableRule | None = None
    table_place: Whereabouts = None
    entry_place: Callable[[int], Whereabouts] | None = None
    kind: str = ""
    gains: str | None = None
    weight: float = 1.0
    experience: str | None = None

    def make(self, kind: str) -> "Draft":
        """A decision or a utility, which stands among the others with a uniform table."""
        self.kind, self.numbers = kind, uniform
        self.states = UTILITY_STATES if kind == "utility" else self.states
        return self


class Drafts:
    """The nodes of one file. With `weights`, rows need not sum to 1."""

    def __init__(self, lines: Lines, weights: bool = False) -> None:
        self.name = ""
        self.description = ""
        self.nodes: dict[str, Draft] = {}
        self.learned: dict[str, Any] = {}
        self.recipe: Recipe | None = None
        self._lines = lines
        self._weights = weights

    def add(self, draft: Draft) -> None:
        if not draft.name:
            raise self._lines.error("A variable's name is empty", draft.place)
        if draft.name in self.nodes:
            raise self._lines.error(f"The variable {draft.name!r} is declared twice", draft.place)
        if cause := states_fault(draft.name, draft.states):
            raise self._lines.error(cause, draft.place)
        self.nodes[draft.name] = draft

    def awaiting_table(self, name: str, place: Whereabouts) -> Draft:
        """The node to which the table at `place` belongs."""
        draft = self.nodes.get(name)
        if draft is None:
            raise self._lines.error(f"There is a table for {name!r}, which is no variable", place)
        if draft.table_place is not None:
            raise self._lines.error(f"The variable {name!r} has a second table", place)
        draft.table_place = place
        return draft

    def tables(self) -> dict[str, Floats]:
        """Scaled and read-only, with axes (node, *parents)."""
        census = Census({name: d.states for name, d in self.nodes.items()}, self._lines.error)
        written: list[tuple[Draft, list[int]]] = []
        ruled: list[tuple[Draft, list[int]]] = []
        for draft in self.nodes.values():
            if draft.numbers is None:
                raise self._lines.error(f"The variable {draft.name!r} has no table", draft.place)
            place = draft.place if draft.table_place is None else draft.table_place
            shape = census.shape(draft.name, draft.parents, place)
            (ruled if callable(draft.numbers) else written).append((draft, shape))
        values = self._parsed(written)
        if ruled:
            values = np.concatenate([values, *(self._made(*pair) for pair in ruled)], axis=None)
        shaped = written + ruled
        values = self._scaled(values, shaped) if shaped else values
        tables, start = {}, 0
        for draft, shape in shaped:
            table = np.ndarray(shape, float, values, start, _strides(*shape)).copy()
            table.setflags(write=False)
            tables[draft.name] = table
            start += table.nbytes
        return tables

    def network(self, tables: Mapping[str, Floats] | None = None) -> Network:
        """`tables` is for a reader that has checked and made its own."""
        tables = self.tables() if tables is None else tables
        nodes = [
            Node.unchecked(name, draft.states, tables[name], draft.parents, **draft.details)
            for name, draft in self.nodes.items()
        ]
        nodes = [*map(self._with_experience, nodes, self.nodes.values())]
        nodes = [*map(self._with_learned, nodes)] if self.learned else nodes
        try:
            return Network(nodes, self.name, self.description, self.recipe)
        except InvalidNetwork as cycle:
            numbers = {name: number for number, name in enumerate(self.nodes)}
            parents = tuple(tuple(numbers[parent] for parent in node.parents) for node in nodes)
            last = nodes[max(Structure((1,) * len(nodes), parents).cycle())]
            raise self.fault(self.nodes[last.name], cycle) from None

    def model(self) -> Network | DecisionNetwork:
        network = self.network()
        if not any(draft.kind for draft in self.nodes.values()):
            return network
        for draft in self.nodes.values():
            for parent in (it for it in draft.parents if self.nodes[it].kind == "utility"):
                raise self.fault(
                    draft, f"The utility {parent!r} cannot be a parent of {draft.name!r}"
                )
        nodes = map(self.node, self.nodes.values(), network)
        return DecisionNetwork(nodes, self.name, self.description)

    def node(self, draft: Draft, card: Node) -> AnyNode:
        if draft.kind != "utility":
            return of_kind(card, KINDS.get(draft.kind, Node))
        try:
            if draft.gains is None:
                raise ValueError("there are no numbers")
            table = utilities_in(draft.gains, card.table.shape[1:])
            return Utility(card.name, table, card.parents, weight=draft.weight, **details(card))
        except ValueError as cause:
            raise self.fault(draft, f"In the utility {draft.name!r}, {cause}") from None

    def fault(self, draft: Draft, cause: object) -> FormatError:
        place = draft.place if draft.table_place is None else draft.table_place
        return self._lines.error(str(cause).removesuffix("."), place)

    def _with_experience(self, node: Node, draft: Draft) -> Node:
        """As it plays no part in the beliefs, one that cannot be read is only left out."""
        if draft.experience is None or draft.kind:
            return node
        words = re.findall(r"[^\s,()]+", draft.experience)
        # Rows that have none are marked in several ways.
        parsed = parse_runs([" ".join("0" if it[0] in "@*-" else it for it in words)])
        with suppress(BNExplorerError):
            return node.replace(experience=parsed[0]) if parsed else node
        return node

    def _with_learned(self, node: Node) -> Node:
        try:
            return learned.restored(node, self.learned.get(node.name, {}))
        except (ValueError, TypeError, LookupError):
            cause = f"The note on the numbers or counts of {node.name!r} is damaged"
            raise self._lines.error(cause, self.nodes[node.name].place) from None

    def _parsed(self, shaped: list[tuple[Draft, list[int]]]) -> Floats:
        runs: list[str] = []
        needed: list[int] = []
        for draft, shape in shaped:
            own = _runs(draft)
            runs += own
            needed += [prod(shape) // len(own)] * len(own)
        parsed = parse_runs(runs)
        if parsed is not None and parsed[1].tolist() == needed:
            return parsed[0]
        raise next(error for pair in shaped if (error := self._text_error(*pair)))

    def _text_error(self, draft: Draft, shape: list[int]) -> FormatError | None:
        runs = _runs(draft)
        needed = prod(shape) // len(runs)
        parsed = parse_runs(runs)
        if parsed is None:
            row = next(row for row, run in enumerate(runs) if fault(run))
            entry = row * needed + first_faulty_word(runs[row])
            return self._error(draft, str(fault(runs[row])), entry)
        for row in np.flatnonzero(parsed[1] != needed)[:1].tolist():
            what = f"{self._row_name(draft, row)} has" if len(runs) > 1 else "the table has"
            cause = f"{what} {miscounted(parsed[1][row], needed)}"
            return self._error(draft, cause, row * needed)
        return None

    def _made(self, draft: Draft, shape: list[int]) -> Floats:
        assert callable(draft.numbers)
        try:
            return draft.numbers(shape)
        except TableFault as cause:
            raise self._error(draft, str(cause), 0) from None

    def _scaled(self, values: Floats, shaped: list[tuple[Draft, list[int]]]) -> Floats:
        row_counts = np.array([prod(shape) // shape[0] for _, shape in shaped])
        widths = np.repeat([shape[0] for _, shape in shaped], row_counts)
        firsts = starts(widths)
        with np.errstate(all="ignore"):
            totals = np.add.reduceat(values, firsts)
            shares = scaled(values, totals.repeat(widths))
        faulty = far_from_one(totals)
        if self._weights and faulty.any():
            vanished = (shares == 0) & (values > 0)
            faulty = (totals == 0) | np.logical_or.reduceat(vanished, firsts)
        if not faulty.any():
            return shares
        row = int(faulty.argmax())
        total, table = totals[row], int(row_counts.cumsum().searchsorted(row, "right"))
        draft, shape = shaped[table]
        row -= int(row_counts[:table].sum())
        cause = self._row_name(draft, row)
        if self._weights:
            cause += " has weights too far apart for a float" if total else " is all zeros"
        raise self._error(
            draft, cause if self._weights else wrong_sum(cause, total), row * shape[0]
        )

    def _row_name(self, draft: Draft, row: int) -> str:
        return row_name(row, [(parent, self.nodes[parent].states) for parent in draft.parents])

    def _error(self, draft: Draft, cause: str, entry: int) -> FormatError:
        line = self._lines.line(
            draft.entry_place(entry) if draft.entry_place else draft.table_place
        )
        if not draft.entry_place and isinstance(draft.numbers, list):
            text = draft.numbers[0]
            line += text.count("\n", 0, start_of_word(text, entry))
        return at_line(line, f"In the table of {draft.name!r}, {cause}")


def start_of_word(text: str, number: int) -> int:
    """Where the word so numbered starts, or the text ends."""
    word = next(islice(re.finditer(r"[^\s,;]+", text), number, None), None)
    return word.start() if word else len(text.rstrip())


def numbers_in(text: str, needed: int | None = None, what: str = "numbers") -> Floats:
    """For a rule: the numbers of one run."""
    parsed = parse_runs([text])
    if parsed is None:
        raise TableFault(fault(text))
    if needed not in (None, len(parsed[0])):
        raise TableFault(f"there are {len(parsed[0]):,} {what} where {needed:,} are needed")
    return parsed[0]


def uniform(shape: list[int]) -> Floats:
    return np.full(prod(shape), 1 / shape[0])


def deterministic(
    results: Sequence[str], number_of: Callable[[str], int | None], gaps: Sequence[str] = ()
) -> TableRule:
    """The rule of a node that takes one named state for each row. A row with a gap is uniform."""

    def rule(shape: list[int]) -> Floats:
        rows = prod(shape[1:])
        if len(results) != rows:
            raise TableFault(f"there are {len(results):,} results where {rows:,} are needed")
        numbers = {it: -1 if it in gaps else number_of(it) for it in dict.fromkeys(results)}
        for result, number in numbers.items():
            if number is None:
                raise TableFault(f"the result {result[:60]!r} is not one of its states")
        table = np.zeros((rows, shape[0]))
        taken = np.array([numbers[result] for result in results])
        table[np.arange(rows), taken] = 1
        table[taken < 0] = 1 / shape[0]
        return table

    return rule


@lru_cache(maxsize=256)
def _strides(size: int, *sizes: int) -> tuple[int, ...]:
    """Of the axes (node, *parents), over floats in row order."""
    return 8, *(8 * size * prod(sizes[after:]) for after in range(1, len(sizes) + 1))


def _runs(draft: Draft) -> list[str]:
    assert isinstance(draft.numbers, list)
    return draft.numbers
