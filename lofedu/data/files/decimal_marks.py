"""Is the decimal mark a point or a comma? 1,5 and 1.234,5 tell; 1,234 does not."""

from collections import Counter
from collections.abc import Hashable, Mapping

import numpy as np

from lofedu.data.errors import InputError
from lofedu.data.files.numerals import Texts, number, spread_sample
from lofedu.data.table import Names

ENOUGH_VOTES = 15


def decimal_marks(
    texts: Mapping[Hashable, Texts], row_numbers: Names, separator: str | None, given: str | None
) -> tuple[dict[Hashable, str], str]:
    """The mark of each column, and that of the table. Only a text file has a `separator`.

    A column follows its own cells if they tell, then the `given` mark, then the other columns.
    """
    if given not in (None, ".", ","):
        raise InputError(f"decimal={given!r} is no decimal mark. Use '.' or ','.")
    polls = {name: _poll(cells) for name, cells in texts.items()}
    overall = sum((votes for votes, _ in polls.values()), Counter[str]())
    marks = {}
    for name, (votes, unclear) in polls.items():
        cell = texts[name][unclear[0]] if unclear else ""
        is_stored_number = separator is None and "." in cell  # by a workbook or a frame
        mark = _winner(votes, len(unclear)) or ("." if is_stored_number else given)
        mark = mark or _winner(overall, len(unclear))
        if mark is None and cell and ("," in cell or separator == ";"):
            raise InputError(
                f"At row {row_numbers[unclear[0]]}, column {name!r}, the mark in {cell!r} could "
                "set off decimals or thousands. Name the decimal mark: --decimal , or --decimal . "
                "(decimal= in Python)."
            )
        marks[name] = mark or "."
    in_use = Counter(marks[name] for name, poll in polls.items() if any(poll))
    return marks, given or _winner(in_use, 0) or "."


def _poll(cells: Texts) -> tuple[Counter[str], list[int]]:
    """How many cells fit only the one mark or the other, and the rows of those that fit both."""
    has_mark = (np.strings.find(cells, ".") >= 0) | (np.strings.find(cells, ",") >= 0)
    votes, unclear = Counter[str](), []
    for row in spread_sample(has_mark.nonzero()[0]):
        fits = [mark for mark in ".," if not np.isnan(number(cells[row], mark))]
        unclear += [row] if len(fits) == 2 else []
        votes.update(fits if len(fits) == 1 else [])
        if votes.total() == ENOUGH_VOTES:
            break
    return votes, unclear


def _winner(votes: Counter[str], unclear: int) -> str | None:
    """A stray 1,5 must not turn a whole column of 1.234 into thousands."""
    mark = max(".,", key=votes.__getitem__)
    return mark if votes[mark] > min(unclear // 2, 2) else None
