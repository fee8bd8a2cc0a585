"""Mark a learner's answers and, where one is wrong, name the slip that explains it."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import inf, isclose
from typing import Any, NamedTuple

from lofedu.data.errors import InputError
from lofedu.lesson.slips import SLIPS, Outcome, Slip, is_at_the_edge, outcomes_of
from lofedu.lof.points import Point

CARRIED_ROUNDING = 0.02  # two-digit steps by hand leave a result about this far off
SLIP_ROUNDING = 0.01  # narrower, so that a stray number seldom passes for a slip
COARSEST_ROUNDING = 0.05


class Mark(NamedTuple):
    quantity: str  # k_distance, neighbors, lrd or lof
    correct: bool
    slips: tuple[Slip, ...] = ()
    is_blank: bool = False


@dataclass(frozen=True, repr=False)
class Feedback:
    point: Point
    marks: tuple[Mark, ...]  # in the order of the calculation

    @property
    def correct(self) -> bool:
        return all(mark.correct for mark in self.marks)

    @property
    def mistakes(self) -> tuple[str, ...]:
        """Every slip that explains the earliest answer which some slip explains."""
        return next((tuple(s.name for s in mark.slips) for mark in self.marks if mark.slips), ())

    @property
    def mistake(self) -> str | None:
        return self.mistakes[0] if self.mistakes else None

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        from lofedu.lesson import feedback
        from lofedu.render import text

        return text.render(feedback.of_answers(self))

    def _repr_html_(self) -> str:
        from lofedu.lesson import feedback
        from lofedu.render import html

        return html.body(feedback.of_answers(self))


def check(
    point: Point, *, k_distance: Any = None, neighbors: Any = None, lrd: Any = None, lof: Any = None
) -> Feedback:
    """Mark the given answers for one point. A number may be text such as "7/8"; ... is a blank."""
    if not isinstance(point, Point):
        raise InputError("check marks the answers for one point. Give it t.point(label).")
    answers = {"k_distance": k_distance, "neighbors": neighbors, "lrd": lrd, "lof": lof}
    marker = _Marker(point)
    marks = tuple(marker.mark(name, given) for name, given in answers.items() if given is not None)
    if not marks:
        raise InputError("There is nothing to check. Give k_distance=, neighbors=, lrd= or lof=.")
    return Feedback(point, marks)


class _Marker:
    def __init__(self, point: Point) -> None:
        self.point = point
        self._outcomes = cache(lambda slip: outcomes_of(slip, point))

    def mark(self, quantity: str, given: Any) -> Mark:
        if given is ...:
            return Mark(quantity, False, is_blank=True)
        if quantity == "neighbors":
            return self._mark_neighbors(_labels(given, self.point))
        return self._mark_number(quantity, _Number.read(given, quantity))

    def _results(self, slip: Slip, quantity: str) -> list[Any]:
        outcomes: list[Outcome] = self._outcomes(slip)
        return [result for outcome in outcomes for result in getattr(outcome, quantity)]

    def _mark_number(self, quantity: str, answer: "_Number") -> Mark:
        """The answer goes to whichever lies nearer: the right value or that of a slip."""
        right = getattr(self.point, quantity)
        if answer.matches(right, 1e-9) and answer.miss(right) <= SLIP_ROUNDING * right:
            return Mark(quantity, True)
        is_near = answer.matches(right, CARRIED_ROUNDING)
        to_beat = answer.miss(right) * (1 - 1e-6) if is_near else inf
        rivals = [
            (slip, result)
            for slip in SLIPS
            for result in self._results(slip, quantity)
            if answer.miss(result) < to_beat and not isclose(result, right)
        ]
        exact = answer._replace(rounding=0)
        for number, tolerance in ((exact, 1e-9), (answer, 0), (answer, SLIP_ROUNDING)):
            if slips := [slip for slip, result in rivals if number.matches(result, tolerance)]:
                return Mark(quantity, False, tuple(dict.fromkeys(slips)))
        return Mark(quantity, is_near)

    def _mark_neighbors(self, answer: set[Hashable]) -> Mark:
        right = {neighbor.label for neighbor in self.point.neighbors}
        if answer == right:
            return Mark("neighbors", True)
        distances = self.point.pairs.distance
        at_edge = is_at_the_edge(distances, distances[self.point.trace.k - 1])
        inner = {n.label for n, edge in zip(self.point.neighbors, at_edge, strict=True) if not edge}
        is_trimmed = inner <= answer < right and len(answer) >= self.point.trace.k
        is_own = self.point.trace.scored_against is None and self.point.label in answer
        plain = {"dropped_tie": is_trimmed, "self_as_neighbor": is_own}
        slips = (s for s in SLIPS if plain.get(s.name) or answer in self._results(s, "neighbors"))
        return Mark("neighbors", False, tuple(slips))


class _Number(NamedTuple):
    value: float
    rounding: float  # half a unit of the last digit written; 0 for a fraction

    @classmethod
    def read(cls, given: Any, quantity: str) -> "_Number":
        written = str(given).replace(",", ".").replace("−", "-").replace(" ", "")
        try:
            value = float(Fraction(written))
        except (ValueError, ZeroDivisionError, OverflowError):
            raise InputError(
                f"{quantity}={given!r} is not a number. Write it as 0.875 or '7/8'."
            ) from None
        if "/" in written:
            return cls(value, 0)
        last_digit = int(Decimal(written).as_tuple().exponent)
        if abs(value) < 100:
            last_digit = min(last_digit, -1)  # 2 means 2.0, while 103 may be rounded
        return cls(value, 0.5 * 10.0**last_digit)

    def miss(self, value: float) -> float:
        return abs(self.value - value)

    def matches(self, value: float, tolerance: float) -> bool:
        rounding = min(self.rounding, COARSEST_ROUNDING * abs(value))
        return self.miss(value) <= max(rounding, tolerance * abs(value)) + 1e-12 * abs(self.value)


def _labels(given: Any, point: Point) -> set[Hashable]:
    """From a collection, a single label, or text such as "A, C" or "AC"."""
    table = point.trace.reference.table
    by_text = {form(str(label)): label for form in (str.lower, str) for label in table.labels}
    if isinstance(given, str) and given not in by_text:
        words = re.findall(r"[^\s,;{}]+", given)
        given = words if len(words) > 1 else list("".join(words))
    elif isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    return {table.labels[table.row_of(by_text.get(label, label))] for label in given}
