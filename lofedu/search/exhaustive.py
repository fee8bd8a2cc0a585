"""Measure the distance to every site. It suits any metric, and is quickest for a few rows."""

from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric, length
from lofedu.search.listing import Listing, in_chunks, nearest_first, pick, smallest

CLASS_SIZE = 500  # up to this many sites of a few columns, nothing but NumPy is loaded
SCIPY_NAMES = {1.0: "cityblock", 2.0: "euclidean", inf: "chebyshev"}


def is_class_sized(points: Floats) -> bool:
    return len(points) <= CLASS_SIZE and points.size <= 4 * CLASS_SIZE


@dataclass(frozen=True, eq=False)
class ExhaustiveSearch:
    points: Floats
    metric: Metric

    @property
    def cost(self) -> float:
        sites, columns = len(self.points), len(self.points.T)
        if not self.metric.has_coordinates:
            return sites * (0.002 if not self.metric.has_columns else 3)
        return 1 + sites * (0.001 + columns * (0.00027 if self.metric.p in SCIPY_NAMES else 0.005))

    def nearest(self, queries: Floats, count: int) -> Listing:
        size = (2**18 if self._uses_scipy else 2**15) // len(self.points)
        return Listing(*in_chunks(partial(self._nearest, count=count), queries, size))

    def distances(self, queries: Floats) -> Floats:
        """(queries, sites)"""
        if self.metric.name == "precomputed":
            return queries
        if not self.metric.has_coordinates:
            return self.metric.lengths(queries, self.points)
        if self._uses_scipy:
            from scipy.spatial.distance import cdist

            return cdist(queries, self.points, SCIPY_NAMES[self.metric.p])  # type: ignore[call-overload,no-any-return]
        by_column = self.points.T.copy()[:, None]

        def measure(chunk: Floats) -> tuple[Floats]:
            differences = np.subtract(chunk.T[:, :, None], by_column, order="C")
            return (length(differences.transpose(1, 2, 0), self.metric.p),)

        return in_chunks(measure, queries, 2**15 // self.points.size)[0]

    @property
    def _uses_scipy(self) -> bool:
        is_small = is_class_sized(self.points) or len(self.points) * self.points.size < 50_000
        return self.metric.p in SCIPY_NAMES and not is_small

    def _nearest(self, queries: Floats, count: int) -> Listing:
        distances = self.distances(queries)
        if len(self.points) > 3 * count:
            site, horizon = smallest(distances, count)
            return Listing(*nearest_first(site, pick(distances, site)), horizon)
        site = distances.argsort(axis=1)[:, :count]
        distance = pick(distances, site)
        return Listing(site, distance, distance[:, -1])
