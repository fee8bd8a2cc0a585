"""How one point's neighbors and numbers are written down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from numbers import Number
from typing import NamedTuple

import numpy as np

from lofedu.lof.points import Neighbor, Point
from lofedu.render.document import Cell, Grid, Marked
from lofedu.render.numbers import as_fraction, decimal, fraction

LISTED_SINGLY = 12  # in a larger neighborhood, identical rows share a line
MOST_LINES = 100
MOST_TERMS = 8


class Group(NamedTuple):
    """A neighbor and the rows identical to it."""

    neighbor: Neighbor
    rows: int

    @property
    def name(self) -> str:
        return str(self.neighbor.label) + (f" (× {self.rows:,})" if self.rows > 1 else "")


def suits_fractions(point: Point) -> bool:
    """Whole distances and simple densities are what a pen-and-paper exercise gives."""
    pairs = point.pairs
    if not all((lengths % 1 == 0).all() for lengths in (pairs.distance, pairs.k_distance)):
        return False
    fractions = map(as_fraction, (*np.unique(pairs.lrd).tolist(), point.lrd))
    return all(exact is not None and exact.denominator <= 1000 for exact in fractions)


@dataclass(frozen=True)
class Board:
    point: Point
    fractions: bool

    @property
    def name(self) -> str:
        return str(self.point.label)

    @property
    def subject(self) -> str:
        """The name as a sentence needs it: "row 4", where a bare 4 would read as a value."""
        is_number = isinstance(self.point.label, Number) or self.name.isdigit()
        return f"row {self.name}" if is_number else self.name

    @property
    def size(self) -> int:
        return len(self.point.pairs.row)

    @cached_property
    def groups(self) -> list[Group]:
        """The lines of each table, nearest first."""
        rows = self.point.pairs.row
        sites = (
            rows if self.size <= LISTED_SINGLY else self.point.trace.reference.sites.of_row[rows]
        )
        _, firsts, copies = np.unique(sites, return_index=True, return_counts=True)
        lines = sorted(zip(firsts.tolist(), copies.tolist(), strict=True))[:MOST_LINES]
        return [Group(self.point.neighbor_at(first), rows) for first, rows in lines]

    @property
    def unlisted(self) -> int:
        return self.size - sum(group.rows for group in self.groups)

    def number(self, value: float) -> str:
        return fraction(value) if self.fractions else decimal(value)

    def result(self, value: float) -> str:
        """A fraction comes with its decimal: 4/3 ≈ 1.333."""
        if self.number(value) == decimal(value):
            return decimal(value)
        sign = "=" if isclose(float(decimal(value)), value) else "≈"
        return f"{self.number(value)} {sign} {decimal(value)}"

    def divisor(self, value: float) -> str:
        """A number that can stand beside a slash."""
        return f"({self.number(value)})" if "/" in self.number(value) else self.number(value)

    def maximum(self, k_distance: float, distance: float, rd: float) -> Cell:
        """max(2, 3) = 3, with the winner marked."""
        first, second = (
            Marked(self.number(term)) if isclose(term, rd) else self.number(term)
            for term in (k_distance, distance)
        )
        return ("max(", first, ", ", second, f") = {self.number(rd)}")

    def sum_of(self, value: Callable[[Neighbor], float]) -> str:
        terms = [
            (f"{rows:,} × " if rows > 1 else "") + self.number(value(neighbor))
            for neighbor, rows in self.groups
        ]
        if len(terms) > MOST_TERMS:
            terms = [*terms[:4], "…", *([] if self.unlisted else terms[-1:])]
        return " + ".join(terms)

    def names(self) -> str:
        names = [group.name for group in self.groups]
        return ", ".join(names if len(names) <= MOST_TERMS else [*names[:4], "…"])

    def grid(
        self, header: Sequence[str], align: str, cells: Callable[[Neighbor], Sequence[Cell]]
    ) -> Grid:
        """A table with one line for each neighbor."""
        lines: list[Sequence[Cell]] = [(g.name, *cells(g.neighbor)) for g in self.groups]
        if self.unlisted:
            lines.append((f"… {self.unlisted:,} more", *[""] * len(header)))
        return Grid(("neighbor", *header), lines, "l" + align)
