"""The tie rule: a tie on paper is a tie here, and rounding never makes one that is not there.

A computer stores 0.1 only approximately, so 0.7 - 0.5 and 0.9 - 0.7 differ in their last digit.
That is allowed for column by column, and only where two rows differ.
"""

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.precision import EPS, SMALLEST_POINT, is_whole, largest
from lofedu.metrics import Metric, length

TIE = 1e-9  # results this close, relative to their size, are equal on paper


def is_within(distance: Floats, radius: Floats, slack: Floats | float = 0) -> Bools:
    return distance - slack <= radius * (1 + TIE)


def rounding(a: Floats, b: Floats, metric: Metric) -> Floats:
    """How far rounding may have moved two values of one column. Whole numbers are exact."""
    size = np.maximum(np.abs(a) + np.abs(b), 2 * metric.least_size)
    return np.where(is_whole(a) & is_whole(b), 0, 2 * EPS * size)


def slack(a: Floats, b: Floats, metric: Metric) -> Floats:
    """How far rounding may have moved the distance between two points."""
    allowed = rounding(a, b, metric)
    return length(allowed * (np.abs(a - b) > allowed), metric.p)


def margin(points: Floats, radius: Floats, metric: Metric) -> Floats:
    """No tie lies farther than this beyond each point's radius."""
    size = max(largest(points), metric.least_size) if metric.has_coordinates else 0
    if 12 * EPS * size * len(points.T) <= TIE * radius.min():  # as is usual, the slack is tiny
        return 2 * TIE * radius
    coarseness = 4 * EPS * (np.abs(points) + metric.least_size)
    can_differ = coarseness <= radius[:, None]
    return np.asarray(2 * TIE * radius + 3 * np.einsum("ij,ij->i", coarseness, can_differ))


def merged(points: Floats, columns: Ints, metric: Metric) -> Floats:
    """Values of one column that are the same on paper, as 0.3 and 0.1 + 0.2, become identical."""
    ascending = points.T[columns]
    ascending.sort()
    is_fine = _is_fine(ascending[:, 1:] - ascending[:, :-1], ascending[:, 1:], metric)
    if is_fine.any():
        points = points.copy()
        for column in columns[is_fine.any(axis=1)]:
            points[:, column] = _merged_column(points[:, column], metric)
    return points


def _merged_column(values: Floats, metric: Metric) -> Floats:
    distinct, position = np.unique(values, return_inverse=True)
    is_step = np.diff(distinct) > rounding(distinct[:-1], distinct[1:], metric)
    run = np.r_[0, is_step.cumsum()]
    low, high = distinct[np.r_[True, is_step]][run], distinct[np.r_[is_step, True]][run]
    is_one_value = high - low <= 4 * rounding(low, high, metric)  # and no long, fine ramp
    return np.asarray(np.where(is_one_value, low, distinct)[position])


def matched(points: Floats, known: Floats, metric: Metric) -> Floats:
    """New points, with each value made identical to a known one that is the same on paper.

    known: (columns, rows), each column in ascending order.
    """
    ascending = np.sort(points.T.copy())  # these are far quicker to look up
    steps = np.abs(_nearest(known, ascending) - ascending)
    if not _is_fine(steps, ascending, metric).any():
        return points
    return snapped(points, _nearest(known, points.T).T, metric)


def snapped(points: Floats, others: Floats, metric: Metric) -> Floats:
    """The points, with the others' values wherever those are the same on paper."""
    return np.where(np.abs(others - points) <= rounding(others, points, metric), others, points)


def _nearest(known: Floats, columns: Floats) -> Floats:
    after = np.array(list(map(np.ndarray.searchsorted, known, columns)))
    after = after.clip(1, known.shape[1] - 1) + np.arange(0, known.size, known.shape[1])[:, None]
    below, above = known.take(after - 1), known.take(after)
    return np.asarray(np.where(columns - below < above - columns, below, above))


def _is_fine(steps: Floats, values: Floats, metric: Metric) -> Bools:
    """The steps from these values that are small enough to be rounding, by a quick test."""
    limit = np.abs(values)
    limit *= 5 * EPS
    limit += 5 * EPS * metric.least_size + SMALLEST_POINT
    return np.asarray((steps > 0) & (steps <= limit))
