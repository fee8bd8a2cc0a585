"""The six steps of one point as a document, as a teacher would write them on the board."""

from collections.abc import Hashable
from functools import cached_property

from lofedu.data.errors import InputError, some_of
from lofedu.lesson import arithmetic, overview, slips
from lofedu.lesson.notation import DECIMALS, FRACTIONS, suits_fractions
from lofedu.lesson.steps import Lesson, Step
from lofedu.lof.points import Point
from lofedu.render import html, latex, text
from lofedu.render.document import Block, Fold, Heading, Paragraph, Title

MOST_FOLDS = 30
TEXTBOOKS = (
    "Your textbook may treat ties differently. lofedu follows the paper, which keeps every tied "
    "point and divides by the true number of neighbors. A book that keeps them but divides by "
    "k = {k} gets LOF({A}) = {divided}. A book that keeps exactly k neighbors gets {kept}."
)
DEPENDING = "a value such as {low} or {high}, depending on which tied points it drops"


class Steps:
    """Shows itself in a terminal and a notebook. `text`, `html` and `latex` give the source."""

    def __init__(self, point: Point, fractions: bool | None = None, expand: object = None) -> None:
        in_fractions = suits_fractions(point) if fractions is None else fractions
        self._lesson = Lesson(point, FRACTIONS if in_fractions else DECIMALS)
        self._folds, self._unfold = self._choose_folds(expand), expand is True

    @cached_property
    def blocks(self) -> list[Block]:
        lesson = self._lesson
        neighbors, ratios = lesson.neighbors(), lesson.ratios()
        rd, reverse = lesson.rd(), lesson.reversed_rd()
        return [
            Title(f"LOF({lesson.A}), step by step"),
            Paragraph(self._facts()),
            *_section(neighbors, *arithmetic.distances(lesson, neighbors.table(), self._unfold)),
            *_section(lesson.k_distance()),
            *_section(rd, rd.table()),
            Paragraph(
                "The marked value wins each max. For comparison, here is the other direction."
            ),
            reverse.equation,
            reverse.table(),
            Paragraph(reverse.sentence),
            *_section(lesson.lrd()),
            *_section(ratios, ratios.table()),
            *(self._fold(label, is_open) for label, is_open in self._folds.items()),
            *_section(lesson.lof()),
            *map(Paragraph, _in_textbooks(lesson)),
        ]

    def text(self) -> str:
        return text.render(self.blocks)

    def html(self) -> str:
        return html.render(self.blocks)

    def latex(self, *, standalone: bool = False) -> str:
        """A part to paste into a document or, if `standalone`, a whole one."""
        return latex.standalone(self.blocks) if standalone else latex.render(self.blocks)

    __repr__, _repr_html_, _repr_latex_ = text, html, latex

    def _facts(self) -> str:
        trace = self._lesson.point.trace
        facts = [overview.settings(trace)]
        if trace.scored_against is not None:
            facts.append("The point is new, so only the traced rows can be its neighbors.")
        if self._lesson.notation is DECIMALS:
            facts.append("Numbers are rounded for display only.")
        return " ".join(facts)

    def _choose_folds(self, expand: object) -> dict[Hashable, bool]:
        """The neighbors whose own LRD is worked out, and whether each starts open."""
        if expand is False:
            return {}
        listed = [n.neighbor.label for n in self._lesson.listed]
        if expand is True:
            return dict.fromkeys(listed, True)
        folds = dict.fromkeys(listed[:MOST_FOLDS], False)
        if expand is None:
            return folds
        neighbors = [neighbor.label for neighbor in self._lesson.point.neighbors]
        is_several = isinstance(expand, list | tuple | set) and expand not in neighbors
        for label in expand if is_several else [expand]:  # type: ignore[attr-defined]
            if label not in neighbors:
                raise InputError(
                    f"{label!r} is no neighbor of {self._lesson.point.label!r}. "
                    f"Expand one of {some_of(neighbors)}."
                )
            folds[label] = True
        return folds

    def _fold(self, label: Hashable, is_open: bool) -> Fold:
        """Steps 1 to 4 in short, for a neighbor."""
        lesson = Lesson(self._lesson.point.trace.reference.point(label), self._lesson.notation)
        blocks: list[Block] = []
        for step in (lesson.neighbors(), lesson.k_distance()):
            blocks += [*map(Paragraph, step.notes), step.equation]
        rd = lesson.rd()
        blocks += [*map(Paragraph, rd.notes), rd.table(), lesson.lrd().equation]
        summary = f"Where LRD({lesson.A}) = {lesson.number(lesson.point.lrd)} comes from"
        return Fold(summary, blocks, is_open)


def _section(step: Step, *tables: Block) -> list[Block]:
    """The notes explain what follows them, but the verdict comes last."""
    opening: list[Block] = [Heading(step.heading), Paragraph(step.sentence)]
    notes = list(map(Paragraph, step.notes))
    if step.name == "lof":
        return [*opening, step.equation, *notes]
    return [*opening, *notes, step.equation, *tables]


def _in_textbooks(lesson: Lesson) -> list[str]:
    """What other conventions give, if a tie bears on this score. With a pile they give nothing."""
    point, score = lesson.point, lesson.notation.score
    known, rows = point.trace.reference, point.pairs.row
    has_tie = max(lesson.size, known.neighbor_count[rows].max()) > lesson.k
    if not has_tie or point.in_pile or known.in_pile[rows].any():
        return []
    answers = slips.wrong_answers(point, ["dropped_tie", "divided_by_k"])
    low, high = score(min(answers["dropped_tie"])), score(max(answers["dropped_tie"]))
    kept = low if low == high else DEPENDING.format(low=low, high=high)
    divided = score(answers["divided_by_k"][0])
    return [TEXTBOOKS.format(A=lesson.A, k=lesson.k, divided=divided, kept=kept)]
