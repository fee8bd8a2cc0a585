"""Run every detector on each data set, and grade it where the truth is known."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lofedu.comparison.data_sets import standard_shapes
from lofedu.comparison.detectors import DETECTORS
from lofedu.comparison.trials import GRADES, Trial
from lofedu.data.arrays import Bools, Floats
from lofedu.data.errors import InputError
from lofedu.datasets import Scene
from lofedu.lof.traces import Trace, trace
from lofedu.scores.verdict import decide

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULT_K, DEFAULT_SHARE = 20, 0.08


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    trials: dict[str, Trial]  # by data set
    figure: "Figure | None"

    def scores(self, data_set: str | None = None) -> pd.DataFrame:
        """One row per point and one column per detector. By default, of the first data set."""
        trial = self._trial(data_set)
        columns: dict[str, Floats | float] = {
            name: detector.scores if detector else np.nan
            for name, detector in trial.detectors.items()
        }
        return pd.DataFrame(columns, trial.trace.table.pandas_index())

    def flags(self, data_set: str | None = None) -> pd.DataFrame:
        """Like `scores`, with True for each row that the figure shows as flagged."""
        trial = self._trial(data_set)
        columns: dict[str, Bools | bool] = {
            name: trial.verdict(detector).is_flagged if detector else False
            for name, detector in trial.detectors.items()
        }
        return pd.DataFrame(columns, trial.trace.table.pandas_index())

    def to_frame(self) -> pd.DataFrame:
        """ROC AUC and average precision, for each detector on each data set with true labels."""
        rows = [
            {"data set": data_set, "detector": name, **trial.grades(name)}
            for data_set, trial in self.trials.items()
            if trial.truth is not None
            for name in trial.detectors
        ]
        index = ["data set", "detector"]
        return pd.DataFrame(rows, columns=[*index, *GRADES]).set_index(index)

    def _trial(self, data_set: str | None) -> Trial:
        if data_set is not None and data_set not in self.trials:
            raise InputError(f"No data set is named {data_set!r}. Use one of {list(self.trials)}.")
        return self.trials[data_set or next(iter(self.trials))]

    def __repr__(self) -> str:
        if (grades := self.to_frame()).empty:
            return "Comparison without true labels. Give truth= for ROC AUC and average precision."
        return grades.to_string(float_format="{:.3f}".format)


def compare(
    data: Any = None,
    truth: Any = None,
    *,
    k: int | None = None,
    scale: str | None = "standard",
    contamination: float | None = None,
    seed: int = 0,
    draw: bool = True,
) -> Comparison:
    """Draw what LOF and six other detectors flag: on `data`, or on five simulated data sets.

    truth:         1 for each outlier and 0 for each other row, or the name of such a column.
                   It only grades the detectors. A Scene brings its own.
    k:             for LOF and the k-th neighbor distance. By default a Scene's k, or 20.
    contamination: the share that each detector flags. By default the true share, or 8%.
                   Only the generalized ESD test decides by itself how many rows to flag.
    """
    if data is None and truth is not None:
        raise InputError("There is truth but no data. Give the rows that it labels.")
    if isinstance(truth, str):
        data, truth = _split_off(data, truth)
    if isinstance(data, Scene) and truth is None and data.outliers:
        truth = [label in data.outliers for label in data.labels]
    title, usual_k = (data.title, data.k) if isinstance(data, Scene) else ("data", DEFAULT_K)
    data_sets = standard_shapes(seed) if data is None else {title: (data, truth)}
    trials = {
        name: _trial(
            trace(rows, usual_k if k is None else k, scale=scale), known, contamination, seed
        )
        for name, (rows, known) in data_sets.items()
    }
    if not draw:
        return Comparison(trials, None)
    from lofedu.comparison.grid import detector_grid

    return Comparison(trials, detector_grid(trials))


def _trial(traced: Trace, truth: Any, share: float | None, seed: int) -> Trial:
    truth = None if truth is None else _checked_truth(truth, len(traced))
    if share is None:
        share = DEFAULT_SHARE if truth is None else min(float(truth.mean()), 0.5)
    else:
        decide(traced.lof, contamination=share)  # refuses what is no share
    return Trial(traced, truth, share, {name: fit(traced, seed) for name, fit in DETECTORS.items()})


def _split_off(frame: Any, column: str) -> tuple[Any, Any]:
    names = list(frame.columns) if hasattr(frame, "to_numpy") and hasattr(frame, "columns") else []
    if column not in names:
        raise InputError(
            f"truth={column!r} is no column of a frame. Give one, or a list of 0 and 1."
        )
    return frame[[name for name in names if name != column]], frame[column]


def _checked_truth(truth: Any, rows: int) -> Bools:
    values = np.asarray(truth)
    if values.shape != (rows,):
        raise InputError(
            f"truth has the shape {values.shape}. Give one label for each of {rows:,} rows."
        )
    if set(values.tolist()) != {0, 1}:
        raise InputError(
            "truth must hold 1 for outliers and 0 for the rest, with some of each. "
            "For scikit-learn's labels of -1 and 1, give labels == -1."
        )
    return values.astype(bool)
