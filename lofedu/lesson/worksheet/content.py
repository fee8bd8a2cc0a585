"""The pages of a worksheet. The answer key fills in the same forms."""

from collections.abc import Sequence
from typing import NamedTuple

from lofedu.lesson.attempts import Attempt
from lofedu.lesson.exercises import Exercise
from lofedu.lesson.notation import FRACTIONS, exact_score
from lofedu.lesson.slips import Slip
from lofedu.lesson.steps import TOPICS, heading
from lofedu.lof.points import Point
from lofedu.lof.traces import Trace
from lofedu.render.document import Block, Grid, Heading, Paragraph, Title
from lofedu.render.numbers import decimal, fraction
from lofedu.scores.verdict import BANDS, band

VARIANTS_PER_PAGE = 35
ROOM_FOR_LINES = 12.5  # centimeters that the forms on the second page may take
TASK = "The points are {places}. Find LOF({A}) with k = {k} and the {metric} distance."
DISTANCE = "The distance between the points (x, y) and (u, v) is {formula}."
BARS = "The bars | | mean the value without its sign."
DIGITS = "Use fractions, or keep four digits."
ANY_POINT = (
    "In the steps below, P stands for any of the points. P is never its own neighbor. "
    "A ball around P means all places up to some distance from P, by the formula above."
)
OTHER_TIE = "the other tied neighbor dropped"
NEEDED = "You need these values only for {A} and its neighbors."
READING = " ".join(
    ["Read the score like this."]
    + [f"Up to {band.up_to:g}: {band.short}." for band in BANDS[:-1]]
    + [f"Above that: {BANDS[-1].short}."]
)
BLANK = "_" * 30


class Beside(NamedTuple):
    """The points on squared paper, with a form beside them."""

    points: Trace
    form: Grid


class Page(NamedTuple):
    header: str  # it is repeated if the page runs over
    parts: list[Block | Beside]


def side_of(points: Trace) -> int:
    """The squares that the plot needs along each axis."""
    return int(points.data.max()) + 1


def numbered_ticks(side: int) -> range:
    return range(0, side + 1, 1 if side <= 12 else 2)


def task(exercise: Exercise) -> str:
    t = exercise.focus.trace
    places = ", ".join(f"{a} ({x:g}, {y:g})" for a, (x, y) in zip(t.labels, t.data, strict=True))
    formula = t.metric.formula("xy", "uv") or ""
    sentences = [TASK, DISTANCE, *[BARS] * ("|" in formula), DIGITS]
    blanks = {"A": exercise.focus.label, "k": t.k, "metric": t.metric, "formula": formula}
    return " ".join(sentences).format(places=places, **blanks)


def definition(step: str, k: int) -> list[Block]:
    topic = TOPICS[step]
    return [Heading(heading(step)), Paragraph(topic.words("P", k)), topic.formula("P")]


def questions(exercise: Exercise) -> list[Page]:
    """Two pages, for the front and the back of a sheet of paper."""
    focus, k = exercise.focus, exercise.focus.trace.k
    line_height = min(0.9, ROOM_FOR_LINES / (len(focus.trace) + k + 6))
    distances, neighborhoods, densities, ratios, result = (
        _emptied(form)._replace(line_height=line_height) for form in _forms(focus)
    )
    result = result._replace(rows=[["", ""]])
    # Spare lines and no names, so that the form does not tell the neighbors.
    ratios = ratios._replace(rows=[[""] * len(ratios.header)] * (k + 2))
    front: list[Block | Beside] = [
        Title("LOF by hand"),
        Paragraph(task(exercise)),
        Beside(focus.trace, distances),
        Paragraph(ANY_POINT),
        *definition("neighbors", k),
        *definition("k_distance", k),
        neighborhoods,
    ]
    back: list[Block | Beside] = [
        *definition("rd", k),
        *definition("lrd", k),
        Paragraph(NEEDED.format(A=focus.label)),
        densities,
        *definition("ratios", k),
        ratios,
        *definition("lof", k),
        Paragraph(READING),
        result,
    ]
    return [
        Page(f"{_variant(exercise)}, page {number} of 2. Name: {BLANK}", parts)
        for number, parts in enumerate((front, back), 1)
    ]


def answers(exercise: Exercise) -> list[Page]:
    focus, header = exercise.focus, f"Answer key. {_variant(exercise)}"
    distances, *others = _forms(focus)
    slips = [[_slip(focus, *wrong), exact_score(wrong[1].lof)] for wrong in exercise.wrong_answers]
    forms: list[Block | Beside] = [
        Title("LOF by hand: the answers"),
        Paragraph(task(exercise)),
        Beside(focus.trace, distances),
        *others,
        Grid(["slip", "the LOF that it gives"], slips, "lr"),
    ]
    return [Page(header, forms), Page(header, [*focus.steps(expand=False).blocks])]


def marking_table(exercises: Sequence[Exercise]) -> list[Page]:
    """The first pages of the key, which are enough for marking."""
    slips: list[str] = []
    for slip, _ in exercises[0].wrong_answers:
        slips.append(OTHER_TIE if slip.summary in slips else slip.summary)
    legend = " ".join(f"Slip {at}: {summary}." for at, summary in enumerate(slips, 1))
    header = ["variant", "point", "LOF", *(f"slip {at + 1}" for at in range(len(slips)))]
    pages = []
    for start in range(0, len(exercises), VARIANTS_PER_PAGE):
        some = exercises[start : start + VARIANTS_PER_PAGE]
        rows = [
            [str(e.variant), str(e.focus.label), exact_score(e.focus.lof)]
            + [exact_score(attempt.lof) for _, attempt in e.wrong_answers]
            for e in some
        ]
        table = Grid(header, rows, "rl" + "r" * (len(slips) + 1))
        name = f"Answer key. Variants at a glance, seed {some[0].seed}"
        pages.append(Page(name, [Title("Answers at a glance"), Paragraph(legend), table]))
    return pages


def _variant(exercise: Exercise) -> str:
    return f"Variant {exercise.variant}, seed {exercise.seed}"


def _slip(focus: Point, slip: Slip, attempt: Attempt) -> str:
    if slip.name != "dropped_tie":
        return slip.summary
    (dropped,) = (n.label for n in focus.neighbors if n.row not in attempt.pairs.row)
    return f"{slip.summary}: {dropped}"


def _emptied(form: Grid) -> Grid:
    rows = [[row[0], *("·" if cell == "·" else "" for cell in row[1:])] for row in form.rows]
    return form._replace(rows=rows)


def _forms(focus: Point) -> list[Grid]:
    """The distances, steps 1 and 2, steps 3 and 4, step 5 and step 6, all filled in."""
    t, A = focus.trace, focus.label
    points, names = [Point(t, row) for row in range(len(t))], list(map(str, t.labels))
    between = t.metric.lengths(t.data, t.data)
    distances = [
        [name, *(decimal(between[a, b]) if b > a else "·" for b in range(1, len(t)))]
        for a, name in enumerate(names[:-1])
    ]
    neighborhoods = [
        [name, ", ".join(str(n.label) for n in p.neighbors), fraction(p.k_distance)]
        for name, p in zip(names, points, strict=True)
    ]
    densities = [
        [name, ", ".join(map(fraction, p.pairs.rd)), fraction(1 / p.lrd), fraction(p.lrd)]
        for name, p in zip(names, points, strict=True)
    ]
    ratios = [[str(n.label), fraction(n.lrd), fraction(n.ratio)] for n in focus.neighbors]
    result = [FRACTIONS.result(focus.lof, is_score=True), band(focus.lof).short]
    cell = min(1.5, 9.6 / (len(t) - 1))
    return [
        _form(["dist", *names[1:]], distances, [0.9] + [cell] * (len(t) - 1)),
        _form(["P", "N(P)", "k-dist(P)"], neighborhoods, [0.9, 11.1, 5]),
        _form(
            ["P", "RD(P, n) for each neighbor n", "mean", "LRD(P)"],
            densities,
            [0.9, 11.1, 2.5, 2.5],
        ),
        _form([f"neighbor n of {A}", "LRD(n)", f"LRD(n) / LRD({A})"], ratios, [4, 5, 8]),
        _form([f"LOF({A})", f"What does this score say about {A}?"], [result], [6, 11]),
    ]


def _form(header: list[str], rows: list[list[str]], centimeters: list[float]) -> Grid:
    return Grid(header, rows, "l" * len(header), centimeters)
