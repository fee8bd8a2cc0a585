"""Whole numbers that name something and measure nothing, as far as their values show it."""

import numpy as np

from lofedu.data.arrays import Floats

CODE, COUNTER, UNCLEAR = "an ID or code", "a row counter", "it could be a code"
FEWEST_ROWS = 13  # a shorter column shows no pattern: 1, 2, 3, ... may well be data


def kind_of_code(values: Floats) -> str | None:
    """CODE or COUNTER, None for a measurement, or UNCLEAR where the values cannot tell."""
    if len(values) < FEWEST_ROWS or values.min() < 0 or _are_round(values):
        return None
    if counts_up(values):  # a set point starts low or at a round number, such as 37 or 150
        start = values.min()
        is_usual = 2 < start < 100 or (start < 1000 and start % 5 == 0 and start % 500 > 0)
        is_set_point = is_usual and np.ptp(values) <= min(len(values), 500)  # it skips hardly any
        return None if is_set_point else COUNTER
    steps = np.sort(np.diff(np.sort(values)))[:-2]  # the largest may lead to another series
    if steps.min() > 1 and steps.std() < steps.mean() / 4:  # set points, or 100010, 100020, ...
        return CODE if steps.mean() < np.median(values) / 5000 else None
    # Measurements this close together would often be equal by chance. Serial numbers never are.
    missing_repeats = len(steps) / (2 * max(steps.mean(), 1)) - 4 * (steps == 0).sum()
    if missing_repeats > 5 and (is_sorted(values) or values.min() >= 1000):
        return CODE
    if not is_sorted(values):
        return _kind_if_unsorted(values)
    return _kind_if_sorted(values, steps) or (UNCLEAR if missing_repeats > 1.5 else None)


def _kind_if_sorted(values: Floats, steps: Floats) -> str | None:
    """A serial creeps on in small, steady steps. Sorted prices go farther, in uneven ones."""
    size, step = np.median(values), steps.mean()
    if steps.std() < step * (0.98 - 2.5 / len(steps) ** 0.5) and step < 100:  # chance gives 1
        return CODE
    spread = step * len(values) / size
    if size >= 10_000 and spread < 0.005:
        return CODE if kind_by_shape(values) else UNCLEAR
    return UNCLEAR if spread < 0.2 and steps.all() and kind_by_shape(values) else None


def _kind_if_unsorted(values: Floats) -> str | None:
    """Serial, phone and postal numbers have many digits, and as many in every row."""
    low, high = np.quantile(values, [0.02, 0.98], method="nearest")
    digits = len(f"{high:.0f}")
    if digits < 5 or len(f"{low:.0f}") < digits:
        return None
    distinct, times = np.unique(values, return_counts=True)
    if len(distinct) < 0.9 * len(values):  # a few codes, far apart, may come again and again
        usual = distinct[times > 1]
        are_few = len(usual) > 2 and (len(distinct) <= len(values) / 3 or digits >= 9)
        return CODE if are_few and np.median(np.diff(usual)) > 50 else None
    if digits >= 12:
        return CODE
    kind, is_narrow = kind_by_shape(values), high < 1.02 * low
    if digits >= 10 or (digits >= 7 and is_narrow):
        return kind
    could_be = kind is not None if digits == 9 else kind == CODE and (digits == 8 or is_narrow)
    return UNCLEAR if could_be else None


def kind_by_shape(values: Floats) -> str | None:
    """Measurements gather in the middle of their range. Codes spread evenly over it."""
    low, high = np.quantile(values, [0.25, 0.75])
    share = (high - low) / np.ptp(values)  # about one half for codes, and less for measurements
    return None if share < 0.38 else CODE if share > 0.26 + 1.5 / len(values) ** 0.5 else UNCLEAR


def counts_up(values: Floats) -> bool:
    """Up by one from row to row, or with every number once in any order."""
    steps = np.diff(values)
    return bool((steps == 1).sum() >= 0.8 * len(steps) or (np.diff(np.sort(values)) == 1).all())


def is_sorted(values: Floats) -> bool:
    steps = np.diff(values)
    ups, downs = (steps > 0).sum(), (steps < 0).sum()
    return bool(ups + downs > 1 and min(ups, downs) <= 0.05 * (ups + downs))


def _are_round(values: Floats) -> bool:
    """Prices and the readings of an instrument move by multiples of some step, such as 50."""
    if (huge := values[values >= 2**53][:100]).size:  # such as 5.16e17 atoms
        return all(float(f"{value:.8g}") == value for value in huge)
    steps = np.diff(np.unique(values)).astype(np.int64)
    return bool(steps.size and np.ptp(steps) and np.gcd.reduce(steps) > 4)
