"""Several runs of LOF, combined into one score."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.extensions.inputs import require_trace
from lofedu.lof import traces
from lofedu.lof.traces import Trace
from lofedu.scores.sweeps import Sweep, sweep


def max_lof(data: Any, ks: Iterable[int] | None = None) -> Floats:
    """Each row's highest LOF over a range of k, as the LOF paper advises.

    No single k suits all outliers: a group of them hides itself until k exceeds its size.
    `data` is a Sweep, or a Trace or rows to sweep over `ks`.
    """
    if isinstance(data, Sweep) == (ks is not None):
        raise InputError("Give either a Sweep alone, or data and ks, such as range(10, 51).")
    return np.asarray((data if ks is None else sweep(data, ks)).lof.max(axis=0))


def feature_bagging(
    trace: Trace, rounds: int = 20, *, size: int | None = None, seed: int = 0
) -> Floats:
    """The mean LOF over random subsets of the columns (Lazarevic and Kumar, 2005).

    Among many columns, the few in which a row stands out are drowned by the rest. Each round
    leaves some columns out and searches again, with the trace's k, metric and scaling.

    size: the columns in each subset. By default a random number from half to all but one.
    """
    require_trace(trace)
    columns = len(trace.columns)
    if columns < 2 or not (trace.metric.has_coordinates and trace.metric.can_scale):
        raise InputError(
            "Feature bagging leaves columns out. Trace two or more, with a built-in metric "
            "that suits any number of columns."
        )
    if not isinstance(rounds, Integral) or rounds < 1:
        raise InputError(f"rounds={rounds!r} is no count. Use a whole number, such as 20.")
    if size is not None and size not in range(1, columns):
        raise InputError(f"size={size!r} is no subset. Use a whole number from 1 to {columns - 1}.")
    rng = np.random.default_rng(seed)
    sizes = rng.integers(columns // 2, columns, rounds) if size is None else [int(size)] * rounds
    subsets = (rng.choice(columns, count, replace=False) for count in sizes)
    return np.asarray(sum(_lof_in(trace, subset) for subset in subsets)) / rounds


def _lof_in(trace: Trace, subset: Ints) -> Floats:
    rows, new = (t.table.take(columns=subset.tolist()) for t in (trace.reference, trace))
    known = traces.trace(rows, trace.k, trace.metric, trace.scale)
    return (known if trace.scored_against is None else known.score_new(new)).lof
