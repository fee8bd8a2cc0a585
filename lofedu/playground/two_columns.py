"""The user's data becomes the two columns that a screen can show."""

from collections.abc import Hashable, Sequence
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np

from lofedu.data.convert import as_table, reads_as_number
from lofedu.data.errors import InputError, some_of
from lofedu.data.table import Table
from lofedu.datasets import SCENES, Scene

MAX_POINTS = 10_000
LARGEST = 1e300  # the axes reach past the points, and their ends must still be numbers


def two_columns(data: Any, labels: Any = None, columns: Any = None) -> tuple[Table, str]:
    """The chosen columns, or the first two of numbers, and a sentence if others are left out."""
    if shape := getattr(data, "shape", ()):
        check_size(shape[0])
    if hasattr(data, "columns") and not isinstance(data, Table):
        table, width = _from_frame(data, labels, columns)
    else:
        whole = as_table(data, labels)
        check_size(len(whole))
        width = len(whole.columns)
        chosen = range(min(width, 2)) if columns is None else _positions(columns, whole.columns)
        table = whole.take(columns=chosen)
    names = [name if isinstance(name, str) else f"column {name}" for name in table.columns]
    note = f"These scores use only {' and '.join(names)}." if width > len(names) else ""
    if list(table.columns) == list(range(width)):
        names = ["x", "y"]
    values = np.zeros((len(table), 2))
    values[:, : len(table.columns)] = table.values
    for column, cells in table.exact.items():  # too many digits to draw or drag as they are
        least = int(cells.min())
        values[:, column] = [int(cell) - least for cell in cells]
        names[column] += f" {'−' if least > 0 else '+'} {abs(least)}"
    return _drawable(Table(values, table.labels, (*names, "height")[:2])), note


def two_names(names: Any, argument: str) -> list[Any]:
    listed = [names] if isinstance(names, str) or not np.iterable(names) else list(names)
    if len(listed) != 2 or listed[0] == listed[1]:
        raise InputError(f"{argument}={names!r:.80} must name two columns: one for each axis.")
    return listed


def check_size(rows: int) -> None:
    if rows > MAX_POINTS:
        raise InputError(
            f"The Playground holds up to {MAX_POINTS:,} points, not {rows:,}. "
            "Give it a sample, or use lofedu.audit on the whole table."
        )


@cache
def scene_named(name: str) -> Scene:
    if name not in SCENES:
        raise InputError(
            f"No scene is named {name[:60]!r}. Use one of {', '.join(SCENES)}, "
            "or give rows of numbers; read a file first, as with pandas.read_csv."
        )
    return SCENES[name]()


def _drawable(table: Table) -> Table:
    row, column = divmod(int(abs(table.values).argmax()), 2)
    if abs(value := table.values[row, column]) > LARGEST:
        raise InputError(
            f"The value {value:g} at {table.cell_name(row, column)} "
            "is too large to draw. If it marks a missing value, leave the row out. "
            "Otherwise use a larger unit for the column."
        )
    return table


def _from_frame(frame: Any, labels: Any, columns: Any) -> tuple[Table, int]:
    """A frame's other columns may hold text or gaps, so they go before it is checked."""
    names = list(frame.columns)
    others = [name for name in names if not isinstance(labels, str) or name != labels]
    if isinstance(labels, str):
        if labels not in names:
            raise InputError(f"labels={labels!r} names no column. Use one of {some_of(names)}.")
        labels = frame[labels].to_list()
    if columns is None:
        chosen = ([name for name in others if _has_numbers(frame[name])] or others)[:2]
    else:
        chosen = [names[at] for at in _positions(columns, names)]
    return as_table(frame[chosen], labels), len(others)


def _has_numbers(column: Any) -> bool:
    """One number is enough, so that a typing error among numbers is named, not passed over."""
    cells = column.to_numpy()
    if cells.dtype.kind != "O":
        return cells.dtype.kind in "biuf"
    return any(reads_as_number(cell) and cell == cell for cell in cells[:100])  # NaN is a gap


def _positions(columns: Any, names: Sequence[Hashable]) -> list[int]:
    positions = []
    for column in two_names(columns, "columns"):
        if column in names:
            positions.append(names.index(column))
        elif isinstance(column, Integral) and -len(names) <= int(column) < len(names):
            positions.append(int(column) % len(names))
        else:
            raise InputError(
                f"No column is named {column!r}. Use one of {some_of(names)}, "
                f"or a position from 0 to {len(names) - 1}."
            )
    return two_names(positions, "columns")
