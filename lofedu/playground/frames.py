"""What the page is sent. Arrays travel as bytes, which the page reads without parsing."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lofedu.datasets import SCENES
from lofedu.lof.points import Point
from lofedu.playground import palette
from lofedu.playground.board import Board, box_around
from lofedu.playground.steps import REVERSE_STEPS, STEPS, name, number
from lofedu.playground.view import View
from lofedu.render.numbers import decimal
from lofedu.scores.sweeps import sweep
from lofedu.scores.verdict import band

Json = dict[str, Any]
USUAL_TOP_K = 60
MOST_MAP_CELLS = 6_000
MOST_MAP_PAIRS = 200_000
LEGEND = (1, 1.5, 3)


def setup(controls: list[str], height: int) -> Json:
    """What never changes."""
    return {
        "controls": controls,
        "height": height,
        "scenes": {key: make().title for key, make in SCENES.items() if "scene" in controls},
        "colors": palette.COLORS,
        "rings": palette.RINGS,
        "legend": [(score, int(palette.level(score))) for score in LEGEND],
        "unit_balls": palette.UNIT_BALLS,
    }


def names(board: Board) -> Json:
    """What stays the same during a drag."""
    return {
        "labels": [str(label) for label in board.table.labels],
        "short": [name(label) for label in board.table.labels],
        "axes": axes(board),
        "title": board.scene.title if board.scene else None,
        "caption": caption(board),
        "mark_size": palette.mark_size(len(board.table)),
    }


def axes(board: Board) -> list[str]:
    return [name if isinstance(name, str) else f"column {name}" for name in board.table.columns]


def caption(board: Board) -> str:
    parts = [board.scene.teaches] if board.scene else []
    if len(board.source.columns) > 2 or (board.scene is None and axes(board) != ["x", "y"]):
        parts.append("Only {} and {} are used for these scores.".format(*axes(board)))
    return " ".join(parts)


def frame(board: Board, view: View) -> Json:
    """What changes with every move."""
    trace, verdict = board.trace, board.verdict
    point = None if view.selected is None else trace.point(view.selected)
    steps = REVERSE_STEPS if view.reverse else STEPS
    return {
        "points": trace.data.astype("<f8").tobytes(),
        "lof": trace.lof.astype("<f8").tobytes(),
        "levels": palette.level(trace.lof).tobytes(),
        "flags": verdict.is_flagged.tobytes(),
        "flagged": int(verdict.is_flagged.sum()),
        "divisors": trace.divisors.tolist(),
        "top_k": top_k(board),
        "point": point and _summary(point),
        "step": steps[view.step](point) if point and view.step else None,
        "settings": {
            "k": trace.k,
            "metric": board.metric,
            "scale": board.scale,
            "cutoff": verdict.cutoff,
            "contamination": board.contamination and float(board.contamination),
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


def top_k(board: Board) -> int:
    return min(len(board.table) - 1, max(USUAL_TOP_K, int(board.k)))


def k_chart(board: Board, view: View) -> Json:
    """The selected point's score at each k of the slider."""
    ks = np.unique(np.linspace(1, top_k(board), USUAL_TOP_K).round().astype(int)).tolist()
    return {"ks": ks, "lof": sweep(board.trace, ks).lof_of(view.selected).tolist()}


def score_map(board: Board, box: Sequence[Sequence[float]], aspect: float) -> Json:
    """The score of a new point in each cell of a grid over the box, from the top left."""
    if board.trace.all_identical:
        return {}
    (left, bottom), (right, top) = box
    cells = min(MOST_MAP_CELLS, MOST_MAP_PAIRS / board.trace.neighbor_count.max())
    width, height = (max(round((cells * side) ** 0.5), 2) for side in (aspect, 1 / aspect))
    x, y = np.meshgrid(_centers(left, right, width), _centers(top, bottom, height))
    lof = board.trace.score_new(np.column_stack([x.ravel(), y.ravel()])).lof
    return {"box": box, "width": width, "levels": palette.level(lof).tobytes()}


def _centers(start: float, stop: float, cells: int) -> Any:
    return np.linspace(start, stop, 2 * cells + 1)[1::2]
