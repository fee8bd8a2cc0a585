"""The user's data becomes the two columns that a screen can show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lofedu.data.convert import as_table
from lofedu.data.errors import InputError, some_of
from lofedu.data.table import Table
from lofedu.datasets import SCENES, Scene

MAX_POINTS = 10_000


def two_columns(
    data: Any, labels: Any = None, columns: Sequence[Any] | None = None
) -> tuple[Table, Table]:
    """The data as a table, and its two chosen columns: by default the first two."""
    if isinstance(data, str):
        data = scene_named(data)
    if shape := getattr(data, "shape", ()):
        check_size(shape[0])
    if columns is not None:
        columns = _two_names(columns)
        data = _without_other_columns(data, columns, labels)
    source = as_table(data, labels)
    check_size(len(source))
    if len(source.columns) == 1:
        values = np.column_stack([source.values, np.zeros(len(source))])
        return source, Table(values, source.labels, _axis_names(source, [0]))
    chosen = [0, 1] if columns is None else [source.column_of(name) for name in columns]
    names = _axis_names(source, chosen)
    return source, Table(source.values[:, chosen], source.labels, names)


def scene_named(name: str) -> Scene:
    if name not in SCENES:
        raise InputError(
            f"No scene is named {name[:60]!r}. Use one of {', '.join(SCENES)}, "
            "or give rows of numbers; read a file first, as with pandas.read_csv."
        )
    return SCENES[name]()


def check_size(rows: int) -> None:
    if rows > MAX_POINTS:
        raise InputError(
            f"The Playground holds up to {MAX_POINTS:,} points, not {rows:,}. "
            "Give it a sample, or use lofedu.audit on the whole table."
        )


def _two_names(columns: Any) -> list[Any]:
    names = [columns] if isinstance(columns, str) or not np.iterable(columns) else list(columns)
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"columns={columns!r} does not name two columns. Give one for each axis.")
    return names


def _without_other_columns(data: Any, columns: list[Any], labels: Any) -> Any:
    """A frame's other columns may hold text or gaps, so they go before it is checked."""
    if isinstance(data, Table) or not hasattr(data, "columns"):
        return data
    present = list(data.columns)
    if missing := [name for name in columns if name not in present]:
        raise InputError(f"No column is named {missing[0]!r}. Use one of {some_of(present)}.")
    return data[[*columns, labels] if isinstance(labels, str) and labels in present else columns]


def _axis_names(source: Table, chosen: list[int]) -> tuple[Any, Any]:
    names = [source.columns[column] for column in chosen]
    if source.columns in (range(1), range(2)) and chosen != [1, 0]:
        return "x", "y"
    return names[0], names[1] if len(names) == 2 else "height"
