"""A Table of the rows that can be scored, with an account of every other row and column."""

from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.convert import as_new_rows, as_table
from lofedu.data.errors import InputError, some_of
from lofedu.data.files import roles
from lofedu.data.files.columns import NULLS, Column, columns_of_frame, columns_of_sheet, composed
from lofedu.data.files.layout import find_layout
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.data.files.sheets import Source, Upload, load_sheet
from lofedu.data.table import Names, Table

LABELS, NOT_CHOSEN = "it names the rows", "not among the chosen columns"


class NotScored(NamedTuple):
    label: Hashable
    reason: str
    position: int  # among all input rows, from 0


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    table: Table  # the rows that can be scored
    left_out: dict[Hashable, str]  # column: why it is no measurement
    not_scored: list[NotScored]
    columns: Sequence[Column]  # all input columns, with all input rows
    positions: Ints  # for each row of the table, its place among all input rows
    row_numbers: Names  # for each input row: its row in a spreadsheet, or its place in a frame
    id: Hashable | None = None  # the column that supplied the labels
    source: Source | None = None  # None unless it came from a file
    id_columns: Names = ()
    category_names: Names = ()
    remarks: Sequence[str] = ()  # sentences on how cells were read

    @cached_property
    def gaps(self) -> Bools:
        """Where a measurement is missing. The table holds a stand-in there."""
        used = [self._by_name[name] for name in self.table.columns]
        return ~np.column_stack([column.is_number[self.positions] for column in used])

    @property
    def values(self) -> Floats:
        """The measurements, with NaN in the gaps."""
        return np.where(self.gaps, np.nan, self.table.values)

    def gaps_in(self, row: int) -> dict[Hashable, str]:
        """What is wrong with each cell of this row that holds no number."""
        names = [self.table.columns[at] for at in self.gaps[row].nonzero()[0]]
        return {name: self._by_name[name].fault(self.positions[row]) for name in names}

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
        names = [name for name, why in self.left_out.items() if why == roles.DATE]
        return {name: self._by_name[name].values[self.positions] for name in names}

    def without(self, rows: Bools, why: str = "") -> "Reading":
        """List these rows as not scored: for the reason given, or else for their gaps."""
        if not rows.any():
            return self
        dropped = [
            NotScored(self.table.labels[row], why or self._faults(row), int(self.positions[row]))
            for row in rows.nonzero()[0].tolist()
        ]
        not_scored = sorted([*self.not_scored, *dropped], key=lambda row: row.position)
        if rows.all():
            raise _no_row(not_scored[0])
        labels = tuple(compress(self.table.labels, (~rows).tolist()))
        table = replace(self.table, values=self.table.values[~rows], labels=labels)
        return replace(self, table=table, not_scored=not_scored, positions=self.positions[~rows])

    def complete(self) -> "Reading":
        """Only the rows that have every measurement."""
        return self.without(self.gaps.any(axis=1))

    def _faults(self, row: int) -> str:
        faults = list(self.gaps_in(row).values())
        more = f"; and {len(faults) - 3} more" if len(faults) > 3 else ""
        return "; ".join(faults[:3]) + more

    def _texts(self, name: Hashable) -> Texts:
        return np.array(self._by_name[name].texts(), TEXT)[self.positions]

    @cached_property
    def _by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    def label(self, wanted: Hashable) -> Hashable:
        """The label that someone means, who may have typed 17 as "17" or "A" as "a"."""
        if str(wanted) in self._reasons:
            raise InputError(
                f"Row {wanted} was not scored: {self._reasons[str(wanted)]}. Correct that first."
            )
        try:
            return self.table.labels[self.table.row_of(wanted)]
        except InputError:
            return _match(wanted, self.table.labels, "No row has the label")

    def column(self, wanted: Hashable) -> Hashable:
        """The measured column that someone means."""
        names = self.table.columns
        return wanted if wanted in names else _match(wanted, names, "No column in use is named")

    @cached_property
    def _reasons(self) -> dict[str, str]:
        return {str(row.label): row.reason for row in self.not_scored}

    def __repr__(self) -> str:
        return f"Reading({len(self.table):,} rows, {len(self.table.columns):,} columns)"


def read_table(
    path: str | PathLike[str] | Upload,
    id: Hashable | None = None,
    columns: Iterable[Hashable] | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    is_matrix: bool = False,
) -> Reading:
    """Read a CSV, TSV or workbook file, or standard input if `path` is "-".

    id:         the column that names the rows. By default an ID or text column that tells them
                apart, or else each row's number in a spreadsheet.
    columns:    the measurements. By default all numeric columns but IDs, counters and dates.
    header_row: counted from 1; 0 if there is none.
    is_matrix:  the file is a square matrix of distances, so it is read whole or not at all.
    """
    options = {"sheet": sheet, "encoding": encoding, "decimal": decimal, "header_row": header_row}
    reading = read_data(path, id, columns, is_matrix=is_matrix, **options)
    if columns is not None and reading.category_names:
        name = reading.category_names[0]
        raise InputError(f"The column {name!r} holds no numbers. Choose other columns.")
    return reading.complete()


def _read_file(
    path: str | PathLike[str] | Upload,
    id: Hashable | None,
    columns: Iterable[Hashable] | None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    is_matrix: bool = False,
) -> Reading:
    grid = load_sheet(path, sheet, encoding)
    layout = find_layout(grid, header_row)
    found, mark = columns_of_sheet(grid, layout, decimal)
    if is_matrix and columns is None:
        columns = [column.name for column in found[-len(layout.rows) :]]
        id = found[0].name if id is None and len(found) > len(layout.rows) else id
    numbers = tuple((layout.rows + 1).tolist())
    reading = _read(found, numbers, None, layout.unusable, id, columns)
    if is_matrix and (reading := reading.complete()).not_scored:
        label, reason, _ = reading.not_scored[0]
        raise InputError(f"In row {label}, {reason}. A matrix needs a distance in every cell.")
    header = 0 if layout.header is None else layout.header + 1
    return replace(reading, source=replace(grid.source, header_row=header, decimal=mark))


def read_data(
    data: Any, id: Hashable | None = None, columns: Iterable[Hashable] | None = None, **options: Any
) -> Reading:
    """Read a file, a frame or an array as `read_table` does, but keep the rows with gaps."""
    if isinstance(data, Reading):
        return data
    if isinstance(data, str | PathLike | Upload):
        return _read_file(data, id, columns, **options)
    decimal, is_matrix = options.pop("decimal", None), options.pop("is_matrix", False)
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]}= does not apply to this data. Leave it out.")
    if hasattr(data, "to_frame") and len(getattr(data, "shape", ())) == 1:
        data = data.to_frame()
    is_array = type(data) is np.ndarray and data.ndim in (1, 2) and data.dtype.kind in "iuf"
    if (is_array or hasattr(data, "dtypes")) and 0 not in data.shape and not is_matrix:
        data = data.reshape(len(data), -1) if is_array else data
        limits.check_shape(*data.shape)
        found = columns_of_frame(data, decimal)
        if is_array and columns is None:  # an array holds nothing but measurements
            columns = [column.name for column in found if column.name != id]
        return _read(found, range(len(data)), frame_labels(data), {}, id, columns)
    table = as_table(data, is_matrix=is_matrix)
    if isinstance(data, Mapping) and len(table) < len(table.columns):
        raise InputError(
            f"A dict holds one row under each key, which makes {len(table):,} rows of "
            f"{len(table.columns):,} columns. If its keys are columns, give "
            "pandas.DataFrame(data); if they are rows, give pandas.DataFrame(data).T."
        )
    found = [Column(n, v, v) for n, v in zip(table.columns, table.values.T, strict=True)]
    if id is None and columns is None:
        return Reading(table, {}, [], found, np.arange(len(table)), range(len(table)))
    return _read(found, range(len(table)), table.labels, {}, id, columns)


def read_both(
    data: Any, against: Any, id: Hashable | None = None, columns: Any = None, **options: Any
) -> tuple[Reading, Reading]:
    """New rows take the reference's columns: by name if they have names, else by position."""

    def read(role: str, table: Any, id: Hashable | None, columns: Any) -> Reading:
        is_file = isinstance(table, str | PathLike | Upload)
        try:
            return read_data(table, id, columns, **(options if is_file else {}))
        except InputError as error:
            raise InputError(f"In the {role}: {error}") from None

    if options.get("is_matrix"):
        raise InputError("A precomputed matrix cannot be audited against another. Give the rows.")
    reference = read("reference", against, id, columns)
    names = reference.table.columns
    if isinstance(data, str | PathLike | Upload) or hasattr(data, "columns"):
        reading = read("new rows", data, id, names)
        _check_units(reading, reference)
    else:
        is_array = isinstance(data, np.ndarray) and data.ndim == 2
        rows = data if is_array else as_new_rows(data, None, reference.table)
        reading = read("new rows", rows, None, None)
        as_new_rows(reading.table, None, reference.table)
    renamed = dict(zip(reading.table.columns, names, strict=True))
    found = [replace(c, name=renamed.get(c.name, c.name)) for c in reading.columns]
    shared = [name for name in reference.category_names if name in reading.left_out]
    table = replace(reading.table, columns=names)
    reading = replace(reading, table=table, columns=found, category_names=shared)
    return reading, replace(reference, category_names=shared)


def _check_units(reading: Reading, reference: Reading) -> None:
    new, known = ({column.name: column for column in r.columns} for r in (reading, reference))
    for own, name in zip(reading.table.columns, reference.table.columns, strict=True):
        if new[own].unit and known[name].unit and new[own].unit != known[name].unit:
            raise InputError(
                f"The column {name!r} is in {new[own].unit!r} in the new rows, but in "
                f"{known[name].unit!r} in the reference. Convert one of them."
            )


def frame_labels(frame: Any) -> Names | None:
    """A pandas index, unless it merely counts from 0."""
    numbers = range(frame.shape[0])
    index = frame.index.tolist() if hasattr(frame, "index") else list(numbers)
    index = ["" if str(label) in NULLS else label for label in index]
    return None if index == list(numbers) else roles.labels_from(index, numbers)


def _read(
    columns: list[Column],
    row_numbers: Names,
    labels: Names | None,
    unusable: dict[int, str],
    id: Hashable | None,
    chosen: Iterable[Hashable] | None,
) -> Reading:
    by_name = {column.name: column for column in columns}
    ids = [] if id is None else _named(id.split(",") if isinstance(id, str) else id, by_name)
    rows = _observations(columns, unusable)
    kinds = _kinds(columns, rows)
    if chosen is None:
        names = [name for name in by_name if name not in kinds and name not in ids]
        categories = [c.name for c in columns if roles.is_category(c, kinds.get(c.name), rows)]
    else:
        names = _named(chosen, by_name)
        categories = [n for n in names if roles.why_not_numeric(by_name[n], rows) == roles.TEXT]
        names = [name for name in names if name not in categories]
    _check_measured(names, by_name, kinds)
    if not ids and labels is None:
        found = roles.label_column([c for c in columns if c.name not in names], kinds, rows)
        ids = [found.name] if found else []
    if len(ids) == 1:
        id, labels = ids[0], roles.labels_from(roles.names_in(by_name[ids[0]]), row_numbers)
    elif ids:
        parts = zip(*(by_name[name].texts() for name in ids), strict=True)
        id = ",".join(map(str, ids))
        labels = roles.labels_from([" ".join(part).strip() for part in parts], row_numbers)
    labels = row_numbers if labels is None else labels
    used = [by_name[name] for name in names]
    left_out = {
        name: LABELS if name == id else kinds.get(name, LABELS if name in ids else NOT_CHOSEN)
        for name in by_name
        if name not in names
    }
    values = np.column_stack([column.filled() for column in used])
    table = Table(values, labels, tuple(names))
    categories = [name for name in categories if name != id]
    everything = np.arange(len(table))
    reading = Reading(
        table, left_out, [], columns, everything, row_numbers, id, None, ids, categories
    )
    for why in set(unusable.values()):
        marked = [row for row in unusable if unusable[row] == why]
        reading = reading.without(np.isin(reading.positions, marked), why)
    return reading.without(reading.gaps.all(axis=1))


def _observations(columns: list[Column], unusable: dict[int, str]) -> Bools:
    """The rows by which columns are judged: no totals, footnotes or rows of units."""
    rows: Bools = np.logical_or.reduce([column.is_number for column in columns])
    rows[list(unusable)] = False
    return rows if rows.any() else ~rows


def _kinds(columns: list[Column], rows: Bools) -> dict[Hashable, str]:
    is_alone = sum(roles.why_not_numeric(column, rows) is None for column in columns) == 1
    kinds = {column.name: roles.why_no_measurement(column, rows, is_alone) for column in columns}
    return {name: kind for name, kind in kinds.items() if kind is not None}


def _named(chosen: Any, by_name: dict[Hashable, Column]) -> list[Hashable]:
    chosen = [chosen] if isinstance(chosen, str | int) else _rejoined(list(chosen), by_name)
    known = list(by_name)
    names = [n if n in by_name else _match(n, known, "No column is named") for n in chosen]
    return list(dict.fromkeys(names))


def _check_measured(
    names: Names, by_name: dict[Hashable, Column], kinds: dict[Hashable, str]
) -> None:
    if not names:
        found = "; ".join(f"{name!r}: {kind}" for name, kind in list(kinds.items())[:8])
        raise InputError(
            f"No column holds measurements ({found or 'none is chosen'}). Give a table with "
            "columns of numbers, or name them with --columns (columns= in Python)."
        )
    for name in names:
        if not by_name[name].is_number.any():
            raise InputError(f"The column {name!r} holds no numbers. Choose other columns.")


def _rejoined(pieces: list[Hashable], names: Container[Hashable]) -> list[Hashable]:
    """A command line cuts the name "Length, mm" in two at its comma."""
    joined: list[Hashable] = []
    while pieces:
        wholes = [pieces[0], *(",".join(map(str, pieces[:size])) for size in (2, 3, 4))]
        size = next((size for size in (2, 3, 4) if wholes[size - 1] in names), 1)
        joined.append(wholes[size - 1])
        pieces = pieces[size:]
    return joined


def _no_row(first: NotScored) -> InputError:
    return InputError(
        f"No row can be scored. In row {first.label}, {first.reason}. "
        "Correct the cells, or choose complete columns with --columns (columns= in Python)."
    )


def _match(wanted: Hashable, names: Names, complaint: str) -> Hashable:
    """The name itself, or the only one that differs from it just in type, case or spacing."""

    def plain(name: Hashable) -> str:
        return " ".join(composed(str(name)).casefold().split()).removesuffix(" 00:00:00")

    typed = plain(wanted)
    alike = [name for name in names if name == wanted] or [n for n in names if plain(n) == typed]
    if len(alike) != 1:
        raise InputError(f"{complaint} {wanted!r}. Use one of {some_of(alike or names)}.")
    return alike[0]
