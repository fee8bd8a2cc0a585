"""Five simulated data sets on which the detectors' assumptions show."""

import numpy as np
from sklearn.datasets import make_moons

from lofedu.data.arrays import Bools, Floats

INLIERS, PLANTED, EDGE = 276, 24, 6


def standard_shapes(seed: int) -> dict[str, tuple[Floats, Bools | None]]:
    """Rows and truth. Outliers are scattered over the whole square, so some land in a cluster."""
    rng = np.random.default_rng(seed)

    def blobs(*centers_and_spreads: tuple[float, float]) -> Floats:
        size = (INLIERS // len(centers_and_spreads), 2)
        return np.vstack(
            [rng.normal(center, spread, size) for center, spread in centers_and_spreads]
        )

    def scatter(rows: int) -> Floats:
        return rng.uniform(-EDGE, EDGE, (rows, 2))

    inliers = {
        "one blob": blobs((0, 0.8)),
        "two blobs": blobs((-2.5, 0.6), (2.5, 0.6)),
        "two densities": blobs((-2.5, 0.25), (2, 1.3)),
        "moons": 3.5 * (make_moons(INLIERS, noise=0.05, random_state=seed)[0] - (0.5, 0.25)),
    }
    truth = np.arange(INLIERS + PLANTED) >= INLIERS
    planted = {name: (np.vstack([rows, scatter(PLANTED)]), truth) for name, rows in inliers.items()}
    angle = rng.uniform(0, 2 * np.pi, PLANTED // 3)
    near_misses = -2.5 + rng.uniform(1, 1.4, (len(angle), 1)) * np.c_[np.cos(angle), np.sin(angle)]
    planted["two densities"][0][-len(angle) :] = near_misses  # odd only beside the dense blob
    return {**planted, "uniform noise": (scatter(INLIERS + PLANTED), None)}
