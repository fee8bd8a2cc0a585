"""Find neighborhoods: list the nearest sites, and list more until no tie can be missing."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import ceil
from typing import NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints
from lofedu.lof.neighborhoods import Neighborhoods
from lofedu.lof.space import Space
from lofedu.search.blocks import CORES, keep_scratch_memory, one_blas_thread, run_blocks
from lofedu.search.exhaustive import CLASS_SIZE, is_class_sized
from lofedu.search.listing import Search
from lofedu.search.product import ProductSearch
from lofedu.search.sites import Sites

PAIRS_PER_BLOCK = 2**17
MICROSECONDS_PER_BLOCK = 100_000
MICROSECONDS_FOR_THREADS = 900
SAMPLE = 24


class Queries(NamedTuple):
    points: Floats
    slack: Floats
    own: Ints | None  # the site of each point; None for new points

    def part(self, which: slice | Ints) -> "Queries":
        own = None if self.own is None else self.own[which]
        return Queries(self.points[which], self.slack[which], own)

    def split(self, most: float) -> list["Queries"]:
        size = ceil(most)
        return [self.part(slice(at, at + size)) for at in range(0, len(self.points), size)]


@dataclass(frozen=True, eq=False)
class Finder:
    sites: Sites
    space: Space
    search: Search
    k: int

    def find(self, queries: Queries) -> Neighborhoods:
        """N(A) for each query, with distances as lengths between placed points."""
        limits.check_pairs(len(queries.points), min(self.k, len(self.sites)))
        keep_scratch_memory()
        uses_blas = isinstance(self.search, ProductSearch)
        is_small = is_class_sized(self.sites.points)
        with one_blas_thread() if uses_blas and not is_small else nullcontext():
            return self._find_in_blocks(queries)

    def _find_in_blocks(self, queries: Queries) -> Neighborhoods:
        total, count = len(queries.points), self._first_count(queries)
        most = min(PAIRS_PER_BLOCK / count, MICROSECONDS_PER_BLOCK / self.search.cost)
        in_threads = total * self.search.cost > MICROSECONDS_FOR_THREADS and total > 1
        in_threads &= self.space.metric.name != "custom"  # a user's function may not bear them
        if total <= most and not in_threads:
            return self._find(queries, count)
        blocks = queries.split(total / (CORES * ceil(total / most / CORES)))
        work = partial(self._find, count=count)
        with run_blocks(work, blocks, "Finding neighbors", in_threads=in_threads) as parts:
            return Neighborhoods.join(parts, room=total * min(count, len(self.sites)))

    def _first_count(self, queries: Queries) -> int:
        """How many sites to list at first. Ties need more, and come with repeated values."""
        total, count = len(queries.points), self.k + 2  # the point itself, k more, one to spare
        if total < 4 * count or not self.space.metric.has_coordinates:
            return count
        values = queries.points[: 2 * CLASS_SIZE, 0]
        distinct = len(np.unique(values)) / len(values)
        if total <= 2 * CLASS_SIZE:
            return 2 * count if distinct < 0.25 else count
        return count if distinct == 1 else self._count_in_sample(queries, count)

    def _count_in_sample(self, queries: Queries, count: int) -> int:
        """The sample also tells, before any long work, whether there are too many ties."""
        total = len(queries.points)
        sample = self._find(queries.part(slice(0, total, total // SAMPLE)), count + 8)
        widths = np.sort(sample.width)
        limits.check_tied_pairs(int(widths[:-1].mean() * total))
        return max(int(widths[-3]) + 2, count)

    def _find(self, queries: Queries, count: int) -> Neighborhoods:
        count = min(count, len(self.sites))
        site, distance, horizon = self.search.nearest(queries.points, count)
        listed = self._other_rows(queries, site, distance)
        radius = self.space.tie_radius(listed.kth_distance(self.k), queries.slack)
        found = listed.within(radius, self.k)
        is_sure = (radius < horizon) & (found.gap > 0) & (found.gap <= horizon)
        if count == len(self.sites) or is_sure.all():
            return found
        again = (~is_sure).nonzero()[0]
        count = min(count * (2 if count < 4 * self.k else 8), len(self.sites))
        blocks = queries.part(again).split(4 * PAIRS_PER_BLOCK / count)
        order = np.arange(len(found))
        order[again] = len(found) + np.arange(len(again))
        parts = chain([found], (self._find(block, count) for block in blocks))
        return Neighborhoods.join(parts, len(found.neighbor) + len(again) * count).select(order)

    def _other_rows(self, queries: Queries, site: Ints, distance: Floats) -> Neighborhoods:
        """A row is not its own neighbor, but its copies are. Within the slack is distance 0."""
        own, slack = queries.own, queries.slack
        if own is not None and (site[:, 0] != own).any():
            site = _own_site_first(site, own)
        copies = self.sites.copies.take(site) if self.sites.has_duplicates else None
        if own is not None and copies is not None:
            copies[:, 0] -= 1
        elif own is not None:
            site, distance = site[:, 1:], distance[:, 1:]
        if (distance[:, 0] <= slack).any():
            distance = distance * (distance > slack[:, None])
        return Neighborhoods.from_rows(site, distance, copies)


def _own_site_first(site: Ints, own: Ints) -> Ints:
    """Another site at distance 0 may have taken the first place."""
    site = np.where(site == own[:, None], site[:, :1], site)
    site[:, 0] = own
    return site
