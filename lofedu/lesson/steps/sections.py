"""The five steps. Each gives the formula, the same with numbers, and what the result means."""

from math import isclose

from lofedu.lesson import overview
from lofedu.lesson.steps import distances, notes
from lofedu.lesson.steps.board import Board
from lofedu.lof.points import Neighbor
from lofedu.render.document import Block, Cell, Equation, Heading, Paragraph, Quotient, Title
from lofedu.render.numbers import count, decimal
from lofedu.scores.verdict import band


def opening(board: Board) -> list[Block]:
    point = board.point
    facts = [overview.settings(point.trace)]
    if distances.is_by_hand(point.trace):
        facts.append(f"The point lies at {distances.position(point.coordinates)}.")
    if point.trace.scored_against is not None:
        facts.append("It is new: only the traced rows can be its neighbors.")
    if not board.fractions:
        facts.append("Numbers are rounded for display only.")
    return [Title(f"LOF({board.name}), step by step"), Paragraph(" ".join(facts))]


def neighborhood(board: Board) -> list[Block]:
    a, point = board.name, board.point
    rule = f"distance to the {_ordinal(point.trace.k)} other row"
    kth = point.neighbor_at(point.trace.k - 1)
    k_distance = Equation(
        f"k-dist({a})", [rule, f"dist({a}, {kth.label})", board.result(point.k_distance)]
    )
    members = Equation(f"N({a})", [f"every other row within k-dist({a})", f"{{{board.names()}}}"])
    meaning = Paragraph(
        f"A ball of radius {board.number(point.k_distance)} around {board.subject} "
        f"holds its {count(board.size, 'neighbor')}.{notes.tie(board)}"
    )
    working = notes.pile(board) if point.in_pile else [k_distance, members, meaning]
    return [Heading("1. Neighbors and k-distance"), distances.grid(board), *working]


def reachability(board: Board) -> list[Block]:
    a, own = board.name, board.point.k_distance

    def both_ways(n: Neighbor) -> tuple[Cell, ...]:
        return (
            board.maximum(n.k_distance, n.distance, n.rd),
            _winner(n.k_distance, n.distance, "its k-dist"),
            board.maximum(own, n.distance, n.rd_reverse),
            _winner(own, n.distance, f"k-dist({a})"),
        )

    used, unused = f"RD({a}, neighbor)", f"RD(neighbor, {a})"
    return [
        Heading("2. Reachability distance, in both directions"),
        Equation(used, [f"max(k-dist(neighbor), dist({a}, neighbor))"]),
        Equation(unused, [f"max(k-dist({a}), dist({a}, neighbor))"]),
        board.grid((used, "winner", unused, "winner"), "llll", both_ways),
        Paragraph(
            "The marked term wins each max. "
            f"Only {used} feeds LRD({a}): it tells how far each neighbor is, counting none as "
            f"nearer than that neighbor's own k-dist. {unused} is {board.number(own)} every time, "
            f"because all neighbors lie within k-dist({a}). Using it would always give "
            f"LRD({a}) = 1 / k-dist({a}), whatever the neighbors are like."
        ),
        *notes.neighboring_pile(board),
    ]


def density(board: Board) -> list[Block]:
    meaning = (
        f"The mean reach from {board.subject} to a neighbor is "
        f"{board.number(1 / board.point.lrd)}: the shorter that is, the denser the spot."
    )
    return [Heading("3. Local reachability density"), _lrd(board), Paragraph(meaning)]


def ratios(board: Board) -> list[Block]:
    a, own = board.name, board.divisor(board.point.lrd)

    def against_own(n: Neighbor) -> tuple[Cell, ...]:
        return board.number(n.lrd), f"{board.divisor(n.lrd)} / {own} = {board.number(n.ratio)}"

    return [
        Heading("4. Density ratios"),
        Equation("ratio", [Quotient("LRD(neighbor)", f"LRD({a})")]),
        board.grid(("LRD(neighbor)", "ratio"), "rl", against_own),
        Paragraph(
            f"A ratio above 1 means that the neighbor lies in a denser spot than {board.subject}. "
            "Each neighbor's LRD comes from steps 1 to 3 on its own neighborhood."
        ),
    ]


def factor(board: Board) -> list[Block]:
    a, subject, lof = board.name, board.subject, board.point.lof
    mean = Quotient(board.sum_of(lambda n: n.ratio), f"{board.size:,}")
    return [
        Heading("5. Local outlier factor"),
        Equation(f"LOF({a})", [f"mean of the ratios over N({a})", mean, board.result(lof)]),
        Paragraph(
            f"On average the neighbors' density is {decimal(lof, 3)} times that of {subject}, "
            f"so {subject} is {band(lof).meaning}."
        ),
    ]


def own_density(board: Board) -> list[Block]:
    """Steps 1 to 3 in short, for a neighbor."""
    a, point = board.name, board.point

    def reach(n: Neighbor) -> tuple[Cell, ...]:
        terms = board.number(n.k_distance), board.number(n.distance)
        return *terms, board.maximum(n.k_distance, n.distance, n.rd)

    facts = f"k-dist({a}) = {board.number(point.k_distance)} and N({a}) = {{{board.names()}}}."
    return [
        *(notes.pile(board) if point.in_pile else [Paragraph(facts + notes.tie(board))]),
        board.grid(("its k-dist", "distance", f"RD({a}, neighbor)"), "rrl", reach),
        _lrd(board),
    ]


def _lrd(board: Board) -> Equation:
    a, lrd = board.name, board.point.lrd
    formula = Quotient("1", f"mean of RD({a}, neighbor) over N({a})")
    numbers = Quotient("1", f"({board.sum_of(lambda n: n.rd)}) / {board.size:,}")
    mean = [] if board.number(lrd).startswith("1/") else [Quotient("1", board.number(1 / lrd))]
    return Equation(f"LRD({a})", [formula, numbers, *mean, board.result(lrd)])


def _winner(k_distance: float, distance: float, name: str) -> str:
    if isclose(k_distance, distance):
        return "equal"
    return name if k_distance > distance else "distance"


def _ordinal(k: int) -> str:
    ending = "th" if 10 < k % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(k % 10, "th")
    return "nearest" if k == 1 else f"{k}{ending} nearest"
