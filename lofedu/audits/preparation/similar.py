"""The rows that are most like a row in the values that it has."""

from dataclasses import dataclass

import numpy as np

from lofedu.audits.preparation.correlation import Correlation
from lofedu.data.arrays import Floats, Ints

MOST_EXAMPLES, MOST_CELLS = 1000, 1_000_000
FILLED_FROM = 5  # rows; an odd number, so that their median is a value that occurs
ROWS_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Examples:
    """Reference rows, as departures, in an order that does not depend on the input's."""

    rows: Floats
    correlation: Correlation

    @classmethod
    def learn(cls, departures: Floats, correlation: Correlation) -> "Examples":
        is_complete = ~np.isnan(departures).any(axis=1)
        rows = departures[is_complete] if is_complete.sum() >= 4 * FILLED_FROM else departures
        rows = correlation.fill(rows, correlation.center)
        lengths = correlation.squared_lengths(rows - correlation.center)
        order = np.lexsort([rows.sum(axis=1).round(9), lengths.round(9)])
        evenly = np.argsort(np.arange(len(order)) * (np.sqrt(5) - 1) / 2 % 1)  # at any length
        count = np.clip(MOST_CELLS // rows.shape[1], 50, MOST_EXAMPLES)
        return cls(rows[order[evenly[:count]]], correlation)

    def like(self, departures: Floats, count: int) -> Ints:
        """For each row, the `count` examples that are nearest in the columns without a gap."""
        has, count = ~np.isnan(departures), min(count, len(self.rows))
        own = np.nan_to_num(departures / self.correlation.spread)
        others = self.rows / self.correlation.spread
        distances = has @ others.T**2 - 2 * own @ others.T  # less a constant for each row
        distances += np.arange(len(others)) * 1e-9  # of equally near ones, the first wins
        return np.asarray(distances.argpartition(count - 1, axis=1)[:, :count])

    def fill(self, departures: Floats) -> Floats:
        """Start from the median of the most similar rows, and adjust it by the correlation."""
        filled, incomplete = departures.copy(), np.flatnonzero(np.isnan(departures).any(axis=1))
        for start in range(0, len(incomplete), ROWS_AT_ONCE):
            rows = incomplete[start : start + ROWS_AT_ONCE]
            centers = np.median(self.rows[self.like(departures[rows], FILLED_FROM)], axis=1)
            filled[rows] = self.correlation.fill(departures[rows], centers)
        return filled
