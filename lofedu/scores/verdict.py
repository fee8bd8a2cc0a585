"""From scores to flags: the bands for reading a score, the cutoff and contamination."""

from dataclasses import dataclass
from math import ceil, isfinite
from numbers import Real
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Floats, read_only
from lofedu.data.errors import InputError
from lofedu.lof.rounding import TIE

DEFAULT_CUTOFF = 1.5


class Band(NamedTuple):
    name: str
    up_to: float
    meaning: str  # completes "The row is ..."
    short: str  # for a table


BANDS = (
    Band("dense", 0.95, "in a denser spot than its neighbors", "denser than its neighbors"),
    Band("ordinary", 1.25, "much like its neighbors", "like its neighbors"),
    Band(
        "sparse",
        DEFAULT_CUTOFF,
        "in a slightly sparser spot than its neighbors",
        "slightly sparser",
    ),
    Band("mild", 3.0, "at the edge of a cluster, or a mild outlier", "edge or mild outlier"),
    Band("strong", float("inf"), "a strong local outlier", "strong outlier"),
)


def is_above(lof: Floats | float, cutoff: float) -> Bools:
    """A score that equals the cutoff on paper is not above it."""
    return np.greater(lof, cutoff * (1 + TIE))


def band(lof: float) -> Band:
    return next(band for band in BANDS if not is_above(lof, band.up_to))


@dataclass(frozen=True, eq=False)
class Verdict:
    is_flagged: Bools  # per row: its score is above the cutoff
    cutoff: float
    contamination: float | None = None  # the share that the cutoff came from
    tied_at_cut: int = 0  # rows of equal score that the share would have split


def decide(lof: Floats, cutoff: float | None = None, contamination: float | None = None) -> Verdict:
    """Flag the scores above `cutoff` (1.5 by default), or the top share `contamination`."""
    tied = 0
    if contamination is not None:
        if cutoff is not None:
            raise InputError("Both cutoff and contamination are given. Choose one of them.")
        cutoff, tied = _cut_top_share(lof, contamination)
    elif cutoff is None:
        cutoff = DEFAULT_CUTOFF
    elif not isinstance(cutoff, Real) or not isfinite(cutoff) or cutoff <= 0:
        raise InputError(f"cutoff={cutoff!r} is no score. Use a positive number, such as 1.5.")
    return Verdict(read_only(is_above(lof, cutoff)), float(cutoff), contamination, tied)


def _cut_top_share(lof: Floats, share: float) -> tuple[float, int]:
    """The percentile, as in scikit-learn, moved where it would split rows of equal score."""
    if not isinstance(share, Real) or not 0 < share <= 0.5:
        raise InputError(
            f"contamination={share!r} is no share of outliers. "
            "Use a number above 0 and at most 0.5, such as 0.05 for 5%."
        )
    ranked = np.sort(lof)[::-1]
    count = max(ceil(share * (len(lof) - 1) - TIE), 1)
    last = float(ranked[count - 1])
    percentile = float(np.quantile(lof, 1 - share))
    lower = ranked[is_above(last / ranked, 1)]
    if len(lower) == len(lof) - count:
        return (percentile if is_above(last, percentile) else float(ranked[count % len(lof)])), 0
    tied = len(lof) - len(lower) - int(is_above(lof, last).sum())
    if not is_above(last, 1):
        return last, tied
    return (last + max(float(lower[0]) if len(lower) else 1.0, 1.0)) / 2, tied
