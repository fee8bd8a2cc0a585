"""The generalized ESD test for outliers in one column (Rosner, 1983).

ESD stands for extreme Studentized deviate: the distance of the farthest value from the mean, in
standard deviations. The test assumes that all values but the outliers are normally distributed.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from math import sqrt
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from lofedu.data.arrays import Bools, Floats
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.data.table import Table

ALPHA = 0.05
LARGEST = 1e150  # its square must still be a number


@dataclass(frozen=True, eq=False, repr=False)
class EsdTest:
    """One round for each suspect. A round sets the farthest of the remaining values aside."""

    table: Table
    suspects: list[int]  # per round: the row that was set aside
    deviates: Floats  # per round: its ESD
    critical: Floats  # per round: the ESD that chance exceeds with the probability alpha

    @property
    def count(self) -> int:
        """The last round above its critical value decides: outliers can hide the earlier ones."""
        return int((np.flatnonzero(self.deviates > self.critical) + 1).max(initial=0))

    @property
    def outliers(self) -> list[Hashable]:
        """Their labels, the most extreme first."""
        return [self.table.labels[row] for row in self.suspects[: self.count]]

    @property
    def is_flagged(self) -> Bools:
        return np.isin(np.arange(len(self.table)), self.suspects[: self.count])

    def to_frame(self) -> pd.DataFrame:
        rounds = pd.RangeIndex(1, len(self.suspects) + 1, name="round")
        columns = {
            "row": [self.table.labels[row] for row in self.suspects],
            "value": self.table.values[self.suspects, 0],
            "ESD": self.deviates,
            "critical value": self.critical,
            "outlier": rounds <= self.count,
        }
        return pd.DataFrame(columns, rounds)

    def __repr__(self) -> str:
        return repr(self.to_frame().round({"ESD": 3, "critical value": 3}))


def generalized_esd(values: Any, most: int | None = None, alpha: float = ALPHA) -> EsdTest:
    """Test one column for outliers on either side. With most=1 this is Grubbs's test.

    most:  the most outliers that there may be. By default a fifth of the values.
    alpha: the chance of finding an outlier in normally distributed values that have none.
    """
    table = as_table(values)
    rows = len(table)
    if len(table.columns) != 1 or rows < 3:
        raise InputError(
            f"The ESD test needs one column of at least 3 values, but the data is {rows:,} × "
            f"{len(table.columns)}. Give it one column, or use lofedu.compare for several."
        )
    most = max(rows // 5, 1) if most is None else most
    if not isinstance(most, Integral) or not 1 <= most <= rows // 2:
        raise InputError(f"most={most!r} does not fit. Use a whole number from 1 to {rows // 2:,}.")
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise InputError(f"alpha={alpha!r} is no probability. Use a number such as 0.05.")
    if (size := np.abs(table.values[:, 0])).max() > LARGEST:
        raise InputError(
            f"The value in {table.cell_name(int(size.argmax()), 0)} is too large for the ESD test, "
            f"which takes values up to {LARGEST:g}. Correct that value, or leave its row out."
        )
    suspects, deviates = zip(*_rounds(table.values[:, 0], most), strict=True)
    critical = critical_value(rows - np.arange(most), alpha)
    return EsdTest(table, list(suspects), np.array(deviates), critical)


def critical_value(n: Any, alpha: float) -> Floats:
    """For the largest ESD among n values."""
    t = stats.t.isf(alpha / (2 * n), n - 2)
    return np.asarray((n - 1) * t / np.sqrt((n - 2 + t**2) * n))


def _rounds(values: Floats, most: int) -> Iterator[tuple[int, float]]:
    """The farthest value is always the lowest or the highest, so sorted values need one pass."""
    order, middle = values.argsort(kind="stable"), len(values) // 2
    x = values[order] - values[order[middle]]
    # Summed from the middle outward, so that a wild value leaves no trace once it is set aside.
    sums, squares = ([*p[:middle][::-1].cumsum()[::-1], *p[middle:].cumsum()] for p in (x, x**2))
    low, high = 0, len(x) - 1
    for _ in range(most):
        n = high - low + 1
        mean = (sums[low] + sums[high]) / n
        spread = sqrt(max(squares[low] + squares[high] - n * mean**2, 0) / (n - 1))
        end = high if x[high] - mean >= mean - x[low] else low
        yield int(order[end]), abs(x[end] - mean) / spread if spread else 0
        low, high = (low, high - 1) if end == high else (low + 1, high)
