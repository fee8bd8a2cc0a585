"""Where the table lies on a sheet: below any title, under a header or without one."""

from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Ints
from lofedu.data.errors import InputError
from lofedu.data.files.headers import find_start, names_in_header
from lofedu.data.files.sheets import Sheet
from lofedu.data.files.summaries import named_summaries

ROWS_INSPECTED = 120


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
        header, first = find_start(sheet, rows[:ROWS_INSPECTED])
    elif header_row in range(len(cells) + 1):
        header, first = header_row - 1 if header_row else None, header_row
    else:
        raise InputError(f"{name} has no row {header_row}. Give the row with the column names.")
    rows = rows[rows >= first]
    if not len(rows):
        raise InputError(f"{name} has no rows below its header. Give at least two rows of numbers.")
    usual = int(np.bincount(sheet.widths[rows]).argmax())
    names = [] if header is None else names_in_header(sheet, header, usual)
    if len(names) == usual - 1 and header is not None and all(cells[rows, usual - 1]):
        names = ["", *names]  # R writes no name above its row names
    unusable = _overlong(sheet, rows, max(usual, len(names))) | named_summaries(cells, rows)
    return Layout(header, names + [""] * (cells.shape[1] - len(names)), rows, unusable)


def _overlong(sheet: Sheet, rows: Ints, width: int) -> dict[int, str]:
    """A separator too many shifts every later cell into the wrong column."""
    suspects = (sheet.widths[rows] > width).nonzero()[0].tolist()
    return {
        row: f"it has {sheet.widths[rows[row]]} cells, but the table has {width} columns"
        for row in suspects
        if any(sheet.cells[rows[row], width - 1 :][1:]) or not any(sheet.cells[rows[:9], width - 1])
    }
