"""Where the table lies on a sheet: below any title, under a header or without one."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Ints
from lofedu.data.errors import InputError
from lofedu.data.files.dates import CLOCK
from lofedu.data.files.numerals import Texts, is_missing, looks_numeric, number, split
from lofedu.data.files.sheets import Sheet
from lofedu.data.files.summaries import named_summaries

ROWS_INSPECTED, COLUMNS_INSPECTED = 120, 60
CORNER_WORDS = {"part", "name", "id", "sample", "label", "item"}
_COMMENT_MARK = re.compile(r"(#+|//)\s*(?!of )")


class Layout(NamedTuple):
    header_row: int  # counted from 1; 0 if there is none
    names: list[str]  # one per column; "" where there is none
    rows: Ints  # positions of the data rows
    unusable: dict[int, str]  # data rows that are no observations, counted from 0, and why


def find_layout(sheet: Sheet, header_row: int | None) -> Layout:
    cells, name = sheet.cells, sheet.source.name
    rows = (cells != "").any(axis=1).nonzero()[0]
    if not len(rows):
        raise InputError(f"{name} is empty. Give a table with at least two rows of numbers.")
    if header_row is not None and header_row not in range(len(cells) + 1):
        raise InputError(f"{name} has no row {header_row}. Give the row with the column names.")
    width = int(np.bincount(sheet.widths[rows[len(rows) // 2 :]]).argmax())
    first = header_row or 0
    if header_row is None:
        header_row, first = _find_start(sheet, rows[:ROWS_INSPECTED], width)
    rows = rows[rows >= first]
    if not len(rows):
        raise InputError(f"{name} has no rows below its header. Give at least two rows of numbers.")
    names = _without_comment_mark(sheet, header_row - 1, width) if header_row else []
    if names and len(names) == width - 1 and all(cells[rows, width - 1]):
        names = ["", *names]  # R writes no name above its row names
    unusable = _overlong(sheet, rows, max(width, len(names))) | named_summaries(cells, rows)
    return Layout(header_row, names + [""] * (cells.shape[1] - len(names)), rows, unusable)


def _overlong(sheet: Sheet, rows: Ints, width: int) -> dict[int, str]:
    """A separator too many shifts every later cell into the wrong column."""
    return {
        row: f"it has {sheet.widths[rows[row]]} cells, but the table has {width} columns"
        for row in (sheet.widths[rows] > width).nonzero()[0].tolist()
        if any(sheet.cells[rows[row], width:]) or not any(sheet.cells[rows[:9], width - 1])
    }


def _without_comment_mark(sheet: Sheet, row: int, width: int) -> list[str]:
    """Programs write a mark such as # before the header, and may separate its names by spaces."""
    names: list[str] = sheet.cells[row, : sheet.widths[row]].tolist()
    if len(names) == width + 1 and names[0] in ("#", "##", "//", "%", ";"):
        return names[1:]
    if names and (mark := _COMMENT_MARK.match(names[0])) and (rest := names[0][mark.end() :]):
        is_spaced = len(names) == 1 and len(rest.split()) == width
        return rest.split() if is_spaced else [rest, *names[1:]]
    return names


def _find_start(sheet: Sheet, rows: Ints, width: int) -> tuple[int, int]:
    """The header's row from 1, or 0 if there is none, and how many rows lie above the data."""
    top, is_comment = _top_rows(sheet, rows, width)
    lower = slice(len(rows) // 2, None)
    is_number = np.column_stack([_are_numbers(column, column[lower]) for column in top.T])
    is_text: Bools = ~is_number & ~np.vectorize(is_missing, otypes=[bool])(top)
    is_numeric = is_number[lower].any(axis=0) & (is_number[lower].sum(0) >= is_text[lower].sum(0))
    numbers, texts = is_number[:, is_numeric].sum(axis=1), is_text[:, is_numeric].sum(axis=1)
    filled = (top != "").sum(axis=1)
    usual = np.median(filled[lower])
    is_data = (numbers > texts) & (3 * filled > 2 * usual)
    is_like_the_next = [a != b and _shape(a) == _shape(b) for a, b in pairwise(top[:, 0])]
    is_data[:-1] |= ~is_numeric[0] & np.array(is_like_the_next, bool) & is_data[1:]
    is_data[list(named_summaries(sheet.cells, rows))] = False
    if not is_data.any():
        return int(rows[0]) + 1, int(rows[0]) + 1
    first = int(is_data.argmax())
    # A header has words above the numbers, and unlike a title it fills most of its row.
    past_corner = (top[:, 1:] != "").sum(axis=1)
    is_full = (2 * (past_corner + 1) > usual) | (is_numeric.sum() == 1)
    can_name = is_full & (2 * texts >= is_numeric.sum())
    # Among equals, take the first row of the last block, as units come second. Comments rank last.
    nearness = np.where(is_comment, rows - rows[-1], rows - np.arange(len(rows)))
    is_marked = is_comment[first : first + 2].tolist() == [True, False]
    if above := np.flatnonzero(can_name[:first]).tolist():
        header = max(above, key=lambda at: (texts[at], past_corner[at], nearness[at]))
    elif is_marked or _is_numeric_header(top[first:], is_number[first:], rows[first] + 1):
        header = first
    else:
        is_title = ((filled <= 1) & (numbers == 0)) | (is_comment & ~is_data)
        return 0, int(rows[is_title.argmin()])
    return int(rows[header]) + 1, int(rows[header]) + 1


def _top_rows(sheet: Sheet, rows: Ints, width: int) -> tuple[Texts, Bools]:
    """The cells without comment marks and sentences, and which rows had a mark."""
    top = sheet.cells[rows, :COLUMNS_INSPECTED].astype(object)
    is_comment = np.array([cell.startswith(("#", "//", "%")) for cell in top[:, 0]])
    is_comment &= ~np.array([bool(re.fullmatch(r"#\d+", cell)) for cell in top[:, 0]])  # a label
    for at in np.flatnonzero(is_comment | (sheet.widths[rows] > width)):
        cells = _without_comment_mark(sheet, rows[at], width)
        is_sentence = sheet.source.separator == " " and len(cells) > width
        if is_sentence and (is_comment[at] or not all(map(looks_numeric, cells[1:]))):
            cells = []
        top[at] = (cells + [""] * top.shape[1])[: top.shape[1]]
    return top, is_comment


def _are_numbers(cells: Texts, lower: Texts) -> list[bool]:
    """A cell such as 400 nm or 8:00 is a name, unless others of its kind stand below it."""

    def form(cell: str) -> str | None:
        return ":" if CLOCK.fullmatch(cell) else split(cell)[1] if looks_numeric(cell) else None

    usual = {"", *map(form, lower)} - {None}
    return [form(cell) in usual for cell in cells]


def _shape(cell: str) -> str:
    """P7 and P123 have the same shape."""
    return re.sub(r"\d+", "0", cell)


@np.errstate(all="ignore")  # absurdly large cells overflow
def _is_numeric_header(top: Texts, is_number: Bools, row_number: int) -> bool:
    """Whether the first row is years, wavelengths or the like, above values of another kind."""
    cells = top[:, is_number[0] & is_number[1:].any(axis=0)]
    corner, shapes = top[0, 0], set(map(_shape, top[1:, 0]))
    if cells.shape[1] < 2 or (not is_number[0, 0] and _shape(corner) in shapes):
        return False
    values = np.vectorize(lambda cell: number(cell.replace(",", "."), "."), otypes=[float])(cells)
    names, low, high = values[0], np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    steps, is_far = np.diff(names), (names < 2 * low - high) | (names > 2 * high - low)
    is_in_order = (steps > 0).all() or (steps < 0).all()
    is_even = len(names) > 2 and np.ptp(steps) <= 1e-6 * abs(steps[0])
    are_whole = all(cell.isdigit() for cell in cells[0])
    if corner.casefold() in CORNER_WORDS:
        return True
    if not is_number[0, 0] and (not corner or len(shapes) < len(top) / 2):  # unlike the labels
        is_apart = are_whole or is_even or 2 * is_far.sum() >= len(names)
        return bool(is_apart if is_in_order else is_far.all())
    if are_whole and names[0] >= 1900 and names[-1] <= 2100 and (steps == 1).all():
        return True
    is_a_scale = (is_even and len(names) > 3) or (names == np.arange(len(names))).all()
    is_rounder = are_whole and np.mean([not c.lstrip("-").isdigit() for c in cells[1:].flat]) > 0.9
    is_all_far = len(names) > 2 and len(top) > 10 and is_far.all()
    signs = sum(map(bool, (is_a_scale, is_rounder, is_all_far))) if is_in_order else 0
    if is_all_far and signs == 1:
        raise InputError(
            f"Row {row_number} holds numbers far from those below it, so it could be a header or "
            f"an outlier. Give --header-row {row_number} if it is the header, or --header-row 0 if "
            "there is none (header_row= in Python)."
        )
    return signs > 1
