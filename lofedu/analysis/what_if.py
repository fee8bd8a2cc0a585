"""The score that one row would get with other values."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.lof.points import Point
from lofedu.lof.traces import Trace
from lofedu.neighbors.index import NeighborIndex


def what_if(trace: Trace, label: Hashable, changes: Mapping[Any, float]) -> Point:
    """The row in a new trace of the edited table, with the scaling held fixed."""
    if trace.metric.name == "precomputed":
        raise InputError("A precomputed matrix has no columns to change. Trace the rows instead.")
    row = trace.table.row_of(label)
    values = trace.data.copy()
    for column, value in changes.items():
        values[row, trace.table.column_of(column)] = value
    edited = as_table(values[[row]], [label])
    if trace.scored_against is not None:
        return trace.score_new(edited).point(label)
    table = replace(trace.table, values=values, eps=np.maximum(trace.table.eps, edited.eps))
    index = NeighborIndex(table, trace.metric, trace.divisors)
    return Point(Trace.of(table, index, trace.k, trace.scale), row)
