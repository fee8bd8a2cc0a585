"""Which columns set a row apart from its neighbors."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low
from typing import Any, NamedTuple

import numpy as np

from lofedu.data import precision
from lofedu.data.arrays import Floats, Ints
from lofedu.data.table import Table
from lofedu.lof.traces import Trace
from lofedu.metrics import as_metric

USUAL_PERCENTILES = (1, 99)
USUAL_DEVIATIONS = 3


class Feature(NamedTuple):
    name: Hashable
    value: Any  # a number, or the text of a category
    typical: Any  # what rows like it have; without preparation, the neighbors' median
    share: float  # of the distance to the neighbors, not of LOF
    rescored: float | None = None  # LOF with this column at `typical`, for the leading columns


def cell(table: Table, row: int, column: int) -> float:
    """A whole number that is too long for a float comes with all its digits."""
    if column in table.exact:
        return int(table.exact[column][row])
    return float(table.values[row, column])


@dataclass(frozen=True, eq=False)
class Surroundings:
    """Shares come from the trace's distances; values come from the tables, in original units."""

    trace: Trace
    table: Table
    reference: Table

    def features(self, row: int, most: int | None = None) -> list[Feature]:
        """Largest share first, but a typical value never leads. Some metrics have no columns."""
        if not self.trace.metric.has_coordinates:
            return []
        rows, copies = self.neighbors(row)
        shares, own = self._shares(row, rows, copies), self.table.values[row]
        is_as_given = (own == self.trace.data[row]).all()  # not so after a model's own steps
        metric = self.trace.metric if is_as_given else as_metric("euclidean")
        typical = metric.typical(own, self.reference.values[rows], copies)

        def feature(at: int) -> Feature:
            usual = float(f"{typical[at]:.15g}")  # 1.615, not 1.6150000000000002
            if at in self.reference.exact and metric.is_straight:
                usual = median_low(self.reference.exact[at][rows].repeat(copies).tolist())
            value = cell(self.table, row, at)
            return Feature(self.table.columns[at], value, usual, float(shares[at]))

        order = np.argsort(-shares, kind="stable").tolist()
        leader = next((at for at in order if (f := feature(at)).value != f.typical), order[0])
        order.insert(0, order.pop(order.index(leader)))
        return list(map(feature, order[:most]))

    def neighbors(self, row: int) -> tuple[Ints, Ints]:
        """One row for each group of identical neighbors, and the size of that group."""
        N = self.trace.neighborhoods
        pairs = N.pairs_of(self.trace.sites.of_row[row])
        rows = self._row_at_site[N.neighbor[pairs]]
        return rows, np.ones_like(rows) if N.copies is None else N.copies[pairs]

    def is_ordinary_by_column(self, row: int) -> bool:
        """Whether a check of one column at a time would find nothing in this row."""
        low, high = self._usual_range
        return bool(((low <= self.table.values[row]) & (self.table.values[row] <= high)).all())

    def _shares(self, row: int, rows: Ints, copies: Ints) -> Floats:
        own, others = self.trace.table.take([row]), self.trace.reference.table.take(rows)
        offsets = precision.offsets_of(others) if self.trace.metric.is_straight else {}
        a, b = (precision.without_offsets(t, offsets) / self.trace.divisors for t in (own, others))
        return self.trace.metric.shares(a[0], b, copies)

    @cached_property
    def _row_at_site(self) -> Ints:
        sites = self.trace.reference.sites
        rows = np.empty(len(sites), dtype=np.intp)
        rows[sites.of_row] = np.arange(len(sites.of_row))
        return rows

    @cached_property
    def _usual_range(self) -> tuple[Floats, Floats]:
        values = self.reference.values.clip(-1e150, 1e150)  # keeps the squares in range
        low, high = np.percentile(values, USUAL_PERCENTILES, axis=0)
        mean = np.clip(values.mean(axis=0), values.min(axis=0), values.max(axis=0))
        reach = USUAL_DEVIATIONS * values.std(axis=0)
        return np.maximum(low, mean - reach), np.minimum(high, mean + reach)
