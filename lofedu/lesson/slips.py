"""The slips that learners make, and what each gives on the learner's own data."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from lofedu.data.errors import InputError
from lofedu.lesson.attempts import Attempt, Redo
from lofedu.lof.pairs import Pairs
from lofedu.lof.points import Point
from lofedu.lof.traces import trace
from lofedu.metrics import POWERS, Metric, as_metric

CLEARLY_WRONG = 0.055  # more than `check` ever allows for rounding
CLEARLY_ANOTHER = 0.012  # more than `check` allows between an answer and a slip


class Slip(NamedTuple):
    name: str
    summary: str
    hint: str  # it must not give the answer away
    attempts: Callable[[Redo], Iterable[Attempt]]
    needs: str = ""  # the answer without which it looks like another slip


def _other_reach(redo: Redo, field: str) -> Iterator[Attempt]:
    def pairs_of(point: Point) -> Pairs:
        return point.pairs._replace(rd=getattr(point.pairs, field))

    yield redo.attempt(pairs_of)
    yield redo.attempt(pairs_of, everywhere=False)


def _inverted_ratio(redo: Redo) -> Iterator[Attempt]:
    """Each ratio is upside down, or only their mean."""
    point = redo.point
    inverted = point.pairs._replace(ratio=1 / point.pairs.ratio)
    yield Attempt(point.k_distance, inverted, point.lrd, inverted.ratio.mean())
    yield Attempt.of(point)._replace(lof=1 / point.lof, is_typical=False)


def _missing_reciprocal(redo: Redo) -> Iterator[Attempt]:
    """With mean RDs in place of densities, the ratios come out upside down."""
    yield next(_inverted_ratio(redo))._replace(lrd=1 / redo.point.lrd)


def _self_as_neighbor(redo: Redo) -> Iterator[Attempt]:
    """A point is one of its own k, or it only counts towards k, or it joins the k others."""

    def with_itself(a: Point) -> Pairs:
        itself = a.row, 0, a.k_distance, a.k_distance, a.k_distance, a.lrd, 1
        return Pairs._make(map(np.append, a.pairs, itself))

    point = redo.point
    if point.trace.scored_against is not None:
        return
    if redo.k > 1:
        fewer = _traced_again(point, redo.k - 1, point.trace.metric)
        yield Redo(fewer).attempt(with_itself)
        yield Attempt.of(fewer)._replace(is_typical=False)
    else:
        yield Attempt(0, Pairs._make(x[-1:] for x in with_itself(point)), np.inf, np.nan)
    yield redo.attempt(with_itself)._replace(is_typical=False)


def _wrong_count(redo: Redo, count: int) -> Iterator[Attempt]:
    """Dividing by `count` in place of the size of N: in both means, or in one of them."""
    yield redo.attempt(lrd_count=count, lof_count=count)
    yield redo.attempt(lof_count=count, everywhere=False)
    yield redo.attempt(lrd_count=count)._replace(is_typical=False)


def _wrong_metric(redo: Redo) -> Iterator[Attempt]:
    own = redo.point.trace.metric
    for metric in POWERS if own.has_coordinates else ():
        if as_metric(metric) != own:
            yield Attempt.of(_traced_again(redo.point, redo.k, as_metric(metric)))


def _traced_again(point: Point, k: int, metric: Metric) -> Point:
    own = point.trace
    other = trace(own.reference.table, k, metric, own.scale)
    return Point(other if own.scored_against is None else other.score_new(own.table), point.row)


SLIPS = (
    Slip(
        "reversed_rd",
        "RD taken in the wrong direction",
        "Whose k-dist stands inside the max? It belongs to the point being reached.",
        partial(_other_reach, field="rd_reverse"),
    ),
    Slip(
        "plain_distance",
        "plain distances in place of RD",
        "Compare each distance with that neighbor's k-dist before you average.",
        partial(_other_reach, field="distance"),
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
        Redo.tie_breaks,
    ),
    Slip(
        "sum_for_mean",
        "a sum in place of a mean",
        "Both LRD and LOF rest on means. Did you divide by the number of neighbors?",
        partial(_wrong_count, count=1),
    ),
    Slip(
        "divided_by_k",
        "a division by k despite a tie",
        "A tie makes a neighborhood larger than k. Count its members before you divide.",
        lambda redo: _wrong_count(redo, redo.k) if redo.tied else (),
    ),
    Slip(
        "missing_reciprocal",
        "the mean RD given as the LRD",
        "A long reach means a low density. What is left to do after taking the mean?",
        _missing_reciprocal,
        needs="lrd",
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
        lambda redo: [Attempt.of(redo.point)._replace(lof=-redo.point.lof)],
    ),
)
BY_NAME = {slip.name: slip for slip in SLIPS}


def attempts(point: Point, names: Iterable[str] = BY_NAME) -> Iterator[tuple[Slip, Attempt]]:
    """Each way in which these slips can be made on this point."""
    redo = Redo(point)
    for slip in map(BY_NAME.__getitem__, names):
        made: list[Attempt] = []
        # Plain distances in a pile divide by 0, and another metric may refuse these rows.
        with np.errstate(all="ignore"), suppress(InputError):
            made += slip.attempts(redo)
        yield from ((slip, attempt) for attempt in made)


def wrong_answers(point: Point, names: Iterable[str] = BY_NAME) -> dict[str, list[float]]:
    """The LOF that each slip gives when it is made throughout. A dropped tie gives several."""
    answers: dict[str, list[float]] = {}
    for slip, attempt in attempts(point, names):
        if attempt.is_typical and not slip.needs:
            answers.setdefault(slip.name, []).append(float(attempt.lof))
    return answers


def confusions(point: Point, names: Iterable[str] = BY_NAME) -> list[tuple[str, str]]:
    """Those of these slips whose LOF could pass for the "right" one, or for another slip's."""
    answers = [(name, lof) for name, lofs in wrong_answers(point, names).items() for lof in lofs]
    others = [(s.name, a.lof, CLEARLY_ANOTHER) for s, a in attempts(point) if not s.needs]
    found = (
        (name, other)
        for name, lof in answers
        for other, value, margin in [("right", point.lof, CLEARLY_WRONG), *others]
        if other != name and abs(lof - value) <= margin * abs(value) < np.inf
    )
    return list(dict.fromkeys(found))
