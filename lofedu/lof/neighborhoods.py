"""N(A) for every site A, ties included, stored as one long list of (A, B) pairs."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data import limits
from lofedu.data.arrays import Array, Bools, Floats, Ints
from lofedu.search.sites import runs

TIE = 1e-9  # values this close, relative to their size, are equal on paper


class Neighborhoods:
    """The pairs of the first site, nearest B first, then those of the second, and so on.

    An array holds one value either per site or per pair. `at_point` and `at_neighbor` turn the
    first kind into the second, and `mean` turns the second into the first.
    """

    def __init__(
        self,
        k: int,
        width: Ints,
        neighbor: Ints,
        distance: Floats,
        copies: Ints | None,
        gap: Floats,
    ) -> None:
        self.k = k
        self.width = width  # per site: its number of pairs
        self.neighbor = neighbor  # per pair: the site B
        self.distance = distance  # per pair: dist(A, B)
        self.copies = copies  # per pair: the rows that B stands for; None if always one
        self.gap = gap  # per site: the distance to the nearest different row
        self.first: Ints = width.cumsum() - width  # per site: where its pairs begin
        self.size: Ints = width if copies is None else np.add.reduceat(copies, self.first)  # |N(A)|

    def __len__(self) -> int:
        return len(self.width)

    def at_point(self, per_site: Array) -> Array:
        """For each pair (A, B), the value of A."""
        return per_site.repeat(self.width)  # type: ignore[return-value]

    def at_neighbor(self, per_site: Array) -> Array:
        """For each pair (A, B), the value of B."""
        return per_site.take(self.neighbor, mode="clip")  # type: ignore[return-value]

    def sum(self, per_pair: Floats) -> Floats:
        """For each A, the sum over the rows in N(A)."""
        weighted = per_pair if self.copies is None else per_pair * self.copies
        total: Floats = np.add.reduceat(weighted, self.first)
        return total

    def mean(self, per_pair: Floats) -> Floats:
        """For each A, the mean over the rows in N(A): it divides by |N(A)|, not by k."""
        return self.sum(per_pair) / self.size

    def pairs_of(self, site: int) -> slice:
        return slice(self.first[site], self.first[site] + self.width[site])

    def kth_distance(self, k: int) -> Floats:
        """For each A, the distance to its k-th nearest other row. It is 0 in a pile."""
        if self.copies is None:
            return self.distance.take(self.first + (k - 1))
        rows_before = self.size.cumsum() - self.size
        kth_pair: Ints = self.copies.cumsum().searchsorted(rows_before + k)
        return self.distance.take(kth_pair)

    @property
    def is_pile(self) -> Bools:
        """For each A, whether it is one of more than k identical rows."""
        is_pile: Bools = self.distance[self.first + self.width - 1] == 0
        return is_pile

    def within(self, radius: Floats, k: int) -> "Neighborhoods":
        """Only the pairs that lie within the radius of their A, which holds at least k rows."""
        if self._has_no_tie(radius, k):
            neighbor = self.neighbor.reshape(len(self), -1)[:, :k].ravel()
            distance = self.distance.reshape(len(self), -1)[:, :k].ravel()
            return Neighborhoods(k, np.full(len(self), k), neighbor, distance, None, self.gap)
        keep = self.distance <= self.at_point(radius)
        if self.copies is not None:
            keep &= self.copies > 0
        kept = keep.nonzero()[0]
        ends = kept.searchsorted(self.first + self.width)
        ends[1:] -= ends[:-1].copy()
        return self._with_pairs(kept, ends, self.gap, k)

    def _has_no_tie(self, radius: Floats, k: int) -> bool:
        """Whether the pairs form a rectangle, of which just k columns lie within the radius."""
        width = self.width[0]
        if self.copies is not None or width <= k or (self.width != width).any():
            return False
        return bool((self.distance[k::width] > radius).all())

    def select(self, sites: Ints) -> "Neighborhoods":
        """Only the neighborhoods of these sites, in this order."""
        width = self.width[sites]
        return self._with_pairs(runs(self.first[sites], width), width, self.gap[sites], self.k)

    def _with_pairs(self, pairs: Ints, width: Ints, gap: Floats, k: int) -> "Neighborhoods":
        copies = None if self.copies is None else self.copies[pairs]
        return Neighborhoods(k, width, self.neighbor[pairs], self.distance[pairs], copies, gap)

    @classmethod
    def from_rows(
        cls, neighbor: Ints, distance: Floats, copies: Ints | None = None
    ) -> "Neighborhoods":
        """From (sites, k) arrays that list each site's neighbors, nearest first."""
        sites, k = neighbor.shape
        gap = distance[:, 0].copy()
        if not gap.all():
            gap = distance[np.arange(sites), (distance > 0).argmax(axis=1)]
        copies = None if copies is None else copies.ravel()
        return cls(k, np.full(sites, k), neighbor.ravel(), distance.ravel(), copies, gap)

    @classmethod
    def join(cls, parts: Iterable["Neighborhoods"], room: int) -> "Neighborhoods":
        """Each part is copied as it comes, so its memory is free for the next.

        `room` is the number of pairs expected; more is taken if they do not fit.
        """
        widths, gaps, end = [], [], 0
        joined: list[NDArray[Any]] = []
        for part in parts:
            arrays = [a for a in (part.neighbor, part.distance, part.copies) if a is not None]
            start, end = end, end + len(part.neighbor)
            limits.check_tied_pairs(end)
            if not joined or end > room:
                room = room if end <= room else 2 * end
                joined = [_with_room(array[:start], room) for array in joined or arrays]
            for whole, array in zip(joined, arrays, strict=True):
                whole[start:end] = array
            widths.append(part.width)
            gaps.append(part.gap)
        neighbor, distance, *copies = (whole[:end] for whole in joined)
        width, gap = np.concatenate(widths), np.concatenate(gaps)
        return cls(part.k, width, neighbor, distance, copies[0] if copies else None, gap)


def _with_room(array: NDArray[Any], room: int) -> NDArray[Any]:
    roomy = np.empty(room, array.dtype)  # pages that stay unwritten take no memory
    roomy[: len(array)] = array
    return roomy
