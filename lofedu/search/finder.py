"""List the nearest sites of each point, and list more until no tie can be missing."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np

from lofedu import metrics
from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints, Numbers
from lofedu.search.blocks import keep_scratch_memory, one_blas_thread, run_blocks, split
from lofedu.search.index import Index
from lofedu.search.listing import FEW_CELLS, Lister, Rows, pick

Margin = Callable[[Floats, Floats], Floats]

PAIRS_PER_BLOCK = 2**16
MICROSECONDS_PER_BLOCK = 100_000
SAMPLE, FEWEST_TO_SAMPLE = 24, 1000


class Candidates(NamedTuple):
    """The pairs of the first point, nearest first, then those of the second, and so on."""

    width: Ints  # per point: its number of pairs
    site: Ints  # per pair
    length: Floats  # per pair
    gap: Floats  # per point: the length to the nearest different row, or 0 if there is none
    copies: Ints | None  # per pair: the rows at the site, less the point itself; None if all are 1


def candidates(
    index: Index, k: int, points: Floats, own: Ints | None, margin: Margin
) -> Candidates:
    """For each point, every site within its k-th length plus `margin(points, lengths)`.

    own: the site of each point, which is no neighbor of itself. None for new points.
    """
    limits.check_pairs(len(points), min(k, len(index.sites)))
    keep_scratch_memory()
    with one_blas_thread if index.sites.points.size > FEW_CELLS else nullcontext():
        finder = Finder(index, k, points, own, margin, index.lister(points))
        count = finder.first_count()
        if points is index.sites.points and (shared := index.lister_of_sites(count)):
            finder = replace(finder, nearest=shared)
        return _in_blocks(finder, count)


def _in_blocks(finder: "Finder", count: int) -> Candidates:
    index, total, cost = finder.index, len(finder.points), finder.index.method.cost
    blocks = split(total, cost, most=min(PAIRS_PER_BLOCK / count, MICROSECONDS_PER_BLOCK / cost))
    if len(blocks) == 1:
        return finder.find(blocks[0], count)
    work, in_threads = partial(finder.find, count=count), index.metric.bears_threads
    with run_blocks(work, blocks, "Finding neighbors", in_threads=in_threads) as parts:
        return _joined(parts, room=total * min(count, len(index.sites)))


@dataclass(frozen=True, eq=False)
class Finder:
    index: Index
    k: int
    points: Floats
    own: Ints | None
    margin: Margin
    nearest: Lister

    def first_count(self) -> int:
        """How many sites to list at first. Ties need more, and come with repeated values."""
        total, count = len(self.points), self.k + 2  # the point itself, k more, one to spare
        if total < 4 * count or not self.index.metric.has_columns:
            return count
        some = self.points[: min(FEWEST_TO_SAMPLE, 20 + 2**14 // len(self.points.T))]
        if _share_distinct(some[:, 0]) == 1:
            return count
        distinct = _share_distinct(metrics.length(some - some[0], self.index.metric.p))
        if total <= FEWEST_TO_SAMPLE or (distinct > 0.98 and total <= 5 * FEWEST_TO_SAMPLE):
            return count + round(self.k * (1 - distinct))
        widths = np.sort(self.find(slice(0, total, total // SAMPLE), count + 8).width)
        limits.check_tied_pairs(int(widths[:-1].mean() * total))  # before any long work
        return int(widths[-3] + 2 + (widths[-3] != self.k))

    def find(self, which: Rows, count: int) -> Candidates:
        points, sites = self.points[which], len(self.index.sites)
        count = min(count, sites)
        site, length, horizon = self.nearest(which, count)
        site, length, copies = self._other_rows(which, site, length)
        radius, gap = self._kth_length(length, copies), _gap(length)
        radius = radius + self.margin(points, np.minimum(radius, length[:, -1]))
        is_sure = ((radius < horizon) & (gap > 0) & (gap <= horizon)) | (count == sites)
        found = _within(np.where(is_sure, radius, -1), site, length, gap, copies)
        if is_sure.all():
            return found
        again = np.flatnonzero(~is_sure)
        count = max(count * (2 if count < 4 * self.k else 8), self.k + 2)
        parts = ceil(len(again) * min(count, sites) / (8 * PAIRS_PER_BLOCK))
        which = np.arange(*which.indices(len(self.points))) if isinstance(which, slice) else which
        blocks = np.array_split(which[again], min(parts, len(again)))
        longer = (self.find(block, count) for block in blocks)
        return _filled_in(found, again, _joined(longer, len(again) * min(count, sites)))

    def _other_rows(
        self, which: Rows, site: Ints, length: Floats
    ) -> tuple[Ints, Floats, Ints | None]:
        """A row is not its own neighbor, but its copies are."""
        sites, own = self.index.sites, None if self.own is None else self.own[which]
        if own is not None and (site[:, 0] != own).any():  # another site at length 0 came first
            site = np.where(site == own[:, None], site[:, :1], site)
            site[:, 0] = own
        if not sites.has_duplicates:
            return (site, length, None) if own is None else (site[:, 1:], length[:, 1:], None)
        copies = sites.copies.take(site, mode="clip")
        copies[:, 0] -= own is not None
        return site, length, copies

    def _kth_length(self, length: Floats, copies: Ints | None) -> Floats:
        """Infinite where the list holds fewer than k rows."""
        if copies is None:
            return length[:, self.k - 1]
        is_enough = copies.cumsum(axis=1) >= self.k
        kth = pick(length, is_enough.argmax(axis=1)[:, None])[:, 0]
        return np.where(is_enough[:, -1], kth, np.inf)


def _share_distinct(values: Floats) -> float:
    ascending = np.sort(values)
    steps = ascending[1:] - ascending[:-1]
    return (np.count_nonzero(steps > 1e-12 * np.abs(ascending[1:])) + 1) / len(values)


def _gap(length: Floats) -> Floats:
    gap = length[:, 0]
    return gap.copy() if gap.all() else length[np.arange(len(gap)), (length > 0).argmax(axis=1)]


def _within(
    radius: Floats, site: Ints, length: Floats, gap: Floats, copies: Ints | None
) -> Candidates:
    is_plain = copies is None and length.shape[1] > 1
    if is_plain and ((length[:, -2] <= radius) & (radius < length[:, -1])).all():  # no tie
        width = np.full(len(site), site.shape[1] - 1)
        return Candidates(width, site[:, :-1].ravel(), length[:, :-1].ravel(), gap, None)
    keep = length <= radius[:, None]
    if copies is not None:
        keep[:, 0] &= copies[:, 0] > 0
    width = np.einsum("ij->i", keep, dtype=np.intp)
    return Candidates(
        width, site[keep], length[keep], gap, None if copies is None else copies[keep]
    )


def _filled_in(found: Candidates, points: Ints, more: Candidates) -> Candidates:
    """`found` has no pairs yet for these points."""
    at = found.width.cumsum()[points].repeat(more.width)
    found.width[points], found.gap[points] = more.width, more.gap
    site, length = np.insert(found.site, at, more.site), np.insert(found.length, at, more.length)
    copies = None if found.copies is None else np.insert(found.copies, at, more.copies)  # type: ignore[arg-type]
    return Candidates(found.width, site, length, found.gap, copies)


def _joined(parts: Iterable[Candidates], room: int) -> Candidates:
    """Each part is copied as it comes, so its memory is free for the next."""
    widths, gaps, end = [], [], 0
    joined: list[Numbers] = [np.empty(room, np.intp), np.empty(room), np.empty(room, np.intp)]
    for part in parts:
        start, end = end, end + len(part.site)
        limits.check_tied_pairs(end)
        if end > len(joined[0]):
            joined = [_with_room(whole[:start], 2 * end) for whole in joined]
        for whole, array in zip(joined, (part.site, part.length, part.copies), strict=True):
            if array is not None:
                whole[start:end] = array
        widths.append(part.width)
        gaps.append(part.gap)
    site, length, copies = (whole[:end] for whole in joined)
    width, gap = np.concatenate(widths), np.concatenate(gaps)
    return Candidates(width, site, length, gap, None if part.copies is None else copies)


def _with_room(array: Numbers, room: int) -> Numbers:
    roomy = np.empty(room, array.dtype)  # pages that stay unwritten take no memory
    roomy[: len(array)] = array
    return roomy
