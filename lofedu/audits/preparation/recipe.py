"""The five steps of scale="auto". They are learned from reference rows, and fit any rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lofedu.audits.preparation import categories
from lofedu.audits.preparation.categories import Category, Labels, Split
from lofedu.audits.preparation.correlation import Correlation
from lofedu.audits.preparation.similar import Examples
from lofedu.audits.preparation.spreads import Spreads
from lofedu.data import precision
from lofedu.data.arrays import Floats
from lofedu.data.files import Reading
from lofedu.data.table import Names, Table

HUGE = 1e14  # whole numbers around such a value count from it, or rounding would hide their steps


class Rows(NamedTuple):
    values: Floats  # in the user's units, with NaN in the gaps
    texts: Labels

    @classmethod
    def of(cls, reading: Reading, origins: dict[int, int]) -> "Rows":
        values = precision.without_offsets(reading.table, origins)
        return cls(np.asfortranarray(np.where(reading.gaps, np.nan, values)), reading.categories)

    def take(self, rows: Any) -> "Rows":
        return Rows(self.values[rows], {name: text[rows] for name, text in self.texts.items()})


@dataclass(frozen=True, eq=False)
class Recipe:
    columns: Names
    origins: dict[int, int]
    spreads: Spreads
    categories: list[Category]
    correlation: Correlation
    examples: Examples
    grid: float  # what the prepared numbers are rounded to, or 0

    @classmethod
    def learn(cls, reference: Reading, k: int) -> "Recipe":
        columns, offsets = reference.table.columns, precision.offsets_of(reference.table)
        origins = {column: offset for column, offset in offsets.items() if abs(offset) > HUGE}
        rows = Rows.of(reference, origins)
        spreads = Spreads.learn(rows.values)
        standard, labels = spreads.standardize(rows.values), _labels(rows, columns, spreads)
        steps = spreads.steps(standard)
        chosen, correlation = categories.choose(standard, steps, labels, k)
        departures = categories.split(chosen, correlation, standard, labels).departures
        examples = Examples.learn(departures, correlation)
        correlation = correlation.within_clusters(examples.rows, steps)
        examples = replace(examples, correlation=correlation)
        grid = _grid(standard, steps, correlation) if chosen else 0
        return cls(columns, origins, spreads, chosen, correlation, examples, grid)

    def table(self, reading: Reading) -> Table:
        prepared = self.apply(Rows.of(reading, self.origins))
        return Table(np.ascontiguousarray(prepared), reading.table.labels, self.columns)

    def apply(self, rows: Rows) -> Floats:
        """The numbers that LOF sees: one column for each measurement."""
        split = self.split(rows)
        prepared = split.places + self.correlation.remove(self.examples.fill(split.departures))
        if not self.grid:
            return prepared
        return (prepared / self.grid).round(6).round() * self.grid  # a half always rounds alike

    def split(self, rows: Rows) -> Split:
        standard = self.spreads.standardize(rows.values)
        return categories.split(self.categories, self.correlation, standard, self.labels(rows))

    def labels(self, rows: Rows) -> Labels:
        return _labels(rows, self.columns, self.spreads)


def _grid(standard: Floats, steps: Floats, correlation: Correlation) -> float:
    """The prepared step of a lone measurement whose values repeat, such as whole degrees.

    Each level shifts its rows by a fraction of that step. Without rounding, groups of equal rows
    would land a hair apart, and look far denser than the readings can tell.
    """
    varying = standard[:, steps > 0]
    if varying.shape[1] > 1 or len(np.unique(varying)) > len(varying) / 2:
        return 0
    return float(correlation.remove(steps[None]).max())


def _labels(rows: Rows, columns: Names, spreads: Spreads) -> Labels:
    """The text columns and the flags."""
    flags = np.flatnonzero(spreads.is_flag).tolist()
    return {**rows.texts, **{columns[column]: rows.values[:, column] for column in flags}}
