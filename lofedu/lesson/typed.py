"""Read what a learner typed. What cannot be read raises Unreadable, with a sentence of help."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from math import isfinite, sqrt
from typing import Any, NamedTuple

from lofedu.data.errors import InputError, some_of
from lofedu.data.table import Table
from lofedu.render.escape import shortened

NO_NUMBER = '"{text}" cannot be read as a number. Write it like 0.875, 7/8 or 1 1/3.'
NO_POINT = 'No point is named "{text}". The names are {names}.'
NO_PAIRS = 'Give the name of each neighbor with its value, like {"P": 2, "Q": 3} or "P: 2, Q: 3".'

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_TERM = rf"(?:√ ?)?{_DECIMAL}"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>\d+)(?: | ?\+ ?)(?=.*/))?"
    rf"(?P<top>{_TERM})(?: ?/ ?(?P<bottom>{_TERM}))?"
)
_SIGNS = str.maketrans(",−⁄÷()", ".-//  ")


class Unreadable(Exception):
    pass


class Number(NamedTuple):
    value: float
    rounding: float  # half a unit of the last digit written; 0 for a fraction or a root


def is_blank(given: Any) -> bool:
    if isinstance(given, str):
        return not given.strip(" \t\n.…?_")
    return (
        given is None
        or given is ...
        or (isinstance(given, list | tuple | set | dict) and not given)
    )


def number(given: Any) -> Number:
    """From 0.875, "0,875", "7/8", "1 1/3", "1⅓", "√2" or "4/3 ≈ 1.33"."""
    text = re.split("[=≈~]", str(given))[-1]
    text = "".join(
        f" {s}" if "FRACTION" in unicodedata.name(s, "") and s != "⁄" else s for s in text
    )
    text = unicodedata.normalize("NFKC", text).lower().replace("sqrt", "√").translate(_SIGNS)
    parts = _NUMBER.fullmatch(" ".join(text.split()))
    with suppress(ZeroDivisionError):
        if parts and isfinite(value := _value(parts)):
            if parts["bottom"] or "√" in text:
                return Number(value, 0)
            last_digit = int(Decimal(parts["top"]).as_tuple().exponent)
            if abs(value) < 100:
                last_digit = min(last_digit, -1)  # 2 means 2.0, while 103 may be rounded
            return Number(value, 0.5 * 10.0**last_digit)
    raise Unreadable(NO_NUMBER.format(text=shortened(given, 40)))


def _value(parts: re.Match[str]) -> float:
    top, bottom = (
        sqrt(float(term[1:])) if term.startswith("√") else float(term)
        for term in (parts["top"], parts["bottom"] or "1")
    )
    size = float(parts["whole"] or 0) + top / bottom
    return -size if parts["sign"] == "-" else size


def _pair(entry: Any) -> Any:
    """Text of two letters is no pair, although Python would take it for one."""
    return () if isinstance(entry, str) else entry


class Names:
    """Finds the rows of a table that a learner names."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def rows(self, given: Any) -> set[int]:
        """From a label, a collection of labels, or text such as "A, C", "a and c" or "AC"."""
        if (row := self._find(given)) is not None:
            return {row}
        return {row for part in self._parts(given) for row in self.rows(part)}

    def values(self, given: Any) -> list[tuple[int, Any]]:
        """Rows with their answers, from a dict, a list of pairs or text such as "A: 2, C: 3"."""
        if isinstance(given, str):
            entries = re.split(r"[,;\n](?=[^,;\n:=]*[:=])", given.strip("{} \n,;"))
            given = [re.split("[:=]", entry, maxsplit=1) for entry in entries]
        try:
            pairs = dict(given if hasattr(given, "keys") else map(_pair, given))
        except (TypeError, ValueError):
            raise Unreadable(NO_PAIRS) from None
        values = [(row, pairs[names]) for names in pairs for row in sorted(self.rows(names))]
        if not values:
            raise Unreadable(NO_PAIRS)
        return values

    def _find(self, given: Any) -> int | None:
        label = given.label if hasattr(given, "k_distance") and hasattr(given, "label") else given
        with suppress(InputError):
            return self.table.row_of(label)
        text = str(label).strip(" \t\n\"'")
        forms = (text, text.lower(), text.removeprefix("#"))
        return next((self._by_text[form] for form in forms if form in self._by_text), None)

    def _parts(self, given: Any) -> list[Any]:
        if not isinstance(given, str):
            if isinstance(given, Iterable) and getattr(given, "shape", None) != ():
                return list(given)
        else:
            text = given.rpartition("=")[2].strip(" \t\n\"'{}[]().")
            for separator in (r"[,;&\n]|\band\b", r"\s"):
                parts = [part.strip() for part in re.split(separator, text) if part.strip()]
                if parts and parts != [given]:
                    return parts
            if text.isalpha() and all(self._find(letter) is not None for letter in text):
                return list(text)
        raise Unreadable(
            NO_POINT.format(text=shortened(given, 40), names=some_of(self.table.labels))
        )

    @cached_property
    def _by_text(self) -> dict[str, int]:
        texts = list(map(str, self.table.labels))
        return {form(text): row for form in (str.lower, str) for row, text in enumerate(texts)}
