"""A small document model, so that each explanation is written once for text, HTML and LaTeX.

Every string is plain text. The renderers `text`, `html` and `latex` escape it.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Title(NamedTuple):
    text: str


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Quotient(NamedTuple):
    top: str
    bottom: str

    @staticmethod
    def needs_brackets(part: str) -> bool:
        """When written on one line."""
        return "/" in part or " + " in part


class Equation(NamedTuple):
    """left = the first right side, with each further one on a line of its own."""

    left: str
    rights: Sequence[str | Quotient]


class Marked(NamedTuple):
    """A term that stands out, such as the winner of a max."""

    text: str


Cell = str | tuple[str | Marked, ...]


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    align: str  # "l" or "r" for each column


class Fold(NamedTuple):
    """Detail that HTML opens on a click. Text and LaTeX show it only if it is open."""

    summary: str
    blocks: Sequence["Block"]
    is_open: bool = False


Block = Title | Heading | Paragraph | Equation | Grid | Fold
