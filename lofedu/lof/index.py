"""A table, made ready for questions about who lies near whom."""

from collections.abc import Callable
from dataclasses import replace
from numbers import Real

import numpy as np

from lofedu.data.arrays import Floats, Ints, read_only
from lofedu.data.errors import InputError
from lofedu.data.matrix import check_matrix, check_non_negative
from lofedu.data.table import Table
from lofedu.lof.neighborhoods import Neighborhoods
from lofedu.lof.space import Space
from lofedu.metrics import Metric
from lofedu.search.choice import choose_search
from lofedu.search.finder import Finder, Queries
from lofedu.search.sites import Sites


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
            points = points * ~np.eye(len(points), dtype=bool)
            self.sites = Sites.one_per_row(points)
        else:
            self.sites = Sites.of(points)
        self.slack = self.space.slack(read_only(self.sites.points))
        self.search = choose_search(self.sites.points, metric)

    def queries(self, new: Table | None = None) -> Queries:
        """The table's own sites or, if given, `new` rows that are not part of it."""
        if new is None:
            return Queries(self.sites.points, self.slack, np.arange(len(self.sites)))
        if self.space.metric.name == "precomputed":
            check_non_negative(new)
        points = self.space.place(new)
        space = replace(self.space, eps=np.maximum(self.space.eps, new.eps))
        return Queries(points, space.slack(points), None)

    def neighborhoods(self, k: int, queries: Queries) -> Neighborhoods:
        """N(A) among the table's sites, for each query A."""
        found = Finder(self.sites, self.space, self.search, k).find(queries)
        found.distance, found.gap = map(self.space.in_metric, (found.distance, found.gap))
        found.gap[found.gap == 0] = 1  # all rows are identical: any gap gives scores of 1
        return found

    def narrowing(self, k: int, queries: Queries) -> Callable[[int], Neighborhoods]:
        """Search once, and give the neighborhoods for this k or any smaller one."""
        wide, slack, space = self.neighborhoods(k, queries), queries.slack, self.space

        def narrowed(k: int) -> Neighborhoods:
            radius = space.tie_radius(space.as_length(wide.kth_distance(k)), slack)
            return wide.within(space.in_metric(radius), k)

        return narrowed

    def rows_bearing_on(self, moved: Table, k: int) -> Ints:
        """Enough rows to settle the LOF of one row that has moved to this place.

        LOF(A) needs the LRD of A's neighbors, which needs the k-dist of theirs, which needs
        theirs: three hops. Each takes k + 1 sites, as the row may have left one of them.
        """
        every_row = np.arange(len(self.sites.of_row))
        if len(self.sites) <= 10 * (k + 1):
            return every_row
        finder = Finder(Sites.one_per_row(self.sites.points), self.space, self.search, k + 1)
        queries, own, reached = self.queries(moved), self.queries(), np.empty(0, dtype=np.intp)
        for _ in range(3):
            found = finder.find(queries)
            if found.is_pile.any():  # many sites that are equal on paper hide the gap
                return every_row
            reached = np.union1d(reached, found.neighbor)
            queries = own.part(reached)
        return self.sites.rows_at(reached)
