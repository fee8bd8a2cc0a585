"""Where a row is drawn. A place is (across, up), in the units of the data."""

from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lof.traces import Trace
from lofedu.metrics import Haversine


class Projection:
    """The first column runs across, and the second up."""

    def __init__(self, trace: Trace) -> None:
        self.metric = trace.metric
        self.axes = list(trace.columns)
        self.units = trace.divisors  # how far a distance of 1 reaches along each axis

    def places(self, rows: Any) -> Floats:
        return np.asarray(rows, dtype=float)

    def rows(self, places: Any) -> Floats:
        return np.asarray(places, dtype=float)

    def unit_ball(self, place: Floats, radius: float) -> Floats:
        """The outline of the ball around a place, moved to (0, 0) and shrunk to a radius of 1."""
        return self.metric.ball(np.zeros(2), 1, np.eye(2))


class WorldMap(Projection):
    """Longitude runs across and latitude up. The map is cut open on the far side of `around`."""

    def __init__(self, trace: Trace, around: Floats) -> None:
        super().__init__(trace)
        latitude, longitude = np.radians(around).T
        self.middle = np.degrees(np.angle(np.exp(1j * longitude).sum()))
        self.axes.reverse()
        degree = self.metric.of_length(2 * np.sin(np.radians([0.5])))  # in km
        self.units = 1 / (degree * [max(np.cos(latitude.mean()), 0.1), 1])

    def places(self, rows: Any) -> Floats:
        latitude, longitude = np.transpose(rows)
        return np.stack([_near(self.middle, longitude), latitude], axis=-1)

    def rows(self, places: Any) -> Floats:
        longitude, latitude = np.transpose(places)
        return np.stack([np.clip(latitude, -90, 90), _near(0, longitude).round(12)], axis=-1)

    def unit_ball(self, place: Floats, radius: float) -> Floats:
        outline = self.metric.ball(place[::-1], radius, np.eye(2)[::-1])
        return np.asarray((outline - place) / (radius * self.units))


def projection_of(trace: Trace, loaded: Floats) -> Projection:
    """A map follows the rows as they were `loaded`, so that it holds still during a drag."""
    return WorldMap(trace, loaded) if isinstance(trace.metric, Haversine) else Projection(trace)


def _near(middle: float, longitude: Floats) -> Floats:
    return np.asarray(longitude - 360 * np.round((longitude - middle) / 360))
