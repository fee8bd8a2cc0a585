"""Euclidean search by a matrix product, for data that fills too many dimensions for a tree.

The product only picks candidates. It gives, for centered points q and x with d columns,

    bound = (1 - margin) · (‖q‖² + ‖x‖²) - 2 q·x - tiny,    margin = 2 (d + 4) · eps,

which never exceeds ‖q - x‖². With S = ‖q‖² + ‖x‖², the d + 2 terms of that sum add up to at most
2 S in size. Rounding the inputs therefore costs at most 2 eps · S, summing in any order at most
(d + 2) · eps · S, and centering and the norms in float64 at most (d / 2 + 3) · eps · S more.
`tiny` covers underflow. So no site left out is nearer than the root of its bound, which gives
the horizon. The listed sites get their distances from coordinate differences.
"""

from functools import cached_property
from math import frexp, ldexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints
from lofedu.metrics import Metric
from lofedu.search.exhaustive import ExhaustiveSearch, is_class_sized
from lofedu.search.listing import (
    Listing,
    foldable,
    in_chunks,
    nearest_first,
    smallest,
)

BOUNDS_PER_CHUNK = 2**20
CELLS_PER_CHUNK = 2**18
FAR = 1e12  # in units of the data's own size; beyond it a query could overflow float32


def product_cost(sites: int, columns: int) -> float:
    return 1.1 + columns * 0.012 + sites * (0.0003 + columns * 0.0000145)


class ProductSearch:
    def __init__(self, points: Floats) -> None:
        self.points, self.cost = points, product_cost(*points.shape)
        sample = np.sort(points[:: len(points) // 32 + 1], axis=0)
        self._center = sample[len(sample) // 2]
        centered = points - self._center
        self._unit = ldexp(1, frexp(max(centered.max(), -centered.min()))[1])
        self._coarse = self._site_factors(centered, np.float32)

    def nearest(self, queries: Floats, count: int) -> Listing:
        centered = (queries - self._center) / self._unit
        if 3 * count > len(self.points) or max(centered.max(), -centered.min()) > FAR:
            return ExhaustiveSearch(self.points, Metric("euclidean")).nearest(queries, count)
        listing = self._list(queries, centered, count, self._coarse)
        # Tight clusters far from the center are finer than float32 can tell.
        blurred = (listing.horizon < 0.98 * listing.distance[:, -1]).nonzero()[0]
        if len(blurred):
            sharp = self._list(queries[blurred], centered[blurred], count, self._fine)
            for array, better in zip(listing, sharp, strict=True):
                array[blurred] = better
        return listing

    def _list(
        self, queries: Floats, centered: Floats, count: int, of_sites: NDArray[Any]
    ) -> Listing:
        def candidates(of_queries: NDArray[Any]) -> tuple[Ints, Floats]:
            return smallest(of_queries @ of_sites, count)

        site, floor = in_chunks(candidates, _query_factors(centered, of_sites.dtype), self._chunk)
        (distance,) = in_chunks(
            lambda rows: (self._distances(queries[rows], site[rows]),),
            np.arange(len(queries)),
            CELLS_PER_CHUNK // (count * queries.shape[1]),
        )
        return Listing(*nearest_first(site, distance), np.sqrt(floor) * self._unit)

    def _distances(self, queries: Floats, site: Ints) -> Floats:
        differences = self.points.take(site.T, axis=0, mode="clip")
        differences -= queries
        return np.asarray(np.sqrt(np.vecdot(differences, differences)).T)

    @property
    def _chunk(self) -> int:
        """The queries for one product: enough to keep BLAS busy, few enough to stay in cache."""
        if is_class_sized(self.points):
            return 2**18 // self._coarse.size  # too small a product for BLAS to start threads
        sites, columns = len(self.points), len(self.points.T)
        return min(max(BOUNDS_PER_CHUNK // sites, 16, columns), 2**25 // sites)

    @cached_property
    def _fine(self) -> NDArray[Any]:
        return self._site_factors(self.points - self._center, np.float64)

    def _site_factors(self, centered: Floats, dtype: Any) -> NDArray[Any]:
        """A column (x, ‖x‖², 1) for each site, and some that are never picked to fill up."""
        sites, columns = centered.shape
        centered /= self._unit
        factors = np.zeros((foldable(sites), columns + 2), dtype)
        factors[:sites, :-2] = centered
        factors[:sites, -2] = _shrunk_squares(centered, dtype)
        factors[sites:, -2] = FAR**3
        factors[:, -1] = 1
        return factors.T


def _query_factors(centered: Floats, dtype: Any) -> NDArray[Any]:
    """A row (-2 q, 1, ‖q‖²) for each query."""
    factors = np.empty((len(centered), centered.shape[1] + 2), dtype)
    np.multiply(centered, -2, out=factors[:, :-2], casting="same_kind")
    factors[:, -2], factors[:, -1] = 1, _shrunk_squares(centered, dtype)
    return factors


def _shrunk_squares(centered: Floats, dtype: Any) -> Floats:
    kind, terms = np.finfo(dtype), centered.shape[1] + 4
    margin, tiny = 2 * terms * float(kind.eps), 4 * terms * float(kind.smallest_normal)
    squares: Floats = np.einsum("ij,ij->i", centered, centered)
    squares *= 1 - margin
    squares -= tiny
    return squares
