"""Which search method suits the data."""

from dataclasses import dataclass
from typing import Any

from lofedu.data.arrays import Floats
from lofedu.neighbors.metrics import Metric
from lofedu.neighbors.search.exhaustive import ExhaustiveSearch
from lofedu.neighbors.search.listing import Listing, Search


@dataclass(frozen=True, eq=False)
class TreeSearch:
    tree: Any
    p: float

    def nearest(self, queries: Floats, count: int) -> Listing:
        distance, site = self.tree.query(queries, range(1, count + 1), p=self.p)
        return Listing(site, distance, distance[:, -1])


def choose_search(points: Floats, metric: Metric) -> Search:
    if len(points) <= 500 or not metric.has_coordinates:
        return ExhaustiveSearch(points, metric)
    from scipy.spatial import KDTree

    return TreeSearch(KDTree(points), metric.p)
