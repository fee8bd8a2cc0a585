"""The score that one row would get with other values."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats, Ints, runs
from lofedu.data.convert import as_cell
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.points import Neighbor, Point
from lofedu.lof.space import Space
from lofedu.lof.traces import Trace
from lofedu.scores.nearby import ring, scores_nearby


@dataclass(frozen=True, eq=False)
class WhatIf:
    """The values of an edited row, as a full new trace would give them."""

    label: Hashable
    lof: float
    coordinates: Floats = field(repr=False)
    _trace: Callable[[], Trace] = field(repr=False)  # of only the rows that bear on it
    _rows: Ints = field(repr=False)  # where those rows stand in the whole table

    @cached_property
    def _point(self) -> Point:
        return self._trace().point(self.label)

    @property
    def k_distance(self) -> float:
        return self._point.k_distance

    @property
    def lrd(self) -> float:
        return self._point.lrd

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
    if trace.scored_against is not None:
        score, rows = partial(trace.score_new, moved), np.arange(len(trace.reference))
        return WhatIf(moved.labels[0], float(score().lof[0]), moved.values[0], score, rows)
    rows = np.union1d(_rows_bearing_on(moved, row, trace), [row])
    place = int(rows.searchsorted(row))
    table = _edited(trace.table.take(rows), place, changes)
    space = Space(table, trace.metric, trace.divisors)
    score = partial(Trace.of, table, space, trace.k, trace.scale)
    if trace.grouped is None:
        lof = score().lof[place]
    else:  # most callers want only the score, which needs few of these rows' own neighbors
        lof = scores_nearby(space, None, [place], [trace.k])[0, 0]
    return WhatIf(moved.labels[0], float(lof), moved.values[0], score, rows)


def _rows_bearing_on(moved: Table, row: int, trace: Trace) -> Ints:
    """Three rings around the moved row. Most of them are in the record already.

    A search takes two rows more than k: a point finds itself, and the moved row has left.
    """
    space, N = trace.space, trace.neighborhoods
    if trace.grouped is None:
        return np.arange(len(trace))
    sites = ring(space, trace.k + 2, space.place(moved))
    for _ in range(2):
        pairs = runs(N.first[sites], N.width[sites])
        lost_a_neighbor = sites.repeat(N.width[sites])[N.neighbor[pairs] == trace.sites.of_row[row]]
        unsure = np.union1d(lost_a_neighbor, sites[N.distance[N.last[sites]] == 0])
        sites = np.union1d(sites, N.neighbor[pairs])
        if len(unsure):
            sites = np.union1d(sites, ring(space, trace.k + 2, space.points[unsure]))
    return trace.sites.rows_at(sites)


def _edited(table: Table, row: int, changes: Mapping[Any, float]) -> Table:
    values, exact = table.values.copy(), {c: v.astype(object) for c, v in table.exact.items()}
    for name, value in changes.items():
        column = table.column_of(name)
        values[row, column] = as_cell(value, table, row, column)
        if column in exact:
            exact[column][row] = round(value)
    return replace(table, values=values, exact=exact)
