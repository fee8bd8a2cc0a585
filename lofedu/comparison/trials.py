"""All detectors on one data set: what each flags, and its grades where the truth is known."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from lofedu.comparison.detectors import Detector
from lofedu.data.arrays import Bools
from lofedu.lof.traces import Trace
from lofedu.scores.verdict import Verdict, decide

GRADES = {"ROC AUC": roc_auc_score, "average precision": average_precision_score}


@dataclass(frozen=True, eq=False)
class Trial:
    trace: Trace
    truth: Bools | None  # per row: it is an outlier
    share: float  # of the rows, for each detector to flag
    detectors: dict[str, Detector | None]  # None for one that could not be fitted

    def verdict(self, detector: Detector) -> Verdict:
        """Its cutoff lies on the scale of `detector.as_factor`."""
        factors = detector.as_factor(detector.scores)
        return detector.own_verdict or decide(factors, contamination=self.share)

    def grades(self, name: str) -> dict[str, float]:
        detector = self.detectors[name]
        if detector is None or self.truth is None:
            return dict.fromkeys(GRADES, np.nan)
        return {title: float(grade(self.truth, detector.scores)) for title, grade in GRADES.items()}
