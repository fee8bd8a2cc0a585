"""New rows and their reference. The reference decides the role of each column."""

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from lofedu.data.convert import as_new_rows
from lofedu.data.errors import InputError
from lofedu.data.files import codes, roles
from lofedu.data.files.columns import Column, composed
from lofedu.data.files.numerals import spread_sample
from lofedu.data.files.reader import (
    UNCLEAR_REMARK,
    Cells,
    Chosen,
    Id,
    cells_of,
    read_cells,
    reading_of,
    without_sums,
)
from lofedu.data.files.readings import Reading
from lofedu.data.files.sheets import in_memory, is_file

CODE_PAGES = ["utf-8", "cp949", "cp932", "gbk", "big5", "cp874", *(f"cp125{n}" for n in range(9))]
RUNS_ON = "it keeps counting up from the reference to the new rows"
_PERIOD_NAME = re.compile(r"year|quarter|month|week|date|jahr|monat|연도|월|năm|tháng")


def read_both(
    data: Any, against: Any, id: Id = None, columns: Chosen = None, **options: Any
) -> tuple[Reading, Reading]:
    """New rows take the reference's columns: by name if they have names, else by position."""
    if options.pop("is_matrix", False):
        raise InputError("A precomputed matrix cannot be audited against another. Give the rows.")
    if isinstance(data, Reading) and isinstance(against, Reading):
        return data, against
    data, against = (in_memory(one) if is_file(one) else one for one in (data, against))
    role = "reference"
    try:
        known = _cells(against, options)
        role = "new rows"
        new = _cells(data, options) if is_file(data) or hasattr(data, "columns") else None
        if new is not None:
            new = _spelled_like(known, new, data, options)
            known = _spelled_like(new, known, against, options)
        role = "reference"
        reference = read_cells(known, id, columns)
        role = "new rows"
        reading = _by_position(data, reference) if new is None else _by_name(new, id, reference)
    except InputError as error:
        raise InputError(f"In the {role}: {error}") from None
    for name in reference.table.columns:
        _check_units(reading.by_name[name], reference.by_name[name])
    unclear = tuple(name for name in reference.unclear if name in reading.by_name)
    reference = replace(reference, category_names=reading.category_names, unclear=unclear)
    if new is None or columns is not None:
        return reading, reference
    names = reference.table.columns
    running = [name for name in (*names, *unclear) if _runs_on(name, reading, reference)]
    if not running or set(running) >= set(names):
        return reading, reference
    return _without(running, reading), _without(running, reference)


def _cells(data: Any, options: dict[str, Any]) -> Cells:
    return cells_of(data, **options) if is_file(data) else cells_of(data)


def _spelled_like(other: Cells, own: Cells, file: Any, options: dict[str, Any]) -> Cells:
    """Read a file again if another code page gives it more of the other table's words."""
    guess = own.source.encoding if own.source else None
    if guess is None or not (written := [w.encode(guess, "ignore") for w in _foreign_words(own)]):
        return own
    wanted = {composed(word) for word in _foreign_words(other)}

    def shared(encoding: str) -> int:
        return len(wanted & {composed(word.decode(encoding, "replace")) for word in written})

    best = max([guess, *CODE_PAGES], key=shared)
    return own if best == guess else _cells(file, options | {"encoding": best})


def _foreign_words(cells: Cells) -> set[str]:
    """The names, units and some of the cells that are not plain ASCII."""
    words = {column.heading or str(column.name) for column in cells.columns}
    for column in cells.columns:
        words.update(spread_sample(column.cells) if column.is_text else [])
    return {word for word in words if not word.isascii()}


def _by_name(new: Cells, id: Id, reference: Reading) -> Reading:
    """The columns of the new rows take the reference's spelling of their names."""
    names, present = reference.table.columns, {str(name).casefold() for name in new.by_name}
    categories = [name for name in reference.category_names if str(name).casefold() in present]
    wanted = [*names, *categories]
    spelling = dict(zip(new.named(wanted), wanted, strict=True))
    ids = [] if id is None else [spelling.get(name, name) for name in new.named(id)]
    new = replace(new, columns=[replace(c, name=spelling.get(c.name, c.name)) for c in new.columns])
    return reading_of(without_sums(new, names), ids, names, categories)


def _by_position(data: Any, reference: Reading) -> Reading:
    names = reference.table.columns
    is_array = isinstance(data, np.ndarray) and data.shape[1:] == (len(names),)
    new = cells_of(data if is_array else as_new_rows(data, None, reference.table))
    found = [replace(column, name=name) for column, name in zip(new.columns, names, strict=True)]
    return reading_of(replace(new, columns=found), [], names, [])


def _check_units(new: Column, known: Column) -> None:
    if new.unit and known.unit and new.unit != known.unit:
        raise InputError(
            f"The column {known.name!r} is in {new.unit!r} in the new rows, but in "
            f"{known.unit!r} in the reference. Convert one of them."
        )


def _runs_on(name: Hashable, reading: Reading, reference: Reading) -> bool:
    """Whether the column is a year or a serial, which would make every new row look odd."""
    column = reference.by_name[name]
    old, new = (one.by_name[name].values[one.positions] for one in (reference, reading))
    old, new = old[~np.isnan(old)], new[~np.isnan(new)]
    if not len(new) or new.min() < old.max() or new.max() == old.max():
        return False
    if _PERIOD_NAME.fullmatch(column.words):
        return True
    if not column.is_whole or roles.is_a_quantity(column) or len(old) < codes.FEWEST_ROWS:
        return False
    is_in_order = (np.diff(np.concatenate([old, new])) >= 0).all() and len(np.unique(old)) > 2
    if is_in_order and len(new) > 2 and new[0] - old[-1] <= np.ptp(old):
        return True
    is_distinct = len(new) > 2 and len({*old, *new}) == len(old) + len(new)
    if is_distinct and old.min() >= 1000 and len(reference.table.columns) > 1:
        doubtful = replace(_without([name], reference), unclear=(name,))
        raise doubtful.question("Every new row has a higher number there than the reference.")
    return False


def _without(running: list[Hashable], reading: Reading) -> Reading:
    kept = reading.measuring([name for name in reading.table.columns if name not in running])
    reasons = {name: RUNS_ON for name in running if name != reading.id}
    unclear = tuple(name for name in reading.unclear if name not in running)
    remarks = [text for text in reading.remarks if text not in map(UNCLEAR_REMARK.format, running)]
    return replace(kept, left_out=reading.left_out | reasons, unclear=unclear, remarks=remarks)
