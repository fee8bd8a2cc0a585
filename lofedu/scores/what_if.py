"""The score that one row would get with other values."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.index import NeighborIndex
from lofedu.lof.points import Neighbor, Point
from lofedu.lof.traces import Trace

if TYPE_CHECKING:
    from lofedu.lesson.worked import Steps


@dataclass(frozen=True, eq=False)
class WhatIf:
    """The values of an edited row, as a full new trace would give them."""

    label: Hashable
    k_distance: float
    lrd: float
    lof: float
    _point: Point = field(repr=False)  # in a trace of only the rows that bear on it
    _rows: Ints = field(repr=False)  # where those rows stand in the whole table

    @property
    def coordinates(self) -> Floats:
        return self._point.coordinates

    @property
    def neighbors(self) -> tuple[Neighbor, ...]:
        return tuple(n._replace(row=int(self._rows[n.row])) for n in self._point.neighbors)

    def steps(self, **options: Any) -> "Steps":
        return self._point.steps(**options)


def what_if(trace: Trace, label: Hashable, changes: Mapping[Any, float]) -> WhatIf:
    """Give the row new values, {column: value}, and score it with the scaling held fixed."""
    if trace.metric.name == "precomputed":
        raise InputError("A precomputed matrix has no columns to change. Trace the rows instead.")
    row = trace.table.row_of(label)
    edited = _edited_row(trace.table, row, changes)
    if trace.scored_against is None:
        rows = np.union1d(trace.index.rows_bearing_on(edited, trace.k), [row])
        point = _trace_rows(trace, rows, edited, int(rows.searchsorted(row)))
    else:
        rows, point = np.arange(len(trace.reference)), Point(trace.score_new(edited), 0)
    return WhatIf(point.label, point.k_distance, point.lrd, point.lof, point, rows)


def _edited_row(table: Table, row: int, changes: Mapping[Any, float]) -> Table:
    if not isinstance(changes, Mapping):
        raise InputError(f"Give the changes as a dict, such as {{{table.columns[0]!r}: 1.5}}.")
    values, eps = table.values[[row]], table.eps.copy()
    for name, value in changes.items():
        column = table.column_of(name)
        try:
            cell = as_table([value])
            values[0, column], eps[column] = cell.values.item(), max(eps[column], cell.eps[0])
        except ValueError:
            raise InputError(
                f"{value!r} cannot stand at {table.cell_name(row, column)}. Give a finite number."
            ) from None
    return Table(values, [table.labels[row]], table.columns, eps)


def _trace_rows(trace: Trace, rows: Ints, edited: Table, place: int) -> Point:
    values = trace.data[rows]
    values[place] = edited.values
    table = Table(values, [trace.labels[row] for row in rows.tolist()], trace.columns, edited.eps)
    index = NeighborIndex(table, trace.metric, trace.divisors)
    return Point(Trace.of(table, index, trace.k, trace.scale), place)
