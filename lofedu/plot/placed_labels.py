"""Labels that find a free spot beside their point, and stay away where there is none."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox

from lofedu.data.arrays import Floats
from lofedu.plot.lettering import plain
from lofedu.plot.style import SMALL
from lofedu.render.palette import LIGHT

SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)])
MOST_LABELS, MOST_AVOIDED = 60, 5_000
FARTHER = np.array([1, 14, 28])  # points beyond the mark at which to try a label
LEADER_FROM = 11  # points of distance from which a line leads to the mark
LEADER = {"arrowstyle": "-", "color": LIGHT.faint, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}


class Spot(NamedTuple):
    box: Bbox  # in pixels
    offset: Floats  # in points, from the mark to the middle of the label
    reach: float  # in points, from the mark to the edge of the label


class Labels(Artist):
    """Places the labels at each drawing, when sizes on the page are known. Earlier ones win."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.labels: list[tuple[Annotation, float]] = []
        self.dots = np.empty((0, 2))
        self.set(in_layout=False, zorder=0)

    @classmethod
    def of(cls, ax: Axes) -> "Labels":
        if not any(isinstance(artist, cls) for artist in ax.artists):
            ax.add_artist(cls(ax))
        return next(artist for artist in ax.artists if isinstance(artist, cls))

    def add(self, text: str, at: Floats, color: str = LIGHT.ink, clearance: float = 4) -> None:
        """`clearance` is the radius, in points, of the mark that the label stands beside."""
        if len(self.labels) < MOST_LABELS:
            label = self.ax.annotate(
                text,
                (at[0], at[1]),
                (0, 0),
                textcoords="offset points",
                arrowprops=LEADER,
                bbox={"boxstyle": "round,pad=0.1", "color": "white", "alpha": 0.75, "lw": 0},
            )
            label.set(ha="center", va="center", color=color, fontsize=SMALL, zorder=6)
            plain(label).set(in_layout=False)
            self.labels.append((label, clearance))

    def avoid(self, dots: Floats) -> None:
        self.dots = np.concatenate([self.dots, dots[:MOST_AVOIDED]])

    def draw(self, renderer: RendererBase) -> None:
        legend = self.ax.get_legend()
        taken = [legend.get_window_extent(renderer)] if legend else []
        dots = self.ax.transData.transform(self.dots)
        named = self.ax.transData.transform(np.reshape([t.xy for t, _ in self.labels], (-1, 2)))
        for (label, clearance), own in zip(self.labels, named, strict=True):
            label.set(visible=True, position=(0, 0))
            label.update_positions(renderer)
            spots = self._spots(Text.get_window_extent(label, renderer), clearance)
            free = [spot for spot in spots if self._is_free(spot.box, taken, named)]
            label.set_visible(bool(free))
            if free and label.arrow_patch:
                best = min(free, key=partial(_cost, dots=dots, named=named, own=own))
                label.set_position(tuple(best.offset))
                label.arrow_patch.set_visible(best.reach > LEADER_FROM)
                taken.append(best.box)

    def _spots(self, centered: Bbox, clearance: float) -> Iterator[Spot]:
        pixels = self.ax.figure.dpi / 72
        box, half = centered.padded(1.5 * pixels), np.divide(centered.size, 2 * pixels)
        for reach, side in product(clearance + FARTHER, SIDES):
            offset = side * (reach / np.hypot(*side) + half)
            yield Spot(box.translated(*offset * pixels), offset, reach)

    def _is_free(self, box: Bbox, taken: list[Bbox], named: Floats) -> bool:
        is_inside = self.ax.bbox.contains(*box.min) and self.ax.bbox.contains(*box.max)
        return (
            is_inside and not box.padded(2).count_contains(named) and not box.count_overlaps(taken)
        )


def _cost(spot: Spot, dots: Floats, named: Floats, own: Floats) -> float:
    """A good spot hides no dot, and is near its own mark and nearer to no other named one."""

    def distance(marks: Floats) -> Floats:
        return np.asarray(np.linalg.norm(marks - marks.clip(spot.box.min, spot.box.max), axis=-1))

    is_misleading = (distance(named) < distance(own)).any()
    return float(2 * spot.box.count_contains(dots) + 5 * is_misleading + spot.reach / 8)
