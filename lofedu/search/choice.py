"""Which search method suits the data."""

from math import inf

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric
from lofedu.search.blocks import one_blas_thread
from lofedu.search.exhaustive import CLASS_SIZE, ExhaustiveSearch
from lofedu.search.listing import Search
from lofedu.search.product import ProductSearch, product_cost
from lofedu.search.tree import HIGHEST_POWER, TreeSearch

FEW_SITES = 80
FEW_COLUMNS = 3
FEWEST_FOR_A_WIDE_TREE = 4000


def choose_search(points: Floats, metric: Metric) -> Search:
    sites, columns = points.shape
    exhaustive = ExhaustiveSearch(points, metric)
    if not metric.has_coordinates or HIGHEST_POWER < metric.p < inf or sites <= FEW_SITES:
        return exhaustive
    scan_cost = product_cost(sites, columns) if metric.p == 2 else exhaustive.cost
    tree_cost = _tree_cost(exhaustive) if sites > CLASS_SIZE else inf
    if tree_cost < scan_cost:
        return TreeSearch(points, metric.p, tree_cost)
    return ProductSearch(points) if metric.p == 2 else exhaustive


def _tree_cost(exhaustive: ExhaustiveSearch) -> float:
    """Microseconds for a query, by a rough fit to timings of simulated and real tables."""
    sites, columns = len(exhaustive.points), len(exhaustive.points.T)
    is_euclidean = exhaustive.metric.p == 2
    if columns <= FEW_COLUMNS:
        return columns * (0.6 if is_euclidean else 0.7)
    if is_euclidean and sites < FEWEST_FOR_A_WIDE_TREE:
        return inf
    per_site = (0.006 + 0.0004 * columns) * (1 if is_euclidean else 5)
    return 1 + crowd(exhaustive) * per_site


def crowd(exhaustive: ExhaustiveSearch) -> float:
    """How many sites lie within twice a typical neighborhood's radius.

    A tree has to look at about that many. The number doubles with each dimension that the data
    truly fills, whatever its number of columns.
    """
    points = exhaustive.points
    queries = points[len(points) // 24 :: len(points) // 12]
    if exhaustive.metric.p == 2:
        centered, queries = points - queries[0], queries - queries[0]
        with one_blas_thread():
            squares = np.einsum("ij,ij->i", centered, centered) - 2 * queries @ centered.T
        distances = np.sqrt(np.abs(squares + (queries**2).sum(axis=1)[:, None]))
    else:
        distances = exhaustive.distances(queries)
    radius = np.partition(distances, 20, axis=1)[:, 20:21]
    return np.count_nonzero(distances <= 2 * radius) / len(queries)
