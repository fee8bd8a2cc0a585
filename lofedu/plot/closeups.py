"""The geometry around one point: its neighbors, its k-dist ball and reachability distances."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.lof.formulas import reachability_distance
from lofedu.lof.points import Point
from lofedu.plot.around import around
from lofedu.plot.labels import Labels
from lofedu.plot.marks import FEW_ROWS, Chosen, chosen_rows, crowd, dots
from lofedu.plot.plane import Columns, Plane
from lofedu.plot.style import (
    BLUE,
    GRAY,
    INK,
    ORANGE,
    RED,
    add_legend,
    axes_or_new,
    expect,
    set_title,
    shown,
    symbol,
)
from lofedu.render.numbers import count, decimal
from lofedu.scores.distances import distance_between

MOST_NAMED = 7


class Closeup:
    """One point's surroundings on one Axes."""

    def __init__(self, point: Point, columns: Columns, ax: Axes | None) -> None:
        self.point, self.known = expect(point, Point), point.trace.reference
        self.plane = Plane.of(self.known, columns)
        self.ax = axes_or_new(ax)
        self.labels = Labels.of(self.ax)
        self.center = self.plane.place(point.coordinates)
        self.own_ball = self.plane.ball(point.coordinates, point.k_distance, self.known.metric)
        # In these metrics a straight line on the page stands for a distance.
        self.is_straight = self.known.metric.has_coordinates and self.known.metric.name != "cosine"

    def places(self, rows: Ints) -> Floats:
        return self.plane.place(self.known.data[rows])

    def ball_of(self, row: int) -> Floats:
        return self.plane.ball(self.known.data[row], self.known.k_distance[row], self.known.metric)

    def show(self, rows: Ints, names: list[str], balls: list[Floats]) -> None:
        """Frame the point, these rows and these balls, and draw the rows among all others."""
        ax, known, places = self.ax, self.known, self.places(rows)
        everyone = self.plane.place(known.data)
        is_few = len(known) <= FEW_ROWS
        framed = [self.center, everyone if is_few else places, *(balls if self.is_straight else [])]
        self.plane.frame(ax, np.vstack(framed), legend=True)
        crowd(ax, everyone, s=14 if len(known) <= 1_000 else 6, alpha=0.7)
        crowd(ax, places, BLUE, s=30, zorder=4)
        dots(ax, self.center[None], RED, s=55, marker="D", zorder=5)
        self.labels.add(shown(self.point.label), self.center, RED, 5)
        if len(rows) <= MOST_NAMED:
            for name, place in zip(names, places, strict=True):
                self.labels.add(name, place, BLUE)
        if is_few:
            self._name_the_rest(everyone, np.vstack([self.center, places]))

    def _name_the_rest(self, everyone: Floats, named: Floats) -> None:
        for label, place in zip(self.known.labels, everyone, strict=True):
            if not np.isclose(named, place, rtol=1e-12, atol=0).all(axis=1).any():
                self.labels.add(shown(label), place, GRAY)

    def ball(self, outline: Floats, color: str, name: str) -> dict[str, Any]:
        """Draw a ball, and return its entry for the legend."""
        if not len(outline):
            return {}
        style: dict[str, Any] = {"fc": to_rgba(color, 0.06), "ec": color, "ls": "--", "lw": 0.9}
        self.ax.add_patch(Polygon(outline, zorder=1, **style))
        return {"ball's shadow" if self.plane.hides_columns else name: Patch(**style)}

    def segments(self, starts: Floats, ends: Floats, color: str, width: float) -> Line2D:
        lines = np.stack(np.broadcast_arrays(starts, ends), axis=1)
        self.ax.add_collection(LineCollection(list(lines), color=color, lw=width), autolim=False)
        self.labels.avoid(np.linspace(lines[:, 0], lines[:, 1], 12).reshape(-1, 2))
        return Line2D([], [], color=color, lw=width)

    def reach(self, b: Floats, a: Floats, distance: Floats, rd: Floats) -> dict[str, Any]:
        """RD(A, B) runs from B to A, and on to the rim of B's ball if A lies inside it."""
        stretch = np.divide(rd, distance, out=np.ones_like(rd), where=distance > 0)
        ends = b + (a - b) * (stretch[:, None] if self.is_straight else 1)
        width = 1 if len(rd) <= MOST_NAMED else 0.5
        key = {"RD": self.segments(b, ends, ORANGE, 4 * width)}
        return key | {"distance": self.segments(b, a, INK, width)}


def neighborhood(
    point: Point, *, ball: bool = True, columns: Columns = None, ax: Axes | None = None
) -> Axes:
    """The point, its neighbors with their distances, and the ball of radius k-dist."""
    view = Closeup(point, columns, ax)
    pairs, copies, names = around(point)
    view.show(pairs.row, _with_values(names, pairs.distance), [view.own_ball] if ball else [])
    view.segments(view.center, view.places(pairs.row), BLUE, 0.8)
    key = {"neighbor: distance" if len(names) <= MOST_NAMED else "neighbor": symbol("o", BLUE)}
    add_legend(view.ax, key | (view.ball(view.own_ball, RED, "k-dist ball") if ball else {}))
    name, k = shown(point.label), point.trace.k
    rule = " by the pile rule" if point.in_pile else ""
    title = f"{name} has {count(sum(copies), 'neighbor')} at k = {k}"
    radius = f"k-dist({name}) = {decimal(point.k_distance, 3)}{rule}"
    set_title(view.ax, f"{title}\n{radius}" if ball else title)
    return view.ax


def neighbors_reach(point: Point, *, columns: Columns = None, ax: Axes | None = None) -> Axes:
    """RD from the point to each of its neighbors, with the neighbors' own balls."""
    view = Closeup(point, columns, ax)
    pairs, _, names = around(point)
    balls = [view.ball_of(row) for row in pairs.row[:MOST_NAMED]]
    view.show(pairs.row, _with_values(names, pairs.rd), balls)
    places = view.places(pairs.row)
    key = view.reach(places, view.center, pairs.distance, pairs.rd)
    whose = "neighbor's ball" if len(balls) == len(names) else f"nearest {MOST_NAMED} balls"
    for outline in balls:
        key |= view.ball(outline, BLUE, whose)
    add_legend(view.ax, key)
    set_title(view.ax, "RD = max(neighbor's k-dist, distance)")
    return view.ax


def reachability(
    point: Point, others: Chosen | None = None, *, columns: Columns = None, ax: Axes | None = None
) -> Axes:
    """RD from other rows to this point: all inside its ball share its k-dist as their RD.

    others: their labels. By default two rows inside the ball and one outside.
    """
    if expect(point, Point).trace.scored_against is not None:
        raise InputError("No row reaches a new point. Choose a point of the trace that scored it.")
    trace, site = point.trace, point.trace.sites.of_row
    distance = trace.per_row(
        distance_between(trace, site[[point.row]], np.arange(len(trace.sites)))
    )
    chosen = _near_and_far(point, distance) if others is None else chosen_rows(trace.table, others)
    rows, view = np.array(chosen, dtype=int), Closeup(point, columns, ax)
    rd = reachability_distance(np.full(len(rows), point.k_distance), distance[rows])
    names = [shown(trace.labels[row]) for row in chosen]
    view.show(rows, _with_values(names, rd), [view.own_ball])
    key = view.reach(view.center, view.places(rows), distance[rows], rd)
    add_legend(view.ax, key | view.ball(view.own_ball, RED, "k-dist ball"))
    name, radius = shown(point.label), decimal(point.k_distance, 3)
    set_title(view.ax, f"RD to {name} is never below k-dist({name}) = {radius}")
    return view.ax


def _with_values(names: list[str], values: Floats) -> list[str]:
    return [f"{name}: {decimal(value, 3)}" for name, value in zip(names, values, strict=True)]


def _near_and_far(point: Point, distance: Floats) -> list[int]:
    inside = around(point).pairs.row
    near = inside[:2].tolist()
    outside = np.setdiff1d(np.arange(len(distance)), np.append(point.pairs.row, point.row))
    clearly_outside = np.abs(distance[outside] - 1.7 * point.k_distance)
    return [*near, *outside[clearly_outside.argsort()[:1]].tolist()]
