"""Seeded pen-and-paper exercises in which the main slips cannot pass for the right answer."""

from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import numpy as np

from lofedu.data.errors import InputError
from lofedu.lesson.slips import SLIPS, Slip, outcomes_of
from lofedu.lof.points import Point
from lofedu.lof.traces import trace
from lofedu.metrics import POWERS
from lofedu.scores.verdict import DEFAULT_CUTOFF, is_above

MAIN_SLIPS = ("reversed_rd", "plain_distance", "inverted_ratio", "self_as_neighbor")
TIE_SLIPS = ("dropped_tie", "divided_by_k")
CLEAR_DIFFERENCE = 0.055  # more than `check` ever allows for rounding
FEWEST_POINTS, MOST_POINTS, MOST_VARIANTS = 4, 10, 500
ATTEMPTS = 20_000


@dataclass(frozen=True)
class Exercise:
    variant: int
    seed: int
    focus: Point  # the point whose LOF is asked for; its trace holds the others
    wrong_answers: dict[Slip, float]


def make_exercises(
    variants: int = 1,
    points: int = 5,
    k: int = 2,
    metric: str = "manhattan",
    ties: bool = False,
    seed: int = 0,
) -> list[Exercise]:
    """Each variant depends only on its number and the other settings."""
    _check_range("variants", variants, 1, MOST_VARIANTS)
    _check_range("points", points, FEWEST_POINTS, MOST_POINTS)
    _check_range("seed", seed, 0, 2**32)
    why = " With k = 1, RD equals the plain distance, and with k = points - 1 no score stands out."
    _check_range("k", k, 2, points - 2, why)
    if metric not in POWERS:
        raise InputError(f"A worksheet cannot use the metric {metric!r}. Use {', '.join(POWERS)}.")
    return [_exercise(variant, points, k, metric, ties, seed) for variant in range(1, variants + 1)]


def _exercise(variant: int, points: int, k: int, metric: str, ties: bool, seed: int) -> Exercise:
    rng, side = np.random.default_rng([seed, variant]), points + 4
    slips = [slip for slip in SLIPS if slip.name in MAIN_SLIPS + TIE_SLIPS * ties]
    for attempt in range(ATTEMPTS):
        cells = np.column_stack(np.divmod(rng.choice(side**2, points, replace=False), side))
        t = trace(cells, k, metric, labels=ascii_uppercase[:points])
        focus = Point(t, int(t.lof.argmax()))
        is_fit = t.neighbor_count[focus.row] > k if ties else t.neighbor_count.max() == k
        # An outlier makes the best question, but a large k may leave none.
        stands_out = is_above(focus.lof, DEFAULT_CUTOFF) or attempt > ATTEMPTS // 10
        if is_fit and stands_out and (wrong := _telling_answers(focus, slips)):
            return Exercise(variant, seed, focus, wrong)
    raise InputError(
        f"No exercise with {points} points, k={k}, {metric} distance and "
        f"{'ties' if ties else 'no ties'} shows every slip. Change k or --points."
    )


def _telling_answers(focus: Point, slips: list[Slip]) -> dict[Slip, float] | None:
    """Each slip's typical LOF, if they all differ from the right one and from each other."""
    wrong = {}
    for slip in slips:
        wrong[slip] = float(outcomes_of(slip, focus)[0].lof[0])
        if abs(wrong[slip] - focus.lof) <= CLEAR_DIFFERENCE * focus.lof:
            return None
    are_apart = all(abs(a - b) > 0.01 for a, b in combinations(wrong.values(), 2))
    return wrong if are_apart else None


def _check_range(name: str, value: int, low: int, high: int, why: str = "") -> None:
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low} to {high:,}, not {value}.{why}")
