"""Worksheets as a LaTeX document that needs no drawing package."""

from collections.abc import Sequence

from lofedu.lesson.worksheet.content import Sheet, side_of
from lofedu.lof.traces import Trace
from lofedu.render import latex
from lofedu.render.document import Block, Title

PREAMBLE = latex.PREAMBLE + "\\usepackage{array,color}\n\\pagestyle{empty}\n"
PLOT_CENTIMETERS = 6


def render(cover: Sequence[Block], sheets: Sequence[Sheet]) -> str:
    body = "\n\n\\clearpage\n".join(filter(None, [latex.render(cover), *map(_sheet, sheets)]))
    return f"{PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _sheet(sheet: Sheet) -> str:
    beside = _box(6.2, _plot(sheet.points)) + r"\hfill" + _box(10.8, _parts(sheet.beside_plot))
    return "\n\n".join([latex.render(sheet.top), beside, _parts(sheet.rest)])


def _box(centimeters: float, content: str) -> str:
    return f"\\begin{{minipage}}{{{centimeters}cm}}\n{content}\n\\end{{minipage}}"


def _parts(parts: Sequence[Block]) -> str:
    return "\n\n".join(r"\clearpage" * isinstance(p, Title) + latex.render([p]) for p in parts)


def _plot(points: Trace) -> str:
    side = side_of(points)
    lines = [
        rf"\setlength{{\unitlength}}{{{PLOT_CENTIMETERS / (side + 1):.3f}cm}}",
        rf"\begin{{picture}}({side + 1},{side + 1.5})(-1,-1)",
        rf"{{\color[gray]{{0.75}}\multiput(0,0)(1,0){{{side + 1}}}{{\line(0,1){{{side}}}}}%",
        rf"\multiput(0,0)(0,1){{{side + 1}}}{{\line(1,0){{{side}}}}}}}%",
    ]
    for tick in range(side + 1):
        lines.append(rf"\put({tick},-0.3){{\makebox(0,0)[t]{{\scriptsize {tick}}}}}%")
        lines.append(rf"\put(-0.3,{tick}){{\makebox(0,0)[r]{{\scriptsize {tick}}}}}%")
    for label, (x, y) in zip(points.labels, points.data, strict=True):
        lines.append(rf"\put({x:g},{y:g}){{\makebox(0,0){{$\bullet$}}}}%")
        lines.append(rf"\put({x + 0.15:g},{y + 0.15:g}){{\small\textbf{{{label}}}}}%")
    return "\n".join([*lines, r"\end{picture}"])
