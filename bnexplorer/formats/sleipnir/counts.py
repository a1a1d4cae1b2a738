"""Sleipnir's counts files, as its programs write them and as people type or export them.

The first line is `ID, number of data nodes` and the second the count of each class. Then each
node has a line with its name and, for each class, a line with the count of each of its values.
"""

import csv
import io
import re
import warnings
from collections import deque

import numpy as np

from ...engine.arrays import Floats
from ...engine.classifier import CLASS_NODE, Counts
from ...engine.errors import FormatError
from ...engine.text.numerals import written
from ...engine.text.phrases import counted
from .. import limits
from ..parsing.reading import FormatWarning
from ..parsing.runs import fault
from ..spreadsheets import marked, unmarked
from .lines import TYPED, Line, read_lines

_HEADER = "a name and the number of data nodes, like 'my_model<tab>3'"
_NUMBER = r"\d{1,9}(?:\.\d*)?(?:[eE]\+?0?\d)?"


def read(data: bytes) -> Counts:
    lines = deque(read_lines(data))
    if not lines:
        raise FormatError(f"Line 1: The file is empty. Counts start with {_HEADER}.")
    header = lines.popleft()
    identifier, declared = _read_header(header)
    if not lines:
        raise header.error("The file ends before the line of class counts")
    classes = lines.popleft().counts("the class counts")
    tables: dict[str, Floats] = {}
    while lines:
        heading = lines.popleft()
        name = _read_name(heading, len(classes))
        if name in tables:
            raise heading.error(f"The node {name!r} is given twice")
        if len(tables) == declared:
            raise heading.error(f"{name!r} is one node more than the {declared} in the header")
        tables[name] = _read_table(lines, heading, name, len(classes))
    if len(tables) < declared:
        raise header.error(f"The header says {declared} nodes, but the file has {len(tables)}")
    return Counts(identifier, classes, tables)


def write_counts(counts: Counts) -> bytes:
    """Tab-separated. Names that would come back changed are refused."""
    rows = [[marked(counts.id), str(len(counts.tables))], [*map(written, counts.classes)]]
    for name, table in counts.tables.items():
        rows += [[marked(name)], *([*map(written, row)] for row in table.T)]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    data = text.getvalue().encode(errors="replace")
    if len(data) > limits.MAX_COUNTS_BYTES:
        raise FormatError(
            f"A counts file may have {limits.MAX_COUNTS_BYTES:,} bytes. A .json file holds more."
        )
    try:
        unchanged = read(data) == counts
    except FormatError:
        unchanged = False
    if not unchanged:
        raise FormatError(
            "A counts file cannot hold this ID and these names. They must be single lines without "
            "spaces at their ends, and not look like counts. A .json file holds any name."
        )
    if any((it % 1).any() or it.max() >= 2**31 for it in (counts.classes, *counts.tables.values())):
        message = (
            "Some counts are fractional or over two billion. bnexplorer reads them back, but "
            "Sleipnir takes only whole numbers, and would read others wrongly."
        )
        warnings.warn(message, FormatWarning, stacklevel=3)
    return data


def _read_header(line: Line) -> tuple[str, int]:
    *name, number = line.cells[0].rsplit(None, 1) if line.separator == TYPED else line.cells
    if len(name) > 1 or not re.fullmatch(_NUMBER, number) or not float(number).is_integer():
        raise line.error(f"Expected {_HEADER}, but found {line.shown}")
    return unmarked("".join(name)), int(float(number))


def _read_name(line: Line, classes: int) -> str:
    name, *others = line.cells
    if others or (len(name.split()) > 1 and not fault(name)):
        raise line.error(
            f"Expected a node's name alone, but found {line.shown}. Each name is followed by "
            f"a line of counts for each class ({classes} here)"
        )
    if name == CLASS_NODE:
        raise line.error(f"The name {CLASS_NODE!r} is kept for the class node")
    return unmarked(name)


def _read_table(lines: deque[Line], heading: Line, name: str, classes: int) -> Floats:
    rows: list[list[float]] = []
    for number in range(classes):
        what = f"the counts of {name!r} for class {number}"
        if not lines:
            raise heading.error(f"The file ends before {what}")
        line = lines.popleft()
        rows.append(line.counts(what))
        if len(rows[-1]) != len(rows[0]):
            found = counted(len(rows[-1]), "number")
            raise line.error(f"Found {found} in {what}, but {len(rows[0])} for class 0")
    return np.array(rows).T
