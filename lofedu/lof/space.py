"""A table's rows as points, ready to be measured."""

from functools import cached_property

import numpy as np

from lofedu.data import precision
from lofedu.data.arrays import Floats
from lofedu.data.table import Table
from lofedu.lof import rounding
from lofedu.metrics import Metric
from lofedu.search import Index, Shadows

CLASS_ROWS, CLASS_WORK = 100, 100_000  # up to here, measuring every distance is about as quick


class Space:
    """The rows, scaled and placed by the metric. For an ordinary table, nothing changes."""

    def __init__(self, table: Table, metric: Metric, divisors: Floats) -> None:
        metric.check(table, is_new=False)
        self.metric, self.divisors = metric, divisors
        self.offsets: dict[int, int] = {}  # by column, subtracted from large whole numbers
        self.unit = 1.0  # what all points were divided by
        rows = self._placed(table)
        self.is_class_sized = len(rows) <= CLASS_ROWS and len(rows) * rows.size <= CLASS_WORK
        if metric.has_coordinates:
            rows = self._as_on_paper(rows, table)
        elif not metric.has_columns and rows.diagonal().any():  # rounding in a matrix
            rows = rows * ~np.eye(len(rows), dtype=bool)
        self.rows = rows  # one point for each row, in input order
        # Neighborhoods refer to these points. A large table stores identical rows once.
        self.points = self.rows if self.is_class_sized else self.index.sites.points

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
        return self._matched(points / self.unit)

    def distance(self, lengths: Floats) -> Floats:
        """Lengths between points, as distances between rows."""
        return self.metric.of_length(lengths if self.unit == 1 else lengths * self.unit)

    def _placed(self, table: Table) -> Floats:
        values = precision.without_offsets(table, self.offsets) if self.offsets else table.values
        with np.errstate(over="ignore"):  # what overflows is refused by its cell afterwards
            scaled = values if (self.divisors == 1).all() else values / self.divisors
        return self.metric.place(scaled)

    def _as_on_paper(self, rows: Floats, table: Table) -> Floats:
        """Bring huge or tiny values into range, and make equal what only rounding set apart."""
        size = precision.largest(rows)
        sizes = size, size if rows is table.values else precision.largest(table.values)
        if min(sizes) < precision.SMALL or max(sizes) >= precision.LARGE:
            self.offsets = precision.offsets_of(table) if self.metric.is_straight else {}
            rows = self._placed(table)
            self.unit = precision.unit_for(rows, table)
            rows = rows / self.unit
        self._shadows = None if self.is_class_sized else Shadows.of(rows, self.metric)
        columns = self._shadows.columns_to_merge if self._shadows else np.arange(len(rows.T))
        merged = rounding.merged(rows, columns, self.metric)
        if merged is not rows or self.unit != 1:
            precision.refuse_lost_rows(merged, self.unit, table)
        return merged

    def _matched(self, points: Floats) -> Floats:
        if self._shadows is None:
            return rounding.matched(points, self._sorted_columns, self.metric)
        if (twins := self._shadows.twins(points)) is None:
            return points
        points = rounding.matched(points, self._sorted_columns, self.metric)
        return rounding.snapped(points, self.rows[twins], self.metric)

    @cached_property
    def _sorted_columns(self) -> Floats:
        return np.sort(self.rows.T.copy())
