"""Rows as places on the page: two columns in their own units, or two mixtures of many."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import KDTree

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.traces import Trace
from lofedu.metrics import Haversine, Metric, as_metric
from lofedu.plot.style import LONGEST_NAME, name_axes
from lofedu.render.escape import shortened
from lofedu.render.world_map import WorldMap

Columns = Sequence[Hashable] | None

MARGIN, LEGEND_ROOM = 0.1, 0.12  # as shares of the frame


@dataclass(frozen=True, eq=False)
class Projection:
    """A row lies at `(row / divisors) @ basis * units`."""

    metric: Metric
    divisors: Floats  # (columns,) from the trace's scaling
    basis: Floats  # (columns, 2) the directions of the two axes among the scaled columns
    units: Floats  # (2,) how far one scaled unit goes along each axis
    names: tuple[str, str]

    @classmethod
    def of(
        cls, data: Trace | Table, columns: Columns, center: Floats | None = None
    ) -> "Projection":
        """`center` is a row whose surroundings must stay in one piece."""
        if isinstance(data, Trace):
            table, metric, divisors = data.reference.table, data.metric, data.divisors
        else:
            table, metric, divisors = data, as_metric("euclidean"), np.ones(len(data.columns))
        if columns is None and len(table.columns) > 2:
            return cls._principal(metric, divisors, table.values)
        if columns is not None and not _is_pair(columns):
            raise InputError(f"columns={columns!r} is no pair. Name two different columns.")
        chosen = [table.column_of(name) for name in (table.columns if columns is None else columns)]
        if isinstance(metric, Haversine):
            return OnWorldMap.around(metric, table, center)
        basis, units, names = np.zeros((len(divisors), 2)), np.ones(2), ["", ""]
        usual = {1: ["value"], 2: ["x", "y"]}.get(len(divisors))
        for axis, column in enumerate(chosen):
            basis[column, axis], units[axis] = 1, divisors[column]
            names[axis] = _axis_name(table, column, usual)
        return cls(metric, divisors, basis, units, (names[0], names[1]))

    @classmethod
    def _principal(cls, metric: Metric, divisors: Floats, values: Floats) -> "Projection":
        """The two principal components, from at most about 2,000 evenly spaced rows."""
        sample = values[:: max(len(values) // 2_000, 1)] / divisors
        _, spread, directions = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)
        basis = directions[:2].T if len(sample) > 1 else np.eye(len(divisors), 2)
        basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
        share = (spread / np.linalg.norm(spread)) ** 2 if spread.any() else np.zeros(2)
        x = f"projection: component 1 ({share[0]:.0%} of variance)"
        return cls(metric, divisors, basis, np.ones(2), (x, f"component 2 ({share[1]:.0%})"))

    @property
    def is_line(self) -> bool:
        return len(self.basis) == 1

    @property
    def hides_columns(self) -> bool:
        return len(self.basis) > 2

    @property
    def shows_lengths(self) -> bool:
        """Whether a longer line on the page stands for a longer distance."""
        return self.metric.is_straight

    def place(self, rows: Floats) -> Floats:
        return rows @ (self.basis / self.divisors[:, None] * self.units)

    def grid(self, ax: Axes, steps: int, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """x, y and new rows that cover the frame. Hidden columns come from the nearest row."""
        x, y = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(*ax.get_ylim(), steps))
        places, base = np.column_stack([x.ravel(), y.ravel()]), rows[:1]
        if self.hides_columns:
            base = rows[KDTree(self.place(rows) / self.units).query(places / self.units)[1]]
        return x, y, base + (places - self.place(base)) / self.units @ self.basis.T * self.divisors

    def ball(self, center: Floats, radius: float) -> Floats:
        """The outline of all that lies within `radius` of a row. Empty if it has no known shape."""
        return self.metric.ball(center / self.divisors, radius, self.basis) * self.units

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


@dataclass(frozen=True, eq=False)
class OnWorldMap(Projection):
    """Longitude across and latitude up. A km is as long across as it is up in the middle."""

    world: WorldMap

    @classmethod
    def around(cls, metric: Haversine, table: Table, center: Floats | None) -> "OnWorldMap":
        world = WorldMap.around(metric, table.values if center is None else center[None])
        x, y = (_axis_name(table, column, ["latitude", "longitude"]) for column in (1, 0))
        return cls(metric, np.ones(2), np.eye(2)[::-1], world.units, (x, y), world)

    @property
    def shows_lengths(self) -> bool:
        return True

    def place(self, rows: Floats) -> Floats:
        return self.world.places(rows)

    def grid(self, ax: Axes, steps: int, rows: Floats) -> tuple[Floats, Floats, Floats]:
        pole = self.world.metric.turn / 4
        south, north = np.clip(ax.get_ylim(), -pole, pole)
        x, y = np.meshgrid(np.linspace(*ax.get_xlim(), steps), np.linspace(south, north, steps))
        return x, y, self.world.rows(np.column_stack([x.ravel(), y.ravel()]))

    def ball(self, center: Floats, radius: float) -> Floats:
        return self.world.ball(self.place(center), radius)

    def frame(self, ax: Axes, places: Floats, *, legend: bool, stretch: bool = False) -> None:
        super().frame(ax, places, legend=legend, stretch=stretch)
        turn = self.world.metric.turn
        ax.xaxis.set_major_formatter(lambda x, _: _degrees(turn / 2 - (turn / 2 - x) % turn))
        ax.yaxis.set_major_formatter(lambda y, _: _degrees(y) if abs(y) <= turn / 4 else "")


def _degrees(angle: float) -> str:
    return f"{round(angle, 9):.10g}".replace("-", "−")


def _axis_name(table: Table, column: int, usual: list[str] | None) -> str:
    """The columns of a bare array have only numbers, so they get the `usual` names."""
    name = table.columns[column]
    if usual and list(table.columns) == list(range(len(usual))):
        return usual[column]
    return f"column {name}" if isinstance(name, int) else shortened(name, LONGEST_NAME)


def _is_pair(columns: Sequence[Hashable]) -> bool:
    is_list = isinstance(columns, Collection) and not isinstance(columns, str)
    return is_list and len(columns) == len(set(columns)) == 2
