"""Where the cells of a block from a spreadsheet belong in a node's table."""

import csv
import re
from collections.abc import Sequence

import numpy as np

from ....cases.names import UNKNOWN, Names
from ....engine.decisions.model import VALUE
from ....engine.errors import InvalidArgument
from ....engine.model.node import Node
from ....engine.text.numerals import parse_number, without_percent
from ....engine.text.phrases import listed

MOST_CHARACTERS = 2_000_000

Placed = dict[int, list[float | None]]
"""By row number, a probability for each state, or None for one that is left alone."""

_ABOUT_A_STATE = re.compile(r"(?i)p(?:r|rob)?\s*[(\[](?:[^=|]*=)?([^|]*)(?:\|.*)?[)\]]")


def placed(
    text: str, node: Node, parents: Sequence[Node], rows: Sequence[int], column: int
) -> Placed:
    """Headings and labels decide, if any. Otherwise the block fills `rows` from `column` on."""
    lines = _cells(text)
    if node.states == (VALUE,) and (doubtful := re.search(r"[1-9]\d*,\d{3}\b", text)):
        raise InvalidArgument(
            f"“{doubtful[0]}” could be thousands or a fraction. Leave the comma out."
        )
    head = lines[0]
    labels = _label_columns(lines, node, parents)
    states = [_state(node, cell) for cell in head[labels:]]
    has_headings = _has_headings(lines, labels, states, parents, len(rows))
    if has_headings and (None in states or len(set(states)) < len(states)):
        raise InvalidArgument(f"Headings must be this node's states: {listed([*node.states])}.")
    body = lines[has_headings:]
    if not has_headings:
        # Beside labels, one column is for the state whose cell was chosen.
        first = 0 if labels and len(states) == len(node.states) else column
        states = [*range(first, first + len(states))]
    if (states[-1] or 0) >= len(node.states) or (not labels and len(body) > len(rows)):
        raise InvalidArgument(
            f"{len(body)} × {len(states)} cells do not fit in the {len(rows)} × "
            f"{len(node.states) - column} from here."
        )
    if labels:
        rows = _labelled_rows(body, parents, _order(head[:labels] if has_headings else [], parents))
    found: Placed = {}
    for line, (row, cells) in enumerate(zip(rows, body, strict=False), 1 + has_headings):
        if row in found:
            raise InvalidArgument(f"Line {line} repeats the row for {listed(cells[:labels])}.")
        given = {
            state: _probability(cell) for state, cell in zip(states, cells[labels:], strict=True)
        }
        for cell in (it for it in cells[labels:] if _probability(it) is None):
            what = f"“{cell:.40}”, which is no number" if cell else "an empty cell"
            raise InvalidArgument(f"Line {line} has {what}.")
        found[row] = [given.get(state) for state in range(len(node.states))]
    return found


def _cells(text: str) -> list[list[str]]:
    """All lines equally long. An empty one within the block stays, or later rows would move up."""
    if len(text) > MOST_CHARACTERS:
        raise InvalidArgument(f"A paste may have up to {MOST_CHARACTERS:,} characters.")
    lines = re.split(r"\r\n|\r|\n", re.sub(r"(?<=\d)[ \xa0]+%", "%", text).strip("\r\n"))
    # 0,25 alone is a number, but no number has both a comma and a point, or a comma and a letter.
    has_commas = re.search(r"[^\d\s],|,[^\d]|\.\d*,|,\d*[.,]", text)
    mark = next((it for it in "\t;" if it in text), "," if has_commas else None)
    try:
        rows = [*csv.reader(lines, delimiter=mark)] if mark else [line.split() for line in lines]
    except csv.Error:
        raise InvalidArgument("This is no block of cells.") from None
    rows = [[cell.strip() for cell in row] for row in rows]
    while rows and not any(rows[-1]):
        rows.pop()
    width = max((at + 1 for row in rows for at, cell in enumerate(row) if cell), default=0)
    if not width:
        raise InvalidArgument("There is nothing to paste.")
    if len(rows) > 1 and 0 < len(rows[0]) < width and _probability(rows[0][-1]) is None:
        rows[0] = [""] * (width - len(rows[0])) + rows[0]  # headings over the numbers alone
    return [(row + [""] * width)[:width] for row in rows]


def _probability(cell: str) -> float | None:
    """
    >>> [_probability(it) for it in ("0.25", "0,25", "25 %", "1/4", "1/0")]
    [0.25, 0.25, 0.25, 0.25, None]
    """
    text, is_percent = without_percent(cell)
    above, slash, below = text.partition("/")
    number = parse_number(above.replace(",", "."))
    divisor = parse_number(below) if slash else 100 if is_percent else 1
    return None if number is None or not divisor else float(f"{number / divisor:.15g}")


def _state(node: Node, heading: str) -> int | None:
    names, about = Names(node.states), _ABOUT_A_STATE.fullmatch(heading)
    found = names.find(heading)
    found = names.find(about[1]) if found is None and about else found
    return None if found == UNKNOWN else found


def _label_columns(lines: list[list[str]], node: Node, parents: Sequence[Node]) -> int:
    """One for each parent, or none."""
    count, width = len(parents), len(lines[0])
    has_words = any(
        it and _probability(it) is None for line in lines[1:] or lines for it in line[:count]
    )
    is_named = bool(count) and _parent_named(lines[0][0], parents) is not None
    return count if width > count and (has_words or is_named or width > len(node.states)) else 0


def _has_headings(
    lines: list[list[str]],
    labels: int,
    states: list[int | None],
    parents: Sequence[Node],
    room: int,
) -> bool:
    top = lines[0][labels:]
    if any(cell and _probability(cell) is None for cell in top):
        return len(lines) > 1
    if len(lines) < 2 or None in states or len(set(states)) < max(len(states), 2):
        return False
    # States such as 0 and 1 look like probabilities.
    if labels:
        return any(
            Names(it.states).find(cell) is None for it, cell in zip(parents, lines[0], strict=False)
        )
    if len(lines) not in (room, room + 1):
        raise InvalidArgument(
            f"“{' '.join(top)}” could be headings or probabilities. Paste the whole table, or "
            "label the rows."
        )
    return len(lines) > room


def _parent_named(heading: str, parents: Sequence[Node]) -> int | None:
    found = (Names([getattr(it, key) for it in parents]).find(heading) for key in ("name", "title"))
    return next((it for it in found if heading and it not in (None, UNKNOWN)), None)


def _order(headings: list[str], parents: Sequence[Node]) -> list[int]:
    """For each parent, its column."""
    if not any(headings) or len(parents) == 1:
        return [*range(len(parents))]
    named = [_parent_named(heading, parents) for heading in headings]
    if set(named) != set(range(len(parents))):
        names = listed([parent.name for parent in parents])
        raise InvalidArgument(f"The labels' headings must be this node's parents: {names}.")
    return [*map(named.index, range(len(parents)))]


def _labelled_rows(body: list[list[str]], parents: Sequence[Node], columns: list[int]) -> list[int]:
    """An empty label is part of a merged cell, and so the same as the one above."""
    given = np.zeros((len(parents), len(body)), dtype=int)
    for states, parent, column in zip(given, parents, columns, strict=True):
        names = Names(parent.states)
        for line, cells in enumerate(body):
            cells[column] = cells[column] or (body[line - 1][column] if line else "")
            if (state := names.find(cells[column])) in (None, UNKNOWN):
                raise InvalidArgument(f"“{cells[column]:.40}” is no state of {parent.name}.")
            states[line] = state
    rows = np.ravel_multi_index(tuple(given), [len(it.states) for it in parents])
    return [*map(int, np.ravel(rows))]
