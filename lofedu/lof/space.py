"""Where rows lie for the search, and how far rounding may have moved them."""

from dataclasses import dataclass
from math import frexp, inf, ldexp

import numpy as np

from lofedu.data.arrays import Bools, Floats
from lofedu.data.convert import EPS
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.neighborhoods import TIE
from lofedu.metrics import Metric, length


@dataclass(frozen=True, eq=False)
class Space:
    metric: Metric
    divisors: Floats  # (columns,) from scaling
    eps: Floats  # (columns,) relative rounding of the coordinates
    varies: Bools  # (columns,) a constant column cancels exactly, however large it is
    unit: float  # a power of two that keeps powers of huge or tiny coordinates in range

    @classmethod
    def of(cls, table: Table, metric: Metric, divisors: Floats) -> "Space":
        is_rounded = metric.name == "cosine" or (divisors != 1).any()
        eps = np.maximum(table.eps, EPS) if is_rounded else table.eps
        varies = _varying_columns(table.values)
        if metric.name == "cosine" or not metric.has_coordinates:
            return cls(metric, divisors, eps, varies, 1.0)
        scaled = table.values / divisors if is_rounded else table.values
        scaled = scaled if varies.all() else scaled[:, varies]
        size = max(scaled.max(initial=0), -scaled.min(initial=0)) or 1
        unit = 1.0 if 1e-12 < size < 1e12 else ldexp(0.5, frexp(size)[1])
        return cls(metric, divisors, eps, varies, unit)

    def place(self, table: Table) -> Floats:
        """The coordinates that the search uses for these rows."""
        divisors = self.divisors * self.unit
        points = table.values if (divisors == 1).all() else table.values / divisors
        return _directions(points, table) if self.metric.name == "cosine" else points

    def slack(self, points: Floats) -> Floats:
        """4 · eps · ‖A‖: distances from A that differ by less are equal on paper."""
        if not self.metric.has_coordinates:
            return np.zeros(len(points))
        if self.metric.name == "cosine":
            return np.full(len(points), 4 * self.eps.max())
        return length(points * (4 * self.eps * self.varies), self.metric.p)

    def tie_radius(self, kth: Floats, slack: Floats) -> Floats:
        """The tie rule: B is in N(A) when dist(A, B) is at most this."""
        # Without coordinates there is no slack, so float32 distances need a wider tie.
        tie = TIE if self.metric.has_coordinates else max(TIE, 4 * self.eps.max())
        return kth * (1 + tie) + slack

    def in_metric(self, lengths: Floats) -> Floats:
        """Lengths between placed points, as distances of the metric."""
        if self.metric.name == "cosine":
            return lengths**2 / 2  # 1 - cos, without the cancellation
        return lengths if self.unit == 1 else lengths * self.unit

    def as_length(self, distances: Floats) -> Floats:
        """The reverse of `in_metric`."""
        return np.sqrt(2 * distances) if self.metric.name == "cosine" else distances / self.unit


def _varying_columns(values: Floats) -> Bools:
    varies: Bools = values[0] != values[-1]
    if not varies.all():
        varies[~varies] = (values[:, ~varies] != values[0, ~varies]).any(axis=0)
    return varies


def _directions(points: Floats, table: Table) -> Floats:
    largest = length(points, inf)
    if not largest.all():
        raise InputError(
            f"Row {table.labels[int(largest.argmin())]!r} is all zeros, so it has no direction "
            "and no cosine distance. Leave the row out or use another metric."
        )
    points = points / largest[:, None]
    return points / length(points, 2)[:, None]
