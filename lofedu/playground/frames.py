"""What the page is sent. Arrays travel as base64 text, which is quicker than lists of numbers."""

from base64 import b64encode
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np

from lofedu.datasets import SCENES
from lofedu.lesson.notation import Notation, name_of
from lofedu.lesson.steps import TOPICS, Lesson, Step
from lofedu.lof.points import Point
from lofedu.playground.experiment import Experiment, box_around
from lofedu.playground.view import Layout, View
from lofedu.render import numbers, palette
from lofedu.scores.sweeps import sweep
from lofedu.scores.verdict import band

Json = dict[str, Any]
USUAL_TOP_K = 60
MOST_MAP_CELLS = 6_000
MOST_MAP_PAIRS = 200_000
LEGEND = (1, 1.5, 3)
RINGS = (7.5 * palette.SCORES**0.9).round(1).tolist()  # the radius of each level, in pixels


def setup(layout: Layout) -> Json:
    """What never changes."""
    return {
        "controls": layout.controls,
        "height": layout.height,
        "scenes": {key: make().title for key, make in SCENES.items() if "scene" in layout.controls},
        "colors": palette.SCORE_COLORS,
        "rings": RINGS,
        "legend": [(score, int(palette.level(score))) for score in LEGEND],
        "steps": {name: topic.short for name, topic in TOPICS.items()},
    }


def names(experiment: Experiment) -> Json:
    """What stays the same during a drag."""
    return {
        "labels": [str(label) for label in experiment.table.labels],
        "short": [name(label) for label in experiment.table.labels],
        "axes": axes(experiment),
        "title": experiment.scene.title if experiment.scene else None,
        "caption": caption(experiment),
        "ring_size": ring_size(len(experiment.table)),
        "ball": experiment.trace.metric.ball(np.zeros(2), 1, np.eye(2)).round(4).tolist(),
        "route": experiment.trace.metric.route(np.zeros(2), np.ones(2)).tolist(),
    }


def axes(experiment: Experiment) -> list[str]:
    return [
        name if isinstance(name, str) else f"column {name}" for name in experiment.table.columns
    ]


def caption(experiment: Experiment) -> str:
    parts = [experiment.scene.teaches] if experiment.scene else []
    if len(experiment.source.columns) > 2 or (
        experiment.scene is None and axes(experiment) != ["x", "y"]
    ):
        parts.append("Only {} and {} are used for these scores.".format(*axes(experiment)))
    return " ".join(parts)


def frame(experiment: Experiment, view: View) -> Json:
    """What changes with every move."""
    trace, verdict = experiment.trace, experiment.verdict
    point = None if view.selected is None else trace.point(view.selected)
    step = step_of(experiment, view)
    return {
        "points": _packed(trace.data, "<f8"),
        "lof": _packed(trace.lof, "<f8"),
        "levels": _packed(palette.level(trace.lof), "u1"),
        "flags": _packed(verdict.is_flagged, "u1"),
        "flagged": int(verdict.is_flagged.sum()),
        "divisors": trace.divisors.tolist(),
        "top_k": top_k(experiment),
        "point": point and _summary(point, verdict.cutoff),
        "step": step and _laid_out(step),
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
    notation = Notation(numbers.steady, score, name, most_lines=50, most_terms=5)
    lesson = Lesson(experiment.trace.point(view.selected), notation)
    return lesson.step(view.step, reverse=view.reverse)


def _laid_out(step: Step) -> Json:
    return step._asdict() | {
        "title": step.heading,
        "equation": [step.equation.left, *map(str, step.equation.rights)],
        **{
            part: [row._asdict() for row in getattr(step, part)]
            for part in ("lines", "balls", "segments")
        },
    }


def name(label: Hashable) -> str:
    text = name_of(label)
    return text if len(text) <= 14 else f"{text[:6]}…{text[-7:]}"


def ring_size(points: int) -> float:
    """Rings shrink as the plot fills up."""
    return float(np.clip((80 / points) ** 0.35, 0.3, 1))


def _summary(point: Point, cutoff: float) -> Json:
    return {
        "row": point.row,
        "position": "({}, {})".format(*(numbers.decimal(x, 6) for x in point.coordinates)),
        "lof": numbers.score(point.lof, cutoff, decimals=3),
        "meaning": band(point.lof).meaning,
        "surroundings": box_around(point, 1.3).tolist(),
    }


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
    lof = experiment.trace.score_new(np.column_stack([x.ravel(), y.ravel()])).lof
    return {"box": box, "width": width, "levels": _packed(palette.level(lof), "u1")}


def _packed(values: Any, dtype: str) -> str:
    return b64encode(values.astype(dtype).tobytes()).decode()


def _centers(start: float, stop: float, cells: int) -> Any:
    return np.linspace(start, stop, 2 * cells + 1)[1::2]
