"""The calculation for one point as a sequence of pictures."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lofedu.data.errors import InputError, some_of
from lofedu.lof.points import Point
from lofedu.plot.bars import density, ratios
from lofedu.plot.closeups import neighborhood, neighbors_reach
from lofedu.plot.maps import scores
from lofedu.plot.plane import Columns
from lofedu.plot.style import expect, new_figure, set_title, shown
from lofedu.render.numbers import decimal

STEPS = {
    "neighbors": "Neighbors",
    "k_distance": "k-distance",
    "rd": "Reachability distances",
    "lrd": "Local reachability density",
    "ratios": "Density ratios",
    "lof": "Local outlier factor",
}


def step(point: Point, name: str, *, columns: Columns = None, ax: Axes | None = None) -> Axes:
    """One step, for one slide: "neighbors", "k_distance", "rd", "lrd", "ratios" or "lof"."""
    if name not in STEPS:
        raise InputError(f"Unknown step {name!r}. Use one of {some_of(list(STEPS))}.")
    label = shown(expect(point, Point).label)
    figures: dict[str, Callable[..., Axes]] = {
        "neighbors": partial(neighborhood, point, ball=False, columns=columns),
        "k_distance": partial(neighborhood, point, columns=columns),
        "rd": partial(neighbors_reach, point, columns=columns),
        "lrd": partial(density, point),
        "ratios": partial(ratios, point),
        "lof": partial(scores, point.trace, names=[point.label], columns=columns),
    }
    ax = figures[name](ax=ax)
    span = dict.fromkeys(decimal(ratio, 3) for ratio in np.sort(point.pairs.ratio)[[0, -1]])
    result = {
        "ratios": f"neighbor's LRD / own = {' to '.join(span)}",
        "lof": f"LOF({label}) = mean of the ratios = {decimal(point.lof, 3)}",
    }.get(name, ax.get_title().splitlines()[-1])
    set_title(ax, f"{list(STEPS).index(name) + 1}. {STEPS[name]}\n{result}")
    return ax


def steps(point: Point, *, columns: Columns = None, ax: Any = None) -> list[Axes]:
    """All six steps. `ax` is six Axes, or one whose place they share. Returns the six."""
    expect(point, Point)
    if ax is None:
        ax = new_figure(12, 7.4).subplots(2, 3)
    elif isinstance(ax, Axes) and (place := ax.get_subplotspec()):
        ax.set_axis_off()
        ax = place.subgridspec(2, 3).subplots()
    panels = np.ravel(ax)
    if len(panels) != len(STEPS):
        raise InputError(f"The six steps need six Axes, not {len(panels)}. Use subplots(2, 3).")
    return [step(point, n, columns=columns, ax=on) for n, on in zip(STEPS, panels, strict=True)]
