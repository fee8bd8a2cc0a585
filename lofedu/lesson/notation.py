"""How a view writes a point's numbers and names, and which neighbors it lists."""

from collections.abc import Callable, Hashable
from math import isclose
from numbers import Real
from typing import NamedTuple

import numpy as np

from lofedu.lof.points import Neighbor, Point
from lofedu.render import numbers

LISTED_SINGLY = 12  # in a larger neighborhood, identical rows share a line


def name_of(label: Hashable) -> str:
    """A number gets a sign, or it would read as one of the values."""
    return f"#{label}" if isinstance(label, Real) or str(label).isdigit() else str(label)


def exact_score(lof: float) -> str:
    return numbers.score(lof, decimals=3)


class Notation(NamedTuple):
    number: Callable[[float], str] = numbers.decimal
    score: Callable[[float], str] = exact_score
    name: Callable[[Hashable], str] = name_of
    most_lines: int = 100  # in a table
    most_terms: int = 8  # in a sum or a set

    def own_name(self, point: Point) -> str:
        """A new point may have the label of a known row, such as 0, and must be told from it."""
        known = point.trace.scored_against
        is_taken = known is not None and point.label in known.labels
        return "new " * is_taken + self.name(point.label)

    def result(self, value: float, *, is_score: bool = False) -> str:
        """A fraction comes with its decimal: 4/3 ≈ 1.333."""
        written = self.number(value)
        rounded = self.score(value) if is_score else numbers.decimal(value)
        if written.isdigit() and isclose(int(written), value):
            return written
        if "/" not in written:
            return rounded if is_score else written
        return f"{written} {'=' if isclose(float(rounded), value) else '≈'} {rounded}"


DECIMALS = Notation()
FRACTIONS = Notation(numbers.fraction)


def suits_fractions(point: Point) -> bool:
    """Whole distances and simple densities are what a pen-and-paper exercise gives."""
    pairs = point.pairs
    if not all((lengths % 1 == 0).all() for lengths in (pairs.distance, pairs.k_distance)):
        return False
    fractions = map(numbers.as_fraction, (*np.unique(pairs.lrd).tolist(), point.lrd))
    return all(exact is not None and exact.denominator <= 1000 for exact in fractions)


class Listed(NamedTuple):
    """A neighbor, and the rows identical to it."""

    neighbor: Neighbor
    rows: int
    name: str


def listed_neighbors(point: Point, notation: Notation) -> list[Listed]:
    """The lines of each table, nearest first."""
    pairs = point.pairs
    ranks, rows = np.arange(len(pairs.row)), np.ones(len(pairs.row), dtype=int)
    if len(ranks) > LISTED_SINGLY and not np.diff(pairs.distance).all():
        first_copy = point.trace.reference.first_copy[pairs.row]
        _, ranks, rows = np.unique(first_copy, return_index=True, return_counts=True)
    lines = []
    for at in ranks.argsort()[: notation.most_lines]:
        neighbor, copies = point.neighbor_at(ranks[at]), int(rows[at]) - 1
        others = f" and {copies:,} {'copy' if copies == 1 else 'copies'}" if copies else ""
        lines.append(Listed(neighbor, copies + 1, notation.name(neighbor.label) + others))
    return lines
