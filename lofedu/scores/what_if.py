"""The score that one row would get with other values."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.points import Neighbor, Point
from lofedu.lof.space import Space
from lofedu.lof.traces import Trace
from lofedu.scores.nearby import rings


@dataclass(frozen=True, eq=False)
class WhatIf:
    """The values of an edited row, as a full new trace would give them."""

    label: Hashable
    k_distance: float
    lrd: float
    lof: float
    coordinates: Floats = field(repr=False)
    _point: Point = field(repr=False)  # in a trace of only the rows that bear on it
    _rows: Ints = field(repr=False)  # where those rows stand in the whole table

    @property
    def neighbors(self) -> tuple[Neighbor, ...]:
        return tuple(n._replace(row=int(self._rows[n.row])) for n in self._point.neighbors)

    def steps(self, **options: Any) -> Any:
        return self._point.steps(**options)


def what_if(trace: Trace, label: Hashable, changes: Mapping[Any, float]) -> WhatIf:
    """Give the row new values, {column: value}, and score it with the scaling held fixed."""
    if not trace.metric.has_columns:
        raise InputError("A precomputed matrix has no columns to change. Trace the rows instead.")
    if not isinstance(changes, Mapping):
        raise InputError(f"Give the changes as a dict, such as {{{trace.columns[0]!r}: 1.5}}.")
    row = trace.table.row_of(label)
    moved = _edited(trace.table.take([row]), 0, changes)
    if trace.scored_against is None:
        rows = np.union1d(_rows_bearing_on(moved, trace), [row])
        place = int(rows.searchsorted(row))
        table = _edited(trace.table.take(rows), place, changes)
        space = Space(table, trace.metric, trace.divisors)
        point = Point(Trace.of(table, space, trace.k, trace.scale), place)
    else:
        rows, point = np.arange(len(trace.reference)), Point(trace.score_new(moved), 0)
    return WhatIf(point.label, point.k_distance, point.lrd, point.lof, point.coordinates, point, rows)


def _rows_bearing_on(moved: Table, trace: Trace) -> Ints:
    """Each step takes two rows more than k: a point finds itself, and the moved row has left."""
    space = trace.space
    if len(space.points) <= 10 * (trace.k + 2):
        return np.arange(len(trace))
    third_ring = next(islice(rings(space, trace.k + 2, space.place(moved)), 2, None))
    return space.index.sites.rows_at(third_ring)


def _edited(table: Table, row: int, changes: Mapping[Any, float]) -> Table:
    values, exact = table.values.copy(), {c: v.astype(object) for c, v in table.exact.items()}
    for name, value in changes.items():
        column = table.column_of(name)
        try:
            values[row, column] = as_table([value]).values.item()
        except ValueError:
            raise InputError(
                f"{value!r} cannot stand at {table.cell_name(row, column)}. Give a finite number."
            ) from None
        if column in exact:
            exact[column][row] = round(value)
    return replace(table, values=values, exact=exact)
