"""Scores that must be the same everywhere. This file runs both here and in the browser."""

import json
from pathlib import Path

import numpy as np

import lofedu


def scores(folder):
    """`folder` is like ../shared/cases."""
    found = {}
    for name in ("scores.json", "precision.json"):
        for case in json.loads(Path(folder, name).read_text()):
            points = np.array(case["points"], case.get("dtype"))
            found[case["name"]] = lofedu.trace(points, case["k"], case.get("metric", "euclidean"))
    for path in Path(folder).glob("*/*"):
        if path.suffix in (".csv", ".txt"):
            found[path.name] = lofedu.audit(path).trace
    return {name: trace.lof.tolist() for name, trace in (found | _large_tables()).items()}


def _large_tables():
    """The browser's indexes have 32 bits, and it has no SciPy, so its searches differ."""
    rng = np.random.default_rng(0)
    normal, whole = rng.normal(size=(1500, 6)), rng.integers(0, 6, (70_000, 3))
    metrics = ("euclidean", "manhattan", "chebyshev", "cosine")
    return {
        **{metric: lofedu.trace(normal, 20, metric) for metric in metrics},
        "haversine": lofedu.trace(15 * normal[:, :2], 20, "haversine"),
        "piles": lofedu.trace(np.vstack([whole, [9, 9, 9]]), 20),
        "ties": lofedu.trace(normal[:, :3].round(1), 20),
        "beyond 2^53": lofedu.trace(2**60 + rng.integers(0, 10**4, (900, 2)), 5),
        "audit": lofedu.audit(np.exp(normal)).trace,
    }
