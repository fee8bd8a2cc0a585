"""Audit a fitted scikit-learn or PyOD model: its own scores and flags, from its own neighbors."""

from dataclasses import replace
from typing import Any

import numpy as np

from lofedu.audits.audited import Audit
from lofedu.audits.pipelines import Model, open_model
from lofedu.data.arrays import Floats, read_only
from lofedu.data.errors import InputError
from lofedu.lof.formulas import calculate
from lofedu.lof.neighborhoods import Neighborhoods
from lofedu.lof.traces import Trace, trace
from lofedu.scores.verdict import Verdict, is_above

GUARD = 1e-10  # scikit-learn adds this to the mean RD, which equals adding it to each distance


def audit_model(model: Any, data: Any, new: Any = None, *, id: Any = None) -> Audit:
    """Explain the scores and flags of a fitted LocalOutlierFactor or PyOD LOF.

    model: alone, or at the end of a Pipeline.
    data:  the rows that it was fitted on, in the same order.
    new:   unseen rows to explain instead, for a model with novelty=True.
    id:    a frame's column that names the rows, or a list of such columns.
    """
    ids = () if id is None else tuple(id) if isinstance(id, list) else (id,)
    opened = open_model(model, data, ids)
    reference, table = opened.read()
    reading, exact = reference, trace(table, opened.estimator.n_neighbors_, opened.metric)
    scores = -opened.estimator.negative_outlier_factor_
    own = _models_trace(opened, exact, None)
    _check_reproduced(own, scores, opened.estimator)
    if new is not None:
        opened = opened.for_new_rows(new)
        reading, table = opened.read()
        exact, scores = exact.score_new(table), -opened.estimator.score_samples(opened.seen)
        own = _models_trace(opened, exact, own)
        _check_reproduced(own, scores, opened.estimator)
    verdict = _verdict(opened, exact, scores)
    return Audit(reading, reference, own, exact, verdict, "model", opened)


def _models_trace(model: Model, exact: Trace, known: Trace | None) -> Trace:
    """The formulas on the model's neighbors. New rows come with the trace of the `known` ones."""
    if model.is_exact:
        return exact
    distances, neighbors = model.estimator.kneighbors(
        None if known is None else model.seen, exact.k
    )
    distances, width = distances.astype(float) + GUARD, np.full(len(neighbors), exact.k)
    N = Neighborhoods(exact.k, width, neighbors.ravel(), distances.ravel(), distances[:, 0])
    record = calculate(N, None if known is None else known.record)
    return replace(exact, grouped=None, neighborhoods=N, record=record, scored_against=known)


def _check_reproduced(trace: Trace, scores: Floats, estimator: Any) -> None:
    eps = max(np.finfo(s.dtype).eps for s in (scores, estimator.negative_outlier_factor_))
    tolerance = max(1e-7, 1000 * float(eps))
    differs = ~np.isclose(trace.lof, scores, rtol=tolerance, atol=0)
    if differs.any():
        row = int(differs.argmax())
        raise InputError(
            f"The model scores row {trace.labels[row]!r} as {scores[row]:.6g}, but its neighbors "
            f"give {trace.lof[row]:.6g}. The model or its data changed after fitting; fit it again."
        )


def _verdict(model: Model, exact: Trace, scores: Floats) -> Verdict:
    fitted, share = -model.estimator.negative_outlier_factor_, model.estimator.contamination
    if model.pyod is None:
        cutoff = -model.estimator.offset_
        is_flagged = is_above(exact.lof, cutoff) if model.is_exact else scores > cutoff
    else:  # PyOD keeps a threshold of its own, which people also set by hand
        cutoff = model.pyod.threshold_
        is_flagged = scores > cutoff
    is_share = share != "auto" and np.isclose(cutoff, -model.estimator.offset_)
    tied = int((fitted == cutoff).sum()) if is_share else 0
    share = float(share) if is_share else None
    return Verdict(read_only(is_flagged), float(cutoff), share, tied if tied > 1 else 0)
