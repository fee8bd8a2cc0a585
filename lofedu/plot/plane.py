"""Rows as places on the page: two columns in their own units, or a projection of many."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import KDTree

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.traces import Trace
from lofedu.metrics import Metric, length
from lofedu.plot.style import name_axes, shown

Columns = Sequence[Hashable] | None

MARGIN, LEGEND_ROOM = 0.1, 0.12  # as shares of the frame
MOST_DOTS, CELLS = 5_000, 300


@dataclass(frozen=True, eq=False)
class Plane:
    """A row lies at `(row / divisors) @ basis * units`."""

    divisors: Floats  # (columns,) from the trace's scaling
    basis: Floats  # (columns, 2) the directions of the two axes among the scaled columns
    units: Floats  # (2,) how far one scaled unit goes along each axis
    names: tuple[str, str]

    @classmethod
    def of(cls, trace: Trace, columns: Columns) -> "Plane":
        return cls.of_table(trace.reference.table, trace.divisors, columns)

    @classmethod
    def of_table(cls, table: Table, divisors: Floats, columns: Columns) -> "Plane":
        if columns is None and len(table.columns) > 2:
            return cls._projection(table.values, divisors)
        if columns is not None and not _is_pair(columns):
            raise InputError(f"columns={columns!r} is no pair. Name two different columns.")
        chosen = [table.column_of(name) for name in (table.columns if columns is None else columns)]
        basis, units, names = np.zeros((len(divisors), 2)), np.ones(2), ["", ""]
        for axis, column in enumerate(chosen):
            name = table.columns[column]
            basis[column, axis], units[axis] = 1, divisors[column]
            names[axis] = f"column {name}" if isinstance(name, int) else shown(name)
        return cls(divisors, basis, units, (names[0], names[1]))

    @classmethod
    def _projection(cls, values: Floats, divisors: Floats) -> "Plane":
        """The two principal components, from at most about 2,000 evenly spaced rows."""
        sample = values[:: max(len(values) // 2_000, 1)] / divisors
        _, spread, directions = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)
        basis = directions[:2].T if len(sample) > 1 else np.eye(len(divisors), 2)
        basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
        share = (spread / np.linalg.norm(spread)) ** 2 if spread.any() else np.zeros(2)
        x = f"projection: component 1 ({share[0]:.0%} of variance)"
        return cls(divisors, basis, np.ones(2), (x, f"component 2 ({share[1]:.0%})"))

    @property
    def is_line(self) -> bool:
        return len(self.basis) == 1

    @property
    def hides_columns(self) -> bool:
        return len(self.basis) > 2

    def place(self, rows: Floats) -> Floats:
        return rows @ (self.basis / self.divisors[:, None] * self.units)

    def grid(self, ax: Axes, steps: int, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """x, y and new rows that cover the frame. Hidden columns come from the nearest row."""
        x, y = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
        places, base = np.column_stack([x.ravel(), y.ravel()]), rows[:1]
        if self.hides_columns:
            base = rows[KDTree(self.place(rows) / self.units).query(places / self.units)[1]]
        return x, y, base + (places - self.place(base)) / self.units @ self.basis.T * self.divisors

    def ball(self, center: Floats, radius: float, metric: Metric) -> Floats:
        """The outline of all that lies within `radius` of a row. Empty if it has no known shape."""
        if metric.name == "cosine" and len(self.basis) == 2:
            return self._wedge(center / self.divisors, radius)
        if metric.name == "cosine" or not metric.has_coordinates:
            return np.empty((0, 2))
        angle = np.linspace(0, 2 * np.pi, 180, endpoint=False) + 1e-3
        rim = np.column_stack([np.cos(angle), np.sin(angle)])
        if not self.is_line:
            rim = _farthest_in_unit_ball(rim @ self.basis.T, metric.p) @ self.basis
        return np.asarray(self.place(center) + radius * rim * self.units)

    def _wedge(self, center: Floats, radius: float) -> Floats:
        """Cosine distance sees only the angle from the origin."""
        opening = np.arccos(max(1 - radius, -1))
        angle = np.arctan2(center[1], center[0]) + np.linspace(-opening, opening, 60)
        arc = 1_000 * np.hypot(*center) * np.column_stack([np.cos(angle), np.sin(angle)])
        return self.place(np.vstack([[0, 0], arc]) * self.divisors)

    def frame(self, ax: Axes, places: Floats, *, legend: bool, stretch: bool = False) -> None:
        """Show these places, with one scaled unit as long across as it is up."""
        low, high = places.min(axis=0), places.max(axis=0)
        middle, span = (low + high) / 2, (high - low) / self.units
        box = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
        room = LEGEND_ROOM if legend else 0
        span = np.where(span > 0, span, span.max() / 100 or 1)
        span /= (1 - 2 * MARGIN, 1 - 2 * MARGIN - room)
        span = (span if stretch else box * (span / box).max()) * self.units
        ax.set_xlim(middle[0] + span[0] * np.array([-0.5, 0.5]))
        ax.set_ylim(middle[1] + span[1] * (np.array([-0.5, 0.5]) + room / 2))
        ax.set_aspect("auto" if stretch else self.units[0] / self.units[1], adjustable="box")
        ax.locator_params(nbins=6)
        name_axes(ax, *self.names)
        if self.is_line:
            ax.set_yticks([])


def _is_pair(columns: Sequence[Hashable]) -> bool:
    is_list = isinstance(columns, Collection) and not isinstance(columns, str)
    return is_list and len(columns) == len(set(columns)) == 2


def _farthest_in_unit_ball(directions: Floats, p: float) -> Floats:
    """The points of the Minkowski ball that reach farthest in each direction: its outline."""
    shares = np.abs(directions) / length(directions, inf)[:, None]
    farthest = np.sign(directions) * shares ** (inf if p == 1 else 1 / (p - 1))
    return np.asarray(farthest / length(farthest, p)[:, None])


def worth_drawing(ax: Axes, places: Floats, score: Floats | None = None) -> Ints:
    """The rows to draw, highest score last. Of very many, one stands for each speck of the page."""
    rows = np.arange(len(places)) if score is None else score.argsort(kind="stable")
    if len(rows) <= MOST_DOTS:
        return rows
    cell = np.floor((places[rows] - ax.viewLim.min) / ax.viewLim.size * CELLS)
    in_frame = np.flatnonzero(((cell >= 0) & (cell < CELLS)).all(axis=1))
    last = np.full(CELLS**2, -1)
    np.maximum.at(last, (cell[in_frame] @ (CELLS, 1)).astype(int), in_frame)
    return rows.take(np.sort(last[last >= 0]))
