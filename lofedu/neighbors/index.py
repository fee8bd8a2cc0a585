"""Find neighborhoods: list the nearest sites, and list more until no tie can be missing."""

from dataclasses import replace
from numbers import Real

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints, read_only
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.neighbors.matrix import check_matrix, check_non_negative
from lofedu.neighbors.metrics import Metric
from lofedu.neighbors.neighborhoods import TIE, Neighborhoods
from lofedu.neighbors.search.choice import choose_search
from lofedu.neighbors.sites import Sites
from lofedu.neighbors.space import Space


def checked_k(k: object, rows: int) -> int:
    if rows < 2:
        raise InputError("The data has one row, which has no neighbors. Give at least two rows.")
    if isinstance(k, bool) or not isinstance(k, Real) or not 1 <= float(k) < rows or k % 1:
        raise InputError(
            f"k={k if isinstance(k, Real) else repr(k)} does not fit {rows:,} rows. "
            f"Choose a whole number from 1 to {rows - 1:,}: k never counts the row itself."
        )
    return int(float(k))


class NeighborIndex:
    """A table, made ready for questions about who lies near whom."""

    def __init__(self, table: Table, metric: Metric, divisors: Floats) -> None:
        self.space = Space.of(table, metric, divisors)
        points = self.space.place(table)
        if metric.name == "precomputed":
            check_matrix(table)
            np.fill_diagonal(points, 0)
            self.sites = Sites.one_per_row(points)
        else:
            self.sites = Sites.of(points)
        read_only(self.sites.points)
        self.search = choose_search(self.sites.points, metric)
        # Without coordinates there is no slack, so float32 distances need a wider tie.
        self.tie = TIE if metric.has_coordinates else max(TIE, 4 * table.eps.max())

    def neighborhoods(self, k: int) -> Neighborhoods:
        """N(A) for each site of the table."""
        points = self.sites.points
        return self._in_metric(
            self._find(points, self.space.slack(points), k, np.arange(len(points)))
        )

    def neighborhoods_of_new(self, new: Table, k: int) -> Neighborhoods:
        """N(A) among the table's sites, for each row A that is not part of the table."""
        if self.space.metric.name == "precomputed":
            check_non_negative(new)
        points = self.space.place(new)
        space = replace(self.space, eps=np.maximum(self.space.eps, new.eps))
        return self._in_metric(self._find(points, space.slack(points), k, None))

    def narrowed(self, wide: Neighborhoods, k: int) -> Neighborhoods:
        """The table's neighborhoods for a smaller k, with no new search."""
        kth = self.space.as_length(wide.kth_distance(k))
        radius = self._radius(kth, self.space.slack(self.sites.points))
        return wide.within(self.space.in_metric(radius), k)

    def _radius(self, kth: Floats, slack: Floats) -> Floats:
        """The tie rule: B is in N(A) when dist(A, B) is at most this."""
        return kth * (1 + self.tie) + slack

    def _find(self, points: Floats, slack: Floats, k: int, own: Ints | None) -> Neighborhoods:
        limits.check_pairs(len(points), min(k, len(self.sites)))
        blocks = [slice(first, first + 256) for first in range(0, len(points), 256)]
        return Neighborhoods.join(
            [
                self._find_block(points[b], slack[b], k, None if own is None else own[b], k + 2)
                for b in blocks
            ]
        )

    def _find_block(
        self, points: Floats, slack: Floats, k: int, own: Ints | None, count: int
    ) -> Neighborhoods:
        count = min(count, len(self.sites))
        site, distance, horizon = self.search.nearest(points, count)
        distance = np.where(distance > slack[:, None], distance, 0.0)
        listed = self._other_rows(site, distance, own)
        radius = self._radius(listed.kth_distance(k), slack)
        found = listed.within(radius, k)
        if count == len(self.sites):
            found.gap[found.gap == 0] = 1  # all rows are identical: any gap gives scores of 1
            return found
        is_sure = (radius < horizon) & (found.gap > 0) & (found.gap <= horizon)
        if is_sure.all():
            return found
        again = (~is_sure).nonzero()[0]
        own = None if own is None else own[again]
        wider = self._find_block(points[again], slack[again], k, own, 2 * count)
        order = np.arange(len(points))
        order[again] = len(points) + np.arange(len(again))
        return Neighborhoods.join([found, wider]).select(order)

    def _other_rows(self, site: Ints, distance: Floats, own: Ints | None) -> Neighborhoods:
        """A row is not its own neighbor, though its copies are."""
        if self.sites.has_duplicates:
            copies = self.sites.copies[site]
            copies = copies if own is None else copies - (site == own[:, None])
            return Neighborhoods.from_rows(site, distance, copies)
        if own is None:
            return Neighborhoods.from_rows(site, distance)
        # The site itself comes first, unless another at distance 0 took that place.
        others = np.where(site[:, 1:] == own[:, None], site[:, :1], site[:, 1:])
        return Neighborhoods.from_rows(others, distance[:, 1:])

    def _in_metric(self, found: Neighborhoods) -> Neighborhoods:
        found.distance, found.gap = map(self.space.in_metric, (found.distance, found.gap))
        return found
