"""What every search method delivers, and the pieces that they share."""

from collections.abc import Callable, Sequence
from itertools import product
from math import ceil
from typing import Any, NamedTuple, Protocol

import numpy as np

from lofedu import metrics
from lofedu.data.arrays import Floats, Ints, Numbers

SHORT_ROW = 512
FEW_CELLS = 2000  # loading another library takes longer than searching a smaller table
CELLS_PER_CHUNK, CELLS_IN_A_RUN = 2**18, 2**14  # they fit the cache, and NumPy needs no buffer


class Listing(NamedTuple):
    site: Ints  # (queries, count) nearest first
    length: Floats  # (queries, count) from coordinate differences
    horizon: Floats  # (queries,) no unlisted site is nearer than this


Rows = slice | Ints
Lister = Callable[[Rows, int], Listing]  # the nearest sites of some queries, and how many to list


class Search(Protocol):
    @property
    def cost(self) -> float:
        """Rough microseconds for one query. It ranks the methods and sizes the blocks of work."""

    def nearest(self, queries: Floats, count: int) -> Listing: ...


def in_chunks(
    work: Callable[[Any], Sequence[Numbers]], rows: Numbers, size: int
) -> Sequence[Numbers]:
    """Work on a few rows at a time, so that the arrays in between stay small."""
    if len(rows) <= max(size, 1):
        return work(rows)
    chunks = map(work, np.array_split(rows, ceil(len(rows) / max(size, 1))))
    return [np.concatenate(arrays) for arrays in zip(*chunks, strict=True)]


def pick(values: Numbers, columns: Ints) -> Numbers:
    """From each row, the values in that row's own columns."""
    starts = np.arange(0, values.size, values.shape[1])[:, None]
    return values.take(columns + starts, mode="clip")


def smallest(values: Numbers, count: int) -> tuple[Ints, Floats]:
    """The columns of each row's `count` smallest values, and a floor under all its other values.

    It may overwrite the values.

    A long row is folded into groups first: the smallest values lie in the `count` groups with
    the smallest minima, and taking minima is far quicker than selecting.
    """
    rows, width = values.shape
    group = _group(width)
    if group == 1 or width <= 2 * group * count:
        return _select(values, count)
    if width % group:
        filling = np.full((rows, foldable(width) - width), np.inf, values.dtype)
        return smallest(np.hstack([values, filling]), count)
    minima = _bits(values).reshape(rows, group, -1).min(axis=1).view(values.dtype)
    groups, floor_of_groups = smallest(minima, count)
    starts = np.arange(0, values.size, width)[:, None]
    members = np.concatenate([groups + starts] * group, axis=1)
    members += np.arange(0, width, width // group).repeat(count)
    chosen, floor = _select(values.take(members, mode="clip"), count)
    return pick(members, chosen) - starts, np.minimum(floor, floor_of_groups)


def _select(values: Numbers, count: int) -> tuple[Ints, Floats]:
    """Several times quicker than argpartition: each value carries its column in its last bits.

    Clearing those bits can only lower the floor.
    """
    width = values.shape[1]
    column_bits = (1 << (width - 1).bit_length()) - 1
    keys = _bits(values)
    keys &= ~column_bits
    keys |= np.arange(width, dtype=keys.dtype)
    keys.partition(count, axis=1)
    floor = (keys[:, count] & ~column_bits).view(values.dtype)
    columns = np.bitwise_and(keys[:, :count], column_bits, dtype=np.intp)
    return columns, np.maximum(floor, 0, dtype=float)


def _bits(values: Numbers) -> Numbers:
    """Floats of 0 or more are ordered like their bits, and whole numbers are quicker to compare."""
    return values.view(f"i{values.itemsize}")


def _group(width: int) -> int:
    return 1 if width <= 1.5 * SHORT_ROW else 4 if width <= 4 * SHORT_ROW else 8


def foldable(width: int) -> int:
    """The next width that `smallest` can fold until the rows are short."""
    group = _group(width)
    return width if group == 1 else group * foldable(ceil(width / group))


def nearest_first(site: Ints, length: Floats) -> tuple[Ints, Floats]:
    order = length.argsort(axis=1)
    return pick(site, order), pick(length, order)


def measured(points: Floats, queries: Floats, site: Ints, horizon: Floats, p: float) -> Listing:
    """Sites that were picked by a rough bound get their lengths from coordinate differences."""
    by_rank, length = site.T.copy(), np.empty(site.T.shape)
    step = ceil(len(site) / max(queries.size // CELLS_IN_A_RUN, 1))
    ranks = max(CELLS_PER_CHUNK // (step * queries.shape[1]), 1)
    for row, rank in product(range(0, len(site), step), range(0, len(length), ranks)):
        chunk = np.s_[rank : rank + ranks, row : row + step]
        differences = points.take(by_rank[chunk], axis=0, mode="clip")
        differences -= queries[row : row + step]
        if p == 2 and queries.shape[1] > 16:  # BLAS is quicker for long rows
            np.sqrt(np.vecdot(differences, differences), out=length[chunk])
        else:
            length[chunk] = metrics.length(differences, p)
    return Listing(*nearest_first(site, length.T.copy()), horizon)


def blurred(listing: Listing) -> Ints:
    """The queries for which the bound was too rough to tell the near sites apart."""
    return np.flatnonzero(listing.horizon <= 0.98 * listing.length[:, -1])


def sharpened(listing: Listing, which: Ints, sharp: Listing) -> Listing:
    for array, better in zip(listing, sharp, strict=True):
        array[which] = better
    return listing
