"""The distinct cells of a column that has no node yet."""

import re
from typing import Any

from ...engine.arrays import MISSING
from ...engine.bins import as_number
from ..cells import is_blank
from ..names import folded
from ..numerals import amount, percentage

_LONG_CODE = re.compile(r"\d{16,}")
"""More digits than a float tells apart."""


class Spellings:
    """Numbers each distinct cell. Those that differ only in case, spaces or format are one.

    Those that are `ranked` come first, and stay apart.
    texts: a name for each. typed: those that came as text, just as they came.
    merged: for a spelling that was given another as its name, that name.
    """

    def __init__(self, ranked: list[Any], keep_na: bool = False) -> None:
        self._keep_na, self.has_na = keep_na, False
        self.texts = [*dict.fromkeys(str(cell) for cell in ranked if not is_blank(cell))]
        self.typed: list[str] = []
        self._codes: dict[object, int] = {}
        self.merged: dict[str, str] = {}
        self._ranks = {text: rank for rank, text in enumerate(self.texts)}

    def __call__(self, cell: Any) -> int:
        if (rank := self._ranks.get(str(cell))) is not None:
            return rank
        text = str(cell).strip()
        is_na = isinstance(cell, str) and folded(text) == "na"
        self.has_na |= is_na
        if is_blank(cell) and not (is_na and self._keep_na):
            return MISSING
        # 001 and 1 may be different codes.
        is_code = re.match(r"0\d", text) or _LONG_CODE.fullmatch(text)
        number = None if is_code else as_number(text)
        code = self._codes.setdefault(folded(text) if number is None else number, len(self.texts))
        if code == len(self.texts):
            self.texts.append(text if number is None else re.sub(r"\.0+$", "", text))
            self.typed += [text] * isinstance(cell, str)
        elif number is None and text.split() != self.texts[code].split():
            self.merged[text] = self.texts[code]
        return code

    def numbers(self) -> tuple[list[float | None], bool]:
        """The value of each text, and whether they are percentages, which most then are."""
        if all(map(_LONG_CODE.fullmatch, self.texts)):
            return [None] * len(self.texts), False
        percent = 2 * sum(text.endswith("%") for text in self.texts) > len(self.texts)
        return [*map(percentage if percent else amount, self.texts)], percent
