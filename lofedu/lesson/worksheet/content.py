"""The words and tables of a worksheet. The answer key fills in the same tables."""

from collections.abc import Sequence
from typing import NamedTuple

from lofedu.lesson.exercises import Exercise
from lofedu.lesson.notation import FRACTIONS
from lofedu.lof.points import Point
from lofedu.lof.traces import Trace
from lofedu.metrics import length
from lofedu.render.document import Block, Grid, Heading, Paragraph, Title
from lofedu.render.numbers import decimal, fraction

DISTANCES = {
    "manhattan": "add the difference in x and the difference in y, both without their signs",
    "euclidean": "the length of the straight line; keep three digits",
    "chebyshev": "the larger of the differences in x and in y, both without their signs",
}


class Sheet(NamedTuple):
    top: list[Block]
    points: Trace  # plotted on squared paper, beside the first task
    beside_plot: list[Block]
    rest: list[Block]


def questions(exercise: Exercise) -> Sheet:
    closing: list[Block] = [
        Paragraph(f"LOF({exercise.focus.label}) = {'_' * 14}"),
        Paragraph(f"What does this say about the point? {'_' * 60}"),
    ]
    return _sheet(exercise, "LOF by hand", [Paragraph(f"Name: {'_' * 40}")], closing, is_key=False)


def answers(exercise: Exercise) -> Sheet:
    focus = exercise.focus
    _, *steps = focus.steps(expand=False).blocks
    closing: list[Block] = [
        Paragraph(f"LOF({focus.label}) = {FRACTIONS.result(focus.lof)}"),
        Title(f"Variant {exercise.variant}, step by step"),
        *steps,
    ]
    return _sheet(exercise, "Answer key", [], closing, is_key=True)


def marking_table(exercises: Sequence[Exercise]) -> list[Block]:
    """The first page of the key, which is enough for marking."""
    slips = [*exercises[0].wrong_answers]
    header = ["variant", "point", "LOF", *(f"slip {at}" for at in range(1, len(slips) + 1))]
    rows = [
        [
            str(e.variant),
            str(e.focus.label),
            *map(decimal, (e.focus.lof, *e.wrong_answers.values())),
        ]
        for e in exercises
    ]
    legend = "; ".join(f"{at}: {slip.summary}" for at, slip in enumerate(slips, 1))
    return [
        Title(f"Answers at a glance (seed {exercises[0].seed})"),
        Paragraph(f"A wrong score points to one of these slips. {legend}."),
        Grid(header, rows, "rl" + "r" * (len(slips) + 1)),
    ]


def _sheet(
    exercise: Exercise, title: str, name: list[Block], closing: list[Block], is_key: bool
) -> Sheet:
    focus, t = exercise.focus, exercise.focus.trace
    places = ", ".join(f"{a} ({x:g}, {y:g})" for a, (x, y) in zip(t.labels, t.data, strict=True))
    task = (
        f"The points are {places}. Find LOF({focus.label}) with k = {t.k} and {t.metric} "
        f"distance: {DISTANCES[t.metric.name]}."
    )
    distances, densities, ratios = (
        form if is_key else _emptied(form)
        for form in (_distances(t), _densities(t), _ratios(focus))
    )
    if not is_key:  # spare lines and no names, so that the form does not tell the neighbors
        ratios = ratios._replace(rows=[[""] * len(ratios.header)] * (len(ratios.rows) // 2 * 2 + 2))
    return Sheet(
        [Title(f"{title}: variant {exercise.variant}"), *name, Paragraph(task)],
        t,
        [Heading("1. Distances"), distances],
        [
            Heading("2. Neighborhoods and densities"),
            Paragraph(
                "N(P) is every other point within k-dist(P). RD(P, Q) = max(k-dist(Q), "
                "dist(P, Q)). LRD(P) = 1 / the mean of RD(P, Q) over N(P)."
            ),
            densities,
            Heading(f"3. The score of {focus.label}"),
            Paragraph(f"LOF({focus.label}) is the mean of the ratios over N({focus.label})."),
            ratios,
            *closing,
        ],
    )


def _emptied(form: Grid) -> Grid:
    kept = [[row[0], *("·" if cell == "·" else "" for cell in row[1:])] for row in form.rows]
    return form._replace(rows=kept)


def _distances(t: Trace) -> Grid:
    names, distances = list(map(str, t.labels)), length(t.data[:, None] - t.data, t.metric.p)
    rows = [
        [name, *(decimal(distances[a, b], 3) if b > a else "·" for b in range(1, len(t)))]
        for a, name in enumerate(names[:-1])
    ]
    return Grid(
        ["", *names[1:]], rows, "l" * len(t), [0.6] + [min(1.5, 9.5 / (len(t) - 1))] * (len(t) - 1)
    )


def _densities(t: Trace) -> Grid:
    rows = [
        [
            str(p.label),
            fraction(p.k_distance),
            ", ".join(str(n.label) for n in p.neighbors),
            ", ".join(fraction(n.rd) for n in p.neighbors),
            fraction(p.lrd),
        ]
        for p in map(t.point, t.labels)
    ]
    header = ["P", "k-dist(P)", "N(P)", "RD(P, Q) for each Q in N(P)", "LRD(P)"]
    return Grid(header, rows, "lllll", [0.8, 2.2, 3.8, 7.2, 3])


def _ratios(focus: Point) -> Grid:
    a = focus.label
    rows = [
        [str(n.label), *map(fraction, (n.rd, n.rd_reverse, n.lrd, n.ratio))]
        for n in focus.neighbors
    ]
    header = ["neighbor Q", f"RD({a}, Q)", f"RD(Q, {a})", "LRD(Q)", f"ratio LRD(Q) / LRD({a})"]
    return Grid(header, rows, "lllll", [2.6, 3, 3, 3, 5.4])


def side_of(points: Trace) -> int:
    """The squares that the plot needs along each axis."""
    return int(points.data.max()) + 1
