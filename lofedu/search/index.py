"""The sites of a table, and the search method that suits them."""

from functools import cached_property
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric
from lofedu.search.boxes import BoxSearch
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.levels import LevelSearch
from lofedu.search.listing import Search
from lofedu.search.product import ProductSearch, product_cost
from lofedu.search.sites import Sites
from lofedu.search.tree import TreeSearch, tree_for

FEW_SITES = 500
FEW_COLUMNS = 3
FEWEST_COLUMNS_FOR_LEVELS = 12


class Index:
    def __init__(self, points: Floats, metric: Metric, *, group: bool) -> None:
        """group: store identical points once."""
        self.metric = metric
        self.sites = Sites.of(points) if group and metric.has_columns else Sites.one_per_row(points)

    @cached_property
    def method(self) -> Search:
        return choose_search(self.sites.points, self.metric)

    def method_for(self, count: int) -> Search:
        """A tree takes count² steps to list `count` sites, so a long list is quicker without it."""
        is_long = count**2 > 20 * max(len(self.sites), 5000) and isinstance(self.method, TreeSearch)
        return ExhaustiveSearch(self.sites.points, self.metric) if is_long else self.method

    def ungrouped(self) -> "Index":
        """The same sites, each counted as one row."""
        index = Index(self.sites.points, self.metric, group=False)
        index.method = self.method
        return index

    def __getstate__(self) -> dict[str, Any]:
        return {"metric": self.metric, "sites": self.sites}  # a tree cannot be pickled


def choose_search(points: Floats, metric: Metric) -> Search:
    """The choice comes from the data, never from a timing, so the digits are repeatable."""
    sites, columns = points.shape
    exhaustive = ExhaustiveSearch(points, metric)
    if not metric.has_coordinates:
        tree = metric.own_tree(points)
        return exhaustive if tree is None else TreeSearch(tree.query, exhaustive.cost / 10)
    scan_cost = product_cost(sites, columns) if metric.p == 2 else exhaustive.cost
    tree_cost = _tree_cost(exhaustive) if sites > FEW_SITES else np.inf
    if tree_cost < scan_cost:
        if (query := tree_for(points, metric.p)) is not None:
            return TreeSearch(query, tree_cost)
        if BoxSearch.SLOWER_THAN_A_TREE * tree_cost < scan_cost:
            return BoxSearch(points, metric, BoxSearch.SLOWER_THAN_A_TREE * tree_cost)
    if metric.p == 2:
        return ProductSearch(points)
    is_large = columns >= FEWEST_COLUMNS_FOR_LEVELS and sites > FEW_SITES
    return LevelSearch(exhaustive) if is_large and metric.p in (1, np.inf) else exhaustive


def _tree_cost(exhaustive: ExhaustiveSearch) -> float:
    """Microseconds for a query. A rough rule that is seldom far off."""
    columns = len(exhaustive.points.T)
    if columns <= FEW_COLUMNS:
        return 0.6 * columns
    return 1 + crowd(exhaustive) * columns * (0.005 if exhaustive.metric.p < 2 else 0.001)


def crowd(exhaustive: ExhaustiveSearch) -> float:
    """How many sites lie within twice a typical neighborhood's radius.

    A tree has to look at about that many. The number doubles with each dimension that the data
    truly fills, whatever its number of columns.
    """
    points = exhaustive.points
    queries = points[len(points) // 24 :: len(points) // 12]
    if exhaustive.metric.p == 2:
        centered, queries = points - queries[0], queries - queries[0]
        squares = np.einsum("ij,ij->i", centered, centered) - 2 * queries @ centered.T
        distances = np.sqrt(np.abs(squares + (queries**2).sum(axis=1)[:, None]))
    else:
        distances = exhaustive.lengths(queries)
    radius = np.partition(distances, 20, axis=1)[:, 20:21]
    return np.count_nonzero(distances <= 2 * radius) / len(queries)
