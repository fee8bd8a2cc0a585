"""When every site is a query, a pair's bound serves both of its sites, so half the product will do.

A sample gives each site a *reach*, within which a few times the wanted number of sites should lie.
With the sites in order of their reach, a pair matters only if it lies within the reach of the later
one. That reach is subtracted inside the product, so such a pair shows itself by its sign.
"""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints
from lofedu.search.blocks import run_blocks
from lofedu.search.bounds import as_queries
from lofedu.search.listing import in_chunks, smallest

Factors = NDArray[np.float32]

TILE = 384  # sites along each side of one product, which then stays in the processor's cache
IN_SAMPLE = 6  # the sampled sites within a reach
SITE_BITS, BOUND_BITS = 24, 15  # a pair is one number: its site, its bound and its other site


class TooManyTiesError(Exception):
    pass


def nearest_by_bounds(of_sites: Factors, count: int, margin: float) -> tuple[Ints, Floats]:
    """As `smallest` of all bounds. The floor is 0 where the reach fell short."""
    of_queries, starts = as_queries(of_sites), range(0, len(of_sites), TILE)
    sample = of_sites[:: count // 2 + 1].T.copy()

    def reach_from(start: int) -> Floats:
        queries, step = of_queries[start : start + TILE], 2**18 // sample.shape[1]
        return in_chunks(lambda some: smallest(some @ sample, IN_SAMPLE - 1), queries, step)[1]

    with run_blocks(reach_from, starts, "Sampling", in_threads=True) as parts:
        reach = np.concatenate(list(parts)).clip(min=1e-30)
    order = reach.argsort(kind="stable")
    of_queries, of_sites = of_queries[order], of_sites[order]
    of_queries[:, -1] -= reach[order]
    work = partial(_pairs, of_queries, of_sites, reach[order], order, margin, count)
    with run_blocks(work, starts[::-1], "Finding neighbors", in_threads=True) as found:
        pairs = np.concatenate(list(found))
    pairs.sort()
    return _first_of_each(pairs, reach * (1 - margin), count)


def _pairs(
    of_queries: Factors,
    of_sites: Factors,
    reach: Floats,
    site: Ints,
    margin: float,
    count: int,
    start: int,
) -> NDArray[np.int64]:
    """The pairs of one tile of sites with all earlier ones, each for both of its sites."""
    queries, hits, excess = of_queries[start : start + TILE], [], []
    room = 8 * IN_SAMPLE * count * TILE
    for earlier in range(0, start + 1, TILE):
        tile = of_sites[earlier : earlier + TILE] @ queries.T
        hit = np.flatnonzero(tile < 0)
        if (room := room - len(hit)) < 0:
            raise TooManyTiesError
        hits.append(hit + earlier * len(queries))
        excess.append(tile.take(hit))
    b, a = np.divmod(np.concatenate(hits), len(queries))
    a += start
    bound = np.concatenate(excess) + reach[a] * (1 - margin)

    def packed(a: Ints, b: Ints, is_wanted: Any) -> NDArray[np.int64]:
        a, b = a[is_wanted], b[is_wanted]
        level = (bound[is_wanted] / reach[a] * 2**BOUND_BITS).clip(0, 2**BOUND_BITS - 1)
        key = site[a].astype(np.int64) << BOUND_BITS | level.astype(np.int64)
        return np.asarray(key << SITE_BITS | site[b])

    return np.concatenate([packed(a, b, b <= a), packed(b, a, (b < a) & (bound < reach[b]))])


def _first_of_each(pairs: NDArray[np.int64], reach: Floats, count: int) -> tuple[Ints, Floats]:
    edges = pairs.searchsorted(np.arange(len(reach) + 1, dtype=np.int64) << BOUND_BITS + SITE_BITS)
    first, found = edges[:-1], np.diff(edges)
    site = pairs.take(first[:, None] + np.arange(count), mode="clip") & 2**SITE_BITS - 1
    level = pairs.take(first + count, mode="clip") >> SITE_BITS & 2**BOUND_BITS - 1
    return site.astype(np.intp), np.where(found > count, level / 2**BOUND_BITS * reach, 0)
