"""Tell the totals and notes at the foot of a table from its cases."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Bools
from ...engine.numerals import parse_number
from ..arrow import plain_numbers, texts
from ..cells import is_blank
from ..names import TOTAL
from .header import HeaderFinder, Row

MOST_FOOTERS = 30
FEWEST_SUMMED = 5

_STATISTIC = re.compile(r"(?i)(mean|average|avg|median|count|sd|st\.? ?dev|min|max|mittelwert):?")
_NOTE = re.compile(
    r"(?i)((data )?sources?|notes?|quelle|n\.?b\.?)\s*:|\*+\s*\w|# |//|©|copyright\b|"
    r"(generated|exported|printed|created|(last )?updated|downloaded)(:| (on|by|at|from|\d))|"
    r"page \d|end of \w|\(?\d[\d,]* (rows?|records?|cases)\b|total\b.*\d"
)


class Footers:
    def __init__(self, header: Row, finder: HeaderFinder) -> None:
        self._names, self._finder = header.cells, finder

    def count(self, columns: Sequence[pa.Array], ragged: Bools, is_whole: bool) -> int:
        """How many of the last rows are no cases. `is_whole`: the table starts with these rows."""
        rows = len(ragged)
        for count in range(min(rows - is_whole, MOST_FOOTERS)):
            row = rows - 1 - count
            cells = {at: text.strip() for at, it in enumerate(columns) if (text := it[row].as_py())}
            cells = {at: text for at, text in cells.items() if not is_blank(text)}
            above = [column.slice(0, row) for column in columns]
            if not cells or not self._is_footer(cells, above, bool(ragged[row]), is_whole):
                return count
        return max(min(rows - is_whole, MOST_FOOTERS), 0)

    def _is_footer(
        self, cells: dict[int, str], above: list[pa.Array], is_ragged: bool, is_whole: bool
    ) -> bool:
        first, label = next(iter(cells.items()))
        words = {at: it for at, it in cells.items() if parse_number(it.rstrip("% "), ".") is None}
        if not words:
            is_unlabelled = is_whole and first > 0 and len(above[0]) >= FEWEST_SUMMED
            return is_unlabelled and any(_is_sum(text, above[at]) for at, text in cells.items())
        if first not in words:
            return False
        if len(words) < len(cells) and len(set(words.values())) == 1:
            is_summary = TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)
        else:
            is_summary = None
        is_alone = len(set(cells.values())) == 1  # a merged cell fills its row
        is_prose = is_alone and len(label.split()) > 3 and (is_ragged or _is_terse(above[first]))
        if not (is_summary or is_prose or (_NOTE.match(label) and (is_alone or len(cells) < 4))):
            return False
        return not any(
            self._finder.is_state(self._names[at], text) or _holds(above[at], text)
            for at, text in words.items()
        )


def _holds(column: pa.Array, text: str) -> bool:
    return bool(pc.any(pc.equal(pc.utf8_trim_whitespace(column), texts([text])[0])).as_py())


def _is_terse(column: pa.Array) -> bool:
    """Whether no cell has as many as three words."""
    return len(column) > 1 and not pc.any(pc.match_substring_regex(column, r"\S +\S+ +\S")).as_py()


def _is_sum(text: str, column: pa.Array) -> bool:
    values, total = plain_numbers(column), parse_number(text)
    if values is None or total is None or total <= 2 * np.nanmax(values, initial=0):
        return False
    return bool(np.isclose(np.nansum(values), total))
