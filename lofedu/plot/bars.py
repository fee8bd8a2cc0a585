"""One bar for each neighbor, and the mean that a step takes of them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lofedu.lesson.steps import Step
from lofedu.plot.lettering import plain
from lofedu.plot.style import SMALL, add_legend, name_axes
from lofedu.render.palette import LIGHT, ORANGE, SKY

ROOM_PER_NAME = 10.5  # in points


def draw_bars(ax: Axes, step: Step, mean: float) -> None:
    lines, quantity, color = step.lines, step.header[-1], ORANGE if step.name == "lrd" else SKY
    ranks, values = np.arange(len(lines)) + 1, [line.value for line in lines]
    has_room = len(lines) * ROOM_PER_NAME <= ax.bbox.height * 72 / ax.figure.dpi
    thickness = min(0.7, len(lines) / 4) if has_room else 1
    bars = ax.barh(ranks, values, thickness, color=color)
    at_mean = ax.axvline(mean, 0, 0.89, color=LIGHT.accent, linestyle="--")
    ax.set(xlim=(0, 1.18 * max(*values, mean)), ylim=(len(lines) + 0.6, 0.4 - 0.13 * len(lines)))
    ax.spines[["top", "right"]].set_visible(False)
    ax.locator_params(axis="x", nbins=5)
    more = f" ({step.unlisted:,} more not shown)" if step.unlisted else ", nearest first"
    name_axes(ax, quantity, f"neighbor n{more}")
    add_legend(ax, {quantity: Patch(color=color), "their mean": at_mean})
    if has_room:
        ax.set_yticks(ranks, [line.cells[0] for line in lines])
        ax.set_yticklabels([plain(name).get_text() for name in ax.get_yticklabels()])
        numbers, paper = [line.cells[-1] for line in lines], {"color": LIGHT.paper, "pad": 0.5}
        ax.bar_label(bars, numbers, padding=3, fontsize=SMALL, bbox=paper)
    else:
        ax.set_yticks([1, len(lines)])
