"""Rows as dots, however many there are."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from lofedu.data.arrays import Floats, Ints
from lofedu.data.table import Table
from lofedu.plot.placed_labels import Labels
from lofedu.render.palette import LIGHT

Chosen = Hashable | Iterable[Hashable]  # one label or several

FEW_ROWS = 12  # up to here, every row is named
MOST_DOTS, CELLS = 5_000, 300


def chosen_rows(table: Table, names: Chosen) -> list[int]:
    is_one = isinstance(names, str) or (isinstance(names, tuple) and names in table.labels)
    several: Iterable[Any] = names if isinstance(names, Iterable) and not is_one else [names]
    return [table.row_of(label) for label in several]


def dot_area(rows: int) -> float:
    return float(np.clip(150 / np.sqrt(rows), 2, 30))


def dots(ax: Axes, places: Floats, color: str | None = LIGHT.faint, **style: Any) -> PathCollection:
    Labels.of(ax).avoid(places)
    style = {"s": dot_area(max(len(places), 1)), "linewidths": 0, "zorder": 3} | style
    rasterized = len(places) > MOST_DOTS
    return ax.scatter(places[:, 0], places[:, 1], color=color, rasterized=rasterized, **style)


def crowd(ax: Axes, places: Floats, color: str = LIGHT.faint, **style: Any) -> None:
    """Dots for any number of rows."""
    dots(ax, places[worth_drawing(ax, places)], color, **style)


def worth_drawing(ax: Axes, places: Floats, score: Floats | None = None) -> Ints:
    """The rows to draw, highest score last. Of very many, one stands for each speck of the page."""
    rows = np.arange(len(places)) if score is None else score.argsort(kind="stable")
    if len(rows) <= MOST_DOTS:
        return rows
    cell = np.floor((places[rows] - ax.viewLim.min) / ax.viewLim.size * CELLS)
    in_frame = np.flatnonzero(((cell >= 0) & (cell < CELLS)).all(axis=1))
    last = np.full(CELLS**2, -1)
    np.maximum.at(last, (cell[in_frame] @ (CELLS, 1)).astype(int), in_frame)
    return rows.take(np.sort(last[last >= 0]))
