"""Which search method suits a table."""

from functools import partial

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric, length
from lofedu.search.boxes import BoxSearch
from lofedu.search.exhaustive import MOST_TO_MIRROR, ExhaustiveSearch
from lofedu.search.levels import LevelSearch
from lofedu.search.listing import Search
from lofedu.search.mapped import MappedSearch
from lofedu.search.product import ProductSearch, product_cost
from lofedu.search.tree import TreeSearch, tree_for

FEW_SITES = 500
FEW_COLUMNS = 3
COLUMNS_FOR_LEVELS = 6


def choose_search(points: Floats, metric: Metric) -> Search:
    """The choice comes from the data, never from a timing, so the digits are repeatable."""
    sites, columns = points.shape
    exhaustive = ExhaustiveSearch(points, metric)
    if (mapping := metric.as_minkowski()) is not None:
        return MappedSearch(points, mapping[0], partial(choose_search, metric=mapping[1]))
    if not metric.has_coordinates:
        query = metric.own_tree(points) if sites > MOST_TO_MIRROR else None
        return exhaustive if query is None else TreeSearch(query, exhaustive.cost / 10)
    has_levels = metric.p in (1, np.inf) and columns >= COLUMNS_FOR_LEVELS and sites > FEW_SITES
    scan_cost = product_cost(sites, columns) if metric.p == 2 else exhaustive.cost
    scan_cost /= LevelSearch.TIMES_AS_FAST if has_levels else 1
    few_sites = max(FEW_SITES, 10 * columns) if metric.p == 2 else FEW_SITES
    tree_cost = _tree_cost(exhaustive) if sites > few_sites else np.inf
    if tree_cost < scan_cost:
        if (query := tree_for(points, metric.p)) is not None:
            return TreeSearch(query, tree_cost)
        if BoxSearch.SLOWER_THAN_A_TREE * tree_cost < scan_cost:
            return BoxSearch(points, metric, BoxSearch.SLOWER_THAN_A_TREE * tree_cost)
    if metric.p == 2:
        return ProductSearch(points)
    return LevelSearch(exhaustive) if has_levels else exhaustive


def _tree_cost(exhaustive: ExhaustiveSearch) -> float:
    """Microseconds for a query. A rough rule that is seldom far off."""
    points = exhaustive.points
    if len(points.T) <= FEW_COLUMNS:
        return 0.6 * len(points.T)
    sample = points[len(points) // 24 :: len(points) // 12]
    wide, p = _wide_columns(sample), exhaustive.metric.p
    # A cut along one column rules out less, the more columns add to a length.
    per_site = min(wide, 100) / 500 if p == np.inf else wide**1.5 / (700 if p == 2 else 350)
    return 1 + _crowd(exhaustive, sample) * per_site


def _crowd(exhaustive: ExhaustiveSearch, sample: Floats) -> float:
    """How many sites lie within twice a typical neighborhood's radius.

    A tree has to look at about that many. The number doubles with each dimension that the data
    truly fills, whatever its number of columns.
    """
    if exhaustive.metric.p == 2:
        centered, sample = exhaustive.points - sample[0], sample - sample[0]
        lengths, twice = -2 * sample @ centered.T, 4  # these lengths are squared
        lengths += np.einsum("ij,ij->i", centered, centered)
        lengths += np.vecdot(sample, sample)[:, None]
    else:
        lengths, twice = exhaustive.lengths(sample), 2
    radius = np.abs(np.partition(lengths, 20, axis=1)[:, 20:21])
    return np.count_nonzero(lengths <= twice * radius) / len(sample)


def _wide_columns(sample: Floats) -> float:
    """About how many columns carry the lengths. A tree never cuts along the narrow ones."""
    steps = sample[1:] - sample[:-1]
    return float(length(steps, 1).sum() / (length(steps, 2).sum() or 1)) ** 2
