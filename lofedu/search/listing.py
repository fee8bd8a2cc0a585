"""What every search method delivers, and the pieces that they share."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from lofedu import metrics
from lofedu.data.arrays import Floats, Ints

GROUP = 8
SHORT_ROW = 1024
FEW_CELLS = 2000  # loading another library takes longer than searching a smaller table
CELLS_PER_CHUNK = 2**18


class Listing(NamedTuple):
    site: Ints  # (queries, count) nearest first
    length: Floats  # (queries, count) from coordinate differences
    horizon: Floats  # (queries,) no unlisted site is nearer than this


class Search(Protocol):
    @property
    def cost(self) -> float:
        """Rough microseconds for one query. It ranks the methods and sizes the blocks of work."""

    def nearest(self, queries: Floats, count: int) -> Listing: ...


def in_chunks(
    work: Callable[[Any], Sequence[NDArray[Any]]], rows: NDArray[Any], size: int
) -> Sequence[NDArray[Any]]:
    """Work on a few rows at a time, so that the arrays in between stay small."""
    if len(rows) <= max(size, 1):
        return work(rows)
    chunks = map(work, np.array_split(rows, ceil(len(rows) / max(size, 1))))
    return [np.concatenate(arrays) for arrays in zip(*chunks, strict=True)]


def pick(values: NDArray[Any], columns: Ints) -> NDArray[Any]:
    """From each row, the values in that row's own columns."""
    starts = np.arange(0, values.size, values.shape[1])[:, None]
    return values.take(columns + starts, mode="clip")


def smallest(values: NDArray[Any], count: int) -> tuple[Ints, Floats]:
    """The columns of each row's `count` smallest values, and a floor under all its other values.

    It may overwrite the values.

    A long row is folded into groups first: the smallest values lie in the `count` groups with
    the smallest minima, and taking minima is far quicker than selecting.
    """
    rows, width = values.shape
    if width <= max(SHORT_ROW, 2 * GROUP * count):
        return _select(values, count)
    if width % GROUP:
        filling = np.full((rows, foldable(width) - width), np.inf, values.dtype)
        return smallest(np.hstack([values, filling]), count)
    groups, floor_of_groups = smallest(values.reshape(rows, GROUP, -1).min(axis=1), count)
    members = (groups[:, None] + np.arange(0, width, width // GROUP)[:, None]).reshape(rows, -1)
    chosen, floor = _select(pick(values, members), count)
    return pick(members, chosen), np.minimum(floor, floor_of_groups)


def _select(values: NDArray[Any], count: int) -> tuple[Ints, Floats]:
    """Several times quicker than argpartition: each value carries its column in its last bits.

    Floats of 0 or more are ordered like their bits, and clearing bits can only lower the floor.
    """
    width = values.shape[1]
    column_bits = (1 << (width - 1).bit_length()) - 1
    keys = values.view(f"i{values.itemsize}")
    keys &= ~column_bits
    keys |= np.arange(width, dtype=keys.dtype)
    keys.partition(count, axis=1)
    floor = (keys[:, count] & ~column_bits).view(values.dtype)
    columns = np.bitwise_and(keys[:, :count], column_bits, dtype=np.intp)
    return columns, np.maximum(floor, 0, dtype=float)


def foldable(width: int) -> int:
    """The next width that `smallest` can fold until the rows are short."""
    step = 1
    while width > step * SHORT_ROW:
        step *= GROUP
    return width + -width % step


def nearest_first(site: Ints, length: Floats) -> tuple[Ints, Floats]:
    order = length.argsort(axis=1)
    return pick(site, order), pick(length, order)


def measured(points: Floats, queries: Floats, site: Ints, horizon: Floats, p: float) -> Listing:
    """Sites that were picked by a rough bound get their lengths from coordinate differences."""
    length = np.empty(site.shape)
    step = max(CELLS_PER_CHUNK // (site.shape[1] * queries.shape[1]), 1)
    for rows in (slice(at, at + step) for at in range(0, len(site), step)):
        differences = points.take(site[rows].T, axis=0, mode="clip")
        differences -= queries[rows]
        is_long = p == 2 and queries.shape[1] > 16  # where BLAS is the quicker way
        lengths = (
            np.sqrt(np.vecdot(differences, differences))
            if is_long
            else metrics.length(differences, p)
        )
        length[rows] = lengths.T
    return Listing(*nearest_first(site, length), horizon)


def blurred(listing: Listing) -> Ints:
    """The queries for which the bound was too rough to tell the near sites apart."""
    return np.flatnonzero(listing.horizon <= 0.98 * listing.length[:, -1])


def sharpened(listing: Listing, which: Ints, sharp: Listing) -> Listing:
    for array, better in zip(listing, sharp, strict=True):
        array[which] = better
    return listing
