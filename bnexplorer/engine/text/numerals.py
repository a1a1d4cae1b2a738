"""Numbers as people type them and spreadsheets show them. All such text is parsed here."""

import re
from math import isfinite
from typing import Literal

import numpy as np

Mark = Literal[".", ","]
"""A decimal mark. The other one may group digits."""
MARKS: tuple[Mark, Mark] = (".", ",")

_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
PLAIN = rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}"
"""As programs write numbers. Text that fits it can be converted in bulk."""

_FIRST_GROUP = "[1-9][0-9]{0,2}"
_SPACED = rf"{_FIRST_GROUP}(?:[ '][0-9]{{3}})+"
_BY_COMMAS = rf"{_FIRST_GROUP}(?:,[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}"
_DIGITS = {
    ".": rf"(?:(?:[0-9]+|{_SPACED}|{_BY_COMMAS})(?:\.[0-9]*)?|\.[0-9]+){_EXPONENT}",
    ",": rf"(?:[0-9]+|{_SPACED}|{_FIRST_GROUP}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?{_EXPONENT}",
}
_CURRENCY = "[$£€¥]"
_BEFORE, _AFTER = rf"[-+]?(?:{_CURRENCY} ?)?[-+]?", rf"(?: ?{_CURRENCY})?"
_LINE = rf"(?m)^ *{_BEFORE}{{}}{_AFTER} ?%? *$"
_TYPED = {0x2212: "-", 0x2019: "'"} | dict.fromkeys([0xA0, 0x2009, 0x202F], " ")
_TYPED |= {ord(plain) + 0xFEE0: plain for plain in "-.0123456789"}
"""Typographic signs and spaces, and the full-width forms of East Asian keyboards."""

_is_plain = re.compile(PLAIN).fullmatch


def parse_number(value: object, decimal: Mark | None = None) -> float | None:
    """A finite number from a number or its text; None for anything else.

    `decimal` settles what may be thousands or a fraction. Without it a bare 1.200 is a fraction,
    as in any program, and 1,200 is no number.

    >>> [parse_number(text) for text in ("1e3", "2,5", "$1,200", "1 200,5 €", "1,200", True)]
    [1000.0, 2.5, 1200.0, 1200.5, None, None]
    >>> parse_number("9,504", ","), parse_number("2.725", ",")
    (9.504, 2725.0)
    """
    text = str(value).strip()
    if _is_plain(text) and (decimal != "," or not isinstance(value, str)):
        return number if isfinite(number := float(text)) else None
    text = text.translate(_TYPED)
    with_point, with_comma = _read(text, "."), _read(text, ",")
    if with_point is None or with_comma is None or with_point == with_comma:
        return with_comma if with_point is None else with_point
    # These currencies come first only where a comma groups digits.
    if decimal == "." or re.match(r"[-+]?[$£¥][^.]*$", text) or (not decimal and _is_plain(text)):
        return with_point
    return with_comma if decimal else None


def is_ambiguous(text: str) -> bool:
    """Whether the text is a number that depends on the decimal mark."""
    number, _ = without_percent(text)
    return parse_number(number, ".") != parse_number(number, ",")


def is_code(text: str) -> bool:
    """Whether digits are a name, since a number would lose some of them.

    >>> [is_code(text) for text in ("007", "1234567890123456789", "0.5", "70")]
    [True, True, False, False]
    """
    return bool(re.match(r"0\d|\d{16,}$", text))


def without_percent(text: str) -> tuple[str, bool]:
    """The text, and whether it ended in a percent sign."""
    text = text.strip()
    return text.removesuffix("%"), text.endswith("%")


def first_ambiguous(lines: str, mark: Mark) -> str | None:
    """The first line with a number in which this mark may part thousands or a fraction."""
    for found in re.finditer(rf"[{mark}][0-9]{{3}}(?![0-9.,])", lines):
        start, end = lines.rfind("\n", 0, found.start()) + 1, lines.find("\n", found.end())
        if is_ambiguous(line := lines[start : end if end >= 0 else None]):
            return line
    return None


def marks_shown(lines: str) -> dict[Mark, str]:
    r"""For each decimal mark, the first line with a number that can be read with no other.

    >>> marks_shown("9,504\n39,1"), marks_shown("9,504\n2.725")
    ({',': '39,1'}, {})
    """
    shown = {}
    for mark, other in MARKS, MARKS[::-1]:
        if mark in lines or re.search(rf"[{other}][0-9]{{3}}[{other}]", lines):
            only_so = rf"(?!{_DIGITS[other]}(?![0-9.,' ]*[0-9])){_DIGITS[mark]}"
            if found := re.search(_LINE.replace("{}", only_so), lines.translate(_TYPED)):
                shown[mark] = found[0].strip()
    return shown


def written(number: float) -> str:
    """Every digit, and no more.

    >>> written(3.0), written(np.float64(-0.25))
    ('3', '-0.25')
    """
    return repr(number.item() if isinstance(number, np.generic) else number).removesuffix(".0")


def _read(text: str, mark: Mark) -> float | None:
    found = re.fullmatch(rf"({_BEFORE})({_DIGITS[mark]}){_AFTER}", text)
    if not found or found[1].count("-") + found[1].count("+") > 1:
        return None
    number = float(re.sub(rf"[^-+0-9eE{mark}]", "", found[2]).replace(mark, "."))
    return (-number if "-" in found[1] else number) if isfinite(number) else None
