"""Which row holds the column names, even if it is a comment or holds numbers."""

import re
from itertools import pairwise

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.errors import InputError
from lofedu.data.files.dates import is_clock_reading
from lofedu.data.files.numerals import Texts, is_missing, looks_numeric, number, split
from lofedu.data.files.sheets import Sheet
from lofedu.data.files.summaries import named_summaries

COLUMNS_INSPECTED = 60
CORNER_WORDS = {"part", "name", "id", "sample", "label", "item"}
_COMMENT_MARK = re.compile(r"(#+|//)\s*(?!of )")


def names_in_header(sheet: Sheet, row: int, width: int) -> list[str]:
    """The cells of a header, without the comment mark that a program may put before it."""
    names: list[str] = sheet.cells[row, : sheet.widths[row]].tolist()
    if len(names) == width + 1 and names[0] in ("#", "##", "//", "%", ";"):
        return names[1:]
    if names and (mark := _COMMENT_MARK.match(names[0])) and (rest := names[0][mark.end() :]):
        is_spaced = len(names) == 1 and len(rest.split()) == width
        return rest.split() if is_spaced else [rest, *names[1:]]
    return names


def find_start(sheet: Sheet, rows: Ints) -> tuple[int | None, int]:
    """The position of the header, and that from which on all rows are data."""
    top, is_comment, is_prose = _top_rows(sheet, rows)
    lower = slice(len(rows) // 2, None)
    is_number = np.column_stack([_are_numbers(column, column[lower]) for column in top.T])
    is_text: Bools = ~is_number & ~np.vectorize(is_missing, otypes=[bool])(top)
    is_numeric = is_number[lower].any(axis=0) & (is_number[lower].sum(0) >= is_text[lower].sum(0))
    numbers, texts = is_number[:, is_numeric].sum(axis=1), is_text[:, is_numeric].sum(axis=1)
    filled = (top != "").sum(axis=1)
    is_data = (numbers > texts) & (3 * filled > 2 * np.median(filled[lower])) & ~is_prose
    is_data[:-1] |= ~is_numeric[0] & _have_labels_alike(top[:, 0]) & is_data[1:]
    is_data[list(named_summaries(sheet.cells, rows))] = False
    if not is_data.any():
        return int(rows[0]), rows[0] + 1
    first = int(is_data.argmax())
    past_corner, empty_above = (top[:, 1:] != "").sum(axis=1), rows - np.arange(len(rows))
    nearness = np.where(is_comment, rows, empty_above)
    can_name = (2 * texts >= is_numeric.sum()) & ~(is_prose & is_comment)
    can_name &= (past_corner > 0) | (is_numeric.sum() == 1)  # otherwise it is only a title
    if above := np.flatnonzero(can_name[:first]).tolist():
        best = max(above, key=lambda at: (~is_prose[at], texts[at], past_corner[at], nearness[at]))
        return int(rows[best]), rows[best] + 1
    is_marked = is_comment[first] and not is_comment[first + 1 : first + 2].any()
    if is_marked or _is_numeric_header(top[first:], is_number[first:], rows[first] + 1):
        return int(rows[first]), rows[first] + 1
    is_title = ((filled == 1) & (numbers == 0)) | (is_comment & ~is_data)
    return None, rows[is_title.argmin()]


def _top_rows(sheet: Sheet, rows: Ints) -> tuple[Texts, Bools, Bools]:
    """The cells without comment marks, which rows had one, and which were cut up like sentences."""
    top, widths = sheet.cells[rows, :COLUMNS_INSPECTED].astype(object), sheet.widths[rows]
    usual = int(np.bincount(widths[len(rows) // 2 :]).argmax())
    is_comment = np.logical_and.accumulate([row[0].startswith(("#", "//", "%")) for row in top])
    is_comment &= not is_comment.all()  # the labels #1, #2, ...
    for row in np.flatnonzero(is_comment):
        names = names_in_header(sheet, rows[row], usual)
        top[row], widths[row] = (names + [""] * top.shape[1])[: top.shape[1]], len(names)
    return top, is_comment, (widths > usual) & (sheet.source.separator == " ")


def _are_numbers(cells: Texts, lower: Texts) -> list[bool]:
    """A cell such as 400 nm or 8:00 is a name, unless others of its kind stand below it."""

    def form(cell: str) -> str | None:
        return ":" if is_clock_reading(cell) else split(cell).unit if looks_numeric(cell) else None

    usual = {"", *map(form, lower)} - {None}
    return [form(cell) in usual for cell in cells]


def _shape(cell: str) -> str:
    """P7 and P123 have the same shape."""
    return re.sub(r"\d+", "0", cell)


def _have_labels_alike(labels: Texts) -> Bools:
    """For each row but the last, whether it is numbered like the next, as P0 is like P1."""
    return np.array([a != b and _shape(a) == _shape(b) for a, b in pairwise(labels)], bool)


@np.errstate(all="ignore")  # absurdly large cells overflow
def _is_numeric_header(top: Texts, is_number: Bools, row_number: int) -> bool:
    """Whether the first row is years, wavelengths or the like, above values of another kind."""
    cells = top[:, is_number[0] & is_number[1:].any(axis=0)]
    corner, labels = top[0, 0], top[1:, 0].tolist()
    if cells.shape[1] < 2:
        return False
    if corner.casefold() in CORNER_WORDS and corner not in labels:
        return True
    names, is_far = _first_row(cells)
    steps, shapes = np.diff(names), set(map(_shape, labels))
    is_in_order = (steps > 0).all() or (steps < 0).all()
    is_even = len(names) > 2 and np.ptp(steps) <= 1e-6 * abs(steps[0])
    are_whole = all(cell.isdigit() for cell in cells[0])
    if not is_number[0, 0] and _shape(corner) in shapes:  # it is named like the other rows
        return False
    if not is_number[0, 0] and (not corner or len(shapes) <= len(labels) / 2):  # or unlike them
        is_apart = are_whole or is_even or 2 * is_far.sum() >= len(names)
        return bool(is_apart if is_in_order else is_far.all())
    if not is_in_order:
        return False
    are_years = are_whole and names[0] >= 1900 and names[-1] <= 2100 and (steps == 1).all()
    is_a_scale = (is_even and len(names) > 3) or (names == np.arange(len(names))).all()
    is_rounder = are_whole and np.mean([not c.lstrip("-").isdigit() for c in cells[1:].flat]) > 0.9
    is_all_far = len(names) > 2 and len(labels) >= 10 and is_far.all()
    signs = sum(map(bool, (is_a_scale, is_rounder, is_all_far)))
    if is_all_far and signs == 1 and not are_years:
        raise InputError(
            f"Row {row_number} holds numbers far from those below it, so it could be a header or "
            f"an outlier. Give --header-row {row_number} if it is the header, or --header-row 0 if "
            "there is none (header_row= in Python)."
        )
    return bool(are_years or signs > 1)


def _first_row(cells: Texts) -> tuple[Floats, Bools]:
    """Its numbers, and whether each lies far outside the range of the numbers below it."""
    values = np.vectorize(lambda cell: number(cell.replace(",", "."), "."), otypes=[float])(cells)
    first, low, high = values[0], np.fmin.reduce(values[1:]), np.fmax.reduce(values[1:])
    return first, (first < 2 * low - high) | (first > 2 * high - low)
