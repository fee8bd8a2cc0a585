"""A document as terminal text."""

import textwrap
from collections.abc import Sequence
from itertools import chain, zip_longest

from lofedu.render.document import (
    Block,
    Cell,
    Equation,
    Fold,
    Grid,
    Heading,
    Marked,
    Paragraph,
    Title,
)
from lofedu.render.escape import for_terminal, width

WIDTH = 88


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Title(text):
            return _underlined(text, "=")
        case Heading(text):
            return _underlined(text, "-")
        case Paragraph(text):
            return _wrapped(text)
        case Equation(left, rights):
            leads = [f"  {for_terminal(left)} = "]
            leads += [" " * (width(leads[0]) - 2) + "= "] * (len(rights) - 1)
            return "\n".join(map(_wrapped, map(str, rights), leads))
        case Grid():
            return _grid(block)
        case Fold(summary, blocks, is_open, instead):
            if not is_open:
                return _wrapped(instead)
            return textwrap.indent(render([Heading(summary), *blocks]), "    ")


def _underlined(text: str, sign: str) -> str:
    text = for_terminal(text)
    return f"{text}\n{sign * min(width(text), WIDTH)}"


def _wrapped(text: str, lead: str = "") -> str:
    return textwrap.fill(
        for_terminal(text),
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * width(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _grid(grid: Grid) -> str:
    columns = zip(grid.header, *grid.rows, strict=True)
    padded = map(_column, columns, grid.align)
    lines = (("  " + "  ".join(row)).rstrip() for row in zip(*padded, strict=True))
    notes = ["", "", *(_wrapped(note, " " * 6) for note in grid.notes)]
    return "\n".join(filter(None, chain(*zip_longest(lines, notes))))


def _column(cells: Sequence[Cell], align: str) -> list[str]:
    texts = list(map(_cell, cells))
    widths = list(map(width, texts))
    widest = max(widths)
    pad = str.ljust if align == "l" else str.rjust
    lines = [pad(text, len(text) + widest - own) for text, own in zip(texts, widths, strict=True)]
    return [lines[0], "-" * widest, *lines[1:]]


def _cell(cell: Cell) -> str:
    text = for_terminal(cell if isinstance(cell, str) else cell.text)
    return f"[{text}]" if isinstance(cell, Marked) else text
