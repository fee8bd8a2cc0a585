"""Numbers as people write them: 1,234.5 and 1.234,5, a typographic minus, 12 mm, $5, <0.1."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from math import nan
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats

TEXT = np.dtypes.StringDType()
Texts = np.ndarray[Any, Any]  # of dtype TEXT

MISSING = {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none"}
# Any currency is known by the decimals after it. These are known before whole amounts too.
CURRENCIES = {
    *("usd", "eur", "gbp", "chf", "cad", "aud", "sek", "huf", "rub", "cny", "jpy", "krw"),
    *("twd", "thb", "vnd", "inr", "idr", "rp", "rs", "kr"),
}
LIMIT_SIGNS = "<>≤≥"

_PLAIN_SIGNS = str.maketrans("−–－＋．，＜＞\xa0\u2009\u202f", "---+.,<>   ")
_GROUPING = {".": "[, '’]", ",": "[. '’]"}
_FOR_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}}|\d+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?"
    )
    for mark, group in _GROUPING.items()
}
_PARTS = re.compile(
    rf"(?:[{LIMIT_SIGNS}]=? *)?(?P<sign>[-(]?)(?P<before>[^\d\s.,(+-]{{1,4}}(?:\. | *))?"
    r"(?P<digits>[-+(]?[.,]?\d(?:[\d.,'’ ]*[\d.])?(?:[eE][-+]?\d+)?[-)]?)"
    r" *(?P<after>[^\d\s.,:/_)-][^\d\s]{0,11}[23]?)?"
)


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark, with or without a unit."""
    digits = _signed(split(cell)[0])
    return any(pattern.fullmatch(digits) for pattern in _NUMBER.values())


@lru_cache(maxsize=4096)  # the cells of a category or a date repeat
def number(cell: str, mark: str) -> float:
    """The value of a cell whose decimal mark is `mark`, or NaN. The value of <2.6 is 2.6."""
    if not _NUMBER[mark].fullmatch(cell):
        if cell[:1].isalpha():
            return nan
        cell = _signed(cell.translate(_PLAIN_SIGNS).lstrip(LIMIT_SIGNS + "= "))
        if not _NUMBER[mark].fullmatch(cell):
            return nan
    return float(cell.translate(_FOR_PYTHON[mark]))


def numbers(cells: Texts, mark: str) -> Floats:
    """`number` for each cell, quickly where a whole stretch is written plainly."""
    values = np.empty(len(cells))
    for first in range(0, len(cells), 1000):
        stretch = cells[first : first + 1000].tolist()
        values[first : first + 1000] = _plain(stretch, mark) or [number(c, mark) for c in stretch]
    return values


def _plain(cells: list[str], mark: str) -> list[float] | None:
    joined = "".join(cells)
    if "_" in joined or (mark == "," and "." in joined):  # `float` would misread these
        return None
    if "" in cells or "NA" in joined:
        cells = ["nan" if cell in ("", "NA") else cell for cell in cells]
    try:
        return list(map(float, cells if mark == "." else (c.replace(",", ".") for c in cells)))
    except ValueError:
        return None


def split(cell: str, expected: str = "") -> tuple[str, str]:
    """The digits, and the unit or currency. A name such as P17 or Line 2 stays whole."""
    if found := _PARTS.fullmatch(cell.translate(_PLAIN_SIGNS)):
        before, digits = found["before"] or "", found["digits"]
        unit = unicodedata.normalize("NFKC", before.strip() + (found["after"] or ""))
        if not before or unit == expected or _is_currency(before, digits):
            return found["sign"] + digits, unit
    return cell, ""


def _is_currency(word: str, digits: str) -> bool:
    if word.strip(". ").casefold() in CURRENCIES or "Sc" in map(unicodedata.category, word):
        return True
    is_a_word = word.endswith(" ") or not word.isascii() or (len(word) == 3 and word.isupper())
    return is_a_word and bool(re.search(r"\d[.,]\d", digits))


def shared_unit(cells: Texts) -> str:
    """The unit that most cells carry, as in "12.5 mm", or nothing."""
    sample = [cell for cell in spread_sample(cells, 40) if not is_missing(cell)]
    if not "".join(sample).strip("0123456789.,-"):
        return ""
    units = Counter(split(cell)[1] for cell in sample)
    return next((unit for unit, times in units.items() if 2 * times > len(sample)), "")


def without_unit(cells: Texts, unit: str) -> Texts:
    """Drop this unit. Any other stays, which makes its cell unreadable."""
    if not unit:
        return cells
    parts = ((cell, *split(cell, unit)) for cell in cells.tolist())
    return np.array([digits if own == unit else cell for cell, digits, own in parts], TEXT)


def spread_sample(items: np.ndarray[Any, Any], size: int = 200) -> list[Any]:
    """At least `size` items from all over, in no rhythm that the rows could share."""
    if len(items) > 2 * size:
        golden_steps = np.arange(size) * (5**0.5 - 1) / 2 % 1
        items = items[(np.sort(golden_steps) * len(items)).astype(int)]
    sample: list[Any] = items.tolist()
    return sample


def _signed(cell: str) -> str:
    """Accountants write -5 as (5) or 5-."""
    if cell.startswith("(") and cell.endswith(")"):
        return "-" + cell[1:-1]
    return "-" + cell[:-1] if cell.endswith("-") else cell
