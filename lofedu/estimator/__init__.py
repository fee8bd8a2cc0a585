"""The scikit-learn estimator."""

from lofedu.estimator.model import LocalOutlierFactor

__all__ = ["LocalOutlierFactor"]
