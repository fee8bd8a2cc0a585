"""Numbers that float64 does not hold as they were meant: narrow floats, huge and tiny values."""

from math import frexp, ldexp
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.data.table import Table

EPS = float(np.finfo(np.float64).eps)
LARGEST_EXACT_INTEGER = 2**53
SMALL, LARGE = 1e-20, 1e9  # a table whose largest value lies between them needs no care
LARGEST, SMALLEST = 1e300, 1e-280  # beyond these, a sum of distances or a density overflows
LARGEST_POINT, SMALLEST_POINT = 1e144, 1e-135  # beyond these, a squared difference is out of range


def widened(block: NDArray[Any]) -> Floats:
    """A float32 or float16 column of short decimals counts as those: 0.1, not 0.100000001."""
    wide = block.astype(float)
    columns = np.arange(block.shape[1])
    for rows in (block[:16], block):  # a few rows rule out most columns
        decimals = _as_decimals(rows[:, columns])
        with np.errstate(over="ignore"):
            is_same = (decimals.astype(block.dtype) == rows[:, columns]) | np.isnan(decimals)
        columns, decimals = columns[is_same.all(axis=0)], decimals[:, is_same.all(axis=0)]
    wide[:, columns] = decimals
    return wide


def _as_decimals(block: NDArray[Any]) -> Floats:
    """Rounded to the digits that the type is sure to keep: 6 for float32 and 3 for float16."""
    wide = block.astype(float)
    size = np.abs(np.where(np.isfinite(wide) & (wide != 0), wide, 1))
    places = np.finfo(block.dtype).precision - 1 - np.floor(np.log10(size))
    power = 10 ** np.abs(places)
    decimals = np.where(places > 0, np.rint(wide * power) / power, np.rint(wide / power) * power)
    return np.asarray(decimals)


def huge_whole_columns(block: NDArray[Any], values: Floats) -> dict[int, NDArray[Any]]:
    """The columns of whole numbers that lost digits on their way from `block` into `values`."""
    huge = np.flatnonzero(column_sizes(values) >= LARGEST_EXACT_INTEGER).tolist()
    return {
        column: block[:, column].copy()
        for column in huge
        if block.dtype.kind in "iu" or all(isinstance(cell, Integral) for cell in block[:, column])
    }


def offsets_of(table: Table) -> dict[int, int]:
    """The middle value of each column of large whole numbers. Subtracting it rounds nothing."""
    middle, offsets = len(table) // 2, {}
    for column in np.flatnonzero(column_sizes(table.values) >= LARGE).tolist():
        values = table.values[:, column]
        if column in table.exact or is_whole(values).all() or (values == values[0]).all():
            offsets[column] = int(np.partition(table.exact.get(column, values), middle)[middle])
    return {column: offset for column, offset in offsets.items() if abs(offset) >= LARGE}


def without_offsets(table: Table, offsets: dict[int, int]) -> Floats:
    values = table.values.copy() if offsets else table.values
    for column, offset in offsets.items():
        if column in table.exact:
            values[:, column] = [int(value) - offset for value in table.exact[column].tolist()]
        else:
            values[:, column] -= float(offset)
    return values


def is_whole(values: Floats) -> NDArray[np.bool_]:
    return np.asarray((values == np.rint(values)) & (np.abs(values) <= LARGEST_EXACT_INTEGER))


def largest(values: Floats) -> float:
    """The largest size of a value, whatever its sign."""
    return float(max(values.max(), -values.min()))


def column_sizes(values: Floats) -> Floats:
    """`largest` for each column."""
    return np.asarray(np.maximum(values.max(axis=0), -values.min(axis=0)))


def unit_for(points: Floats, table: Table) -> float:
    """A power of two that brings squared differences into range. Dividing by it rounds nothing."""
    size = largest(points)
    refuse_beyond(LARGEST, points, table)
    if size > LARGEST_POINT:
        return ldexp(1, frexp(size / LARGEST_POINT)[1])
    return ldexp(1, frexp(size)[1]) if size < SMALL else 1.0


def refuse_beyond(limit: float, points: Floats, table: Table) -> None:
    if largest(points) > limit:
        raise InputError(
            f"{_cell(np.abs(points).argmax(), table)} is too large to measure distances with. "
            "If it marks a missing value, leave the row out. Otherwise correct it."
        )


def refuse_lost_rows(points: Floats, unit: float, table: Table) -> None:
    """Tiny values do no harm, unless they are all that tells two rows apart."""
    is_tiny = (np.abs(points) < max(SMALLEST_POINT, SMALLEST / unit)) & (points != 0)
    if is_tiny.any() and len(np.unique(points * ~is_tiny, axis=0)) < len(np.unique(points, axis=0)):
        fix = "Multiply all values by one large factor, which changes no score."
        if not is_tiny.flat[at := np.abs(points).argmax()]:
            fix = (
                f"{_cell(at, table)} is the largest in the table. "
                "Correct the one that is wrong, or take the logarithm of the column."
            )
        raise InputError(f"{_cell(is_tiny.argmax(), table)} is too small to measure with. {fix}")


def _cell(position: Any, table: Table) -> str:
    row, column = divmod(int(position), len(table.columns))
    return f"The value {table.values[row, column]:g} at {table.cell_name(row, column)}"
