"""Nodes from a table alone: each column's states, its bins, or why it is left out."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import MISSING, Floats, Ints
from ...engine.errors import InvalidArgument, TooLarge
from ...engine.learning import Observations
from ...engine.learning.binning import bin_settings, binned, rule_for, states_in
from ...engine.model.network import Network
from ...engine.model.node import Node
from ...engine.model.recipe import Recipe
from ...engine.model.scales import spelled_interval
from ...engine.oversight import check_in
from ...engine.text.numerals import parse_number
from ...engine.text.phrases import listed
from ..cells import MARKED
from ..columns import Columns, columns_of, declared_order
from ..matching.cases import Matched
from ..matching.tables import CellReader, blank_remedy
from ..matching.weights import (
    MOST_CROSSED,
    candidates,
    checked_weights,
    doubts_of_weights,
    is_netica_weight,
    is_sum_of_rows,
    refuse_subtotals,
    total_among_cases,
    unnamed_weights,
)
from ..names import ID_NAME, ROW_LABEL, TOTAL, find_column
from ..rows import Place, Rows
from .spellings import Spellings

MOST_COLUMNS = 2000
MOST_STATES = 50
MOST_UNBINNED = 10
FEWEST_IN_AN_ID = 10

_FAULT = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)|~?\{.*\}")
"""A spreadsheet's error, or a finding of Netica's that is no single state."""

_SCALES = [
    *("none", "never", "very low", "low", "small", "mild", "medium", "moderate", "normal"),
    *("high", "large", "severe", "very high", "always"),
]


class Discovery(NamedTuple):
    """network: without arcs. left_out: by column, the reason.

    doubts: sentences on what may have been misread. recipe: with the bins alone.
    """

    network: Network
    cases: Matched
    target: str | None
    left_out: Mapping[str, str]
    na_as_blank: tuple[str, ...]
    doubts: tuple[str, ...]
    recipe: Recipe


class _Column(NamedTuple):
    """codes: for each row, the number of its spelling or MISSING."""

    spellings: Spellings
    codes: Ints
    is_ranked: bool
    lost_na: bool

    def numbers(self) -> Floats:
        return np.array([*self.spellings.numbers(), None], dtype=float)[self.codes]


class _LeftOut(Exception):
    pass


def discover(rows: Rows, target: str | None, bins: Any, keep_na: bool, weights: Any) -> Discovery:
    recipe = Recipe(**bin_settings(bins))
    columns, reader = columns_of(rows.cells), CellReader(rows.conventions)
    if len(columns.by_name) > MOST_COLUMNS:
        raise TooLarge(f"A structure is learned from at most {MOST_COLUMNS:,} columns.")
    count = columns.rows
    target = None if target is None else str(find_column(columns.by_name, target))
    rules = {
        name and str(find_column(columns.by_name, name)): it for name, it in recipe.binning.items()
    }
    recipe = replace(recipe, binning=rules)
    reader.decimals.look_at(columns)
    read = {str(name): _read(rows, columns, name, reader, keep_na) for name in columns.by_name}
    if not rows.conventions.rows_are_cases:
        _refuse_totals(read, rows.place)
    is_undecided = weights is None
    weighing = _weight_column(read, target, weights, count)
    if weighing is not None:
        weights = read.pop(weighing).numbers()
    has_weights = weights is not None and weights is not False
    weights = checked_weights(weights, count, rows.place, weighing) if has_weights else None

    nodes: list[Node] = []
    states, left_out = [], {}
    numbers: dict[int, Floats] = {}
    made: dict[str, tuple[Node, Ints, Floats | None]] = {}
    # The target is first, as other columns may be binned by it.
    for name in sorted(read, key=lambda it: it != target):
        check_in()
        try:
            classes = made[target][1] if target in made else None
            node, codes, raw = _node(
                name, read[name], recipe, weights, name == target, rows.place, classes
            )
        except _LeftOut as reason:
            if name == target:
                raise InvalidArgument(f"The target {target!r} cannot be used: {reason}.") from None
            left_out[name] = str(reason)
        else:
            made[name] = node, codes.astype(np.int8), raw
    for node, codes, raw in (made[name] for name in read if name in made):
        numbers |= {} if raw is None else {len(nodes): raw}
        nodes.append(node)
        states.append(codes)
    if not nodes:
        reasons = "; ".join(f"{name!r}, as {why}" for name, why in list(left_out.items())[:5])
        raise InvalidArgument(f"No column can be learned from. Left out: {reasons or 'none'}.")
    network = Network(nodes)
    used = {name: read[name] for name in network.names}
    doubts = _doubts(network, used)
    if is_undecided and not has_weights:
        doubts += doubts_of_weights(
            n.name for n in nodes if None not in used[n.name].spellings.values and n.name != target
        )
    seen = Observations(np.array(states), weights, numbers)
    if weights is not None and weighing is not None and not rows.conventions.rows_are_cases:
        refuse_subtotals(weights, seen.states, rows.place)
    return Discovery(
        network,
        Matched(seen, rows.place, weighing, reader=reader),
        target,
        left_out,
        tuple(name for name, column in used.items() if column.lost_na),
        tuple(doubts),
        recipe,
    )


def _read(rows: Rows, columns: Columns, name: Any, reader: CellReader, keep_na: bool) -> _Column:
    ranked = declared_order(rows.cells, name) or [*rows.conventions.states.get(name, ())]
    ranked = ranked if len(ranked) <= MOST_STATES else []
    # Among words, 1,200 is one more word, and no cause for a question.
    decimal = reader.decimal(columns, name) if reader.decimals.applies_to(name) else lambda: None

    def spelled(*options: bool) -> tuple[Spellings, Ints]:
        spellings = Spellings(ranked, reader.blanks, decimal, *options)
        return spellings, columns.encode(columns.by_name[name], spellings)

    spellings, codes = spelled()
    na_among_words = spellings.has_na and None in spellings.values
    any_case = bool(spellings.apart_by_case()) and spellings.is_a_known_pair()
    if any_case or (keep_na and na_among_words):
        spellings, codes = spelled(keep_na and na_among_words, any_case)
    reader.marked += int(np.count_nonzero(codes == MARKED))
    codes = np.maximum(codes, MISSING).astype(np.min_scalar_type(-1 - len(spellings.texts)))
    return _Column(spellings, codes, bool(ranked), na_among_words and not keep_na)


def _weight_column(
    read: dict[str, _Column], target: str | None, weights: Any, rows: int
) -> str | None:
    if isinstance(weights, str):
        if (name := find_column(read, weights)) == target:
            raise InvalidArgument(f"The column {name!r} cannot be both the target and the weights.")
        return name
    if weights is not None:
        return None
    names = [*candidates(read), *[*read][-1:] * (rows <= MOST_CROSSED)]
    numbers = {name: read[name].numbers() for name in names if name != target}

    columns = {name: it.codes for name, it in read.items() if not _only_labels_rows(name)}

    def others(name: str) -> list[Ints]:
        return [codes for other, codes in columns.items() if other != name]

    return unnamed_weights(numbers, others)


def _refuse_totals(read: dict[str, _Column], place: Place) -> None:
    """A row named Total whose number is the sum of some above it would count its cases twice."""
    named = [
        np.flatnonzero(np.isin(column.codes, codes))
        for column in read.values()
        if not column.is_ranked
        and len(column.spellings.texts) <= MOST_CROSSED
        and (codes := [n for n, it in enumerate(column.spellings.texts) if TOTAL.fullmatch(it)])
    ]
    totals = np.unique(np.concatenate(named)).tolist() if named else []
    for column in read.values() if totals else ():
        values = np.nan_to_num(column.numbers())
        sums = [row for row in totals[:20] if is_sum_of_rows(values, row)]
        if 3 * len(sums) >= len(totals[:20]):
            raise total_among_cases(place(sums[0]), len(totals))


def _doubts(network: Network, columns: dict[str, _Column]) -> list[str]:
    doubts = []
    spellings = {name: column.spellings for name, column in columns.items()}
    merged = [f"{a!r} as {b!r} in {n}" for n, it in spellings.items() for a, b in it.merged.items()]
    if merged:
        doubts.append(f"Cells that are spelled almost alike are one state: {listed(merged)}.")
    if apart := [f"{text!r} in {n}" for n, it in spellings.items() for text in it.apart_by_case()]:
        doubts.append(f"Symbols that differ only in case are different states: {listed(apart)}.")
    echoed = [
        node.name
        for node in network
        if (node.name in node.states and not node.name.isdigit())
        or (parse_number(node.name) or 0) % 1
    ]
    if len(echoed) > 1 and 2 * len(echoed) > len(network):
        doubts.append(
            f"The names of the columns, such as {echoed[0]!r}, look like their cells. The "
            "table may have no header, or repeat it further down."
        )
    return doubts


def _only_labels_rows(name: str) -> bool:
    return not name.strip() or bool(ROW_LABEL.fullmatch(name))


def _node(
    name: str,
    column: _Column,
    recipe: Recipe,
    weights: Floats | None,
    is_target: bool,
    place: Place,
    classes: Ints | None,
) -> tuple[Node, Ints, Floats | None]:
    """The node, each row's state, and its number if the column is binned."""
    spellings, codes = column.spellings, column.codes
    texts, filled = spellings.texts, np.count_nonzero(codes >= 0)
    if not filled:
        raise _LeftOut("it is empty")
    if len(texts) < 2:
        raise _LeftOut("it has one value only")
    if _only_labels_rows(name):
        raise _LeftOut("it looks like an ID" if name.strip() else "it has no name")
    if is_netica_weight(name):
        raise _LeftOut("it is a count of cases")
    numbers = spellings.numbers()
    words = [at for at, number in enumerate(numbers) if number is None]
    mostly_distinct = len(texts) >= FEWEST_IN_AN_ID and len(texts) > filled / 2
    is_asked = name in recipe.binning
    if is_asked and words:
        raise InvalidArgument(
            f"Column {name!r} cannot be binned, as it holds {texts[words[0]]!r:.60}."
        )
    if column.is_ranked:
        order = list(range(len(texts)))
    elif words:
        if len(texts) - len(words) > max(MOST_UNBINNED, 4 * len(words)):
            raise InvalidArgument(
                f"{place(int((codes == words[0]).argmax()))}: Column {name!r} holds numbers, but "
                f"also {texts[words[0]]!r:.60}. Make such cells numbers, or blank."
            ).advising(*blank_remedy(texts[words[0]]))
        if mostly_distinct or len(texts) > MOST_STATES:
            raise _LeftOut(
                f"it looks like an ID or free text, with {len(texts):,} different values"
            )
        for at in (at for at in words if _FAULT.fullmatch(texts[at])):
            raise InvalidArgument(
                f"{place(int((codes == at).argmax()))}: Column {name!r} holds {texts[at]!r:.60}, "
                "which cannot be a state. Mend such cells, or make them blank."
            )
        order = sorted(range(len(texts)), key=lambda at: _natural(texts[at]))
    else:
        values = np.array(numbers, dtype=float)
        whole = not spellings.in_percent and bool((values == values.round()).all())
        counts_rows = len(texts) == filled == np.ptp(values) + 1
        is_id = whole and mostly_distinct and (counts_rows or ID_NAME.search(name))
        if is_id and not (is_target or is_asked):
            raise _LeftOut("it looks like an ID")
        if is_asked or len(texts) > (MOST_STATES if is_target and whole else MOST_UNBINNED):
            raw, rule = column.numbers(), rule_for(name, recipe, is_target)
            node = binned(name, raw, weights, rule, spellings.in_percent, classes)
            return node, states_in(node, raw), raw
        order = values.argsort().tolist()
    node = Node(name, [texts[at] for at in order], np.ones(len(order)))
    return node, np.append(np.argsort(order), MISSING)[codes], None


def _natural(text: str) -> tuple[int, float, list[Any], str]:
    """Puts "day 2" before "day 10", "low" before "high", and "<5" before "5 to 9"."""
    lower = text.casefold()
    parts = re.split(r"(\d{1,15}(?:\.\d+)?)", lower)
    rank = _SCALES.index(lower) if lower in _SCALES else len(_SCALES)
    interval = spelled_interval(text)
    pieces = [float(part) if at % 2 else part for at, part in enumerate(parts)]
    return rank, interval.low if interval else np.inf, pieces, text
