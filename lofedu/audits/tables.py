"""Audit a file, frame or array."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import numpy as np

from lofedu.audits.audited import Audit
from lofedu.audits.preparation.recipe import Recipe
from lofedu.data.arrays import read_only
from lofedu.data.errors import InputError
from lofedu.data.files import Reading, read_both, read_data
from lofedu.data.scaling import SCALES, divisors_for_new_rows
from lofedu.lof.space import Space
from lofedu.lof.traces import Trace, checked_k, trace
from lofedu.metrics import DistanceFunction, Metric, as_metric
from lofedu.scores.verdict import decide, is_above

USUAL_K = 20


def audit(
    data: Any,
    k: int | None = None,
    cutoff: float | None = None,
    contamination: float | None = None,
    scale: str | None = "auto",
    id: Hashable | None = None,
    columns: Iterable[Hashable] | None = None,
    *,
    against: Any = None,
    metric: str | DistanceFunction | Metric = "euclidean",
    p: float | None = None,
    **file_options: Any,
) -> Audit:
    """Score every row, flag the outliers, and keep what it takes to explain each one.

    data:          the path of a CSV, TSV or xlsx file, a pandas or polars frame, or an array.
    k:             by default 20, or a third of the rows of a small table.
    cutoff:        flag the scores above this; 1.5 by default.
    contamination: instead, flag this share of the rows, such as 0.05.
    scale:         "auto" prepares the table in five steps, which `preparation` explains.
                   "standard", "robust" and None are as in `trace`, and skip rows with gaps.
    metric, p:     as in `trace`.
    id, columns:   the column that names the rows, and the measurements and categories.
                   Both are found by default.
    against:       reference data. It alone supplies the neighbors, the preparation and the cutoff.
    file_options:  sheet, encoding, decimal and header_row, as in `read_table`.
    """
    decide(np.ones(2), cutoff, contamination)  # a bad setting should not wait for the search
    distance = as_metric(metric, p)
    scale = _scale_for(distance, scale)
    if not distance.has_columns:
        file_options["is_matrix"] = True
    if against is None:
        reading = read_data(data, id, columns, **file_options)
        reading = reference = _scorable(reading, reading, scale)
    else:
        both = read_both(data, against, id, columns, **file_options)
        reading, reference = (_scorable(one, both[1], scale) for one in both)
    _check_enough_rows(reference)
    k = checked_k(default_k(len(reference.table)) if k is None else k, len(reference.table))
    recipe = Recipe.learn(reference, k) if scale == "auto" else None
    if recipe is None:
        scored = _scaled_trace(reference, reading, k, distance, scale)
    else:
        scored = trace(recipe.table(reference), k, distance)
    verdict = decide(scored.lof, cutoff, contamination)
    if against is not None:
        scored = scored.score_new(recipe.table(reading) if recipe else reading.table)
        verdict = replace(verdict, is_flagged=read_only(is_above(scored.lof, verdict.cutoff)))
    paths = tuple(fspath(path) for path in (data, against) if isinstance(path, str | PathLike))
    inputs = tuple(path if path == "-" else Path(path).resolve() for path in paths)
    origin = "contamination" if contamination else "default" if cutoff is None else "given"
    result = Audit(reading, reference, scored, scored, verdict, origin, None, inputs, paths, recipe)
    if reference.unclear:  # ask about such columns only if they matter
        names = [*reference.table.columns, *reference.unclear]
        new, known = reading.measuring(names), reference.measuring(names)
        against = None if against is None else known
        other = audit(new, k, cutoff, contamination, scale, against=against, metric=metric, p=p)
        if set(other.flagged) != set(result.flagged):
            raise reference.question("Which rows are flagged depends on it.")
    return result


def default_k(rows: int) -> int:
    return min(USUAL_K, max(rows // 3, 1))


def _scale_for(metric: Metric, scale: str | None) -> str | None:
    """The steps of "auto" move the origin, so they suit only a distance made of differences."""
    if scale not in ("auto", *SCALES, None):
        raise InputError(f"Unknown scale {scale!r}. Use 'auto', 'standard', 'robust' or None.")
    if not metric.can_scale:
        return None
    return "standard" if scale == "auto" and not metric.is_straight else scale


def _scaled_trace(known: Reading, new: Reading, k: int, metric: Metric, scale: str | None) -> Trace:
    if new is known or scale is None:
        return trace(known.table, k, metric, scale)
    divisors = divisors_for_new_rows(known.table, new.table, scale)
    return Trace.of(known.table, Space(known.table, metric, divisors), k, scale)


def _scorable(reading: Reading, reference: Reading, scale: str | None) -> Reading:
    """A row with gaps needs a quarter of a usual row's values, and two unless that is most."""
    if scale != "auto":
        return reading.complete()
    usual = np.median((~reference.gaps).sum(axis=1))
    return reading.without((~reading.gaps).sum(axis=1) < max(usual / 4, min(usual / 2, 2)))


def _check_enough_rows(reading: Reading) -> None:
    if len(reading.table) < 2 and reading.not_scored:
        label, reason, _ = reading.not_scored[0]
        raise InputError(
            f"Only one row can be scored, and it has no neighbors. In row {label}, {reason}. "
            "Correct the cells, or choose complete columns with --columns (columns= in Python)."
        )
