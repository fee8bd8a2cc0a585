"""One row of a Trace and its neighbors, as plain objects that are built on demand."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.lof.pairs import Pairs, pairs_of_rows

if TYPE_CHECKING:
    from lofedu.lesson.worked import Steps
    from lofedu.lof.traces import Trace


class Neighbor(NamedTuple):
    """A neighbor B, as seen from the point A."""

    label: Hashable
    row: int  # position of B in the traced data
    distance: float  # dist(A, B)
    k_distance: float  # k-dist(B)
    rd: float  # RD(A, B), which feeds LRD(A)
    rd_reverse: float  # RD(B, A), which does not
    lrd: float  # LRD(B)
    ratio: float  # LRD(B) / LRD(A)


@dataclass(frozen=True, repr=False)
class Point:
    trace: "Trace"
    row: int

    @property
    def label(self) -> Hashable:
        return self.trace.labels[self.row]

    @property
    def coordinates(self) -> Floats:
        coordinates: Floats = self.trace.data[self.row]
        return coordinates

    @property
    def k_distance(self) -> float:
        return float(self.trace.k_distance[self.row])

    @property
    def lrd(self) -> float:
        return float(self.trace.lrd[self.row])

    @property
    def lof(self) -> float:
        return float(self.trace.lof[self.row])

    @property
    def in_pile(self) -> bool:
        return bool(self.trace.in_pile[self.row])

    @property
    def gap(self) -> float:
        """The distance to the nearest different row."""
        return float(self.trace.gap[self.row])

    @cached_property
    def pairs(self) -> Pairs:
        """The same values as `neighbors`, as arrays: the cheap way to read a tall pile."""
        return pairs_of_rows(self.trace, np.array([self.row]))[1]

    @cached_property
    def neighbors(self) -> tuple[Neighbor, ...]:
        """N(A), nearest first."""
        return tuple(map(self.neighbor_at, range(len(self.pairs.row))))

    def neighbor_at(self, rank: int) -> Neighbor:
        """`neighbors[rank]`, without building the others."""
        values: list[Any] = [column.item(rank) for column in self.pairs]
        return Neighbor(self.trace.reference.labels[values[0]], *values)

    def steps(self, *, fractions: bool | None = None, expand: object = None) -> "Steps":
        """The worked calculation, as terminal text, notebook HTML or LaTeX.

        fractions: write 7/8 for 0.875. By default, where that keeps the numbers simple.
        expand:    neighbors whose own LRD is worked out too: a label, a list, or True for all.
                   In HTML the others open on a click; False leaves them out.
        """
        from lofedu.lesson.worked import Steps

        return Steps(self, fractions, expand)

    def __repr__(self) -> str:
        return (
            f"Point({self.label!r}, k_distance={self.k_distance:.4g}, "
            f"neighbors={self.trace.neighbor_count[self.row]}, "
            f"lrd={self.lrd:.4g}, lof={self.lof:.4g})"
        )
