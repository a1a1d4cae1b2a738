"""The distinct cells of a column that has no node yet."""

import re
from collections.abc import Callable
from typing import Any

from ...engine.arrays import MISSING
from ...engine.text.numerals import Mark, is_ambiguous, is_code, parse_number, without_percent
from ..cells import Blanks, is_blank, is_genotype
from ..names import folded

_PERHAPS_WORDS = ("na", "n/a", "null")
_SHORT_WORDS = ("no", "ok", "on", "up", "ja", "si", "sí")
_PAIRS = ({"y", "n"}, {"m", "f"}, {"t", "f"})


class Spellings:
    """Numbers each distinct cell. Those that differ only in spaces or format are one.

    So are words that differ only in case, but not symbols such as Aa or mM, unless `any_case`.
    Those that are `ranked` come first, and stay apart.
    texts: a name for each. values: its number, if it is one.
    merged: for a spelling that was given another as its name, that name.
    """

    def __init__(
        self,
        ranked: list[Any],
        blanks: Blanks,
        decimal: Callable[[], Mark | None],
        keep_na: bool = False,
        any_case: bool = False,
    ) -> None:
        self._blanks, self._decimal = blanks, decimal
        self._keep_na, self._any_case, self.has_na = keep_na, any_case, False
        self.texts = [*dict.fromkeys(str(it) for it in ranked if _may_be_a_state(it))]
        self.values: list[float | None] = [None] * len(self.texts)
        self.merged: dict[str, str] = {}
        self._codes: dict[object, int] = {}
        self._ranks = {text: rank for rank, text in enumerate(self.texts)}

    def __call__(self, cell: Any) -> int:
        if self._blanks.named(cell):
            return self._blanks.code(cell)
        text = str(cell).strip()
        if (rank := self._ranks.get(str(cell))) is not None:
            return rank
        number = self._number(text, isinstance(cell, str))
        if number is None and is_blank(cell):
            self.has_na |= (is_na := _may_be_a_state(cell))
            if not (is_na and self._keep_na):
                return self._blanks.code(cell) if isinstance(cell, str) else MISSING
        is_word = number is None or is_code(text)
        key = self._word(text) if is_word else (number, text.endswith("%"))
        code = self._codes.setdefault(key, len(self.texts))
        if code == len(self.texts):
            self.texts.append(text if is_word or is_ambiguous(text) else re.sub(r"\.0+$", "", text))
            self.values.append(None if re.fullmatch(r"\d{16,}", text) else number)
        elif is_word and text.split() != self.texts[code].split():
            self.merged[text] = self.texts[code]
        return code

    @property
    def in_percent(self) -> bool:
        return 2 * sum(text.endswith("%") for text in self.texts) > len(self.texts)

    def numbers(self) -> list[float | None]:
        """Beside percentages a bare number is a word, and so is a percentage beside numbers."""
        percent, pairs = self.in_percent, zip(self.texts, self.values, strict=True)
        return [value if text.endswith("%") == percent else None for text, value in pairs]

    def apart_by_case(self) -> list[str]:
        """The symbols that were kept apart although they differ only in case."""
        alike: dict[str, list[str]] = {}
        for text in self.texts[len(self._ranks) :]:
            alike.setdefault(text.casefold(), []).append(text)
        return [text for texts in alike.values() if len(texts) > 1 for text in texts]

    def is_a_known_pair(self) -> bool:
        """Such as y and n, whose case means nothing."""
        return {text.casefold() for text in self.texts} in _PAIRS

    def _number(self, text: str, is_text: bool) -> float | None:
        if not is_text:
            return parse_number(text)
        digits = without_percent(text)[0]
        has_group = re.search(r"[.,]\d{3}(?!\d)", digits) and not self._ranks
        return parse_number(digits, self._decimal() if has_group else None)

    def _word(self, text: str) -> str:
        word = folded(text)
        is_short = sum(map(str.isalpha, word)) < 3 and word not in (*_SHORT_WORDS, *_PERHAPS_WORDS)
        if (is_short and not self._any_case) or is_genotype(text):
            return folded(text, keep_case=True)
        return word


def _may_be_a_state(cell: Any) -> bool:
    return not is_blank(cell) or (isinstance(cell, str) and folded(cell) in _PERHAPS_WORDS)
