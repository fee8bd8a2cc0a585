"""The points and settings of a Playground. An edit makes a new Experiment; undo keeps the old."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from string import ascii_uppercase
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.datasets import Scene
from lofedu.lof.points import Point
from lofedu.lof.traces import Trace, trace
from lofedu.metrics import POWERS, as_metric
from lofedu.playground.two_columns import check_size, two_columns
from lofedu.scores.verdict import DEFAULT_CUTOFF, Verdict, decide

DEFAULT_K = 5
FEW_POINTS = 12


@dataclass(frozen=True, eq=False)
class Experiment:
    table: Table  # two columns
    source: Table  # the data as it was loaded, with all its columns
    k: int
    metric: str = "euclidean"
    scale: str | None = None
    cutoff: float | None = DEFAULT_CUTOFF
    contamination: float | None = None

    @classmethod
    def of(
        cls, data: Any, labels: Any = None, columns: Sequence[Any] | None = None
    ) -> "Experiment":
        source, table = two_columns(data, labels, columns)
        if isinstance(source, Scene):
            return cls(table, source, source.k, source.metric, source.scale)
        return cls(table, source, min(DEFAULT_K, len(table) - 1))

    @cached_property
    def trace(self) -> Trace:
        return trace(self.table, self.k, self.metric, self.scale)

    @cached_property
    def verdict(self) -> Verdict:
        return decide(self.trace.lof, self.cutoff, self.contamination)

    @property
    def points(self) -> Floats:
        return self.table.values

    @property
    def scene(self) -> Scene | None:
        return self.source if isinstance(self.source, Scene) else None

    @property
    def focus(self) -> Hashable:
        """The point to look at first."""
        if self.scene is not None and self.scene.focus in self.table.labels:
            return self.scene.focus
        return self.table.labels[int(self.trace.lof.argmax())]

    def extent(self, selected: Hashable | None) -> list[list[float]]:
        """Two corners of a box around the points, with room for the balls of a selected one."""
        points, point = self.points, self.trace.point(self.focus if selected is None else selected)
        if len(points) <= FEW_POINTS:
            neighbors = (self.trace.point(neighbor.label) for neighbor in point.neighbors)
            balls = np.vstack([box_around(center) for center in (point, *neighbors)])
        else:
            spare = np.ptp(points, axis=0) / 10
            balls = box_around(point).clip(points.min(axis=0) - spare, points.max(axis=0) + spare)
        corners = np.vstack([points, balls])
        return [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()]

    def changed(self, **settings: Any) -> "Experiment":
        """With other settings. A cutoff replaces the contamination, and the reverse."""
        if "metric" in settings:
            settings["metric"] = _drawable_metric(settings["metric"])
        if settings.get("cutoff") is not None:
            settings.setdefault("contamination", None)
        if settings.get("contamination") is not None:
            settings.setdefault("cutoff", None)
        if "points" in settings:
            return self._with_points(settings.pop("points")).changed(**settings)
        return replace(self, **settings)

    def moved(self, row: int, to: Sequence[float]) -> "Experiment":
        points = self.points.copy()
        points[row] = to
        return self._with_rows(points, self.table.labels)

    def added(self, at: Sequence[float]) -> "Experiment":
        check_size(len(self.table) + 1)
        labels = (*self.table.labels, _unused_label(self.table.labels))
        return self._with_rows(np.vstack([self.points, at]), labels)

    def deleted(self, row: int) -> "Experiment":
        if len(self.table) == 2:
            raise InputError("LOF needs at least two points. Add one before you delete this one.")
        labels = (*self.table.labels[:row], *self.table.labels[row + 1 :])
        return self._with_rows(np.delete(self.points, row, axis=0), labels)

    def _with_rows(self, points: Floats, labels: Sequence[Hashable]) -> "Experiment":
        edited = as_table(points)
        return self._with_table(Table(edited.values, labels, self.table.columns))

    def _with_points(self, points: Any) -> "Experiment":
        """Rows that bring no labels of their own keep the present ones, if they are as many."""
        source, table = two_columns(points)
        if table.labels != range(len(self.table)):
            return replace(self._with_table(table), source=source)
        columns = self.table.columns if source.columns == range(2) else table.columns
        return self._with_table(replace(table, labels=self.table.labels, columns=columns))

    def _with_table(self, table: Table) -> "Experiment":
        return replace(self, table=table, k=min(self.k, len(table) - 1))


def box_around(point: Point, times: float = 1) -> Floats:
    """Two corners of the box that reaches so many times the point's k-distance from it."""
    return point.coordinates + np.outer([-times, times], point.k_distance * point.trace.divisors)


def _drawable_metric(metric: Any) -> str:
    name = as_metric(metric).name
    if name not in POWERS:
        raise InputError(
            f"The Playground cannot draw the metric {metric!r}. Use {', '.join(POWERS)}; "
            "lofedu.trace takes the others."
        )
    return name


def _unused_label(labels: Sequence[Hashable]) -> Hashable:
    numbers = [label for label in labels if isinstance(label, int)]
    if len(numbers) == len(labels):
        return max(numbers) + 1
    used = set(labels)
    names = chain(ascii_uppercase, (f"new{number}" for number in count(1)))
    return next(name for name in names if name not in used)
