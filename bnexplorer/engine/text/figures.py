"""Numbers as people read them."""

from math import floor, inf, isnan, log

UNKNOWN = "\N{EN DASH}"


def probability(value: float) -> str:
    """Three digits, but never 0 or 1 for what is only nearly so.

    >>> [probability(p) for p in (0, 0.63636, 1, 0.99996, 2e-7)]
    ['0', '0.636', '1', '0.99996', '2.0e-7']
    """
    if value in (0, 1):
        return str(int(value))
    if value < 0.001:
        return from_log(log(value), digits=2)
    return rounded(value, 3)


def rounded(value: float, digits: int, style: str = "f") -> str:
    """With more digits where these would pass it off as 0 or 1.

    >>> [rounded(p, 4) for p in (0, 2e-7, 0.25, 0.99996, 1)]
    ['0.0000', '2.0e-07', '0.2500', '0.99996', '1.0000']
    """
    if value and not float(f"{value:.{digits}{style}}"):
        return f"{value:.1e}"
    while value < 1 == float(f"{value:.{digits}{style}}"):
        digits += 1
    return f"{value:.{digits}{style}}"


def from_log(natural_log: float, digits: int = 3) -> str:
    """The number with this log, even where it is too small or too large for a float.

    >>> from_log(log(0.41)), from_log(-2000)
    ('0.41', '2.58e-869')
    """
    power = natural_log / log(10)
    if -3 <= power < 3:
        return rounded(1 if abs(natural_log) < 1e-12 else 10**power, digits, "g")
    # Formatting may round 9.999 up to the next power.
    mantissa, carry = f"{10 ** (power - floor(power)):.{digits - 1}e}".split("e")
    return f"{mantissa}e{floor(power) + int(carry)}"


def percent(value: float) -> str:
    """
    >>> percent(0.019435), percent(1), percent(0.99999), percent(3e-7)
    ('1.9%', '100%', '99.999%', '3e-05%')
    """
    if isnan(value):
        return UNKNOWN
    if value in (0, 1):
        return f"{value:.0%}"
    text = probability(value)
    return f"{100 * value:.2g}%" if value < 0.001 else f"{float(text):.{len(text) - 4}%}"


def rough(value: float) -> str:
    return from_log(log(value), digits=2) if value else "0"


def points(difference: float) -> str:
    """Between two beliefs, which are shown in percent.

    >>> points(0.3412), points(1), points(2e-5)
    ('34 points', '100 points', '0.002 points')
    """
    return f"{float(f'{100 * difference:.2g}'):g} point{'s' * (round(difference, 3) != 0.01)}"


def factor(natural_log: float) -> str:
    """A number in a product: short, and never wrongly zero."""
    return "0" if natural_log == -inf else from_log(natural_log)


def signed(change: float) -> str:
    """
    >>> signed(0.25), signed(-1e-9)
    ('+25.0 pt', '0')
    """
    if isnan(change):
        return ""
    return f"{100 * change:+.1f} pt".replace("-", "\N{MINUS SIGN}") if abs(change) >= 5e-4 else "0"


def utility(value: float, digits: int = 4) -> str:
    """
    >>> [utility(it) for it in (22.5, -1850, 18912.5, 1 / 3, 2.5e9, -0.0)]
    ['22.5', '\N{MINUS SIGN}1,850', '18,912', '0.3333', '2.5e9', '0']
    """
    is_whole = 10 ** (digits - 1) <= abs(value) < 10 ** (digits + 3)
    text = f"{value:,.0f}" if is_whole else f"{value + 0.0:,.{digits}g}"
    mantissa, mark, power = text.partition("e")
    return f"{mantissa}{mark}{power and int(power)}".replace("-", "\N{MINUS SIGN}")
