"""scikit-learn's metrics as Metric objects, for the estimator and for audits of fitted models."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics import DistanceMetric, pairwise_distances
from sklearn.neighbors import VALID_METRICS, BallTree

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.metrics import ALIASES, NAMES, Haversine, Metric, as_metric, length

SYNONYMS = {"p": "minkowski", "infinity": "chebyshev"}
YES_OR_NO = ("dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule")
BY_SCIPY = (*YES_OR_NO, "braycurtis", "canberra", "correlation", "hamming")
MOST_TREE_COLUMNS = 15


def effective(metric: Any, p: float | None, params: Any) -> tuple[Any, dict[str, Any]]:
    """A model's `effective_metric_` and `effective_metric_params_`, from its arguments."""
    params = dict(params or {})
    if metric == "pyfunc" and "func" in params:
        return params.pop("func"), params
    name = metric if callable(metric) else SYNONYMS.get(metric, metric)
    if name == "minkowski":
        params = {"p": 2 if p is None else p, "w": None} | params
        name = from_sklearn(name, params).name
        return name, params if name == "minkowski" else {}
    return name, params


def from_sklearn(name: Any, params: dict[str, Any]) -> Metric:
    """lofedu's own metric where it has the same one. Otherwise scikit-learn does the measuring."""
    if callable(name):
        return as_metric(partial(name, **params))
    params = {key: value for key, value in params.items() if value is not None}
    p = params.get("p", 2)
    if name == "minkowski" and "w" not in params and not (isinstance(p, float) and 0 < p < 1):
        return as_metric(name, p)
    if name == "haversine":
        return InRadians(name, turn=2 * np.pi, radius=1)
    if name == "sqeuclidean" and not params:
        return Squared(name)
    if name in (*NAMES, *ALIASES) and not params:
        return as_metric(name)
    if name not in (known := {*VALID_METRICS["ball_tree"], *VALID_METRICS["brute"], *SYNONYMS}):
        raise InputError(f"Unknown metric {name!r}. Use {', '.join(sorted(known))} or a function.")
    return Borrowed(name, params=params)


def takes_a_matrix(name: Any) -> bool:
    return bool(name == "precomputed")


def takes_gaps(name: Any) -> bool:
    return bool(name == "nan_euclidean")


class InRadians(Haversine):
    def _check_angles(self, table: Table) -> None:
        """scikit-learn takes any angle."""


class Squared(Metric):
    def of_length(self, lengths: Floats) -> Floats:
        return lengths**2

    def as_length(self, distances: Floats) -> Floats:
        return np.sqrt(distances)


@dataclass(frozen=True)
class Borrowed(Metric):
    params: dict[str, Any] = field(default_factory=dict, compare=False)

    has_coordinates = False

    def check(self, table: Table, *, is_new: bool) -> None:
        to_first = self._measure(table.values, table.values[:1])[:, 0]
        is_lost = ~np.isfinite(to_first) & (table.values != table.values[0]).any(axis=1)
        if is_lost.any():
            row = 0 if np.isnan(to_first).all() else int(is_lost.argmax())
            raise self._no_distance(f"row {table.labels[row]!r}")

    def lengths(self, a: Floats, b: Floats) -> Floats:
        distances = self._measure(a, b)
        weights = np.sqrt(np.arange(a.shape[1]) + np.pi)  # only equal rows share a weighted sum
        x, y = (np.where(np.isnan(rows), np.e, rows).copy() for rows in (a, b))  # gaps are equal
        of_x, of_y = (np.einsum("ij,j->i", rows, weights) for rows in (x, y))
        row, other = np.divmod(np.flatnonzero(of_x[:, None] == of_y), len(b))
        is_same = (x[row] == y[other]).all(axis=1)
        distances[row[is_same], other[is_same]] = 0  # the formulas leave them a hair apart
        if np.isnan(distances).any():
            raise self._no_distance(f"the row {a[np.isnan(distances).sum(axis=1).argmax()]}")
        return distances

    def lengths_among(self, points: Floats, a: Ints, b: Ints) -> Floats:
        a, b = np.broadcast_arrays(a, b)
        lengths = np.empty(a.shape)
        for point in np.unique(a):
            lengths[a == point] = self.lengths(points[[point]], points[b[a == point]])[0]
        return lengths

    def as_minkowski(self) -> tuple[Floats, Metric] | None:
        params, p = self.params, self.params.get("p", 2)
        if self.name == "seuclidean":
            return np.diag(np.power(params["V"], -0.5)), as_metric("euclidean")
        if self.name == "minkowski" and 1 <= p < inf:
            return np.diag(np.power(params["w"], 1 / p)), as_metric("minkowski", p)
        if self.name == "mahalanobis":
            with suppress(np.linalg.LinAlgError):
                inverse = np.asarray(params["VI"] if "VI" in params else np.linalg.inv(params["V"]))
                return np.linalg.cholesky((inverse + inverse.T) / 2), as_metric("euclidean")
        return None

    def own_tree(self, points: Floats) -> Any:
        suits = self.name == "canberra" and points.shape[1] <= MOST_TREE_COLUMNS
        return BallTree(points, metric=self.name).query if suits else None

    def _measure(self, a: Floats, b: Floats) -> Floats:
        name = self.name
        try:
            if name in BY_SCIPY and not self.params:  # scikit-learn rules on any parameters
                return _by_scipy(a, b, name)
            if name in VALID_METRICS["ball_tree"]:
                return np.asarray(DistanceMetric.get_metric(name, **self.params).pairwise(a, b))
            return np.asarray(pairwise_distances(a, b, name, **self.params))
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The metric {self.name!r} cannot measure these rows: {error}. "
                "Check metric_params and the columns."
            ) from None

    def _no_distance(self, row: str) -> InputError:
        return InputError(
            f"The metric {self.name!r} gives no distance for {row}. "
            "Leave the row out or use another metric."
        )


def _by_scipy(a: Floats, b: Floats, name: Any) -> Floats:
    """The same distances as scikit-learn's, but SciPy lets other threads run meanwhile."""
    if name == "braycurtis":  # SciPy's own differs from scikit-learn's for negative values
        sums = length(a, 1)[:, None] + length(b, 1)
        return np.asarray(cdist(a, b, "cityblock") / np.where(sums > 0, sums, 1))
    return np.asarray(cdist(a != 0, b != 0, name) if name in YES_OR_NO else cdist(a, b, name))
