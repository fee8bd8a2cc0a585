"""One bar per neighbor: the values that LRD and LOF are the means of."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lofedu.data.arrays import Floats
from lofedu.lof.points import Point
from lofedu.plot.around import around
from lofedu.plot.style import (
    INK,
    ORANGE,
    RED,
    SKY,
    SMALL,
    add_legend,
    axes_or_new,
    expect,
    name_axes,
    set_title,
    shown,
)
from lofedu.render.numbers import decimal

ROOM_PER_NAME = 10.5  # in points
MOST_BARS = 60


def density(point: Point, *, ax: Axes | None = None) -> Axes:
    """The RD to each neighbor, and their mean, whose inverse is the LRD."""
    pairs, _, names = around(expect(point, Point))
    ax, mean = axes_or_new(ax), decimal(1 / point.lrd)
    key: dict[str, Any] = {"RD": _bars(ax, pairs.rd, ORANGE, 0.7)}
    key["distance"] = _bars(ax, pairs.distance, INK, 0.12)
    key["mean RD"] = ax.axvline(1 / point.lrd, 0, 0.89, color=RED, linestyle="--")
    _name_bars(ax, names, pairs.rd, [decimal(rd, 3) for rd in pairs.rd], "reachability distance")
    add_legend(ax, key)
    set_title(ax, f"LRD({shown(point.label)}) = 1 / {mean} = {decimal(point.lrd, 3)}")
    return ax


def ratios(point: Point, *, ax: Axes | None = None) -> Axes:
    """Each neighbor's LRD against the point's own. LOF is the mean of these ratios."""
    pairs, _, names = around(expect(point, Point))
    ax, name = axes_or_new(ax), shown(point.label)
    key: dict[str, Any] = {"neighbor's LRD": _bars(ax, pairs.lrd, SKY, 0.7)}
    key[f"LRD({name}) = {decimal(point.lrd, 3)}"] = ax.axvline(
        point.lrd, 0, 0.89, color=RED, linestyle="--"
    )
    notes = [f"{decimal(ratio, 3)}×" for ratio in pairs.ratio]
    _name_bars(ax, names, pairs.lrd, notes, "local reachability density")
    add_legend(ax, key)
    set_title(ax, f"LOF({name}) = mean of the ratios = {decimal(point.lof, 3)}")
    return ax


def _bars(ax: Axes, values: Floats, color: str, thickness: float) -> Patch:
    if len(values) <= MOST_BARS:
        ax.barh(np.arange(len(values)) + 1, values, thickness, color=color)
    else:
        edges = np.arange(len(values) + 1) + 0.5
        is_filled = color != INK
        ax.stairs(values, edges, orientation="horizontal", fill=is_filled, color=color)
    return Patch(color=color)


def _name_bars(ax: Axes, names: list[str], ends: Floats, notes: list[str], quantity: str) -> None:
    """Name each bar and write its note at the end, if there is room for all."""
    ax.set_ylim(len(names) + 0.6, 0.4 - 0.13 * len(names))
    ax.set_xlim(0, 1.18 * ax.dataLim.xmax)
    ax.spines[["top", "right"]].set_visible(False)
    ax.locator_params(axis="x", nbins=5)
    name_axes(ax, quantity, "neighbors, nearest first")
    height = ax.bbox.height * 72 / ax.figure.dpi
    if len(names) * ROOM_PER_NAME > height:
        ax.set_yticks([1, len(names)])
        return
    ax.set_yticks(np.arange(len(names)) + 1, names, parse_math=False)
    for position, (end, note) in enumerate(zip(ends, notes, strict=True), start=1):
        text = ax.annotate(note, (end, position), (3, 0), textcoords="offset points", va="center")
        text.set(fontsize=SMALL, color=INK, bbox={"color": "white", "pad": 0, "lw": 0})
