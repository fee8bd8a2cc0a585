"""Read what a learner typed. What cannot be read raises Unreadable, with a sentence of help."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from lofedu.data.errors import InputError, some_of
from lofedu.data.table import Table
from lofedu.render.escape import shortened

NO_NUMBER = '"{text}" cannot be read as a number. Write it like 0.875, 7/8 or 1 1/3.'
NO_POINT = 'No point is named "{text}". The names are {names}.'
NO_PAIRS = 'Give the name of each neighbor with its value, like {"P": 2, "Q": 3} or "P: 2, Q: 3".'

LONGEST_CALCULATION = 200  # in letters

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_SIGNS = str.maketrans(",٫−–⁄÷:×·", "..--///**")
_OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: math.sqrt,  # Python cannot read √, so its own prefix sign ~ stands in
}
_OUTSIDE_BRACKETS = r"(?![^()]*\))"


class Unreadable(Exception):
    pass


class Number(NamedTuple):
    value: float
    rounding: float  # half a unit of the last digit written; 0 for a calculation


def is_blank(given: Any) -> bool:
    if isinstance(given, str):
        return not given.strip(" \t\n.…?_")
    return (
        given is None
        or given is ...
        or (isinstance(given, list | tuple | set | dict) and not given)
    )


def number(given: Any) -> Number:
    """From 0.875, "0,875", "7/8", "1 1/3", "1⅓", "√2", "(1 + 3) / 2" or "4/3 ≈ 1.33"."""
    text = _in_plain_signs(re.split("[=≈~]", str(given))[-1])
    with suppress(SyntaxError, ValueError, ArithmeticError):
        value = _calculate(ast.parse(_as_python(text), mode="eval").body)
        if math.isfinite(value):
            return Number(value, _rounding(text))
    raise Unreadable(NO_NUMBER.format(text=shortened(given, 40)))


def _in_plain_signs(text: str) -> str:
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text).replace("²", "^2").replace("³", "^3")
    text = unicodedata.normalize("NFKC", text).lower().replace("sqrt", "√")
    return " ".join(text.rstrip(".… \n").translate(_SIGNS).split())


def _as_python(text: str) -> str:
    if len(text) > LONGEST_CALCULATION or re.sub(rf"{_DECIMAL}|[-+*/^√() ]", "", text):
        raise ValueError(text)
    text = re.sub(r"(?<![\d.])(\d+) (\d+ ?/ ?\d+)", r"(\1 + \2)", text)  # 1 1/3
    text = re.sub(r"(?<=[\d)]) ?√", "*√", text)  # 2√2
    text = re.sub(_DECIMAL, lambda found: f" {float(found[0])} ", text)
    return text.replace("√", "~").replace("^", "**").strip()


def _calculate(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(value)):
            return value
        case ast.UnaryOp(sign, operand):
            return _OPERATIONS[type(sign)](_calculate(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_calculate(left), _calculate(right))
    raise ValueError(node)


def _rounding(text: str) -> float:
    digits = text.strip("+-() ")
    if not re.fullmatch(_DECIMAL, digits):
        return 0
    last_digit = int(Decimal(digits).as_tuple().exponent)
    if float(digits) < 100:
        last_digit = min(last_digit, -1)  # 2 means 2.0, while 103 may be rounded
    return 0.5 * 10.0**last_digit


def _plain_punctuation(text: str) -> str:
    """East Asian and Arabic keyboards have commas, colons and brackets of their own."""
    return text.translate(str.maketrans("，、،；؛：＝（）", ",,,;;:=()"))


def _pair(entry: Any) -> Any:
    """Text of two letters is no pair, although Python would take it for one."""
    return () if isinstance(entry, str) else entry


class Names:
    """Finds the rows of a table that a learner names as the neighbors of the point `own`."""

    def __init__(self, table: Table, own: str = "") -> None:
        self.table = table
        self._rd = re.compile(rf"(?i)^\W*?(?:RD)? ?\(['\"]?{re.escape(own)}['\"]?,(.+)\)\s*$")

    def rows(self, given: Any) -> set[int]:
        """From a label, a collection of labels, or text such as "A, C", "a and c" or "AC"."""
        if (row := self._find(given)) is not None:
            return {row}
        return {row for part in self._parts(given) for row in self.rows(part)}

    def values(self, given: Any) -> list[tuple[int, Any]]:
        """Rows with their answers, from a dict, a list of pairs or text such as "A: 2, C: 3"."""
        if isinstance(given, str):
            entries = re.split(
                rf"[,;\n]{_OUTSIDE_BRACKETS}(?=(?:[^,;\n:=(]|\([^:=]*\))*[:=])",
                _plain_punctuation(given).strip("{} \n,;"),
            )
            given = [re.split("[:=]", entry, maxsplit=1) for entry in entries]
        try:
            pairs = dict(given if hasattr(given, "keys") else map(_pair, given))
        except (TypeError, ValueError):
            raise Unreadable(NO_PAIRS) from None
        values = [(row, pairs[names]) for names in pairs for row in sorted(self._key(names))]
        if not values:
            raise Unreadable(NO_PAIRS)
        return values

    def _key(self, given: Any) -> set[int]:
        """The neighbor n, also where it is written as "RD(own, n)" or as the pair (own, n)."""
        as_rd = self._find(given) is None and self._rd.match(str(given))
        return self.rows(as_rd[1] if as_rd else given)

    def _find(self, given: Any) -> int | None:
        label = given.label if hasattr(given, "k_distance") and hasattr(given, "label") else given
        with suppress(InputError):
            return self.table.row_of(label)
        text = str(label).strip(" \t\n\"'")
        forms = (text, text.lower(), text.removeprefix("#"), re.sub(", *", ", ", text))
        return next((self._by_text[form] for form in forms if form in self._by_text), None)

    def _parts(self, given: Any) -> list[Any]:
        if not isinstance(given, str):
            if isinstance(given, Iterable) and getattr(given, "shape", None) != ():
                return list(given)
        else:
            text = _plain_punctuation(given).rpartition("=")[2].strip(" \t\n\"'{}[].")
            text = re.sub(r"^\(([^()]*)\)$", r"\1", text)
            for separator in (rf"[,;&\n]{_OUTSIDE_BRACKETS}|\band\b", r"\s"):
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
