"""Which column names the rows, and the labels that it gives them."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from lofedu.data.arrays import Bools
from lofedu.data.errors import InputError, some_of
from lofedu.data.files.codes import CODE, COUNTER, UNCLEAR
from lofedu.data.files.columns import NULLS, Column, composed
from lofedu.data.files.roles import CODE_NAME, ROW_NAME, TEXT
from lofedu.data.table import Names


def label_column(
    columns: Sequence[Column], kinds: Mapping[Hashable, str], rows: Bools
) -> Column | None:
    """The ID or short text that tells nearly all rows apart; failing that, a row counter."""

    def names_the_rows(column: Column) -> bool:
        cells = [cell for cell in column.cells[rows].tolist() if cell != ""]
        is_short = all(len(str(cell)) <= 60 for cell in cells[:200])
        return is_short and len(set(cells)) >= 0.9 * rows.sum()

    def preference(column: Column) -> tuple[bool, bool]:
        is_named_so = CODE_NAME.search(column.words) or ROW_NAME.search(column.words)
        return kinds[column.name] == COUNTER, not is_named_so

    candidates = [
        column for column in columns if kinds.get(column.name) in (CODE, UNCLEAR, TEXT, COUNTER)
    ]
    return next(filter(names_the_rows, sorted(candidates, key=preference)), None)


def names_in(*columns: Column) -> list[Hashable]:
    """Plain whole numbers become integers, so that `explain(17)` finds them."""
    cells = zip(*(column.texts() for column in columns), strict=True)
    texts = [composed(" ".join(filter(None, parts))) for parts in cells]
    is_plain = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
    if 2 * sum(map(bool, map(is_plain, texts))) <= len(texts):
        return list(texts)
    return [int(text) if is_plain(text) else text for text in texts]


def labels_from(names: Sequence[Hashable], row_numbers: Names) -> Names:
    """A name that is missing or repeated gains its row number."""
    times = Counter(names)
    return tuple(
        name if name != "" and times[name] == 1 else f"{str(name) or 'unnamed'} (row {row})"
        for name, row in zip(names, row_numbers, strict=True)
    )


def frame_labels(frame: Any) -> Names | None:
    """A pandas index, unless it merely counts from 0."""
    numbers = range(frame.shape[0])
    index = frame.index.tolist() if hasattr(frame, "index") else list(numbers)
    if index == list(numbers):
        return None
    return labels_from(["" if str(label) in NULLS else label for label in index], numbers)


def meant(wanted: Hashable, names: Names, complaint: str) -> Hashable:
    """The name itself, or the only one that differs from it just in type, case or spacing."""

    def plain(name: Hashable) -> str:
        return " ".join(composed(str(name)).casefold().split()).removesuffix(" 00:00:00")

    typed = plain(wanted)
    alike = [name for name in names if name == wanted] or [n for n in names if plain(n) == typed]
    if len(alike) != 1:
        raise InputError(f"{complaint} {wanted!r}. Use one of {some_of(alike or names)}.")
    return alike[0]
