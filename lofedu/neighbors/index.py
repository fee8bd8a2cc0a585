"""A table, made ready for questions about who lies near whom."""

from dataclasses import replace
from numbers import Real

import numpy as np

from lofedu.data.arrays import Floats, read_only
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.neighbors.finder import Finder, Queries
from lofedu.neighbors.matrix import check_matrix, check_non_negative
from lofedu.neighbors.metrics import Metric
from lofedu.neighbors.neighborhoods import Neighborhoods
from lofedu.neighbors.search.choice import choose_search
from lofedu.neighbors.sites import Sites
from lofedu.neighbors.space import Space


def checked_k(k: object, rows: int) -> int:
    if rows < 2:
        raise InputError("The data has one row, which has no neighbors. Give at least two rows.")
    if isinstance(k, bool) or not isinstance(k, Real) or not 1 <= float(k) < rows or k % 1:
        raise InputError(
            f"k={k if isinstance(k, Real) else repr(k)} does not fit {rows:,} rows. "
            f"Choose a whole number from 1 to {rows - 1:,}: k never counts the row itself."
        )
    return int(float(k))


class NeighborIndex:
    def __init__(self, table: Table, metric: Metric, divisors: Floats) -> None:
        self.space = Space.of(table, metric, divisors)
        points = self.space.place(table)
        if metric.name == "precomputed":
            check_matrix(table)
            np.fill_diagonal(points, 0)
            self.sites = Sites.one_per_row(points)
        else:
            self.sites = Sites.of(points)
        self.slack = self.space.slack(read_only(self.sites.points))
        self.search = choose_search(self.sites.points, metric)

    def neighborhoods(self, k: int) -> Neighborhoods:
        """N(A) for each site of the table."""
        return self.find(Queries(self.sites.points, self.slack, np.arange(len(self.sites))), k)

    def neighborhoods_of_new(self, new: Table, k: int) -> Neighborhoods:
        """N(A) among the table's sites, for each row A that is not part of the table."""
        if self.space.metric.name == "precomputed":
            check_non_negative(new)
        points = self.space.place(new)
        space = replace(self.space, eps=np.maximum(self.space.eps, new.eps))
        return self.find(Queries(points, space.slack(points), None), k)

    def narrowed(self, wide: Neighborhoods, k: int) -> Neighborhoods:
        """The table's neighborhoods for a smaller k, with no new search."""
        radius = self.space.tie_radius(self.space.as_length(wide.kth_distance(k)), self.slack)
        return wide.within(self.space.in_metric(radius), k)

    def find(self, queries: Queries, k: int) -> Neighborhoods:
        found = Finder(self.sites, self.space, self.search, k).find(queries)
        found.distance, found.gap = map(self.space.in_metric, (found.distance, found.gap))
        found.gap[found.gap == 0] = 1  # all rows are identical: any gap gives scores of 1
        return found
