"""A k-d tree skips most sites, as long as the data fills only a few dimensions."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.search.blocks import thread_pools
from lofedu.search.listing import Listing

Query = Callable[[Floats, int], Any]  # gives the lengths and the sites

MOST_PYKDTREE_COLUMNS = 127
SITES_PER_LEAF = 24


@dataclass(frozen=True)
class TreeSearch:
    query: Query
    cost: float = 1.0

    def nearest(self, queries: Floats, count: int) -> Listing:
        length, site = (array.reshape(-1, count) for array in self.query(queries, count))
        return Listing(site.astype(np.intp, copy=False), length, length[:, -1])


def tree_for(points: Floats, p: float) -> Query | None:
    """The quickest tree that is installed and can measure these points."""
    if p == 2 and points.shape[1] <= MOST_PYKDTREE_COLUMNS:
        with suppress(ImportError):
            return _pykdtree(points)
    if p in (1, 2, inf) or _powers_stay_in_range(points, p):
        with suppress(ImportError):
            from scipy.spatial import KDTree

            return partial(KDTree(points, SITES_PER_LEAF, balanced_tree=False).query, p=p)
    return None


def _pykdtree(points: Floats) -> Query:
    import threadpoolctl  # noqa: F401
    from pykdtree.kdtree import KDTree

    tree = KDTree(np.ascontiguousarray(points), leafsize=SITES_PER_LEAF)

    def query(queries: Floats, count: int) -> Any:
        with thread_pools("openmp").limit(limits=1):  # the blocks of queries have their own threads
            return tree.query(np.ascontiguousarray(queries), count)

    return query


def _powers_stay_in_range(points: Floats, p: float) -> bool:
    """The smallest difference between two values is about 1e-16 of their size."""
    digits = np.abs(np.log10(np.abs(points[points != 0]))).max(initial=0)
    return bool((digits + 17) * p < 300)
