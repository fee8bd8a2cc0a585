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

    def __str__(self) -> str:
        return " / ".join(f"({part})" if self.needs_brackets(part) else part for part in self)

    @staticmethod
    def needs_brackets(part: str) -> bool:
        """When written on one line."""
        return "/" in part or " + " in part


class Equation(NamedTuple):
    """left = the first right side, with each further one on a line of its own."""

    left: str
    rights: Sequence[str | Quotient]

    def __str__(self) -> str:
        return " = ".join([self.left, *map(str, self.rights)])


class Marked(NamedTuple):
    """A term that stands out, such as the winner of a max."""

    text: str


class Link(NamedTuple):
    """Text that leads to `target` in HTML."""

    text: str
    target: str


class Bar(NamedTuple):
    """Text with a bar beside it in HTML. `share` runs from 0 to 1."""

    text: str
    share: float


Cell = str | Marked | Link | Bar


class Grid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    align: str  # "l" or "r" for each column
    widths: Sequence[float] = ()  # in centimeters: makes it a ruled form, with room to write
    line_height: float = 0.55  # of a form, in centimeters
    notes: Sequence[str] = ()  # small print below each row, in text and HTML


class Fold(NamedTuple):
    """Detail that HTML opens on a click. Text and LaTeX show it only if it is open."""

    summary: str
    blocks: Sequence["Block"]
    is_open: bool = False
    instead: str = ""  # what text and LaTeX say if it is closed


Block = Title | Heading | Paragraph | Equation | Grid | Fold
