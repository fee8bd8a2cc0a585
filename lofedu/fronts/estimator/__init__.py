"""The scikit-learn estimator."""

from lofedu.fronts.estimator.model import LocalOutlierFactor

__all__ = ["LocalOutlierFactor"]
