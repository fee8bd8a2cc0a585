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
        return cls(columns, origins, spreads, chosen, correlation, examples)

    def table(self, reading: Reading) -> Table:
        prepared = self.apply(Rows.of(reading, self.origins))
        return Table(np.ascontiguousarray(prepared), reading.table.labels, self.columns)

    def apply(self, rows: Rows) -> Floats:
        """The numbers that LOF sees: one column for each measurement."""
        split = self.split(rows)
        return split.places + self.correlation.remove(self.examples.fill(split.departures))

    def split(self, rows: Rows) -> Split:
        standard = self.spreads.standardize(rows.values)
        return categories.split(self.categories, self.correlation, standard, self.labels(rows))

    def labels(self, rows: Rows) -> Labels:
        return _labels(rows, self.columns, self.spreads)


def _labels(rows: Rows, columns: Names, spreads: Spreads) -> Labels:
    """The text columns and the flags."""
    flags = np.flatnonzero(spreads.is_flag).tolist()
    return {**rows.texts, **{columns[column]: rows.values[:, column] for column in flags}}
