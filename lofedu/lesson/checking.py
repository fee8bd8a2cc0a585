"""Mark a learner's answers and, where one is wrong, name the slip that explains it."""

from collections.abc import Iterator
from functools import cached_property
from math import isclose, isfinite
from typing import Any, NamedTuple

from lofedu.data.errors import InputError
from lofedu.lesson import feedback, slips, typed
from lofedu.lesson.attempts import Attempt, at_the_edge
from lofedu.lesson.feedback import Feedback, Mark
from lofedu.lesson.notation import DECIMALS, name_of
from lofedu.lesson.slips import Slip
from lofedu.lesson.steps import TOPICS
from lofedu.lof.points import Point

CARRIED_ROUNDING = 0.02  # two-digit steps by hand leave a result about this far off
SLIP_ROUNDING = 0.01  # narrower, so that a stray number seldom passes for a slip
THREE_DIGITS = 0.005  # the most that rounding to three digits can change
COARSEST_ROUNDING = 0.05

NOT_GIVEN: Any = object()


def check(
    point: Point,
    *,
    neighbors: Any = NOT_GIVEN,
    k_distance: Any = NOT_GIVEN,
    rd: Any = NOT_GIVEN,
    lrd: Any = NOT_GIVEN,
    ratios: Any = NOT_GIVEN,
    lof: Any = NOT_GIVEN,
) -> Feedback:
    """Mark your answers to any of the six steps for one point. The result is true if all are right.

    A number may be text, such as "7/8". `rd` and `ratios` take a value for each neighbor that you
    want to check, such as rd={"A": 2} for RD(point, A).
    """
    if not isinstance(point, Point):
        raise InputError("check marks the answers for one point. Give it t.point(label).")
    given = zip(TOPICS, (neighbors, k_distance, rd, lrd, ratios, lof), strict=True)
    names = typed.Names(point.trace.reference.table, name_of(point.label))
    answers = [a for step, x in given if x is not NOT_GIVEN for a in _read(point, names, step, x)]
    if not answers:
        raise InputError(f"There is nothing to check. Give one of {'=, '.join(TOPICS)}=.")
    return Feedback(point, _Marker(point, answers).marks())


class _Answer(NamedTuple):
    quantity: str
    name: str  # as the feedback calls it
    row: int | None  # the neighbor that it is for
    value: Any  # a Number or a set of rows; None if `problem` says why there is none
    problem: str = ""

    def miss(self, attempt: Attempt) -> float:
        return float(abs(self.value.value - attempt.value(self.quantity, self.row)))

    def fits(self, attempt: Attempt, tolerance: float, *, rounded: bool = True) -> bool:
        """Whether this is the attempt's value, within the tolerance or as the learner rounded."""
        value = attempt.value(self.quantity, self.row)
        if self.quantity == "neighbors" or value is None or not isfinite(value):
            return bool(value == self.value)
        rounding = min(self.value.rounding, COARSEST_ROUNDING * abs(value)) if rounded else 0
        return bool(self.miss(attempt) <= max(rounding, tolerance * abs(value)) + 1e-9 * abs(value))


def _read(
    point: Point, names: typed.Names, quantity: str, given: Any, row: int | None = None
) -> Iterator[_Answer]:
    n = "n" if row is None else name_of(point.trace.reference.labels[row])
    forms = {"rd": "RD({A}, {n})", "ratios": "LRD({n}) / LRD({A})"}
    name = forms.get(quantity, TOPICS[quantity].left).format(A=DECIMALS.own_name(point), n=n)
    try:
        if typed.is_blank(given):
            blank = feedback.NONE if given is None else feedback.BLANK
            yield _Answer(quantity, name, row, None, blank.format(name=name))
        elif quantity in forms and row is None:
            for neighbor, value in names.values(given):
                yield from _read(point, names, quantity, value, neighbor)
        else:
            read = names.rows if quantity == "neighbors" else typed.number
            yield _Answer(quantity, name, row, read(given))
    except typed.Unreadable as problem:
        sentence = feedback.UNREADABLE.format(name=name, help=problem)
        yield _Answer(quantity, name, row, None, sentence)


class _Marker:
    def __init__(self, point: Point, answers: list[_Answer]) -> None:
        self.point, self.right, self.answers = point, Attempt.of(point), answers
        self.readable = [answer for answer in answers if not answer.problem]

    def marks(self) -> tuple[Mark, ...]:
        marks: list[Mark] = []
        for answer in self.answers:
            marks.append(self._mark(answer, marks))
        return tuple(marks)

    def _mark(self, answer: _Answer, earlier: list[Mark]) -> Mark:
        quantity, name = answer.quantity, answer.name
        if answer.problem:
            return Mark(quantity, False, (answer.problem,))
        is_near = answer.fits(self.right, CARRIED_ROUNDING)
        found = () if self._is_surely_right(answer) else self._slips(answer, is_near)
        if found:
            sentences = feedback.on_slips(name, found, earlier)
            sentences += (feedback.TELL_APART,) * (len(found) > 1 and len(self.readable) == 1)
            return Mark(quantity, False, sentences + (feedback.MORE_DIGITS,) * is_near, found)
        if is_near:
            return Mark(quantity, True, (feedback.RIGHT.format(name=name),))
        is_needed = self.right.value(quantity, answer.row) is not None
        words = feedback.NO_SLIP if is_needed else feedback.NO_NEIGHBOR
        return Mark(quantity, False, (words.format(name=name, help=feedback.NEXT_TRY[quantity]),))

    def _is_surely_right(self, answer: _Answer) -> bool:
        """It is the right value, rounded; and if coarsely so, it is not exactly a slip's value."""
        if not answer.fits(self.right, 0):
            return False
        if answer.fits(self.right, THREE_DIGITS, rounded=False):
            return True
        is_a_slips = any(answer.fits(a, 0, rounded=False) for _, a, _ in self._attempts)
        return answer.fits(self.right, SLIP_ROUNDING, rounded=False) and not is_a_slips

    @cached_property
    def _attempts(self) -> list[tuple[Slip, Attempt, int]]:
        """Each attempt, with the number of the learner's answers that it does not give."""
        given = {"", *(answer.quantity for answer in self.readable)}
        return [
            (slip, attempt, sum(not a.fits(attempt, CARRIED_ROUNDING) for a in self.readable))
            for slip, attempt in slips.attempts(self.point)
            if slip.needs in given
        ]

    def _slips(self, answer: _Answer, is_near: bool) -> tuple[Slip, ...]:
        """The slips that give this answer and the most of the others, and then most exactly."""
        matches = [
            ((misfits, not answer.fits(a, 0, rounded=False), not answer.fits(a, 0)), slip)
            for slip, a, misfits in self._attempts
            if answer.fits(a, SLIP_ROUNDING)
            and (not is_near or (not misfits and self._is_nearer(answer, a)))
        ]
        if not matches:
            return self._plain_to_see(answer.value) if answer.quantity == "neighbors" else ()
        best = min(rank for rank, _ in matches)
        return tuple(dict.fromkeys(slip for rank, slip in matches if rank == best))

    def _is_nearer(self, answer: _Answer, attempt: Attempt) -> bool:
        """Whether an answer that is nearly right lies nearer still to this attempt."""
        miss, right_miss = answer.miss(attempt), answer.miss(self.right)
        return miss < right_miss and not isclose(miss, right_miss, rel_tol=1e-6)

    def _plain_to_see(self, rows: set[int]) -> tuple[Slip, ...]:
        """Slips that show in a set of neighbors, however else it came about."""
        point, right = self.point, self.right.value("neighbors")
        inner = set(point.pairs.row[~at_the_edge(point)].tolist())
        if inner <= rows < right and len(right) > point.trace.k:
            return (slips.BY_NAME["dropped_tie"],)
        is_own = point.trace.scored_against is None and point.row in rows
        return (slips.BY_NAME["self_as_neighbor"],) * is_own
