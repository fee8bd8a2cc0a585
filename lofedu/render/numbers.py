"""Numbers as a reader wants to see them."""

from fractions import Fraction
from math import isfinite

LARGEST_DENOMINATOR = 10_000


def decimal(value: float, digits: int = 4) -> str:
    """Four significant digits, and every digit before the point."""
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value:.{digits}g}"


def as_fraction(value: float) -> Fraction | None:
    """The simple fraction that this value is up to rounding, if there is one."""
    if not isfinite(value):
        return None
    fraction = Fraction(value).limit_denominator(LARGEST_DENOMINATOR)
    is_simple = fraction.numerator < 100 * LARGEST_DENOMINATOR
    return fraction if is_simple and abs(fraction - value) <= 1e-13 * abs(value) else None


def count(number: int, noun: str) -> str:
    """1 row, 2 rows, 1,000 rows."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def fraction(value: float) -> str:
    """7/8 where the value is a simple fraction, and otherwise a decimal."""
    exact = as_fraction(value)
    return decimal(value) if exact is None else str(exact)
