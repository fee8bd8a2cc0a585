"""N(A): every other row within k-dist(A). That is more than k rows when distances tie."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from lofedu import search
from lofedu.data.arrays import Array, Bools, Floats, Ints
from lofedu.lof import rounding
from lofedu.lof.space import CLASS_WORK, Space


def find_neighborhoods(space: Space, k: int, new: Floats | None = None) -> "Neighborhoods":
    """N(A) for each point of the table or, if they are given, for `new` points."""
    points, own = (space.points, np.arange(len(space.points))) if new is None else (new, None)
    candidates = find_candidates(space, k, points, own)
    return keep_within_k_distance(candidates, space, points)


def find_candidates(space: Space, k: int, points: Floats, own: Ints | None) -> "Neighborhoods":
    """The rows that may be neighbors. `own` tells which row each point is, unless they are new."""
    if space.is_class_sized and len(points) * space.points.size <= CLASS_WORK:
        return measure_all(space, k, points, own)
    margin = partial(rounding.margin, metric=space.metric)
    return Neighborhoods(k, *search.candidates(space.index, k, points, own, margin))


def measure_all(space: Space, k: int, points: Floats, own: Ints | None) -> "Neighborhoods":
    """Measure all distances, take the k-th smallest, and keep every row within it.

    The margin, about a billionth, also lets in the rows that may tie with the k-th on paper.
    """
    distances = space.metric.lengths(points, space.points)  # one line for each A
    by_value = np.lexsort(space.points.T)  # so that the order of the rows cannot matter
    neighbor = by_value[distances[:, by_value].argsort()]  # nearest first
    distance = np.sort(distances)
    kth = distance[:, k - 1 if own is None else k]  # A finds itself first, and does not count
    is_near = distance <= (kth + rounding.margin(points, kth, space.metric))[:, None]
    if own is not None:
        is_near &= neighbor != own[:, None]
    gap = distance[np.arange(len(points)), (distance > 0).argmax(axis=1)]
    return Neighborhoods(k, is_near.sum(axis=1), neighbor[is_near], distance[is_near], gap)


def keep_within_k_distance(near: "Neighborhoods", space: Space, points: Floats) -> "Neighborhoods":
    """The tie rule. A candidate just beyond k-dist(A) stays if rounding explains the excess."""
    kth = near.kth_pair(near.k)
    if not rounding.is_within(near.distance[near.last], near.distance[kth]).all():
        near = near.only(_is_within_slack(near, kth, space, points), near.k)
    near.distance = space.distance(near.distance)
    near.gap = np.where(near.gap > 0, space.distance(near.gap), 1)  # 1 if all rows are identical
    return near


def _is_within_slack(near: "Neighborhoods", kth: Ints, space: Space, points: Floats) -> Bools:
    is_within = rounding.is_within(near.distance, near.at_point(near.distance[kth]))
    if space.metric.has_coordinates:
        pair = np.flatnonzero(~is_within)
        a = near.last.searchsorted(pair)
        slack, slack_of_kth = (
            rounding.slack(points[a], space.points[near.neighbor[b]], space.metric)
            for b in (pair, kth[a])
        )
        radius = near.distance[kth[a]] + slack_of_kth
        is_within[pair] = rounding.is_within(near.distance[pair], radius, slack)
    return is_within


@dataclass(eq=False)
class Neighborhoods:
    """One long list of pairs (A, B): those of the first A, nearest B first, then the next A's.

    An array holds one value either per point or per pair. `at_point` and `at_neighbor` turn the
    first kind into the second, and `mean` turns the second into the first.
    """

    k: int
    width: Ints  # per point: its number of pairs
    neighbor: Ints  # per pair: B
    distance: Floats  # per pair: dist(A, B)
    gap: Floats  # per point: the distance to the nearest different row
    copies: Ints | None = None  # per pair, in a large table: the identical rows that B stands for
    first: Ints = field(init=False)  # per point: its first pair
    last: Ints = field(init=False)
    size: Ints = field(init=False)  # per point: |N(A)|

    def __post_init__(self) -> None:
        self.last = self.width.cumsum() - 1
        self.first = self.last + 1 - self.width
        self.size = self.width if self.copies is None else np.add.reduceat(self.copies, self.first)

    def __len__(self) -> int:
        return len(self.width)

    def at_point(self, per_point: Array) -> Array:
        """For each pair (A, B), the value of A."""
        return per_point.repeat(self.width)  # type: ignore[return-value]

    def at_neighbor(self, per_point: Array) -> Array:
        """For each pair (A, B), the value of B."""
        return per_point.take(self.neighbor, mode="clip")  # type: ignore[return-value]

    def mean(self, per_pair: Floats) -> Floats:
        """For each A, the mean over the rows in N(A): it divides by |N(A)|, not by k."""
        weighted = per_pair if self.copies is None else per_pair * self.copies
        return np.asarray(np.add.reduceat(weighted, self.first) / self.size)

    def kth_pair(self, k: int) -> Ints:
        """For each A, the pair that holds its k-th nearest other row."""
        if self.copies is None:
            return self.first + (k - 1)
        return np.asarray(self.copies.cumsum().searchsorted(self.size.cumsum() - self.size + k))

    def kth_distance(self, k: int) -> Floats:
        """It is 0 in a pile."""
        return self.distance[self.kth_pair(k)]

    @property
    def is_pile(self) -> Bools:
        """For each A, whether it is one of more than k identical rows."""
        return np.asarray(self.distance[self.last] == 0)

    def pairs_of(self, point: int) -> slice:
        return slice(self.first[point], self.last[point] + 1)

    def only(self, is_kept: Bools, k: int) -> "Neighborhoods":
        """Some of the pairs, as the neighborhoods for this k."""
        kept = np.flatnonzero(is_kept)
        width = np.diff(kept.searchsorted(self.last, "right"), prepend=0)
        copies = None if self.copies is None else self.copies[kept]
        return Neighborhoods(k, width, self.neighbor[kept], self.distance[kept], self.gap, copies)
