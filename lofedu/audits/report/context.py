"""The cells that place a row: its name, date, station and remarks, and those of its neighbors."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lofedu.audits.explanations import Explanation
from lofedu.audits.report import phrases
from lofedu.audits.scoring import Scoring
from lofedu.data.arrays import Floats
from lofedu.data.files import Reading
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.render.document import Grid
from lofedu.render.escape import shortened, width
from lofedu.render.text import WIDTH

MOST_OF_THEM = 0.8  # a share of the neighbors
COMMON = 0.7  # of all rows; neighbors share so common a cell by chance
SHORTEST_CUT = 40  # letters
MOST_CODES, MOST_CODED_COLUMNS = 8, 3


class Context(NamedTuple):
    """Each member holds, by column, one entry for each row."""

    own: dict[Hashable, Texts]  # of the audited rows
    known: dict[Hashable, Texts]  # of the rows that serve as neighbors
    dates: dict[Hashable, Floats]  # of the audited rows: numbers that sort as the dates do


class Shared(NamedTuple):
    """A cell that most of a row's neighbors have."""

    column: Hashable
    sentence: str
    is_unlike_row: bool


_found: WeakKeyDictionary[Scoring, Context] = WeakKeyDictionary()


def of_audit(audit: Scoring) -> Context:
    """All that is not measured, and the measurements that also place a row: years and codes."""
    if audit not in _found:
        reading, reference = audit.reading, audit.reference
        years = {c.name: c.values[reading.positions] for c in reading.columns if "year" in c.words}
        years = {name: values for name, values in years.items() if _are_years(values)}
        measured = [
            name for name in [*years, *_coded(reference)] if name in reference.table.columns
        ]
        own, known = (r.context | _as_texts(r, measured) for r in (reading, reference))
        dates = {name: order for name, order in (years | reading.dates).items() if name in own}
        _found[audit] = Context(own, known, dates)
    return _found[audit]


def _are_years(values: Floats) -> bool:
    return bool(np.mean((phrases.YEARS[0] <= values) & (values <= phrases.YEARS[1])) > 0.5)


def _coded(reading: Reading) -> list[Hashable]:
    """Columns such as line 1, 2 or 3. Where there are many, they are ratings or counts."""
    values, names = reading.table.values, reading.table.columns
    small = np.flatnonzero(np.isin(values[:100], range(20)).all(axis=0))
    most = min(MOST_CODES, len(values) // 5)
    coded = [names[at] for at in small[:100] if 1 < len(np.unique(values[:, at])) <= most]
    return coded if len(coded) <= min(MOST_CODED_COLUMNS, len(names) // 2) else []


def _as_texts(reading: Reading, names: list[Hashable]) -> dict[Hashable, Texts]:
    columns = (
        reading.by_name[name] for name in names if isinstance(name, str) and name in reading.by_name
    )
    return {column.name: np.array(column.texts(), TEXT)[reading.positions] for column in columns}


def of_row(audit: Scoring, row: int, *, is_neighbor: bool = False) -> dict[Hashable, str]:
    """The row's filled cells, without those that its label already shows."""
    found = of_audit(audit)
    columns, reading = (found.known, audit.reference) if is_neighbor else (found.own, audit.reading)
    cells = {name: " ".join(texts[row].split()) for name, texts in columns.items()}
    return {name: cell for name, cell in cells.items() if cell and name not in reading.id_columns}


def added_to(grid: Grid, cells: Sequence[dict[Hashable, str]], room: int) -> Grid:
    """Add each row's cells as columns if they fit, or else in `room` letters below the row."""
    names = list(dict.fromkeys(name for own in cells for name in own))
    header = [grid.header[0], *map(str, names), *grid.header[1:]]
    rows = [
        [label, *(own.get(name, "") for name in names), *rest]
        for (label, *rest), own in zip(grid.rows, cells, strict=True)
    ]
    texts = ([cell if isinstance(cell, str) else cell.text for cell in row] for row in rows)
    if sum(max(map(width, column)) + 2 for column in zip(header, *texts, strict=True)) > WIDTH:
        return grid._replace(notes=[in_a_line(own, room) for own in cells])
    return Grid(header, rows, "l" * len(names) + grid.align)


def in_a_line(cells: dict[Hashable, str], room: int) -> str:
    """Such as "date: 2026-03-02 · line: B", in about `room` letters.

    Long cells are shortened first, and then the last ones are left out.
    """
    names = [f"{shortened(name, 30)}: " for name in cells]
    for longest in (*range(room, SHORTEST_CUT, -20), SHORTEST_CUT):
        parts = [
            name + shortened(cell, longest)
            for name, cell in zip(names, cells.values(), strict=True)
        ]
        fitting = int((np.cumsum([width(part) + 3 for part in parts]) <= room).sum())
        if fitting == len(parts):
            return " · ".join(parts)
    return " · ".join([*parts[:fitting], f"and {len(parts) - fitting:,} more"])


def shared(why: Explanation) -> list[Shared]:
    """What most neighbors have in common, if the row lacks it or most other rows do."""
    rows, (own, known, _), found = why.point.pairs.row, of_audit(why.audit), []
    neighbors = "neighbors in the reference" if why.audit.is_new else "neighbors"
    for name, texts in known.items():
        ((cell, times),) = Counter(texts[rows].tolist()).most_common(1)
        if not cell or times < max(MOST_OF_THEM * len(rows), 3):
            continue
        mine = str(own[name][why.row]) if name in own else ""
        if (is_unlike := mine not in (cell, "")) or np.mean(texts == cell) <= COMMON:
            start = f"Of its {len(rows):,} {neighbors}, {times:,}"
            if times == len(rows):
                start = f"All {times:,} of its {neighbors}"
            ending = f", but this row has {_quoted(mine)}" if is_unlike else ", as this row does"
            sentence = f"{start} have {shortened(name, 30)} {_quoted(cell)}{mine and ending}."
            found.append(Shared(name, sentence, is_unlike))
    return found


def _quoted(cell: str) -> str:
    return cell if cell.isdigit() else f"“{shortened(cell, 40)}”"
