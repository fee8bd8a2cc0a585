"""What a fitted model saw of the data, and how that relates to the original columns."""

from collections.abc import Hashable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError, some_of
from lofedu.data.files import Reading
from lofedu.data.files.columns import Column, columns_of_frame
from lofedu.data.files.labels import frame_labels, labels_from, names_in
from lofedu.data.files.roles import LABELS
from lofedu.data.table import Names, Table
from lofedu.metrics import Metric

UNUSED, DERIVED = "the model does not take it", "it reaches the model only transformed, if at all"


@dataclass(frozen=True, eq=False)
class Origin:
    """An input column that reaches the model with its order kept, as after scaling."""

    position: int
    seen: Floats  # ascending
    given: Floats

    def as_given(self, seen: Floats) -> Floats:
        """Back in original units, for cells that the model filled in. A line extends the range."""
        inside = seen.clip(self.seen[0], self.seen[-1])
        slope = np.ptp(self.given) / np.ptp(self.seen) if np.ptp(self.seen) else 1.0
        beyond = np.round(self.given[0] + (seen - self.seen[0]) * slope, 10)
        return np.where(seen == inside, np.interp(seen, self.seen, self.given), beyond)


@dataclass(frozen=True, eq=False)
class Model:
    estimator: Any  # the LocalOutlierFactor
    metric: Metric
    before: Any  # the Pipeline's earlier steps, or None
    whole: Any  # the audited rows, as a frame or an array
    id: Hashable | None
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
        return [type(step).__name__ for step in (*earlier, self.estimator) if hasattr(step, "fit")]

    def read(self) -> tuple[Reading, Table]:
        """The rows in original units where there are any, and as the model saw them."""
        columns, numbers = columns_of_frame(self.whole, "."), range(self.given.shape[0])
        named = [column for column in columns if column.name == self.id]
        labels = labels_from(names_in(named[0]), numbers) if named else frame_labels(self.whole)
        seen = as_table(_dense(self.seen), labels or numbers, is_matrix=not self.metric.has_columns)
        seen = replace(seen, columns=tuple(self.origins))
        values, given = seen.values.copy(), columns_of_frame(self.given, ".")
        for column, origin in zip(values.T, self.origins.values(), strict=True):
            if origin is not None:
                own = given[origin.position]
                column[:] = np.where(own.is_number, own.values, origin.as_given(column))
        taken = {column.name for column in given}
        left_out = {
            c.name: LABELS if c.name == self.id else DERIVED if c.name in taken else UNUSED
            for c in columns
            if c.name not in self.origins
        }
        table, rows = replace(seen, values=values), np.arange(len(seen))
        return Reading(table, left_out, [], columns, rows, numbers, self.id), seen

    def for_new_rows(self, new: Any, id: Hashable | None) -> "Model":
        if not self.estimator.novelty:
            raise InputError("This model cannot score new rows. Fit it with novelty=True.")
        whole, given, seen = _feed(self.estimator, self.before, new, id)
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


def open_model(model: Any, data: Any, id: Hashable | None) -> Model:
    """Check that this is a fitted model and that these are its training rows."""
    from sklearn.pipeline import Pipeline

    from lofedu.sklearn_metrics import from_sklearn

    steps: list[Any] = []
    while isinstance(model, Pipeline):
        steps, model = [*steps, *(step for _, step in model.steps[:-1])], model[-1]
    if "LocalOutlierFactor" not in (kind.__name__ for kind in type(model).__mro__):
        raise InputError(
            f"The model is a {type(model).__name__}. Give a fitted LocalOutlierFactor, alone "
            "or at the end of a Pipeline. To audit the data itself, use lofedu.audit."
        )
    if not hasattr(model, "negative_outlier_factor_"):
        raise InputError("The model is not fitted. Call its fit method first.")
    named = [(str(at), step) for at, step in enumerate(steps) if step not in (None, "passthrough")]
    before = Pipeline(named) if named else None
    metric = from_sklearn(model.effective_metric_, model.effective_metric_params_)
    whole, given, seen = _feed(model, before, data, id)
    if not metric.has_columns and hasattr(model._fit_X, "toarray"):
        raise InputError(
            "The model was fitted on a sparse graph, which lacks the distances needed to check it. "
            "Fit it on the rows themselves, or on a full matrix of distances."
        )
    _check_training_rows(_dense(seen), _dense(model._fit_X), frame_labels(whole))
    return Model(
        model, metric, before, whole, id, given, seen, _origins(before, given, _dense(seen))
    )


def _feed(estimator: Any, before: Any, data: Any, id: Hashable | None) -> tuple[Any, Any, Any]:
    """The data, the columns of it that the model takes, and those after the earlier steps."""
    first = estimator if before is None else before
    whole = data if hasattr(data, "columns") else _dense(data)
    if len(whole.shape) != 2:
        raise InputError("The data is no table. Give the array or frame that the model takes.")
    given, names = whole, list(getattr(whole, "columns", ()))
    if id is not None and id not in names:
        raise InputError(f"No column is named {id!r}. Give a frame that has it, or leave out id=.")
    if names:
        wanted = list(getattr(first, "feature_names_in_", [n for n in names if n != id]))
        if missing := [name for name in wanted if name not in names]:
            raise InputError(f"The data lacks the model's column {some_of(missing)}. Add it.")
        given = whole[wanted]
    if given.shape[1] != (width := getattr(first, "n_features_in_", given.shape[1])):
        raise InputError(
            f"The data has {given.shape[1]} columns, but the model was fitted on {width}. "
            "Give the columns that it was fitted on."
        )
    return (
        whole,
        given,
        given if before is None else before.transform(deepcopy(given)),
    )  # copy=False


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


def _origins(before: Any, given: Any, seen: Any) -> dict[Hashable, Origin | None]:
    """Pair each column that the model saw with an input column, by name or else by position."""
    inputs = columns_of_frame(given, ".")
    fitted_names = getattr(before, "feature_names_in_", [f"x{at}" for at in range(len(inputs))])
    positions = {name: at for at, name in enumerate(fitted_names)}
    origins: dict[Hashable, Origin | None] = {}
    for at, name in enumerate(_output_names(before, seen.shape[1])):
        position = positions.get(name.rpartition("__")[2], min(at, len(inputs) - 1))
        origin = _origin(position, inputs[position], seen[:, at].astype(float))
        if origin is None or inputs[position].name in origins:
            origins[f"{name} (transformed)"] = None
        else:
            origins[inputs[position].name] = origin
    return origins


def _output_names(before: Any, width: int) -> list[str]:
    try:
        return list(map(str, before.get_feature_names_out()))
    except AttributeError:  # no earlier steps, or one that does not name its output
        return [f"feature {at}" for at in range(width)]


def _origin(position: int, column: Column, seen: Floats) -> Origin | None:
    given, first, inverse = np.unique(
        column.values[column.is_number], return_index=True, return_inverse=True
    )
    seen = seen[column.is_number]
    is_function = len(given) > 0 and (seen[first][inverse] == seen).all()
    keeps_order = is_function and (np.diff(seen[first]) >= 0).all()
    keeps_detail = 2 * len(np.unique(seen)) > len(given)  # unlike a threshold, or bins
    return Origin(position, seen[first], given) if keeps_order and keeps_detail else None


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
