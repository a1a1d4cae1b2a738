"""Nodes from a table alone: each column's states, its bins, or why it is left out."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...engine.arrays import MISSING, Ints
from ...engine.bins import bin_names, quantile_edges
from ...engine.errors import InvalidArgument, TooLarge
from ...engine.node import Node
from ...engine.phrases import listed
from ..columns import columns_of, declared_order
from ..names import ID_NAME
from ..numerals import doubtful, in_percent
from .spellings import Spellings

MOST_COLUMNS = 2000
MOST_STATES = 50
MOST_UNBINNED = 10
FEWEST_IN_AN_ID = 10

_SCALES = [
    *("none", "never", "very low", "low", "small", "mild", "medium", "moderate", "normal"),
    *("high", "large", "severe", "very high", "always"),
]


class Discovery(NamedTuple):
    """nodes: without arcs. states: (nodes, rows). left_out: by column, the reason.

    doubts: sentences on what may have been misread.
    """

    nodes: list[Node]
    states: Ints
    left_out: Mapping[str, str]
    na_as_blank: tuple[str, ...]
    doubts: tuple[str, ...]


class _LeftOut(Exception):
    pass


def discover(table: Any, target: str | None, bins: int, keep_na: bool) -> Discovery:
    if not isinstance(bins, int) or not 2 <= bins <= MOST_STATES:
        raise InvalidArgument(f"bins must be a whole number from 2 to {MOST_STATES}, not {bins!r}.")
    columns = columns_of(table)
    if len(columns.by_name) > MOST_COLUMNS:
        raise TooLarge(f"A structure is learned from at most {MOST_COLUMNS:,} columns.")
    if len({len(column) for column in columns.by_name.values()}) > 1:
        raise InvalidArgument("The columns differ in length.")
    nodes, states, left_out, na_as_blank = [], [], {}, []
    merged: list[str] = []
    for name, column in columns.by_name.items():
        ranked = declared_order(table, name)
        ranked = ranked if len(ranked) <= MOST_STATES else []
        spellings = Spellings(ranked)
        codes = columns.encode(column, spellings)
        if spellings.has_na and None in spellings.numbers()[0]:
            if keep_na:
                codes = columns.encode(column, spellings := Spellings(ranked, keep_na=True))
            else:
                na_as_blank.append(str(name))
        try:
            _check_usable(str(name), spellings.texts, codes)
            node, order = (
                _uniform(str(name), spellings.texts, list(range(len(spellings.texts))))
                if ranked
                else _node(str(name), spellings, codes, bins, str(name) == target)
            )
        except _LeftOut as reason:
            if str(name) == target:
                raise InvalidArgument(f"The target {target!r} cannot be used: {reason}.") from None
            left_out[str(name)] = str(reason)
        else:
            nodes.append(node)
            merged += [f"{a!r} as {b!r} in {node.name}" for a, b in spellings.merged.items()]
            states.append(np.append(order, MISSING).astype(np.int8)[codes])
    if not nodes:
        reasons = "; ".join(f"{name!r}, as {why}" for name, why in list(left_out.items())[:5])
        raise InvalidArgument(f"No column can be learned from. Left out: {reasons or 'none'}.")
    return Discovery(nodes, np.array(states), left_out, tuple(na_as_blank), _doubts(nodes, merged))


def _doubts(nodes: list[Node], merged: list[str]) -> tuple[str, ...]:
    doubts = []
    if merged:  # rightly for Yes and yes, but not for the genotypes AA and Aa
        doubts.append(f"Cells that differ only in case or spaces are one state: {listed(merged)}.")
    echoed = [node.name for node in nodes if node.name in node.states and not node.name.isdigit()]
    if len(echoed) > 1 and 2 * len(echoed) > len(nodes):
        doubts.append(
            f"The names of the columns, such as {echoed[0]!r}, are among their cells too. The "
            "table may have no header, or repeat it further down."
        )
    return tuple(doubts)


def _check_usable(name: str, texts: list[str], codes: Ints) -> None:
    if codes.max(initial=MISSING) == MISSING:
        raise _LeftOut("it is empty")
    if len(texts) < 2:
        raise _LeftOut("it has one value only")
    if not name.strip():
        raise _LeftOut("it has no name")


def _uniform(name: str, texts: list[str], order: list[int]) -> tuple[Node, Ints]:
    return Node(name, [texts[at] for at in order], np.ones(len(order))), np.argsort(order)


def _node(
    name: str, spellings: Spellings, codes: Ints, bins: int, is_target: bool
) -> tuple[Node, Ints]:
    """The node, and the state of each of the spellings."""
    texts, filled = spellings.texts, codes[codes >= 0]
    if len(texts) > MOST_UNBINNED and (cell := doubtful(spellings.typed)):
        raise InvalidArgument(
            f"In column {name!r}, {cell!r} could be thousands or a fraction. Save the numbers "
            "without a thousands separator and with a decimal point, or as xlsx."
        )
    numbers, percent = spellings.numbers()
    words = [text for text, number in zip(texts, numbers, strict=True) if number is None]
    if words and len(texts) - len(words) > max(MOST_UNBINNED, 4 * len(words)):
        raise InvalidArgument(
            f"Column {name!r} holds numbers, but also {words[0]!r:.60}. Make such cells numbers, "
            "or blank."
        )
    mostly_distinct = len(texts) >= FEWEST_IN_AN_ID and len(texts) > len(filled) / 2
    if words:
        if mostly_distinct or len(texts) > MOST_STATES:
            raise _LeftOut(
                f"it looks like an ID or free text, with {len(texts):,} different values"
            )
        order = sorted(range(len(texts)), key=lambda at: _natural(texts[at]))
    else:
        values = np.array(numbers, dtype=float)
        whole = not percent and bool((values == values.round()).all())
        counts_rows = len(texts) == len(filled) == np.ptp(values) + 1
        if not is_target and whole and mostly_distinct and (counts_rows or ID_NAME.search(name)):
            raise _LeftOut("it looks like an ID")
        if len(texts) > (MOST_STATES if is_target and whole else MOST_UNBINNED):
            edges = quantile_edges(values[filled], bins)
            names = in_percent(bin_names(edges)) if percent else bin_names(edges)
            node = Node(name, names, np.ones(len(names)), bins=edges)
            return node, np.searchsorted(edges, values, side="right")
        order = values.argsort().tolist()
    return _uniform(name, texts, order)


def _natural(text: str) -> tuple[int, list[Any]]:
    """Puts "day 2" before "day 10", and "low" before "high"."""
    lower = text.casefold()
    parts = re.split(r"(\d{1,15}(?:\.\d+)?)", lower)
    rank = _SCALES.index(lower) if lower in _SCALES else len(_SCALES)
    return rank, [float(part) if at % 2 else part for at, part in enumerate(parts)]
