"""The marks that figures are made of."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from lofedu.data.arrays import Floats
from lofedu.data.table import Table
from lofedu.plot.labels import Labels
from lofedu.plot.plane import MOST_DOTS, worth_drawing
from lofedu.plot.style import GRAY

Chosen = Hashable | Iterable[Hashable]  # one label or several

FEW_ROWS = 12  # up to here, every row is named


def chosen_rows(table: Table, names: Chosen) -> list[int]:
    is_one = isinstance(names, str) or (isinstance(names, tuple) and names in table.labels)
    several: Iterable[Any] = names if isinstance(names, Iterable) and not is_one else [names]
    return [table.row_of(label) for label in several]


def dot_area(rows: int) -> float:
    return float(np.clip(150 / np.sqrt(rows), 2, 30))


def dots(ax: Axes, places: Floats, color: str | None = GRAY, **style: Any) -> PathCollection:
    Labels.of(ax).avoid(places)
    style = {"s": dot_area(max(len(places), 1)), "linewidths": 0, "zorder": 3} | style
    rasterized = len(places) > MOST_DOTS
    return ax.scatter(places[:, 0], places[:, 1], color=color, rasterized=rasterized, **style)


def crowd(ax: Axes, places: Floats, color: str = GRAY, **style: Any) -> None:
    """Dots for any number of rows."""
    dots(ax, places[worth_drawing(ax, places)], color, **style)
