"""The six steps of the lesson for one point, each as a picture."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.lesson.steps import TOPICS, Lesson, Line, Segment, Step
from lofedu.lof.formulas import reachability_distance
from lofedu.lof.points import Point
from lofedu.plot.bars import draw_bars
from lofedu.plot.closeups import draw_shapes
from lofedu.plot.dots import Chosen, chosen_rows
from lofedu.plot.projection import Columns
from lofedu.plot.style import NOTATION, axes_or_new, expect, new_figure, row_name, set_title
from lofedu.render import numbers
from lofedu.scores.distances import distance_between

TITLE_WIDTH = 39  # in letters


def steps(point: Point, *, columns: Columns = None, ax: Any = None) -> list[Axes]:
    """All six steps. `ax` is six Axes, or one whose place they share. Returns the six."""
    expect(point, Point)
    if ax is None:
        ax = new_figure(12, 7.4).subplots(2, 3)
    elif isinstance(ax, Axes) and (place := ax.get_subplotspec()):
        ax.set_axis_off()
        ax = place.subgridspec(2, 3).subplots()
    panels = np.ravel(ax)
    if len(panels) != len(TOPICS):
        raise InputError(f"The six steps need six Axes, not {len(panels)}. Use subplots(2, 3).")
    return [step(point, n, columns=columns, ax=on) for n, on in zip(TOPICS, panels, strict=True)]


def step(point: Point, name: str, *, columns: Columns = None, ax: Axes | None = None) -> Axes:
    """One step, for one slide: "neighbors", "k_distance", "rd", "lrd", "ratios" or "lof"."""
    shown = _lesson(point).step(name)
    return _panel(point, shown, f"{shown.heading}\n{_result(shown)}", columns, ax)


def density(point: Point, *, ax: Axes | None = None) -> Axes:
    """The RD to each neighbor, and their mean, whose inverse is the LRD."""
    return step(point, "lrd", ax=ax)


def ratios(point: Point, *, ax: Axes | None = None) -> Axes:
    """Each neighbor's LRD divided by the point's own, and their mean, which is the LOF."""
    return step(point, "lof", ax=ax)


def neighborhood(
    point: Point, *, ball: bool = True, columns: Columns = None, ax: Axes | None = None
) -> Axes:
    """The point, its neighbors with their distances, and the ball of radius k-dist."""
    lesson = _lesson(point)
    shown, radius = lesson.neighbors(), lesson.k_distance()
    title = f"{lesson.A} has {numbers.count(lesson.size, 'neighbor')} at k = {lesson.k}"
    if ball:
        shown, title = shown._replace(balls=radius.balls), f"{title}\n{_result(radius)}"
    return _panel(point, shown, title, columns, ax)


def reachability(
    point: Point, others: Chosen | None = None, *, columns: Columns = None, ax: Axes | None = None
) -> Axes:
    """RD from other rows to this point: all inside its ball share its k-dist as their RD.

    others: their labels. By default two rows inside the ball and one outside.
    """
    lesson, trace = _lesson(point), point.trace
    if trace.scored_against is not None:
        raise InputError("No row reaches a new point. Choose a point of the trace that scored it.")
    distance = distance_between(trace, trace.sites.of_row[[point.row]], trace.sites.of_row)
    rd = reachability_distance(np.full(len(trace), point.k_distance), distance)
    stretch = np.divide(rd, distance, out=np.ones_like(rd), where=distance > 0)
    rows = _near_and_far(lesson, rd) if others is None else chosen_rows(trace.table, others)
    shown = lesson.reversed_rd()._replace(
        lines=[Line(n, 1, [row_name(trace.labels[n]), lesson.number(rd[n])], rd[n]) for n in rows],
        segments=[Segment("reach", n, "", stretch[n]) for n in rows],
        header=["row", "RD"],
        unlisted=0,
    )
    A, radius = lesson.A, lesson.number(point.k_distance)
    title = f"RD to {A} is never below k-dist({A}) = {radius}"
    return _panel(point, shown, title, columns, ax)


def _lesson(point: Point) -> Lesson:
    return Lesson(expect(point, Point), NOTATION)


def _panel(point: Point, shown: Step, title: str, columns: Columns, ax: Axes | None) -> Axes:
    """A step that takes a mean is drawn as bars, and any other as shapes."""
    ax = axes_or_new(ax)
    if shown.mean is None:
        draw_shapes(ax, point, shown, columns)
    else:
        draw_bars(ax, shown, shown.mean)
    set_title(ax, title)
    return ax


def _result(shown: Step) -> str:
    """The end of the step's equation, with as much of the working as fits on a line."""
    left, rights = shown.equation
    forms = [" = ".join(map(str, [left, *rights[first:]])) for first in range(len(rights))]
    fitting = (form for form in forms if len(form) <= TITLE_WIDTH)
    return next(fitting, f"{left}\n" + textwrap.fill(f"= {rights[-1]}", TITLE_WIDTH))


def _near_and_far(lesson: Lesson, rd: Floats) -> list[int]:
    radius, near = lesson.point.k_distance, [n.neighbor.row for n in lesson.listed[:2]]
    outside = np.setdiff1d(np.flatnonzero(rd > radius), lesson.point.pairs.row)
    return [*near, *outside[np.abs(rd[outside] - 1.7 * radius).argsort()[:1]].tolist()]
