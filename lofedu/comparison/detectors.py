"""Six detectors behind one interface. A higher score always means more outlying."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest
from sklearn.svm import OneClassSVM

from lofedu.data.arrays import Floats
from lofedu.data.scaling import column_divisors
from lofedu.lof.traces import Trace

SAMPLE = 2_000  # the most rows that the SVM and the robust covariance are fitted on


class Detector(NamedTuple):
    scores: Floats  # of the fitted rows
    score_new: Callable[[Floats], Floats]
    is_factor: bool = False  # its scores are positive, and 1 is ordinary

    def as_factor(self, scores: Floats) -> Floats:
        """Scores in the same order on a scale like LOF's, so that one rule cuts them all."""
        if self.is_factor:
            return scores
        median = np.median(self.scores)
        spread = np.median(np.abs(self.scores - median)) or np.ptp(self.scores) or 1
        return np.asarray(np.exp(np.arcsinh((scores - median) / spread)))  # the median becomes 1


def lof(trace: Trace, seed: int) -> Detector:
    return Detector(trace.lof, lambda rows: trace.score_new(rows).lof, is_factor=True)


def z_score(trace: Trace, seed: int) -> Detector:
    """The most standard deviations that any one column lies from its mean."""
    mean, spread = trace.data.mean(axis=0), column_divisors(trace.table, "standard")

    def score(rows: Floats) -> Floats:
        return np.asarray(np.abs((rows - mean) / spread).max(axis=1))

    return Detector(score(trace.data), score)


def kth_neighbor(trace: Trace, seed: int) -> Detector:
    """The plain distance, which is 0 in a pile."""

    def score(traced: Trace) -> Floats:
        return traced.per_row(traced.neighborhoods.kth_distance(traced.k))

    return Detector(score(trace), lambda rows: score(trace.score_new(rows)))


def isolation_forest(trace: Trace, seed: int) -> Detector:
    return _fitted(IsolationForest(random_state=seed), trace, trace.data)


def one_class_svm(trace: Trace, seed: int) -> Detector:
    return _fitted(OneClassSVM(), trace, _sample(trace.data, seed))


def robust_covariance(trace: Trace, seed: int) -> Detector | None:
    """None where most rows are identical, which leaves no covariance to estimate."""
    with warnings.catch_warnings(action="ignore"):  # it warns at length about dependent columns
        try:
            return _fitted(EllipticEnvelope(random_state=seed), trace, _sample(trace.data, seed))
        except ValueError:
            return None


DETECTORS: dict[str, Callable[[Trace, int], Detector | None]] = {
    "LOF": lof,
    "z-score": z_score,
    "k-th neighbor": kth_neighbor,
    "Isolation Forest": isolation_forest,
    "One-Class SVM": one_class_svm,
    "Robust covariance": robust_covariance,
}


def _fitted(model: Any, trace: Trace, rows: Floats) -> Detector:
    """A scikit-learn model that sees the columns centered, and scaled as the trace has them."""
    mean = trace.data.mean(axis=0)
    model.fit((rows - mean) / trace.divisors)

    def score(rows: Floats) -> Floats:
        return np.asarray(-model.score_samples((rows - mean) / trace.divisors))

    return Detector(score(trace.data), score)


def _sample(rows: Floats, seed: int) -> Floats:
    if len(rows) <= SAMPLE:
        return rows
    return np.random.default_rng(seed).choice(rows, SAMPLE, replace=False)
