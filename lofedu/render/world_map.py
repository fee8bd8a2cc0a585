"""The globe as a flat map. A row is (latitude, longitude), and its place is (across, up)."""

from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.metrics import Haversine

NARROWEST_PARALLEL = 0.02  # as a share of the equator


class WorldMap(NamedTuple):
    """The globe is cut open opposite the middle of the map."""

    metric: Haversine
    latitude: float  # of the middle
    longitude: float

    @classmethod
    def around(cls, metric: Haversine, rows: Floats) -> "WorldMap":
        """The cut runs through the widest gap between these rows."""
        turn, (latitudes, longitudes) = metric.turn, rows.T
        ordered = np.sort(longitudes % turn)
        gaps = np.diff(ordered, append=ordered[0] + turn)
        cut = ordered[gaps.argmax()] + gaps.max() / 2
        return cls(metric, (latitudes.min() + latitudes.max()) / 2, cut % turn - turn / 2)

    @property
    def units(self) -> Floats:
        """The angles across and up that are equally long in the middle of the map."""
        parallel = np.cos(self.latitude * 2 * np.pi / self.metric.turn)
        return np.array([1 / max(parallel, NARROWEST_PARALLEL), 1])

    def places(self, rows: Floats) -> Floats:
        return np.stack([self.metric.beside(self.longitude, rows[..., 1]), rows[..., 0]], axis=-1)

    def rows(self, places: Floats) -> Floats:
        pole, longitude = self.metric.turn / 4, self.metric.beside(0, places[..., 0]).round(12)
        return np.stack([places[..., 1].clip(-pole, pole), longitude], axis=-1)

    def ball(self, place: Floats, radius: float) -> Floats:
        """A ball that holds a pole reaches around the globe, and up to the edge of the map."""
        rim, turn = self.metric.ball(place[::-1], radius, np.eye(2)[::-1]), self.metric.turn
        if abs(np.diff(rim[:, 0], append=rim[0, 0]).clip(-turn / 2, turn / 2).sum()) < turn / 4:
            return rim
        rim, pole = rim[rim[:, 0].argsort()], np.copysign(turn / 4, place[1])
        return np.vstack([(rim[0, 0], pole), rim, (rim[-1, 0], pole)])
