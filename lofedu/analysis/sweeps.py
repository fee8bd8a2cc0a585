"""LOF for many values of k, from one neighbor search."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.data.arrays import Floats, read_only
from lofedu.data.errors import InputError
from lofedu.data.table import Names, Table
from lofedu.lof.formulas import calculate
from lofedu.lof.traces import Trace, prepare
from lofedu.neighbors.index import NeighborIndex, checked_k
from lofedu.neighbors.metrics import DistanceFunction, Metric, as_metric

if TYPE_CHECKING:
    import pandas as pd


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
        if data.scored_against is not None:
            return _sweep_new(data, _checked_ks(ks, len(data.reference)))
        table, index = data.table, data.index
    else:
        table, index = prepare(data, as_metric(metric, p), scale, labels)
    return _sweep(table, index, _checked_ks(ks, len(table)))


def _sweep(table: Table, index: NeighborIndex, ks: tuple[int, ...]) -> Sweep:
    N = index.neighborhoods(max(ks))
    lof = np.empty((len(ks), len(table)))
    for at in np.argsort(ks)[::-1]:
        N = index.narrowed(N, ks[at])
        lof[at] = calculate(N).lof[index.sites.of_row]
    return Sweep(table, ks, read_only(lof))


def _sweep_new(new: Trace, ks: tuple[int, ...]) -> Sweep:
    index = new.index
    N = index.neighborhoods(max(ks))
    lof = np.empty((len(ks), len(new)))
    for at in np.argsort(ks)[::-1]:
        N = index.narrowed(N, ks[at])
        lof[at] = calculate(index.neighborhoods_of_new(new.table, ks[at]), calculate(N)).lof
    return Sweep(new.table, ks, read_only(lof))


def _checked_ks(ks: Iterable[int], rows: int) -> tuple[int, ...]:
    checked = tuple(checked_k(k, rows) for k in ks) if isinstance(ks, Iterable) else ()
    if not checked:
        raise InputError(f"ks={ks!r} lists no values of k. Give several, such as range(5, 51).")
    return checked
