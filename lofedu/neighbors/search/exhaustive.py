"""Measure the distance to every site. Needs only NumPy and suits any metric."""

from dataclasses import dataclass

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.neighbors.metrics import DistanceFunction, Metric, length
from lofedu.neighbors.search.listing import Listing


@dataclass(frozen=True, eq=False)
class ExhaustiveSearch:
    points: Floats
    metric: Metric

    def nearest(self, queries: Floats, count: int) -> Listing:
        distances = self._distances(queries)
        site = distances.argsort(axis=1)[:, :count]
        distance = np.take_along_axis(distances, site, axis=1)
        return Listing(site, distance, distance[:, -1])

    def _distances(self, queries: Floats) -> Floats:
        if self.metric.name == "precomputed":
            return queries
        if self.metric.function is not None:
            return _call_on_pairs(self.metric.function, queries, self.points)
        return length(queries[:, None] - self.points, self.metric.p)


def _call_on_pairs(function: DistanceFunction, queries: Floats, points: Floats) -> Floats:
    distances = np.array([[function(a, b) for b in points] for a in queries], dtype=float)
    is_wrong = ~(np.isfinite(distances) & (distances >= 0))
    if is_wrong.any():
        a, b = np.argwhere(is_wrong)[0][:2]
        raise InputError(
            f"The metric function returned {distances[a, b]} for {queries[a]} and {points[b]}. "
            "It must return a finite distance of 0 or more."
        )
    return distances
