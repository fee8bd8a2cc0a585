"""What the steps say where a tie or a pile occurs."""

from lofedu.lesson.steps.board import Board
from lofedu.render.document import Block, Equation, Paragraph
from lofedu.render.numbers import count


def tie(board: Board) -> str:
    """A sentence to append, or nothing."""
    k = board.point.trace.k
    if board.size == k:
        return ""
    return (
        f" That is more than k = {k} because of a tie at distance "
        f"{board.number(board.point.k_distance)}: every tied row counts, "
        f"and each mean divides by {board.size:,}."
    )


def pile(board: Board) -> list[Block]:
    a, point, m = board.name, board.point, board.size + 1
    gap = (
        "No row differs from them, so gap is taken as 1; any value gives the same scores."
        if point.trace.all_identical
        else "Here gap is the distance to the nearest different row."
    )
    numbers = f"{board.number(point.gap)} · √({point.trace.k} / {m:,})"
    return [
        Paragraph(
            f"With m = {m:,} identical rows, more than k, {board.subject} lies in a pile. Its "
            "k-dist would be 0 and its density infinite, so lofedu's own pile rule spreads the "
            f"copies over a disc of radius gap and takes the radius that holds k of them. {gap}"
        ),
        Equation(f"k-dist({a})", ["gap · √(k / m)", numbers, board.result(point.k_distance)]),
        Paragraph(f"N({a}) is the other {count(board.size, 'row')} of the pile."),
    ]


def neighboring_pile(board: Board) -> list[Block]:
    point, known = board.point, board.point.trace.reference
    if not point.trace.beside_pile[point.row]:
        return []
    rows = point.pairs.row
    label = known.labels[rows[known.in_pile[rows]][0]]
    return [
        Paragraph(
            f"The neighbor {label} lies in a pile of more than k identical rows. Its k-dist comes "
            "from lofedu's own pile rule, gap · √(k / m); with the paper's k-dist of 0, "
            f"LOF({board.name}) would be infinite."
        )
    ]
