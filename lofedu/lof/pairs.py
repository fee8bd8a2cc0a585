"""The values of a Trace for each row and neighbor, with piles unfolded into their rows."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.lof.formulas import reverse_reachability_distance
from lofedu.search.sites import runs

if TYPE_CHECKING:
    from lofedu.lof.traces import Trace


class Pairs(NamedTuple):
    """The fields of `Neighbor`, as arrays with one value per pair (A, B)."""

    row: Ints
    distance: Floats
    k_distance: Floats
    rd: Floats
    rd_reverse: Floats
    lrd: Floats
    ratio: Floats


def pairs_of_rows(trace: "Trace", rows: Ints) -> tuple[Ints, Pairs]:
    """The row of A and the values for each pair: by A, then nearest B first, then by B's row."""
    N, known, site = trace.neighborhoods, trace.reference, trace.sites.of_row[rows]
    if (total := N.size[site].sum()) > limits.MAX_PAIRS:
        raise InputError(
            f"With its piles unfolded, this trace has {total:,} point-neighbor pairs; the limit "
            f"is {limits.MAX_PAIRS:,}. Use to_frame(), or point(label).neighbors for one row."
        )
    pair = runs(N.first[site], N.width[site])
    copies = known.sites.copies[N.neighbor[pair]]
    a = rows.repeat(N.width[site]).repeat(copies)
    b = known.sites.rows_at(N.neighbor[pair])
    pair = pair.repeat(copies)
    order = np.lexsort((b, N.distance[pair], a))
    if known is trace:
        order = order[a[order] != b[order]]
    a, b, pair = a[order], b[order], pair[order]
    distance, rd, ratio = N.distance[pair], trace.record.rd[pair], trace.record.ratio[pair]
    rd_reverse = reverse_reachability_distance(trace.k_distance[a], distance)
    return a, Pairs(b, distance, known.k_distance[b], rd, rd_reverse, known.lrd[b], ratio)
