"""The worked LOF calculation for one point, as a teacher would write it on the board."""

from collections.abc import Hashable
from functools import cached_property

from lofedu.data.errors import InputError, some_of
from lofedu.lesson.steps import sections
from lofedu.lesson.steps.board import Board, suits_fractions
from lofedu.lof.points import Point
from lofedu.render import html, latex, text
from lofedu.render.document import Block, Fold

MOST_FOLDS = 30


class Steps:
    """Shows itself in a terminal and a notebook. `text`, `html` and `latex` give the source."""

    def __init__(self, point: Point, fractions: bool | None = None, expand: object = None) -> None:
        self._board = Board(point, suits_fractions(point) if fractions is None else fractions)
        self._folds = self._choose_folds(expand)

    @cached_property
    def blocks(self) -> list[Block]:
        board = self._board
        return [
            *sections.opening(board),
            *sections.neighborhood(board),
            *sections.reachability(board),
            *sections.density(board),
            *sections.ratios(board),
            *(self._fold(label, is_open) for label, is_open in self._folds.items()),
            *sections.factor(board),
        ]

    def text(self) -> str:
        return text.render(self.blocks)

    def html(self) -> str:
        return html.render(self.blocks)

    def latex(self, *, standalone: bool = False) -> str:
        """A part to paste into a document or, if `standalone`, a whole one."""
        return latex.standalone(self.blocks) if standalone else latex.render(self.blocks)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.html()

    def _repr_latex_(self) -> str:
        return self.latex()

    def _choose_folds(self, expand: object) -> dict[Hashable, bool]:
        """The neighbors whose own LRD is worked out, and whether each starts open."""
        if expand is False:
            return {}
        listed = [group.neighbor.label for group in self._board.groups]
        if expand is True:
            return dict.fromkeys(listed, True)
        folds = dict.fromkeys(listed[:MOST_FOLDS], False)
        if expand is None:
            return folds
        neighbors = [neighbor.label for neighbor in self._board.point.neighbors]
        is_several = isinstance(expand, list | tuple | set) and expand not in neighbors
        for label in expand if is_several else [expand]:  # type: ignore[attr-defined]
            if label not in neighbors:
                raise InputError(
                    f"{label!r} is no neighbor of {self._board.point.label!r}. "
                    f"Expand one of {some_of(neighbors)}."
                )
            folds[label] = True
        return folds

    def _fold(self, label: Hashable, is_open: bool) -> Fold:
        board = Board(self._board.point.trace.reference.point(label), self._board.fractions)
        summary = f"Where LRD({board.name}) = {board.number(board.point.lrd)} comes from"
        return Fold(summary, sections.own_density(board), is_open)
