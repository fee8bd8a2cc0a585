"""scikit-learn's LocalOutlierFactor, on top of the trace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, issparse
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError, some_of
from lofedu.data.table import Table
from lofedu.estimator.graphs import dense_graph
from lofedu.estimator.nearest import nearest_rows
from lofedu.estimator.stored import migrated
from lofedu.lof.traces import checked_k, trace
from lofedu.metrics import Metric
from lofedu.scores.verdict import decide, is_above
from lofedu.sklearn_metrics import effective, from_sklearn, takes_a_matrix, takes_gaps

ALGORITHMS = ("auto", "ball_tree", "kd_tree", "brute")


def only_with(method: str, *, novelty: bool) -> Callable[[Any], Any]:
    def check(model: "LocalOutlierFactor") -> bool:
        if bool(model.novelty) != novelty:
            purpose = "to score new rows" if novelty else "to label the fitted rows"
            raise AttributeError(
                f"{method} is not available when novelty={not novelty}. "
                f"Use novelty={novelty} {purpose}."
            )
        return True

    decorator: Callable[[Any], Any] = available_if(check)
    return decorator


class LocalOutlierFactor(OutlierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes the place of `sklearn.neighbors.LocalOutlierFactor`, and keeps the trace in `trace_`.

    The arguments, methods and attributes are scikit-learn's, negated scores included.
    `algorithm`, `leaf_size` and `n_jobs` change nothing: lofedu chooses its own exact search.
    """

    __module__ = "lofedu"  # pickles hold the public name, so moving this file breaks none

    def __init__(
        self,
        n_neighbors: int = 20,
        *,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str | Callable[..., float] = "minkowski",
        p: float | None = 2,
        metric_params: dict[str, Any] | None = None,
        contamination: float | str = "auto",
        novelty: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.contamination = contamination
        self.novelty = novelty
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Trace the rows of X. `y` is ignored."""
        self._check_options()
        metric = effective(self.metric, self.p, self.metric_params)
        self.effective_metric_, self.effective_metric_params_ = metric
        table = self._table(X, reset=True)
        self.n_neighbors_ = _fitting_k(self.n_neighbors, len(table))
        self._trace(table)
        self.negative_outlier_factor_ = _in_precision_of(X, -self.trace_.lof)
        self.offset_ = self._offset()
        return self

    @only_with("fit_predict", novelty=False)
    def fit_predict(self, X: Any, y: Any = None) -> Ints:
        """-1 for each outlier among the rows of X, and 1 for each other row."""
        return self.fit(X)._predict()

    @only_with("predict", novelty=True)
    def predict(self, X: Any = None) -> Ints:
        """-1 for each new row that is an outlier, and 1 for each other."""
        return self._predict(X)

    @only_with("score_samples", novelty=True)
    def score_samples(self, X: Any) -> NDArray[Any]:
        """The negated LOF of new rows."""
        return _in_precision_of(X, -self._lof(X))

    @only_with("decision_function", novelty=True)
    def decision_function(self, X: Any) -> NDArray[Any]:
        """`score_samples(X) - offset_`, which is negative for outliers only."""
        lof, cutoff = self._lof(X), -self.offset_
        margin = cutoff - lof
        return _in_precision_of(X, np.where(is_above(lof, cutoff), margin, margin.clip(min=0)))

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """The distances and positions of exactly `n_neighbors` fitted rows, nearest first.

        Without X, for the fitted rows themselves. Ties are cut off here, but not in the scores.
        """
        check_is_fitted(self)
        new = None if X is None else self._table(X, reset=False)
        count = self.n_neighbors_ if n_neighbors is None else n_neighbors
        distance, row = nearest_rows(self.trace_, new, count)
        return (distance, row) if return_distance else row

    def kneighbors_graph(
        self, X: Any = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> Any:
        """`kneighbors` as a sparse matrix of ones ("connectivity") or distances ("distance")."""
        if mode not in ("connectivity", "distance"):
            raise InputError(f"Unknown mode {mode!r}. Use 'connectivity' or 'distance'.")
        distance, row = self.kneighbors(X, n_neighbors)
        values = distance.ravel() if mode == "distance" else np.ones(row.size)
        starts = np.arange(0, row.size + 1, row.shape[1])
        return csr_matrix((values, row.ravel(), starts), shape=(len(row), self.n_samples_fit_))

    def _lof(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.trace_.score_new(self._table(X, reset=False)).lof

    def _predict(self, X: Any = None) -> Ints:
        check_is_fitted(self)
        lof = self.trace_.lof if X is None else self._lof(X)
        return np.where(is_above(lof, -self.offset_), -1, 1)

    def _check_options(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise InputError(f"Unknown algorithm {self.algorithm!r}. Use {some_of(ALGORITHMS)}.")
        if not isinstance(self.novelty, bool | np.bool_):
            raise InputError(f"novelty={self.novelty!r} is no truth value. Use True or False.")

    def _trace(self, table: Table) -> None:
        metric = "precomputed" if self._has_gaps else self._metric
        self.trace_, self.n_samples_fit_ = trace(table, self.n_neighbors_, metric), len(table)

    def _offset(self) -> float:
        share: Any = None if self.contamination == "auto" else self.contamination
        return -decide(self.trace_.lof, contamination=share).cutoff

    @property
    def _metric(self) -> Metric:
        return from_sklearn(self.effective_metric_, self.effective_metric_params_)

    @property
    def _has_gaps(self) -> bool:
        """A trace takes no missing values, so under this metric it gets the distances."""
        return takes_gaps(self.effective_metric_)

    def _table(self, X: Any, *, reset: bool) -> Table:
        """What the trace sees of X."""
        labels, is_matrix = _labels(X), takes_a_matrix(self.effective_metric_)
        X = self._validated(X, reset=reset)
        if self._has_gaps:
            rows = np.array(X.toarray() if hasattr(X, "toarray") else X, dtype=np.float64)
            self._fit_X: Floats = rows if reset else self._fit_X
            return self._distances(rows, labels)
        if is_matrix and issparse(X):
            X = dense_graph(X, self.n_neighbors, is_square=reset)
        table = _finite_table(X, labels, is_matrix)
        if reset:
            self._fit_X = table.values
            return table
        return replace(table, columns=self.trace_.columns)

    def _distances(self, rows: Floats, labels: Any) -> Table:
        limits.check_shape(len(rows), len(self._fit_X))
        return as_table(self._metric.lengths(rows, self._fit_X), labels, is_matrix=True)

    def _validated(self, X: Any, *, reset: bool) -> Any:
        """Match names and widths as scikit-learn does. Its slower checks run only on odd input."""
        is_array = type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "bfiu" and X.size > 0
        is_plain = (is_array or hasattr(X, "columns")) and not self._has_gaps
        if is_plain and is_array and reset:
            self.n_features_in_ = X.shape[1]
            if hasattr(self, "feature_names_in_"):
                del self.feature_names_in_
            return X
        try:
            return validate_data(
                self,
                X,
                reset=reset,
                skip_check_array=is_plain,
                accept_sparse="csr",
                ensure_all_finite=self._has_gaps and "allow-nan",
            )
        except ValueError as error:
            raise InputError(str(error)) from None

    def __getstate__(self) -> dict[str, Any]:
        """Only parameters and data, and none of lofedu's own objects."""
        state = dict(super().__getstate__())
        if "trace_" in state:
            table = state.pop("trace_").table
            state["_rows"] = {name: getattr(table, name) for name in ("labels", "columns", "exact")}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(migrated(state) if "trace_" in state else state)
        if rows := self.__dict__.pop("_rows", None):
            has_gaps, X = self._has_gaps, self._fit_X
            self._trace(self._distances(X, rows["labels"]) if has_gaps else Table(X, **rows))
            dtype = self.negative_outlier_factor_.dtype
            self.negative_outlier_factor_ = (-self.trace_.lof).astype(dtype)
            self.offset_ = self.offset_ if hasattr(self, "offset_") else self._offset()

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "offset_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = tags.input_tags.positive_only = takes_a_matrix(self.metric)
        tags.input_tags.allow_nan = takes_gaps(self.metric)
        return tags


def _fitting_k(n_neighbors: object, rows: int) -> int:
    try:
        return checked_k(n_neighbors, rows)
    except InputError as error:
        raise InputError(f"n_neighbors = {n_neighbors!r}, n_samples = {rows}: {error}") from None


def _labels(X: Any) -> Any:
    """A frame's index labels the rows, unless it repeats itself, which scikit-learn allows."""
    if not hasattr(X, "iloc"):
        return None
    return X.index if X.index.is_unique else range(len(X))


def _finite_table(X: Any, labels: Any, is_matrix: bool) -> Table:
    try:
        return as_table(X, labels, is_matrix=is_matrix)
    except InputError as error:
        if isinstance(X, np.ndarray) and X.dtype.kind == "f" and not np.isfinite(X).all():
            raise InputError(f"Input X contains NaN or infinity. {error}") from None
        raise


def _in_precision_of(X: Any, scores: Floats) -> NDArray[Any]:
    """The calculation is always in float64; float32 input gets float32 back."""
    dtypes = set(X.dtypes) if hasattr(X, "iloc") else {getattr(X, "dtype", None)}
    return scores.astype(np.float32) if dtypes == {np.dtype(np.float32)} else scores
