"""Where the table lies on a sheet: below any title, under a header or without one."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Ints
from lofedu.data.errors import InputError
from lofedu.data.files.dates import is_clock_reading
from lofedu.data.files.numerals import Texts, is_missing, looks_numeric, number
from lofedu.data.files.sheets import Sheet
from lofedu.data.files.summaries import named_summaries

ROWS_INSPECTED = 120
COLUMNS_INSPECTED = 60
CORNER_WORDS = {"part", "name", "id", "sample", "label", "item"}
_COMMENT_MARK = re.compile(r"(#+|//)\s*(?!of )")


class Layout(NamedTuple):
    header: int | None  # position of the header row
    names: list[str]  # one per column; "" where there is none
    rows: Ints  # positions of the data rows
    unusable: dict[int, str]  # data rows that are no observations, counted from 0, and why


def find_layout(sheet: Sheet, header_row: int | None) -> Layout:
    """`header_row` counts from 1, and 0 means that there is no header. None finds it."""
    cells, name = sheet.cells, sheet.source.name
    rows = (cells != "").any(axis=1).nonzero()[0]
    if not len(rows):
        raise InputError(f"{name} is empty. Give a table with at least two rows of numbers.")
    if header_row is None:
        header, first = _find_start(sheet, rows[:ROWS_INSPECTED])
    elif header_row in range(len(cells) + 1):
        header, first = header_row - 1 if header_row else None, header_row
    else:
        raise InputError(f"{name} has no row {header_row}. Give the row with the column names.")
    rows = rows[rows >= first]
    if not len(rows):
        raise InputError(f"{name} has no rows below its header. Give at least two rows of numbers.")
    usual = int(np.bincount(sheet.widths[rows]).argmax())
    names = [] if header is None else _names(sheet, header, usual)
    if len(names) == usual - 1 and header is not None and all(cells[rows, usual - 1]):
        names = ["", *names]  # R writes no name above its row names
    unusable = _overlong(sheet, rows, max(usual, len(names))) | named_summaries(cells, rows)
    return Layout(header, names + [""] * (cells.shape[1] - len(names)), rows, unusable)


def _names(sheet: Sheet, row: int, width: int) -> list[str]:
    """The cells of a header, without the comment mark that a program may put before it."""
    names: list[str] = sheet.cells[row, : sheet.widths[row]].tolist()
    if len(names) == width + 1 and names[0] in ("#", "##", "//", "%", ";"):
        return names[1:]
    if names and (mark := _COMMENT_MARK.match(names[0])) and (rest := names[0][mark.end() :]):
        is_spaced = len(names) == 1 and len(rest.split()) == width
        return rest.split() if is_spaced else [rest, *names[1:]]
    return names


def _find_start(sheet: Sheet, rows: Ints) -> tuple[int | None, int]:
    """The position of the header, and that from which on all rows are data."""
    width = int(np.bincount(sheet.widths[rows[len(rows) // 2 :]]).argmax())
    top = sheet.cells[rows, :COLUMNS_INSPECTED].astype(object)
    is_comment = [row[0].startswith(("#", "//", "%")) for row in top]
    widths = sheet.widths[rows]
    for row in range(is_comment.index(False) if False in is_comment else 0):
        names = _names(sheet, rows[row], width)
        top[row], widths[row] = (names + [""] * top.shape[1])[: top.shape[1]], len(names)
    is_number: Bools = np.vectorize(_looks_measured, otypes=[bool])(top)
    is_text: Bools = ~is_number & ~np.vectorize(is_missing, otypes=[bool])(top)
    lower = slice(len(rows) // 2, None)
    is_numeric = is_number[lower].any(axis=0) & (is_number[lower].sum(0) >= is_text[lower].sum(0))
    numbers, texts = is_number[:, is_numeric].sum(axis=1), is_text[:, is_numeric].sum(axis=1)
    filled = (top != "").sum(axis=1)
    is_data = (numbers > texts) & (3 * filled > 2 * np.median(filled[lower]))
    is_data[:-1] |= ~is_numeric[0] & _have_labels_alike(top[:, 0]) & is_data[1:]
    is_data[list(named_summaries(sheet.cells, rows))] = False
    if not is_data.any():
        return int(rows[0]), rows[0] + 1
    first = int(is_data.argmax())
    above = [row for row in range(first) if 2 * texts[row] >= is_numeric.sum()]
    past_corner, empty_above = (top[:, 1:] != "").sum(axis=1), rows - np.arange(len(rows))

    def merit(row: int) -> tuple[int, ...]:
        is_prose = widths[row] > width and (is_comment[row] or sheet.source.separator == " ")
        nearness = row if is_comment[row] else empty_above[row]
        return not is_prose, texts[row], past_corner[row], nearness

    best = max(above, key=merit, default=None)
    if best is not None and (past_corner[best] or is_numeric.sum() == 1):  # else it is a title
        return int(rows[best]), rows[best] + 1
    is_marked = is_comment[first] and not any(is_comment[first + 1 : first + 2])
    if is_marked or _is_numeric_header(top[first:], is_number[first:], rows[first] + 1):
        return int(rows[first]), rows[first] + 1
    is_title = ((filled == 1) & (numbers == 0)) | (np.arange(len(rows)) < first) & is_comment
    return None, rows[is_title.argmin()]


def _looks_measured(cell: str) -> bool:
    return looks_numeric(cell) or is_clock_reading(cell)


def _shape(cell: str) -> str:
    """P7 and P123 have the same shape."""
    return re.sub(r"\d+", "0", cell)


def _have_labels_alike(labels: Texts) -> Bools:
    """For each row but the last, whether it is numbered like the next, as P0 is like P1."""
    return np.array([a != b and _shape(a) == _shape(b) for a, b in pairwise(labels)], bool)


def _is_numeric_header(top: Texts, is_number: Bools, row_number: int) -> bool:
    """Numbers in order, such as years or wavelengths, above values of another kind."""
    at = is_number[0] & is_number[1:].any(axis=0)
    corner, labels = top[0, 0], top[1:, 0].tolist()
    if at.sum() < 2:
        return False
    if corner.casefold() in CORNER_WORDS and corner not in labels:
        return True
    cells = top[:, at]
    values = np.vectorize(lambda cell: number(cell.replace(",", "."), "."), otypes=[float])(cells)
    names, below, steps = values[0], values[1:], np.diff(values[0])
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    is_far = (names < low - (high - low)) | (names > high + (high - low))
    is_even = len(names) > 2 and np.ptp(steps) <= 1e-6 * abs(steps[0])
    are_whole = all(cell.isdigit() for cell in cells[0])
    has_fractions_below = np.mean([not cell.lstrip("-").isdigit() for cell in cells[1:].flat]) > 0.9
    shapes = set(map(_shape, labels))
    if not is_number[0, 0] and _shape(corner) not in shapes and len(shapes) <= len(labels) / 2:
        return bool(are_whole or is_even or 2 * is_far.sum() >= len(names))  # a name in the corner
    are_years = names[0] >= 1900 and names[-1] <= 2100 and (steps == 1).all()
    are_counted = (names == np.arange(len(names))).all() or (is_even and len(names) > 3)
    if are_whole and (are_years or (are_counted and has_fractions_below)):
        return True
    if (
        len(names) < 3
        or len(below) < 10
        or not is_far.all()
        or _shape(corner) in shapes - {"0", "0.0", "0,0"}
    ):
        return False
    if (is_even and len(names) > 3) or (are_whole and has_fractions_below):
        return True
    raise InputError(
        f"Row {row_number} holds numbers far from those below it, so it could be a header or an "
        f"outlier. Give --header-row {row_number} if it is the header, or --header-row 0 if there "
        "is none (header_row= in Python)."
    )


def _overlong(sheet: Sheet, rows: Ints, width: int) -> dict[int, str]:
    """A separator too many shifts every later cell into the wrong column."""
    suspects = (sheet.widths[rows] > width).nonzero()[0].tolist()
    return {
        row: f"it has {sheet.widths[rows[row]]} cells, but the table has {width} columns"
        for row in suspects
        if any(sheet.cells[rows[row], width - 1 :][1:]) or not any(sheet.cells[rows[:9], width - 1])
    }
