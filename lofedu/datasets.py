"""Small scenes that each teach one thing about LOF. All of them are made up or simulated."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike, NDArray

from lofedu.data.arrays import Floats
from lofedu.data.convert import as_table
from lofedu.data.table import Table

if TYPE_CHECKING:
    import pandas as pd

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
Rows = Mapping[str, ArrayLike]


@dataclass(frozen=True, eq=False, repr=False)
class Scene(Table):
    """A table with a lesson. Pass it wherever data goes: `lofedu.trace(scene, scene.k)`."""

    title: str
    teaches: str
    k: int  # a k at which the lesson shows
    focus: Hashable  # the label worth looking at
    outliers: tuple[Hashable, ...] = ()  # the labels planted as outliers
    metric: str = "euclidean"
    scale: str | None = None  # "standard" where the lesson needs scaled columns

    @classmethod
    def of(cls, rows: Rows, columns: Sequence[str] = ("x", "y"), **lesson: Any) -> "Scene":
        table = as_table(np.array(list(rows.values())).round(4), labels=list(rows))
        return cls(table.values, table.labels, columns, **lesson)

    @property
    def points(self) -> Floats:
        """(rows, columns)"""
        return self.values

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.values.copy(), self.pandas_index(), list(self.columns))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"{self.title} ({len(self)} points, k={self.k}): {self.teaches}"


def four_points() -> Scene:
    """The class exercise. Its scores are 7/8, 4/3, 7/8 and 2."""
    return Scene.of(
        {"A": (0, 0), "B": (0, 1), "C": (1, 1), "D": (3, 0)},
        title="Four points",
        teaches="The whole calculation, small enough to do by hand.",
        k=2,
        metric="manhattan",
        focus="D",
        outliers=("D",),
    )


def five_points() -> Scene:
    """The worked example. LOF(D) is 2, and each common slip gives another score."""
    return Scene.of(
        {"A": (0, 1), "B": (1, 0), "C": (1, 1), "D": (2, 5), "E": (3, 6)},
        title="Five points",
        teaches="A calculation by hand in which both the max and the direction of RD matter.",
        k=2,
        metric="manhattan",
        focus="D",
        outliers=("D", "E"),
    )


def two_densities(seed: int = 0) -> Scene:
    """A dense and a sparse cluster. P is a local outlier and Q a global one."""
    rng = default_rng(seed)
    return Scene.of(
        _named("d", _disc(rng, 15, center=(1.6, 1.6), radius=1.1))
        | _named("s", _disc(rng, 11, center=(8.3, 3), radius=3.1))
        | {"P": (3.1, 3), "Q": (0.5, 5.8)},
        title="Two densities",
        teaches="P is nearer to its neighbors than the sparse points are to theirs, "
        "yet it stands out: LOF is local.",
        k=5,
        focus="P",
        outliers=("P", "Q"),
    )


def lattice() -> Scene:
    """A 9 × 9 grid with its center point named C."""
    grid = {f"{'abcdefghi'[x]}{y + 1}": (x, y) for x in range(9) for y in range(9)}
    return Scene.of(
        {"C" if label == "e5" else label: point for label, point in grid.items()},
        title="Lattice",
        teaches="Where the density is even, the score is 1. Only the border differs a little.",
        k=4,
        focus="C",
    )


def blob(seed: int = 0) -> Scene:
    """One Gaussian cloud with nothing planted in it."""
    points = default_rng(seed).normal(size=(100, 2))
    outermost = np.linalg.norm(points, axis=1).argmax()
    return Scene.of(
        _named("p", points),
        title="Gaussian blob",
        teaches="Scores rise toward the edge of any cloud: a high score is not always an anomaly.",
        k=10,
        focus=f"p{outermost + 1}",
    )


def micro_cluster(seed: int = 0) -> Scene:
    """Five points that sit together, away from a large cluster."""
    rng = default_rng(seed)
    micro = _named("m", _disc(rng, 5, center=(9.5, 4.5), radius=0.5))
    return Scene.of(
        _named("p", _disc(rng, 50, center=(2.5, 3), radius=2.5)) | micro,
        title="Micro-cluster",
        teaches="Five outliers hide each other while k is below 5. Raise k and they stand out.",
        k=3,
        focus="m1",
        outliers=tuple(micro),
    )


def ties() -> Scene:
    """A has four points at its second-nearest distance."""
    cross = {"A": (0, 0), "B": (2, 0), "C": (0, 2), "D": (-2, 0), "E": (0, -2)}
    return Scene.of(
        cross | {"F": (0.5, 0.5), "G": (3, 0.5), "H": (3, -0.5)},
        title="Ties",
        teaches="Every point tied at the k-th distance is a neighbor: at k = 2, A has five.",
        k=2,
        focus="A",
    )


def pile(seed: int = 0) -> Scene:
    """Eight identical rows, a point P beside them, and a cluster."""
    return Scene.of(
        _named("c", np.tile((1.5, 2), (8, 1)))
        | {"P": (2.7, 2.9)}
        | _named("p", _disc(default_rng(seed), 15, center=(7, 2.5), radius=2)),
        title="A pile of duplicates",
        teaches="The paper scores P, beside 8 identical rows, as infinite. "
        "lofedu's pile rule keeps it finite.",
        k=3,
        focus="P",
        outliers=("P",),
    )


def mismatched_units(seed: int = 0) -> Scene:
    """Simulated rods. P has an ordinary length and is far too thick."""
    rng = default_rng(seed)
    length = np.linspace(980, 1020, 50) + rng.normal(0, 0.2, 50)
    diameter = 2 + 0.04 * np.sin(GOLDEN_ANGLE * np.arange(50)) + rng.normal(0, 0.004, 50)
    return Scene.of(
        _named("r", np.column_stack([length, diameter])) | {"P": (1000, 2.5)},
        columns=("length_mm", "diameter_cm"),
        title="Mismatched units",
        teaches="The column with the larger spread drowns the other. P shows only after scaling.",
        k=8,
        focus="P",
        outliers=("P",),
    )


def moons(seed: int = 0) -> Scene:
    """Two interlocking arcs. P lies between them, at the mean of the data."""
    rng = default_rng(seed)
    angle = np.linspace(0, np.pi, 45)
    arc = 4 * np.column_stack([np.cos(angle), np.sin(angle)])
    upper, lower = arc + rng.normal(0, 0.12, arc.shape), rng.normal(0, 0.12, arc.shape) - arc
    return Scene.of(
        _named("u", upper) | _named("v", lower + np.array([4, 2])) | {"P": (2, 1)},
        title="Moons",
        teaches="LOF assumes no shape: P lies at the very center of the data and is an outlier.",
        k=6,
        focus="P",
        outliers=("P",),
    )


def line() -> Scene:
    """Evenly spaced points on a line, and P a little off it."""
    return Scene.of(
        _named("p", [(x, x / 2) for x in range(15)]) | {"P": (6.25, 5)},
        title="A line",
        teaches="LOF sees density, not pattern: P breaks the line and still scores about 1.",
        k=5,
        focus="P",
        outliers=("P",),
    )


def stations(seed: int = 0) -> Scene:
    """Simulated parts from three stations, which hold their settings with unequal precision."""
    rng = default_rng(seed)
    parts = (
        _named("A", rng.normal((20.0, 12, 180, 30), (0.02, 0.1, 0.6, 0.25), (100, 4)))
        | _named("B", rng.normal((20.5, 15, 195, 36), (0.05, 0.25, 1.5, 0.6), (100, 4)))
        | _named("C", rng.normal((19.4, 18, 170, 45), (0.12, 0.6, 3.5, 1.5), (100, 4)))
    )
    faulty = {
        "A101": (20.0, 13.1, 180.2, 30.1),  # a torque that is ordinary for the plant, not for A
        "B101": (20.5, 15.1, 180.0, 36.2),  # made at the temperature of station A
        "C101": (19.4, 18.2, 171.0, 60.0),  # far too slow
    }
    return Scene.of(
        parts | faulty,
        columns=("diameter_mm", "torque_nm", "temperature_c", "cycle_s"),
        title="Three stations (simulated)",
        teaches="Part A101 is within every plant-wide range, but wrong for its own station.",
        k=20,
        scale="standard",
        focus="A101",
        outliers=tuple(faulty),
    )


def vibration(seed: int = 0) -> Scene:
    """Simulated readings of a machine that idles, cruises or runs at full load."""
    rng = default_rng(seed)
    readings = (
        _named("idle", rng.normal((600, 0.8, 3.0, 35), (15, 0.05, 0.05, 0.6), (80, 4)))
        | _named("cruise", rng.normal((1500, 2.2, 3.1, 52), (35, 0.14, 0.08, 1.3), (120, 4)))
        | _named("load", rng.normal((2900, 4.5, 3.3, 70), (80, 0.35, 0.14, 2.8), (100, 4)))
    )
    faults = {
        "imbalance": (605, 2.2, 3.0, 35.3),  # idles, but shakes as if it cruised
        "bearing": (1510, 2.4, 4.2, 54.0),  # sharp knocks
        "overheating": (2880, 4.6, 3.3, 98.0),
    }
    return Scene.of(
        readings | faults,
        columns=("speed_rpm", "rms_mm_s", "crest_factor", "temperature_c"),
        title="Machine vibration (simulated)",
        teaches="A vibration that is normal at cruising speed is a fault at idle.",
        k=20,
        scale="standard",
        focus="imbalance",
        outliers=tuple(faults),
    )


SCENES: dict[str, Callable[[], Scene]] = {
    "four_points": four_points,
    "five_points": five_points,
    "two_densities": two_densities,
    "lattice": lattice,
    "blob": blob,
    "micro_cluster": micro_cluster,
    "ties": ties,
    "pile": pile,
    "mismatched_units": mismatched_units,
    "moons": moons,
    "line": line,
    "stations": stations,
    "vibration": vibration,
}


def _named(prefix: str, points: ArrayLike) -> dict[str, ArrayLike]:
    return {f"{prefix}{number}": point for number, point in enumerate(np.asarray(points), 1)}


def _disc(rng: Generator, count: int, center: tuple[float, float], radius: float) -> Floats:
    """Points spread like the seeds of a sunflower and then shaken: even, with no pattern."""
    turn = np.arange(count)
    angle, reach = GOLDEN_ANGLE * turn, np.sqrt((turn + 0.5) / count)
    disc = reach[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    points: Floats = center + radius * (disc + rng.uniform(-0.22, 0.22, disc.shape) / count**0.5)
    return points
