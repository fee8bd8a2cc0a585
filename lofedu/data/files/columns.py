"""The cells of one column, from a sheet or a frame, and the numbers in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Bools, Floats
from lofedu.data.files import dates, numerals
from lofedu.data.files.decimal_marks import decimal_marks
from lofedu.data.files.layout import Layout
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.data.files.sheets import Sheet
from lofedu.data.precision import LARGEST_EXACT_INTEGER, column_sizes, widened
from lofedu.data.progress import with_progress
from lofedu.data.table import Names, Table

NULLS = ("None", "nan", "<NA>", "NaT")  # how frames spell an empty cell
CATEGORICAL = ("bool", "categor", "enum")  # and how their types of categories begin


@dataclass(frozen=True, eq=False)
class Column:
    name: Hashable
    cells: NDArray[Any]  # as given: text, or the numbers of a frame
    values: Floats  # NaN where the cell holds no finite number
    heading: str | None = None  # as written, if that is not the name
    is_category: bool = False  # as a frame declares it

    @cached_property
    def is_number(self) -> Bools:
        return np.isfinite(self.values)

    @cached_property
    def is_missing(self) -> Bools:
        missing = ~self.is_number
        if self.is_text:
            missing[missing] = [*map(numerals.is_missing, self.cells[missing].tolist())]
        return missing

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.values[self.is_number] % 1 == 0).all())

    @property
    def is_text(self) -> bool:
        return self.cells.dtype.kind == "T"

    @cached_property
    def is_clock(self) -> bool:
        """Whether the cells are like 1:26.4, which makes the values seconds."""
        return self.is_text and dates.are_clock_readings(self.cells)

    @cached_property
    def unit(self) -> str:
        return numerals.shared_unit(self.cells) if self.is_text else ""

    @cached_property
    def words(self) -> str:
        """The name in plain words: PartID and part_id both give "part id"."""
        name = str(self.name) if self.heading is None else composed(self.heading)
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " no ")
        return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))

    def sample(self, rows: Bools) -> list[str]:
        """Some cells from all over these rows, as text."""
        return [str(self.cells[row]) for row in numerals.spread_sample(rows.nonzero()[0])]

    def whole_numbers(self, rounded: Floats) -> NDArray[Any] | None:
        """The cells with all their digits, which floats above 2**53 lose. None unless whole."""
        if self.cells.dtype.kind in "iuO":
            return self.cells
        cells = self.cells.tolist() if self.is_text else []
        if not cells or not all(c.lstrip("-").isdecimal() for c in compress(cells, self.is_number)):
            return None
        given = zip(cells, rounded.tolist(), self.is_number, strict=True)
        return np.array([int(cell if is_number else gap) for cell, gap, is_number in given], object)

    def remark(self) -> str:
        """A sentence on cells that were not taken just as written, or nothing."""
        if not self.is_text:
            return ""
        is_limit = np.isin(self.cells.astype("U1"), [*numerals.LIMIT_SIGNS])
        rows = np.flatnonzero(self.is_number & (self.is_clock | is_limit))
        if not len(rows):
            return ""
        rule = "durations count in seconds" if self.is_clock else "a limit counts as the value"
        cell, value = self.cells[rows[0]], self.values[rows[0]]
        return f"In the column {self.name!r}, {rule}: lofedu read {cell} as {value:g}."

    def texts(self) -> list[str]:
        """The cells as a person would type them."""
        if self.cells.dtype.kind != "f":
            return [str(cell) for cell in self.cells.tolist()]
        return ["" if c == "nan" else c.removesuffix(".0") for c in self.cells.astype(str).tolist()]

    def plain_texts(self) -> list[str]:
        """The same, but 1.234,5 becomes 1234.5."""
        texts = self.texts()
        if self.is_text:
            for row in (self.is_number & (np.strings.find(self.cells, ",") >= 0)).nonzero()[0]:
                texts[row] = repr(float(self.values[row])).removesuffix(".0")
        return texts

    def fault(self, row: int) -> str:
        cell = str(self.cells[row])
        if not cell or (not self.is_text and cell == "nan"):
            return f"column {self.name!r} is empty"
        return f"column {self.name!r} holds {cell[:40]!r}, which is not a usable number"


def columns_of_sheet(sheet: Sheet, layout: Layout, decimal: str | None) -> tuple[list[Column], str]:
    """The columns that have a name or a value, and the decimal mark of most of them."""
    given = [" ".join(composed(name).split()) for name in layout.names]
    names = _distinct([name or f"column {_letters(at)}" for at, name in enumerate(given)])
    headings = dict(zip(names, layout.names, strict=True))
    first, last = layout.rows[[0, -1]]
    is_unbroken = last - first < len(layout.rows)  # then a slice saves a copy of every cell
    rows = slice(first, last + 1) if is_unbroken else layout.rows
    texts = {name: sheet.cells[rows, at] for at, name in enumerate(names)}
    texts = {name: cells for name, cells in texts.items() if headings[name] or any(cells)}
    values, mark = _parse(texts, (layout.rows + 1).tolist(), sheet.source.separator, decimal)
    written = headings if layout.header_row else {}
    return [Column(name, texts[name], values[name], written.get(name)) for name in texts], mark


def columns_of_frame(frame: Any, decimal: str | None = None) -> list[Column]:
    """From a pandas or polars frame, or a 2-D array."""
    if isinstance(frame, np.ndarray):
        names, series = list[Hashable](range(frame.shape[1])), list(frame.T)
    else:
        names = _distinct(list(frame.columns))
        series = [s for _, s in frame.items()] if hasattr(frame, "items") else frame.get_columns()
    cells = dict(zip(names, map(_cells_of, series), strict=True))
    texts = {name: own for name, own in cells.items() if own.dtype == TEXT}
    values, _ = _parse(texts, range(len(frame)), None, decimal)
    values |= {name: _as_floats(own) for name, own in cells.items() if name not in texts}
    kinds = [type(given.dtype).__name__.lower() for given in series]
    return [
        Column(name, cells[name], values[name], is_category=kind.startswith(CATEGORICAL))
        for name, kind in zip(names, kinds, strict=True)
    ]


def table_of(used: list[Column], labels: Names) -> tuple[Table, Bools | None]:
    """The measurements with the median of its column in each gap, and those gaps if any."""
    values = np.column_stack([column.values for column in used]) + 0.0  # -0.0 becomes 0.0
    gaps = np.isnan(values)
    for at in np.flatnonzero(gaps.any(axis=0)):
        known = np.sort(values[~gaps[:, at], at])
        values[gaps[:, at], at] = known[len(known) // 2] if len(known) else 0
    is_huge = column_sizes(values) >= LARGEST_EXACT_INTEGER
    exact = {at: used[at].whole_numbers(values[:, at]) for at in is_huge.nonzero()[0].tolist()}
    whole = {at: numbers for at, numbers in exact.items() if numbers is not None}
    table = Table(values, labels, tuple(column.name for column in used), exact=whole)
    return table, gaps if gaps.any() else None


def composed(text: str) -> str:
    """One spelling for accented and Korean letters, which systems store in several ways."""
    return unicodedata.normalize("NFC", text)


def _cells_of(series: Any) -> NDArray[Any]:
    cells: NDArray[Any] = series if isinstance(series, np.ndarray) else series.to_numpy()
    was_rounded = cells.dtype.kind == "f" and "int" in str(series.dtype).lower()
    if was_rounded and (abs(cells) >= 2**53).any():  # whole numbers with a gap come as floats
        cells = np.array(series.to_list(), object)
    if cells.dtype.kind in "biuf":
        return cells.copy()
    if cells.dtype.kind == "m":
        texts = [f"{seconds} s".replace("nan s", "") for seconds in cells / np.timedelta64(1, "s")]
    elif cells.dtype.kind == "M":
        written = np.datetime_as_string(cells, "auto").tolist()
        texts = [text.replace("NaT", "").replace("T", " ") for text in written]
    else:
        texts = [str(cell).strip() for cell in cells]
    return np.array(["" if text in NULLS else text for text in texts], TEXT)


def _as_floats(cells: NDArray[Any]) -> Floats:
    is_narrow = cells.dtype in (np.float32, np.float16)
    return _finite(widened(cells[:, None])[:, 0] if is_narrow else cells.astype(float, copy=False))


def _finite(values: Floats) -> Floats:
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def _parse(
    texts: dict[Hashable, Texts], row_numbers: Names, separator: str | None, decimal: str | None
) -> tuple[dict[Hashable, Floats], str]:
    clocks = {
        name: np.array([dates.seconds(cell) for cell in cells.tolist()])
        for name, cells in texts.items()
        if dates.are_clock_readings(cells)
    }
    bare = {
        name: numerals.without_unit(cells, numerals.shared_unit(cells))
        for name, cells in texts.items()
        if name not in clocks
    }
    marks, usual = decimal_marks(bare, row_numbers, separator, decimal)
    names = with_progress(bare, len(bare), "Reading numbers")
    found = clocks | {name: numerals.numbers(bare[name], marks[name]) for name in names}
    return {name: _finite(values) for name, values in found.items()}, usual


def _distinct(names: list[Hashable]) -> list[Hashable]:
    times = Counter(names)
    return [n if times[n] == 1 else f"{n} (column {_letters(at)})" for at, n in enumerate(names)]


def _letters(position: int) -> str:
    """A, B, ... Z, AA, as in a spreadsheet."""
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
