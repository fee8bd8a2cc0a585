"""Scaling divides each column by its spread. It never subtracts: that would lose the ties."""

import numpy as np

from lofedu.data.arrays import Bools, Floats
from lofedu.data.errors import InputError
from lofedu.data.precision import EPS, is_whole, offsets_of, without_offsets
from lofedu.data.table import Table

SCALES = ("standard", "robust")


def column_divisors(table: Table, scale: str | None) -> Floats:
    """The standard deviation ("standard"), interquartile range ("robust") or 1 of each column."""
    if scale is None:
        return np.ones(len(table.columns))
    if not isinstance(scale, str) or scale not in SCALES:
        raise InputError(f"Unknown scale {scale!r}. Use None, 'standard' or 'robust'.")
    columns = np.array(without_offsets(table, offsets_of(table)).T, order="C")
    columns.sort()  # so that row order cannot move even the last digit of a sum
    size = np.maximum(-columns[:, 0], columns[:, -1])
    unit = np.ldexp(0.5, np.frexp(size)[1])  # a power of two, which keeps squares in range
    columns /= unit[:, None]
    spread = columns.std(axis=1)
    if scale == "robust":
        low, high = np.percentile(columns, [25, 75], axis=1)
        spread = np.where(_differ(low, high), high - low, spread)  # mostly one value: no quartiles
    return np.where(_differ(columns[:, 0], columns[:, -1]), spread * unit, 1.0)


def _differ(low: Floats, high: Floats) -> Bools:
    """By more than rounding."""
    return np.asarray(high - low > 2 * EPS * (np.abs(low) + np.abs(high)))


def divisors_for_new_rows(known: Table, new: Table, scale: str) -> Floats:
    """A column that is constant in the known rows has no spread, but a new row may depart from it.

    It then takes the standard deviation that the smallest departure would give the known rows.
    Left undivided, its weight would depend on its unit.
    """
    divisors = column_divisors(known, scale)
    for column, departure in departures(known, new).items():
        divisors[column] = departure[departure > 0].min() / np.sqrt(len(known))
    return divisors


def departures(known: Table, new: Table) -> dict[int, Floats]:
    """For each constant column that some new row departs from: by how much each row does."""
    noise = 4 * EPS * np.abs(known.values[0]) * ~is_whole(new.values).all(axis=0)
    found = {}
    for column in (np.ptp(known.values, axis=0) <= noise).nonzero()[0].tolist():
        gap = np.abs(new.values[:, column] - known.values[0, column])
        if (gap > noise[column]).any():
            found[column] = gap * (gap > noise[column])
    return found
