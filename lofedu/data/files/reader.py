"""Read a file, a frame or an array: first into columns of cells, then into a Reading."""

import hashlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Bools
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.data.files import roles, summaries
from lofedu.data.files.codes import UNCLEAR
from lofedu.data.files.columns import Column, columns_of_frame, columns_of_sheet, table_of
from lofedu.data.files.labels import frame_labels, label_column, labels_from, meant, names_in
from lofedu.data.files.layout import find_layout
from lofedu.data.files.readings import Reading
from lofedu.data.files.sheets import File, Source, in_memory, is_file
from lofedu.data.files.text_files import sheet_of_text
from lofedu.data.files.workbooks import SIGNATURES, sheet_of_workbook
from lofedu.data.table import Names

Id = Hashable | Sequence[Hashable] | None
Chosen = Iterable[Hashable] | None
UNCLEAR_REMARK = "The column {!r} could be a code. If it is a measurement, name it with --columns."


@dataclass(frozen=True)
class Cells:
    """All that the input holds, before any column has a role."""

    columns: list[Column]
    row_numbers: Names
    labels: Names | None = None  # a frame's index
    unusable: dict[int, str] = field(default_factory=dict)  # rows that are no observations, and why
    source: Source | None = None
    remarks: Sequence[str] = ()
    is_bare: bool = False  # an array, which holds nothing but measurements

    @cached_property
    def by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def observations(self) -> Bools:
        """The rows by which columns are judged: no totals, footnotes or rows of units."""
        rows: Bools = np.logical_or.reduce([column.is_number for column in self.columns])
        rows[list(self.unusable)] = False
        return rows if rows.any() else ~rows

    @cached_property
    def kinds(self) -> dict[Hashable, str]:
        """Why a column is no measurement, for each column that is none."""
        columns, rows = [] if self.is_bare else self.columns, self.observations
        is_alone = sum(roles.why_not_numeric(column, rows) is None for column in columns) == 1
        kinds = {c.name: roles.why_no_measurement(c, rows, is_alone) for c in columns}
        return {name: kind for name, kind in kinds.items() if kind is not None}

    def named(self, chosen: Any) -> list[Hashable]:
        """The columns that someone means."""
        pieces = list(chosen) if isinstance(chosen, Iterable) else [chosen]
        if isinstance(chosen, str | tuple) and chosen in self.by_name:
            pieces = [chosen]
        elif isinstance(chosen, str):
            pieces = list(chosen.split(","))
        names = (
            name if name in self.by_name else meant(name, list(self.by_name), "No column is named")
            for name in _rejoined(pieces, self.by_name)
        )
        return list(dict.fromkeys(names))


def read_table(path: File, id: Id = None, columns: Chosen = None, **options: Any) -> Reading:
    """Read the complete rows of a CSV, TSV or workbook file, or of standard input for "-".

    id:      the column or columns that name the rows. By default an ID or text column that
             tells them apart, or else each row's number in a spreadsheet.
    columns: the measurements. By default all numeric columns but IDs, counters and dates.
    options: sheet, encoding, decimal, and header_row, which counts from 1 and is 0 if there is
             none. With is_matrix=True, the file is a square matrix of distances.
    """
    reading = read_data(path, id, columns, **options)
    if columns is not None and reading.category_names:
        name = reading.category_names[0]
        raise InputError(f"The column {name!r} holds no numbers. Choose other columns.")
    if reading.unclear:
        raise replace(reading, category_names=()).question("Its values do not tell which.")
    return reading.complete()


def read_data(
    data: Any, id: Id = None, columns: Chosen = None, *, is_matrix: bool = False, **options: Any
) -> Reading:
    """Read a file, a frame or an array as `read_table` does, but keep the rows with gaps."""
    if isinstance(data, Reading):
        return data
    if is_matrix and is_file(data):
        return _read_matrix(cells_of(data, **options), id, columns)
    cells = cells_of(as_table(data, is_matrix=True)) if is_matrix else cells_of(data, **options)
    return read_cells(cells, id, columns)


def cells_of(data: Any, decimal: str | None = None, **options: Any) -> Cells:
    if is_file(data):
        return _cells_of_file(data, decimal=decimal, **options)
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]}= does not apply to this data. Leave it out.")
    if hasattr(data, "to_frame") and len(getattr(data, "shape", ())) == 1:
        data = data.to_frame()
    if isinstance(data, list | tuple):
        with suppress(ValueError, TypeError, OverflowError):  # `as_table` names such a fault
            data = numbers if np.isnan(numbers := np.array(data, float)).any() else data
    if np.ma.is_masked(data) and data.dtype.kind in "iuf":
        data = np.where(data.mask, np.nan, data.data)
    is_array = type(data) is np.ndarray and data.ndim in (1, 2) and data.dtype.kind in "iuf"
    has_gaps = is_array and not np.isfinite(data).all()
    if (has_gaps or hasattr(data, "dtypes")) and 0 not in data.shape:
        data = data.reshape(len(data), -1) if is_array else data
        limits.check_shape(*data.shape)
        found = columns_of_frame(data, decimal)
        return Cells(found, range(len(data)), frame_labels(data), is_bare=is_array)
    table = as_table(data)
    if isinstance(data, Mapping) and len(table) < len(table.columns):
        raise InputError(
            f"A dict holds one row under each key, which makes {len(table):,} rows of "
            f"{len(table.columns):,} columns. If its keys are columns, give "
            "pandas.DataFrame(data); if they are rows, give pandas.DataFrame(data).T."
        )
    named = enumerate(zip(table.columns, table.values.T, strict=True))
    found = [Column(name, table.exact.get(at, values), values) for at, (name, values) in named]
    return Cells(found, range(len(table)), table.labels, is_bare=True)


def _cells_of_file(
    file: File,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
) -> Cells:
    name, content = in_memory(file)
    source = Source(name, hashlib.sha256(content).hexdigest())
    if content.startswith(SIGNATURES):
        grid = sheet_of_workbook(content, source, sheet)
    else:
        grid = sheet_of_text(content, source, encoding)
    del content
    layout = find_layout(grid, header_row)
    found, mark = columns_of_sheet(grid, layout, decimal)
    source = replace(grid.source, header_row=layout.header_row, decimal=mark)
    numbers = tuple((layout.rows + 1).tolist())
    return Cells(found, numbers, None, layout.unusable, source, grid.remarks)


def _read_matrix(cells: Cells, id: Id, chosen: Chosen) -> Reading:
    names, size = list(cells.by_name), len(cells.row_numbers)
    if chosen is None:
        chosen, id = names[-size:], names[0] if id is None and len(names) > size else id
    ids = [] if id is None else cells.named(id)
    reading = reading_of(cells, ids, cells.named(chosen), []).complete()
    if reading.not_scored:
        label, reason, _ = reading.not_scored[0]
        raise InputError(f"In row {label}, {reason}. A matrix needs a distance in every cell.")
    return reading


def read_cells(cells: Cells, id: Id, chosen: Chosen) -> Reading:
    """Give each column its role."""
    ids = [] if id is None else cells.named(id)
    chosen = None if chosen is None else cells.named(chosen)
    cells = without_sums(
        cells, chosen or [name for name in cells.by_name if name not in cells.kinds]
    )
    rows, kinds = cells.observations, cells.kinds
    if chosen is None:
        names = [name for name in cells.by_name if name not in kinds and name not in ids]
        categories = [
            c.name for c in cells.columns if roles.is_category(c, kinds.get(c.name), rows)
        ]
    else:
        names = [name for name in chosen if kinds.get(name) != roles.TEXT]
        categories = [name for name in chosen if kinds.get(name) == roles.TEXT]
    if not names or not all(cells.by_name[name].is_number.any() for name in names):
        raise _no_numbers(cells, chosen or [])
    unclear = [n for n, kind in kinds.items() if kind == UNCLEAR and n not in ids and not chosen]
    reading = reading_of(cells, ids, names, categories)
    remarks = [*reading.remarks, *(UNCLEAR_REMARK.format(name) for name in unclear)]
    return replace(reading, unclear=tuple(unclear), remarks=remarks)


def without_sums(cells: Cells, names: Names) -> Cells:
    """Mark the rows that add up others in these columns."""
    if cells.is_bare or not names:
        return cells
    rows = cells.observations.nonzero()[0]
    added = [cells.by_name[name].values[rows] for name in names[: summaries.COLUMNS_ADDED]]
    sums = {int(rows[row]): why for row, why in summaries.sums(np.column_stack(added)).items()}
    return replace(cells, unusable=cells.unusable | sums) if sums else cells


def reading_of(cells: Cells, ids: Names, names: Names, categories: Names) -> Reading:
    """Build the table from the measurements in `names`. Without `ids`, a column is looked for."""
    measured = set(names)
    others = [column for column in cells.columns if column.name not in measured]
    if not ids and cells.labels is None and others:
        unused = [column for column in others if column.name not in categories]
        found = label_column(unused, cells.kinds, cells.observations)
        ids = [found.name] if found else []
    labels = cells.row_numbers if cells.labels is None else cells.labels
    if ids:
        labels = labels_from(names_in(*(cells.by_name[name] for name in ids)), cells.row_numbers)
    id = None if not ids else ids[0] if len(ids) == 1 else ",".join(map(str, ids))
    left_out = dict.fromkeys((column.name for column in others), roles.NOT_CHOSEN)
    for reasons in (dict.fromkeys(ids, roles.LABELS), cells.kinds, {id: roles.LABELS}):
        left_out |= {name: why for name, why in reasons.items() if name in left_out}
    used = [cells.by_name[name] for name in names]
    table, gaps = table_of(used, labels)
    reading = Reading(
        table,
        left_out,
        not_scored=[],
        columns=cells.columns,
        positions=np.arange(len(table)),
        row_numbers=cells.row_numbers,
        id=id,
        source=cells.source,
        id_columns=tuple(ids),
        category_names=tuple(name for name in categories if name != id),
        remarks=[*cells.remarks, *filter(None, (column.remark() for column in used))],
        input_gaps=gaps,
    ).excluding(cells.unusable)
    return reading.without(reading.gaps.sum(axis=1) == len(names))


def _rejoined(pieces: list[Hashable], names: Iterable[Hashable]) -> list[Hashable]:
    """A command line cuts the name "Length, mm" in two at its comma."""
    with_commas = [f"{name}," for name in names if "," in str(name)]
    joined = pieces[:1]
    for piece in pieces[1:]:
        if any(name.startswith(f"{joined[-1]},{piece},") for name in with_commas):
            piece = f"{joined.pop()},{piece}"
        joined.append(piece)
    return joined


def _no_numbers(cells: Cells, chosen: Names) -> InputError:
    found = "; ".join(f"{name!r}: {kind}" for name, kind in list(cells.kinds.items())[:8])
    complaint = (
        f"No column holds measurements ({found or 'none is chosen'}). Give a table with "
        "columns of numbers, or name them with --columns (columns= in Python)."
    )
    if blank := [name for name in chosen if not cells.by_name[name].is_number.any()]:
        complaint = f"The column {blank[0]!r} holds no numbers. Choose other columns."
    return InputError(" ".join([complaint, *cells.remarks]))
