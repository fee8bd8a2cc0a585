"""A point's neighbors for drawing: identical rows are one mark that carries their number."""

from typing import NamedTuple

import numpy as np

from lofedu.lof.pairs import Pairs
from lofedu.lof.points import Point
from lofedu.plot.style import shown


class Around(NamedTuple):
    pairs: Pairs  # one entry per site, nearest first
    copies: list[int]
    names: list[str]


def around(point: Point) -> Around:
    known = point.trace.reference
    site = known.first_copy[point.pairs.row]
    _, first, copies = np.unique(site, return_index=True, return_counts=True)
    copies, first = copies[first.argsort()].tolist(), np.sort(first)
    pairs = Pairs._make(values[first] for values in point.pairs)
    names = [
        shown(known.labels[row]) + (f" and {count - 1:,} more" if count > 1 else "")
        for row, count in zip(pairs.row.tolist(), copies, strict=True)
    ]
    return Around(pairs, copies, names)
