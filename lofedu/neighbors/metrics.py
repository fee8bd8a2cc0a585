"""The ways to measure the distance between two rows."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from numbers import Real

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError

DistanceFunction = Callable[[Floats, Floats], float]

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": inf}
ALIASES = {"l1": "manhattan", "cityblock": "manhattan", "l2": "euclidean"}
NAMES = (*POWERS, "minkowski", "cosine", "precomputed")


@dataclass(frozen=True)
class Metric:
    name: str  # one of NAMES, or "custom"
    p: float = 2.0  # the Minkowski power; cosine is searched as Euclidean between unit vectors
    function: DistanceFunction | None = None

    @property
    def has_coordinates(self) -> bool:
        """Whether the distance is a known function of the differences between coordinates."""
        return self.name not in ("precomputed", "custom")

    def __str__(self) -> str:
        if self.name == "minkowski":
            return f"Minkowski (p = {self.p:g})"
        return self.name.capitalize() if self.name in POWERS else self.name


def as_metric(metric: str | DistanceFunction | Metric, p: float | None = None) -> Metric:
    if isinstance(metric, Metric):
        return metric
    name = "custom" if callable(metric) else ALIASES.get(str(metric).lower(), str(metric).lower())
    if name == "minkowski":
        return _minkowski(2.0 if p is None else p)
    if p is not None:
        raise InputError(f"p={p!r} applies only to the metric 'minkowski'. Use that, or drop p.")
    if callable(metric):
        return Metric(name, function=metric)
    if name not in NAMES:
        raise InputError(
            f"Unknown metric {metric!r}. Use {', '.join(NAMES)} or a function of two rows."
        )
    return Metric(name, POWERS.get(name, 2.0))


def _minkowski(p: object) -> Metric:
    if not isinstance(p, Real) or not float(p) >= 1:
        raise InputError(f"p={p!r} makes no Minkowski distance. Use a number of at least 1.")
    name = next((name for name, power in POWERS.items() if power == p), "minkowski")
    return Metric(name, float(p))


def length(vectors: Floats, p: float) -> Floats:
    """The Minkowski length of each vector along the last axis."""
    if p == 2:
        lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    elif p == 1:
        lengths = np.einsum("...i->...", np.abs(vectors))
    elif p == inf:
        lengths = np.abs(vectors).max(axis=-1)
    else:
        longest = length(vectors, inf)  # dividing by it keeps a high power in range
        shares = np.abs(vectors) / np.where(longest > 0, longest, 1)[..., None]
        lengths = longest * (shares**p).sum(axis=-1) ** (1 / p)
    return np.asarray(lengths)
