"""For each extension, a made-up or simulated scene on which it differs from LOF."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lofedu import datasets
from lofedu.data.errors import InputError, some_of
from lofedu.datasets import Scene
from lofedu.extensions.densities import simplified_lof
from lofedu.lof.traces import trace


def scene(extension: str) -> Scene:
    """The scene for "loop", "simplified_lof", "cof", "inflo", "feature_bagging" or "max_lof"."""
    if extension not in SCENES:
        raise InputError(f"No extension is named {extension!r}. Use {some_of(list(SCENES))}.")
    return SCENES[extension]()


def _even_scatter() -> Scene:
    rows = np.random.default_rng(5).uniform(0, 10, (80, 2))
    return _numbered(
        rows[np.argsort(-simplified_lof(trace(rows, 4)))],
        ("x", "y"),
        title="Uniform scatter (simulated)",
        teaches="Nothing here is an outlier, but without reachability chance clumps make some.",
        k=4,
    )


def _border() -> Scene:
    dense = [(x, y) for x in range(-4, 1) for y in range(-2, 3)]
    sparse = [
        (2.5 + radius * np.cos(angle), radius * np.sin(angle))
        for radius, widest, count in ((4.5, 60, 4), (9, 48, 5))
        for angle in np.radians(np.linspace(-widest, widest, count))
    ]
    return _numbered(
        [(2.5, 0), *dense, *sparse],
        ("x", "y"),
        title="A border",
        teaches="P belongs to the sparse cluster, but its nearest neighbors are in the dense one.",
        k=3,
    )


def _many_columns() -> Scene:
    rng = np.random.default_rng(0)
    rows = rng.uniform(size=(200, 10))
    rows[:, 0] = np.arange(200) % 2 + rng.normal(0, 0.02, 200)
    rows[0, 0] = 0.5
    return _numbered(
        rows,
        ("valve", *(f"noise {n}" for n in range(1, 10))),
        title="Many columns (simulated)",
        teaches="The valve is open or shut, and half open only in P. Nine noisy columns hide that.",
        k=10,
        outliers=("P",),
    )


def _numbered(rows: ArrayLike, columns: Sequence[str], **lesson: Any) -> Scene:
    """The first row is the focus, P."""
    named = {f"p{n}" if n else "P": row for n, row in enumerate(np.asarray(rows))}
    return Scene.of(named, columns, focus="P", **lesson)


SCENES: dict[str, Callable[[], Scene]] = {
    "loop": datasets.two_densities,
    "simplified_lof": _even_scatter,
    "cof": datasets.line,
    "inflo": _border,
    "feature_bagging": _many_columns,
    "max_lof": datasets.micro_cluster,
}
