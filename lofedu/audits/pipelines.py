"""A fitted model, and what it saw of the data."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lofedu.audits.origins import Origin, find_origins
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError, some_of
from lofedu.data.files import Reading, roles
from lofedu.data.files.columns import Column, columns_of_frame
from lofedu.data.files.labels import frame_labels, labels_from, names_in
from lofedu.data.table import Names, Table
from lofedu.metrics import Metric

UNUSED, DERIVED = "the model does not take it", "it reaches the model only transformed, if at all"


@dataclass(frozen=True, eq=False)
class Model:
    estimator: Any  # the LocalOutlierFactor
    pyod: Any  # PyOD's LOF, if the estimator stands inside one
    metric: Metric
    before: Any  # the Pipeline's earlier steps, or None
    whole: Any  # the audited rows, as a frame or an array
    ids: Names  # the columns that name the rows
    given: Any  # the columns of `whole` that the model takes
    seen: Any  # those, after the earlier steps
    origins: dict[Hashable, Origin | None]  # for each column of `seen`

    @property
    def derived(self) -> list[Hashable]:
        """Columns with no original unit, such as principal components."""
        return [name for name, origin in self.origins.items() if origin is None]

    @property
    def only_rescales(self) -> bool:
        origins = self.origins.values()
        return not self.derived and any((o.seen != o.given).any() for o in origins if o)

    @property
    def is_exact(self) -> bool:
        """Whether it is lofedu's own estimator, which keeps all ties."""
        return hasattr(self.estimator, "trace_")

    @property
    def steps(self) -> list[str]:
        earlier = [] if self.before is None else [step for _, step in self.before.steps]
        last = type(self.estimator).__name__ if self.pyod is None else "PyOD's LOF"
        return [*(type(step).__name__ for step in earlier), last]

    def read(self) -> tuple[Reading, Table]:
        """The rows in original units where there are any, and as the model saw them."""
        columns, numbers = columns_of_frame(self.whole, "."), range(self.given.shape[0])
        named = [column for name in self.ids for column in columns if column.name == name]
        labels = labels_from(names_in(*named), numbers) if named else frame_labels(self.whole)
        seen = as_table(_dense(self.seen), labels or numbers, is_matrix=not self.metric.has_columns)
        seen = replace(seen, columns=tuple(self.origins))
        values, given = seen.values.copy(), columns_of_frame(self.given, ".")
        gaps = np.zeros(values.shape, bool)
        for at, origin in enumerate(self.origins.values()):
            if origin is not None:
                own = given[origin.position]
                gaps[:, at] = ~own.is_number
                values[:, at] = np.where(own.is_number, own.values, origin.as_given(values[:, at]))
        taken = {column.name for column in given}
        left_out = {
            c.name: self._why_left_out(c, taken) for c in columns if c.name not in self.origins
        }
        id = ",".join(map(str, self.ids)) if len(self.ids) > 1 else next(iter(self.ids), None)
        table, rows = replace(seen, values=values), np.arange(len(seen))
        reading = Reading(table, left_out, [], columns, rows, numbers, id, id_columns=self.ids)
        return replace(reading, input_gaps=gaps if gaps.any() else None), seen

    def _why_left_out(self, column: Column, taken: set[Hashable]) -> str:
        if column.name in taken:
            return DERIVED
        kind = roles.why_no_measurement(column, np.ones(len(column.cells), bool), is_alone=False)
        if kind == roles.DATE:
            return kind
        return roles.LABELS if column.name in self.ids else UNUSED

    def for_new_rows(self, new: Any) -> "Model":
        if not self.estimator.novelty:
            raise InputError("This model cannot score new rows. Fit it with novelty=True.")
        whole, given, seen = _feed(self.estimator, self.before, new, self.ids)
        return replace(self, whole=whole, given=given, seen=seen)

    def as_seen(self, row: int, changes: Mapping[Any, float]) -> dict[Hashable, float]:
        """Changes in original units, as the model would see them."""
        origins = {name: origin for name in changes if (origin := self.origins[name])}
        if self.before is None or not origins:
            return dict(changes)
        edits = {origin.position: changes[name] for name, origin in origins.items()}
        seen = _dense(self.before.transform(_edited_row(self.given, row, edits)))[0]
        by_name = dict(zip(self.origins, seen.tolist(), strict=True))
        return {name: by_name[name] if name in origins else changes[name] for name in changes}


def open_model(model: Any, data: Any, ids: Names) -> Model:
    """Check that this is a fitted model and that these are its training rows."""
    from sklearn.pipeline import Pipeline

    from lofedu.sklearn_metrics import from_sklearn

    steps: list[Any] = []
    while isinstance(model, Pipeline):
        steps, model = [*steps, *(step for _, step in model.steps[:-1])], model[-1]
    kinds = {kind.__name__: kind.__module__ for kind in type(model).__mro__}
    pyod = model if kinds.get("LOF") == "pyod.models.lof" else None
    if pyod is None and "LocalOutlierFactor" not in kinds:
        raise InputError(
            f"The model is a {type(model).__name__}. Give a fitted LocalOutlierFactor or PyOD's "
            "LOF, alone or at the end of a Pipeline. To audit the data itself, use lofedu.audit."
        )
    model = getattr(pyod, "detector_", model)
    if not hasattr(model, "negative_outlier_factor_"):
        raise InputError("The model is not fitted. Call its fit method first.")
    named = [(str(at), step) for at, step in enumerate(steps) if step not in (None, "passthrough")]
    before = Pipeline(named) if named else None
    metric = from_sklearn(model.effective_metric_, model.effective_metric_params_)
    whole, given, seen = _feed(model, before, data, ids)
    if not metric.has_columns and hasattr(model._fit_X, "toarray"):
        raise InputError(
            "The model was fitted on a sparse graph, which lacks the distances needed to check it. "
            "Fit it on the rows themselves, or on a full matrix of distances."
        )
    _check_training_rows(_dense(seen), _dense(model._fit_X), frame_labels(whole))
    origins = find_origins(before, given, _dense(seen))
    return Model(model, pyod, metric, before, whole, ids, given, seen, origins)


def _feed(estimator: Any, before: Any, data: Any, ids: Names) -> tuple[Any, Any, Any]:
    """The data, the columns of it that the model takes, and those after the earlier steps."""
    first = estimator if before is None else before
    whole = data if hasattr(data, "columns") else _dense(data)
    if len(whole.shape) != 2:
        raise InputError("The data is no table. Give the array or frame that the model takes.")
    given, names = whole, list(getattr(whole, "columns", ()))
    if unknown := [id for id in ids if id not in names]:
        raise InputError(
            f"No column is named {some_of(unknown)}. Give a frame that has it, or leave out id=."
        )
    if names:
        wanted = list(getattr(first, "feature_names_in_", [n for n in names if n not in ids]))
        if missing := [name for name in wanted if name not in names]:
            raise InputError(f"The data lacks the model's column {some_of(missing)}. Add it.")
        given = whole[wanted]
    if given.shape[1] != (width := getattr(first, "n_features_in_", given.shape[1])):
        raise InputError(
            f"The data has {given.shape[1]} columns, but the model was fitted on {width}. "
            "Give the columns that it was fitted on."
        )
    seen = given if before is None else before.transform(deepcopy(given))  # a step may overwrite it
    return whole, given, seen


def _check_training_rows(seen: Any, fitted: Any, labels: Names | None) -> None:
    fix = "Give the rows that it was fitted on, in the same order. Unseen rows go in new=."
    if seen.shape != fitted.shape:
        raise InputError(
            f"The data has {len(seen):,} rows, but the model was fitted on {len(fitted):,}. {fix}"
        )
    values = as_table(seen, labels, is_matrix=True).values
    eps, spread = np.finfo(np.result_type(fitted, np.float32)).eps, np.ptp(values, axis=0)
    noise = eps * (100 * spread + 4 * np.abs(values)) + 1e-10 * spread.max()
    differs = np.abs(values - fitted) > noise
    if differs.any():
        row, column = np.argwhere(differs)[0].tolist()
        raise InputError(
            f"The data does not match the model: at row {labels[row] if labels else row!r}, its "
            f"column {column} (counted from 0, after any earlier steps) held "
            f"{fitted[row, column]:.10g}, not {values[row, column]:.10g}. {fix}"
        )


def _edited_row(given: Any, row: int, edits: dict[int, float]) -> Any:
    if not hasattr(given, "columns"):
        edited = given[[row]].astype(np.result_type(given, np.float32))
        edited[0, list(edits)] = list(edits.values())
        return edited
    names = list(given.columns)
    cells = {name: [given[name].to_numpy()[row]] for name in names}
    return type(given)(cells | {names[at]: [value] for at, value in edits.items()})


def _dense(data: Any) -> Any:
    return data.toarray() if hasattr(data, "toarray") else np.asarray(data)
