"""Seven detectors behind one interface. A higher score always means more outlying."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest
from sklearn.svm import OneClassSVM

from lofedu.comparison.esd import ALPHA, critical_value, generalized_esd
from lofedu.data.arrays import Floats
from lofedu.data.scaling import column_divisors
from lofedu.lof.traces import Trace
from lofedu.scores.verdict import Verdict

SAMPLE = 2_000  # the most rows that the SVM and the robust covariance are fitted on


class Detector(NamedTuple):
    scores: Floats  # of the fitted rows
    score_new: Callable[[Floats], Floats]
    keeps_scale: bool = False  # its cutoff is read on the scores as they are
    own_verdict: Verdict | None = None  # of a test, which needs no share of outliers

    def as_factor(self, scores: Floats) -> Floats:
        """Scores in the same order on a scale like LOF's, so that one rule cuts them all."""
        if self.keeps_scale:
            return scores
        median = np.median(self.scores)
        spread = np.median(np.abs(self.scores - median)) or np.ptp(self.scores) or 1
        return np.asarray(np.exp(np.arcsinh((scores - median) / spread)))  # the median becomes 1


def lof(trace: Trace, seed: int) -> Detector:
    return Detector(trace.lof, lambda rows: trace.score_new(rows).lof, keeps_scale=True)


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


def esd_test(trace: Trace, seed: int) -> Detector | None:
    """Each column by itself. The score is a z-score that the test's outliers have no part in."""
    if len(trace) < 3:
        return None
    alpha = ALPHA / len(trace.columns)  # so that more columns bring no more false alarms
    is_outlier = np.transpose([generalized_esd(x, alpha=alpha).is_flagged for x in trace.data.T])
    mean = trace.data.mean(axis=0, where=~is_outlier)
    spread = trace.data.std(axis=0, ddof=1, where=~is_outlier)
    spread = np.where(spread > 0, spread, column_divisors(trace.table, "standard") / len(trace))

    def score(rows: Floats) -> Floats:
        return np.asarray(np.abs((rows - mean) / spread).max(axis=1))

    verdict = Verdict(np.any(is_outlier, axis=1), float(critical_value(len(trace), alpha)))
    return Detector(score(trace.data), score, keeps_scale=True, own_verdict=verdict)


DETECTORS: dict[str, Callable[[Trace, int], Detector | None]] = {
    "LOF": lof,
    "z-score": z_score,
    "k-th neighbor": kth_neighbor,
    "Isolation Forest": isolation_forest,
    "One-Class SVM": one_class_svm,
    "Robust covariance": robust_covariance,
    "Generalized ESD": esd_test,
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
