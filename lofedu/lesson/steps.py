"""The six steps for one point A, as data. Every view lays out these, and adds no step of its own.

A neighbor is called n, because a point may well be named B.
"""

from collections.abc import Callable, Sequence
from math import isclose
from typing import NamedTuple

from lofedu.data.errors import InputError, some_of
from lofedu.lesson.notation import DECIMALS, Listed, Notation, listed_neighbors
from lofedu.lof.points import Point
from lofedu.render.document import Cell, Equation, Grid, Marked, Quotient
from lofedu.scores.verdict import band


class Topic(NamedTuple):
    """What a step is about, whichever point it is for. {A} and {k} are blanks."""

    short: str  # for a tab
    title: str
    sentence: str
    left: str
    rule: str

    def words(self, A: str, k: int) -> str:
        return self.sentence.format(A=A, k=k)

    def formula(self, A: str, *working: str | Quotient) -> Equation:
        return Equation(self.left.format(A=A), [self.rule.format(A=A), *working])


TOPICS = {
    "neighbors": Topic(
        "Neighbors",
        "Neighbors",
        "LOF compares {A} only with the k = {k} other points that are nearest to it. "
        "If more points tie for the last place, they are all neighbors.",
        "N({A})",
        "the k nearest other points, with ties",
    ),
    "k_distance": Topic(
        "k-dist",
        "k-distance",
        "Grow a ball around {A} until it holds its neighbors. A point exactly on the edge counts. "
        "The radius is the k-distance: small in a crowd, and large in the open.",
        "k-dist({A})",
        "distance to the k-th nearest other point",
    ),
    "rd": Topic(
        "RD",
        "Reachability distances",
        "Each neighbor n has a ball of its own, with the radius k-dist(n). "
        "If {A} lies inside that ball, it counts as standing on the edge.",
        "RD({A}, n)",
        "max(k-dist(n), dist({A}, n))",
    ),
    "lrd": Topic(
        "LRD",
        "Local reachability density",
        "Take the mean of the RDs over all neighbors. "
        "The farther {A} must reach on average, the lower its density is.",
        "LRD({A})",
        "1 / mean of RD({A}, n)",
    ),
    "ratios": Topic(
        "Ratios",
        "Density ratios",
        "Each neighbor n has an LRD of its own, from steps 1 to 4. "
        "A ratio above 1 means that n lies in a denser spot than {A}.",
        "ratio",
        "LRD(n) / LRD({A})",
    ),
    "lof": Topic(
        "LOF",
        "Local outlier factor",
        "The score tells how many times denser the neighbors are than {A}, on average.",
        "LOF({A})",
        "mean of the ratios over N({A})",
    ),
}
REVERSED_TOPICS = {
    "rd": Topic(
        "RD",
        "The other direction",
        "Every neighbor n lies in the ball of {A}, so each gets the same value, k-dist({A}). "
        "LRD({A}) does not use this direction.",
        "RD(n, {A})",
        "max(k-dist({A}), dist({A}, n))",
    ),
    "lrd": Topic(
        "LRD",
        "What the wrong direction does",
        "The density collapses to 1 / k-dist({A}), whatever the neighbors are like.",
        "wrong LRD",
        "1 / mean of RD(n, {A})",
    ),
}

TIE = (
    "There is a tie at distance {distance}, so {A} has {size:,} neighbors and not {k}. "
    "Each mean divides by {size:,}."
)
COPIES = "Rows that are identical share one line of the table, and each of them counts."
PILE = (
    "{A} is one of m = {m:,} identical rows, which is more than k. Such a group is called a pile. "
    "Its k-distance would be 0 and its density infinite, so lofedu uses a rule of its own. "
    "The gap is the distance from the pile to the nearest different row. Picture the m rows spread "
    "evenly over a disc with that radius: k of them then lie within gap · √(k / m)."
)
NO_GAP = "Here no row is different, so the gap is taken as 1. Any value gives the same scores."
BESIDE_PILE = (
    "The neighbor {n} is one of m = {m:,} identical rows, which is more than k. Such a group is "
    "called a pile. Its k-distance would be 0, and LOF({A}) would be infinite. So lofedu takes the "
    "gap, the distance from the pile to the nearest different row, and uses a rule of its own: "
    "k-dist({n}) = gap · √(k / m) = {numbers} = {k_distance}."
)
RIGHT_LRD = "The right LRD({A}) is {lrd}, and the scores use that."
SAME_LRD = "Here both directions happen to give the same LRD. Try another point."
VERDICT = "LOF({A}) is {lof}, so this point is {meaning}."


class Line(NamedTuple):
    """One neighbor in a step's table."""

    row: int
    rows: int  # with the rows identical to it
    cells: list[str]  # its name, then a number for each further column
    value: float  # of the last cell, for a bar
    winners: tuple[int, ...] = ()  # the cells that a max chose: both, if they are equal
    arithmetic: str = ""  # what gives the last cell


class Ball(NamedTuple):
    """All places within `radius` of a row."""

    kind: str  # "own" (k-dist of A), "mean" (1 / LRD of A) or "theirs" (around a neighbor)
    row: int
    radius: float
    text: str = ""


class Segment(NamedTuple):
    """The way between A and the neighbor in `row`, `stretch` times as long as their distance."""

    kind: str  # "spoke", "radius" or "reach"
    row: int
    text: str
    stretch: float = 1
    from_neighbor: bool = False  # it starts there, so that it runs on past A


class Step(NamedTuple):
    name: str  # a key of TOPICS
    title: str
    sentence: str
    equation: Equation  # the rule, then the point's numbers, then the result
    header: list[str]
    lines: list[Line]
    unlisted: int  # neighbors beyond the lines
    balls: Sequence[Ball] = ()
    segments: Sequence[Segment] = ()
    notes: Sequence[str] = ()  # on ties and piles, and the verdict
    mean: float | None = None  # of the lines' values, where the step takes it
    is_wrong: bool = False

    @property
    def heading(self) -> str:
        return heading(self.name, self.title)

    def table(self) -> Grid:
        rows: list[list[Cell]] = [
            [Marked(cell) if at in line.winners else cell for at, cell in enumerate(line.cells)]
            for line in self.lines
        ]
        for row, line in zip(rows, self.lines, strict=True):
            row[-1] = " = ".join(filter(None, [line.arithmetic, line.cells[-1]]))
        if self.unlisted:
            rows.append([f"… {self.unlisted:,} more", *[""] * (len(self.header) - 1)])
        return Grid(self.header, rows, "l" + "r" * (len(self.header) - 1))


def heading(name: str, title: str = "") -> str:
    return f"{list(TOPICS).index(name) + 1}. {title or TOPICS[name].title}"


class Lesson:
    """The steps of one point. Each is built when it is asked for."""

    def __init__(self, point: Point, notation: Notation = DECIMALS) -> None:
        self.point, self.notation, self.number = point, notation, notation.number
        self.A, self.k, self.size = notation.own_name(point), point.trace.k, len(point.pairs.row)
        self.listed = listed_neighbors(point, notation)
        self.unlisted = self.size - sum(n.rows for n in self.listed)

    def step(self, name: str, *, reverse: bool = False) -> Step:
        """With `reverse`, the steps "rd" and "lrd" show the wrong direction of RD."""
        if name not in list(TOPICS):
            raise InputError(f"Unknown step {name!r}. Use one of {some_of(list(TOPICS))}.")
        build: Callable[[], Step] = getattr(
            self, f"reversed_{name}" if reverse and name in REVERSED_TOPICS else name
        )
        return build()

    def neighbors(self) -> Step:
        lines = [self._line(n, n.neighbor.distance) for n in self.listed]
        members = "{" + ", ".join(self._abridged([n.name for n in self.listed])) + "}"
        notes = [COPIES] if any(n.rows > 1 for n in self.listed) else []
        if self.size > self.k:
            edge = self.number(self.point.pairs.distance[-1])
            notes.append(TIE.format(A=self.A, k=self.k, size=self.size, distance=edge))
        return self._step("neighbors", [members], [f"dist({self.A}, n)"], lines)._replace(
            segments=[Segment("spoke", line.row, line.cells[-1]) for line in lines], notes=notes
        )

    def k_distance(self) -> Step:
        a, result = self.point, self.notation.result(self.point.k_distance)
        edge = a.neighbor_at(-1) if self.unlisted else self.listed[-1].neighbor
        working = f"dist({self.A}, {self.notation.name(edge.label)})"
        lines = [self._line(n, n.neighbor.distance) for n in self.listed]
        step = self._step("k_distance", [working, result], [f"dist({self.A}, n)"], lines)._replace(
            balls=[Ball("own", a.row, a.k_distance)],
            segments=[Segment("radius", edge.row, f"k-dist {self.number(a.k_distance)}")],
        )
        if not a.in_pile:
            return step
        return step._replace(
            equation=Equation(step.equation.left, ["gap · √(k / m)", self._pile_rule(a), result]),
            notes=[PILE.format(A=self.A, m=self.size + 1), *[NO_GAP] * a.trace.all_identical],
        )

    def rd(self) -> Step:
        lines = [self._max(n, n.neighbor.k_distance, n.neighbor.rd) for n in self.listed]
        header = ["k-dist(n)", f"dist({self.A}, n)", f"RD({self.A}, n)"]
        return self._step("rd", [], header, lines)._replace(
            balls=[Ball("theirs", b.row, b.k_distance) for b, _, _ in self.listed],
            segments=self._reaches(lines, from_neighbor=True),
            notes=self._beside_pile(),
        )

    def reversed_rd(self) -> Step:
        a = self.point
        lines = [self._max(n, a.k_distance, n.neighbor.rd_reverse) for n in self.listed]
        header = [f"k-dist({self.A})", f"dist({self.A}, n)", f"RD(n, {self.A})"]
        return self._step("rd", [], header, lines, is_wrong=True)._replace(
            balls=[Ball("own", a.row, a.k_distance)],
            segments=self._reaches(lines, from_neighbor=False),
        )

    def lrd(self) -> Step:
        return self._density(self.rd(), self.point.lrd)

    def reversed_lrd(self) -> Step:
        right, wrong = self.point.lrd, 1 / self.point.k_distance
        note = SAME_LRD if isclose(right, wrong) else RIGHT_LRD
        step = self._density(self.reversed_rd(), wrong)
        return step._replace(notes=[note.format(A=self.A, lrd=self.number(right))])

    def ratios(self) -> Step:
        a, own = self.point, self.number(self.point.lrd)
        lines = [self._line(n, n.neighbor.lrd, n.neighbor.ratio) for n in self.listed]
        lines = [line._replace(arithmetic=str(Quotient(line.cells[1], own))) for line in lines]
        theirs = [Ball("theirs", b.row, 1 / b.lrd) for b, _, _ in self.listed]
        return self._step("ratios", [Quotient("LRD(n)", own)], ["LRD(n)", "ratio"], lines)._replace(
            balls=[Ball("mean", a.row, 1 / a.lrd, f"LRD({self.A}) {own}"), *theirs],
            segments=[Segment("spoke", line.row, f"×{line.cells[-1]}") for line in lines],
        )

    def lof(self) -> Step:
        lof, ratios = self.point.lof, self.ratios()
        working = self._mean(ratios.lines), self.notation.result(lof, is_score=True)
        verdict = VERDICT.format(A=self.A, lof=self.notation.score(lof), meaning=band(lof).meaning)
        step = self._step("lof", working, ratios.header[1:], ratios.lines)
        return step._replace(segments=ratios.segments, notes=[verdict], mean=lof)

    def _step(
        self,
        name: str,
        working: Sequence[str | Quotient],
        header: list[str],
        lines: list[Line],
        is_wrong: bool = False,
    ) -> Step:
        topic = (REVERSED_TOPICS if is_wrong else TOPICS)[name]
        words = topic.title, topic.words(self.A, self.k), topic.formula(self.A, *working)
        return Step(name, *words, ["neighbor n", *header], lines, self.unlisted, is_wrong=is_wrong)

    def _density(self, rd: Step, lrd: float) -> Step:
        """The RD step, carried on to the mean and its inverse."""
        mean = self.number(1 / lrd)
        working: list[str | Quotient] = [Quotient("1", str(self._mean(rd.lines)))]
        if not self.number(lrd).startswith("1/"):
            working.append(Quotient("1", mean))
        working.append(self.notation.result(lrd))
        return self._step("lrd", working, rd.header[1:], rd.lines, rd.is_wrong)._replace(
            balls=[Ball("mean", self.point.row, 1 / lrd, f"mean RD {mean}")],
            segments=rd.segments,
            mean=1 / lrd,
        )

    def _line(self, n: Listed, *values: float) -> Line:
        return Line(n.neighbor.row, n.rows, [n.name, *map(self.number, values)], values[-1])

    def _max(self, n: Listed, k_distance: float, rd: float) -> Line:
        terms = k_distance, n.neighbor.distance
        line = self._line(n, *terms, rd)
        winners = tuple(at for at, term in enumerate(terms, 1) if isclose(term, rd))
        return line._replace(winners=winners, arithmetic=f"max({line.cells[1]}, {line.cells[2]})")

    def _reaches(self, lines: list[Line], from_neighbor: bool) -> list[Segment]:
        distances = (n.neighbor.distance for n in self.listed)
        return [
            Segment("reach", line.row, line.cells[-1], line.value / d if d else 1, from_neighbor)
            for line, d in zip(lines, distances, strict=True)
        ]

    def _mean(self, lines: list[Line]) -> Quotient:
        terms = [(f"{line.rows:,} × " if line.rows > 1 else "") + line.cells[-1] for line in lines]
        return Quotient(" + ".join(self._abridged(terms)), f"{self.size:,}")

    def _abridged(self, terms: list[str]) -> list[str]:
        most = self.notation.most_terms
        return terms if len(terms) <= most and not self.unlisted else [*terms[: most - 1], "…"]

    def _pile_rule(self, pile: Point) -> str:
        m = pile.trace.neighbor_count[pile.row] + 1
        return f"{self.number(pile.gap)} · √({self.k} / {m:,})"

    def _beside_pile(self) -> list[str]:
        known, rows = self.point.trace.reference, self.point.pairs.row
        piled = rows[known.in_pile[rows]]
        if self.point.in_pile or not len(piled):
            return []
        pile = Point(known, int(piled[0]))
        note = BESIDE_PILE.format(
            A=self.A,
            n=self.notation.name(pile.label),
            m=known.neighbor_count[pile.row] + 1,
            numbers=self._pile_rule(pile),
            k_distance=self.number(pile.k_distance),
        )
        return [note]
