"""A CSV, TSV or workbook file as a grid of text, with rows numbered as in a spreadsheet."""

import csv
import hashlib
import io
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Ints
from lofedu.data.errors import InputError, some_of
from lofedu.data.files.numerals import TEXT, Texts, looks_numeric
from lofedu.data.progress import with_progress

MAX_TEXT_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 150_000_000
ROWS_PER_BLOCK = 500
STANDARD_INPUT = "standard input"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
SEPARATORS = "\t;|,"  # a comma comes last, as it may also be the decimal mark


@dataclass(frozen=True)
class Source:
    """What it takes to recognize a file and read it the same way again. It holds no path."""

    name: str
    sha256: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    decimal: str | None = None

    @property
    def argument(self) -> str:
        """The name as a command takes it."""
        return "-" if self.name == STANDARD_INPUT else self.name


class Upload(NamedTuple):
    """A file that is already in memory, such as text pasted into a web page."""

    name: str
    content: bytes


class Sheet(NamedTuple):
    source: Source
    cells: Texts  # (rows, columns) without surrounding spaces
    widths: Ints  # (rows,) how many cells each row was written with


def load_sheet(
    path: str | os.PathLike[str] | Upload, sheet: str | None, encoding: str | None
) -> Sheet:
    if isinstance(path, Upload):
        name, content = path
    else:
        name = STANDARD_INPUT if path == "-" else Path(path).name
        content = _content(path, name)
    source = Source(name, hashlib.sha256(content).hexdigest())
    if content.startswith(WORKBOOK_SIGNATURES):
        _check_size(len(content), MAX_WORKBOOK_BYTES, name)
        return _from_workbook(content, source, sheet)
    return _from_text(content, source, encoding)


def _content(path: str | os.PathLike[str], name: str) -> bytes:
    try:
        if path == "-":
            content = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
        else:
            _check_size(os.path.getsize(path), MAX_TEXT_BYTES, name)
            with open(path, "rb") as file:
                content = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"Cannot read {os.fspath(path)}: {error.strerror}. "
            "Give the path of a CSV, TSV or xlsx file."
        ) from None
    _check_size(len(content), MAX_TEXT_BYTES, name)
    return content


def _check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than the limit of {limit // 10**6} MB for its kind of file. "
            "Save fewer rows or columns, or load it in Python and pass the frame."
        )


def _from_text(content: bytes, source: Source, encoding: str | None) -> Sheet:
    import chardet

    # Lines of plain ASCII say nothing about the encoding, and would drown out those that do.
    telling = b"".join(islice((line for line in io.BytesIO(content) if not line.isascii()), 2000))
    era = chardet.EncodingEra.MODERN_WEB
    encoding = (
        encoding
        or chardet.detect(telling or content, encoding_era=era, prefer_superset=bool(telling))[
            "encoding"
        ]
    )
    if encoding is None:
        raise InputError(f"{source.name} is no text file or workbook. Save it as CSV or xlsx.")
    try:
        separator = _separator(list(islice(_lines(content, encoding), 200)))
        rows = _records(_lines(content, encoding), separator, source.name)
        source = replace(source, encoding=encoding.lower(), separator=separator)
        return _sheet(source, rows, content.count(b"\n"))
    except (UnicodeError, LookupError):
        raise InputError(
            f"{source.name} cannot be read as {encoding}. Name its encoding, as in "
            "--encoding cp949, or save it as CSV UTF-8."
        ) from None


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(content), encoding):
        yield line.lstrip("\ufeff").rstrip(" \n") + "\n"


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            yield record
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} of {name} is no valid CSV ({error}). Look there for a quotation mark "
            "that is not closed, or save the file again from a spreadsheet."
        ) from None


def _separator(lines: list[str]) -> str:
    """The sign that cuts the most lines into the same number of cells."""
    lines = [line for line in lines if line.strip()]
    if lines and (hint := re.fullmatch(r"sep=(.)\n", lines[0])):
        return hint[1]
    if lines and _is_one_column([line.strip() for line in lines]):
        return ";"
    if all(re.fullmatch(r"-?\d+,\d+( +-?\d+,\d+)+\n", line) for line in lines):
        return " "
    fit = {sign: _lines_cut_alike(lines, sign) for sign in SEPARATORS + " "}
    best = max(SEPARATORS, key=fit.__getitem__)
    return " " if 4 * fit[best] < len(lines) < 2 * fit[" "] else best


def _is_one_column(lines: list[str]) -> bool:
    """Each line holds one number, perhaps with a decimal comma or a unit."""
    if "," in lines[0]:  # no header, but 12,05 tells: no second number would start with a zero
        return all(map(looks_numeric, lines)) and any(re.search(r",0\d", line) for line in lines)
    has_spaces = " " in lines[0] and any(" " in line for line in lines[1:])
    return not has_spaces and all(map(looks_numeric, lines[1:]))


def _lines_cut_alike(lines: list[str], sign: str) -> int:
    try:
        widths = Counter(map(len, csv.reader(lines, delimiter=sign, skipinitialspace=True)))
    except csv.Error:
        return 0
    return max((times for width, times in widths.items() if width > 1), default=0)


def _from_workbook(content: bytes, source: Source, wanted: str | None) -> Sheet:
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
                f"{source.name} has no sheet named {wanted!r}. "
                f"Use one of {some_of(book.sheet_names)}."
            )
        grids = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except CalamineError as error:
        raise InputError(
            f"{source.name} cannot be opened as a workbook ({error}). "
            "Save it again as xlsx or CSV, without a password."
        ) from None
    tops = {name: grid.to_python(nrows=200) for name, grid in grids.items()}
    name = _sheet_with_data(tops, source.name)
    limits.check_shape(grids[name].total_height, grids[name].total_width)
    rows = grids[name].to_python(skip_empty_area=False, preserve_errors=True)
    return _sheet(replace(source, sheet=name), ([*map(_cell_text, row)] for row in rows), len(rows))


def _sheet_with_data(grids: dict[str, list[list[Any]]], file: str) -> str:
    def has_data(rows: list[list[Any]]) -> bool:
        return sum(any(type(cell) in (int, float) for cell in row) for row in rows) > 2

    names = [name for name, rows in grids.items() if has_data(rows)]
    if len(names) > 1:
        raise InputError(
            f"{file} has numbers on several sheets: {some_of(names)}. "
            f"Choose one, as in --sheet {names[0]!r}."
        )
    return names[0] if names else max(grids, key=lambda name: len(grids[name]))


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(getattr(cell, "value", cell))  # an error cell has a value, such as #DIV/0!


def _sheet(source: Source, rows: Iterator[Sequence[str]], expected: int) -> Sheet:
    """Pack the rows a few at a time: an array of text is far smaller than Python's strings."""
    blocks: list[Texts] = []
    widths: list[int] = []
    widest = 1
    batches = iter(lambda: list(islice(rows, ROWS_PER_BLOCK)), [])
    for block in with_progress(batches, expected // ROWS_PER_BLOCK + 1, "Reading rows"):
        widths += map(len, block)
        widest = max(widest, *widths[-len(block) :])
        limits.check_shape(len(widths), widest)
        padded = [
            row if len(row) == widest else [*row, *[""] * (widest - len(row))] for row in block
        ]
        blocks.append(np.strings.strip(np.array(padded, dtype=TEXT)))
    cells = np.empty((len(widths), widest), dtype=TEXT, order="F")
    for end in range(len(blocks) * ROWS_PER_BLOCK, 0, -ROWS_PER_BLOCK):
        last = blocks.pop()
        cells[end - ROWS_PER_BLOCK : end, : last.shape[1]] = last
    return Sheet(source, cells, np.array(widths))
