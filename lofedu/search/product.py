"""Euclidean search by a matrix product, for data that fills too many dimensions for a tree.

The product only picks candidates, by a lower bound under each length. No site left out is nearer
than its bound, which gives the horizon. The listed sites get their lengths from coordinate
differences.
"""

from contextlib import suppress
from functools import cached_property

import numpy as np

from lofedu.data.arrays import Floats, Ints, Numbers
from lofedu.metrics import as_metric
from lofedu.search import mutual
from lofedu.search.bounds import Bounds, as_queries
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.listing import (
    FEW_CELLS,
    Lister,
    Listing,
    Rows,
    blurred,
    in_chunks,
    measured,
    sharpened,
    smallest,
)

BOUNDS_PER_CHUNK = 2**19
LEAST_COST_TO_HALVE = 0.4  # microseconds for each listed site
SHORT_TABLE, SITES_PER_COLUMN = 4000, 6


def product_cost(sites: int, columns: int) -> float:
    return 1.1 + columns * 0.012 + sites * (0.0003 + columns * 0.0000145)


class ProductSearch:
    def __init__(self, points: Floats, around: Floats | None = None) -> None:
        """It works in float32, unless it is to look closely `around` some points."""
        self.points, self.cost = points, product_cost(*points.shape)
        self._bounds = (
            Bounds.around(points, np.float32) if around is None else Bounds.around(around, float)
        )

    def nearest(self, queries: Floats, count: int) -> Listing:
        if 3 * count > len(self.points):
            return self._exhaustive.nearest(queries, count)
        factors = self._bounds.factors(queries)[: len(queries)]
        return self._listed(queries, *self._pick(factors, count))

    def among_sites(self, first_count: int) -> Lister:
        """A pair's bound serves both of its sites, so half the product may do."""
        points, (sites, columns) = self.points, self.points.shape
        is_short = sites <= min(SHORT_TABLE, SITES_PER_COLUMN * columns)
        bounds_of = self._bounds.among(points) if is_short else None
        first = None if is_short else self._mutual(first_count)

        def nearest(which: Rows, count: int) -> Listing:
            if 2 * count > sites:
                return self._exhaustive.nearest(points[which], count)
            if bounds_of is not None:
                site, floor = smallest(bounds_of(which), count)
            elif first is not None and count == first_count:
                site, floor = first[0][which], first[1][which]
            else:
                site, floor = self._pick(self._factors[:sites][which], count)
            return self._listed(points[which], site, floor)

        return nearest

    def _mutual(self, count: int) -> tuple[Ints, Floats] | None:
        """None where the half product does not pay."""
        (sites, columns), factors = self.points.shape, self._factors[: len(self.points)]
        if self.cost >= LEAST_COST_TO_HALVE * count and 150 * count < sites < 2**24:
            with suppress(mutual.TooManyTiesError):
                site, floor = mutual.nearest_by_bounds(factors, count, self._bounds.margin(columns))
                if len(missed := np.flatnonzero(floor == 0)):
                    site[missed], floor[missed] = self._pick(factors[missed], count)
                return site, floor
        return None

    def _pick(self, factors: Numbers, count: int) -> tuple[Ints, Floats]:
        of_sites = self._factors.T
        bounds = np.empty((min(self._chunk, len(factors)), of_sites.shape[1]), of_sites.dtype)

        def pick(of_queries: Numbers) -> tuple[Ints, Floats]:
            return smallest(np.matmul(of_queries, of_sites, bounds[: len(of_queries)]), count)

        site, floor = in_chunks(pick, as_queries(factors), len(bounds))
        return site, floor

    def _listed(self, queries: Floats, site: Ints, floor: Floats) -> Listing:
        listing = measured(self.points, queries, site, np.sqrt(floor) * self._bounds.unit, 2)
        if not len(rough := blurred(listing)):  # as in a tight cluster far from the center
            return listing
        is_worth_a_look = self._bounds.dtype is np.float32 and len(rough) > 16
        closer = ProductSearch(self.points, queries[rough]) if is_worth_a_look else self._exhaustive
        return sharpened(listing, rough, closer.nearest(queries[rough], site.shape[1]))

    @cached_property
    def _factors(self) -> Numbers:
        return self._bounds.factors(self.points)

    @property
    def _exhaustive(self) -> ExhaustiveSearch:
        return ExhaustiveSearch(self.points, as_metric("euclidean"))

    @property
    def _chunk(self) -> int:
        """The queries for one product: enough to keep BLAS busy, few enough to stay in cache."""
        sites, columns = len(self.points), len(self.points.T)
        if self.points.size <= FEW_CELLS:
            return 2**18 // self._factors.size  # too small a product for BLAS to start threads
        return min(max(BOUNDS_PER_CHUNK // sites, 16, columns), 2**25 // sites + 1)
