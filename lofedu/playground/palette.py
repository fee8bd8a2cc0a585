"""How scores and balls look, both live and in the still picture.

A score falls in one of LEVELS steps on a logarithmic scale. Its color runs from blue through
amber to dark red, which stay apart in the common kinds of color blindness.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVELS = 128
SCORES = np.geomspace(0.5, 8, LEVELS)
STOPS = {
    0.7: (33, 102, 172),
    1.0: (66, 146, 206),
    1.25: (150, 170, 170),
    1.5: (232, 163, 23),
    2.2: (226, 104, 20),
    3.5: (204, 44, 60),
}
_CHANNELS = [np.interp(SCORES, list(STOPS), shade) for shade in np.array(list(STOPS.values())).T]
COLORS = ["#" + bytes(rgb).hex() for rgb in np.array(_CHANNELS, dtype=np.uint8).T.tolist()]
RINGS = (7.5 * SCORES**0.9).round(1).tolist()  # radius in pixels

# The points at distance 1 from the origin, as SVG paths.
UNIT_BALLS = {
    "euclidean": "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z",
    "manhattan": "M1 0L0 1L-1 0L0-1Z",
    "chebyshev": "M1 1H-1V-1H1Z",
}


def level(lof: ArrayLike) -> NDArray[np.uint8]:
    return SCORES[:-1].searchsorted(np.asarray(lof)).astype(np.uint8)


def mark_size(points: int) -> float:
    """Marks shrink as the plot fills up."""
    return float(np.clip((80 / points) ** 0.35, 0.3, 1))
