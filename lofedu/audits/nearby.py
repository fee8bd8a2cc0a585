"""The scores of a few rows at many k, from only the part of a large table that they depend on."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.table import Table
from lofedu.lof.formulas import calculate
from lofedu.lof.index import NeighborIndex
from lofedu.lof.neighborhoods import Neighborhoods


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
    of_centers = index.narrowing(widest, centers)
    inner = np.unique(of_centers(widest).neighbor)
    rings = np.union1d(inner, index.neighborhoods(widest, sites.part(inner)).neighbor)
    of_rings = index.narrowing(widest, sites.part(rings))
    place = np.zeros(len(index.sites), dtype=np.intp)
    place[rings] = np.arange(len(rings))

    def renumbered(N: Neighborhoods) -> Neighborhoods:
        N = copy(N)
        N.neighbor = place[N.neighbor]
        return N

    return np.array(
        [calculate(renumbered(of_centers(k)), calculate(renumbered(of_rings(k)))).lof for k in ks]
    )
