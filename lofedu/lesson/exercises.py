"""Seeded pen-and-paper exercises in which every main slip gives an answer of its own."""

from collections.abc import Collection
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from lofedu.data.errors import InputError
from lofedu.lesson import slips
from lofedu.lesson.attempts import Attempt, at_the_edge
from lofedu.lesson.slips import Slip
from lofedu.lof.points import Point
from lofedu.lof.traces import trace
from lofedu.metrics import POWERS
from lofedu.scores.verdict import DEFAULT_CUTOFF, is_above

MAIN_SLIPS = ("reversed_rd", "plain_distance", "inverted_ratio", "self_as_neighbor")
TIE_SLIPS = ("dropped_tie", "divided_by_k")
FEWEST_POINTS, MOST_POINTS, MOST_VARIANTS = 4, 10, 500
LARGEST_SIDE = 20
DRAWS = 30_000


@dataclass(frozen=True)
class Exercise:
    variant: int
    seed: int
    focus: Point  # the point whose LOF is asked for; its trace holds the others
    wrong_answers: list[tuple[Slip, Attempt]]  # one for each slip, and for each way to drop the tie


def make_exercises(
    variants: int = 1,
    points: int = 5,
    k: int = 2,
    metric: str = "manhattan",
    ties: bool = False,
    seed: int = 0,
) -> list[Exercise]:
    """No two have the same answer, and a variant does not depend on those after it."""
    _check_range("variants", variants, 1, MOST_VARIANTS)
    exercises: list[Exercise] = []
    for variant in range(1, variants + 1):
        decimals = 2 if variant <= 50 else 3  # a large class needs the finer difference
        taken = {round(exercise.focus.lof, decimals) for exercise in exercises}
        exercises.append(make_exercise(variant, points, k, metric, ties, seed, taken, decimals))
    return exercises


def make_exercise(
    variant: int,
    points: int = 5,
    k: int = 2,
    metric: str = "manhattan",
    ties: bool = False,
    seed: int = 0,
    taken: Collection[float] = (),
    decimals: int = 2,
) -> Exercise:
    """Draw points on squared paper until they make a good exercise whose LOF is not `taken`."""
    _check_settings(points, k, metric, seed)
    rng, names = np.random.default_rng([seed, variant]), MAIN_SLIPS + TIE_SLIPS * ties
    for draw in range(DRAWS):
        # More room gives more answers to choose from.
        side = min(points + 4 + len(taken) // 20 + draw // 300, LARGEST_SIDE)
        cells = np.column_stack(np.divmod(rng.choice(side**2, points, replace=False), side))
        t = trace(cells, k, metric, labels=ascii_uppercase[:points])
        focus = Point(t, int(t.lof.argmax()))
        # An outlier makes the best question, but a large k may leave none.
        stands_out = is_above(focus.lof, DEFAULT_CUTOFF) or draw > DRAWS // 10
        is_fit = stands_out and (_has_one_tie(focus) if ties else t.neighbor_count.max() == k)
        if (
            is_fit
            and round(focus.lof, decimals) not in taken
            and not slips.confusions(focus, names)
        ):
            wrong = [(slip, a) for slip, a in slips.attempts(focus, names) if a.is_typical]
            return Exercise(variant, seed, focus, wrong)
    raise InputError(
        f"No exercise was found for variant {variant} in which every slip gives an answer of its "
        f"own. Choose a lower k than {k}, more points than {points}, or fewer variants."
    )


def _has_one_tie(focus: Point) -> bool:
    """Just two points tie for its last place, and none of its neighbors has a tie."""
    k, count = focus.trace.k, focus.trace.neighbor_count
    if count[focus.row] != k + 1:
        return False
    return bool(at_the_edge(focus).sum() == 2 and count[focus.pairs.row].max() == k)


def _check_settings(points: int, k: int, metric: str, seed: int) -> None:
    _check_range("points", points, FEWEST_POINTS, MOST_POINTS)
    _check_range("seed", seed, 0, 2**32)
    why = " With k = 1, RD equals the plain distance, and with k = points - 1 no score stands out."
    _check_range("k", k, 2, points - 2, why)
    if metric not in POWERS:
        raise InputError(f"A worksheet cannot use the metric {metric!r}. Use {', '.join(POWERS)}.")


def _check_range(name: str, value: int, low: int, high: int, why: str = "") -> None:
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low} to {high:,}, not {value}.{why}")
