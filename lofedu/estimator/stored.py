"""Open the estimator that version 0.1.0 pickled, which held the package's inner objects."""

import pickle
from os import PathLike
from typing import Any

import numpy as np
from joblib.numpy_pickle import NumpyUnpickler

import lofedu
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.sklearn_metrics import takes_a_matrix

OLD_ESTIMATOR = ("lofedu.fronts.estimator.model", "LocalOutlierFactor")


def load_model(path: str | PathLike[str]) -> Any:
    """Open a pickled estimator of any version, alone or inside a Pipeline. It is fitted again.

    A pickle can run any code when it is opened, so open only files that you trust.
    """
    with open(path, "rb") as file:
        try:
            return _Unpickler(str(path), file, ensure_native_byte_order=True).load()
        except (pickle.UnpicklingError, EOFError, KeyError, IndexError):
            raise InputError(
                f"{path} is no pickle, or it is damaged or compressed. "
                "Give a whole, uncompressed file from pickle.dump or joblib.dump."
            ) from None


class _Unpickler(NumpyUnpickler):  # type: ignore[misc]
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == OLD_ESTIMATOR:
            return lofedu.LocalOutlierFactor
        return _OldObject if module.startswith("lofedu.") else super().find_class(module, name)


class _OldObject:
    """Stands in for any inner object, and only holds its attributes."""

    def __init__(self, *arguments: object) -> None:
        pass


def migrated(old: dict[str, Any]) -> dict[str, Any]:
    """The state of a 0.1.0 estimator, as today's `__getstate__` would give it."""
    table, rows, is_matrix = (
        old["trace_"].table,
        old["_fit_X"].copy(),
        takes_a_matrix(old["metric"]),
    )
    if takes_a_matrix(old["_metric"].traced.name) and not is_matrix:  # it traced the distances
        columns = tuple(old.get("feature_names_in_", range(rows.shape[1])))
    else:
        columns = table.columns
        for dtype in (np.float32, np.float16):  # such columns were widened as they stood
            if (narrow := table.eps == np.finfo(dtype).eps).any():
                rows[:, narrow] = as_table(
                    rows[:, narrow].astype(dtype), is_matrix=is_matrix
                ).values
    state = {name: value for name, value in old.items() if name not in ("trace_", "_metric")}
    if old["contamination"] != "auto":
        del state["offset_"]  # it came from the old scores
    return state | {"_fit_X": rows, "_rows": {"labels": table.labels, "columns": columns}}
