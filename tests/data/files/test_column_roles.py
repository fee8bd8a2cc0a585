"""IDs, counters, dates and text never become measurements, in a file or in a frame."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from lofedu import InputError
from lofedu.data.files import read_data

ROWS = 30
random = np.random.default_rng(0)
MEASURED = {"width": random.normal(size=ROWS).round(2), "count": random.integers(0, 9, ROWS)}


@pytest.fixture(params=["file", "pandas", "polars"])
def read(request, tmp_path):
    def read(cells, **options):
        frame = pd.DataFrame(cells)
        if request.param == "file":
            frame.to_csv(tmp_path / "table.csv", index=False)
            return read_data(tmp_path / "table.csv", **options)
        if request.param == "polars":
            frame = pl.DataFrame({name: frame[name].tolist() for name in frame})
        return read_data(frame, **options)

    return read


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("anything", np.arange(ROWS)),
        ("anything", random.permutation(ROWS) + 500),
        ("anything", np.delete(np.arange(ROWS + 2), [4, 11])),
        ("PartID", random.integers(1, 10**6, ROWS)),
        ("batch", np.arange(ROWS) // 10),
        ("시료번호", random.integers(1, 10**6, ROWS)),
        ("ref", [f"{n:05}" for n in random.integers(1, 999, ROWS)]),
        ("made", pd.date_range("2026-03-01", periods=ROWS)),
        ("made", 20260301 + np.arange(ROWS) // 2),
        ("created_at", 1.77e9 + random.integers(0, 10**6, ROWS)),
        ("date", 46000 + np.arange(ROWS) // 3),
        ("time", np.arange(ROWS) / 4),
        ("S/N", random.integers(10**5, 10**6, ROWS)),
        ("Work Order", random.permutation(9000)[:ROWS]),
        ("Cavity #", np.arange(ROWS) % 4),
        ("Machine Number", np.arange(ROWS) % 3),
        ("Time", 141400 + np.arange(ROWS) // 2),
        ("Measured", 20260101000000 + np.arange(ROWS) * 100),
        ("Date of birth", 30000 + random.integers(0, 9000, ROWS)),
        ("passed", np.arange(ROWS) % 2 == 0),
        ("remark", ["fine", "worn", "fine"] * 10),
        ("retest", [1.5] + [np.nan] * (ROWS - 1)),
    ],
)
def test_what_is_no_measurement_is_left_out_and_listed(read, name, cells):
    reading = read({name: cells, **MEASURED})
    assert reading.table.columns == ("width", "count")
    assert list(reading.left_out) == [name]
    assert len(reading.table) == ROWS


@pytest.mark.parametrize("name", ["cycle time", "boiling point", "uric acid", "lot size", "paid"])
def test_measurements_with_suspicious_names_stay(read, name):
    assert read({name: random.permutation(900)[:ROWS], **MEASURED}).left_out == {}


@pytest.mark.parametrize(
    "name", ["Height from datum", "Datum offset", "Sales to date", "Defects per lot", "ID (um)"]
)
def test_quantities_that_mention_a_date_or_a_code_stay(read, name):
    assert read({name: 25_000 + random.permutation(900)[:ROWS], **MEASURED}).left_out == {}


def test_a_short_column_that_counts_up_is_data(read):
    assert read({"x": range(1, 8)}).table.columns == ("x",)
    assert read({"a": range(1, 8), "b": [5, 1, 4, 4, 9, 2, 6]}).table.columns == ("a", "b")
    assert read({"no": range(1, 8), "b": [5, 1, 4, 4, 9, 2, 6]}).table.labels == tuple(range(1, 8))


def test_id_and_columns_override(read):
    columns = {"n": range(ROWS), "Length, mm": MEASURED["width"], "tag": np.arange(ROWS) * 7}
    reading = read(columns, id="TAG", columns=["N", "Length", " mm"])
    assert reading.table.columns == ("n", "Length, mm")
    assert reading.label("14") == 14
    with pytest.raises(InputError, match="No column is named 'height'"):
        read(columns, columns=["height"])


def test_repeated_and_missing_names_keep_their_rows(read):
    labels = read({"name": ["a", "a", "", "b"], "x": [1.5, 2, 4, 9]}, id="name").table.labels
    assert [label.split()[0] for label in labels] == ["a", "a", "unnamed", "b"]
    assert len(set(labels)) == 4


def test_a_frame_keeps_its_index_and_lists_unreadable_rows():
    cells = {"x": [1.234, "oops", 3.125, 4.375], "y": pd.array([1, 2, None, 4], "Int64")}
    kind = pd.Categorical([1, 5, 1, 5])
    reading = read_data(pd.DataFrame({**cells, "kind": kind}, index=list("abcd"))).complete()
    assert reading.table.values.tolist() == [[1.234, 1], [4.375, 4]]
    assert [row.label for row in reading.not_scored] == ["b", "c"]
    assert reading.left_out == {"kind": "categories"}
    with pytest.raises(InputError, match="Row b was not scored: column 'x' holds 'oops'"):
        reading.label("b")


def test_an_array_is_all_measurements():
    values = np.column_stack([np.arange(ROWS), MEASURED["width"]])
    values[3, 1] = np.nan
    reading = read_data(values).complete()
    assert (reading.table.values.shape, reading.not_scored[0].label) == ((ROWS - 1, 2), 3)


@pytest.mark.parametrize("power", [12, 15, 17, 23])
def test_a_huge_quantity_with_few_digits_is_no_code(read, power):
    atoms = [f"{size:.3f}E+{power}" for size in np.random.default_rng(0).normal(5, 0.4, ROWS)]
    assert read({"dopant": list(map(float, atoms)), **MEASURED}).left_out == {}
