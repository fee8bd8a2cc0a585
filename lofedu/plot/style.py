"""What all figures share: new Axes, titles and legends."""

from collections.abc import Hashable
from typing import Any, TypeVar

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubplotParams
from matplotlib.lines import Line2D

from lofedu.data.errors import InputError
from lofedu.lesson.notation import Notation, name_of
from lofedu.plot.lettering import plain
from lofedu.render.escape import shortened
from lofedu.render.palette import BLUE, GREEN, LIGHT, ORANGE, PURPLE, RED, SKY

LINES: list[dict[str, Any]] = [  # curves differ by dash as well as by color
    {"color": color, "linestyle": dash}
    for color, dash in zip(
        (RED, BLUE, GREEN, PURPLE, ORANGE, LIGHT.ink, SKY),
        ("-", "--", "-.", (0, (1, 1)), (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1)), (0, (2, 3))),
        strict=True,
    )
]

SMALL = 8.5  # font size, in points
LONGEST_NAME = 24

Subject = TypeVar("Subject")


def expect(subject: object, kind: type[Subject]) -> Subject:
    if not isinstance(subject, kind):
        source = {"Point": "trace.point(label)", "Sweep": "lofedu.sweep(data, ks)"}
        raise InputError(
            f"This figure shows a {kind.__name__}, but got {type(subject).__name__}. "
            f"Give it {source.get(kind.__name__, 'lofedu.trace(data, k)')}."
        )
    return subject


def new_figure(width: float, height: float) -> Figure:
    """The only use of pyplot: it makes notebooks and `plt.show()` display the figure."""
    from matplotlib import pyplot

    # Maps are framed before the layout runs, so start from margins near those it will choose.
    margins = SubplotParams(
        0.6 / width, 0.5 / height, 1 - 0.05 / width, 1 - 0.35 / height, 0.2, 0.33
    )
    return pyplot.figure(figsize=(width, height), layout="constrained", subplotpars=margins)


def axes_or_new(ax: Axes | None, height: float = 4.2) -> Axes:
    ax = new_figure(5.6, height).add_subplot() if ax is None else ax
    ax.tick_params(labelsize=SMALL, color=LIGHT.faint)
    ax.spines[:].set_color(LIGHT.faint)
    return ax


def row_name(label: Hashable) -> str:
    return shortened(name_of(label), LONGEST_NAME)


NOTATION = Notation(name=row_name, most_lines=200, most_terms=5)


def set_title(ax: Axes, title: str) -> None:
    plain(ax.set_title(title, fontsize=10.5))


def name_axes(ax: Axes, x: str, y: str) -> None:
    plain(ax.set_xlabel(x, fontsize=9))
    plain(ax.set_ylabel(y, fontsize=9))


def symbol(marker: str, color: str, size: float = 6, **style: Any) -> Line2D:
    """A marker for a legend."""
    return Line2D([], [], linestyle="none", marker=marker, color=color, markersize=size, **style)


def add_legend(ax: Axes, entries: dict[str, Any], **style: Any) -> None:
    """One row along the top, where each figure leaves room for it."""
    style = {"ncols": len(entries), "handlelength": 1.6, "handletextpad": 0.5} | style
    legend = ax.legend(
        entries.values(),
        entries,
        loc="upper center",
        fontsize=SMALL,
        columnspacing=1.2,
        borderaxespad=0.2,
        edgecolor="none",
        framealpha=0.95,
        **style,
    )
    legend.set_in_layout(False)
    for text in legend.get_texts():
        plain(text)
