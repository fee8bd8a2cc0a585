"""LOF for many values of k, from one neighbor search."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, read_only
from lofedu.data.errors import InputError
from lofedu.data.table import Names, Table
from lofedu.lof.formulas import calculate
from lofedu.lof.index import NeighborIndex, checked_k
from lofedu.lof.traces import Trace, prepare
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
        table, index, is_new = data.table, data.index, data.scored_against is not None
    else:
        (table, index), is_new = prepare(data, as_metric(metric, p), scale, labels), False
    ks = _checked_ks(ks, len(index.sites.of_row))
    limits.check_sweep(len(table), len(ks))
    return Sweep(table, ks, read_only(_scores(index, ks, table if is_new else None)))


def _scores(index: NeighborIndex, ks: tuple[int, ...], new: Table | None) -> Floats:
    neighborhoods = index.narrowing(max(ks), index.queries())
    of_new = None if new is None else index.narrowing(max(ks), index.queries(new))

    def scores_at(k: int) -> Floats:
        record = calculate(neighborhoods(k))
        return calculate(of_new(k), record).lof if of_new else record.lof[index.sites.of_row]

    is_long = len(index.sites) * max(ks) > PAIRS_FOR_THREADS
    with run_blocks(scores_at, ks, "Scoring each k", in_threads=is_long) as scores:
        return np.array(list(scores))


def _checked_ks(ks: Iterable[int], rows: int) -> tuple[int, ...]:
    checked = tuple(checked_k(k, rows) for k in ks) if isinstance(ks, Iterable) else ()
    if not checked:
        raise InputError(f"ks={ks!r} lists no values of k. Give several, such as range(5, 51).")
    return checked
