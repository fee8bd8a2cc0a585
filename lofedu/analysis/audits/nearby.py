"""The scores of a few rows at many k, from only the part of a large table that they depend on."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.table import Table
from lofedu.lof.formulas import calculate
from lofedu.neighbors.finder import Queries
from lofedu.neighbors.index import NeighborIndex
from lofedu.neighbors.neighborhoods import Neighborhoods


class _Part(NeighborIndex):
    """The same index, asked about only some points."""

    def __init__(self, whole: NeighborIndex, asked: Queries) -> None:
        vars(self).update(vars(whole))
        self._asked = asked

    def queries(self, new: Table | None = None) -> Queries:
        return self._asked


def scores_nearby(
    index: NeighborIndex, new: Table | None, rows: Sequence[int], ks: Sequence[int]
) -> Floats:
    """(len(ks), len(rows)), as in a sweep. The rows are those of `new`, or else of the index.

    LOF(A) needs the LRD of A's neighbors, and those need the k-dist of theirs. The formulas run
    on these two rings; the scores that they give for the rings themselves go unread.
    """
    sites, widest = index.queries(), max(ks)
    if new is None:
        centers = sites.part(index.sites.of_row[rows])
    else:
        centers = index.queries(replace(new, values=new.values[rows]))
    of_centers = _Part(index, centers).narrowing(widest)
    inner = np.unique(of_centers(widest).neighbor)
    rings = np.union1d(inner, _Part(index, sites.part(inner)).neighborhoods(widest).neighbor)
    of_rings = _Part(index, sites.part(rings)).narrowing(widest)
    place = np.zeros(len(index.sites), dtype=np.intp)
    place[rings] = np.arange(len(rings))

    def renumbered(N: Neighborhoods) -> Neighborhoods:
        N = copy(N)
        N.neighbor = place[N.neighbor]
        return N

    return np.array(
        [calculate(renumbered(of_centers(k)), calculate(renumbered(of_rings(k)))).lof for k in ks]
    )
