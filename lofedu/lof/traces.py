"""The Trace: the record of one LOF calculation, read by row."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.data.arrays import Array, Bools, Floats, Ints, read_only
from lofedu.data.convert import as_new_rows, as_table
from lofedu.data.errors import InputError
from lofedu.data.scaling import column_divisors
from lofedu.data.table import Names, Table
from lofedu.lof.formulas import Record, calculate
from lofedu.lof.neighborhoods import Neighborhoods, find_neighborhoods
from lofedu.lof.pairs import pairs_of_rows
from lofedu.lof.points import Point
from lofedu.lof.space import Space
from lofedu.metrics import DistanceFunction, Metric, as_metric
from lofedu.search.sites import Sites

if TYPE_CHECKING:
    import pandas as pd


def trace(
    data: Any,
    k: int = 20,
    metric: str | DistanceFunction | Metric = "euclidean",
    scale: str | None = None,
    labels: Any = None,
    *,
    p: float | None = None,
) -> "Trace":
    """Calculate the LOF of every row and keep every value on the way.

    data:   (rows, columns) as a list, array or pandas or polars frame, or a dict of named
            points. A flat list is one column.
    k:      how many neighbors to compare with, from 1 to rows - 1.
    metric: "euclidean", "manhattan", "chebyshev", "minkowski" (with `p`), "cosine",
            "haversine" (latitude and longitude in degrees; distances in km),
            "precomputed" (data is a matrix of distances) or a function of two rows.
    scale:  None, "standard" or "robust": divide each column by nothing, by its standard
            deviation or by its interquartile range.
    labels: one per row, or the name of a frame's column. By default a frame's index,
            a dict's keys, or else 0, 1, 2, ...
    """
    table, space = place(data, as_metric(metric, p), scale, labels)
    return Trace.of(table, space, k, scale)


def place(data: Any, metric: Metric, scale: str | None, labels: Any) -> tuple[Table, Space]:
    if scale is not None and not metric.can_scale:
        raise InputError(f"A {metric} distance has no columns to scale. Use scale=None.")
    table = as_table(data, labels, is_matrix=not metric.has_columns)
    divisors = np.ones(len(table.columns)) if scale is None else column_divisors(table, scale)
    return table, Space(table, metric, divisors)


def checked_k(k: object, rows: int) -> int:
    if rows < 2:
        raise InputError("The data has one row, which has no neighbors. Give at least two rows.")
    if isinstance(k, bool) or not isinstance(k, Real) or k < 1 or not k < rows or k % 1:
        raise InputError(
            f"k={k if isinstance(k, Real) else repr(k)} does not fit {rows:,} rows. "
            f"Choose a whole number from 1 to {rows - 1:,}: k never counts the row itself."
        )
    return int(float(k))


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """`k_distance`, `lrd` and `lof` hold one value per input row; `point` opens one row."""

    table: Table
    scale: str | None
    space: Space
    neighborhoods: Neighborhoods
    record: Record
    grouped: Sites | None = None  # a large table records identical rows once
    scored_against: "Trace | None" = None  # set by `score_new`

    @classmethod
    def of(cls, table: Table, space: Space, k: int, scale: str | None) -> "Trace":
        N = find_neighborhoods(space, checked_k(k, len(table)))
        grouped = None if space.is_class_sized else space.index.sites
        return cls(table, scale, space, N, calculate(N), grouped)

    def __len__(self) -> int:
        return len(self.table)

    @property
    def k(self) -> int:
        return self.neighborhoods.k

    @property
    def metric(self) -> Metric:
        return self.space.metric

    @property
    def labels(self) -> Names:
        return self.table.labels

    @property
    def columns(self) -> Names:
        return self.table.columns

    @property
    def data(self) -> Floats:
        """(rows, columns) in original units."""
        return self.table.values

    @property
    def divisors(self) -> Floats:
        """(columns,) Distances are measured on `data / divisors`."""
        return read_only(self.space.divisors)

    @property
    def reference(self) -> "Trace":
        """The trace that holds the neighbors: this one, unless it came from `score_new`."""
        return self if self.scored_against is None else self.scored_against

    @cached_property
    def k_distance(self) -> Floats:
        return self.per_row(self.record.k_distance)

    @cached_property
    def lrd(self) -> Floats:
        return self.per_row(self.record.lrd)

    @cached_property
    def lof(self) -> Floats:
        return self.per_row(self.record.lof)

    @cached_property
    def neighbor_count(self) -> Ints:
        """|N(A)|, which is above k where distances tie."""
        return self.per_row(self.neighborhoods.size)

    @cached_property
    def gap(self) -> Floats:
        """The distance to the nearest different row."""
        return self.per_row(self.neighborhoods.gap)

    @cached_property
    def in_pile(self) -> Bools:
        """The rows whose k-dist comes from the pile rule."""
        return self.per_row(self.neighborhoods.is_pile)

    @cached_property
    def beside_pile(self) -> Bools:
        """The rows outside a pile with a neighbor in one. The paper scores them as infinite."""
        N = self.neighborhoods
        touches = np.logical_or.reduceat(
            N.at_neighbor(self.reference.neighborhoods.is_pile), N.first
        )
        return self.per_row(touches & ~N.is_pile)

    @property
    def all_identical(self) -> bool:
        """Whether the traced rows form one pile, with no other row to measure a gap to."""
        known = self.reference
        return bool(known.in_pile[0] and known.neighbor_count[0] == len(known) - 1)

    @cached_property
    def first_copy(self) -> Ints:
        """For each row, the first row that is identical to it."""
        is_grouped = self.grouped is not None and self.metric.has_columns
        points = self.space.rows if self.scored_against is None else self.data
        return (self.sites if is_grouped else Sites.of(points)).first_copy()

    @cached_property
    def sites(self) -> Sites:
        """Which rows each point of `neighborhoods` and `record` stands for."""
        return Sites.one_per_row(self.data) if self.grouped is None else self.grouped

    def per_row(self, recorded: Array) -> Array:
        """One recorded value for each input row."""
        values: Any = recorded if self.grouped is None else recorded[self.grouped.of_row]
        values.flags.writeable = False
        return values  # type: ignore[no-any-return]

    def point(self, label: Hashable) -> Point:
        return Point(self, self.table.row_of(label))

    def score_new(self, points: Any, labels: Any = None) -> "Trace":
        """Trace unseen points. Their neighbors come from this trace, which does not change."""
        known = self.reference
        new = as_new_rows(points, labels, known.table, is_matrix=not self.metric.has_columns)
        N = find_neighborhoods(self.space, self.k, self.space.place(new))
        if known.all_identical and N.distance.any():
            raise InputError(
                "All traced rows are identical, so they have no density to compare a different "
                "point with. Trace the old and the new rows together instead."
            )
        return Trace(new, self.scale, self.space, N, calculate(N, known.record), None, known)

    def to_frame(self) -> "pd.DataFrame":
        """One row per point, indexed by label."""
        import pandas as pd

        names = ("k_distance", "neighbor_count", "lrd", "lof", "in_pile", "beside_pile")
        index = self.table.pandas_index()
        return pd.DataFrame({name: getattr(self, name) for name in names}, index=index)

    def to_pairs_frame(self) -> "pd.DataFrame":
        """One row per point and neighbor, with the fields of `Neighbor`."""
        import pandas as pd

        row, pairs = pairs_of_rows(self, np.arange(len(self)))
        columns = pairs._asdict()
        point = self.table.pandas_index()[row]
        neighbor = self.reference.table.pandas_index()[columns.pop("row")]
        return pd.DataFrame({"point": point, "neighbor": neighbor, **columns})

    def __repr__(self) -> str:
        from lofedu.lesson import overview
        from lofedu.render import text

        return text.render(overview.of_trace(self))

    def _repr_html_(self) -> str:
        from lofedu.lesson import overview
        from lofedu.render import html

        return html.render(overview.of_trace(self))
