"""A shortcut for wide tables, in which checking every column for rounding takes long.

Seen along one line, each point casts a shadow, and two points are at least as far apart as their
shadows. If a column's rounding is a 100,000th of that, it cannot show in any Euclidean length,
because there the squares are added.
"""

from functools import cache

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.data.precision import EPS, column_sizes
from lofedu.metrics import Metric, length

MANY_COLUMNS = 40


class Shadows:
    def __init__(self, points: Floats) -> None:
        shadows = _shadows(points)
        self._order = order = shadows.argsort()
        self._ascending = shadows[order]
        gaps = self._ascending[1:] - self._ascending[:-1]
        same = np.flatnonzero(gaps == 0)
        are_copies = not len(same) or (points[order[same]] == points[order[same + 1]]).all()
        least = gaps[gaps > 0].min(initial=np.inf) if are_copies else 0
        self.columns_to_merge = _coarse_columns(points, least)

    @classmethod
    def of(cls, points: Floats, metric: Metric) -> "Shadows | None":
        return cls(points) if len(points.T) >= MANY_COLUMNS and metric.p == 2 else None

    def twins(self, new: Floats) -> Ints | None:
        """The known point that each new one may repeat. None if all are too far away for that."""
        known, shadows = self._ascending, _shadows(new)
        after = known.searchsorted(shadows).clip(1, len(known) - 1)
        nearest = after - (shadows - known[after - 1] < known[after] - shadows)
        least = np.abs(known[nearest] - shadows).min()
        return self._order[nearest] if len(_coarse_columns(new, least)) else None


def _coarse_columns(points: Floats, least_length: float) -> Ints:
    size = column_sizes(points)
    least_length -= (len(size) + 40) * EPS * float(length(size, 2))  # shadows are rounded too
    return np.flatnonzero(4 * EPS * size * len(size) ** 0.5 >= 1e-5 * least_length)


def _shadows(points: Floats) -> Floats:
    return np.asarray(np.einsum("ij,j->i", points, _line(len(points.T))))


@cache
def _line(columns: int) -> Floats:
    """A direction of length 1 or less. It follows no pattern, so a grid's shadows fall apart."""
    return np.asarray(np.sin(np.arange(1.0, columns + 1) ** 2) / np.sqrt(columns))
