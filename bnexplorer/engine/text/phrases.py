"""Counts and lists as they stand in a sentence."""

from collections.abc import Sequence


def counted(count: float, noun: str) -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def amount(count: float) -> str:
    """
    >>> amount(1200), amount(1200.256), amount(0.00123)
    ('1,200', '1,200.26', '0.00123')
    """
    return f"{count:,.2f}".rstrip("0").rstrip(".") if count >= 1 else f"{count:.3g}"


def miscounted(found: int, needed: int) -> str:
    return f"{counted(found, 'number')} where {needed:,} {'is' if needed == 1 else 'are'} needed"


def listed(names: Sequence[str], most: int = 8) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
