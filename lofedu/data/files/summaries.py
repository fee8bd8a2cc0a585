"""Rows at the head or foot of a table that are no observations: totals, statistics, limits."""

from lofedu.data.arrays import Ints
from lofedu.data.files.numerals import Texts

ROWS_AT_EACH_END = 12
SURE_WORDS = {
    *("total", "totals", "grand total", "sum", "mean", "average", "avg", "median"),
    *("stdev", "stddev", "std dev", "standard deviation", "cpk", "ppk", "usl", "lsl"),
    *("summe", "gesamt", "mittelwert", "합계", "총계", "평균", "표준편차"),
    *("tổng", "tổng cộng", "trung bình"),
}
# Max and Min are also people, so these count only beside another such row.
UNSURE_WORDS = {
    *("min", "max", "minimum", "maximum", "range", "count", "std", "sd", "cp"),
    *("nominal", "target", "tolerance", "upper limit", "lower limit", "최소", "최대"),
}
WORDS = SURE_WORDS | UNSURE_WORDS


def summary_rows(cells: Texts, rows: Ints) -> dict[int, str]:
    """Positions among `rows`, each with the reason. A word that other rows use is a category."""
    ends = {*range(len(rows))[:ROWS_AT_EACH_END], *range(len(rows))[-ROWS_AT_EACH_END:]}
    marked = {
        row: cell
        for row in sorted(ends)
        for column, cell in enumerate(cells[rows[row]].tolist())
        if _plain(cell) in WORDS and (cells[rows, column] == cell).sum() == 1
    }
    return {
        row: f"{cell!r} marks it as a summary or a limit"
        for row, cell in marked.items()
        if _plain(cell) in SURE_WORDS or row - 1 in marked or row + 1 in marked
    }


def _plain(cell: str) -> str:
    return cell.casefold().replace(".", "").rstrip(": ")
