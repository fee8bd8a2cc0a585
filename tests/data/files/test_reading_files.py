"""A file as people save it reads like a clean one, or the message says what to do."""

import datetime
import io
import sys

import numpy as np
import openpyxl
import pytest

from lofedu import InputError
from lofedu.data.files import read_table, sheets

CLEAN = "part,width,load\nA,1.5,1200.25\nB,-2.25,980\nC,3,1010.5\nD,0.125,1500\n"
VALUES = [[1.5, 1200.25], [-2.25, 980], [3, 1010.5], [0.125, 1500]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, saved_as="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode(saved_as) if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        GERMAN,
        GERMAN.replace("1200", "1.200").replace("1500", "1.500").replace("1010", "1\xa0010"),
        CLEAN.replace("1200.25", '"1,200.25"').replace("1500", '"1,500"'),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n") + ",,,\n,,,\n",
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("-2.25", "−2.25"),
        CLEAN.replace("-2.25", "(2.25)"),
        CLEAN.replace("980", "9.8E+02"),
        "sep=;\n" + GERMAN,
        "Incoming inspection, March\n\n" + CLEAN,
        "Lot,42\nOperator,night shift\n\n" + CLEAN,
        ",Values,\n" + CLEAN,
        "part,width,load\nA,1.5 mm,$1200.25\nB,-2.25 mm,$980\nC,3mm,$1010.5\nD,0.125 mm,$1500\n",
    ],
)
def test_ways_of_saving_give_the_same_table(read, content):
    reading = read(content)
    assert reading.table.values.tolist() == VALUES
    assert (reading.table.labels, reading.table.columns) == (tuple("ABCD"), ("width", "load"))
    assert reading.not_scored == []


@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        ("부품,길이,무게", "cp949"),
        ("부품,길이,무게", "utf-16"),
        ("부품,길이,무게", "utf-8-sig"),
        ("mẫu,độ dài,khối lượng", "utf-8"),
        ("tên,chiê\u0300u cao,cân nă\u0323ng", "cp1258"),
        ("pièce,durée,température", "cp1252"),
    ],
)
def test_names_survive_their_encoding_above_many_plain_rows(read, header, encoding):
    body = "".join(f"P{row},{row % 7}.5,{row % 11}.25\n" for row in range(3000))
    expected = header.replace("ê\u0300", "ề").replace("ă\u0323", "ặ").split(",")
    reading = read(f"{header}\n{body}", encoding)
    assert [reading.id, *reading.table.columns] == expected


def test_a_named_encoding_is_used_and_a_wrong_one_refused(read):
    content = CLEAN.replace("width", "Größe")
    assert read(content, "cp1252", encoding="cp1252").table.columns[0] == "Größe"
    with pytest.raises(InputError, match="cannot be read as utf-8"):
        read(content, "cp1252", encoding="utf-8")


def test_rows_without_names_are_numbered_as_in_a_spreadsheet(read):
    assert read("Title\n\nx,y\n1,2\n\n3,5\n4,4\n").table.labels == (4, 6, 7)
    headless = read("1.5,2\n3,5\n4,4\n")
    assert (headless.table.labels, headless.table.columns) == ((1, 2, 3), ("column A", "column B"))


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("0,1,2\n.5,.1,.2\n.3,.4,.9\n", ("0", "1", "2")),
        ("land,2019,2020\nA,5,7\nB,9,3\n", ("2019", "2020")),
        ('"a","b"\n"r1",1.5,2\n"r2",2.5,9\n', ("a", "b")),
        (",x\n0,1.5\n1,2.5\n2,7\n", ("x",)),
        (",x,y\nA,lost,lost\nB,1,2\nC,5,3\nD,4,4\n", ("x", "y")),
        ("Title\n1.5,2\n4,5\n3,1\n", ("column A", "column B")),
        ("x\n1,5\n2,5\n4\n", ("x",)),
        ("1,2,3\n4,5,6\n9,1,1\n", ("column A", "column B", "column C")),
        ("a,a\n1,2\n5,3\n", ("a (column A)", "a (column B)")),
    ],
)
def test_unusual_headers(read, content, columns):
    assert read(content).table.columns == columns


def test_header_row_overrides_the_guess(read):
    assert read("400,532,980\n1,2,3\n4,5,9\n", header_row=1).table.columns == ("400", "532", "980")


@pytest.mark.parametrize("content", ["a;b\n1,234;5\n2,345;7\n", "a;b\n1.234;5\n2.345;7\n"])
def test_an_unclear_mark_is_not_guessed(read, content):
    with pytest.raises(InputError, match=r"row 2, column 'a'.*--decimal"):
        read(content)
    assert {read(content, decimal=mark).table.values[0, 0] for mark in ".,"} == {1.234, 1234}


def test_a_stray_comma_does_not_make_thousands_of_a_column(read):
    reading = read("a\tb\n1.234\t1\n2.345\t5\n3,5\t2\n4.567\t9\n")
    assert reading.table.values[:, 0].tolist() == [1.234, 2.345, 4.567]
    assert [row.label for row in reading.not_scored] == [4]


@pytest.mark.parametrize("cell", ["", "n/a", "#DIV/0!", "about 3", "inf", "3_0", "3 kg", "1e999"])
@pytest.mark.parametrize("row", ["A,1.5", "C,3"])
def test_a_stray_cell_costs_its_row_and_not_the_column(read, cell, row):
    reading = read(CLEAN.replace(row, f"{row[0]},{cell}"))
    ((label, reason, _),) = reading.not_scored
    assert (label, reading.table.columns, len(reading.table)) == (row[0], ("width", "load"), 3)
    assert "'width'" in reason
    assert (cell or "empty") in reason


def test_totals_and_shifted_rows_are_listed_not_scored(read):
    reading = read(CLEAN + "E,1,5,900\nTotal,2.375,4690.75\n")
    assert reading.table.values.tolist() == VALUES
    assert [row.label for row in reading.not_scored] == ["E", "Total"]


def test_a_workbook_is_read_from_its_sheet_of_data(read):
    day = datetime.date(2026, 3, 2)
    rows = [[name, day, *values] for name, values in zip("ABCD", VALUES, strict=True)]
    data = [["Title"], [], ["part", "made", "width", "load"], *rows, ["E", day, "#DIV/0!", 1]]
    reading = read(workbook(notes=[["Read me"]], data=data))
    assert reading.table.values.tolist() == VALUES
    assert (reading.source.sheet, reading.source.header_row) == ("data", 3)
    assert reading.left_out["made"] == "dates or times"
    assert "#DIV/0!" in reading.not_scored[0].reason


def test_a_workbook_with_two_tables_asks_which(read):
    content = workbook(May=[["a"], [1], [5], [2]], June=[["b"], [1.234], [7.125], [3.375]])
    with pytest.raises(InputError, match="--sheet 'May'"):
        read(content)
    assert read(content, sheet="june").table.values.ravel().tolist() == [1.234, 7.125, 3.375]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    assert read_table("-").table.values.tolist() == VALUES


@pytest.mark.parametrize("names", ["ABC", "123"])
def test_a_matrix_is_read_whole(read, names):
    a, b, c = names
    reading = read(f",{a},{b},{c}\n{a},0,1,2\n{b},1,0,1\n{c},2,1,0\n", is_matrix=True)
    assert np.array_equal(reading.table.values, [[0, 1, 2], [1, 0, 1], [2, 1, 0]])
    assert "".join(map(str, reading.table.labels)) == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows below its header"),
        ("a,b\nx,y\nz,w\n", "No column holds measurements"),
        ('a,b\n1,2\n"3,4\n5,6\n', "Line 3 .* quotation mark"),
        ("a,b\n1,\n,2\n", "No row can be scored"),
        (b"PK\x03\x04 broken", "cannot be opened as a workbook"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "no text file"),
    ],
)
def test_unusable_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    path = tmp_path / "huge.csv"
    with pytest.raises(InputError, match="Cannot read"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(sheets.MAX_TEXT_BYTES + 1)
    with pytest.raises(InputError, match="limit of 500 MB"):
        read_table(path)


@pytest.mark.parametrize(
    ("content", "not_scored"),
    [
        (CLEAN + "\nAvg,1,1\nStd. Dev.,1,1\nMin,0,9\nMax,3,9\nRange,3,0\nCpk,1,1\n", 6),
        (CLEAN.replace("\nA", "\nNominal,1,1000\nUSL,4,1600\nA"), 2),
        ("Nominal,1,1000\nUSL,4,1600\nLSL,-3,900\n\n" + CLEAN, 0),
        (CLEAN.replace("D,", "Max,"), 0),
        (CLEAN.replace("width,load", "0.5,2"), 0),
        ("1,5 1200,25\n-2,25 980,0\n3,0 1010,5\n0,125 1500,0\n", 0),
    ],
)
def test_statistics_limits_and_numeric_headers_are_no_observations(read, content, not_scored):
    reading = read(content)
    assert (reading.table.values.tolist(), len(reading.not_scored)) == (VALUES, not_scored)


def test_a_bare_column_with_decimal_commas(read):
    assert read("12,25\n12,05\n11,9\n").table.values.tolist() == [[12.25], [12.05], [11.9]]


@pytest.mark.parametrize(
    "content",
    [
        "# " + CLEAN,
        "#" + CLEAN,
        "# " + CLEAN.replace(",", " "),
        "% " + CLEAN.replace(",", " "),
        "# " + CLEAN.replace(",", "\t"),
        "# part width load\n" + CLEAN.partition("\n")[2],
        "# Saved by the gauge in the second hall\n# " + CLEAN.replace(",", " "),
        "# Saved by gauge\n# " + CLEAN.replace(",", " "),
        "# Saved by the gauge in the second hall\n" + CLEAN.replace(",", " "),
        CLEAN.replace(",", " ", 2).replace(",", " \t"),
        CLEAN.replace(",", "\t").replace("B\t", "B\t\t").replace("3\t", "3   "),
    ],
)
def test_comment_marks_and_mixed_spacing(read, content):
    reading = read(content)
    assert reading.table.values.tolist() == VALUES
    assert (reading.id, *reading.table.columns) == ("part", "width", "load")


def spectra(header, label="S{},"):
    values = np.random.default_rng(0).normal(1, 0.2, (20, 4)).round(3)
    rows = [label.format(n) + ",".join(map(str, row)) for n, row in enumerate(values)]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "content",
    [
        spectra("Probe,400,410.5,420,455"),
        spectra("시료,4000.5,3998.2,3995.1,3990"),
        spectra(",0.5,1.0,1.5,2.0"),
        spectra("400.5,401.0,401.5,402.0", ""),
        spectra("400,532,633,980", ""),
        spectra("Probe,633,410.5,980,455"),
        spectra("400 nm,410 nm,420 nm,455 nm", ""),
        spectra("ward,8:00,9:00,10:00,11:00"),
        spectra("# 1.1,0.9,1.0,1.2", ""),
    ],
)
def test_a_header_of_numbers(read, content):
    reading = read(content)
    assert (reading.source.header_row, reading.table.values.shape) == (1, (20, 4))


def test_a_far_first_row_is_an_outlier_if_named_like_the_others_and_else_asked_about(read):
    assert len(read(spectra("S99,7.213,8.504,9.112,12.871")).table) == 21
    with pytest.raises(InputError, match=r"Row 1 .* --header-row 1"):
        read(spectra("7.213,8.504,9.112,12.871", ""))


@pytest.mark.parametrize("header", ["part,a,b,c,d\n", ""])
def test_words_in_the_first_row_do_not_make_it_the_header(read, header):
    reading = read(spectra(header + "S99,ND,ND,n.d.,<0.5"))
    assert reading.source.header_row == (1 if header else 0)
    assert [row.label for row in reading.not_scored] == ["S99"]


@pytest.mark.parametrize("header", ["part,T °C,d µm", "part,price €,cost £", "Teil,Größe,Maß"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_few_signs_are_not_taken_for_another_script(read, header, encoding):
    reading = read(CLEAN.replace("part,width,load", header), encoding)
    assert [reading.id, *reading.table.columns] == header.split(",")


@pytest.mark.parametrize(
    "content", ['[{"a": 1}, {"a": 2}]', '{\n "a": [1, 2]\n}', "[[1, 2], [3, 4]]"]
)
def test_json_is_named_as_such(read, content):
    with pytest.raises(InputError, match="holds JSON"):
        read(content)


def test_a_row_without_a_name_reads_well_in_a_message(read):
    with pytest.raises(InputError, match=r"In row unnamed \(row 2\), column 'b' is empty"):
        read("n,a,b\n,1,\nB,,2\n", id="n")


@pytest.mark.parametrize("above", ["# Units are millimeters\n", "# Gauge four\n\n"])
@pytest.mark.parametrize("separator", ", ")
def test_a_comment_with_as_many_words_as_columns_is_not_the_header(read, above, separator):
    reading = read(above + CLEAN.replace(",", separator))
    assert (reading.table.columns, reading.not_scored) == (("width", "load"), [])


def test_export_details_are_not_the_header_of_numbers_below_them(read):
    assert read(spectra("Operator,Kim\n\nProbe,400,410.5,420,455")).source.header_row == 3
