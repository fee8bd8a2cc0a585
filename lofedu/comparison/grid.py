"""The grid of data sets against detectors that `lofedu.compare` draws."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from sklearn.metrics import roc_curve

from lofedu.comparison.trials import Trial
from lofedu.plot.dots import crowd, dot_area
from lofedu.plot.lettering import plain
from lofedu.plot.projection import Projection
from lofedu.plot.style import (
    LINES,
    SMALL,
    axes_or_new,
    name_axes,
    new_figure,
    set_title,
    symbol,
)
from lofedu.render.palette import BLUE, LIGHT, RED, SKY

INSIDE = to_rgba(SKY, 0.2)


def detector_grid(trials: dict[str, Trial]) -> Figure:
    """A row per data set, with its ROC curves at the end. A single data set takes two rows."""
    first, *others = trials.values()
    names, is_graded = list(first.detectors), first.truth is not None
    if others:
        figure = new_figure(14, 1.85 * len(trials) + 0.5)
        rows = figure.subplots(len(trials), len(names) + 1).tolist()
    else:
        figure = new_figure(12, 6.4)
        rows = [figure.subplots(2, 4).ravel().tolist()]
    for axes, (title, trial) in zip(rows, trials.items(), strict=True):
        projection = Projection.of(trial.trace, None)
        for ax, name in zip(axes, names, strict=False):
            _flags(ax, projection, trial, name)
            set_title(ax, name if trial is first else "")
        if others:
            axes[0].set_ylabel(title, fontsize=10.5)
        else:
            plain(figure.supxlabel(projection.names[0], fontsize=9))
            plain(figure.supylabel(projection.names[1], fontsize=9))
        if trial.truth is not None:
            _roc_curves(axes[-1], trial)
        elif others:
            _roc_legend(axes[-1], rows[0][-1])
        else:
            axes[-1].remove()
    if is_graded:
        set_title(rows[0][-1], "ROC curves")
    if is_graded and not others:
        rows[0][-1].legend(loc="lower right", fontsize=SMALL, handlelength=3)
    key: dict[str, Any] = {
        "flagged": symbol("D", RED, 5),
        "not flagged": symbol("o", LIGHT.faint, 4),
    }
    key |= {"true outlier": symbol("o", BLUE, 8, mfc="none")} if is_graded else {}
    key |= {} if projection.hides_columns else {"a new point would pass": Patch(color=INSIDE)}
    figure.legend(key.values(), key, loc="outside upper center", ncols=4, frameon=False)
    return figure


def _flags(ax: Axes, projection: Projection, trial: Trial, name: str) -> None:
    places, detector = projection.place(trial.trace.data), trial.detectors[name]
    projection.frame(axes_or_new(ax), places, legend=False)
    ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
    if detector is None:
        ax.text(0.5, 0.5, "could not be fitted", ha="center", transform=ax.transAxes)
        return
    verdict = trial.verdict(detector)
    if not projection.hides_columns and not trial.trace.all_identical:
        x, y, rows = projection.grid(ax, 70, trial.trace.data)
        is_inside = verdict.cutoff - detector.as_factor(detector.score_new(rows)).reshape(x.shape)
        if is_inside.max() > 0:
            ax.contourf(x, y, is_inside, [0, is_inside.max()], colors=[INSIDE], zorder=0)
    flagged, size = verdict.is_flagged, min(dot_area(len(places)) / 8, 2)
    crowd(ax, places[~flagged], LIGHT.faint, s=5 * size)
    crowd(ax, places[flagged], RED, s=9 * size, marker="D")
    if trial.truth is not None:
        crowd(ax, places[trial.truth], "none", s=48 * size, edgecolors=BLUE, linewidths=0.6 * size)
        auc, precision = trial.grades(name).values()
        name_axes(ax, f"AUC {auc:.2f}, AP {precision:.2f}", "")


def _roc_curves(ax: Axes, trial: Trial) -> None:
    axes_or_new(ax).plot([0, 1], [0, 1], color=LIGHT.rule, linewidth=1)
    for (name, detector), style in zip(trial.detectors.items(), LINES, strict=True):
        if detector is not None:
            false_alarms, found, _ = roc_curve(trial.truth, detector.scores)
            ax.plot(
                false_alarms, found, label=name, lw=1.2, zorder=3 if name == "LOF" else 2, **style
            )
    ax.set(xticks=[0, 1], yticks=[0, 1], aspect="equal")
    name_axes(ax, "false alarm rate", "share found")
    ax.xaxis.labelpad = ax.yaxis.labelpad = -7


def _roc_legend(ax: Axes, curves: Axes) -> None:
    ax.set_axis_off()
    entries = curves.get_legend_handles_labels()
    ax.legend(*entries, loc="center", fontsize=SMALL, handlelength=2.5, frameon=False)
