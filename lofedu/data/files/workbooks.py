"""Excel and OpenDocument workbooks: which sheet holds the table, and its cells as text."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

from lofedu.data import limits
from lofedu.data.errors import InputError, some_of
from lofedu.data.files.numerals import looks_numeric
from lofedu.data.files.sheets import MAX_WORKBOOK_BYTES, Sheet, Source, check_size, sheet_of

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
LONGEST_SUMMARY = 12  # rows
UNSTORED_FORMULAS = (
    "The workbook has formulas whose values were not stored, so their cells look empty. "
    "Open it in a spreadsheet program and save it again."
)


def sheet_of_workbook(content: bytes, source: Source, wanted: str | None) -> Sheet:
    check_size(len(content), MAX_WORKBOOK_BYTES, source.name)
    merges = b"opendocument" not in content[:100]  # the library finds none in such a file
    grids = _open(content, source.name, wanted, merges)
    name, remarks = _sheet_with_data(grids, source.name)
    grid = grids[name]
    limits.check_shape(grid.total_height, grid.total_width)
    sheet = sheet_of(replace(source, sheet=name), _rows(grid), grid.total_height)
    for (top, left), (bottom, _) in grid.merged_cell_ranges if merges else ():
        column = sheet.cells[top : bottom + 1, left : left + 1]
        column[1:] = column[:1]  # a merged cell belongs to each of its rows
    if _has_unstored_formulas(content):
        remarks.append(UNSTORED_FORMULAS)
    return sheet._replace(remarks=remarks)


def _open(content: bytes, file: str, wanted: str | None, merges: bool) -> dict[str, Any]:
    """The wanted sheet, or else all visible ones."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        else:
            names = [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]
        if not names:
            raise InputError(
                f"{file} has no sheet named {wanted!r}. Use one of {some_of(book.sheet_names)}."
            )
        return {name: book.get_sheet_by_name(name, load_merged_cells=merges) for name in names}
    except CalamineError as error:
        raise InputError(
            f"{file} cannot be opened as a workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from None


def _sheet_with_data(grids: dict[str, Any], file: str) -> tuple[str, list[str]]:
    """The sheet with the most rows of numbers, if all others are short summaries beside it."""
    sizes = {
        name: sum(any(map(looks_numeric, row)) for row in islice(_rows(grid), 200))
        for name, grid in grids.items()
    }
    best = max(sizes, key=lambda name: (sizes[name], grids[name].height))
    others = [name for name, size in sizes.items() if size > 2 and name != best]
    if any(sizes[name] > min(LONGEST_SUMMARY, sizes[best] / 3) for name in others):
        raise InputError(
            f"{file} has numbers on several sheets: {some_of([best, *others])}. "
            f"Choose one, as in --sheet {best!r}."
        )
    return best, [f"The short sheet {name!r} was not read." for name in others]


def _rows(grid: Any) -> Iterator[list[str]]:
    number = 1
    try:
        for row in grid.iter_rows(preserve_errors=True) if grid.start else ():
            yield [*[""] * grid.start[1], *map(_cell_text, row)]
            number += 1
    except OverflowError:
        raise InputError(
            f"In row {number} of the sheet {grid.name!r}, a cell that is formatted as a "
            "duration holds a number too large for one. Correct that cell."
        ) from None


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds()} s"
    if isinstance(cell, date):
        return str(cell).removesuffix(" 00:00:00")
    return str(getattr(cell, "value", cell))  # an error cell has a value, such as #DIV/0!


def _has_unstored_formulas(content: bytes) -> bool:
    """A script writes a formula without its value. Only the start of each sheet is searched."""
    if not content.startswith(SIGNATURES[0]):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        starts = (archive.open(name).read(1_000_000) for name in sheets)
        unstored = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>|</c>)')
        return any(map(unstored.search, starts))
