"""Where the table lies on a sheet: below any title, under a header or without one."""

from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Ints
from lofedu.data.errors import InputError
from lofedu.data.files.numerals import Texts, is_missing, looks_numeric, number
from lofedu.data.files.sheets import Sheet
from lofedu.data.files.summaries import summary_rows

ROWS_INSPECTED = 120
COLUMNS_INSPECTED = 60
CORNER_WORDS = {"part", "name", "id", "sample", "label", "item"}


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
        header, first = _find_start(cells, rows[:ROWS_INSPECTED])
    elif header_row in range(len(cells) + 1):
        header, first = header_row - 1 if header_row else None, header_row
    else:
        raise InputError(f"{name} has no row {header_row}. Give the row with the column names.")
    rows = rows[rows >= first]
    if not len(rows):
        raise InputError(f"{name} has no rows below its header. Give at least two rows of numbers.")
    names = [""] * cells.shape[1] if header is None else cells[header].tolist()
    usual = int(np.bincount(sheet.widths[rows]).argmax())
    if header is not None and sheet.widths[header] == usual - 1 and all(cells[rows, usual - 1]):
        names = ["", *names[:-1]]  # R writes no name above its row names
    unusable = _overlong(sheet, rows, usual if header is None else max(usual, sheet.widths[header]))
    return Layout(header, names, rows, unusable | summary_rows(cells, rows))


def _find_start(cells: Texts, rows: Ints) -> tuple[int | None, int]:
    """The position of the header, and that from which on all rows are data."""
    top = cells[rows, :COLUMNS_INSPECTED].astype(object)
    is_number: Bools = np.vectorize(looks_numeric, otypes=[bool])(top)
    is_text: Bools = ~is_number & ~np.vectorize(is_missing, otypes=[bool])(top)
    lower = slice(len(rows) // 2, None)
    is_numeric = is_number[lower].any(axis=0) & (is_number[lower].sum(0) >= is_text[lower].sum(0))
    numbers, texts = is_number[:, is_numeric].sum(axis=1), is_text[:, is_numeric].sum(axis=1)
    filled = (top != "").sum(axis=1)
    is_data = (numbers > texts) & (3 * filled > 2 * np.median(filled[lower]))
    is_data[list(summary_rows(cells, rows))] = False
    if not is_data.any():
        return int(rows[0]), rows[0] + 1
    first = int(is_data.argmax())
    above = [row for row in range(first) if 2 * texts[row] >= is_numeric.sum()]
    past_corner, empty_above = (top[:, 1:] != "").sum(axis=1), rows - np.arange(len(rows))
    if above:
        best = max(above, key=lambda row: (texts[row], past_corner[row], empty_above[row]))
        if past_corner[best] or is_numeric.sum() == 1:  # otherwise it is only a title
            return int(rows[best]), rows[best] + 1
    if _is_numeric_header(top[first:], is_number[first:], is_numeric):
        return int(rows[first]), rows[first] + 1
    is_title = (filled == 1) & (numbers == 0)
    return None, rows[is_title.argmin()]


def _is_numeric_header(top: Texts, is_number: Bools, is_numeric: Bools) -> bool:
    """Rising numbers, such as years or wavelengths, above values of another kind."""
    names = np.array([number(cell, ".") for cell in top[0, is_number[0]]])
    if len(names) < 2 or not (np.diff(names) > 0).all():
        return False
    if top[0, 0].casefold() in CORNER_WORDS and top[0, 0] not in top[1:, 0]:
        return True
    has_corner = not is_number[0, 0] and (is_numeric[0] or not top[0, 0])
    are_years = names[0] >= 1900 and names[-1] <= 2100 and (np.diff(names) == 1).all()
    below = top[1:][is_number[1:] & is_number[0]]
    are_counted = (names == np.arange(len(names))).all() or (
        len(names) > 3 and len(set(np.diff(names))) == 1
    )
    has_fractions_below = 10 * sum(not cell.lstrip("-").isdigit() for cell in below) > 9 * len(
        below
    )
    is_plain = all(cell.isdigit() for cell in top[0, is_number[0]])
    return bool(is_plain and (has_corner or are_years or (are_counted and has_fractions_below)))


def _overlong(sheet: Sheet, rows: Ints, width: int) -> dict[int, str]:
    """A separator too many shifts every later cell into the wrong column."""
    suspects = (sheet.widths[rows] > width).nonzero()[0].tolist()
    return {
        row: f"it has {sheet.widths[rows[row]]} cells, but the table has {width} columns"
        for row in suspects
        if any(sheet.cells[rows[row], width - 1 :][1:]) or not any(sheet.cells[rows[:9], width - 1])
    }
