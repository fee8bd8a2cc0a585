"""Measure the length to every site. It suits any metric."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from typing import Any

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric
from lofedu.search.listing import FEW_CELLS, Listing, in_chunks, nearest_first, pick, smallest

SCIPY_NAMES = {1.0: "cityblock", 2.0: "euclidean", inf: "chebyshev"}


@dataclass(frozen=True, eq=False)
class ExhaustiveSearch:
    points: Floats
    metric: Metric

    @property
    def cost(self) -> float:
        sites, columns = len(self.points), len(self.points.T)
        if not self.metric.has_coordinates:
            per_site = 0.05 if self.metric.has_columns else 0.002
            return sites * (per_site if self.metric.bears_threads else 3)  # a function in Python
        return 1 + sites * (0.001 + columns * (0.00027 if self.metric.p in SCIPY_NAMES else 0.005))

    def nearest(self, queries: Floats, count: int) -> Listing:
        size = max(2**17 // len(self.points), 8 if self.metric.has_coordinates else 128)
        return Listing(*in_chunks(partial(self._nearest, count=count), queries, size))

    def lengths(self, queries: Floats) -> Floats:
        """(queries, sites)"""
        metric, points = self.metric, self.points
        if not metric.has_coordinates:
            return metric.lengths(queries, points)
        if metric.p in SCIPY_NAMES and points.size > FEW_CELLS and _cdist():
            return _cdist()(queries, points, SCIPY_NAMES[metric.p])  # type: ignore[no-any-return]
        by_column = points.T.copy().T
        return in_chunks(lambda q: [metric.lengths(q, by_column)], queries, 2**16 // points.size)[0]

    def _nearest(self, queries: Floats, count: int) -> Listing:
        lengths = self.lengths(queries)
        if len(self.points) > 3 * count:
            site, horizon = smallest(lengths.copy(), count)
            return Listing(*nearest_first(site, pick(lengths, site)), horizon)
        site = lengths.argsort(axis=1)[:, :count]
        length = pick(lengths, site)
        return Listing(site, length, length[:, -1])


@cache
def _cdist() -> Any:
    with suppress(ImportError):
        from scipy.spatial.distance import cdist

        return cdist
