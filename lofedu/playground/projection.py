"""Where a row is drawn. A place is (across, up), in the units of the data."""

from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lof.traces import Trace
from lofedu.metrics import Haversine
from lofedu.render.world_map import WorldMap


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


class OnWorldMap(Projection):
    """Longitude runs across and latitude up."""

    def __init__(self, trace: Trace, world: WorldMap) -> None:
        super().__init__(trace)
        self.world = world
        self.axes.reverse()
        degree = self.metric.of_length(2 * np.sin(np.radians([0.5])))  # in km
        self.units = world.units / degree

    def places(self, rows: Any) -> Floats:
        return self.world.places(np.asarray(rows, dtype=float))

    def rows(self, places: Any) -> Floats:
        return self.world.rows(np.asarray(places, dtype=float))

    def unit_ball(self, place: Floats, radius: float) -> Floats:
        return np.asarray((self.world.ball(place, radius) - place) / (radius * self.units))


def projection_of(trace: Trace, loaded: Floats) -> Projection:
    """A map follows the rows as they were `loaded`, so that it holds still during a drag."""
    if isinstance(trace.metric, Haversine):
        return OnWorldMap(trace, WorldMap.around(trace.metric, loaded))
    return Projection(trace)
