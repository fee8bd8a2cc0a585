"""The checked table that every calculation starts from."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError, some_of

if TYPE_CHECKING:
    import pandas as pd

Names = Sequence[Hashable]


@dataclass(frozen=True, eq=False)
class Table:
    """Finite numbers with a unique label for each row and a name for each column."""

    values: Floats  # (rows, columns)
    labels: Names
    columns: Names
    # By position, the columns of whole numbers that have more digits than `values` can hold.
    exact: Mapping[int, NDArray[Any]] = field(default_factory=dict, kw_only=True)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Any = None, columns: Any = None) -> "Table":
        """The rows and columns at these positions; by default all of them."""
        values, labels, names, exact = self.values, self.labels, self.columns, self.exact
        if rows is not None:
            values, labels = values[rows], _labels_at(labels, np.asarray(rows))
            exact = {column: cells[rows] for column, cells in exact.items()}
        if columns is not None:
            values, names = values[:, columns], tuple(names[column] for column in columns)
            exact = {at: exact[column] for at, column in enumerate(columns) if column in exact}
        return Table(values, labels, names, exact=exact)

    def row_of(self, label: Hashable) -> int:
        try:
            if isinstance(self.labels, range) and isinstance(label, int | np.integer):
                return self.labels.index(int(label))
            return self._rows[label]
        except (KeyError, ValueError, TypeError):
            raise InputError(
                f"No row has the label {label!r}. Use one of {some_of(self.labels)}."
            ) from None

    def column_of(self, name: Hashable) -> int:
        if name not in self.columns:
            raise InputError(f"No column is named {name!r}. Use one of {some_of(self.columns)}.")
        return self.columns.index(name)

    def cell_name(self, row: int, column: int) -> str:
        return f"row {self.labels[row]!r}, column {self.columns[column]!r}"

    def pandas_index(self) -> "pd.Index[Any]":
        import pandas as pd

        labels: Any = self.labels
        index: pd.Index[Any] = pd.Index(labels, name="label", tupleize_cols=False)
        return index

    @cached_property
    def _rows(self) -> dict[Hashable, int]:
        return {label: row for row, label in enumerate(self.labels)}


def _labels_at(labels: Names, rows: Ints) -> Names:
    if isinstance(labels, range):
        return list((labels.start + labels.step * (rows % len(labels))).tolist())
    return [labels[row] for row in rows.tolist()]
