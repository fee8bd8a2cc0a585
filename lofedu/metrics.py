"""The ways to measure the distance between two rows. Each metric is one object."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf, prod
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.data.matrix import check_matrix, check_non_negative
from lofedu.data.table import Table

DistanceFunction = Callable[[Floats, Floats], float]

EARTH_RADIUS = 6371.0088  # the mean radius, in km


def length(vectors: Floats, p: float) -> Floats:
    """The Minkowski length of each vector along the last axis."""
    if p == 2:
        lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    elif p == 1:
        lengths = np.einsum("...i->...", np.abs(vectors))
    elif p == inf:
        is_short = vectors.shape[-1] < 32  # then NumPy is far quicker going column by column
        lengths = np.abs(np.moveaxis(vectors, -1, 0), order="C" if is_short else "K").max(axis=0)
    else:
        shares = np.abs(vectors, dtype=float)
        longest = shares.max(axis=-1)  # dividing by it keeps a high power in range
        shares /= np.where(longest > 0, longest, 1)[..., None]
        powers = prod([shares] * int(p)) if p in range(9) else shares**p  # multiplying is quicker
        lengths = longest * np.sum(powers, axis=-1) ** (1 / p)
    return np.asarray(lengths)


@dataclass(frozen=True)
class Metric:
    """A metric places each row as a point, and reads its distance from the length between points.

    The rows that its methods take are already divided by the scaling.
    """

    name: str
    p: float = 2.0  # the Minkowski power of the length between points

    has_columns: ClassVar[bool] = True  # the table holds measurements, not distances
    has_coordinates: ClassVar[bool] = True  # the distance splits over the columns
    is_straight: ClassVar[bool] = False  # the distance depends on the differences alone
    can_scale: ClassVar[bool] = True
    bears_threads: ClassVar[bool] = True
    least_size: ClassVar[float] = 0  # a smaller coordinate is rounded as coarsely as one this large

    def __str__(self) -> str:
        return self.name

    def check(self, table: Table, *, is_new: bool) -> None:
        """Refuse rows that this metric cannot measure."""

    def place(self, rows: Floats) -> Floats:
        return rows

    def lengths(self, a: Floats, b: Floats) -> Floats:
        """(len(a), len(b)) from each point of `a` to each point of `b`."""
        differences = np.subtract(a.T[:, :, None], b.T[:, None, :], order="C")
        return length(differences.transpose(1, 2, 0), self.p)

    def lengths_among(self, points: Floats, a: Ints, b: Ints) -> Floats:
        """Between the points at the positions `a` and `b`, whose shapes broadcast."""
        return length(points[a] - points[b], self.p)

    def of_length(self, lengths: Floats) -> Floats:
        """The distances that these lengths stand for."""
        return lengths

    def as_length(self, distances: Floats) -> Floats:
        """The reverse of `of_length`."""
        return distances

    def as_minkowski(self) -> "tuple[Floats, Metric] | None":
        """A matrix and a Minkowski metric that gives the same lengths for `points @ matrix`."""
        return None

    def own_tree(self, points: Floats) -> Any:
        """The `query` of a search tree, where another library has one for this metric."""

    def shares(self, row: Floats, others: Floats, counts: Ints) -> Floats:
        """Each column's share of the distances to the others, each taken `counts` times."""
        totals: Floats = counts @ self._terms(row, others)
        return totals / (float(totals.sum()) or 1)

    def _terms(self, row: Floats, others: Floats) -> Floats:
        gaps = np.abs(self.place(others) - self.place(row))
        gaps /= gaps.max() or 1
        return gaps * (gaps == gaps.max(axis=1, keepdims=True)) if self.p == inf else gaps**self.p

    def typical(self, row: Floats, others: Floats, counts: Ints) -> Floats:
        """The values that would put the row among the others: the median of each column."""
        order = others.argsort(axis=0)
        ends, ordered = counts[order].cumsum(axis=0), np.take_along_axis(others, order, axis=0)
        middles = ((ends < (counts.sum() + more) // 2).sum(axis=0) for more in (1, 2))
        low, high = (ordered[middle, np.arange(len(row))] for middle in middles)
        return np.asarray(np.where(low == high, low, low / 2 + high / 2))

    def formula(self, a: Sequence[str], b: Sequence[str]) -> str | None:
        """The distance between two rows of written numbers or symbols, if it has a formula."""
        return None

    def ball(self, center: Floats, radius: float, basis: Floats) -> Floats:
        """The outline of all that lies within `radius`, drawn at `row @ basis`. It may be empty."""
        return np.empty((0, 2))

    def route(self, a: Floats, b: Floats) -> Floats:
        """The corners of the line that pictures the distance between two drawn places."""
        return np.array([a, b])


class Minkowski(Metric):
    """Manhattan (p = 1), Euclidean (p = 2), Chebyshev (p = ∞) and all between them."""

    is_straight = True

    def __str__(self) -> str:
        return self.name.capitalize() + ("" if self.name in POWERS else f" (p = {self.p:g})")

    def formula(self, a: Sequence[str], b: Sequence[str]) -> str:
        gaps = list(map(_minus, a, b))
        if self.p == 1 or len(gaps) == 1:
            return " + ".join(f"|{gap}|" for gap in gaps)
        if self.p == 2:
            return f"√({' + '.join(f'({gap})²' for gap in gaps)})"
        if self.p == inf:
            return f"max({', '.join(f'|{gap}|' for gap in gaps)})"
        return f"({' + '.join(f'|{gap}|^{self.p:g}' for gap in gaps)})^(1/{self.p:g})"

    def ball(self, center: Floats, radius: float, basis: Floats) -> Floats:
        rim = _circle()
        if len(basis) > 1:  # the points of the unit ball that reach farthest in each direction
            directions = rim @ basis.T
            shares = np.abs(directions) / length(directions, inf)[:, None]
            farthest = np.sign(directions) * shares ** (inf if self.p == 1 else 1 / (self.p - 1))
            rim = farthest / length(farthest, self.p)[:, None] @ basis
        return np.asarray(center @ basis + radius * rim)

    def route(self, a: Floats, b: Floats) -> Floats:
        return np.array([a, (b[0], a[1]), b] if self.p == 1 else [a, b])


class Cosine(Metric):
    """1 - the cosine of the angle between two rows. Its points lie on the unit sphere."""

    def check(self, table: Table, *, is_new: bool) -> None:
        if not (has_direction := table.values.any(axis=1)).all():
            raise InputError(
                f"Row {table.labels[int(np.argmin(has_direction))]!r} is all zeros, so it has no "
                "direction and no cosine distance. Leave the row out or use another metric."
            )

    def place(self, rows: Floats) -> Floats:
        rows = rows / length(rows, inf)[..., None]  # keeps the squares in range
        return rows / length(rows, 2)[..., None]

    def of_length(self, lengths: Floats) -> Floats:
        return lengths**2 / 2  # equals 1 - cos, and stays exact for small angles

    def as_length(self, distances: Floats) -> Floats:
        return np.sqrt(2 * distances)

    def typical(self, row: Floats, others: Floats, counts: Ints) -> Floats:
        """Size does not count, so the others are brought to the row's size in its usual columns."""
        is_usual = np.arange(len(row)) != self.shares(row, others, counts).argmax()
        if not (row[is_usual].any() and others[:, is_usual].any(axis=1).all()):
            is_usual[:] = True
        factors = length(row[is_usual], 2) / length(others[:, is_usual], 2)
        return super().typical(row, others * factors[:, None], counts)

    def formula(self, a: Sequence[str], b: Sequence[str]) -> str:
        product = " + ".join(f"{_factor(x)} · {_factor(y)}" for x, y in zip(a, b, strict=True))
        sizes = (f"√({' + '.join(f'{_factor(x)}²' for x in row)})" for row in (a, b))
        return f"1 − ({product}) / ({' · '.join(sizes)})"

    def ball(self, center: Floats, radius: float, basis: Floats) -> Floats:
        if len(basis) != 2:
            return super().ball(center, radius, basis)
        opening = np.arccos(max(1 - radius, -1))
        angle = np.arctan2(center[1], center[0]) + np.linspace(-opening, opening, 60)
        arc = 1_000 * np.hypot(*center) * np.column_stack([np.cos(angle), np.sin(angle)])
        return np.asarray(np.vstack([[0, 0], arc]) @ basis)


@dataclass(frozen=True)
class Haversine(Metric):
    """The way over the globe between places given as latitude and longitude."""

    turn: float = 360  # a whole circle, in the unit of the angles
    radius: float = EARTH_RADIUS

    can_scale = False
    least_size = 2

    def check(self, table: Table, *, is_new: bool) -> None:
        if len(table.columns) != 2:
            raise InputError(
                "The haversine distance needs two columns, latitude and then longitude, but the "
                f"data has {len(table.columns)}. Choose those two columns."
            )
        self._check_angles(table)

    def _check_angles(self, table: Table) -> None:
        first, second = map(str, table.columns)
        if "lat" in second.lower() and "lat" not in first.lower():
            raise InputError(
                f"The column {first!r} comes before {second!r}, but the haversine distance takes "
                f"the latitude first. Choose the columns in the order {second}, {first}."
            )
        limits = (self.turn / 4, self.turn)
        for row, column in np.argwhere(np.abs(table.values) > np.multiply(limits, 1 + 1e-6))[:1]:
            raise InputError(
                f"At {table.cell_name(row, column)}, {table.values[row, column]:g} is no "
                f"{('latitude', 'longitude')[column]}, which lies within ±{limits[column]:g}. "
                "Give the latitude first and the longitude second."
            )

    def place(self, rows: Floats) -> Floats:
        latitude, longitude = self._radians(rows)
        ring = np.cos(latitude)
        return np.stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], -1)

    def of_length(self, lengths: Floats) -> Floats:
        return np.asarray(2 * self.radius * np.arcsin(np.minimum(lengths / 2, 1)))

    def as_length(self, distances: Floats) -> Floats:
        return 2 * np.sin(distances / (2 * self.radius))

    def _terms(self, row: Floats, others: Floats) -> Floats:
        """The two terms of the formula: north-south, and east-west, which shrinks at the poles."""
        terms = np.sin(self._radians(others - row) / 2) ** 2
        terms[1] *= np.cos(self._radians(row)[0]) * np.cos(self._radians(others)[0])
        return np.asarray(terms.T)

    def typical(self, row: Floats, others: Floats, counts: Ints) -> Floats:
        """Longitudes are taken around their own mean direction, so 179 lies next to -179."""
        middle = np.angle(counts @ np.exp(1j * self._radians(others)[1])) * self.turn / (2 * np.pi)
        together = np.column_stack([others[:, 0], self.beside(middle, others[:, 1])])
        typical = super().typical(row, together, counts)
        start = 0 if others[:, 1].max() > self.turn / 2 else -self.turn / 2
        typical[1] -= self.turn * np.floor((typical[1] - start) / self.turn)
        return typical

    def formula(self, a: Sequence[str], b: Sequence[str]) -> str:
        a, b = ([angle + "°" * (self.turn == 360) for angle in place] for place in (a, b))
        north, east = (f"sin²(({gap}) / 2)" for gap in map(_minus, a, b))
        return f"2 · {self.radius:.8g} · arcsin √({north} + cos({a[0]}) · cos({b[0]}) · {east})"

    def ball(self, center: Floats, radius: float, basis: Floats) -> Floats:
        (latitude, _), arc, (north, east) = self._radians(center), radius / self.radius, _circle().T
        height = np.sin(latitude) * np.cos(arc) + np.cos(latitude) * np.sin(arc) * north
        ahead = np.cos(latitude) * np.cos(arc) - np.sin(latitude) * np.sin(arc) * north
        rim = np.column_stack([np.arcsin(height), np.arctan2(np.sin(arc) * east, ahead)])
        return np.asarray((rim * self.turn / (2 * np.pi) + (0, center[1])) @ basis)

    def beside(self, middle: float, longitude: Floats) -> Floats:
        """The same longitudes, written as near to `middle` as whole turns can bring them."""
        return np.asarray(longitude - self.turn * np.round((longitude - middle) / self.turn))

    def _radians(self, rows: Floats) -> Floats:
        return rows.T * (2 * np.pi / self.turn)


class Precomputed(Metric):
    """Each row already holds its distances to all traced rows."""

    has_columns = has_coordinates = can_scale = False

    def check(self, table: Table, *, is_new: bool) -> None:
        (check_non_negative if is_new else check_matrix)(table)

    def lengths(self, a: Floats, b: Floats) -> Floats:
        return a

    def lengths_among(self, points: Floats, a: Ints, b: Ints) -> Floats:
        return points[a, b]


@dataclass(frozen=True, kw_only=True)
class Custom(Metric):
    """The user's own function of two rows."""

    function: DistanceFunction

    has_coordinates = bears_threads = False

    def lengths(self, a: Floats, b: Floats) -> Floats:
        return self._call(a[:, None], b)

    def lengths_among(self, points: Floats, a: Ints, b: Ints) -> Floats:
        return self._call(points[a], points[b])

    def _call(self, a: Floats, b: Floats) -> Floats:
        a, b = np.broadcast_arrays(a, b)
        results = map(self.function, *(rows.reshape(-1, a.shape[-1]) for rows in (a, b)))
        distances = np.array(list(results), dtype=float).reshape(a.shape[:-1])
        for at in map(tuple, np.argwhere(~(np.isfinite(distances) & (distances >= 0)))[:1]):
            raise InputError(
                f"The metric function returned {distances[at]} for {a[at]} and {b[at]}. "
                "It must return a finite distance of 0 or more."
            )
        distances[(a == b).all(axis=-1)] = 0  # whatever the function rounds
        return distances


POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": inf}
OTHERS = {"cosine": Cosine, "haversine": Haversine, "precomputed": Precomputed}
ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}
NAMES = (*POWERS, "minkowski", *OTHERS)


def as_metric(metric: str | DistanceFunction | Metric, p: float | None = None) -> Metric:
    if isinstance(metric, Metric):
        return metric
    name = "custom" if callable(metric) else ALIASES.get(str(metric).lower(), str(metric).lower())
    if takes_p(name):
        return _minkowski(2 if p is None else p)
    if p is not None:
        raise InputError(f"p={p!r} applies only to the metric 'minkowski'. Use that, or drop p.")
    if callable(metric):
        return Custom(name, function=metric)
    if name not in NAMES:
        raise InputError(
            f"Unknown metric {metric!r}. Use {', '.join(NAMES)} or a function of two rows."
        )
    return Minkowski(name, POWERS[name]) if name in POWERS else OTHERS[name](name)


def takes_p(name: str) -> bool:
    return name == "minkowski"


def _minkowski(p: object) -> Metric:
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError(f"p={p!r} makes no Minkowski distance. Use a number of at least 1.")
    name = next((name for name, power in POWERS.items() if power == p), "minkowski")
    return Minkowski(name, float(p))


def _circle() -> Floats:
    angle = np.linspace(0, 2 * np.pi, 180, endpoint=False) + 1e-3
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _minus(a: str, b: str) -> str:
    return f"{a} + {b[1:]}" if b.startswith(("−", "-")) else f"{a} − {b}"


def _factor(number: str) -> str:
    return f"({number})" if number.startswith(("−", "-")) or " " in number else number
