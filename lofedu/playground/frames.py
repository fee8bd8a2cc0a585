"""What the page is sent. Arrays travel as base64 text, which is quicker than lists of numbers."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from lofedu.datasets import SCENES
from lofedu.lof.points import Point
from lofedu.playground import palette
from lofedu.playground.experiment import Experiment, box_around
from lofedu.playground.steps import REVERSE_STEPS, STEPS, name, number
from lofedu.playground.view import Layout, View
from lofedu.render.numbers import decimal
from lofedu.scores.sweeps import sweep
from lofedu.scores.verdict import band

Json = dict[str, Any]
USUAL_TOP_K = 60
MOST_MAP_CELLS = 6_000
MOST_MAP_PAIRS = 200_000
LEGEND = (1, 1.5, 3)


def setup(layout: Layout) -> Json:
    """What never changes."""
    return {
        "controls": layout.controls,
        "height": layout.height,
        "scenes": {key: make().title for key, make in SCENES.items() if "scene" in layout.controls},
        "colors": palette.COLORS,
        "rings": palette.RINGS,
        "legend": [(score, int(palette.level(score))) for score in LEGEND],
        "unit_balls": palette.UNIT_BALLS,
    }


def names(experiment: Experiment) -> Json:
    """What stays the same during a drag."""
    return {
        "labels": [str(label) for label in experiment.table.labels],
        "short": [name(label) for label in experiment.table.labels],
        "axes": axes(experiment),
        "title": experiment.scene.title if experiment.scene else None,
        "caption": caption(experiment),
        "mark_size": palette.mark_size(len(experiment.table)),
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
    steps = REVERSE_STEPS if view.reverse else STEPS
    return {
        "points": _packed(trace.data, "<f8"),
        "lof": _packed(trace.lof, "<f8"),
        "levels": _packed(palette.level(trace.lof), "u1"),
        "flags": _packed(verdict.is_flagged, "u1"),
        "flagged": int(verdict.is_flagged.sum()),
        "divisors": trace.divisors.tolist(),
        "top_k": top_k(experiment),
        "point": point and _summary(point),
        "step": steps[view.step](point) if point and view.step else None,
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


def _summary(point: Point) -> Json:
    return {
        "row": point.row,
        "position": "({}, {})".format(*(decimal(x, 6) for x in point.coordinates)),
        "lof": f"{point.lof:.3f}" if point.lof < 100 else number(point.lof),
        "meaning": band(point.lof).meaning,
        "neighbors": len(point.pairs.row),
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
