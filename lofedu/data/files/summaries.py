"""Rows that are no observations: sums by their arithmetic, statistics and limits by their name."""

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.files.numerals import Texts

ROWS_AT_EACH_END = 12
SURE_WORDS = {
    *("total", "sum", "mean", "average", "avg", "median", "stdev", "stddev", "std dev"),
    *("standard deviation", "cpk", "ppk", "usl", "lsl", "grand total", "summe", "gesamt"),
    *("mittelwert", "합계", "평균", "표준편차", "tổng", "tổng cộng", "trung bình"),
}
# Max and Min are also people, so these count only beside another such row.
UNSURE_WORDS = {
    *("min", "max", "minimum", "maximum", "range", "count", "std", "sd", "cp"),
    *("nominal", "target", "tolerance", "upper limit", "lower limit", "최소", "최대"),
}
WORDS = SURE_WORDS | UNSURE_WORDS

COLUMNS_ADDED = 12
UNLIKELY = 1e-3  # the chance that an ordinary table has a row that looks this much like a sum
IS_A_SUM = "it is the sum of other rows"
IS_BESIDE_A_SUM = "it is a summary beside the sum of the rows"


def named_summaries(cells: Texts, rows: Ints) -> dict[int, str]:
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


@np.errstate(all="ignore")  # absurdly large cells overflow, and then are no sums
def sums(values: Floats) -> dict[int, str]:
    """The rows that add up the rows just above or just below them, each with the reason."""
    found: dict[int, str] = {}
    rows = np.arange(len(values))
    while len(rows) > 2:  # subtotals first, and then the totals of those
        for order in (rows, rows[::-1]):
            found |= {int(order[row]): why for row, why in Ledger(values[order]).sums().items()}
        if not np.isin(rows, list(found)).any():
            break
        rows = np.setdiff1d(rows, list(found))
    return found


class Ledger:
    """Running totals down a table, which give the sum of any run of rows at once."""

    def __init__(self, values: Floats) -> None:
        self.values = values  # NaN in the gaps
        self.amounts = np.nan_to_num(values)
        self.above = np.vstack([np.zeros(values.shape[1]), self.amounts.cumsum(axis=0)])
        self.finest_step, self.usual_step, self.usual_size = np.array([*map(_scale, values.T)]).T

    def sums(self) -> dict[int, str]:
        return self._total() | dict.fromkeys(self._subtotals(), IS_A_SUM)

    def _total(self) -> dict[int, str]:
        """The sum of the whole table. A few statistics, such as a mean, may come before it."""
        last = range(len(self.values))[2:][-ROWS_AT_EACH_END:]
        row, stop = np.array([(row, stop) for row in last for stop in last if stop <= row]).T
        is_mostly_summed, chance = self._compare(row, 0 * row, stop)
        is_last = stop == len(self.values) - 1
        is_total = np.where(
            is_last & (stop >= 8),
            chance < 0.05,
            (is_last | is_mostly_summed) & (chance < UNLIKELY / np.where(is_last, 1, len(row))),
        )
        if not is_total.any():
            return {}
        best = np.where(is_total, chance, np.inf).argmin()
        below = [at for at in last if at > row[best] and self._is_a_statistic(at, stop[best])]
        beside = [*range(stop[best], row[best]), *below]
        return dict.fromkeys(beside, IS_BESIDE_A_SUM) | {row[best]: IS_A_SUM}

    def _is_a_statistic(self, row: int, stop: int) -> bool:
        """Whether most of its cells are the mean, spread or extremes of the rows above `stop`."""
        body = np.ma.masked_invalid(self.values[:stop])
        statistics = [body.mean(0), body.std(0), body.std(0, ddof=1), body.min(0), body.max(0)]
        is_close = np.abs(np.ma.stack(statistics) - self.values[row]) <= self.finest_step
        return bool(2 * is_close.sum(axis=1).max() > np.isfinite(self.values[row]).sum())

    def _subtotals(self) -> list[int]:
        """Each column without negative numbers proposes where the run above a row would start."""
        found: list[int] = []
        for column in np.flatnonzero(self.amounts.min(axis=0) >= 0)[:3]:
            own, above = self.amounts[:, column], self.above[:, column]
            row = 2 + (own[2:] > 0.999 * (own[1:-1] + own[:-2])).nonzero()[0]
            start = np.searchsorted(above, above[row] - own[row] - own[row - 1] / 2 - 1e-9)
            start = np.minimum(start, row - 2)
            is_mostly_summed, chance = self._compare(row, start, row)
            is_sum = is_mostly_summed & (chance * (row - start) * len(row) < UNLIKELY)
            row, start = row[is_sum], start[is_sum]
            # A true group starts at the top or after another sum. Two rows add up by chance.
            if (np.isin(start, [0, *(row + 1)]) & (row - start > 2)).any():
                found += row.tolist()
        return found

    def _compare(self, row: Ints, start: Ints, stop: Ints) -> tuple[Bools, Floats]:
        """Whether most cells of a row are the sums from start to stop, and the chance of that."""
        cells, total = self.values[row], self.above[stop] - self.above[start]
        # A sheet adds its numbers before it rounds them for display.
        rounding = np.where(self.finest_step < 1, self.finest_step, 0) / 2
        slack = np.maximum(rounding * np.sqrt(stop - start)[:, None], 1e-9 * np.abs(total))
        slack = np.maximum(slack, 0.5 * ((cells % 1 == 0) & (rounding > 0) & (np.abs(total) > 100)))
        is_summed = (np.abs(cells - total) <= slack) & (total != 0)
        is_telling = is_summed & (np.abs(total) > 1.5 * self.usual_size)
        width = np.maximum(2 * slack, self.usual_step)
        chances = np.where(is_telling, width / np.maximum(np.abs(total), width), 1)
        return 2 * is_summed.sum(axis=1) > np.isfinite(cells).sum(axis=1), chances.prod(axis=1)


def _scale(column: Floats) -> tuple[float, float, float]:
    """The finest and the usual step between the values of a column, and their usual size."""
    values = column[np.isfinite(column)][:1000]
    steps = np.diff(np.unique(values))
    if not len(steps):
        return 1, 1, np.inf
    return steps.min(), np.median(steps), np.median(np.abs(values))
