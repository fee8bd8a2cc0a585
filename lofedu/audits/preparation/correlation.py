"""How the columns move together, so that a value is judged beside the row's other values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofedu.data.arrays import Bools, Floats

LEAST_ROWS, ROWS_PER_COLUMN = 20, 4
RIDGE = 0.003  # added to each variance, so that an exact relation does not magnify rounding
ROUNDS = 4
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Correlation:
    """Its methods take departures: standardized rows, less what is typical of their categories."""

    center: Floats
    spread: Floats
    root: Floats | None  # the inverse square root of the correlations; None with too few rows

    @classmethod
    def learn(cls, departures: Floats, steps: Floats) -> "Correlation":
        """Each round gives less weight to the rows that the last round found distant.

        `steps` is each column's resolution. No relation is trusted to be finer than that.
        """
        varies = steps > 0
        found = cls(np.zeros(len(varies)), np.ones(len(varies)), None)
        if len(departures) < rows_needed(int(varies.sum())) or len(varies) > len(departures):
            return found
        for _ in range(ROUNDS):
            filled = found.fill(departures, found.center)
            weights = _weights(found.squared_lengths(filled - found.center))
            center = np.average(filled, axis=0, weights=weights)
            covariance = (filled - center).T * weights @ (filled - center) / weights.sum()
            spread = np.where(varies, np.sqrt(covariance.diagonal() + steps**2), 1)
            correlations = covariance / np.outer(spread, spread)
            np.fill_diagonal(correlations, 1 + RIDGE)
            sizes, directions = np.linalg.eigh(correlations)
            found = cls(center, spread, directions / np.sqrt(sizes) @ directions.T)
        return found

    def remove(self, departures: Floats) -> Floats:
        """Of all ways to remove the correlation, this keeps each column nearest to itself."""
        if self.root is None:
            return departures
        # Unlike a matrix product, einsum rounds all rows alike, so identical rows stay identical.
        rows = np.ascontiguousarray(departures)
        return np.asarray(np.einsum("ij,jk->ik", rows, self.root / self.spread[:, None]))

    def squared_lengths(self, departures: Floats) -> Floats:
        return np.asarray((self.remove(departures) ** 2).sum(axis=1))

    def fill(self, departures: Floats, centers: Floats) -> Floats:
        """Fill each gap with the value that brings its row nearest to the row's center."""
        gaps: Bools = np.isnan(departures)
        filled = np.where(gaps, centers, departures)
        if self.root is None or not gaps.any():
            return filled
        counts, away = gaps.sum(axis=1), filled - centers
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, 1 + len(alike) * count**2 // CELLS_AT_ONCE):
                columns = gaps[rows].nonzero()[1].reshape(-1, count)
                pull = np.einsum("ij,jk->ik", away[rows], self.precision)
                among_gaps = self.precision[columns[:, :, None], columns[:, None, :]]
                moves = np.linalg.solve(among_gaps, np.take_along_axis(pull, columns, 1)[..., None])
                filled[rows[:, None], columns] -= moves[..., 0]
        return filled

    def away(self, departures: Floats) -> Floats:
        """From the center, with the gaps filled."""
        return self.fill(departures, self.center) - self.center

    @cached_property
    def precision(self) -> Floats:
        """The inverse of the covariances."""
        whitened = self.remove(np.eye(len(self.spread)))
        return whitened @ whitened.T

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray(np.linalg.inv(self.precision), float)

    @cached_property
    def spread_beside_others(self) -> Floats:
        """How far each column usually lies from what the other columns predict."""
        return self.spread if self.root is None else 1 / np.sqrt(self.precision.diagonal())


def rows_needed(columns: int) -> int:
    return max(LEAST_ROWS, ROWS_PER_COLUMN * columns)


def _weights(squared_lengths: Floats) -> Floats:
    """1 for an ordinary row. It falls so quickly that a wild row has no say."""
    edge = max(2 * np.sqrt(np.median(squared_lengths)), 3) ** 2  # twice a usual row's distance
    return np.asarray((edge / np.maximum(squared_lengths, edge)) ** 2)
