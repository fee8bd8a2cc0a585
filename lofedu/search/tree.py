"""A k-d tree skips most sites, as long as the data fills only a few dimensions."""

from functools import cache
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.search.listing import Listing

HIGHEST_POWER = 8  # above it, the powers of small differences could round to 0
MOST_PYKDTREE_COLUMNS = 127


class TreeSearch:
    """pykdtree is the quicker of the two trees, but it is Euclidean only."""

    def __init__(self, points: Floats, p: float, cost: float = 1.0) -> None:
        self.points, self.p, self.cost = points, p, cost
        self._is_scipy = p != 2 or points.shape[1] > MOST_PYKDTREE_COLUMNS
        self._tree = _scipy_tree(points) if self._is_scipy else _pykdtree(points)

    def __reduce__(self) -> tuple[Any, ...]:
        return TreeSearch, (self.points, self.p, self.cost)

    def nearest(self, queries: Floats, count: int) -> Listing:
        if self._is_scipy:
            distance, site = self._tree.query(queries, count, p=self.p)
        else:
            with _openmp().limit(limits=1):  # the blocks of queries have their own threads
                distance, site = self._tree.query(np.ascontiguousarray(queries), count)
        distance = distance.reshape(-1, count)
        return Listing(site.reshape(-1, count).astype(np.intp), distance, distance[:, -1])


def _pykdtree(points: Floats) -> Any:
    from pykdtree.kdtree import KDTree

    return KDTree(points, leafsize=16 if points.shape[1] <= 3 else 40)


def _scipy_tree(points: Floats) -> Any:
    from scipy.spatial import KDTree

    return KDTree(points, leafsize=16 if points.shape[1] <= 3 else 40, balanced_tree=False)


@cache
def _openmp() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")
