"""Worksheets as a LaTeX document that needs no drawing package."""

from collections.abc import Sequence

from lofedu.lesson.worksheet.content import Beside, Page, numbered_ticks, side_of
from lofedu.lof.traces import Trace
from lofedu.render import latex
from lofedu.render.document import Block
from lofedu.render.escape import for_latex

PREAMBLE = rf"""{latex.PREAMBLE}\usepackage{{array,color}}
\geometry{{top=1.9cm,bottom=1.2cm,headsep=0.3cm}}
\pagestyle{{myheadings}}
\setlength{{\parskip}}{{2pt}}
\makeatletter
\def\@oddhead{{\rightmark\hfil}}
\def\subsection{{\@startsection{{subsection}}{{2}}{{0pt}}{{-5pt}}{{1pt}}{{\bfseries}}}}
\makeatother
"""
PLOT_CENTIMETERS = 6


def render(pages: Sequence[Page]) -> str:
    return f"{PREAMBLE}\\begin{{document}}\n{''.join(map(_page, pages))}\\end{{document}}\n"


def _page(page: Page) -> str:
    parts = "\n\n".join(map(_part, page.parts))
    return f"\\markright{{{for_latex(page.header)}}}\n{parts}\n\\clearpage\n"


def _part(part: Block | Beside) -> str:
    if isinstance(part, Beside):
        return _box(6.2, _plot(part.points)) + r"\hfill" + _box(10.8, latex.render([part.form]))
    return latex.render([part])


def _box(centimeters: float, content: str) -> str:
    return f"\\begin{{minipage}}{{{centimeters}cm}}\n{content}\n\\end{{minipage}}"


def _plot(points: Trace) -> str:
    side = side_of(points)
    lines = [
        rf"\setlength{{\unitlength}}{{{PLOT_CENTIMETERS / (side + 1):.3f}cm}}",
        rf"\begin{{picture}}({side + 1},{side + 1.5})(-1,-1)",
        rf"{{\color[gray]{{0.75}}\multiput(0,0)(1,0){{{side + 1}}}{{\line(0,1){{{side}}}}}%",
        rf"\multiput(0,0)(0,1){{{side + 1}}}{{\line(1,0){{{side}}}}}}}%",
    ]
    for tick in numbered_ticks(side):
        lines.append(rf"\put({tick},-0.3){{\makebox(0,0)[t]{{\scriptsize {tick}}}}}%")
        lines.append(rf"\put(-0.3,{tick}){{\makebox(0,0)[r]{{\scriptsize {tick}}}}}%")
    for label, (x, y) in zip(points.labels, points.data, strict=True):
        lines.append(rf"\put({x:g},{y:g}){{\makebox(0,0){{$\bullet$}}}}%")
        lines.append(rf"\put({x + 0.15:g},{y + 0.15:g}){{\small\textbf{{{label}}}}}%")
    return "\n".join([*lines, r"\end{picture}"])
