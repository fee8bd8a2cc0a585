"""Which columns are measurements, and which one names the rows."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from lofedu.data.arrays import Bools, Floats
from lofedu.data.files.columns import Column, composed
from lofedu.data.files.numerals import spread_sample
from lofedu.data.table import Names

ID, COUNTER, TEXT, DATE = "an ID or code", "a row counter", "text", "dates or times"
CATEGORY, EMPTY, MOSTLY_EMPTY = "categories", "empty", "more than half of its cells are empty"

FEWEST_COUNTED = 13  # in a shorter column, 1, 2, 3, ... may well be data
_CODE_NAME = re.compile(
    r"^id\b|\b(id|uid|code|barcode|zip|serial|lot|batch|sku|stt|mrn)$|^mã\b|번호$|코드$"
    r"|^[sp] n$|\w (no|nr)$"
    r"|^(serial|lot|batch|part|order|sample|machine|operator|line|station|tool|cavity) number$"
    r"|^(user|customer|patient|part|sample|order|item|row|product|device|sensor|record)id$"
)
_COUNTER_NAME = re.compile(
    r"^(|unnamed \d+|index|idx|n|name|label|row|sample|part|item|unit|run|point|case|patient"
    r"|subject|obs|sn|trial|student|specimen|seq|sequence|(work )?order|invoice|ticket|account"
    r"|순번|연번|시료|mẫu)$|\b(no|nr|num|number)$"
)
_QUANTITY_NAME = re.compile(r"\w (per|of|from|to) \w|^(reynolds|mach|particle|atomic) number$")
_UNIT_IN_NAME = re.compile(r"[(\[][nuµμmck]?[mg][)\]]")  # ID (mm) is an inner diameter
_DATE_NAME = re.compile(r"^(date|ngày)\b|\b(date|datetime|timestamp)\b|datum$|날짜|일자$|일시$")
_TIME_NAME = re.compile(r"\b(time|ts|at|epoch|created|updated|day|시간|시각)\b")
_DATE = re.compile(r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}|\d{1,2}:\d\d|\d{1,2}[ -]\w{3,9}[ -]\d{2,4}")


def why_no_measurement(column: Column, rows: Bools, is_alone: bool) -> str | None:
    """Judged on `rows`. `is_alone`: no other column holds numbers."""
    if (kind := why_not_numeric(column, rows)) is not None:
        return kind
    if column.is_category:
        return CATEGORY
    values, name = column.values[rows & column.is_number], _words(column)
    if _names_a_quantity(column, name):
        name = "quantity"  # which no rule below takes for a code or a date
    if _is_numeric_date(values, name):
        return DATE
    if column.is_whole and (_CODE_NAME.search(name) or _has_leading_zeros(column)):
        return ID
    if is_alone:
        return None
    if 2 * column.is_missing[rows].sum() > rows.sum():
        return MOSTLY_EMPTY
    return _counter_kind(values, name) if column.is_whole and name not in ("x", "y") else None


def why_not_numeric(column: Column, rows: Bools) -> str | None:
    """A column is numeric unless most of its filled cells hold something else."""
    filled = rows & ~column.is_missing
    if not filled.any():
        return EMPTY
    if 2 * column.is_number[filled].sum() >= filled.sum():
        return None
    sample = spread_sample(column.cells[filled])
    return DATE if 2 * sum(bool(_DATE.match(str(cell))) for cell in sample) > len(sample) else TEXT


def is_category(column: Column, kind: str | None, rows: Bools) -> bool:
    if kind not in (TEXT, CATEGORY):
        return False
    cells = column.cells[rows & ~column.is_missing].tolist()
    return 2 * len(cells) > rows.sum() and 2 <= len(set(cells)) <= len(cells) / 2


def _words(column: Column) -> str:
    """The name in plain words: PartID and part_id both give "part id"."""
    name = str(column.name) if column.heading is None else column.heading
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " no ")
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def _names_a_quantity(column: Column, name: str) -> bool:
    """Such as "defects per lot", though not "date of birth"."""
    if _DATE_NAME.match(name) or name.startswith("id of"):
        return False
    return bool(_QUANTITY_NAME.search(name) or _UNIT_IN_NAME.search(str(column.name)))


def _is_numeric_date(values: Floats, name: str) -> bool:
    """20240131, seconds since 1970, a spreadsheet's day count, a year or a running clock."""
    low, high = values.min(), values.max()
    if (_DATE_NAME.search(name) and low > 10_000) or name in (
        "date",
        "year",
        "month",
        "연도",
        "năm",
    ):
        return True
    is_running = len(values) >= FEWEST_COUNTED and (np.diff(values) > 0).all()
    if is_running and (_TIME_NAME.match(name) or _DATE_NAME.search(name)):
        return True
    if _TIME_NAME.search(name) and any(9e8 * unit < low <= high < 3e9 * unit for unit in (1, 1e3)):
        return True
    if name == "time" and 10_000 <= high < 240_000 and len(values) >= FEWEST_COUNTED:
        return bool(np.isin([values % 100, values // 100 % 100], range(60)).all())  # 141400
    if low > 1e13:
        values = values // 1e6  # 20240131141400
    if not 19000101 <= values.min() <= values.max() <= 21001231:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(np.isin(month, range(1, 13)).all() and np.isin(day, range(1, 32)).all())


def _has_leading_zeros(column: Column) -> bool:
    sample = [str(cell) for cell in spread_sample(column.cells[column.is_number])]
    return 2 * sum(bool(re.fullmatch(r"0\d{2,}", cell)) for cell in sample) > len(sample)


def _counter_kind(values: Floats, name: str) -> str | None:
    steps, sorted_steps = np.diff(values), np.diff(np.sort(values))
    is_dense = (sorted_steps == 1).all() or (steps == 1).sum() >= 0.8 * len(steps)
    has_the_name = bool(_COUNTER_NAME.search(name))
    if is_dense and (has_the_name or len(values) >= FEWEST_COUNTED):
        return COUNTER
    is_distinct = (sorted_steps > 0).sum() >= 0.95 * len(steps)
    return ID if has_the_name and is_distinct and name != "n" else None


def label_column(
    columns: Sequence[Column], kinds: dict[Hashable, str], rows: Bools
) -> Column | None:
    """The ID or short text that tells nearly all rows apart; failing that, a row counter."""

    def names_the_rows(column: Column) -> bool:
        cells = [cell for cell in column.cells[rows].tolist() if cell != ""]
        is_short = all(len(str(cell)) <= 60 for cell in cells[:200])
        return is_short and len(set(cells)) >= 0.9 * rows.sum()

    def preference(column: Column) -> tuple[bool, bool]:
        name = _words(column)
        is_named_so = _CODE_NAME.search(name) or _COUNTER_NAME.search(name)
        return kinds[column.name] == COUNTER, not is_named_so

    candidates = [column for column in columns if kinds.get(column.name) in (ID, TEXT, COUNTER)]
    return next(filter(names_the_rows, sorted(candidates, key=preference)), None)


def labels_from(names: Sequence[Hashable], row_numbers: Names) -> Names:
    """A name that is missing or repeated gains its row number."""
    times = Counter(names)
    return tuple(
        name
        if name != "" and times[name] == 1
        else f"{name} (row {row})"
        if name != ""
        else f"row {row}"
        for name, row in zip(names, row_numbers, strict=True)
    )


def names_in(column: Column) -> list[Hashable]:
    """Plain whole numbers become integers, so that `explain(17)` finds them."""
    texts = [composed(text) for text in column.texts()]
    is_plain = re.compile(r"0|[1-9][0-9]{0,17}").fullmatch
    if 2 * sum(map(bool, map(is_plain, texts))) <= len(texts):
        return list(texts)
    return [int(text) if is_plain(text) else text for text in texts]
