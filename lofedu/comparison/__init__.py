"""LOF beside five other outlier detectors."""

from lofedu.comparison.results import Comparison, compare

__all__ = ["Comparison", "compare"]
