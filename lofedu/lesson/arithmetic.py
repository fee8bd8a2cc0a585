"""The distances of step 1, with all that a reader needs to calculate them again."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Floats
from lofedu.lesson.steps import Lesson
from lofedu.lof.points import Point
from lofedu.lof.traces import Trace
from lofedu.render.document import Block, Equation, Fold, Grid, Paragraph
from lofedu.render.numbers import decimal

SHORT_NUMBER, SHORT_WORKING = 9, 44  # in letters
COLUMNS_PER_TABLE = 5
OPEN_COLUMNS, OPEN_LETTERS = 10, 700  # what is longer starts folded
MOST_VALUES = 1_000

GIVEN = "The distances are read from the matrix that was given."
OWN_FUNCTION = "Your own function measures the distances between these coordinates."
BEFORE_SCALING = "These are the coordinates as given, and the divisor that scales each column."
AFTER_SCALING = "The distances are measured after each value is divided by its divisor."
TOO_WIDE = "With {columns:,} columns, the arithmetic of a distance is too long to show."
SOME = "The arithmetic is shown for the first {shown:,} lines of this table."
FOLDED = "To see {what}, use expand=True in Python or --expand in the command."


def distances(lesson: Lesson, table: Grid, unfold: bool) -> list[Block]:
    """`table` lists the bare distances. It takes in the arithmetic, if that fits on its lines."""
    trace, columns = lesson.point.trace, len(lesson.point.trace.columns)
    if not trace.metric.has_columns:
        return [table, Paragraph(GIVEN)]
    if 2 * columns > MOST_VALUES:
        return [table, Paragraph(TOO_WIDE.format(columns=columns))]
    listed = lesson.listed[: MOST_VALUES // columns - 1]
    places = _places(lesson.point, [n.neighbor.row for n in listed])
    written = partial(_written, trace, [n.neighbor.distance for n in listed])
    names, is_scaled = [lesson.A, *(n.name for n in listed)], bool((trace.divisors != 1).any())
    here, *others, _ = written(places / trace.divisors if is_scaled else places, np.ones(columns))
    workings = [trace.metric.formula(here, there) or "" for there in others]
    if not is_scaled and all(0 < len(working) <= SHORT_WORKING for working in workings):
        return _in_one_table(lesson, table, [here, *others], workings)

    blocks: list[Block] = [*_coordinates(trace, names, [here, *others])]
    if is_scaled:
        given = _coordinates(trace, [*names, "divisor"], written(places, trace.divisors))
        blocks = [Paragraph(BEFORE_SCALING), *given, Paragraph(AFTER_SCALING), *blocks]
    if len(listed) < len(lesson.listed):
        blocks.append(Paragraph(SOME.format(shown=len(listed))))
    blocks += _equations(lesson, workings, unfold)
    if columns > OPEN_COLUMNS:
        return [table, _fold("the coordinates and the arithmetic", blocks, unfold)]
    return [table, *blocks]


def _equations(lesson: Lesson, workings: list[str], unfold: bool) -> list[Block]:
    if not all(workings):
        return [Paragraph(OWN_FUNCTION)]
    name = lesson.notation.name
    equations: list[Block] = [
        Equation(f"dist({lesson.A}, {name(n.label)})", [working, lesson.number(n.distance)])
        for (n, _, _), working in zip(lesson.listed, workings, strict=False)
    ]
    if sum(map(len, workings)) <= OPEN_LETTERS or len(equations) == 1:
        return equations
    return [equations[0], _fold("the arithmetic of the other distances", equations[1:], unfold)]


def _fold(what: str, blocks: list[Block], is_open: bool) -> Fold:
    return Fold(what.capitalize(), blocks, is_open, FOLDED.format(what=what))


def _in_one_table(
    lesson: Lesson, table: Grid, places: list[list[str]], workings: list[str]
) -> list[Block]:
    own, *theirs = (place[0] if len(place) == 1 else f"({', '.join(place)})" for place in places)
    rows = [[name, "", distance] for name, distance in table.rows]
    for row, place, working in zip(rows, theirs, workings, strict=False):
        row[1:] = place, f"{working} = {row[2]}"
    name, distance = table.header
    grid = Grid([name, "lies at", distance], rows, "llr")
    return [grid] if own == lesson.A else [Paragraph(f"{lesson.A} lies at {own}."), grid]


def _coordinates(trace: Trace, names: list[str], places: list[list[str]]) -> list[Grid]:
    """A wide table is cut into several, which fit on a page."""
    header = ["point", *(c if isinstance(c, str) else f"column {c}" for c in trace.columns)]
    lines = [[name, *place] for name, place in zip(names, places, strict=True)]
    tables = []
    for start in range(1, len(header), COLUMNS_PER_TABLE):
        top, *rows = ([x[0], *x[start : start + COLUMNS_PER_TABLE]] for x in (header, *lines))
        tables.append(Grid(top, rows, "l" + "r" * (len(top) - 1)))
    return tables


def _places(point: Point, rows: list[int]) -> NDArray[Any]:
    """The point and these neighbors. Whole numbers that are too long for a float stay exact."""
    parts = []
    for table, chosen in ((point.trace.table, [point.row]), (point.trace.reference.table, rows)):
        parts.append(table.values[chosen].astype(object))
        for column, numbers in table.exact.items():
            parts[-1][:, column] = numbers[chosen].tolist()
    return np.vstack(parts)


def _written(
    trace: Trace, wanted: list[float], places: NDArray[Any], divisors: Floats
) -> list[list[str]]:
    """The places and then the divisors, with enough digits to give the wanted distances."""
    for digits in range(5, 18):
        written = [[_rounded(value, digits) for value in row] for row in (*places, divisors)]
        if not trace.metric.has_coordinates or np.allclose(
            _measured(trace, written), wanted, 5e-5, 0
        ):
            break
    return [[value.replace("-", "−") for value in row] for row in written]


def _measured(trace: Trace, written: list[list[str]]) -> Floats:
    values = np.array(written, dtype=float)
    with np.errstate(all="ignore"):
        points = trace.metric.place(values[:-1] / values[-1])
        return trace.metric.of_length(trace.metric.lengths(points[:1], points[1:]))


def _rounded(value: float, digits: int) -> str:
    """A value that somebody could have typed stays as it is."""
    if isinstance(value, int):
        return str(value)
    typed = f"{value + 0.0:.15g}"  # adding 0 turns -0 into 0
    return typed if digits < 16 and len(typed) <= SHORT_NUMBER else decimal(value, digits)
