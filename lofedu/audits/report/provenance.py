"""What it takes to repeat an audit: fingerprints of the input, the settings and the versions."""

import hashlib
import platform
import shlex
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from lofedu import __version__
from lofedu.audits.audited import Audit
from lofedu.data.files import Reading
from lofedu.metrics import POWERS, Custom


def of_input(reading: Reading) -> dict[str, Any]:
    """A file is known by its bytes; other data by its scored values, as float64 row by row."""
    if reading.source is not None:
        return asdict(reading.source)
    values = np.ascontiguousarray(reading.table.values, dtype="<f8")
    return {"name": None, "sha256": hashlib.sha256(values.tobytes()).hexdigest()}


def settings(audit: Audit) -> dict[str, Any]:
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


def versions(audit: Audit) -> dict[str, str]:
    found = {"lofedu": __version__, "Python": platform.python_version(), "NumPy": np.__version__}
    return found | ({"scikit-learn": version("scikit-learn")} if audit.model else {})


def command(audit: Audit) -> str | None:
    """The command that repeats the audit, if a command can."""
    source, reference, trace = audit.reading.source, audit.reference.source, audit.trace
    if source is None or reference is None or isinstance(trace.metric, Custom):
        return None
    share, is_matrix = audit.verdict.contamination, not trace.metric.has_columns
    options = {
        "--against": None if audit.reading is audit.reference else reference.argument,
        "-k": trace.k,
        "--cutoff": None if share else audit.cutoff,
        "--contamination": share,
        "--scale": audit.scale or "none",
        "--metric": trace.metric.name,
        "-p": settings(audit)["p"],
        "--id": audit.reference.id if audit.reference.id == audit.reading.id else None,
        "--columns": None if is_matrix else ",".join(map(str, trace.columns)),
    }
    for name in ("sheet", "encoding", "decimal", "header_row"):
        if (value := getattr(source, name)) == getattr(reference, name):
            options[f"--{name.replace('_', '-')}"] = value
    words = [word for name, value in options.items() for word in _option(name, value)]
    return shlex.join(["lofedu", "audit", source.argument, *words])


def _option(name: str, value: object) -> list[str]:
    if value is None:
        return []
    return [f"{name}={value}"] if str(value).startswith("-") else [name, str(value)]
