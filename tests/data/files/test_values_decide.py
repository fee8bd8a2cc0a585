"""Under a name that no word list knows, the values tell codes and dates from measurements."""

import numpy as np
import pandas as pd
import pytest

import lofedu
from lofedu.data.files import Upload, read_data, read_table
from lofedu.data.files.codes import UNCLEAR, kind_of_code


def days(rows, layout):
    return pd.date_range("2026-03-02", periods=rows, freq="9h").strftime(layout)


def serials(r, rows, start, step):
    return start + r.integers(1, step, rows).cumsum()


NO_MEASUREMENTS = {
    "serial": lambda r, n: serials(r, n, 40_210_000, 90),
    "short serial": lambda r, n: serials(r, n, 10_400, 9),
    "four-digit serial": lambda r, n: serials(r, n, 4_100, 5),
    "newest first": lambda r, n: serials(r, n, 731_000, 40)[::-1],
    "shuffled serial": lambda r, n: r.permutation(serials(r, n, 8_700_100, 30)),
    "serials of two series": lambda r, n: (
        serials(r, n, 51_000_000, 20) + 90_000 * (np.arange(n) > 9)
    ),
    "counter in tens": lambda r, n: 100_010 + 10 * np.arange(n),
    "counter from 101": lambda r, n: 101 + np.arange(n),
    "lots": lambda r, n: 24_001 + np.arange(n) * 6 // n,
    "bar code": lambda r, n: r.integers(4 * 10**12, 9 * 10**12, n),
    "phone": lambda r, n: r.choice([212, 415, 617], n) * 10**7 + r.integers(2e6, 1e7, n),
    "postal codes": lambda r, n: r.choice([75_001, 69_003, 13_008, 31_400, 59_260], n),
    "postal codes with zeros": lambda r, n: [f"{z:05}" for z in r.integers(1000, 29_999, n)],
    **{
        layout: lambda r, n, layout=layout: days(n, layout).astype(int)
        for layout in ("%y%m%d", "%Y%m%d", "%d%m%Y", "%m%d%y", "%y%m%d%H%M", "%Y%m%d%H%M%S")
    },
    "shuffled dates": lambda r, n: r.permutation(days(n, "%y%m%d").astype(int)),
    "months": lambda r, n: r.choice([202511, 202512, 202601], n),
    "day count": lambda r, n: 46_083 + np.arange(n) * 0.375,
    "seconds since 1970": lambda r, n: 1.77e9 + r.random(n) * 1e6,
    "time of day": lambda r, n: days(n, "%H:%M:%S"),
    "running clock": lambda r, n: [f"{s // 60}:{s % 60:02}.5" for s in range(0, 7 * n, 7)],
}
MEASUREMENTS = {
    "set point": lambda r, n: 20 + np.arange(min(n, 400)).repeat(max(n // 400, 1)),
    "set point in fives": lambda r, n: 150 + 5 * np.arange(n),
    "sorted price": lambda r, n: np.sort(r.normal(20_000, 4000, n).round()),
    "sorted flat price": lambda r, n: np.sort(r.integers(10_000, 60_000, n)),
    "price list": lambda r, n: r.choice([12_999, 24_999, 31_999, 45_999], n),
    "price in won": lambda r, n: r.integers(10_000, 99_000, n) * 1000,
    "air pressure": lambda r, n: r.normal(101_325, 400, n).round(),
    "steady pressure": lambda r, n: r.normal(101_345, 2, n).round(),
    "frequency": lambda r, n: r.normal(32_768_000, 12, n).round(),
    "salary": lambda r, n: r.integers(30_000, 95_000, n),
    "population": lambda r, n: r.lognormal(14, 1.5, n).round(),
    "growing population": lambda r, n: (5_100_000 * 1.0007 ** np.arange(n)).round(),
    "mass": lambda r, n: r.normal(2000, 9, n).round(),
    "few weights": lambda r, n: [f"{kg} kg" for kg in r.choice([5, 10, 20], n)],
    "whole lengths": lambda r, n: [f"{mm}mm" for mm in r.integers(20, 24, n)],
}
CATEGORIES = [
    ["1A", "1B", "2A"],
    ["1A", "2A", "3A"],
    ["1st", "2nd", "3rd"],
    ["4th", "5th", "6th", "3rd"],
    ["1er", "2e", "3e"],
    ["1호기", "2호기", "최종검사"],
    ["1号线", "2号线"],
    ["1", "2", "3A", "4"],
    ["101A", "102A", "101B"],
    ["<18", "18-64", ">64"],
    ["Line 1", "Line 2"],
    ["v1.2", "v1.3"],
    [True, False],
]


def read(cells, as_file=True, **options):
    r = np.random.default_rng(0)
    frame = pd.DataFrame({"width": r.normal(12, 1, len(cells)).round(2), "값": cells})
    file = Upload("table.csv", frame.to_csv(index=False).encode())
    return read_data(file if as_file else frame, **options)


@pytest.mark.parametrize("rows", [30, 60, 800])
@pytest.mark.parametrize("as_file", [True, False])
@pytest.mark.parametrize("kind", [*NO_MEASUREMENTS, *MEASUREMENTS])
def test_codes_and_dates_are_left_out_and_measurements_stay(kind, as_file, rows):
    cells = (NO_MEASUREMENTS | MEASUREMENTS)[kind](np.random.default_rng(1), rows)
    reading = read(cells, as_file)
    assert ("값" in reading.table.columns) == (kind in MEASUREMENTS)
    assert (len(reading.table), reading.gaps.any(), reading.categories) == (rows, False, {})


@pytest.mark.parametrize("names", CATEGORIES, ids=str)
@pytest.mark.parametrize("rows", [24, 1200])
def test_names_with_digits_are_categories(names, rows):
    cells = names * (rows // len(names))
    reading = read(cells)
    assert (reading.table.columns, len(reading.table)) == (("width",), rows)
    assert reading.categories["값"].tolist() == list(map(str, cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["USD 83.29", "USD 1,204.50", "USD -3.00"], [83.29, 1204.5, -3]),
        (["PLN 83,29", "PLN 1 204,50", "PLN 3,00"], [83.29, 1204.5, 3]),
        (["R$ 5,30", "R$ 1.204,50", "-R$ 3,00"], [5.3, 1204.5, -3]),
        (["PLN 83.3", "PLN 80", "PLN 3.25"], [83.3, 80, 3.25]),
        (["KRW 12000", "KRW 9500", "KRW 700"], [12000, 9500, 700]),
        (["Rs. 1,20,000.50", "Rs. 95.25", "Rs. 7"], [120000.5, 95.25, 7]),
        (["($5.25)", "$7.00", "$-1.50"], [-5.25, 7, -1.5]),
        (["<2.6", "3.1", "> 9.5", "≤0.5", "<=1"], [2.6, 3.1, 9.5, 0.5, 1]),
        (["<0,5", "3,1", "2,75"], [0.5, 3.1, 2.75]),
        (["<0.5 mg/L", "3.1 mg/L", "2 mg/L"], [0.5, 3.1, 2]),
        (["1:26.4", "59.5", "12:03.0"], [86.4, 59.5, 723]),
        (["2:41:07", "3:05:00", "0:59:59"], [9667, 11100, 3599]),
    ],
)
def test_amounts_limits_and_durations_are_numbers(cells, values):
    assert read(cells).values[:, 1].tolist() == values


def test_a_limit_is_remarked_on():
    assert "<2.6 as 2.6" in read(["3.1", "<2.6", "2.9"]).remarks[0]


@pytest.mark.parametrize(
    "layout",
    [
        *("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y %I:%M %p", "%d/%m/%y %H:%M", "%d-%b-%Y"),
        *("%B %d, %Y", "%Y년 %m월 %d일", "%Y-%m-%dT%H:%M:%S", "%d%m%Y", "%Y%m%d"),
    ],
)
def test_dates_sort_by_time_however_they_are_written(layout):
    order = np.random.default_rng(0).permutation(200)
    written = pd.date_range("2025-11-20", periods=200, freq="25h").strftime(layout)[order]
    reading = read(written)
    assert reading.dates["값"].argsort().argsort().tolist() == order.tolist()
    assert reading.context["값"].tolist() == written.tolist()


def kinds_in_trials(draw, rows):
    return {kind_of_code(draw(np.random.default_rng(seed), rows) * 1.0) for seed in range(40)}


@pytest.mark.parametrize("rows", [20, 60, 200, 2000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda r, n: np.sort(r.integers(10_000, 30_000, n)),
        lambda r, n: np.sort(r.integers(20_000, 23_000, n)),
        lambda r, n: np.sort(r.normal(101_325, 400, n).round()),
        lambda r, n: r.integers(2e7, 8e7, n),
        lambda r, n: r.normal(5e9, 8e8, n).round(),
    ],
)
def test_a_measurement_is_never_taken_for_a_code_without_a_doubt(draw, rows):
    assert kinds_in_trials(draw, rows) <= {None, UNCLEAR}


@pytest.mark.parametrize("rows", [20, 60, 200])
@pytest.mark.parametrize("start", [0, 100, 437])
def test_a_short_serial_with_gaps_is_no_measurement(start, rows):
    assert None not in kinds_in_trials(lambda r, n: serials(r, n, start, 4), rows)


def test_an_unclear_column_is_asked_about_if_it_changes_the_flags():
    prices = np.sort(np.random.default_rng(3).integers(20_000, 23_000, 30))
    frame = pd.DataFrame({"width": np.tile([11.5, 12, 12.5], 10), "Preis": prices})
    frame.loc[7, "width"] = 19
    audit = lofedu.audit(frame)
    assert (audit.flagged, audit.reading.id) == ([prices[7]], "Preis")
    assert "'Preis' could be a code" in str(audit)
    with pytest.raises(lofedu.InputError, match="'Preis' could be a code"):
        read_table(Upload("table.csv", frame.to_csv(index=False).encode()))
    new = pd.DataFrame({"width": [12.0, 12.0], "Preis": [21_500, 2_150]})
    with pytest.raises(lofedu.InputError, match=r"'Preis'.* flagged .*--columns 'width'"):
        lofedu.audit(new, against=frame)
    assert lofedu.audit(new, against=frame, columns=["width", "Preis"]).flagged == [1]
