"""Keep text from running as a formula in a spreadsheet, and read such text back."""

import re

TEXT_MARK = "'"

# The patterns suit both Python and Arrow.
_SIGN = '[\\s\xa0\ufeff"]*[-+=@]'
FORMULA = f"^(?:[\t\r]|{_SIGN})"
HARMLESS = r"^ *(?:[-+](?:[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?|(?i:inf|infinity))|[-+]+) *$"
"""Numbers, in any country's spelling, and bare signs, which name states. Neither can run."""
INNER_FORMULA = '([;\t\r\n])([ \xa0\ufeff"]*[-+=@])'
"""A spreadsheet that expects semicolons or tabs starts a new cell or row here, despite quotes."""


def marked(text: str) -> str:
    """
    >>> marked("=1+1"), marked("x;=1+1"), marked("-1.5")
    ("'=1+1", "x;'=1+1", '-1.5')
    """
    is_risky = re.search(FORMULA, text) and not re.search(HARMLESS, text)
    return TEXT_MARK * bool(is_risky) + re.sub(INNER_FORMULA, rf"\1{TEXT_MARK}\2", text)


def unmarked(text: str) -> str:
    if TEXT_MARK not in text:
        return text
    return re.sub(f"(^|[;\t\r\n]){TEXT_MARK}(?=[\t\r]|{_SIGN})", r"\1", text)
