"""The scikit-learn estimator."""

from lofedu.estimator.model import LocalOutlierFactor
from lofedu.estimator.stored import load_model

__all__ = ["LocalOutlierFactor", "load_model"]
