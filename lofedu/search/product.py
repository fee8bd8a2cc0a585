"""Euclidean search by a matrix product, for data that fills too many dimensions for a tree.

The product only picks candidates. It gives, for centered points q and x with d columns,

    bound = (1 - margin) · (‖q‖² + ‖x‖²) - 2 q·x - tiny,    margin = 2 (d + 4) · eps,

which never exceeds ‖q - x‖². With S = ‖q‖² + ‖x‖², the d + 2 terms of that sum add up to at most
2 S in size. Rounding the inputs therefore costs at most 2 eps · S, summing in any order at most
(d + 2) · eps · S, and centering and the norms in float64 at most (d / 2 + 3) · eps · S more.
`tiny` covers underflow. So no site left out is nearer than the root of its bound, which gives
the horizon. The listed sites get their distances from coordinate differences.
"""

from math import frexp, ldexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints
from lofedu.metrics import as_metric
from lofedu.search import mutual
from lofedu.search.blocks import CORES, run_blocks
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.listing import (
    FEW_CELLS,
    Listing,
    blurred,
    foldable,
    in_chunks,
    measured,
    sharpened,
    smallest,
)

BOUNDS_PER_CHUNK = 2**20
LEAST_COST_TO_HALVE = 0.4  # microseconds for each listed site
FAR = 1e12  # in units of the data's usual size. Cutting a coordinate off there only lowers a bound.


def product_cost(sites: int, columns: int) -> float:
    return 1.1 + columns * 0.012 + sites * (0.0003 + columns * 0.0000145)


class ProductSearch:
    def __init__(self, points: Floats, around: Floats | None = None) -> None:
        """It works in float32, unless it is to look closely `around` some points."""
        self.points, self.cost = points, product_cost(*points.shape)
        self._dtype: Any = np.float32 if around is None else np.float64
        sample = points if around is None else around
        sample = sample[:: len(sample) // 16 + 1]
        self._center = np.sort(sample, axis=0)[len(sample) // 2]
        sizes = np.sort(np.abs(sample - self._center).max(axis=1))
        self._unit = ldexp(1, frexp(sizes[len(sizes) // 2] or sizes[-1])[1])
        self._of_sites = _site_factors(self._centered(points), self._dtype)

    def nearest(self, queries: Floats, count: int) -> Listing:
        exhaustive = ExhaustiveSearch(self.points, as_metric("euclidean"))
        if 3 * count > len(self.points):
            return exhaustive.nearest(queries, count)
        listing = self._list(queries, count)
        if not len(rough := blurred(listing)):  # as in a tight cluster far from the center
            return listing
        is_worth_a_look = self._dtype is np.float32 and len(rough) > 16
        closer = ProductSearch(self.points, queries[rough]) if is_worth_a_look else exhaustive
        return sharpened(listing, rough, closer.nearest(queries[rough], count))

    def nearest_to_each_site(self, count: int) -> Listing | None:
        """`nearest(points, count)` by half the product. None where that does not pay."""
        points = self.points
        if self.cost < LEAST_COST_TO_HALVE * count or not 64 * count < len(points) < 2**24:
            return None
        of_queries = _query_factors(self._centered(points), np.float32)
        of_sites, margin = self._of_sites.T[: len(points)], _margin(points, np.float32)
        try:
            site, floor = mutual.nearest_by_bounds(of_queries, of_sites, count, margin)
        except mutual.TooManyTiesError:
            return None

        def listed(rows: Ints) -> Listing:
            listing = measured(
                points, points[rows], site[rows], np.sqrt(floor[rows]) * self._unit, 2
            )
            if not len(rough := blurred(listing)):
                return listing
            return sharpened(listing, rough, self.nearest(points[rows[rough]], count))

        blocks = np.array_split(np.arange(len(points)), CORES * (len(points) // 10_000 + 1))
        with run_blocks(listed, blocks, "Measuring", in_threads=True) as parts:
            return Listing(*map(np.concatenate, zip(*parts, strict=True)))

    def _list(self, queries: Floats, count: int) -> Listing:
        bounds = np.empty((min(self._chunk, len(queries)), self._of_sites.shape[1]), self._dtype)

        def pick_sites(of_queries: NDArray[Any]) -> tuple[Ints, Floats]:
            return smallest(np.matmul(of_queries, self._of_sites, bounds[: len(of_queries)]), count)

        of_queries = _query_factors(self._centered(queries), self._dtype)
        site, floor = in_chunks(pick_sites, of_queries, len(bounds))
        return measured(self.points, queries, site, np.sqrt(floor) * self._unit, 2)

    def _centered(self, points: Floats) -> Floats:
        centered: Floats = points - self._center
        centered.clip(-FAR * self._unit, FAR * self._unit, out=centered)
        centered *= 1 / self._unit
        return centered

    @property
    def _chunk(self) -> int:
        """The queries for one product: enough to keep BLAS busy, few enough to stay in cache."""
        sites, columns = len(self.points), len(self.points.T)
        if self.points.size <= FEW_CELLS:
            return 2**18 // self._of_sites.size  # too small a product for BLAS to start threads
        return min(max(BOUNDS_PER_CHUNK // sites, 16, columns), 2**25 // sites + 1)


def _site_factors(centered: Floats, dtype: Any) -> NDArray[Any]:
    """A column (x, ‖x‖², 1) for each site, and some that are never picked to fill up."""
    sites, columns = centered.shape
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
    tiny = 4 * (centered.shape[1] + 4) * float(np.finfo(dtype).smallest_normal)
    squares: Floats = np.einsum("ij,ij->i", centered, centered)
    squares *= 1 - _margin(centered, dtype)
    squares -= tiny
    return squares


def _margin(points: Floats, dtype: Any) -> float:
    return 2 * (len(points.T) + 4) * float(np.finfo(dtype).eps)
