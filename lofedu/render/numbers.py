"""Numbers as a reader wants to see them."""

from fractions import Fraction
from math import isfinite

from lofedu.scores.verdict import BANDS, DEFAULT_CUTOFF, is_above

LARGEST_DENOMINATOR = 10_000


def decimal(value: float, digits: int = 4) -> str:
    """Four significant digits, and every digit before the point."""
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value:.{digits}g}"


def steady(value: float) -> str:
    """Three significant digits. Trailing zeros stay, so that a moving number keeps its width."""
    return f"{value:#.3g}" if 0.001 <= value < 99.95 else decimal(value, 3)


def score(lof: float, cutoff: float = DEFAULT_CUTOFF, decimals: int = 2) -> str:
    """A LOF, with more decimals where rounding would move it across the cutoff or a band's edge."""
    edges = [cutoff, *(band.up_to for band in BANDS)]

    def sides(value: float) -> list[bool]:
        return [bool(is_above(value, edge)) for edge in edges]

    if 0.1 <= lof < 100:
        first, write = decimals, lambda digits: f"{lof:.{digits}f}"
    else:
        first, write = decimals + 1, lambda digits: decimal(lof, digits)
    true_sides = sides(lof)
    forms = map(write, range(first, 17))
    return next((form for form in forms if sides(float(form)) == true_sides), repr(float(lof)))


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
