"""Score a few rows of a large table again, from only the rows that bear on them.

LOF(A) needs the LRD of A's neighbors, which needs the k-dist of their neighbors. So a score
depends on three rings of rows around A, and on no other row.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lofedu import search
from lofedu.data.arrays import Floats, Ints
from lofedu.data.table import Table
from lofedu.lof import rounding
from lofedu.lof.formulas import calculate
from lofedu.lof.neighborhoods import Neighborhoods
from lofedu.lof.space import Space
from lofedu.scores.sweeps import narrowing


def ring(space: Space, k: int, centers: Floats) -> Ints:
    """The k sites nearest to each point, however many rows they hold. A site finds itself first."""
    index, margin = space.index.ungrouped(), partial(rounding.margin, metric=space.metric)
    near = search.candidates(index, min(k, len(space.points)), centers, None, margin)
    hides_the_gap = near.length[near.width.cumsum() - 1].min() == 0
    return np.arange(len(space.points)) if hides_the_gap else np.unique(near.site)


def scores_nearby(
    space: Space, new: Table | None, rows: Sequence[int], ks: Sequence[int]
) -> Floats:
    """(len(ks), len(rows)), as in a sweep. The rows are those of `new`, or else of the space."""
    own = space.index.sites.of_row[rows] if new is None else None
    centers = space.points[own] if new is None else space.place(new.take(rows))
    sites = ring(space, max(ks) + 1, centers)
    sites = np.union1d(sites, ring(space, max(ks) + 1, space.points[sites]))
    of_centers = narrowing(space, max(ks), centers, own)
    of_rings = narrowing(space, max(ks), space.points[sites], sites)
    place = np.zeros(len(space.points), dtype=np.intp)  # the third ring's own values go unread
    place[sites] = np.arange(len(sites))

    def renumbered(N: Neighborhoods) -> Neighborhoods:
        return replace(N, neighbor=place[N.neighbor])

    return np.array(
        [calculate(renumbered(of_centers(k)), calculate(renumbered(of_rings(k)))).lof for k in ks]
    )
