"""The values of a Trace for each row and neighbor, with piles unfolded into their rows."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints, runs
from lofedu.lof.formulas import reverse_reachability_distance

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
    N, known = trace.neighborhoods, trace.reference
    points = rows if trace.grouped is None else trace.grouped.of_row[rows]
    limits.check_unfolded_pairs(N.size[points].sum())
    pair = runs(N.first[points], N.width[points])
    a, b = rows.repeat(N.width[points]), N.neighbor[pair]
    if known.grouped is not None:  # there, one recorded B stands for all rows identical to it
        copies = known.grouped.copies[b]
        a, b, pair = a.repeat(copies), known.grouped.rows_at(b), pair.repeat(copies)
    order = np.lexsort((b, N.distance[pair], a))
    if known is trace:
        order = order[a[order] != b[order]]
    a, b, pair = a[order], b[order], pair[order]
    distance, rd, ratio = N.distance[pair], trace.record.rd[pair], trace.record.ratio[pair]
    rd_reverse = reverse_reachability_distance(trace.k_distance[a], distance)
    return a, Pairs(b, distance, known.k_distance[b], rd, rd_reverse, known.lrd[b], ratio)
