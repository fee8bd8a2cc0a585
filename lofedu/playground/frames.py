"""What the page is sent. Arrays travel as base64 text, which is quicker than lists of numbers."""

from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.datasets import SCENES
from lofedu.lesson.notation import Notation, name_of
from lofedu.lesson.steps import TOPICS, Ball, Lesson, Step
from lofedu.lof.points import Point
from lofedu.metrics import POWERS, as_metric
from lofedu.playground.experiment import Experiment
from lofedu.playground.two_columns import scene_named
from lofedu.playground.view import Layout, View
from lofedu.render import numbers, palette
from lofedu.scores.sweeps import sweep
from lofedu.scores.verdict import DEFAULT_CUTOFF, band

Json = dict[str, Any]
USUAL_TOP_K = 60
USUAL_SHARE = 0.05
MOST_MAP_CELLS = 6_000
MOST_MAP_PAIRS = 200_000
FEW_POINTS = 16  # up to this many, all are named and every ball is kept in view
MOST_FLAGS_NAMED = 8
LEGEND = (1, 1.5, 3)
RINGS = (7.5 * palette.SCORES**0.9).round(1).tolist()  # the radius of each level, in pixels
TIE_AT_CUT = (
    "{tied:,} points have the same score where the top {share:.3g}% ends. Equal scores are "
    "treated alike, so {outcome}."
)
ALL_FLAGGED, NONE_FLAGGED = "all of them are flagged", "none is flagged: they score 1 or less"


def setup(layout: Layout) -> Json:
    """What never changes."""
    scenes = SCENES if "scene" in layout.controls else ()
    return {
        "controls": layout.controls,
        "height": layout.height,
        "scenes": {name: scene_named(name).title for name in scenes},
        "colors": palette.SCORE_COLORS,
        "rings": RINGS,
        "few_points": FEW_POINTS,
        "usual": {"cutoff": DEFAULT_CUTOFF, "contamination": USUAL_SHARE},
        "legend": [(score, int(palette.level(score))) for score in LEGEND],
        "steps": {name: topic.short for name, topic in TOPICS.items()},
    }


def names(experiment: Experiment) -> Json:
    """What stays the same during a drag."""
    source, metric = experiment.source, experiment.trace.metric
    return {
        "labels": [str(label) for label in experiment.table.labels],
        "short": list(experiment.names.values()),
        "axes": experiment.projection.axes,
        "scene": source.scene_name,
        "caption": source.scene.teaches if source.scene else "",
        "columns_note": source.note,
        "metrics": {
            each.name: str(each).capitalize() for each in [*map(as_metric, POWERS), metric]
        },
        "can_scale": metric.can_scale,
        "ring_size": ring_size(len(experiment.table)),
        "ball": _corners(metric.ball(np.zeros(2), 1, np.eye(2))),
        "route": metric.route(np.zeros(2), np.ones(2)).tolist(),
    }


def frame(experiment: Experiment, view: View) -> Json:
    """What changes with every move."""
    trace, verdict = experiment.trace, experiment.verdict
    point = None if view.selected is None else trace.point(view.selected)
    step = step_of(experiment, view)
    return {
        "points": _packed(experiment.places, "<f8"),
        "lof": _packed(trace.lof, "<f8"),
        "levels": _packed(palette.level(trace.lof), "u1"),
        "flags": _packed(verdict.is_flagged, "u1"),
        "flagged": int(verdict.is_flagged.sum()),
        "flag_note": _tie_at_cut(experiment),
        "scores": list(named_scores(experiment, view).items()),
        "divisors": experiment.projection.units.tolist(),
        "targets": targets(experiment, view),
        "top_k": top_k(experiment),
        "point": point and _summary(experiment, point),
        "step": step and _laid_out(experiment, step),
        "settings": {
            "k": trace.k,
            "metric": experiment.metric,
            "scale": experiment.scale,
            "cutoff": verdict.cutoff,
            "contamination": experiment.contamination and float(experiment.contamination),
            "step": view.step,
            "reverse": bool(view.reverse),
            "show_map": bool(view.show_map),
        },
    }


def step_of(experiment: Experiment, view: View) -> Step | None:
    if view.selected is None or view.step is None:
        return None
    score = partial(numbers.score, cutoff=experiment.verdict.cutoff, decimals=3)
    name = experiment.names.__getitem__
    notation = Notation(numbers.steady, score, name, most_lines=50, most_terms=5)
    lesson = Lesson(experiment.trace.point(view.selected), notation)
    return lesson.step(view.step, reverse=view.reverse)


def named_scores(experiment: Experiment, view: View) -> dict[int, str]:
    """By row, the scores to write on the plot. The most important come first."""
    lof, verdict = experiment.trace.lof, experiment.verdict
    rows = [] if view.selected is None else [experiment.table.row_of(view.selected)]
    if len(lof) <= FEW_POINTS and view.step is None:
        most = len(lof)
    else:
        most = min(MOST_FLAGS_NAMED, int(verdict.is_flagged.sum()))
    rows += np.argsort(-lof)[:most].tolist()
    return {row: numbers.score(lof.item(row), verdict.cutoff) for row in rows}


def targets(experiment: Experiment, view: View) -> list[Json]:
    return [
        {"name": name, "center": experiment.projection.places([x, y]).tolist(), "radius": radius}
        for name, (x, y, radius) in view.targets().items()
    ]


def extent(experiment: Experiment, view: View) -> list[list[float]]:
    """Two corners of a box around the points, the targets and the balls of the step."""
    places, step = experiment.places, step_of(experiment, view)
    balls = [outline(experiment, ball) for ball in (step.balls if step else ())]
    if len(places) > FEW_POINTS:
        low, high = places.min(axis=0), places.max(axis=0)
        balls = [ball.clip(low - (high - low) / 10, high + (high - low) / 10) for ball in balls]
    discs = [
        disc["center"] + disc["radius"] * np.array([[-1], [1]])
        for disc in targets(experiment, view)
    ]
    corners = np.vstack([places, *balls, *discs])
    return [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()]


def outline(experiment: Experiment, ball: Ball) -> Floats:
    center, projection = experiment.places[ball.row], experiment.projection
    unit_ball = projection.unit_ball(center, ball.radius)
    return np.asarray(center + unit_ball * ball.radius * projection.units)


def ring_size(points: int) -> float:
    """Rings shrink as the plot fills up."""
    return float(np.clip((80 / points) ** 0.35, 0.3, 1))


def _summary(experiment: Experiment, point: Point) -> Json:
    reach = 1.3 * point.k_distance * experiment.projection.units
    return {
        "row": point.row,
        "position": "({}, {})".format(*(numbers.decimal(x, 6) for x in point.coordinates)),
        "lof": numbers.score(point.lof, experiment.verdict.cutoff, decimals=3),
        "reading": f"{name_of(point.label)} is {band(point.lof).meaning}.",
        "surroundings": (experiment.places[point.row] + [-reach, reach]).tolist(),
    }


def _laid_out(experiment: Experiment, step: Step) -> Json:
    balls = [ball._asdict() for ball in step.balls]
    if not experiment.trace.metric.is_straight:  # then a ball's shape depends on where it lies
        for ball in balls:
            shape = experiment.projection.unit_ball(experiment.places[ball["row"]], ball["radius"])
            ball["shape"] = _corners(shape)
    return step._asdict() | {
        "title": step.heading,
        "equation": [step.equation.left, *map(str, step.equation.rights)],
        "lines": [line._asdict() for line in step.lines],
        "segments": [segment._asdict() for segment in step.segments],
        "balls": balls,
    }


def _corners(shape: Floats) -> list[tuple[float, ...]]:
    """A diamond or a square needs only four."""
    return list(dict.fromkeys(map(tuple, shape[::2].round(4).tolist())))


def _tie_at_cut(experiment: Experiment) -> str:
    verdict = experiment.verdict
    if not verdict.tied_at_cut or verdict.contamination is None:
        return ""
    are_flagged = verdict.is_flagged.sum() > verdict.contamination * (len(experiment.table) - 1)
    outcome = ALL_FLAGGED if are_flagged else NONE_FLAGGED
    share = 100 * verdict.contamination
    return TIE_AT_CUT.format(tied=verdict.tied_at_cut, share=share, outcome=outcome)


def top_k(experiment: Experiment) -> int:
    return min(len(experiment.table) - 1, max(USUAL_TOP_K, int(experiment.k)))


def k_chart(experiment: Experiment, view: View) -> Json:
    """The selected point's score at each k of the slider."""
    ks = np.unique(np.linspace(1, top_k(experiment), USUAL_TOP_K).round().astype(int)).tolist()
    return {"ks": ks, "lof": sweep(experiment.trace, ks).lof_of(view.selected).tolist()}


def score_map(experiment: Experiment, box: Sequence[Sequence[float]], aspect: float) -> Json:
    """The score of a new point in each cell of a grid over the box, from the top left."""
    if experiment.trace.all_identical:
        return {}
    (left, bottom), (right, top) = box
    cells = min(MOST_MAP_CELLS, MOST_MAP_PAIRS / experiment.trace.neighbor_count.max())
    width, height = (max(round((cells * side) ** 0.5), 2) for side in (aspect, 1 / aspect))
    x, y = np.meshgrid(_centers(left, right, width), _centers(top, bottom, height))
    lof = experiment.trace.score_new(experiment.projection.rows(np.c_[x.ravel(), y.ravel()])).lof
    return {"box": box, "width": width, "levels": _packed(palette.level(lof), "u1")}


def _packed(values: Any, dtype: str) -> str:
    return b64encode(values.astype(dtype).tobytes()).decode()


def _centers(start: float, stop: float, cells: int) -> Any:
    return np.linspace(start, stop, 2 * cells + 1)[1::2]
