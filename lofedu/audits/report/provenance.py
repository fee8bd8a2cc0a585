"""What it takes to repeat an audit: fingerprints of the input, the settings and the versions."""

import hashlib
import os
import platform
from collections.abc import Iterable
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from lofedu import __version__
from lofedu.audits.scoring import Scoring
from lofedu.data.files import Reading
from lofedu.metrics import POWERS


def of_input(reading: Reading) -> dict[str, Any]:
    """A file is known by its bytes; other data by its scored values, as float64 row by row."""
    if reading.source is not None:
        return asdict(reading.source)
    values = np.ascontiguousarray(reading.values, dtype="<f8")
    return {"name": None, "sha256": hashlib.sha256(values.tobytes()).hexdigest()}


def settings(audit: Scoring) -> dict[str, Any]:
    metric = audit.trace.metric
    return {
        "k": audit.trace.k,
        "metric": metric.name,
        "p": metric.p if metric.is_straight and metric.p not in POWERS.values() else None,
        "scale": audit.scale,
        "cutoff": audit.cutoff,
        "cutoff_origin": audit.cutoff_origin,
        "contamination": audit.verdict.contamination,
        "model": audit.model.steps if audit.model else None,
    }


def versions(audit: Scoring) -> dict[str, str]:
    found = {"lofedu": __version__, "Python": platform.python_version(), "NumPy": np.__version__}
    if audit.model:
        found["scikit-learn"] = version("scikit-learn")
    if audit.model and audit.model.pyod:
        found["PyOD"] = version("pyod")
    return found


def paths(audit: Scoring) -> list[str]:
    """Of the audited file and then its reference. There are none unless both are files."""
    readings = dict.fromkeys([audit.reading, audit.reference])
    names = [reading.source.argument for reading in readings if reading.source]
    if len(names) < len(readings):
        return []
    return _relative(audit.paths) if len(audit.paths) == len(names) else names


def _relative(given: Iterable[str]) -> list[str]:
    """A report travels, and must not tell where its author keeps files.

    The paths start at the working folder. If a full path leads elsewhere, they start at the folder
    that the files share.
    """
    paths, start = [Path(path) for path in given], Path.cwd()
    if not all(path.is_relative_to(start) for path in paths if path.is_absolute()):
        folders = [path.absolute().parent for path in paths if str(path) != "-"]
        if len({folder.anchor for folder in folders}) > 1:  # two drives share no folder
            return [path.as_posix() for path in paths]
        start = Path(os.path.commonpath(folders))
        paths = [path if str(path) == "-" else path.absolute() for path in paths]
    return [(path.relative_to(start) if path.is_absolute() else path).as_posix() for path in paths]
