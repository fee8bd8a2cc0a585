"""A sparse graph of distances, such as KNeighborsTransformer makes, becomes a full matrix."""

from typing import Any

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError


def dense_graph(graph: Any, k: int, *, is_square: bool) -> Floats:
    """A sparse matrix of distances lists only the near rows. The others are far, not at 0."""
    limits.check_shape(*graph.shape)
    listed = graph.tocoo()
    far = 2 * listed.data.max(initial=0) or 1
    distances = np.full(graph.shape, far, dtype=np.result_type(graph.dtype, np.float32))
    distances[listed.row, listed.col] = listed.data
    if is_square:
        np.fill_diagonal(distances, 0)
    if (distances < far).sum(axis=1).min() - is_square < k:
        raise InputError(
            f"Some rows of the sparse matrix list fewer than n_neighbors = {k} other rows. "
            "List more neighbors in it, or lower n_neighbors."
        )
    is_symmetric = is_square and graph.shape[0] == graph.shape[1]
    return np.minimum(distances, distances.T) if is_symmetric else distances
