"""The slips that learners make, and what each gives on the learner's own data.

A slip feeds the one set of formulas something wrong: other reaches, neighborhoods or counts.
"""

from collections.abc import Callable, Hashable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.lof import formulas, traces
from lofedu.lof.neighborhoods import Neighborhoods, find_neighborhoods
from lofedu.lof.points import Point
from lofedu.lof.rounding import TIE
from lofedu.lof.traces import Trace
from lofedu.metrics import POWERS

MOST_TIE_BREAKS = 12  # with more outcomes than this, almost any number would match one


@dataclass(frozen=True)
class Outcome:
    """The answers that one way of making a slip can lead to. The most typical comes first."""

    k_distance: list[float] = field(default_factory=list)
    neighbors: list[set[Hashable]] = field(default_factory=list)
    lrd: list[float] = field(default_factory=list)
    lof: list[float] = field(default_factory=list)


class Slip(NamedTuple):
    name: str
    summary: str
    hint: str  # it must not give the answer away
    outcomes: Callable[[Point], Iterator[Outcome]]


Reach = tuple[Neighborhoods, Floats]  # neighborhoods, and the RD of each pair


def _carried_through(point: Point, reach: Callable[[Trace], Reach]) -> Outcome:
    """LRD and LOF from wrong reaches, used for every point or only for this one."""
    trace, site = point.trace, point.trace.sites.of_row[point.row]
    N, rd = reach(trace)
    lrd = formulas.local_reachability_density(N, rd)
    is_new = trace.scored_against is not None
    everywhere = formulas.local_reachability_density(*reach(trace.reference)) if is_new else lrd
    ratios = (
        formulas.density_ratio(N.at_neighbor(others), N.at_point(lrd))
        for others in (everywhere, trace.reference.record.lrd)
    )
    return Outcome(lrd=[lrd[site]], lof=[formulas.local_outlier_factor(N, r)[site] for r in ratios])


def reversed_reach(trace: Trace) -> Reach:
    """RD(B, A) in place of RD(A, B), for each pair."""
    N, own = trace.neighborhoods, trace.record.k_distance
    return N, formulas.reverse_reachability_distance(N.at_point(own), N.distance)


def _reversed_rd(point: Point) -> Iterator[Outcome]:
    yield _carried_through(point, reversed_reach)


def _plain_distance(point: Point) -> Iterator[Outcome]:
    yield _carried_through(point, lambda t: (t.neighborhoods, t.neighborhoods.distance))


def _inverted_ratio(point: Point) -> Iterator[Outcome]:
    N, record = point.trace.neighborhoods, point.trace.record
    inverted = point.trace.per_row(formulas.local_outlier_factor(N, 1 / record.ratio))
    yield Outcome(lof=[inverted[point.row], 1 / point.lof])


def _self_as_neighbor(point: Point) -> Iterator[Outcome]:
    """Looked up like a new point, a row finds itself: as one of the k, or besides them."""
    trace = point.trace
    if trace.scored_against is not None:
        return
    site = trace.sites.of_row[point.row]
    for k in (trace.k, trace.k + 1):
        N = find_neighborhoods(trace.space, k, trace.space.points)
        record, rows = formulas.calculate(N), trace.sites.rows_at(N.neighbor[N.pairs_of(site)])
        labels = {trace.labels[row] for row in rows.tolist()}
        yield Outcome([N.kth_distance(k)[site]], [labels], [record.lrd[site]], [record.lof[site]])
    if trace.k > 1:  # counted towards k, but then left out of the means
        yield _outcome_of(Point(Trace.of(trace.table, trace.space, trace.k - 1, None), point.row))


def _dropped_tie(point: Point) -> Iterator[Outcome]:
    """The earliest rows win the ties, or the latest, or in a small exercise any."""

    def outcome(preference: Callable[[Ints], Ints]) -> Outcome:
        return _carried_through(point, lambda t: (_exactly_k(t, preference), t.record.rd))

    yield from map(outcome, (np.positive, np.negative))
    if (
        len(point.trace.reference) <= 30
        and point.trace.reference.neighbor_count.max() > point.trace.k
    ):
        drawn = [outcome(partial(_shuffled, seed=seed)) for seed in range(40)]
        if len({round(found.lof[0], 9) for found in drawn}) <= MOST_TIE_BREAKS:
            yield from drawn


def _shuffled(rows: Ints, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(len(rows))


def _exactly_k(trace: Trace, preference: Callable[[Ints], Ints]) -> Neighborhoods:
    """Tied neighbors beyond the k-th keep their place in the arrays, but count as no rows."""
    N = copy(trace.neighborhoods)
    tied = is_at_the_edge(N.distance, N.at_point(N.kth_distance(N.k)))
    rank = preference(N.at_neighbor(_first_rows(trace.reference)))
    order = np.lexsort((rank, tied, N.at_point(np.arange(len(N)))))
    copies = np.ones(len(order), dtype=int) if N.copies is None else N.copies[order]
    before = copies.cumsum() - copies - N.at_point(N.size.cumsum() - N.size)
    N.copies, N.size = np.empty_like(copies), np.full(len(N), N.k)
    N.copies[order] = (N.k - before).clip(0, copies)
    return N


def is_at_the_edge(distance: Floats, k_distance: Floats | float) -> Bools:
    return np.greater_equal(distance, k_distance * (1 - 1000 * TIE))


def _wrong_count(point: Point, count: int) -> Iterator[Outcome]:
    """Dividing by `count` in place of |N|: in both means, or in one of them."""

    def miscounted(N: Neighborhoods) -> Neighborhoods:
        N = copy(N)
        N.size = np.full(len(N), count)
        return N

    both = _carried_through(point, lambda t: (miscounted(t.neighborhoods), t.record.rd))
    factor = len(point.pairs.row) / count
    yield both
    yield Outcome(lof=[point.lof * factor, both.lof[0] / factor])


def _missing_reciprocal(point: Point) -> Iterator[Outcome]:
    yield Outcome(lrd=[1 / point.lrd])


def _wrong_metric(point: Point) -> Iterator[Outcome]:
    trace, known = point.trace, point.trace.reference
    for metric in POWERS if trace.metric.has_coordinates and trace.metric.can_scale else ():
        if metric != trace.metric.name:
            other = traces.trace(known.table, trace.k, metric, trace.scale)
            yield _outcome_of(
                Point(other if known is trace else other.score_new(trace.table), point.row)
            )


def _minus_sign(point: Point) -> Iterator[Outcome]:
    yield Outcome(lof=[-point.lof])


def _outcome_of(point: Point) -> Outcome:
    labels = {neighbor.label for neighbor in point.neighbors}
    return Outcome([point.k_distance], [labels], [point.lrd], [point.lof])


def _first_rows(trace: Trace) -> Ints:
    return np.unique(trace.sites.of_row, return_index=True)[1]


SLIPS = (
    Slip(
        "reversed_rd",
        "RD taken in the wrong direction",
        "Whose k-dist stands inside the max? It belongs to the point being reached.",
        _reversed_rd,
    ),
    Slip(
        "plain_distance",
        "plain distances in place of RD",
        "Compare each distance with that neighbor's k-dist before you average.",
        _plain_distance,
    ),
    Slip(
        "inverted_ratio",
        "the ratio upside down",
        "The sparser a point is, the higher it should score. Whose LRD goes on top?",
        _inverted_ratio,
    ),
    Slip(
        "self_as_neighbor",
        "the point counted as its own neighbor",
        "Only the other points count towards k, and only they enter the means.",
        _self_as_neighbor,
    ),
    Slip(
        "dropped_tie",
        "a tied neighbor dropped",
        "Look for points that lie exactly at a k-dist. Each of them is a neighbor, even beyond k.",
        _dropped_tie,
    ),
    Slip(
        "sum_for_mean",
        "a sum in place of a mean",
        "Both LRD and LOF rest on means. Did you divide by the number of neighbors?",
        lambda point: _wrong_count(point, 1),
    ),
    Slip(
        "divided_by_k",
        "a division by k despite a tie",
        "A tie makes a neighborhood larger than k. Count its members before you divide.",
        lambda point: _wrong_count(point, point.trace.k),
    ),
    Slip(
        "missing_reciprocal",
        "the mean RD given as the LRD",
        "A long reach means a low density. What is left to do after taking the mean?",
        _missing_reciprocal,
    ),
    Slip(
        "wrong_metric",
        "distances from another metric",
        "Check which metric the exercise uses, and measure one distance again.",
        _wrong_metric,
    ),
    Slip(
        "minus_sign",
        "scikit-learn's minus sign",
        "scikit-learn negates its scores, but a ratio of two densities is never negative.",
        _minus_sign,
    ),
)


def outcomes_of(slip: Slip, point: Point) -> list[Outcome]:
    with np.errstate(all="ignore"):  # plain distances in a pile divide by 0
        return list(slip.outcomes(point))
