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
from lofedu.datasets import SCENES, Scene
from lofedu.lof.traces import Trace, trace
from lofedu.metrics import ALIASES, POWERS, Haversine, as_metric
from lofedu.playground.projection import Projection, projection_of
from lofedu.playground.short_names import short_names
from lofedu.playground.two_columns import check_size, scene_named, two_columns, two_names
from lofedu.scores.verdict import DEFAULT_CUTOFF, Verdict, decide

DEFAULT_K = 5


@dataclass(frozen=True, eq=False)
class Source:
    """The data as it was loaded."""

    table: Table  # two columns
    note: str  # says so if there were more
    scene: Scene | None

    @classmethod
    def of(cls, data: Any, labels: Any = None, columns: Any = None, axes: Any = None) -> "Source":
        data = scene_named(data) if isinstance(data, str) else data
        table, note = two_columns(data, labels, columns)
        if axes is not None:
            table = replace(table, columns=tuple(map(str, two_names(axes, "axes"))))
        return cls(table, note, data if isinstance(data, Scene) else None)

    @cached_property
    def scene_name(self) -> str | None:
        """The key in SCENES that loads just this data, if there is one."""
        names = SCENES if self.scene else ()
        return next((name for name in names if _is_same(Source.of(name).table, self.table)), None)


@dataclass(frozen=True, eq=False)
class Experiment:
    table: Table
    source: Source
    k: int
    metric: str = "euclidean"
    p: float | None = None  # of a Minkowski metric
    scale: str | None = None
    cutoff: float | None = DEFAULT_CUTOFF
    contamination: float | None = None

    @classmethod
    def of(cls, source: Source) -> "Experiment":
        table, scene = source.table, source.scene
        if scene is None:
            return cls(table, source, min(DEFAULT_K, len(table) - 1))
        return cls(table, source, scene.k, scene.metric, scale=scene.scale)

    @cached_property
    def trace(self) -> Trace:
        return trace(self.table, self.k, self.metric, self.scale, p=self.p)

    @cached_property
    def verdict(self) -> Verdict:
        return decide(self.trace.lof, self.cutoff, self.contamination)

    @cached_property
    def projection(self) -> Projection:
        return projection_of(self.trace, self.source.table.values)

    @cached_property
    def places(self) -> Floats:
        return self.projection.places(self.points)

    @cached_property
    def names(self) -> dict[Hashable, str]:
        return short_names(tuple(self.table.labels))

    @property
    def points(self) -> Floats:
        return self.table.values

    @property
    def is_as_loaded(self) -> bool:
        return _is_same(self.table, self.source.table)

    @property
    def focus(self) -> Hashable:
        """The point to look at first."""
        if (scene := self.source.scene) and scene.focus in self.table.labels:
            return scene.focus
        return self.table.labels[int(self.trace.lof.argmax())]

    def changed(self, **settings: Any) -> "Experiment":
        """With other settings. A cutoff replaces the contamination, and the reverse."""
        if "metric" in settings or "p" in settings:
            settings |= _drawable_metric(settings.get("metric", "minkowski"), settings.get("p"))
        if settings.get("cutoff") is not None:
            settings.setdefault("contamination", None)
        if settings.get("contamination") is not None:
            settings.setdefault("cutoff", None)
        if "points" in settings:
            return self._with_points(settings.pop("points")).changed(**settings)
        return replace(self, **settings)

    def moved(self, row: int, place: Sequence[float]) -> "Experiment":
        points = self.points.copy()
        points[row] = self.projection.rows(place)
        return self._with_rows(points, self.table.labels)

    def added(self, place: Sequence[float]) -> "Experiment":
        check_size(len(self.table) + 1)
        labels = (*self.table.labels, _unused_label(self.table.labels))
        return self._with_rows(np.vstack([self.points, self.projection.rows(place)]), labels)

    def free_place(self, near: Sequence[float], spacing: Sequence[float]) -> list[float]:
        """On a grid around `near`: the nearest place with room, or else the one with the most."""
        steps = np.mgrid[-4:5, -3:4].reshape(2, -1).T
        places = near + steps[np.hypot(*steps.T).argsort(kind="stable")] * spacing
        room = (abs(places[:, None] - self.places) / spacing).max(axis=2).min(axis=1)
        return [float(f"{x:.15g}") for x in places[np.minimum(room, 0.6).argmax()]]

    def deleted(self, row: int) -> "Experiment":
        if len(self.table) == 2:
            raise InputError("LOF needs at least two points. Add one before you delete this one.")
        return self._with_table(self.table.take(np.delete(np.arange(len(self.table)), row)))

    def _with_rows(self, points: Floats, labels: Sequence[Hashable]) -> "Experiment":
        return self._with_table(Table(as_table(points).values, labels, self.table.columns))

    def _with_points(self, points: Any) -> "Experiment":
        """Rows that bring no labels of their own keep the present ones, if they are as many."""
        source = Source.of(points)
        table = source.table
        if table.labels != range(len(self.table)):
            return replace(self._with_table(table), source=source)
        columns = table.columns if hasattr(points, "columns") else self.table.columns
        return self._with_table(replace(table, labels=self.table.labels, columns=columns))

    def _with_table(self, table: Table) -> "Experiment":
        return replace(self, table=table, k=min(self.k, len(table) - 1))


def _is_same(a: Table, b: Table) -> bool:
    has_same_names = [*a.labels, *a.columns] == [*b.labels, *b.columns]
    return has_same_names and np.array_equal(a.values, b.values)


def _drawable_metric(given: Any, p: float | None) -> dict[str, Any]:
    metric = as_metric(given, p)
    if not (metric.is_straight or isinstance(metric, Haversine)):
        raise InputError(
            f"The Playground cannot draw the metric {given!r}. Use {', '.join(POWERS)}, "
            "minkowski or haversine; lofedu.trace takes the others."
        )
    if p is None and isinstance(given, str) and given.lower() not in (metric.name, *ALIASES):
        raise InputError(f"metric={given!r} needs a power. Give one, such as p=3.")
    has_own_power = metric.is_straight and metric.name not in POWERS
    return {"metric": metric.name, "p": metric.p if has_own_power else None}


def _unused_label(labels: Sequence[Hashable]) -> Hashable:
    numbers = [label for label in labels if isinstance(label, int)]
    if len(numbers) == len(labels):
        return max(numbers) + 1
    used = set(labels)
    names = chain(ascii_uppercase, (f"new{number}" for number in count(1)))
    return next(name for name in names if name not in used)
