"""The Connectivity-based Outlier Factor, which measures a neighborhood by a chain through it."""

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.extensions.inputs import require_trace
from lofedu.lof import rounding
from lofedu.lof.traces import Trace
from lofedu.scores.distances import distance_between

BLOCK = 8_000_000  # about the most numbers to hold at once


def cof(trace: Trace) -> Floats:
    """COF(A) = the chaining distance of A / the mean of its neighbors' (Tang et al., 2002).

    LOF measures density in a ball, so a row just off a line or curve looks like those on it.
    COF notices that the others link up in short steps and this row needs a long one.
    """
    require_trace(trace)
    N, own = trace.neighborhoods, chaining_distance(trace)
    known = own if trace.scored_against is None else chaining_distance(trace.reference)
    return trace.per_row(own / N.mean(N.at_neighbor(known)))


def chaining_distance(trace: Trace) -> Floats:
    """Per site. In a pile every link is 0, so there the pile's k-dist stands in."""
    N, result = trace.neighborhoods, trace.record.k_distance.copy()
    columns = len(trace.columns) if trace.metric.has_columns else 1
    for width in np.unique(N.width).tolist():
        sites = np.flatnonzero((N.width == width) & ~N.is_pile)
        step = max(BLOCK // (width**2 * columns), 1)
        for first in range(0, len(sites), step):
            block = sites[first : first + step]
            result[block] = _chain(trace, block, N.first[block, None] + np.arange(width))
    return result


def _chain(trace: Trace, sites: Ints, pairs: Ints) -> Floats:
    """Grow a chain from each A, always by the shortest link to a neighbor that is still outside.

    The result is a weighted mean of the r links: the first weighs r and the last weighs 1. Rows
    that tie for the next link join together, each by a link of that length.
    """
    N, space = trace.neighborhoods, trace.space
    neighbor, link = N.neighbor[pairs], N.distance[pairs]
    outside = np.ones(pairs.shape, dtype=int) if N.copies is None else N.copies[pairs]
    farthest = space.metric.as_length(link[:, -1]) / space.unit
    margin = rounding.margin(space.points[neighbor[:, -1]], farthest, space.metric)
    total = np.zeros(len(sites))
    while outside.any():
        shortest = link.min(axis=1, where=outside > 0, initial=link.max())
        tied = space.distance(space.metric.as_length(shortest) / space.unit + margin)
        a, b = np.nonzero((outside > 0) & (link <= tied[:, None]))
        before = outside.sum(axis=1)
        outside[a, b] = 0
        total += shortest * (_sum_up_to(before) - _sum_up_to(outside.sum(axis=1)))
        onward = distance_between(trace.reference, neighbor[a, b, None], neighbor[a])
        np.minimum.at(link, a, onward)
    return total / _sum_up_to(N.size[sites])


def _sum_up_to(r: Ints) -> Floats:
    """1 + 2 + ... + r"""
    return r * (r + 1.0) / 2
