"""Identical rows share one site, so a pile of any height is searched and stored once."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints, runs

MANY_SITES = 4000
FEW_COLUMNS = 12


@dataclass(frozen=True, eq=False)
class Sites:
    points: Floats  # (sites, columns)
    copies: Ints  # (sites,) how many rows lie there
    of_row: Ints  # (rows,) the site of each row

    @classmethod
    def of(cls, points: Floats) -> "Sites":
        """Group identical rows. The order of the sites does not depend on that of the rows."""
        fingerprint = _fingerprints(points)
        order = fingerprint.argsort()
        points, fingerprint = points.take(order, axis=0), fingerprint[order]
        is_first = np.ones(len(points), dtype=bool)
        suspects = (fingerprint[1:] == fingerprint[:-1]).nonzero()[0]
        if len(suspects):
            is_first[suspects + 1] = (points[suspects] != points[suspects + 1]).any(axis=1)
            points = points[is_first]
        site = is_first.cumsum() - 1
        if len(points) > MANY_SITES:
            by_place = _order_by_place(points)
            points, site = points.take(by_place, axis=0), _inverse(by_place)[site]
        of_row = np.empty_like(order)
        of_row[order] = site
        return cls(points, np.bincount(of_row), of_row)

    @classmethod
    def one_per_row(cls, points: Floats) -> "Sites":
        return cls(points, np.ones(len(points), dtype=np.intp), np.arange(len(points)))

    def __len__(self) -> int:
        return len(self.points)

    @property
    def has_duplicates(self) -> bool:
        return len(self.points) < len(self.of_row)

    def first_copy(self) -> Ints:
        """For each row, the first row at its site."""
        rows, first = self._rows_by_site
        return rows[first[self.of_row]]

    def rows_at(self, sites: Ints) -> Ints:
        """All rows of the first site in input order, then those of the second, and so on."""
        rows, first = self._rows_by_site
        return rows[runs(first[sites], self.copies[sites])]

    @cached_property
    def _rows_by_site(self) -> tuple[Ints, Ints]:
        return self.of_row.argsort(kind="stable"), self.copies.cumsum() - self.copies


def _order_by_place(points: Floats) -> Ints:
    """Cell by cell along the widest columns, so that neighbors lie near in memory too."""
    sample = np.sort(points[:: len(points) // 200], axis=0)
    low, span = sample[2], sample[-3] - sample[2]
    widest = [column for column in np.argsort(-span)[:4] if span[column] > 0]
    cell = np.zeros(len(points), dtype=np.uint16)
    for column in widest:
        side = int(min(len(points) / 8, 2**16 - 1) ** (1 / len(widest)))
        share = (points[:, column] - low[column]).clip(0, span[column]) / span[column]
        cell = cell * np.uint16(side) + (share * (side - 0.5)).astype(np.uint16)
    return cell.argsort(kind="stable")


def _inverse(order: Ints) -> Ints:
    position = np.empty_like(order)
    position[order] = np.arange(len(order))
    return position


def _fingerprints(points: Floats) -> NDArray[np.uint64]:
    if len(points.T) > 10 * FEW_COLUMNS:  # a few columns will do, if they tell all rows apart
        ascending = np.sort(of_a_few := _fingerprints(points[:, :FEW_COLUMNS]))
        if (ascending[1:] != ascending[:-1]).all():
            return of_a_few
    words = np.ascontiguousarray(points).view(np.uint32)
    fingerprints: NDArray[np.uint64] = np.einsum("ij,j->i", words, _multipliers(words.shape[1]))
    return fingerprints


@cache
def _multipliers(columns: int) -> NDArray[np.uint64]:
    return np.full(columns, 0x9E3779B97F4A7C15, dtype=np.uint64).cumprod()
