"""DSC, Microsoft's format for belief networks, as bnlearn and GeNIe write it."""

import re
from functools import cache
from itertools import product
from math import prod
from typing import Any

from ...engine.errors import FormatError
from ...engine.text.phrases import listed
from ..limits import MAX_UNPACKED_BYTES
from ..parsing.braces import WORD, BraceText
from ..parsing.drafts import Draft, Drafts
from ..parsing.families import Census, filled, numbered, row_name, unsupported
from ..parsing.reading import Parsed
from ..parsing.runs import point

_HEADER = re.compile(r'\s*+(?:belief\s++)?network\b[ \t]*+("\d+"|[^\s{]*+)(?:\s*+\{[^{}]*+\})?')
_PROPERTIES = re.compile(r"\s*+properties\s*+\{[^{}]*+\}")
_NODE = re.compile(rf"\s*+node\s++({WORD})\s*+\{{")
_TYPE = re.compile(
    r"\s*+type\s*+[:=]\s*+discrete\s*+\[\s*+(\d{1,9})\s*+\]\s*+=?\s*+\{([^{}();]*+)\}\s*+;?"
)
_FIELD = re.compile(r"\s*+(\w++)\s*+[:=]([^{};]*+);")
_END = re.compile(r"\s*+\}")
_PROBABILITY = re.compile(rf"\s*+probability\s*+\(\s*+({WORD})\s*+(?:\|([^(){{}};|]*+))?\)\s*+\{{")
_ROW = re.compile(r"\s*+(?:(?:\(([^(){};]*+)\)|(default))\s*+[:=])?([^(){};:=]*+);")
_ROW_COST = 30
"""The bytes that a row takes in memory besides its text."""

_TEXTS = {"name": "title", "fullname": "title", "description": "description"}


def read(data: bytes) -> Parsed:
    source = BraceText(data)
    drafts = Drafts(source)
    drafts.name = source.prose(source.expect(_HEADER, "'belief network \"NAME\"'")[1])
    tables = []
    while True:
        if heading := source.take(_NODE):
            drafts.add(_node(source, heading))
        elif heading := source.take(_PROBABILITY):
            source.place = source.text.find("}", heading.end()) + 1
            if not source.place:
                raise source.error("The file ends inside a table", heading.start())
            tables.append((heading, source.place - 1))
        elif source.at_end():
            break
        else:
            source.expect(_PROPERTIES, "'node NAME {' or 'probability ( NAME | PARENTS ) {'")
    census = Census({name: draft.states for name, draft in drafts.nodes.items()}, source.error)
    reader = _Tables(source, drafts)
    for heading, end in tables:
        place = heading.start()
        draft = drafts.awaiting_table(source.name(heading[1], place), place)
        draft.parents = tuple(source.names(heading[2] or "", place))
        reader.add(draft, census.shape(draft.name, draft.parents, place)[1:], heading.end(), end)
    return Parsed(drafts.network(), remarks=reader.remarks() + source.remarks())


def _node(source: BraceText, heading: re.Match[str]) -> Draft:
    place = heading.start()
    name = source.name(heading[1], place)
    labels: list[str] = []
    details: dict[str, Any] = {}
    while True:
        if not labels and (declared := source.take(_TYPE)):
            labels = source.names(declared[2], declared.start())
            if len(labels) != int(declared[1]):
                cause = (
                    f"The variable {name!r} declares {declared[1]} states but lists {len(labels)}"
                )
                raise source.error(cause, declared.start())
        if source.take(_END):
            return Draft(name, filled(labels), place, details)
        wanted = f"'type : discrete [ N ] = {{ STATES }};' or '}}' in the node {name!r}"
        key, value = source.expect(_FIELD, wanted).groups()
        if key == "type":
            raise source.error(unsupported(name, f"of the type {source.shown(value)}"), place)
        if key == "position":
            details[key] = point([value])
        elif key in _TEXTS:
            details[_TEXTS[key]] = source.prose(value)


class _Tables:
    """Puts the rows of each table, which are keyed by the parents' state numbers, in row order."""

    def __init__(self, source: BraceText, drafts: Drafts) -> None:
        self._source = source
        self._drafts = drafts
        self._keys = cache(_keys)
        self._guessed: list[str] = []
        self._repeated = 0

    def add(self, draft: Draft, sizes: list[int], start: int, end: int) -> None:
        draft.numbers = self._usual_rows(self._source.text[start:end], tuple(sizes)) or [
            row[3] for row in self._rows(draft, sizes, start, end)
        ]
        width = len(draft.states)

        def entry_place(entry: int) -> int:
            rows = self._rows(draft, sizes, start, end)
            return rows[min(entry // width, len(rows) - 1)].start()

        draft.entry_place = entry_place

    def remarks(self) -> list[str]:
        shown = listed([repr(name) for name in dict.fromkeys(self._guessed)])
        remark = (
            f"The rows of {shown} are all keyed with zeros. They are taken in sequence, "
            "with the last parent fastest."
        )
        return [remark] if shown else []

    def _usual_rows(self, body: str, sizes: tuple[int, ...]) -> list[str] | None:
        """The rows, if they are spelled as programs do. Nothing is explained here."""
        count = body.count(";")
        if not sizes:
            return [body] if count == 1 and ":" not in body and "=" not in body else None
        pieces = body.replace(") :", "(").split("(")
        if count != prod(sizes) or len(pieces) != 2 * count + 1 or pieces[0].strip():
            return None
        by_key = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        try:
            return list(map(by_key.__getitem__, self._keys(sizes)))
        except KeyError:
            return None

    def _rows(self, draft: Draft, sizes: list[int], start: int, end: int) -> list[re.Match[str]]:
        source, count = self._source, prod(sizes)
        source.place = start
        rows = []
        while not source.take(_END):
            wanted = f"'(STATE NUMBERS) : NUMBERS;' or '}}' in the table of {draft.name!r}"
            rows.append(source.expect(_ROW, wanted))
        keys = [row[1].replace(",", " ").split() if row[1] else [] for row in rows]
        if len(rows) == count and all(set(key) == {"0"} for key in keys):
            if len(sizes) > 1 and len({row[3].strip() for row in rows}) > 1:
                self._guessed.append(draft.name)
            return rows
        given: dict[int, re.Match[str]] = {}
        for row, key in zip(rows, keys, strict=True):
            number = -1 if row[2] else _row_number(key, sizes)
            if number is None or number in given:
                fault = "does not fit the parents" if number is None else "is given twice"
                label = source.shown(row[2] or f"({', '.join(key)})")
                raise self._error(draft, f"the row {label} {fault}", row.start())
            given[number] = row
        if -1 not in given and len(given) < count:
            parents = [(parent, self._drafts.nodes[parent].states) for parent in draft.parents]
            missing = next(number for number in range(count) if number not in given)
            raise self._error(draft, f"{row_name(missing, parents)} is missing", end)
        self._repeated += count * (len(given[-1][3]) + _ROW_COST) if -1 in given else 0
        if self._repeated > MAX_UNPACKED_BYTES:
            cause = f"the default row repeats past the limit of {MAX_UNPACKED_BYTES:,} bytes"
            raise self._error(draft, cause, given[-1].start())
        return [given.get(number) or given[-1] for number in range(count)]

    def _error(self, draft: Draft, cause: str, place: int) -> FormatError:
        return self._source.error(f"In the table of {draft.name!r}, {cause}", place)


def _keys(sizes: tuple[int, ...]) -> list[str]:
    return list(map(", ".join, product(*map(numbered, sizes))))


def _row_number(key: list[str], sizes: list[int]) -> int | None:
    if len(key) != len(sizes):
        return None
    row = 0
    for word, size in zip(key, sizes, strict=True):
        if not (word.isdecimal() and len(word) < 10 and int(word) < size):
            return None
        row = row * size + int(word)
    return row
