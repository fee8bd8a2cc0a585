"""scikit-learn's metrics. Those that lofedu cannot search become a matrix of distances."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.metrics import DistanceMetric, pairwise_distances
from sklearn.neighbors import VALID_METRICS

from lofedu.data import limits
from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.metrics import ALIASES, NAMES, Metric, as_metric

SYNONYMS = {"p": "minkowski", "infinity": "chebyshev"}


@dataclass(frozen=True)
class SklearnMetric:
    name: Any  # a name or a function
    params: dict[str, Any]
    traced: Metric  # the metric of the trace

    @classmethod
    def of(cls, metric: Any, p: float | None, params: dict[str, Any] | None) -> "SklearnMetric":
        params = dict(params or {})
        if metric == "pyfunc" and "func" in params:
            metric = params.pop("func")
        if callable(metric):
            return cls(metric, params, as_metric(partial(metric, **params)))
        name = SYNONYMS.get(metric, metric)
        if name == "minkowski":
            params = {"p": 2 if p is None else p, "w": None} | params
            is_fractional = isinstance(params["p"], int | float) and 0 < params["p"] < 1
            if params["w"] is None and not is_fractional:
                traced = as_metric(name, params["p"])
                return cls(traced.name, params if traced.name == name else {}, traced)
        elif name in (*NAMES, *ALIASES) and name != "haversine" and not params:
            return cls(name, params, as_metric(name))
        if name not in (known := {*VALID_METRICS["ball_tree"], *VALID_METRICS["brute"]}):
            raise InputError(
                f"Unknown metric {metric!r}. Use {', '.join(sorted(known))} or a function."
            )
        return cls(name, params, as_metric("precomputed"))

    @property
    def needs_matrix(self) -> bool:
        return self.traced.name == "precomputed" and self.name != "precomputed"

    def matrix(self, fitted: Floats, new: Any = None) -> Floats:
        """The distance from each new row, or else each fitted row, to each fitted row."""
        rows = fitted if new is None else dense_copy(new)
        if len(rows) * len(fitted) > limits.MAX_CELLS:
            raise InputError(
                f"The metric {self.name!r} needs all {len(rows):,} × {len(fitted):,} distances; "
                f"the limit is {limits.MAX_CELLS:,}. Use fewer rows, or a Minkowski metric."
            )
        try:
            distances = self._measure(rows, fitted)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The metric {self.name!r} cannot measure these rows: {error}. "
                "Check metric_params and the columns."
            ) from None
        if np.isnan(distances).any():
            row = np.isnan(distances).sum(axis=1).argmax()
            raise InputError(
                f"The metric {self.name!r} gives no distance for row {row} (counted from 0). "
                "Leave the row out or use another metric."
            )
        if new is None:
            np.fill_diagonal(distances, 0)
        return distances

    def _measure(self, rows: Floats, fitted: Floats) -> Floats:
        if self.name in VALID_METRICS["ball_tree"]:
            metric = DistanceMetric.get_metric(self.name, **self.params)
            return np.asarray(metric.pairwise(rows, fitted))
        distances: Floats = pairwise_distances(rows, fitted, self.name, **self.params)
        # These formulas round, and would leave identical rows a hair apart.
        both = np.nan_to_num(np.vstack([rows, fitted]), nan=np.inf)
        site = np.unique(both, axis=0, return_inverse=True)[1].ravel()
        distances[site[: len(rows), None] == site[len(rows) :]] = 0
        return distances


def dense_copy(X: Any) -> Floats:
    limits.check_shape(*X.shape)
    return np.array(X.toarray() if hasattr(X, "toarray") else X, dtype=np.float64)


def dense_graph(graph: Any, k: int, *, is_square: bool) -> Floats:
    """A sparse matrix of distances lists only the near rows. The others are far, not at 0."""
    limits.check_shape(*graph.shape, is_matrix=True)
    listed = graph.tocoo()
    far = 2 * listed.data.max(initial=0) or 1
    distances = np.full(graph.shape, far, dtype=np.result_type(graph.dtype, np.float32))
    distances[listed.row, listed.col] = listed.data
    if is_square:
        np.fill_diagonal(distances, 0)
    if (distances < far).sum(axis=1).min() - is_square < k:
        raise InputError(
            f"Some rows of the sparse matrix list fewer than n_neighbors = {k} other rows. "
            "List more neighbors in it, or lower n_neighbors."
        )
    is_symmetric = is_square and graph.shape[0] == graph.shape[1]
    return np.minimum(distances, distances.T) if is_symmetric else distances
