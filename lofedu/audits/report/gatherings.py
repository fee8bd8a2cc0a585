"""Flags that gather in one category or one stretch of dates, beyond what chance would give."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lofedu.audits.report import context
from lofedu.audits.scoring import Scoring
from lofedu.data.arrays import Bools, Floats, Ints

FALSE_ALARMS = 0.01  # flags that fall at random give a gathering in at most this share of audits
FEWEST_FLAGS, LEAST_SHARE, LEAST_RISE = 3, 0.2, 2
SLICES_OF_TIME = 40
MOST_GATHERINGS = 3


class Gathering(NamedTuple):
    column: Hashable
    first: str  # the category, or the first date with a flag
    last: str  # the same, or the last such date
    flags: int
    rows: int
    chance: float  # of a gathering so dense in any group that was tried; an upper bound


def find_gatherings(audit: Scoring) -> list[Gathering]:
    """The least likely first. A group whose flags were already told is left out."""
    is_flagged, (columns, _, all_dates) = audit.verdict.is_flagged, context.of_audit(audit)
    if is_flagged.sum() < FEWEST_FLAGS:
        return []
    found = []
    for name, texts in columns.items():
        dates = all_dates.get(name)
        groups = _categories(texts, is_flagged) if dates is None else _stretch(dates, is_flagged)
        for rows, chance in groups:
            first, last = texts[rows[[0, -1]]].tolist()
            counts = int(is_flagged[rows].sum()), len(rows)
            found.append((Gathering(name, first, last, *counts, chance * len(columns)), rows))
    gatherings, untold = list[Gathering](), is_flagged.copy()
    for gathering, rows in sorted(found, key=lambda pair: pair[0].chance):
        is_news = 2 * untold[rows].sum() > gathering.flags
        is_first_of_its_kind = all(
            (other.column in all_dates) != (gathering.column in all_dates) for other in gatherings
        )
        if gathering.chance < FALSE_ALARMS and (is_news or is_first_of_its_kind):
            gatherings.append(gathering)
            untold[rows] = False
    return gatherings[:MOST_GATHERINGS]


def _categories(texts: NDArray[Any], is_flagged: Bools) -> Iterator[tuple[Ints, float]]:
    """The rows of each category in which flags gather, and the chance of that."""
    names, flags = np.unique(texts[is_flagged], return_counts=True)
    for name in names[(flags >= _fewest(is_flagged)) & (names != "")]:
        rows = np.flatnonzero(texts == name)
        chance = _chances(np.array([len(rows)]), is_flagged[rows].sum(keepdims=True), is_flagged)
        yield rows, chance[0] * len(set(texts.tolist()))


def _stretch(dates: Floats, is_flagged: Bools) -> Iterator[tuple[Ints, float]]:
    """Cut the time into slices of equally many rows, and try every run of slices."""
    rows = np.argsort(dates, kind="stable")[: np.isfinite(dates).sum()]
    if not len(rows):
        return
    dates, is_flagged = dates[rows], is_flagged[rows]
    cuts = dates.searchsorted(dates[np.arange(SLICES_OF_TIME) * len(rows) // SLICES_OF_TIME])
    edges, flags_before = np.union1d(cuts, [len(rows)]), np.append(0, is_flagged.cumsum())
    starts, ends = (edges[side] for side in np.triu_indices(len(edges), 1))
    chances = _chances(ends - starts, flags_before[ends] - flags_before[starts], is_flagged)
    if chances[best := chances.argmin()] < 1:
        flagged = dates[starts[best] : ends[best]][is_flagged[starts[best] : ends[best]]]
        yield rows[(flagged[0] <= dates) & (dates <= flagged[-1])], chances[best] * len(chances)


def _chances(rows: Ints, flags: Ints, is_flagged: Bools) -> Floats:
    """For each group, the chance of so many flags or more if they fell on rows at random.

    This is Fisher's exact test. A group that is too slight to be worth telling gets 1.
    """
    all_rows, all_flags = len(is_flagged), int(is_flagged.sum())
    rises = flags * (all_rows - rows) >= LEAST_RISE * (all_flags - flags) * rows
    log_factorial = np.append(0, np.log(np.arange(1, all_rows + 1)).cumsum())

    def log_choose(n: Any, k: Any) -> Any:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    chances = np.ones(len(rows))
    for group in np.flatnonzero(rises & (flags >= _fewest(is_flagged))):
        inside = np.arange(flags[group], min(rows[group], all_flags) + 1)
        ways = log_choose(rows[group], inside) + log_choose(
            all_rows - rows[group], all_flags - inside
        )
        chances[group] = np.exp(ways - log_choose(all_rows, all_flags)).sum()
    return chances


def _fewest(is_flagged: Bools) -> float:
    return max(FEWEST_FLAGS, LEAST_SHARE * int(is_flagged.sum()))
