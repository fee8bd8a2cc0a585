"""The six steps for one point A: their words, their numbers, and the shapes that show them.

The page calls a neighbor n, because a point may well be named B.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from math import isclose
from numbers import Real
from typing import NotRequired, TypedDict

from lofedu.lesson.slips import reversed_reach
from lofedu.lof.formulas import local_reachability_density
from lofedu.lof.points import Neighbor, Point
from lofedu.render.numbers import count, decimal
from lofedu.scores.verdict import band

MOST_LISTED = 50  # neighbors in the table and the plot
MOST_TERMS = 5  # terms written out in a sum
LONGEST_NAME = 14


class Ball(TypedDict):
    """All places within `radius` of the point in `row`."""

    kind: str
    row: int
    radius: float
    text: NotRequired[str]


class Segment(TypedDict):
    """From the point in the row `start` toward that in `end`, and `stretch` times as far."""

    kind: str
    start: int
    end: int
    stretch: float
    text: str


class Line(TypedDict):
    """One neighbor in the table."""

    row: int
    cells: list[str]
    bar: float  # the value in the last cell
    winner: NotRequired[int]  # the cell that a max chose


class Step(TypedDict):
    title: str
    text: str
    equation: list[str]  # the left side, then each right side
    header: list[str]
    lines: list[Line]
    balls: list[Ball]
    segments: list[Segment]
    mean: NotRequired[float]  # of the bars
    note: NotRequired[str]
    is_wrong: NotRequired[bool]


def neighbors(a: Point) -> Step:
    A, k, size = name(a.label), a.trace.k, len(a.pairs.row)
    names = [name(b.label) for b in _listed(a)]
    step = Step(
        title="Find the neighbors",
        text=f"LOF compares {A} only with what is nearest to it: {count(k, 'point')} at k = {k}.",
        equation=[f"N({A})", "{" + ", ".join(_abridged(names, size, most=8)) + "}"],
        header=["neighbor", "distance"],
        lines=[_line(b, b.distance) for b in _listed(a)],
        balls=[],
        segments=[_spoke(a, b, "spoke", number(b.distance)) for b in _listed(a)],
    )
    if size > k:
        step["note"] = f"Distances tie at the edge, so {A} has {size:,} neighbors, not {k}."
    return step


def k_distance(a: Point) -> Step:
    A, k = name(a.label), a.trace.k
    edge = a.neighbor_at(-1)
    step = neighbors(a)
    step["title"] = "Measure the k-distance"
    step["text"] = f"Grow a ball around {A} until it holds {count(k, 'other point')}. "
    step["text"] += "Its radius is the k-distance: small in a crowd, large in the open."
    step["equation"] = [f"k-dist({A})", f"dist({A}, {name(edge.label)})", number(a.k_distance)]
    step["balls"] = [Ball(kind="own", row=a.row, radius=a.k_distance)]
    step["segments"] = [_spoke(a, edge, "radius", f"k-dist {number(a.k_distance)}")]
    if a.in_pile:
        rule = f"{number(a.gap)} · √({k} / {len(a.pairs.row) + 1})"
        step["equation"][1:2] = ["gap · √(k / copies)", rule]
        step["note"] = (
            f"{A} lies in a pile of identical rows, where the paper's k-distance is 0. "
            "lofedu's own rule takes it from the gap to the nearest different row."
        )
    return step


def rd(a: Point) -> Step:
    A = name(a.label)
    return Step(
        title="Take the reachability distances",
        text=f"Each neighbor n has a ball of its own. If {A} lies inside it, "
        f"{A} counts as standing on its edge.",
        equation=[f"RD({A}, n)", f"max(k-dist(n), dist({A}, n))"],
        header=["n", "k-dist(n)", "dist", "RD"],
        lines=[_max_line(b, b.k_distance, b.rd) for b in _listed(a)],
        balls=[Ball(kind="theirs", row=b.row, radius=b.k_distance) for b in _listed(a)],
        segments=[_reach(b.row, a.row, b.distance, b.rd) for b in _listed(a)],
    )


def reverse_rd(a: Point) -> Step:
    A = name(a.label)
    return Step(
        title="The other direction",
        text=f"Every neighbor lies in the ball of {A}, so each gets the same value, "
        f"k-dist({A}). LRD({A}) does not use this direction.",
        equation=[f"RD(n, {A})", f"max(k-dist({A}), dist({A}, n))"],
        header=["n", f"k-dist({A})", "dist", "RD"],
        lines=[_max_line(b, a.k_distance, b.rd_reverse) for b in _listed(a)],
        balls=[Ball(kind="own", row=a.row, radius=a.k_distance)],
        segments=[_reach(a.row, b.row, b.distance, b.rd_reverse) for b in _listed(a)],
        is_wrong=True,
    )


def lrd(a: Point) -> Step:
    A = name(a.label)
    step = _density(a, rd(a), f"LRD({A})", a.lrd)
    step["title"] = "Turn them into a density"
    step["text"] = f"The farther {A} must reach on average, the lower its local density."
    return step


def reverse_lrd(a: Point) -> Step:
    A = name(a.label)
    wrong = float(a.trace.per_row(local_reachability_density(*reversed_reach(a.trace)))[a.row])
    step = _density(a, reverse_rd(a), "wrong LRD", wrong)
    step["title"] = "What the wrong direction does"
    step["text"] = f"The density collapses to 1 / k-dist({A}) and ignores the neighbors' balls."
    step["note"] = f"The right LRD({A}) is {number(a.lrd)}; the scores use that."
    if isclose(wrong, a.lrd):
        step["note"] = "Here both directions happen to give the same LRD. Try another point."
    return step


def ratios(a: Point) -> Step:
    A = name(a.label)
    return Step(
        title="Compare the densities",
        text="Each ball has the radius 1 / LRD, so smaller means denser. "
        f"A ratio above 1 says that n lies in a denser spot than {A}.",
        equation=["ratio", f"LRD(n) / LRD({A})", f"LRD(n) / {number(a.lrd)}"],
        header=["n", "LRD(n)", "ratio"],
        lines=[_line(b, b.lrd, b.ratio) for b in _listed(a)],
        balls=[
            Ball(kind="mean", row=a.row, radius=1 / a.lrd, text=f"LRD({A}) {number(a.lrd)}"),
            *(Ball(kind="theirs", row=b.row, radius=1 / b.lrd) for b in _listed(a)),
        ],
        segments=[_spoke(a, b, "spoke", f"×{number(b.ratio)}") for b in _listed(a)],
    )


def lof(a: Point) -> Step:
    A, step = name(a.label), ratios(a)
    step["title"] = "Average the ratios"
    step["text"] = (
        f"On average the neighbors' density is {number(a.lof)} times that of {A}. "
        f"So it is {band(a.lof).meaning}."
    )
    step["equation"] = [f"LOF({A})", "mean of the ratios", _mean(a, step), number(a.lof)]
    step["balls"], step["mean"] = [], a.lof
    return step


STEPS: dict[str, Callable[[Point], Step]] = {
    step.__name__: step for step in (neighbors, k_distance, rd, lrd, ratios, lof)
}
REVERSE_STEPS = STEPS | {"rd": reverse_rd, "lrd": reverse_lrd}


def name(label: Hashable) -> str:
    """A short name. A number gets a sign, or it would read as one of the values."""
    text = f"#{label}" if isinstance(label, Real) else str(label)
    return text if len(text) <= LONGEST_NAME else f"{text[:6]}…{text[-7:]}"


def number(value: float) -> str:
    """Trailing zeros stay, so that a number keeps its width while it moves."""
    return f"{value:#.3g}" if 0.001 <= value < 99.95 else decimal(value, 3)


def _listed(a: Point) -> list[Neighbor]:
    """Like `a.neighbors`, but cheap beside a tall pile."""
    rows = zip(*(values[:MOST_LISTED].tolist() for values in a.pairs), strict=True)
    return [Neighbor(a.trace.labels[values[0]], *values) for values in rows]


def _density(a: Point, step: Step, left: str, density: float) -> Step:
    """The RD step, carried on to the mean and its inverse."""
    mean = 1 / density
    step["equation"] = [left, "1 / mean RD", f"1 / {number(mean)}", number(density)]
    step["balls"] = [Ball(kind="mean", row=a.row, radius=mean, text=f"mean RD {number(mean)}")]
    step["mean"] = mean
    return step


def _mean(a: Point, step: Step) -> str:
    size = len(a.pairs.row)
    terms = _abridged([line["cells"][-1] for line in step["lines"]], size, MOST_TERMS)
    return f"({' + '.join(terms)}) / {size}"


def _abridged(terms: Sequence[str], total: int, most: int) -> Iterable[str]:
    return terms if total <= most else [*terms[: most - 1], "…"]


def _line(b: Neighbor, *values: float) -> Line:
    return Line(row=b.row, cells=[name(b.label), *map(number, values)], bar=values[-1])


def _max_line(b: Neighbor, k_distance: float, rd: float) -> Line:
    line = _line(b, k_distance, b.distance, rd)
    line["winner"] = 1 if rd == k_distance else 2
    return line


def _spoke(a: Point, b: Neighbor, kind: str, text: str) -> Segment:
    return Segment(kind=kind, start=a.row, end=b.row, stretch=1, text=text)


def _reach(start: int, end: int, distance: float, rd: float) -> Segment:
    stretch = rd / distance if distance else 1
    return Segment(kind="reach", start=start, end=end, stretch=stretch, text=number(rd))
