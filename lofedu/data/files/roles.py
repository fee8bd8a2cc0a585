"""Which columns are measurements, and which are categories. Values decide; names only help."""

import re

import numpy as np

from lofedu.data.arrays import Bools, Floats
from lofedu.data.files import codes, dates
from lofedu.data.files.codes import CODE, COUNTER, UNCLEAR
from lofedu.data.files.columns import Column
from lofedu.data.files.numerals import LIMIT_SIGNS

TEXT, CATEGORY, DATE = "text", "categories", "dates or times"
EMPTY, MOSTLY_EMPTY = "empty", "more than half of its cells are empty"
LABELS, NOT_CHOSEN = "it names the rows", "not among the chosen columns"

# Short codes, such as the lots 7, 8 and 9, look like any count. Only a name can tell.
CODE_NAME = re.compile(
    r"^id\b|\b(u?id|(bar|zip|post)?code|zip|plz|postal|phone|serial|lot|batch|sku|stt)$|^mã\b|번호$|코드$"
    r"|\b[sp] n$|\w (no|nr)$|\wnummer$|^(user|customer|patient|part|sample|order|item)id$"
    r"|^(serial|lot|batch|part|order|sample|machine|operator|line|station|tool|cavity) number$"
)
ROW_NAME = re.compile(
    r"^(|unnamed \d+|index|n|name|label|row(names?)?|sample|part|item|unit|run|point|case|patient"
    r"|subject|obs|trial|student|specimen|(work )?order|invoice|순번|시료|mẫu)$"
    r"|\b(no|nr|num|number)$"
)
DATE_NAME = re.compile(r"^(date|ngày)\b|\b(date|datetime|timestamp)\b|datum$|날짜|일자$|일시$")
_TIME_NAME = re.compile(r"(time|ts|epoch|day|시간|시각)\b")
_QUANTITY_NAME = re.compile(
    r"\w (per|of|from|to) \w|^(reynolds|mach|particle|atomic) number$"
    r"|^(utm ?)?[xy](c| ?coord\w*)?$|(east|north)ing"
)
_UNIT_IN_NAME = re.compile(r"[(\[](\W?[CFK]|Pa|Hz|[nuµμmck]?[mg])[)\]]")  # ID (mm) is a diameter


@np.errstate(all="ignore")  # absurdly large cells overflow, and then fit no pattern
def why_no_measurement(column: Column, rows: Bools, is_alone: bool) -> str | None:
    """Judged on `rows`. `is_alone`: no other column holds numbers."""
    if (kind := why_not_numeric(column, rows)) is not None:
        return kind
    if column.is_category:
        return CATEGORY
    if not is_alone and 2 * column.is_missing[rows].sum() > rows.sum():
        return MOSTLY_EMPTY
    values = column.values[rows & column.is_number]
    if column.is_clock:
        return None if dates.are_durations(column.sample(rows), values) else DATE
    if is_a_quantity(column):
        return None
    if column.is_whole and CODE_NAME.search(column.words):
        return CODE
    if kind := _kind_of_date(values, column.words):
        return kind
    if column.is_whole and _has_leading_zeros(column):
        return CODE
    if not column.is_whole or is_alone:
        return None
    if ROW_NAME.search(column.words):
        if codes.counts_up(values):
            return COUNTER
        if column.words != "n" and len(np.unique(values)) >= 0.95 * len(values):
            return CODE
    return codes.kind_of_code(values)


def why_not_numeric(column: Column, rows: Bools) -> str | None:
    """A column is numeric unless most of its filled cells hold something else."""
    filled = rows & ~column.is_missing
    if not filled.any():
        return EMPTY
    if 2 * column.is_number[filled].sum() >= filled.sum():
        return TEXT if _are_numbered_names(column, filled) else None
    return DATE if dates.are_written_dates(column.sample(filled)) else TEXT


def is_category(column: Column, kind: str | None, rows: Bools) -> bool:
    """Words that most rows have and share with others, unlike names and occasional remarks."""
    if kind not in (TEXT, CATEGORY):
        return False
    cells = [cell for cell in column.cells[rows].tolist() if cell != ""]
    return 2 * len(cells) > rows.sum() and 2 <= len(set(cells)) <= len(cells) / 2


def _are_numbered_names(column: Column, filled: Bools) -> bool:
    """Stations 1A, 1B and 2A, the classes 1st and 2nd, or the age groups <40 and >=40."""
    if not column.is_text or column.is_clock:
        return False
    numerals = column.sample(filled & column.is_number)
    if all(cell[0] in LIMIT_SIGNS for cell in numerals):
        return True
    if not column.is_whole:
        return False
    values = np.unique(column.values[filled & column.is_number])
    others = column.cells[filled & ~column.is_number].tolist()
    has_rivals = sum(any(map(str.isdigit, cell)) for cell in others) > max(1, filled.sum() / 10)
    repeats = 2 * len(values) <= filled.sum()
    if any(map(str.isalpha, column.unit)) and not any(" " in cell for cell in numerals):
        return bool(has_rivals or (repeats and values.max() <= 20))
    return bool(has_rivals and repeats and len(values) <= 12)


def is_a_quantity(column: Column) -> bool:
    """A unit says so, and so does a name such as "defects per lot", but not "date of birth"."""
    if DATE_NAME.match(column.words) or _TIME_NAME.match(column.words):
        return False
    has_unit = column.unit or _UNIT_IN_NAME.search(str(column.name))
    return bool(has_unit or _QUANTITY_NAME.search(column.words))


def _kind_of_date(values: Floats, name: str) -> str | None:
    """20260302, a running clock, a spreadsheet's day count, or seconds since 1970."""
    low, high = values.min(), values.max()
    is_long = len(values) >= codes.FEWEST_ROWS
    is_running = is_long and (np.diff(values) > 0).all()
    if DATE_NAME.search(name) and (low > 10_000 or is_running):
        return DATE
    if not is_long and low < 1e7:  # a few short numbers can look like dates by chance
        return None
    if (is_running and _TIME_NAME.match(name)) or dates.packing(values):
        return DATE
    is_day_count = 40_000 < low < high < min(50_000, low + 1500)
    is_epoch = any(1e9 * unit < low < high < min(2.2e9 * unit, 1.2 * low) for unit in (1, 1e3))
    kind = codes.kind_by_shape(values) if is_day_count or is_epoch else None
    return DATE if kind == CODE or (kind == UNCLEAR and codes.is_sorted(values)) else kind


def _has_leading_zeros(column: Column) -> bool:
    """Most cells have them, or some do where all have five or more digits, as postal codes do."""
    sample = column.sample(column.is_number)
    padded = sum(bool(re.fullmatch(r"0\d{2,}", cell)) for cell in sample)
    return 2 * padded > len(sample) or (padded > 1 and min(map(len, sample)) >= 5)
