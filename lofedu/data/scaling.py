"""Scaling divides each column by its spread. It never subtracts: that would lose the ties."""

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.data.table import Table

SCALES = ("standard", "robust")


def column_divisors(table: Table, scale: str | None) -> Floats:
    """The standard deviation ("standard"), interquartile range ("robust") or 1 of each column."""
    if scale is None:
        return np.ones(len(table.columns))
    if not isinstance(scale, str) or scale not in SCALES:
        raise InputError(f"Unknown scale {scale!r}. Use None, 'standard' or 'robust'.")
    columns = np.array(table.values.T, order="C")
    columns.sort()  # so that row order cannot move even the last digit of a sum
    size = np.maximum(-columns[:, 0], columns[:, -1])
    unit = np.ldexp(0.5, np.frexp(size)[1])  # a power of two, which keeps squares in range
    columns /= unit[:, None]
    noise = 4 * table.eps * size / unit
    spread = columns.std(axis=1)
    if scale == "robust":
        low, high = np.percentile(columns, [25, 75], axis=1)
        spread = np.where(high - low > noise, high - low, spread)  # mostly one value: no quartiles
    varies = columns[:, -1] - columns[:, 0] > noise
    return np.where(varies, spread * unit, 1.0)
