"""Charts of the scores themselves."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from lofedu.lof.traces import Trace
from lofedu.plot.dots import Chosen, chosen_rows
from lofedu.plot.placed_labels import Labels
from lofedu.plot.style import (
    LINES,
    add_legend,
    axes_or_new,
    expect,
    name_axes,
    row_name,
    set_title,
)
from lofedu.render.numbers import decimal
from lofedu.render.palette import LIGHT, RED, SKY
from lofedu.scores.sweeps import Sweep
from lofedu.scores.verdict import decide

WIDE_RANGE = 12  # scores that span more than this factor get a logarithmic axis


def lof_against_k(
    sweep: Sweep,
    names: Chosen | None = None,
    *,
    cutoff: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The LOF of the named rows at each k. By default the three that peak highest."""
    order = np.argsort(expect(sweep, Sweep).ks)
    ks, highest = np.array(sweep.ks)[order], sweep.lof.max(axis=0)
    top = np.argsort(-highest, kind="stable")[:3].tolist()
    rows = top if names is None else chosen_rows(sweep.table, names)
    ax, limit = axes_or_new(ax, 3.6), decide(highest, cutoff).cutoff
    low, high = np.percentile(sweep.lof, [25, 75], axis=1)[:, order]
    key: dict[str, Any] = {
        "middle half of the rows": ax.fill_between(ks, low, high, color=LIGHT.rule, lw=0)
    }
    key[f"cutoff {decimal(limit, 3)}"] = ax.axhline(limit, c=LIGHT.ink, ls=":", lw=1)
    for row, style in zip(rows, cycle(LINES)):
        curve, name = np.column_stack([ks, sweep.lof[order, row]]), row_name(sweep.labels[row])
        ax.plot(*curve.T, marker="o" if len(ks) <= 15 else "", markersize=4, label=name, **style)
        Labels.of(ax).avoid(curve)
        Labels.of(ax).add(name, curve[curve[:, 1].argmax()], style["color"])
    if ax.dataLim.ymax > WIDE_RANGE * ax.dataLim.ymin:
        ax.set_yscale("log")
        _plain_log_ticks(ax.yaxis)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    _finish(ax, key, "k", "LOF", "LOF against k")
    return ax


def distribution(
    trace: Trace,
    *,
    cutoff: float | None = None,
    contamination: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A histogram of the scores, split at the cutoff."""
    lof = expect(trace, Trace).lof
    verdict, ax = decide(lof, cutoff, contamination), axes_or_new(ax, 3.6)
    low, high = min(lof.min(), verdict.cutoff) * 0.97, max(lof.max(), verdict.cutoff) * 1.03
    forth, back = (np.log, np.exp) if high > WIDE_RANGE * low else (np.positive, np.positive)
    width, cut = (forth(high) - forth(low)) / 40, forth(verdict.cutoff)
    first = np.floor((forth(low) - cut) / width)
    edges = back(cut + width * np.arange(first, first + 42))  # one edge is the cutoff
    flagged = verdict.is_flagged
    below = np.histogram(np.minimum(lof[~flagged], back(cut - width / 2)), edges)[0]
    above = np.histogram(lof[flagged], edges)[0]
    key: dict[str, Any] = {
        f"{below.sum():,} not flagged": ax.stairs(below, edges, fill=True, color=SKY),
        f"{above.sum():,} flagged": ax.stairs(above, edges, fill=True, color=RED),
        f"cutoff {decimal(verdict.cutoff, 3)}": ax.axvline(
            verdict.cutoff, 0, 0.88, c=LIGHT.ink, ls=":"
        ),
    }
    if forth is np.log:
        ax.set_xscale("log")
        _plain_log_ticks(ax.xaxis)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    if max(below.max(), above.max()) > 60:  # or a single outlier would not show
        ax.set_yscale("log")
        ax.set_ylim(bottom=0.6)
        _plain_log_ticks(ax.yaxis)
    _finish(ax, key, "LOF", "rows", f"Scores at k = {trace.k}")
    return ax


def _plain_log_ticks(axis: Axis) -> None:
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 1_000 * low else (1,)))
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_formatter(NullFormatter())


def _finish(ax: Axes, key: dict[str, Any], x: str, y: str, title: str) -> None:
    ax.autoscale_view()
    _, with_room_for_legend = ax.transLimits.inverted().transform((0, 1.18))
    ax.set_ylim(top=ax.yaxis.get_transform().inverted().transform([with_room_for_legend])[0])
    ax.spines[["top", "right"]].set_visible(False)
    add_legend(ax, key)
    name_axes(ax, x, y)
    set_title(ax, title)
