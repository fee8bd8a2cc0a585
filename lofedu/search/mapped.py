"""A weighted or Mahalanobis distance is an ordinary one between points that a matrix has moved."""

from collections.abc import Callable

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.search.listing import Listing, Search


class MappedSearch:
    def __init__(self, points: Floats, matrix: Floats, search: Callable[[Floats], Search]) -> None:
        self._center = np.sort(points, axis=0)[len(points) // 2]  # or an offset would cost digits
        self._matrix = matrix
        self._search = search(self._moved(points))
        self.cost = self._search.cost

    def nearest(self, queries: Floats, count: int) -> Listing:
        return self._search.nearest(self._moved(queries), count)

    def _moved(self, points: Floats) -> Floats:
        """Unlike BLAS, einsum gives a point the same digits whatever stands beside it."""
        return np.asarray(np.einsum("ij,jk->ik", points - self._center, self._matrix))
