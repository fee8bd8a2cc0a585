"""Is the decimal mark a point or a comma? 1,5 and 1.234,5 tell; 1,234 does not."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from lofedu.data.errors import InputError
from lofedu.data.files.numerals import Texts, number, spread_sample
from lofedu.data.table import Names

ENOUGH_VOTES = 15


class Poll(NamedTuple):
    votes: Counter[str]  # mark: how many cells fit only this one
    unclear: list[int]  # the positions of cells that fit both


def decimal_marks(
    texts: Mapping[Hashable, Texts], row_numbers: Names, separator: str | None, given: str | None
) -> tuple[dict[Hashable, str], str]:
    """The mark of each column, and that of the table. Only a text file has a `separator`.

    A column follows its own cells if they tell, then the `given` mark, then the other columns.
    """
    if given not in (None, ".", ","):
        raise InputError(f"decimal={given!r} is no decimal mark. Use '.' or ','.")
    polls = {name: _poll(cells) for name, cells in texts.items()}
    overall = sum((poll.votes for poll in polls.values()), Counter[str]())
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
    in_use = Counter(marks[name] for name, poll in polls.items() if poll.votes or poll.unclear)
    return marks, given or _winner(in_use, 0) or "."


def _poll(cells: Texts) -> Poll:
    has_mark = (np.strings.find(cells, ".") >= 0) | (np.strings.find(cells, ",") >= 0)
    poll = Poll(Counter(), [])
    for position in spread_sample(has_mark.nonzero()[0]):
        fits = [mark for mark in ".," if not np.isnan(number(cells[position], mark))]
        if len(fits) == 2:
            poll.unclear.append(position)
        else:
            poll.votes.update(fits)
        if poll.votes.total() == ENOUGH_VOTES:
            break
    return poll


def _winner(votes: Counter[str], unclear: int) -> str | None:
    """A stray 1,5 must not turn a whole column of 1.234 into thousands."""
    mark = max(".,", key=votes.__getitem__)
    return mark if votes[mark] > min(unclear // 2, 2) else None
