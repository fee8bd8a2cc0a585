"""A page's state as the part of its address after the #, such as scene=moons&k=7.

A value is JSON, or Python's None, True or False, or else a plain word.
A link is only ever read as data.
"""

import json
import re
from itertools import accumulate
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from lofedu.data.errors import InputError

MOST_LETTERS = 200_000
DEEPEST = 5  # lists within lists; thousands would overflow the browser's stack and stop Python
PYTHON_WORDS = {"None": None, "True": True, "False": False}
BRACKETS = {"[": 1, "{": 1, "]": -1, "}": -1}
QUOTED = re.compile(r'"(?:\\.|[^"\\])*+"?')


def to_link(state: dict[str, Any]) -> str:
    texts = {name: _text(value) for name, value in state.items()}
    return urlencode(texts, safe="[],:", quote_via=quote)


def from_link(link: str) -> dict[str, Any]:
    if len(link) > MOST_LETTERS:
        raise InputError(
            f"The link has {len(link):,} letters, and the limit is {MOST_LETTERS:,}. "
            "Ask for a link with fewer points."
        )
    return {name: _value(text) for name, text in parse_qsl(link, keep_blank_values=True)}


def _text(value: Any) -> str:
    is_word = isinstance(value, str) and _value(value) == value
    return value if is_word else json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _value(text: str) -> Any:
    steps = (BRACKETS.get(sign, 0) for sign in QUOTED.sub("", text))
    try:
        return json.loads(text) if max(accumulate(steps), default=0) <= DEEPEST else text
    except ValueError:
        return PYTHON_WORDS.get(text, text)
