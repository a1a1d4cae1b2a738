"""Names as people respell them, and names made distinct."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from ..engine.errors import unknown_name
from ..formats.spreadsheets import TEXT_MARK, unmarked

UNKNOWN = -2
ID_NAME = re.compile(
    r"(?i)(^|[\W_])(id|idnum|index|key|no|nr|number|row|code|zip)\W*$|^unnamed|(?-i:[a-z]I[dD])$"
)

TOTAL = re.compile(
    r"(?i)\s*(?:(?:.{1,40} |sub-?)?totals?|total g[eé]n[eé]ral|sum|(?:over)?all|summe|totale|totaal"
    r"|(?:ins)?gesamt(?:ergebnis)?)\s*(?:\(.{0,30}\))?:?\s*"
)
ROW_LABEL = re.compile(r"(?i)idnum|unnamed: \d+|__index_level_\d+__")
"""What Netica and pandas call the column that only labels the rows."""

_SPARE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0: None}
"""As East Asian keyboards type letters. A NUL pads the cells of some exports."""
_FULL_STOP = re.compile(r"(?<=[^\W\d_]{2})\.$")
# Where a name cannot hold a space, GeNIe and Netica put an underscore, and R a point.
_SPACE_STAND_IN = re.compile(r"(?<=[^\W\d_])(?:_(?=[^\W_])|\.(?=[^\W\d_]))")


class Names:
    """Finds a name as it is spelled or, failing that, without regard to case and spaces."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = {name: position for position, name in enumerate(names)}
        self._loose = {fold: _positions(map(fold, names)) for fold in (folded, _respaced)}

    def find(self, text: str) -> int | None:
        """The position; UNKNOWN if the text could mean several names, and None if none."""
        for spelling in dict.fromkeys([text, unmarked(text), text.removeprefix(TEXT_MARK)]):
            for exact in spelling, spelling.strip():
                if exact in self._exact:
                    return self._exact[exact]
            for fold, positions in self._loose.items():
                if (position := positions.get(fold(spelling))) is not None:
                    return position
        return None


def find_column(columns: Iterable[Any], name: Any) -> Any:
    known = list(columns)
    position = Names([*map(str, known)]).find(str(name))
    if position is None or position < 0:
        raise unknown_name(f"There is no column {name!r}", name, map(str, known))
    return known[position]


def _positions(names: Iterable[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, name in enumerate(names):
        positions[name] = UNKNOWN if name in positions else position
    return positions


def _respaced(name: str) -> str:
    return " ".join(_SPACE_STAND_IN.sub(" ", name).split()).casefold()


def folded(name: str, keep_case: bool = False) -> str:
    """A name without case, spaces or full stop. "1 2" keeps its space, as it is not "12".

    >>> folded(" Very  High"), folded("< 5"), folded("1  2"), folded("\uff39es.")
    ('veryhigh', '<5', '1 2', 'yes')
    """
    words = unicodedata.normalize("NFC", name).translate(_FULL_WIDTH).split()
    text = _FULL_STOP.sub("", _SPARE_SPACE.sub("", " ".join(words)))
    return text if keep_case else text.casefold()


def distinct_names(names: Iterable[str], taken: Iterable[Any] = ()) -> list[str]:
    """The names, numbered where they repeat each other or one that is taken.

    >>> distinct_names(["status", "note", "note"], taken=["status"])
    ['status (2)', 'note', 'note (2)']
    """
    seen, distinct = set(taken), []
    copies: dict[str, int] = {}
    for name in names:
        free = name
        while free in seen:
            copies[name] = copies.get(name, 1) + 1
            free = f"{name} ({copies[name]})".lstrip()
        seen.add(free)
        distinct.append(free)
    return distinct
