"""LOF beside six other outlier detectors."""

from lofedu.comparison.comparing import Comparison, compare
from lofedu.comparison.esd import EsdTest, generalized_esd

__all__ = ["Comparison", "EsdTest", "compare", "generalized_esd"]
