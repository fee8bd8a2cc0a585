"""Whole numbers that name something and measure nothing, as far as their values show it."""

import numpy as np

from lofedu.data.arrays import Floats

FEWEST_ROWS = 13  # a shorter column shows no pattern: 1, 2, 3, ... may well be data


def counts_up(values: Floats) -> bool:
    """Up by one from row to row, or with every number once in any order."""
    steps = np.diff(values)
    return bool((steps == 1).sum() >= 0.8 * len(steps) or (np.diff(np.sort(values)) == 1).all())


def is_counter(values: Floats) -> bool:
    """Counters start at 0, 1, 101, 500 or in the thousands. A run from 20 is a set point."""
    start = values.min()
    is_usual = start % 500 <= 2 or start % 100 == 1 or start >= 1000
    return counts_up(values) and bool(is_usual or len(values) > 500)


def is_code(values: Floats) -> bool:
    """Serial, lot, phone and postal numbers. All have many digits, and as many in every row."""
    low, high = np.quantile(values, [0.02, 0.98], method="nearest")
    digits = len(f"{high:.0f}")
    if low < 1000 or high > 10 * low:
        return False
    if _is_sorted(values):
        return _is_serial(values, digits)
    if len(f"{low:.0f}") < digits or digits < 5 or _are_round(values):
        return False
    if len(np.unique(values)) < 0.9 * len(values):
        return digits >= 9 or _are_postal_codes(values)
    is_narrow = high < 1.02 * low
    if digits >= 12 or (digits >= 9 and (is_narrow or _has_a_jump(values))):
        return True
    fewest_digits = 6 if len(values) >= 50 else 7  # a few air pressures can look as flat
    return (digits >= 8 or (digits >= fewest_digits and is_narrow)) and not has_a_hump(values)


def _are_postal_codes(values: Floats) -> bool:
    """A few numbers, far apart and not round, come again and again."""
    distinct, times = np.unique(values, return_counts=True)
    usual = distinct[times > 1]
    are_few = len(usual) > 2 and len(distinct) <= len(values) / 3
    return bool(are_few and not _are_round(usual) and np.median(np.diff(usual)) > 50)


def _is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    ups, downs = (steps > 0).sum(), (steps < 0).sum()
    return bool(ups + downs > 1 and min(ups, downs) <= 0.05 * (ups + downs))


def _is_serial(values: Floats, digits: int) -> bool:
    """A serial creeps on in small steps. A table that is sorted by a price covers more ground."""
    steps, size = np.abs(np.diff(values)), np.median(values)
    step = np.median(steps[steps > 0])
    if digits >= 7 and step < size / 1e4:
        return True
    is_smooth = np.median(np.abs(np.diff(steps))) < step / 4
    if steps.min() == steps.max():  # 100010, 100020, ... unlike speeds of 1000, 1010, ...
        return bool(digits > 4 and step < size / 250)
    if (is_smooth and step > 10) or _are_round(values):  # a growing population, or prices
        return False
    is_narrow = np.ptp(values) < size / 3 and (digits > 4 or steps.all())
    creeps = step < size / 250 and steps.all()
    return bool(is_narrow or creeps) and (_has_a_jump(values) or not has_a_hump(values))


def has_a_hump(values: Floats) -> bool:
    """Measurements gather in the middle of their range. Codes spread evenly over it."""
    low, high = np.quantile(values, [0.25, 0.75])
    return bool(high - low < 0.38 * np.ptp(values))


def _has_a_jump(values: Floats) -> bool:
    """From one series of serials to the next, or from one area code to another."""
    inner = np.sort(values)[len(values) // 10 : -len(values) // 10]
    return bool(np.diff(inner).max() > np.ptp(inner) / 2)


def _are_round(values: Floats) -> bool:
    """Prices and the steps of an instrument share their last digit, or a common factor."""
    if values.max() >= 2**53:  # a float has lost the last digits
        return False
    last_digits = np.unique(values % 10, return_counts=True)[1]
    steps = np.diff(np.unique(values)).astype(np.int64)
    return bool(last_digits.max() > 0.9 * len(values) or np.gcd.reduce(steps) > 7)
