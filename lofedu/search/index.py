"""The sites of a table, with the search method that was chosen for them."""

from functools import cached_property
from typing import Any

from lofedu.data.arrays import Floats
from lofedu.metrics import Metric
from lofedu.search.choice import choose_search
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.listing import Lister, Search
from lofedu.search.product import ProductSearch
from lofedu.search.sites import Sites
from lofedu.search.tree import TreeSearch


class Index:
    def __init__(self, points: Floats, metric: Metric, *, group: bool) -> None:
        """group: store identical points once."""
        self.metric = metric
        self.sites = Sites.of(points) if group and metric.has_columns else Sites.one_per_row(points)

    @cached_property
    def method(self) -> Search:
        return choose_search(self.sites.points, self.metric)

    def lister(self, queries: Floats) -> Lister:
        return lambda which, count: self._method_for(count).nearest(queries[which], count)

    def lister_of_sites(self, first_count: int) -> Lister | None:
        """A quicker way for when the queries are the sites themselves, if the method has one."""
        if isinstance(self.method, ProductSearch):
            return self.method.among_sites(first_count)
        return self.method.among_sites() if isinstance(self.method, ExhaustiveSearch) else None

    def _method_for(self, count: int) -> Search:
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
