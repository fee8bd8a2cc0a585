"""How the columns move together, so that a value is judged beside the row's other values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lofedu.data.arrays import Bools, Floats

LEAST_ROWS, ROWS_PER_COLUMN = 20, 4
LEAST_RIDGE, MOST_RIDGE, RIDGE_PER_ROW = 0.003, 0.1, 1e-6
ROUNDS, LOCAL_ROUNDS = 4, 2
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Correlation:
    """Its methods take departures: standardized rows, less what is typical of their categories."""

    center: Floats
    spread: Floats
    root: Floats | None  # the inverse square root of the correlations; None with too few rows
    ridge: float = 0  # added to each variance, or an exact relation would be magnified without end

    @classmethod
    def learn(cls, departures: Floats, steps: Floats) -> "Correlation":
        """Each round gives less weight to the rows that the last round found distant.

        `steps` is each column's resolution. No relation is trusted to be finer than that.
        """
        varies = steps > 0
        found = cls(np.zeros(len(varies)), np.ones(len(varies)), None)
        if len(departures) < rows_needed(int(varies.sum())) or len(varies) > len(departures):
            return found
        # With more rows, neighbors lie closer and show a small departure without much magnifying.
        # Less magnifying also keeps the search for them quick.
        ridge = min(max(RIDGE_PER_ROW * len(departures), LEAST_RIDGE), MOST_RIDGE)
        for _ in range(ROUNDS):
            filled = found.fill(departures, found.center)
            lengths = found.squared_lengths(filled - found.center)
            weights = _weights(lengths, max(4 * np.median(lengths), 9))
            center = np.average(filled, axis=0, weights=weights)
            covariance = (filled - center).T * weights @ (filled - center) / weights.sum()
            found = cls.of(center, covariance, steps, ridge)
        return found

    @classmethod
    def of(cls, center: Floats, covariance: Floats, steps: Floats, ridge: float) -> "Correlation":
        spread = np.where(steps > 0, np.sqrt(covariance.diagonal() + steps**2), 1)
        correlations = covariance / np.outer(spread, spread)
        np.fill_diagonal(correlations, 1 + ridge)
        sizes, directions = np.linalg.eigh(correlations)
        return cls(center, spread, directions / np.sqrt(sizes) @ directions.T, ridge)

    def within_clusters(self, rows: Floats, steps: Floats) -> "Correlation":
        """Learn again, from how each of these rows differs from the nearest fifth of them.

        Clusters that lie in a line look like a strong correlation. Removing that one would
        squeeze each cluster flat, and hide the errors along the line.
        """
        if self.root is None:
            return self
        found, count = self, max(len(rows) // 5, 10)
        for _ in range(LOCAL_ROUNDS):
            left = rows - _mean_of_nearest(rows, found.remove(rows - self.center), count)
            lengths = found.squared_lengths(left)
            if not (differs := lengths > 1e-12).any():
                break
            weights = _weights(lengths, 4 * np.median(lengths[differs]))
            covariance = left.T * weights @ left / weights.sum()
            # Near rows differ less in every direction. Only the shape is new, not the size.
            size = np.linalg.eigvalsh(self.remove(self.remove(covariance).T)).max()
            found = self.of(self.center, covariance / size, steps, self.ridge)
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


def _weights(squared_lengths: Floats, edge: float | np.floating) -> Floats:
    """1 up to the edge. Beyond it, a weight falls so quickly that a wild row has no say."""
    return np.asarray((edge / np.maximum(squared_lengths, edge)) ** 2)


def _mean_of_nearest(rows: Floats, points: Floats, count: int) -> Floats:
    distances = (points**2).sum(axis=1) - 2 * points @ points.T  # less a constant for each row
    np.fill_diagonal(distances, np.inf)
    is_near = distances <= np.partition(distances, count)[:, [count]] + 1e-6  # with all ties
    return np.asarray(is_near @ rows / is_near.sum(axis=1, keepdims=True))
