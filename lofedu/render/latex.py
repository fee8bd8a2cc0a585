"""A document as LaTeX, using the packages amsmath, booktabs and longtable."""

from collections.abc import Sequence

from lofedu.render.document import (
    Block,
    Cell,
    Equation,
    Fold,
    Grid,
    Heading,
    Marked,
    Paragraph,
    Quotient,
    Title,
)
from lofedu.render.escape import for_latex

ROWS_ON_ONE_PAGE = 25
LINE_HEIGHT = 0.42  # in centimeters
LONGEST_LINE = 85  # in letters; a longer equation is set as text, which can break
PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,booktabs,longtable,parskip}
\setcounter{LTchunksize}{1000}
"""


def render(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def standalone(blocks: Sequence[Block]) -> str:
    return f"{PREAMBLE}\\begin{{document}}\n{render(blocks)}\n\\end{{document}}\n"


def _block(block: Block) -> str:
    match block:
        case Title(text):
            return rf"\section*{{{for_latex(text)}}}"
        case Heading(text):
            return rf"\subsection*{{{for_latex(text)}}}"
        case Paragraph(text):
            return for_latex(text)
        case Equation(left, rights) if len(left) + max(map(len, map(str, rights))) > LONGEST_LINE:
            return rf"{{\raggedright\leftskip=3em\hspace*{{-2em}}{for_latex(block)}\par}}"
        case Equation(left, rights):
            lines = " \\\\\n".join(f"  &= {_side(right)}" for right in rights)
            return f"\\quad$\\begin{{aligned}}[t]\n{_side(left)}\n{lines}\n\\end{{aligned}}$"
        case Grid():
            return _form(block) if block.widths else _grid(block)
        case Fold(summary, blocks, is_open, instead):
            if not is_open:
                return for_latex(instead)
            return f"\\subsubsection*{{{for_latex(summary)}}}\n{render(blocks)}"


def _side(side: str | Quotient) -> str:
    if isinstance(side, str):
        return rf"\text{{{for_latex(side)}}}"
    return rf"\frac{{{_side(side.top)}}}{{{_side(side.bottom)}}}"


def _grid(grid: Grid) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in (grid.header, *grid.rows))
    kind = "tabular" if len(rows) <= ROWS_ON_ONE_PAGE else "longtable"
    lines = [rf"\begin{{{kind}}}{{{grid.align}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", rf"\end{{{kind}}}\medskip"])


def _form(form: Grid) -> str:
    """It needs the package array."""
    columns = "".join(rf">{{\centering\arraybackslash}}p{{{cm:.2f}cm}}|" for cm in form.widths)
    rows = [" & ".join(map(_cell, row)) + r" \\ \hline" for row in (form.header, *form.rows)]
    stretch = rf"\def\arraystretch{{{form.line_height / LINE_HEIGHT:.2f}}}"
    start = rf"{{\tabcolsep=0pt {stretch}\begin{{tabular}}{{|{columns}}}\hline"
    return "\n".join([r"\nopagebreak", start, *rows, r"\end{tabular}}\smallskip"])


def _cell(cell: Cell) -> str:
    text = for_latex(cell if isinstance(cell, str) else cell.text)
    return rf"\underline{{\textbf{{{text}}}}}" if isinstance(cell, Marked) else text
