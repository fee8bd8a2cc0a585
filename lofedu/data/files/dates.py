"""Dates, clock times and durations, whether written out or packed into a number."""

import re
from math import nan

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.files.numerals import Texts, number, spread_sample

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
PACKINGS = [  # t stands for a digit of the time
    *("yyyymmdd", "ddmmyyyy", "mmddyyyy", "yymmdd", "ddmmyy", "mmddyy", "yyyymm"),
    *("yyyymmddtt", "yyyymmddtttt", "yyyymmddtttttt", "yymmddtttt", "yymmddtttttt"),
]
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(MONTHS)})[a-z]*", re.IGNORECASE)
CLOCK = re.compile(r"(?:(\d{1,6}):)?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")  # 1:26.4 or 14:03:22
_DATE = re.compile(
    r"\d{1,4}([-/.]) ?\d{1,2}\1 ?\d{1,4}|\d{1,2}:\d\d|\d{1,2}\.?[ -]\w{3,9}\.?[ -]\d{2,4}"
    r"|(19|20)\d\d\D{1,2}\d\d?(\D|$)|\d\d?/(19|20)\d\d$"
    rf"|{_MONTH.pattern}\W+\d",
    re.IGNORECASE,
)


def are_written_dates(sample: list[str]) -> bool:
    return 2 * sum(bool(_DATE.match(cell)) for cell in sample) > len(sample)


def are_clock_readings(cells: Texts) -> bool:
    sample = [cell for cell in spread_sample(cells, 40) if cell]
    return 2 * sum(bool(CLOCK.fullmatch(cell)) for cell in sample) > len(sample)


def seconds(cell: str) -> float:
    """Of h:mm:ss, m:ss or bare seconds."""
    if not (found := CLOCK.fullmatch(cell)):
        return number(cell.replace(",", "."), ".")
    whole_minutes = 60 * float(found[1] or 0) + float(found[2])
    return round(60 * whole_minutes + float(found[3].replace(",", ".")), 9)


def are_durations(sample: list[str], values: Floats) -> bool:
    """Times of day stay below 24 hours, and most fall after 6. A running clock keeps rising."""
    first_fields = np.array([number(cell.split(":")[0], ".") for cell in sample if ":" in cell])
    has_fractions = any(re.fullmatch(r"\d+:\d\d[.,]\d+", cell) for cell in sample)
    if (np.diff(values) >= 0).all() and (values[0] < values[-1] / 4 or values[0] > 3600):
        return False
    return bool(has_fractions or np.median(first_fields) < 6 or np.mean(first_fields > 24) > 0.1)


def packing(values: Floats) -> str | None:
    """The first layout in which nearly all numbers are dates, such as 260302 or 02032026."""
    values = np.array(spread_sample(values))
    if (values % 1).any():
        return None
    digits = len(f"{np.median(values):.0f}")
    for layout in (layout for layout in PACKINGS if len(layout) in (digits, digits + 1)):
        year, month, day = _unpacked(values, layout)
        years = range(1900, 2060) if "yyyy" in layout else range(11, 60)
        is_date = np.isin(year, years) & np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))
        is_telling = len(layout) == digits if layout[0] == "y" else len(np.unique(day)) > 2
        if is_telling and (is_date & (values < 10 ** len(layout))).mean() >= 0.95:
            return layout
    return None


def _unpacked(values: Floats, layout: str) -> list[Floats]:
    """The years, months and days. A layout without days means the first of each month."""
    return [
        values // 10 ** layout[::-1].index(letter) % 10 ** layout.count(letter)
        if letter in layout
        else np.ones(len(values))
        for letter in "ymd"
    ]


def in_order(cells: Texts, values: Floats) -> Floats:
    """Numbers that sort as the dates do. `values` are the numbers in the cells, if any."""
    if 2 * np.isfinite(values).sum() > len(values):
        layout = packing(values[np.isfinite(values)]) or "y"
        return values if layout[0] == "y" else _day_count(*_unpacked(values, layout))
    distinct, position = np.unique(cells, return_inverse=True)
    fields = np.array([_fields(cell) for cell in distinct.tolist()])
    first, second, third, hour, minute, sec = fields.T
    readings = [(third, second, first), (third, first, second), (first, second, third)]
    counts = [_day_count(*reading) for reading in readings]
    # The order of day and month that fits the most cells, and then spans the shortest time.
    days = min(counts, key=lambda days: (np.isnan(days).sum(), _span(days)))
    ordered: Floats = (days + (hour + minute / 60 + sec / 3600) / 24)[position]
    return ordered


def _fields(cell: str) -> list[float]:
    """Three numbers for the date, in the order written, and three for the time."""
    time = re.search(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?", cell.lower())
    date = [float(digits) for digits in re.findall(r"\d+", cell[: time.start() if time else None])]
    if month := _MONTH.search(cell):
        date = [*(date[:-1] or [1]), MONTHS.index(month[1].lower()) + 1, *date[-1:]]
    if len(date) < 3 and (date or time):  # a month without a day, or a time without a date
        date = [1, *date] if date and date[0] < 32 else [*date, 1, 1, 1]
    hour, minute, second = (float(part or 0) for part in time.groups()[:3]) if time else (0, 0, 0)
    if time and time[4]:
        hour = hour % 12 + 12 * (time[4] == "pm")
    return [*[*date, nan, nan, nan][:3], hour, minute, second]


def _day_count(year: Floats, month: Floats, day: Floats) -> Floats:
    return np.where((month <= 12) & (day <= 31), (year * 12 + month) * 31 + day, nan)


def _span(values: Floats) -> float:
    return float(np.fmax.reduce(values) - np.fmin.reduce(values))
