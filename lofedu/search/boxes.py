"""What a tree does, with NumPy alone: cut the sites into boxes, and skip the boxes far away."""

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.metrics import Metric, length
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.listing import Listing

SITES_PER_BOX = 64


class BoxSearch:
    SLOWER_THAN_A_TREE = 6

    def __init__(self, points: Floats, metric: Metric, cost: float = 1.0) -> None:
        self.points, self.metric, self.cost = points, metric, cost
        self._boxes = _cut(points, np.arange(len(points)))
        self._low = np.array([points[box].min(axis=0) for box in self._boxes], order="F")
        self._high = np.array([points[box].max(axis=0) for box in self._boxes], order="F")

    def nearest(self, queries: Floats, count: int) -> Listing:
        groups = _cut(queries, np.arange(len(queries)))
        lists = zip(*(self._nearest(queries[group], count) for group in groups), strict=True)
        back = np.concatenate(groups).argsort()
        return Listing(*(np.concatenate(arrays)[back] for arrays in lists))

    def _nearest(self, queries: Floats, count: int) -> Listing:
        """The nearest boxes give a radius. Then every box within it is searched."""
        gaps = np.maximum(self._low - queries.max(axis=0), queries.min(axis=0) - self._high)
        away = length(gaps.clip(min=0), self.metric.p)
        enough = min(2 * count // SITES_PER_BOX + 3, len(away) - 1)
        radius = self._among(away.argpartition(enough)[: enough + 1], queries, count).length.max()
        site, lengths, horizon = self._among(np.flatnonzero(away <= radius), queries, count)
        return Listing(site, lengths, np.minimum(horizon, away[away > radius].min(initial=np.inf)))

    def _among(self, boxes: Ints, queries: Floats, count: int) -> Listing:
        sites = np.concatenate([self._boxes[box] for box in boxes])
        listing = ExhaustiveSearch(self.points[sites], self.metric).nearest(queries, count)
        return listing._replace(site=sites[listing.site])


def _cut(points: Floats, rows: Ints) -> list[Ints]:
    """Halve the rows along their widest column until each part fits a box."""
    if len(rows) <= SITES_PER_BOX:
        return [rows]
    widest = np.ptp(points[rows[:: len(rows) // 32]], axis=0).argmax()
    half = len(rows) // 2
    rows = rows[points[rows, widest].argpartition(half)]
    return _cut(points, rows[:half]) + _cut(points, rows[half:])
