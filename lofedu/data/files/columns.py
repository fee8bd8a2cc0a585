"""The cells of one column, from a sheet or a frame, and the numbers in them."""

import unicodedata
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.data.arrays import Bools, Floats
from lofedu.data.files import numerals
from lofedu.data.files.layout import Layout
from lofedu.data.files.marks import decimal_marks
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.data.files.sheets import Sheet
from lofedu.data.progress import with_progress
from lofedu.data.table import Names

NULLS = ("None", "nan", "<NA>", "NaT")  # how frames spell an empty cell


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
        missing[missing] = [numerals.is_missing(str(cell)) for cell in self.cells[missing].tolist()]
        return missing

    @cached_property
    def is_whole(self) -> bool:
        return bool((self.values[self.is_number] % 1 == 0).all())

    @property
    def unit(self) -> str:
        return numerals.shared_unit(self.cells) if self.cells.dtype == TEXT else ""

    def filled(self) -> Floats:
        """The numbers, with their median standing in each gap."""
        return np.where(
            self.is_number, self.values, np.nanquantile(self.values, 0.5, method="lower")
        )

    def texts(self) -> list[str]:
        """The cells as a person would type them."""
        if self.cells.dtype.kind != "f":
            return [str(cell) for cell in self.cells.tolist()]
        return ["" if c == "nan" else c.removesuffix(".0") for c in self.cells.astype(str).tolist()]

    def plain_texts(self) -> list[str]:
        """The same, but 1.234,5 becomes 1234.5."""
        texts = self.texts()
        if self.cells.dtype == TEXT:
            for row in (self.is_number & (np.strings.find(self.cells, ",") >= 0)).nonzero()[0]:
                texts[row] = repr(float(self.values[row])).removesuffix(".0")
        return texts

    def fault(self, row: int) -> str:
        cell = str(self.cells[row])
        if not cell or (self.cells.dtype.kind == "f" and self.is_missing[row]):
            return f"column {self.name!r} is empty"
        return f"column {self.name!r} holds {cell[:40]!r}, which is not a usable number"


def columns_of_sheet(sheet: Sheet, layout: Layout, decimal: str | None) -> tuple[list[Column], str]:
    """The columns that have a name or a value, and the decimal mark of most of them."""
    given = [" ".join(composed(name).split()) for name in layout.names]
    names = _distinct([name or f"column {_letters(at)}" for at, name in enumerate(given)])
    headings = dict(zip(names, given, strict=True))
    texts = {name: sheet.cells[layout.rows, at] for at, name in enumerate(names)}
    texts = {name: cells for name, cells in texts.items() if headings[name] or any(cells)}
    values, mark = _parse(texts, (layout.rows + 1).tolist(), sheet.source.separator, decimal)
    written = {} if layout.header is None else headings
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
    return [
        Column(
            name,
            own,
            values[name]
            if name in texts
            else np.where(np.isfinite(own), own.astype(float), np.nan),
            is_category=str(given.dtype).lower().startswith(("bool", "categor", "enum")),
        )
        for (name, own), given in zip(cells.items(), series, strict=True)
    ]


def composed(text: str) -> str:
    """One spelling for accented and Korean letters, which systems store in several ways."""
    return unicodedata.normalize("NFC", text)


def _cells_of(series: Any) -> NDArray[Any]:
    cells: NDArray[Any] = series if isinstance(series, np.ndarray) else series.to_numpy()
    if cells.dtype.kind in "biuf":
        return cells.copy()
    texts = (str(cell).strip() for cell in cells)
    return np.array(["" if text in NULLS else text for text in texts], TEXT)


def _parse(
    texts: dict[Hashable, Texts], row_numbers: Names, separator: str | None, decimal: str | None
) -> tuple[dict[Hashable, Floats], str]:
    bare = {name: numerals.without_unit(cells) for name, cells in texts.items()}
    marks, usual = decimal_marks(bare, row_numbers, separator, decimal)
    names = with_progress(bare, len(bare), "Reading numbers")
    return {name: numerals.numbers(bare[name], marks[name]) for name in names}, usual


def _distinct(names: list[Hashable]) -> list[Hashable]:
    times = Counter(names)
    return [n if times[n] == 1 else f"{n} (column {_letters(at)})" for at, n in enumerate(names)]


def _letters(position: int) -> str:
    """A, B, ... Z, AA, as in a spreadsheet."""
    before, last = divmod(position, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
