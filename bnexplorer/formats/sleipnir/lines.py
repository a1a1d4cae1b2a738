"""The lines and cells of a table of counts that was typed by hand or saved from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from ...engine.errors import FormatError
from ...engine.smoothing import MAX_WEIGHT
from ...engine.text.numerals import is_ambiguous, parse_number
from .. import limits
from ..parsing.families import at_line
from ..parsing.runs import fault
from ..parsing.text import decoded

TYPED = " "
"""The separator of a file whose cells are parted by any amount of white space."""

_NOT_TEXT = "Line 1: This is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark."
PADDING = ' \t;,"'
_ENOUGH_TO_TELL = 100_000
_NUMBERS_ONLY = re.compile(r'[\s,;"]*+[-+.]?\d[-+.\deE\s,;"]*+')


@dataclass(frozen=True, slots=True)
class Line:
    """A line that is not blank. A typed line is one cell, as only its reader can split it."""

    number: int
    cells: list[str]
    separator: str

    @property
    def shown(self) -> str:
        return repr(" ".join(self.cells)[:60])

    def counts(self, what: str) -> list[float]:
        """The cells as numbers of zero or more; `what` says in an error what they are."""
        words = self.cells
        if len(words) == 1:
            words = re.sub(r"[,;](?=\s|$)", " ", words[0]).split() or words
        return [self.count(word, what) for word in words]

    def error(self, cause: str) -> FormatError:
        return at_line(self.number, cause)

    def count(self, word: str, what: str) -> float:
        if word.isdecimal() and len(word) < 20:
            return float(word)
        number = parse_number(word)
        # Spreadsheets that write semicolons are set to languages that group digits with a point.
        if is_ambiguous(word) and ("," in word or self.separator == ";"):
            whole = re.sub("[.,]", "", word)
            problem = f"{word} could be thousands or a fraction. Write {whole} or {word}0"
        elif not word:
            problem = "a cell is empty. Write 0 for no cases"
        # Alone on its line, a cell with a separator in it may be several counts.
        elif re.search(r"[\s,;]", word) and (number is None or len(self.cells) == 1):
            problem = f"{word[:40]!r} is not one plain number"
        elif not number or number < 0:
            problem = fault(word.replace(",", ".")) or ""
        else:
            problem = f"{word[:40]} is over the limit of {MAX_WEIGHT:g}" * (number > MAX_WEIGHT)
        if number is not None and not problem:
            return number
        raise self.error(f"In {what}, {problem}")


def text_lines(data: bytes) -> list[str]:
    if len(data) > limits.MAX_COUNTS_BYTES:
        raise FormatError(f"The file is over the limit of {limits.MAX_COUNTS_BYTES:,} bytes.")
    text = decoded(data).text
    if "\0" in text:
        raise FormatError(_NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_lines(data: bytes) -> list[Line]:
    """The lines from the header on, without blank lines, empty margins or a title above."""
    texts = text_lines(data)
    header = _find_header(texts)
    lines = list(_split(texts, header, _separator(texts[header]) or TYPED))
    # Only a margin that every line has is dropped: any other empty cell may be a missing count.
    margin = min((line.cells.index(next(filter(None, line.cells))) for line in lines), default=0)
    for line in lines:
        del line.cells[:margin]
    return lines


def is_laid_out_as_counts(data: bytes) -> bool:
    """Tells even faulty counts from a table of cases: a name stands alone between numbers."""
    texts = [text.strip(PADDING) for text in text_lines(data[:_ENOUGH_TO_TELL])]
    separator = next((mark for mark in "\t;" if any(mark in text for text in texts)), ",")
    kinds = "".join(
        "#" if _NUMBERS_ONLY.fullmatch(text) else "-" if separator in text else "a"
        for text in filter(None, texts)
    )
    if len(kinds) == 2:  # a classifier without data nodes, or a table of one case
        return _separator(next(filter(None, texts))) is not None and kinds[1] == "#"
    return "#a#" in kinds


def _find_header(texts: list[str]) -> int:
    """The index of the header: it ends in a number, and the first line of numbers follows it."""
    above = [i for i, text in enumerate(texts) if text.strip().strip(PADDING)]
    above = list(takewhile(lambda i: not _NUMBERS_ONLY.fullmatch(texts[i]), above)) or above[:1]
    # If the line before is no header, the fault is likely in the line of class counts.
    return next((i for i in above[-1:] + above if _separator(texts[i])), above[0] if above else 0)


def _split(texts: list[str], first: int, separator: str) -> Iterator[Line]:
    for number, text in enumerate(texts[first:], first + 1):
        if separator == TYPED:
            row = [text]
        elif '"' not in text:
            row = text.split(separator)
        else:
            try:
                row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
            except csv.Error as error:
                raise FormatError(f"Line {number}: This is not a table ({error}).") from None
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Line(number, cells, separator)


def _separator(header: str) -> str | None:
    """What comes before the number that ends a line, if one does."""
    before_number = header.rstrip(PADDING).rstrip("0123456789.eE+")
    gap = before_number[len(before_number.rstrip(PADDING)) :]
    return next((mark for mark in ("\t", ";", ",", TYPED) if mark in gap), None)
