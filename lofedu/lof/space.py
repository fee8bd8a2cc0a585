"""A table's rows as points, ready to be measured."""

from functools import cached_property

import numpy as np

from lofedu.data import precision
from lofedu.data.arrays import Floats
from lofedu.data.table import Table
from lofedu.lof import rounding
from lofedu.metrics import Metric
from lofedu.search import Index

CLASS_ROWS, CLASS_WORK = 100, 40_000  # up to here, measuring every distance is about as quick


class Space:
    """The rows, scaled and placed by the metric. For an ordinary table, nothing changes."""

    def __init__(self, table: Table, metric: Metric, divisors: Floats) -> None:
        metric.check(table, is_new=False)
        self.metric, self.divisors, self.unit = metric, divisors, 1.0
        self.is_class_sized = (
            len(table) <= CLASS_ROWS and len(table) * table.values.size <= CLASS_WORK
        )
        self._offsets = precision.offsets_of(table) if metric.is_straight else {}
        self.rows = self._placed(table)  # one point for each row, in input order
        if metric.has_coordinates:
            self._allow_for_rounding(table)
        elif not metric.has_columns:
            self.rows = self.rows * ~np.eye(len(table), dtype=bool)

    @property
    def points(self) -> Floats:
        """The points that neighborhoods refer to. A large table stores identical rows once."""
        return self.rows if self.is_class_sized else self.index.sites.points

    @cached_property
    def index(self) -> Index:
        return Index(self.rows, self.metric, group=not self.is_class_sized)

    def place(self, new: Table) -> Floats:
        """The points of rows that are not part of the table."""
        self.metric.check(new, is_new=True)
        points = self._placed(new)
        if not self.metric.has_coordinates:
            return points
        precision.refuse_beyond(1e6 * precision.LARGEST_POINT * self.unit, points, new)
        return rounding.matched(points / self.unit, self._sorted_columns, self.metric)

    def distance(self, lengths: Floats) -> Floats:
        """Lengths between points, as distances between rows."""
        return self.metric.of_length(lengths if self.unit == 1 else lengths * self.unit)

    def _placed(self, table: Table) -> Floats:
        values = precision.without_offsets(table, self._offsets) if self._offsets else table.values
        return self.metric.place(values if (self.divisors == 1).all() else values / self.divisors)

    def _allow_for_rounding(self, table: Table) -> None:
        self.unit = precision.unit_for(self.rows, table)
        if self.unit != 1:
            self.rows = self.rows / self.unit
        columns = self.rows.T.copy()
        columns.sort()
        size = np.maximum(columns[:, -1:], -columns[:, :1]) + self.metric.least_size
        steps = columns[:, 1:] - columns[:, :-1]
        is_fine = (steps > 0) & (steps <= 4 * precision.EPS * size + precision.SMALLEST_POINT)
        if self.unit != 1 or is_fine.any():
            self.rows = self.rows.copy()
            for column in np.flatnonzero(is_fine.any(axis=1)):
                self.rows[:, column] = rounding.merged(self.rows[:, column], self.metric)
            precision.refuse_lost_rows(self.rows, self.unit, table)

    @cached_property
    def _sorted_columns(self) -> Floats:
        return np.sort(self.rows.T.copy())
