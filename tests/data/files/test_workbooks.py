"""What only a workbook can hold: several sheets, merged cells, durations and formulas."""

import io

import openpyxl
import pytest

from lofedu import InputError, audit
from lofedu.data.files import Upload, read_data

ROWS = [[f"P{n}", 12 + n * 7 % 11 / 4, 80.5 + n * 5 % 13] for n in range(20)]


def book_of(rows, layout=None):
    """`layout` is the number format of column B."""
    book = openpyxl.Workbook()
    for row in [["part", "a", "b"], *rows]:
        book.active.append(row)
    for cell in book.active["B"] if layout else ():
        cell.number_format = layout
    return book


def read(book):
    book.save(file := io.BytesIO())
    return read_data(Upload("book.xlsx", file.getvalue()))


def test_numbers_stored_as_text_win_over_a_short_summary():
    book = book_of([list(map(str, row)) for row in ROWS])
    summary = book.create_sheet("Summary", 0)
    for row in (["n", 20], ["mean", 13.2], ["lowest", 12], ["highest", 14.5]):
        summary.append(row)
    reading = read(book)
    assert reading.values.tolist() == [row[1:] for row in ROWS]
    assert reading.remarks == ["The short sheet 'Summary' was not read."]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    book = book_of(ROWS)
    book.active.merge_cells("B3:B5")
    assert read(book).values[:5, 0].tolist() == [12, 13.75, 13.75, 13.75, ROWS[4][1]]


@pytest.mark.parametrize("layout", ["mm:ss.0", "[h]:mm:ss", "h:mm:ss"])
def test_durations_are_seconds(layout):
    book = book_of([[name, a / 86_400, b] for name, a, b in ROWS], layout)
    assert read(book).values.tolist() == [row[1:] for row in ROWS]


def test_a_duration_too_large_is_refused_with_its_row():
    with pytest.raises(InputError, match=r"In row 22 .* duration"):
        read(book_of([*ROWS, ["P20", 1e12, 80]], "[h]:mm:ss"))


def test_formulas_without_values_get_a_hint():
    reading = read(book_of([[name, a, "=B2*2"] for name, a, _ in ROWS]))
    assert "formulas" in reading.remarks[0]
    assert "save it again" in " ".join(str(audit(reading)).split())
    assert read(book_of(ROWS)).remarks == []
    with pytest.raises(InputError, match=r"formulas .* save it again"):
        read(book_of([[name, "=1+1", "=B2*2"] for name, _, _ in ROWS]))
