"""The shapes of one step around its point: the neighbors, the balls and the distances."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon

from lofedu.data.arrays import Floats
from lofedu.lesson.steps import Segment, Step
from lofedu.lof.points import Point
from lofedu.plot.dots import FEW_ROWS, crowd, dots
from lofedu.plot.placed_labels import Labels
from lofedu.plot.projection import Columns, Projection
from lofedu.plot.style import NOTATION, add_legend, row_name, symbol
from lofedu.render.palette import BLUE, LIGHT, ORANGE

MOST_NAMED = 7  # neighbors with a label, and balls


def draw_shapes(ax: Axes, point: Point, step: Step, columns: Columns) -> None:
    view = Closeup(ax, point, Projection.of(point.trace, columns, point.coordinates))
    balls = step.balls[:MOST_NAMED]
    centers = [view.known.data[b.row] if b.kind == "theirs" else point.coordinates for b in balls]
    outlines = [view.projection.ball(at, b.radius) for at, b in zip(centers, balls, strict=True)]
    view.draw_rows(step, outlines if view.projection.shows_lengths else [])
    for segment in step.segments:
        view.draw_segment(segment, 1 if len(step.segments) <= MOST_NAMED else 0.4)
    radius = "1/LRD" if step.name == "ratios" else "k-dist"
    for ball, outline in zip(balls, outlines, strict=True):
        view.draw_ball(outline, radius, is_own=ball.kind != "theirs")
    add_legend(ax, view.key, handlelength=1, handletextpad=0.3)


class Closeup:
    """One point's surroundings on one Axes. Each shape adds its entry to `key`."""

    def __init__(self, ax: Axes, point: Point, projection: Projection) -> None:
        self.ax, self.point, self.projection = ax, point, projection
        self.known, self.labels = point.trace.reference, Labels.of(ax)
        self.center, self.places = map(projection.place, (point.coordinates, self.known.data))
        self.key: dict[str, Any] = {}

    def draw_rows(self, step: Step, also_framed: list[Floats]) -> None:
        """The point and the rows of the step's table, among all other rows."""
        ax, everyone = self.ax, self.places
        listed = everyone[[line.row for line in step.lines]]
        is_few = len(everyone) <= FEW_ROWS
        framed = np.vstack([self.center, everyone if is_few else listed, *also_framed])
        self.projection.frame(ax, framed, legend=True)
        crowd(ax, everyone, s=14 if len(everyone) <= 1_000 else 6)
        crowd(ax, listed, BLUE, s=30, zorder=4)
        dots(ax, self.center[None], LIGHT.accent, s=55, marker="s", zorder=5)
        self.labels.add(NOTATION.own_name(self.point), self.center, LIGHT.accent, 5)
        is_named = len(listed) <= MOST_NAMED
        for line in step.lines if is_named else []:
            self.labels.add(f"{line.cells[0]}: {line.cells[-1]}", everyone[line.row], BLUE)
        named = np.vstack([self.center, listed])
        for row, place in enumerate(everyone if is_few else []):
            if not (named == place).all(axis=1).any():
                self.labels.add(row_name(self.known.labels[row]), place, LIGHT.muted)
        kind = f"nearest {len(listed)}" if step.unlisted else step.header[0].removesuffix(" n")
        quantity = step.header[-1].partition("(")[0]
        self.key[f"{kind}: {quantity}" if is_named else kind] = symbol("o", BLUE)

    def draw_segment(self, segment: Segment, width: float) -> None:
        """An RD covers the distance, and runs on to the edge of the ball if it is longer."""
        start, end = self.center, self.places[segment.row]
        start, end = (end, start) if segment.from_neighbor else (start, end)
        metric = self.known.metric
        route = metric.route(start, end)
        if segment.kind == "reach":
            beyond = start + (end - start) * (
                segment.stretch if self.projection.shows_lengths else 1
            )
            reach = np.vstack([route, metric.route(end, beyond)])
            style: dict[str, Any] = {"lw": 4 * width, "zorder": 1.5, "solid_capstyle": "butt"}
            self.key["RD"] = self._line(reach, color=ORANGE, **style)
        color = LIGHT.accent if segment.kind == "radius" else LIGHT.ink
        self._line(route, color=color, lw=width * (2 if segment.kind == "radius" else 0.8))

    def _line(self, corners: Floats, **style: Any) -> Line2D:
        self.labels.avoid(np.linspace(corners[:-1], corners[1:], 8).reshape(-1, 2))
        return self.ax.plot(*corners.T, **style)[0]

    def draw_ball(self, outline: Floats, radius: str, *, is_own: bool) -> None:
        if len(outline):
            color = LIGHT.accent if is_own else LIGHT.overrun
            style: dict[str, Any] = {"fc": to_rgba(color, 0.05), "ec": color, "ls": "--", "lw": 0.9}
            self.ax.add_patch(Polygon(outline, zorder=1, **style))
            self.key[f"own {radius}" if is_own else f"their {radius}"] = Patch(**style)
