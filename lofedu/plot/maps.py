"""Figures of all rows at once."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from lofedu.data.arrays import Floats
from lofedu.data.convert import as_table
from lofedu.data.errors import InputError
from lofedu.lof.traces import Trace
from lofedu.plot.dots import FEW_ROWS, Chosen, chosen_rows, crowd, dot_area, dots, worth_drawing
from lofedu.plot.placed_labels import Labels
from lofedu.plot.projection import Columns, Projection
from lofedu.plot.style import (
    SMALL,
    add_legend,
    axes_or_new,
    expect,
    name_axes,
    row_name,
    set_title,
    symbol,
)
from lofedu.render import numbers
from lofedu.render.numbers import decimal
from lofedu.render.palette import BLUE, LIGHT, ORANGE, RED, SKY
from lofedu.scores.verdict import decide

MANY_ROWS = 500
MOST_RINGS, MOST_NAMED = 20, 6  # among many rows
SHADES = [(SKY, 0.35), (SKY, 0.15), (ORANGE, 0.12), (ORANGE, 0.28), (ORANGE, 0.45)]  # color, alpha


def points(
    data: Any,
    score: ArrayLike | None = None,
    *,
    names: Chosen | None = None,
    score_name: str = "score",
    limits: tuple[float, float] | None = None,
    title: str = "",
    columns: Columns = None,
    stretch: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """A plain scatter of a Trace, or of anything that `trace` accepts.

    score:   one number per row, shown by color and size.
    names:   the labels of the rows to name. By default all of a few rows, or none of many.
    limits:  the scores at the two ends of the color scale, to share one between panels.
    stretch: let each axis fill the frame, so that distances on the page are no longer true.
    """
    table = data.table if isinstance(data, Trace) else as_table(data)
    projection = Projection.of(data if isinstance(data, Trace) else table, columns)
    values = None if score is None else _checked_score(score, len(table))
    few = table.labels if len(table) <= FEW_ROWS else []
    named = chosen_rows(table, list(few) if names is None else names)
    ax, places = _map_axes(ax, projection), projection.place(table.values)
    _frame(ax, projection, data, places, legend=False, stretch=stretch)
    if values is None:
        crowd(ax, places, BLUE)
    else:
        _color_by(ax, places, values, score_name, limits or (values.min(), values.max()))
    if names is not None:
        dots(ax, places[named], "none", s=130, edgecolors=LIGHT.ink, linewidths=0.9)
    for row in named:
        value = "" if values is None else f": {decimal(values[row], 3)}"
        Labels.of(ax).add(row_name(table.labels[row]) + value, places[row], clearance=6)
    _count_copies(ax, table.values, places)
    set_title(ax, title)
    return ax


def scores(
    trace: Trace,
    *,
    cutoff: float | None = None,
    contamination: float | None = None,
    names: Chosen | None = None,
    title: str | None = None,
    columns: Columns = None,
    stretch: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Each row in a ring that grows with its LOF. Flagged rows are diamonds in bold rings.

    names: the labels of the rows to name. By default all of a few rows, or the top flagged ones.
    """
    projection, lof = Projection.of(expect(trace, Trace), columns), trace.lof
    verdict = decide(lof, cutoff, contamination)
    flagged, top = verdict.is_flagged, np.argsort(-lof, kind="stable")
    is_many = len(trace) > MANY_ROWS
    top = top[:MOST_RINGS] if is_many else top
    notable = top if len(top) <= FEW_ROWS else top[flagged[top]][:MOST_NAMED]
    named = notable.tolist() if names is None else chosen_rows(trace.table, names)
    ax, places = _map_axes(ax, projection), projection.place(trace.data)
    _frame(ax, projection, trace, places, legend=True, stretch=stretch)
    area = dot_area(len(trace)) * 0.6
    crowd(ax, places[~flagged], LIGHT.faint if is_many else LIGHT.ink, s=area)
    crowd(ax, places[flagged], RED, s=area + 4, marker="D")
    _rings(ax, places, lof, top[~flagged[top]], color=BLUE, linewidths=0.6, alpha=0.7)
    _rings(ax, places, lof, top[flagged[top]], color=RED, linewidths=1.4)
    for row in named:
        text = f"{row_name(trace.labels[row])}: {numbers.score(lof[row], verdict.cutoff)}"
        Labels.of(ax).add(text, places[row], clearance=float(_ring_diameter(lof[row])) / 2)
    _count_copies(ax, trace.data, places)
    key = {f"LOF {n}": symbol("o", BLUE, float(_ring_diameter(n)), mfc="none") for n in (1, 2)}
    key[f"above {decimal(verdict.cutoff, 3)}"] = symbol("D", RED, 4.5)
    add_legend(ax, key, handlelength=2.2, borderpad=0.9)
    rings = f"\n(rings on the top {MOST_RINGS})" if is_many else ""
    default = f"LOF at k = {trace.k}: {flagged.sum():,} of {len(trace):,} flagged{rings}"
    set_title(ax, default if title is None else title)
    return ax


def boundary(
    trace: Trace,
    new: Any = None,
    *,
    cutoff: float | None = None,
    contamination: float | None = None,
    columns: Columns = None,
    ax: Axes | None = None,
) -> Axes:
    """The LOF that a new point would get at each place, and the line where it meets the cutoff.

    new: unseen points to mark, as `score_new` takes or returns them.
    Columns that are not shown take the values of the row that is nearest on the page.
    """
    known = expect(trace, Trace).reference
    if not known.metric.has_columns:
        raise InputError("A precomputed matrix has no places between its rows. Trace the rows.")
    new = trace if new is None and trace is not known else new
    new = new if new is None or isinstance(new, Trace) else known.score_new(new)
    projection = Projection.of(known, columns)
    limit = decide(known.lof, cutoff, contamination).cutoff
    ax, places = _map_axes(ax, projection), projection.place(known.data)
    everything = places if new is None else np.vstack([places, projection.place(new.data)])
    middle = (everything.min(axis=0) + everything.max(axis=0)) / 2
    projection.frame(ax, middle + 1.3 * (everything - middle), legend=True)
    _shade(ax, projection, known, limit)
    crowd(ax, places, LIGHT.ink, s=dot_area(len(known)) * 0.6)
    key = {"known": symbol("o", LIGHT.ink, 3), f"LOF = {decimal(limit, 3)}": Line2D([], [], c=RED)}
    if new is not None:
        _mark_new(ax, projection, new, limit)
        key |= {"new": symbol("s", BLUE), "new, flagged": symbol("D", RED)}
    add_legend(ax, key)
    where = "\n(other columns as in the nearest row)" if projection.hides_columns else ""
    set_title(ax, f"LOF of a new point at k = {known.k}{where}")
    return ax


def _map_axes(ax: Axes | None, projection: Projection) -> Axes:
    return axes_or_new(ax, 2.4 if projection.is_line else 4.2)


def _frame(ax: Axes, projection: Projection, data: Any, places: Floats, **how: bool) -> None:
    """New points are seen against the rows that scored them."""
    is_new = isinstance(data, Trace) and data.scored_against is not None
    known = projection.place(data.reference.data) if is_new else places[:0]
    projection.frame(ax, np.vstack([known, places]), **how)
    if is_new:
        crowd(ax, known, alpha=0.5)


def _count_copies(ax: Axes, rows: Floats, places: Floats) -> None:
    """Identical rows look like one, so in a small scene they carry their number."""
    if len(rows) <= MANY_ROWS:
        _, firsts, copies = np.unique(rows, axis=0, return_index=True, return_counts=True)
        repeated = np.flatnonzero(copies > 1)
        for at in repeated if len(repeated) <= FEW_ROWS else []:
            Labels.of(ax).add(f"×{copies[at]}", places[firsts[at]], LIGHT.muted, 5)


def _checked_score(score: ArrayLike, rows: int) -> Floats:
    values = np.asarray(score)
    if values.shape != (rows,) or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise InputError(
            f"The score does not fit. Give one finite number for each of {rows:,} rows."
        )
    return values.astype(float)


def _color_by(
    ax: Axes, places: Floats, score: Floats, name: str, limits: tuple[float, float]
) -> None:
    rows = worth_drawing(ax, places, score)
    low, high = limits
    share = ((score[rows] - low) / (high - low or 1)).clip(0, 1)
    area = dot_area(len(rows)) * (1 + 1.5 * share) + 25 * share
    colors = {"c": score[rows], "cmap": "viridis_r", "vmin": low, "vmax": high}
    edge = 0.25 if len(rows) <= 1_000 else 0
    marks = dots(ax, places[rows], None, s=area, edgecolors=LIGHT.ink, linewidths=edge, **colors)
    _color_bar(ax, marks, name)


def _color_bar(ax: Axes, colors: ScalarMappable, name: str) -> Colorbar:
    bar = ax.figure.colorbar(colors, cax=ax.inset_axes((1.02, 0, 0.03, 1)))
    name_axes(bar.ax, "", name)
    bar.ax.tick_params(labelsize=SMALL)
    return bar


def _ring_diameter(lof: ArrayLike) -> Floats:
    """In points, and the same in every figure: each doubling of LOF adds as much, up to LOF 8."""
    return np.asarray(np.clip(8 + 11 * np.log2(lof), 4, 41))


def _rings(ax: Axes, places: Floats, lof: Floats, rows: Any, color: str, **style: Any) -> None:
    area = _ring_diameter(lof[rows]) ** 2
    x, y = places[rows].T
    ax.scatter(x, y, s=area, facecolors="none", edgecolors=color, zorder=2, **style)


def _shade(ax: Axes, projection: Projection, known: Trace, cutoff: float) -> None:
    steps = 150 if known.metric.has_coordinates else 40  # a metric written in Python is slow
    x, y, grid = projection.grid(ax, steps, known.data)
    lof = known.score_new(grid).lof.reshape(x.shape)
    levels = [(1 + cutoff) / 2 if cutoff > 1 else cutoff / 2, cutoff, 2 * cutoff, 4 * cutoff]
    shades = ax.contourf(x, y, lof, levels, colors=to_rgba_array(SHADES), extend="both", zorder=0)
    if lof.min() < cutoff < lof.max():
        ax.contour(x, y, lof, [cutoff], colors=RED, linewidths=1.5, zorder=3.5)
    _color_bar(ax, shades, "LOF").set_ticks(levels, labels=[decimal(v, 3) for v in levels])


def _mark_new(ax: Axes, projection: Projection, new: Trace, cutoff: float) -> None:
    places, flagged = projection.place(new.data), decide(new.lof, cutoff).is_flagged
    style = {"s": dot_area(len(new)) + 8, "edgecolors": "white", "linewidths": 0.5, "zorder": 4}
    crowd(ax, places[~flagged], BLUE, marker="s", **style)
    crowd(ax, places[flagged], RED, marker="D", **style)
    if len(new) <= FEW_ROWS:
        for label, lof, place in zip(new.labels, new.lof, places, strict=True):
            Labels.of(ax).add(f"{row_name(label)}: {numbers.score(lof, cutoff)}", place)
