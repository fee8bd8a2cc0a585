"""One point's calculation as a learner might do it: the usual formulas, fed something wrong."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations, product
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Floats
from lofedu.lof import formulas
from lofedu.lof.neighborhoods import Neighborhoods
from lofedu.lof.pairs import Pairs
from lofedu.lof.points import Point

MOST_TIE_BREAKS = 100  # with more ways than this, almost any number would match one


class Attempt(NamedTuple):
    k_distance: float
    pairs: Pairs  # the neighbors that were used, with their RDs and ratios
    lrd: float
    lof: float
    is_typical: bool = True  # the slip was made in its usual way, wherever it can be made

    @classmethod
    def of(cls, point: Point) -> "Attempt":
        return cls(point.k_distance, point.pairs, point.lrd, point.lof)

    def value(self, quantity: str, row: int | None = None) -> Any:
        """The answer to one step. "rd" and "ratios" have one for each neighbor, or else None."""
        if quantity == "neighbors":
            return set(self.pairs.row.tolist())
        if row is None:
            return float(getattr(self, quantity))
        values = (self.pairs.rd if quantity == "rd" else self.pairs.ratio)[self.pairs.row == row]
        return float(values[0]) if len(values) else None


class _OneNeighborhood(Neighborhoods):
    """All that the formulas ask of N. The mean divides by `count`, if that is given."""

    def __init__(self, count: int | None) -> None:
        self.count = count

    def mean(self, per_pair: Floats) -> Floats:
        return np.array([per_pair.sum() / (self.count or len(per_pair))])


class Redo:
    """A point and its neighbors, which are all that its score depends on."""

    def __init__(self, point: Point) -> None:
        self.point, self.k, known = point, point.trace.k, point.trace.reference
        self._first_copy = known.first_copy
        self._at = cache(lambda row: Point(known, row))
        rows = np.unique(self._first_copy[point.pairs.row]).tolist()
        self.tied = [p for p in (point, *map(self._at, rows)) if len(p.pairs.row) > self.k]

    def attempt(
        self,
        pairs_of: Callable[[Point], Pairs] = lambda point: point.pairs,
        *,
        everywhere: bool = True,
        lrd_count: int | None = None,
        lof_count: int | None = None,
    ) -> Attempt:
        """Use `pairs_of` and `lrd_count` for every LRD, or else for the point's own alone."""

        def density(pairs: Pairs) -> Floats:
            return formulas.local_reachability_density(_OneNeighborhood(lrd_count), pairs.rd)

        pairs = pairs_of(self.point)
        lrd, theirs = density(pairs), pairs.lrd
        if everywhere:
            rows, back = np.unique(self._first_copy[pairs.row], return_inverse=True)
            theirs = np.concatenate([density(pairs_of(self._at(r))) for r in rows.tolist()])[back]
        ratio = formulas.density_ratio(theirs, lrd)
        lof = formulas.local_outlier_factor(_OneNeighborhood(lof_count), ratio)
        used = pairs._replace(ratio=ratio)
        return Attempt(self.point.k_distance, used, lrd[0], lof[0], everywhere)

    def tie_breaks(self) -> Iterator[Attempt]:
        """Every way to drop tied neighbors. Of too many, those in which early or late rows win."""
        if prod(map(self._count_ways, self.tied)) > MOST_TIE_BREAKS:
            for late, everywhere in product((False, True), (True, False)):
                kept = {point: self._keep_in_order(point, late) for point in self.tied}
                yield self.attempt(_keeping(kept), everywhere=everywhere)
            return
        for ways in product(*map(self._ways, self.tied)):
            if not all(way.all() for way in ways):
                attempt = self.attempt(_keeping(dict(zip(self.tied, ways, strict=True))))
                yield attempt._replace(is_typical=all(way.sum() == self.k for way in ways))

    def _count_ways(self, point: Point) -> int:
        edge, extra = int(at_the_edge(point).sum()), len(point.pairs.row) - self.k
        return sum(comb(edge, dropped) for dropped in range(min(extra, MOST_TIE_BREAKS) + 1))

    def _ways(self, point: Point) -> Iterator[Bools]:
        """Which pairs are kept: first exactly k, and last all of them."""
        ranks = np.arange(len(point.pairs.row))
        for count in range(len(ranks) - self.k, -1, -1):
            for dropped in combinations(ranks[at_the_edge(point)][::-1], count):
                yield ~np.isin(ranks, dropped)

    def _keep_in_order(self, point: Point, late: bool) -> Bools:
        rows = point.pairs.row
        return np.lexsort((-rows if late else rows, at_the_edge(point))).argsort() < self.k


def at_the_edge(point: Point) -> Bools:
    """The neighbors that tie for the last place."""
    distance = point.pairs.distance
    return distance >= float(distance[point.trace.k - 1]) * (1 - 1e-6)


def _keeping(kept: dict[Point, Bools]) -> Callable[[Point], Pairs]:
    return lambda p: Pairs._make(x[kept[p]] for x in p.pairs) if p in kept else p.pairs
