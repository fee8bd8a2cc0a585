"""The table of distances that opens the steps, with the arithmetic where one can do it by hand."""

from lofedu.data.arrays import Floats
from lofedu.lesson.steps.board import Board
from lofedu.lof.points import Neighbor
from lofedu.lof.traces import Trace
from lofedu.render.document import Grid

MOST_COLUMNS = 3


def is_by_hand(trace: Trace) -> bool:
    return (
        trace.metric.name in ("euclidean", "manhattan", "chebyshev")
        and trace.scale is None
        and len(trace.columns) <= MOST_COLUMNS
        and all(len(_plain(value)) <= 8 for value in trace.data[:20].ravel())
    )


def position(coordinates: Floats) -> str:
    values = ", ".join(map(_plain, coordinates))
    return values if len(coordinates) == 1 else f"({values})"


def grid(board: Board) -> Grid:
    trace, heading = board.point.trace, f"dist({board.name}, neighbor)"
    if not is_by_hand(trace):
        return board.grid([heading], "r", lambda n: [board.number(n.distance)])

    def worked(n: Neighbor) -> tuple[str, str]:
        there = trace.reference.data[n.row]
        arithmetic = _arithmetic(trace.metric.name, board.point.coordinates, there)
        return position(there), f"{arithmetic} = {board.number(n.distance)}"

    return board.grid(["lies at", heading], "ll", worked)


def _arithmetic(metric: str, here: Floats, there: Floats) -> str:
    gaps = [
        f"{_plain(a)} {'+' if b < 0 else '−'} {_plain(abs(b))}"
        for a, b in zip(here, there, strict=True)
    ]
    if metric == "manhattan" or len(gaps) == 1:
        return " + ".join(f"|{gap}|" for gap in gaps)
    if metric == "chebyshev":
        return f"max({', '.join(f'|{gap}|' for gap in gaps)})"
    return f"√({' + '.join(f'({gap})²' for gap in gaps)})"


def _plain(value: float) -> str:
    return f"{value + 0.0:.15g}".replace("-", "−")
