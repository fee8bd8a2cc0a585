"""Manhattan and Chebyshev search in small whole numbers, which a processor handles many at a time.

Each coordinate is rounded to a whole number of steps. That moves a difference by at most one step,
and cutting off a far value only shortens it. So the levels give a bound under each length.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints, Numbers
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.listing import (
    Listing,
    blurred,
    foldable,
    in_chunks,
    measured,
    sharpened,
    smallest,
)

STEPS, TOP_LEVEL = 2048, 16_383  # across the usual values, and out to the farthest
COLUMNS_AT_ONCE = 16  # their sum seldom overflows 16 bits, and that too only lowers a bound
SPARE_SITES = 6


class LevelSearch:
    TIMES_AS_FAST = 2  # as measuring every length

    def __init__(self, exhaustive: ExhaustiveSearch) -> None:
        self._exhaustive, self.cost = exhaustive, exhaustive.cost / self.TIMES_AS_FAST
        self.points, self.p = exhaustive.points, exhaustive.metric.p
        sample = np.sort(self.points[:: len(self.points) // 100 + 1], axis=0)
        low, high = sample[len(sample) // 10], sample[-1 - len(sample) // 10]
        self._center = (low + high) / 2
        self._step = float((high - low).max() or np.ptp(self.points) or 1) / STEPS
        self._of_sites = self._levels(self.points).T.copy()

    def nearest(self, queries: Floats, count: int) -> Listing:
        if 4 * (count + SPARE_SITES) > len(self.points):
            return self._exhaustive.nearest(queries, count)

        def pick_sites(levels: Numbers) -> tuple[Ints, Floats]:
            return smallest(self._bounds(levels), count + SPARE_SITES)

        site, floor = in_chunks(pick_sites, self._levels(queries), 2**18 // len(self.points))
        error = 1.001 * (queries.shape[1] if self.p == 1 else 1)
        site, length, horizon = measured(
            self.points, queries, site, (floor - error) * self._step, self.p
        )
        listing = Listing(site[:, :count], length[:, :count], np.minimum(horizon, length[:, count]))
        if not len(rough := blurred(listing)):
            return listing
        return sharpened(listing, rough, self._exhaustive.nearest(queries[rough], count))

    def _bounds(self, levels: Numbers) -> NDArray[np.float32]:
        """(queries, sites) in steps."""
        combine = np.add if self.p == 1 else np.maximum
        sites = len(self.points)
        bounds = np.empty((len(levels), foldable(sites)), np.float32)
        bounds[:, sites:] = np.inf
        step = 2**17 // sites + 1  # so that the gaps stay in the processor's cache
        for row, column in product(
            range(0, len(levels), step), range(0, levels.shape[1], COLUMNS_AT_ONCE)
        ):
            rows, columns = slice(row, row + step), slice(column, column + COLUMNS_AT_ONCE)
            gaps = levels[rows, columns, None] - self._of_sites[columns]
            part = combine.reduce(np.abs(gaps, out=gaps).view(np.uint16), axis=1, dtype=np.uint16)
            bounds[rows, :sites] = combine(bounds[rows, :sites], part) if column else part
        return bounds

    def _levels(self, points: Floats) -> NDArray[np.int16]:
        reach = TOP_LEVEL * self._step
        return np.asarray(
            np.rint((points - self._center).clip(-reach, reach) / self._step), np.int16
        )
