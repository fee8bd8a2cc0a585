"""The Local Outlier Factor (Breunig, Kriegel, Ng and Sander, SIGMOD 2000).

A is the point being scored and B is one of its neighbors. N holds the neighborhood N(A) of
every A: all other rows within k-dist(A), so more than k rows when distances tie.

Each function handles all points at once. An array has one value per point A, or one value per
pair (A, B); `N.mean` averages the second kind over each neighborhood.
"""

from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lof.neighborhoods import Neighborhoods


def k_distance(N: Neighborhoods) -> Floats:
    """k-dist(A) = the distance from A to its k-th nearest other row.

    In a pile of m > k identical rows that is 0, which would make the density infinite. There
    lofedu's own rule takes gap · √(k / m), where gap is the distance to the nearest different row.
    """
    kth, m = N.kth_distance(N.k), N.size + 1
    return np.where(kth > 0, kth, N.gap * np.sqrt(N.k / m))


def reachability_distance(k_distance_of_b: Floats, distance: Floats) -> Floats:
    """RD(A, B) = max(k-dist(B), dist(A, B)). The k-dist is that of B, the one being reached."""
    return np.maximum(k_distance_of_b, distance)


def local_reachability_density(N: Neighborhoods, rd: Floats) -> Floats:
    """LRD(A) = 1 / the mean of RD(A, B) over N(A)."""
    return 1 / N.mean(rd)


def density_ratio(lrd_of_b: Floats, lrd_of_a: Floats) -> Floats:
    """ratio = LRD(B) / LRD(A): how many times denser it is around B than around A."""
    return lrd_of_b / lrd_of_a


def local_outlier_factor(N: Neighborhoods, ratio: Floats) -> Floats:
    """LOF(A) = the mean of the ratios over N(A)."""
    return N.mean(ratio)


class Record(NamedTuple):
    """Every value on the way to the scores."""

    k_distance: Floats  # per point
    rd: Floats  # per pair: RD(A, B)
    lrd: Floats  # per point
    ratio: Floats  # per pair
    lof: Floats  # per point


def calculate(N: Neighborhoods, known: Record | None = None) -> Record:
    """Apply the formulas in order. For new points, the neighbors' values are already `known`."""
    k_dist = k_distance(N)
    rd = reachability_distance(N.at_neighbor(known.k_distance if known else k_dist), N.distance)
    lrd = local_reachability_density(N, rd)
    ratio = density_ratio(N.at_neighbor(known.lrd if known else lrd), N.at_point(lrd))
    lof = local_outlier_factor(N, ratio)
    return Record(k_dist, rd, lrd, ratio, lof)


def reverse_reachability_distance(k_distance_of_a: Floats, distance: Floats) -> Floats:
    """RD(B, A) = max(k-dist(A), dist(A, B)): the direction that LRD does not use.

    B lies within k-dist(A), so this is always k-dist(A) and tells nothing about B.
    """
    return reachability_distance(k_distance_of_a, distance)
