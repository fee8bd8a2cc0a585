"""Measure the length to every site. It suits any metric."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from math import inf
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric
from lofedu.search.blocks import run_blocks
from lofedu.search.listing import (
    FEW_CELLS,
    Lister,
    Listing,
    in_chunks,
    nearest_first,
    pick,
    smallest,
)

SCIPY_NAMES = {1.0: "cityblock", 2.0: "euclidean", inf: "chebyshev"}
MOST_TO_MIRROR = 4000  # sites, whose lengths then take 128 MB
LEAST_TO_MIRROR = 0.01  # microseconds for one length
MICROSECONDS_PER_BAND = 150  # more bands measure fewer pairs twice, but each has this overhead


@dataclass(frozen=True, eq=False)
class ExhaustiveSearch:
    points: Floats
    metric: Metric

    @property
    def cost(self) -> float:
        sites, columns = len(self.points), len(self.points.T)
        if not self.metric.has_coordinates:
            per_site = 0.02 if self.metric.has_columns else 0.002
            return sites * (per_site if self.metric.bears_threads else 3)  # a function in Python
        return 1 + sites * (0.001 + columns * (0.00027 if self.metric.p in SCIPY_NAMES else 0.005))

    def nearest(self, queries: Floats, count: int) -> Listing:
        size = max(2**17 // len(self.points), 8 if self.metric.has_coordinates else 128)
        return Listing(*in_chunks(lambda some: _listed(self.lengths(some), count), queries, size))

    def among_sites(self) -> Lister | None:
        """A length serves both of its sites, so a slow one is measured once and then mirrored."""
        sites = len(self.points)
        bands = min(int((sites * self.cost / MICROSECONDS_PER_BAND) ** 0.5), sites // 16)
        is_slow = self.metric.has_columns and self.cost >= LEAST_TO_MIRROR * sites
        if not is_slow or bands < 2 or sites > MOST_TO_MIRROR:
            return None
        lengths = np.empty((sites, sites))

        def measure(band: tuple[int, int]) -> bool:
            start, end = band
            found = replace(self, points=self.points[:end]).lengths(self.points[start:end])
            lengths[start:end, :end], lengths[:start, start:end] = found, found[:, :start].T
            within = found[:, start:]
            return bool((np.abs(within - within.T) <= 1e-9 * within).all())

        spans = list(pairwise(sites * band // bands for band in range(bands + 1)))
        in_threads = self.metric.bears_threads and bands > 2
        with run_blocks(measure, spans, "Measuring", in_threads=in_threads) as symmetries:
            is_symmetric = all(list(symmetries))  # a user's function need not be
        return (lambda which, count: _listed(lengths[which], count)) if is_symmetric else None

    def lengths(self, queries: Floats) -> Floats:
        """(queries, sites)"""
        metric, points = self.metric, self.points
        if not metric.has_coordinates:
            return metric.lengths(queries, points)
        if metric.p in SCIPY_NAMES and points.size > FEW_CELLS and _cdist():
            return _cdist()(queries, points, SCIPY_NAMES[metric.p])  # type: ignore[no-any-return]
        by_column = points.T.copy().T
        return in_chunks(lambda q: [metric.lengths(q, by_column)], queries, 2**16 // points.size)[0]


def _listed(lengths: Floats, count: int) -> Listing:
    if lengths.shape[1] > 3 * count:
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
