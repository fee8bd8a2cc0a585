"""What an audit gets from the reader: gaps, categories, context, and new rows like the old."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from lofedu import InputError
from lofedu.data.files import Upload, read_both, read_data, read_table

SALES = """city,year,month,day,sold,price,note
Waco,2010,1,2010-01-31,5,1.5,
Waco,2010,2,2010-02-28,ND,2.5,counted twice
Tyler,2010,1,2010-01-31,9,,
Tyler,2011,2,2011-02-28,7,4.5,
"""


def file(text, encoding="utf-8"):
    return Upload("table.csv", text.encode(encoding))


def batch(rows, seed, **columns):
    return pd.DataFrame({"width": np.random.default_rng(seed).normal(12, 1, rows), **columns})


def test_a_gap_keeps_its_row_and_its_reason():
    reading = read_data(file(SALES), id=["city", "year", "month"])
    assert reading.table.labels[:2] == ("Waco 2010 1", "Waco 2010 2")
    np.testing.assert_array_equal(reading.values, [[5, 1.5], [np.nan, 2.5], [9, np.nan], [7, 4.5]])
    assert reading.gaps_in(2) == {"price": "column 'price' is empty"}
    assert reading.categories["city"].tolist() == ["Waco", "Waco", "Tyler", "Tyler"]
    assert list(reading.context) == ["city", "year", "month", "day", "note"]
    complete = reading.complete()
    assert (complete.positions.tolist(), complete.gaps.any()) == ([0, 3], False)
    assert "'ND'" in complete.not_scored[0].reason
    assert complete.context["day"].tolist() == ["2010-01-31", "2011-02-28"]


def test_a_row_without_any_measurement_is_not_scored():
    (row,) = read_data(file("name,a,b\nA,1,2\nB,,\nC,5,3\n")).not_scored
    assert (row.label, row.reason) == ("B", "the columns 'a', 'b' are empty")


def test_several_id_columns_as_a_command_gives_them():
    assert read_data(file(SALES), id="City,year,month").id == "city,year,month"


def test_chosen_columns_may_be_text_in_an_audit_only():
    assert list(read_data(file(SALES), columns=["sold", "city"]).categories) == ["city"]
    assert read_data(file(SALES), columns=["sold"]).categories == {}
    with pytest.raises(InputError, match="'city' holds no numbers"):
        read_table(file(SALES), columns=["sold", "city"])


def test_narrow_floats_and_huge_whole_numbers_stay_exact():
    stamps = [1_700_000_000_000_000_001 + step for step in (0, 100, 210)]
    frame = pd.DataFrame({"a": np.float32([0.1, np.nan, 0.7]), "b": stamps})
    for data in (frame, file(frame.to_csv(index=False))):
        table = read_data(data).complete().table
        assert (table.values[:, 0].tolist(), table.exact[1].tolist()) == ([0.1, 0.7], stamps[::2])


def test_a_wide_sparse_matrix_passes():
    matrix = sparse.random(20, 30_000, 0.01, random_state=0)
    assert np.array_equal(read_data(matrix).values, matrix.toarray())


def test_new_rows_take_the_roles_of_the_reference():
    reference = batch(40, 0, load=np.arange(40) * 7 % 50, line=["1A", "2B"] * 20)
    new = batch(20, 1, LOAD=np.arange(20), line=["1A"] * 20, extra=1.5)
    reading, known = read_both(new, reference)
    assert reading.table.columns == known.table.columns == ("width", "load")
    assert list(reading.categories) == list(known.categories) == ["line"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("Pièce", 37 + np.arange(60), 97 + np.arange(20)),
        ("Chargé", np.arange(60) // 10, 6 + np.arange(20) // 10),
        ("year", [2024, 2025] * 30, [2026] * 20),
    ],
)
def test_a_number_that_runs_on_into_the_new_rows_is_left_out(name, old, new):
    for reading in read_both(batch(20, 1, **{name: new}), batch(60, 0, **{name: old})):
        assert reading.table.columns == ("width",)
        assert "keeps counting" in reading.left_out[name]


def test_a_shifted_measurement_stays_and_an_unclear_one_is_asked_about():
    r = np.random.default_rng(0)
    reading, _ = read_both(batch(9, 1, v=r.poisson(90, 9)), batch(60, 0, v=r.poisson(20, 60)))
    assert reading.table.columns == ("width", "v")
    old, new = (
        batch(60, 0, v=1000 + r.permutation(900)[:60]),
        batch(9, 1, v=2000 + r.permutation(9)),
    )
    with pytest.raises(InputError, match=r"column 'v'.*--columns 'width'"):
        read_both(new, old)
    assert read_both(new, old, columns=["width", "v"])[0].table.columns == ("width", "v")


def test_other_units_are_refused():
    with pytest.raises(InputError, match="'a' is in 'cm' in the new rows, but in 'mm'"):
        read_both(file("a\n1.5 cm\n2 cm\n"), file("a\n15.5 mm\n21 mm\n"))


@pytest.mark.parametrize(
    ("encoding", "header", "cells"),
    [
        ("cp1252", "part,T °C,d µm,price,site", "{0}.5,{0}.25,£{0}.50,Köln"),
        ("cp1252", "part,a,b,price,site", "{0}.5 °C,{0}.25µm,{0} €,Genève"),
        ("cp1251", "деталь,ширина,масса,цена,цех", "{0}.5 мм,{0}.25 кг,{0},литьё"),
        ("cp1250", "část,šířka,délka,cena,místo", "{0}.5,{0}.25,{0} zł,Łódź"),
        ("cp932", "部品,長さ,温度,価格,工場", "{0}.5,{0}.25℃,{0}円,東京"),
        ("gbk", "零件,长度,重量,价格,车间", "{0}.5,{0}.25克,{0}元,北京"),
        ("cp949", "부품,길이,무게,가격,설비", "{0}.5,{0}.25,{0}원,똠방"),
    ],
)
def test_a_wrong_guess_at_the_encoding_changes_no_number(encoding, header, cells):
    rows = [f"P{n},{cells.format(100 + n * 7 % 31)}{n % 2}" for n in range(30)]
    text = "\n".join([header, *rows])
    legacy, copy = file(text, encoding), file(text)
    assert read_data(copy).values.shape == (30, 3)
    assert np.array_equal(read_data(legacy).values, read_data(copy).values)
    for new, known in (read_both(legacy, copy), read_both(copy, legacy)):
        assert list(known.table.columns) == header.split(",")[1:4]
        assert np.array_equal(new.values, known.values)
        assert np.array_equal(*(one.categories[header.split(",")[4]] for one in (new, known)))


def test_huge_whole_numbers_stay_exact_beside_a_gap():
    stamps = [1_700_000_000_000_000_001, None, 1_700_000_000_000_000_042]
    given = {"a": [0.1, 0.4, 0.7], "b": stamps}
    for frame in (pd.DataFrame(given | {"b": pd.array(stamps, "Int64")}), pl.DataFrame(given)):
        assert read_data(frame).complete().table.exact[1].tolist() == stamps[::2]


def test_a_masked_cell_is_a_gap():
    reading = read_data(np.ma.masked_equal([[1, 2], [-999, 4], [5, 6]], -999))
    np.testing.assert_array_equal(reading.values, [[1, 2], [np.nan, 4], [5, 6]])
