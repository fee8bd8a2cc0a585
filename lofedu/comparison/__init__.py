"""LOF beside five other outlier detectors."""

from lofedu.comparison.comparing import Comparison, compare

__all__ = ["Comparison", "compare"]
