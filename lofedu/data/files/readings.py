"""A Table of the rows that can be scored, with an account of every other row and column."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.errors import InputError, some_of
from lofedu.data.files import dates, roles
from lofedu.data.files.columns import Column, composed, table_of
from lofedu.data.files.labels import meant
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.data.files.sheets import Source
from lofedu.data.table import Names, Table


class NotScored(NamedTuple):
    label: Hashable
    reason: str
    position: int  # among all input rows, from 0


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    table: Table  # the rows that can be scored; in each gap stands the median of its column
    left_out: dict[Hashable, str]  # column: why it is no measurement
    not_scored: list[NotScored]
    columns: Sequence[Column]  # all input columns, with all input rows
    positions: Ints  # for each row of the table, its place among all input rows
    row_numbers: Names  # for each input row: its row in a spreadsheet, or its place in a frame
    id: Hashable | None = None  # the column that supplied the labels, or several joined by commas
    source: Source | None = None  # None unless it came from a file
    id_columns: Names = ()
    category_names: Names = ()
    remarks: Sequence[str] = ()  # sentences on how the cells were read
    input_gaps: Bools | None = None  # (all input rows, measurements), if there are any
    unclear: Names = ()  # the columns that were left out although they could be measurements

    @cached_property
    def gaps(self) -> Bools:
        """Where the table holds only a stand-in."""
        if self.input_gaps is None:
            return np.zeros(self.table.values.shape, bool)
        return self.input_gaps[self.positions]

    @property
    def values(self) -> Floats:
        """The measurements, with NaN in the gaps."""
        values = self.table.values
        return values if self.input_gaps is None else np.where(self.gaps, np.nan, values)

    def gaps_in(self, row: int) -> dict[Hashable, str]:
        """What is wrong with each cell of this row that holds no number."""
        names = [self.table.columns[at] for at in self.gaps[row].nonzero()[0]]
        return {name: self.by_name[name].fault(self.positions[row]) for name in names}

    @cached_property
    def categories(self) -> dict[Hashable, Texts]:
        return {name: self._texts(name) for name in self.category_names}

    @cached_property
    def context(self) -> dict[Hashable, Texts]:
        """The cells that help a reviewer to place a row: names, dates, codes and remarks."""
        names = [name for name, why in self.left_out.items() if why != roles.EMPTY]
        return {name: self._texts(name) for name in names if name != self.id}

    @cached_property
    def dates(self) -> dict[Hashable, Floats]:
        """For each column of dates, numbers that sort as the dates do."""
        found = (self.by_name[name] for name, why in self.left_out.items() if why == roles.DATE)
        return {c.name: dates.in_order(c.cells, c.values)[self.positions] for c in found}

    def measuring(self, names: Names) -> "Reading":
        """The same rows, with these columns as their measurements."""
        table, gaps = table_of([self.by_name[name] for name in names], self.row_numbers)
        table = replace(table.take(self.positions), labels=self.table.labels)
        left_out = {name: why for name, why in self.left_out.items() if name not in names}
        unclear = tuple(name for name in self.unclear if name not in names)
        return replace(self, table=table, input_gaps=gaps, left_out=left_out, unclear=unclear)

    def question(self, why: str) -> InputError:
        """Asks whether the first unclear column is a measurement."""
        names = ",".join(map(str, [*self.table.columns, *self.category_names]))
        return InputError(
            f"The column {self.unclear[0]!r} could be a code, such as a serial number, or a "
            f"measurement. {why} Give --columns {names!r} to leave it out, or add it to that list "
            "to use it (columns= in Python)."
        )

    def without(self, rows: Bools, why: str = "") -> "Reading":
        """List these rows as not scored: for the reason given, or else for their gaps."""
        return self.excluding({row: why or self._faults(row) for row in rows.nonzero()[0].tolist()})

    def excluding(self, reasons: Mapping[int, str]) -> "Reading":
        if not reasons:
            return self
        labels, positions = self.table.labels, self.positions
        dropped = [NotScored(labels[row], why, int(positions[row])) for row, why in reasons.items()]
        not_scored = sorted([*self.not_scored, *dropped], key=lambda row: row.position)
        kept = np.delete(np.arange(len(self.table)), list(reasons))
        if not len(kept):
            raise InputError(
                f"No row can be scored. In row {not_scored[0].label}, {not_scored[0].reason}. "
                "Correct the cells, or choose complete columns with --columns (columns= in Python)."
            )
        table = self.table.take(kept)
        table = replace(table, labels=tuple(table.labels))
        return replace(self, table=table, not_scored=not_scored, positions=positions[kept])

    def complete(self) -> "Reading":
        """Only the rows that have every measurement."""
        return self.without(self.gaps.sum(axis=1) > 0)

    def label(self, wanted: Hashable) -> Hashable:
        """The label that someone means, who may have typed 17 as "17" or "A" as "a"."""
        if str(wanted) in self._reasons:
            raise InputError(
                f"Row {wanted} was not scored: {self._reasons[str(wanted)]}. Correct that first."
            )
        try:
            return self.table.labels[self.table.row_of(wanted)]
        except InputError:
            return meant(wanted, self.table.labels, "No row has the label")

    @cached_property
    def by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _reasons(self) -> dict[str, str]:
        return {str(row.label): row.reason for row in self.not_scored}

    def _faults(self, row: int) -> str:
        gaps = self.gaps_in(row)
        if len(gaps) > 1 and all(fault.endswith(" is empty") for fault in gaps.values()):
            return f"the columns {some_of(list(gaps), 3)} are empty"
        more = f"; and {len(gaps) - 3} more" if len(gaps) > 3 else ""
        return "; ".join(list(gaps.values())[:3]) + more

    def _texts(self, name: Hashable) -> Texts:
        return np.array([*map(composed, self.by_name[name].texts())], TEXT)[self.positions]

    def __repr__(self) -> str:
        return f"Reading({len(self.table):,} rows, {len(self.table.columns):,} columns)"
