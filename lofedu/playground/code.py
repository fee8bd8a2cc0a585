"""A Playground as the Python code that opens it again."""

from collections.abc import Hashable

from lofedu.playground.board import Board
from lofedu.playground.view import View


def as_code(board: Board, view: View) -> str:
    rows = zip(board.table.labels, board.points.tolist(), strict=True)
    points = "".join(f"    {_literal(label)!r}: ({x!r}, {y!r}),\n" for label, (x, y) in rows)
    arguments = {
        "k": board.trace.k,
        "metric": board.metric,
        "scale": board.scale,
        "cutoff": board.cutoff and float(board.cutoff),
        "contamination": board.contamination and float(board.contamination),
        "selected": _literal(view.selected),
        "step": view.step,
    }
    given = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
    return f"import lofedu\n\npoints = {{\n{points}}}\nlofedu.Playground(points, {given})\n"


def _literal(label: Hashable) -> int | str | None:
    """A label that cannot be typed as it is, such as a date, becomes text."""
    return label if label is None or type(label) is int else str(label)
