"""Numbers as a spreadsheet shows them: with grouped digits, a currency or a percent sign."""

import re

from ..engine.bins import as_number

PERHAPS_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")

_CURRENCY = re.compile(r"^(-?)[$£€¥]\s?|\s?[$£€¥]$")
_POINT_CURRENCY = re.compile(r"-?[$£¥]")
"""These come first only where a comma groups digits."""
_GROUPED = re.compile(r"(-?[1-9]\d{0,2}([,.\s'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def amount(text: str) -> float | None:
    """The number that a cell shows, unless that is in doubt.

    >>> [amount(text) for text in ("1,200.5", "1.200.000", "$1,200", "1 200,5 €", "1,200")]
    [1200.5, 1200000.0, 1200.0, 1200.5, None]
    """
    if (number := as_number(text)) is not None:
        return number
    digits = _CURRENCY.sub(r"\1", text.strip(), count=1)
    if PERHAPS_THOUSANDS.fullmatch(digits):
        grouped_by_comma = "," in digits and _POINT_CURRENCY.match(text.strip())
        return float(digits.replace(",", "")) if grouped_by_comma else None
    if grouped := _GROUPED.fullmatch(digits):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return as_number(digits)


def doubtful(texts: list[str]) -> str | None:
    """One that could be thousands or a fraction, if the texts are mostly numbers.

    Among whole numbers, 1.200 is no fraction, as a program would have left its zeros out.

    >>> doubtful(["950", "1,200"]), doubtful(["950", "1.200"]), doubtful(["0.5", "1.200"])
    ('1,200', '1.200', None)
    """
    alike = [text for text in texts if PERHAPS_THOUSANDS.fullmatch(text.strip("$£€¥ \xa0"))]
    found = [text for text in alike if amount(text) is None]
    if 0 < sum(text.lstrip("-").isdecimal() for text in texts) == len(texts) - len(alike):
        found += [text for text in alike if text.endswith("0") and as_number(text)]
    if found and 2 * (len(found) + sum(amount(text) is not None for text in texts)) > len(texts):
        return found[0]
    return None


def percentage(text: str) -> float | None:
    """
    >>> percentage("12.5 %"), percentage("0.125")
    (12.5, None)
    """
    number, sign, rest = text.partition("%")
    return amount(number) if sign and not rest.strip() else None


def in_percent(bin_names: list[str]) -> list[str]:
    """
    >>> in_percent(["<5", "5 to 9", ">=9"])
    ['<5%', '5% to 9%', '>=9%']
    """
    return [f"{name.replace(' to ', '% to ')}%" for name in bin_names]
