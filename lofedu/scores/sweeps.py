"""LOF for many values of k, from one neighbor search."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints, read_only
from lofedu.data.errors import InputError
from lofedu.data.table import Names, Table
from lofedu.lof import rounding
from lofedu.lof.formulas import calculate
from lofedu.lof.neighborhoods import Neighborhoods, find_candidates, keep_within_k_distance
from lofedu.lof.space import Space
from lofedu.lof.traces import Trace, checked_k, place
from lofedu.metrics import DistanceFunction, Metric, as_metric
from lofedu.search.blocks import run_blocks

if TYPE_CHECKING:
    import pandas as pd

PAIRS_FOR_THREADS = 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    table: Table
    ks: tuple[int, ...]
    lof: Floats  # (len(ks), rows)

    @property
    def labels(self) -> Names:
        return self.table.labels

    def lof_of(self, label: Hashable) -> Floats:
        """One row's score at each k."""
        return self.lof[:, self.table.row_of(label)]

    def to_frame(self) -> "pd.DataFrame":
        """One row per point and one column per k."""
        import pandas as pd

        index = self.table.pandas_index()
        return pd.DataFrame(self.lof.T, index=index, columns=pd.Index(self.ks, name="k"), copy=True)

    def __repr__(self) -> str:
        return (
            f"Sweep({len(self.table):,} rows, {len(self.ks)} values of k "
            f"from {min(self.ks)} to {max(self.ks)})"
        )


def sweep(
    data: Any,
    ks: Iterable[int],
    metric: str | DistanceFunction | Metric = "euclidean",
    scale: str | None = None,
    labels: Any = None,
    *,
    p: float | None = None,
) -> Sweep:
    """Score every row at each k. The other arguments are those of `trace`.

    `data` may be a Trace, which then supplies the rows, metric, scaling and labels.
    """
    if isinstance(data, Trace):
        table, space, is_new = data.table, data.space, data.scored_against is not None
    else:
        (table, space), is_new = place(data, as_metric(metric, p), scale, labels), False
    ks = _checked_ks(ks, len(space.rows))
    limits.check_sweep(len(table), len(ks))
    return Sweep(table, ks, read_only(_scores(space, ks, table if is_new else None)))


def _scores(space: Space, ks: tuple[int, ...], new: Table | None) -> Floats:
    neighborhoods = narrowing(space, max(ks), space.points, np.arange(len(space.points)))
    of_new = None if new is None else narrowing(space, max(ks), space.place(new), None)
    of_row = space.index.sites.of_row

    def scores_at(k: int) -> Floats:
        record = calculate(neighborhoods(k))
        return calculate(of_new(k), record).lof if of_new else record.lof[of_row]

    is_long = len(space.points) * max(ks) > PAIRS_FOR_THREADS
    with run_blocks(scores_at, ks, "Scoring each k", in_threads=is_long) as scores:
        return np.array(list(scores))


def narrowing(
    space: Space, k: int, points: Floats, own: Ints | None
) -> Callable[[int], Neighborhoods]:
    """Search once, and give the neighborhoods for this k or any smaller one."""
    wide = find_candidates(space, k, points, own)
    margin = rounding.margin(points, wide.kth_distance(k), space.metric)

    def narrowed(k: int) -> Neighborhoods:
        kth = wide.kth_distance(k)
        near = _within(wide, kth + np.minimum(margin, 3 * kth), k)
        return keep_within_k_distance(near, space, points)

    return narrowed


def _within(wide: Neighborhoods, radius: Floats, k: int) -> Neighborhoods:
    width = wide.width[0]
    is_rectangle = wide.copies is None and width > k and (wide.width == width).all()
    if is_rectangle and (wide.distance[k::width] > radius).all():  # no tie, as is usual
        neighbor = wide.neighbor.reshape(-1, width)[:, :k].ravel()
        distance = wide.distance.reshape(-1, width)[:, :k].ravel()
        return Neighborhoods(k, np.full(len(wide), k), neighbor, distance, wide.gap)
    return wide.only(wide.distance <= wide.at_point(radius), k)


def _checked_ks(ks: Iterable[int], rows: int) -> tuple[int, ...]:
    checked = tuple(checked_k(k, rows) for k in ks) if isinstance(ks, Iterable) else ()
    if not checked:
        raise InputError(f"ks={ks!r} lists no values of k. Give several, such as range(5, 51).")
    return checked
