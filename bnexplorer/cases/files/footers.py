"""Tell the totals and notes at the foot of a table from its cases."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...engine.arrays import Bools
from ...engine.text.numerals import parse_number
from ..arrow import plain_numbers, texts
from ..cells import is_blank
from ..names import TOTAL
from .header import HeaderFinder, Row

MOST_FOOTERS = 30
FEWEST_SUMMED = 4

_STATISTIC = re.compile(
    r"(?i)(mean|average|avg|median|count|sd|st(d|andard)?\.? ?dev\w*\.?|min|max|mittelwert):?"
)
_ALSO_NAMES: dict[str, Callable[..., Any]] = {
    "max": np.max,
    "min": np.min,
    "sd": lambda values: np.std(values, ddof=1),
    "count": len,
    "all": np.sum,
    "sum": np.sum,
}
"""Labels that a case may have too, so that their numbers must bear them out."""
_NOTE = re.compile(
    r"(?i)((data )?sources?|notes?|quelle|n\.?b\.?)\s*:|\*+\s*\w|# |//|©|copyright\b|"
    r"(generated|exported|printed|created|(last )?updated|downloaded)(:| (on|by|at|from|\d))|"
    r"n *= *\d|(applied )?filters?( applied)?:|"
    r"page \d|end of \w|\(?\d[\d,]* (rows?|records?|cases)\b|total\b.*\d"
)


class Footers:
    def __init__(self, header: Row, finder: HeaderFinder) -> None:
        self._names, self._finder = header.cells, finder

    def count(self, columns: Sequence[pa.Array], ragged: Bools, is_whole: bool) -> int:
        """How many of the last rows are no cases. `is_whole`: the table starts with these rows."""
        rows, found = len(ragged), 0
        for count in range(1, min(rows - is_whole, MOST_FOOTERS) + 1):
            row = rows - count
            cells = {at: text.strip() for at, it in enumerate(columns) if (text := it[row].as_py())}
            cells = {at: text for at, text in cells.items() if not is_blank(text)}
            above = [column.slice(0, row) for column in columns]
            if not cells or not self._is_footer(cells, above, bool(ragged[row]), is_whole):
                break
            statistic = _ALSO_NAMES.get(next(iter(cells.values())).lower())
            figures = {at: it for at, it in cells.items() if parse_number(it, ".") is not None}
            is_borne_out = (is_whole and statistic and figures) and all(
                _equals(text, statistic, above[at]) for at, text in figures.items()
            )
            found = count if not statistic or is_borne_out else found
        return found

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
        is_alone = len(set(cells.values())) == 1  # a merged cell fills its row
        is_summary = (
            len(set(words.values())) == 1
            and (len(words) < len(cells) or len(above) > len(cells))
            and (TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label))
        )
        is_prose = is_alone and len(label.split()) > 3 and (is_ragged or _is_terse(above[first]))
        is_note = _NOTE.match(label) and (is_alone or len(cells) < 4)
        starts_row = all(column.null_count == len(column) for column in above[:first])
        if not (is_summary or (starts_row and (is_prose or is_note))):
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
    return _equals(text, np.sum, column) and not _equals(text, np.max, column)


def _equals(text: str, statistic: Callable[..., Any], column: pa.Array) -> bool:
    """As far as the digits shown can tell."""
    values, shown = plain_numbers(column), parse_number(text)
    if values is None or shown is None or len(values := values[~np.isnan(values)]) < 2:
        return False
    return bool(abs(statistic(values) - shown) <= 0.51 * 0.1 ** len(text.partition(".")[2]))
