"""Numbers as people write them: 1,234.5 and 1.234,5, a typographic minus, a unit in the cell."""

import re
import unicodedata
from collections import Counter
from math import nan
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats

TEXT = np.dtypes.StringDType()
Texts = np.ndarray[Any, Any]  # of dtype TEXT

MISSING = {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none"}
_GROUPING = {".": "[, '’]", ",": "[. '’]"}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}({group}\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    )
    for mark, group in _GROUPING.items()
}
_WITH_UNIT = re.compile(
    r"(-?)([$€£¥₩₫]?) ?([-+(]?[\d.,][\d.,'’ ]*[-)]?) ?([^\d\s.,:/_-][^\d\s]{0,7}[23]?)?"
)


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark, with or without a unit."""
    cell = _split_unit(cell)[0]
    return any(pattern.fullmatch(_signed(cell)) for pattern in _NUMBER.values())


def number(cell: str, mark: str) -> float:
    """The value of a cell whose decimal mark is `mark`, or NaN."""
    if not _NUMBER[mark].fullmatch(cell):
        cell = _signed(cell)
        if not _NUMBER[mark].fullmatch(cell):
            return nan
    return float(re.sub(_GROUPING[mark], "", cell).replace(",", "."))


def numbers(cells: Texts, mark: str) -> Floats:
    """`number` for each cell, quickly where a whole stretch is written plainly."""
    values = np.empty(len(cells))
    for first in range(0, len(cells), 1000):
        stretch = cells[first : first + 1000].tolist()
        values[first : first + 1000] = _plain(stretch, mark) or [number(c, mark) for c in stretch]
    return np.where(np.isfinite(values), values, nan)


def _plain(cells: list[str], mark: str) -> list[float] | None:
    joined = "".join(cells)
    if "_" in joined or (mark == "," and "." in joined):  # `float` would misread these
        return None
    try:
        return list(map(float, cells if mark == "." else (c.replace(",", ".") for c in cells)))
    except ValueError:
        return None


def shared_unit(cells: Texts) -> str:
    """The unit that most cells carry, as in "12.5 mm", or nothing."""
    sample = [cell for cell in spread_sample(cells, 40) if not is_missing(cell)]
    units = Counter(_split_unit(cell)[1] for cell in sample)
    return next((unit for unit, times in units.items() if 2 * times > len(sample)), "")


def without_unit(cells: Texts) -> Texts:
    """Drop the shared unit. Any other unit stays, which makes its cell unreadable."""
    if not (shared := shared_unit(cells)):
        return cells
    parts = ((cell, *_split_unit(cell)) for cell in cells.tolist())
    return np.array([bare if unit == shared else cell for cell, bare, unit in parts], TEXT)


def spread_sample(items: np.ndarray[Any, Any], size: int = 200) -> list[Any]:
    sample: list[Any] = items[:: max(len(items) // size, 1)].tolist()
    return sample


def _split_unit(cell: str) -> tuple[str, str]:
    found = _WITH_UNIT.fullmatch(_normalized(cell))
    if not found or not (found[2] or found[4]) or re.fullmatch(r"[eE][-+]?\d+", found[4] or ""):
        return cell, ""
    return found[1] + found[3].strip(), found[2] + (found[4] or "")


def _signed(cell: str) -> str:
    """Accountants write -5 as (5) or 5-."""
    return re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", _normalized(cell))


def _normalized(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
