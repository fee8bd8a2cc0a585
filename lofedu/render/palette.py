"""The colors of every page and figure. They stay apart in the common kinds of color blindness."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# For curves and groups, from the palette of Okabe and Ito.
BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
RED, ORANGE, PURPLE = "#D55E00", "#E69F00", "#CC79A7"


class Theme(NamedTuple):
    """The defaults are the light theme."""

    paper: str = "#ffffff"
    panel: str = "#f6f7fa"
    ink: str = "#1f2733"
    muted: str = "#5d6778"
    faint: str = "#9ca6b6"  # points that play no part
    rule: str = "#d9dde5"
    grid: str = "#edeff3"
    accent: str = "#6345c0"  # the chosen point's ball and distances
    overrun: str = "#00806b"  # the neighbors' balls, and what they add to a distance
    wrong: str = "#b4237a"  # RD in the wrong direction
    flag: str = "#c9500a"
    warning: str = "#fff3d1"  # behind a note

    def css(self) -> str:
        """Declarations for a style rule: --paper: #ffffff; --panel: ..."""
        return " ".join(f"--{name}: {color};" for name, color in self._asdict().items())


LIGHT = Theme()
DARK = Theme(
    paper="#15181e",
    panel="#1d212a",
    ink="#e6e9ef",
    muted="#9ca6b6",
    faint="#5d6778",
    rule="#353c49",
    grid="#232833",
    accent="#b19cff",
    overrun="#3fd6b5",
    wrong="#ff8ccb",
    flag="#ff9d5c",
    warning="#4a3b12",
)

# A score falls in one of 128 levels on a logarithmic scale, from blue through amber to dark red.
SCORES = np.geomspace(0.5, 8, 128)
_STOPS = {
    0.7: (33, 102, 172),
    1.0: (66, 146, 206),
    1.25: (150, 170, 170),
    1.5: (232, 163, 23),
    2.2: (226, 104, 20),
    3.5: (204, 44, 60),
}
_CHANNELS = [np.interp(SCORES, list(_STOPS), shade) for shade in np.array([*_STOPS.values()]).T]
SCORE_COLORS = ["#" + bytes(rgb).hex() for rgb in np.array(_CHANNELS, dtype=np.uint8).T.tolist()]


def level(lof: ArrayLike) -> NDArray[np.uint8]:
    """The place of each score in SCORES and SCORE_COLORS."""
    return SCORES[:-1].searchsorted(np.asarray(lof)).astype(np.uint8)
