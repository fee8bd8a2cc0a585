"""Lists, arrays, dicts and data frames become a Table, or an error that names the bad cell."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from math import prod
from numbers import Real
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data import limits
from lofedu.data.errors import InputError, some_of
from lofedu.data.precision import huge_whole_columns, widened
from lofedu.data.table import Names, Table

NUMBERS = (Real, Decimal, np.bool_)


def as_table(data: Any, labels: Any = None, *, is_matrix: bool = False) -> Table:
    """Copy `data` into a Table. `labels` is one label per row, or a frame's column name."""
    if isinstance(data, Table):
        return data if labels is None else replace(data, labels=_checked_labels(labels, len(data)))
    shape = (len(data),) if isinstance(data, Sequence) else getattr(data, "shape", ())
    if shape:
        limits.check_shape(shape[0], prod(shape[1:]))
    if hasattr(data, "to_frame") and len(shape) == 1:
        data = data.to_frame()
    if hasattr(data, "columns"):
        return _from_frame(data, labels, is_matrix)
    if isinstance(data, Mapping):
        data, labels = list(data.values()), list(data) if labels is None else labels
    cells = _as_cells(data, labels)
    return _from_blocks([cells], labels, range(cells.shape[1]), is_matrix)


def as_new_rows(data: Any, labels: Any, like: Table, *, is_matrix: bool = False) -> Table:
    """Copy `data` into a Table with the columns of `like`, matched by name where both have one."""
    width = len(like.columns)
    if (
        hasattr(data, "iloc")
        and data.ndim == 1
        and width > 1
        and set(data.index) == set(like.columns)
    ):
        data = data.to_frame().T  # one row of a pandas frame
    new = as_table(data, labels, is_matrix=is_matrix)
    if width > 1 and new.values.shape == (width, 1) and np.ndim(data) == 1:
        new = as_table(np.asarray(data)[None])  # one bare point
    if _has_names(new) and _has_names(like) and not is_matrix:
        if missing := [name for name in like.columns if name not in new.columns]:
            raise InputError(f"The new points lack the column {some_of(missing)}. Add it.")
        order = [new.column_of(name) for name in like.columns]
        return new.take(columns=order)
    if len(new.columns) != width:
        raise InputError(
            f"The new points have {len(new.columns)} columns, but the traced data has {width}. "
            f"Give each new point {width} values."
        )
    return replace(new, columns=like.columns)


def as_cell(value: Any, table: Table, row: int, column: int) -> float:
    """A number that is to replace this cell of the table."""
    try:
        return float(as_table([value]).values.item())
    except ValueError:
        raise InputError(
            f"{value!r} cannot stand at {table.cell_name(row, column)}. Give a finite number."
        ) from None


def _has_names(table: Table) -> bool:
    return list(table.columns) != list(range(len(table.columns)))


def _from_frame(frame: Any, labels: Any, is_matrix: bool) -> Table:
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise InputError(f"The column name {_repeated(names)!r} is repeated. Rename one.")
    if isinstance(labels, str) and labels in names:
        names.remove(labels)
        labels = frame[labels].to_list()
    elif labels is None and hasattr(frame, "index"):
        index = frame.index
        labels = range(index.start, index.stop, index.step) if hasattr(index, "step") else index
    if not names or not len(frame):
        raise _empty()
    if len(names) == frame.shape[1] and len(set(frame.dtypes)) == 1:
        return _from_blocks([frame.to_numpy()], labels, tuple(names), is_matrix)
    blocks = [frame[name].to_numpy()[:, None] for name in names]
    return _from_blocks(blocks, labels, tuple(names), is_matrix)


def _as_cells(data: Any, labels: Any) -> NDArray[Any]:
    """A 2-D array of whatever the cells hold."""
    if isinstance(data, str | bytes | PathLike):
        raise InputError(
            f"The data is the text {str(data)[:60]!r}, not rows of numbers. "
            "Read a file first, or give its path to lofedu.audit."
        )
    if hasattr(data, "toarray"):
        data = data.toarray()
    elif isinstance(data, np.ma.MaskedArray):
        data = np.where(data.mask, np.nan, data.data)
    elif isinstance(data, Iterable) and not hasattr(data, "__array__"):
        data = list(data)
    try:
        cells = np.asarray(data)
    except ValueError:
        raise _ragged(data, labels) from None
    if cells.size == 0:
        raise _empty()
    if cells.ndim not in (1, 2):
        raise InputError(f"The data has {cells.ndim} dimensions. Give one row of numbers a point.")
    limits.check_shape(len(cells), cells.size // len(cells))
    is_rounded = isinstance(data, list) and cells.dtype == float and abs(cells).max() > 1e15
    if cells.dtype.kind in "US" or is_rounded:  # NumPy gave all cells the type of some
        cells = np.asarray(data, dtype=object)
    return cells.reshape(len(cells), -1)


def _from_blocks(blocks: list[NDArray[Any]], labels: Any, columns: Names, is_matrix: bool) -> Table:
    """Join blocks of columns, each of one type. From here on, every number is a float64."""
    labels = _checked_labels(labels, len(blocks[0]))
    values, first = np.empty((len(labels), len(columns))), 0
    exact: dict[int, NDArray[Any]] = {}
    for block in blocks:
        span = slice(first, first := first + block.shape[1])
        if block.dtype.kind not in "biuf":
            _check_numbers(block, labels, columns[span])
        if block.dtype in (np.float32, np.float16):  # a matrix's columns are all of one kind
            block = widened(block.reshape(-1, 1) if is_matrix else block).reshape(block.shape)
        try:  # adding 0 turns -0.0 into 0.0, so that equal rows have equal bits
            np.add(block, 0.0, values[:, span], dtype=float, casting="unsafe")
        except OverflowError:  # a whole number beyond the largest float
            values[:, span] = np.where(abs(block) > sys.float_info.max, np.inf, block)
        if block.dtype.kind in "iuO":
            huge = huge_whole_columns(block, values[:, span])
            exact |= {span.start + column: cells for column, cells in huge.items()}
    table = Table(values, labels, columns, exact=exact)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        kind = "missing" if np.isnan(values[row, column]) else "infinite"
        raise _unusable(kind, table.cell_name(row, column))
    return table


def _check_numbers(block: NDArray[Any], labels: Names, columns: Names) -> None:
    """Name the first cell that holds no number: if it can, one that does not even look like one."""
    kinds: set[type] = set(map(type, block.flat))
    wrong = {kind for kind in kinds if not issubclass(kind, NUMBERS)}
    wrong |= kinds & {np.timedelta64}  # NumPy counts it among the integers
    if not wrong:
        return
    cells = [(at, cell) for at, cell in np.ndenumerate(block) if type(cell) in wrong]
    (row, column), cell = min(cells, key=lambda found: reads_as_number(found[1]))
    place = f"row {labels[row]!r}, column {columns[column]!r}"
    if cell is None or repr(cell) in ("<NA>", "NaT"):
        raise _unusable("missing", place)
    what = "the text" if isinstance(cell, str) else "the value"
    raise InputError(
        f"At {place}, {what} {str(cell)!r} is not a number. "
        "Convert or correct it, leave the column out, or pass the column as labels=."
    )


def reads_as_number(cell: object) -> bool:
    try:
        float(str(cell))
    except ValueError:
        return False
    return True


def _checked_labels(labels: Any, rows: int) -> Names:
    if labels is None:
        return range(rows)
    try:
        if not isinstance(labels, range):
            labels = tuple(labels.tolist() if hasattr(labels, "tolist") else labels)
        distinct = len(labels if isinstance(labels, range) else set(labels))
    except TypeError:
        raise InputError("labels must be a list with a name or number for each row.") from None
    if len(labels) != rows:
        raise InputError(f"There are {len(labels):,} labels for {rows:,} rows. Give one for each.")
    if distinct < rows:
        label = _repeated(labels)
        where = [row for row, other in enumerate(labels) if other == label or other is label]
        raise InputError(
            f"The label {label!r} is repeated, at positions {some_of(where)} (counted from 0). "
            "Give each row its own label; for a pandas frame, reset_index(drop=True) does that."
        )
    checked: Names = labels
    return checked


def _repeated(names: Names) -> object:
    return next(name for name, times in Counter(names).items() if times > 1)


def _empty() -> InputError:
    return InputError("The data is empty. Give at least two rows of numbers.")


def _unusable(kind: str, place: str) -> InputError:
    return InputError(f"The value at {place} is {kind}. Put a number there or leave the row out.")


def _ragged(rows: Any, labels: Any) -> InputError:
    names = _checked_labels(labels, len(rows))
    widths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    odd = next((row for row, width in enumerate(widths) if width != widths[0]), None)
    if odd is None:
        return InputError("The data is ragged: some cells hold lists. Put one number in each cell.")
    return InputError(
        f"The data is ragged: row {names[odd]!r} has {widths[odd]} values, but row {names[0]!r} "
        f"has {widths[0]}. Give every row the same number of values."
    )
