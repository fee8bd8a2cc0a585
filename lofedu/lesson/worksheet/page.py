"""Worksheets as one printable HTML page, with each variant on its own sheet of paper."""

from collections.abc import Sequence

from lofedu.lesson.worksheet.content import Sheet, side_of
from lofedu.lof.traces import Trace
from lofedu.render import html, svg
from lofedu.render.document import Block

STYLE = """
@page { margin: 1.4cm 1.8cm }
body { font: 10pt system-ui, sans-serif; max-width: 17.4cm; margin: 0 auto }
section + section { break-before: page }
@media screen { section { padding: 1cm 0; border-bottom: 1px dashed #999 } }
div.lofedu { max-width: none }
div.lofedu h4.step { margin-top: .8em }
section > div.lofedu:not(:first-child):has(h3.title) { break-before: page; margin-top: 1.2em }
div.lofedu:has(> h4, > h3) { break-after: avoid }
section > div.lofedu:not(:first-child) table.grid { break-inside: avoid }
div.lofedu table.grid :is(th, td) { padding-block: .15em }
.beside { display: flex; gap: .7cm; align-items: center }
.beside svg { width: 6.2cm; flex: none }
.beside .name { font-size: 11px; font-weight: 700 }
"""


def render(cover: Sequence[Block], sheets: Sequence[Sheet], title: str) -> str:
    sections = [f"<section>{html.body(cover)}</section>"] * bool(cover) + [*map(_sheet, sheets)]
    return html.page(title, "".join(sections), STYLE)


def _sheet(sheet: Sheet) -> str:
    beside = (
        f'<div class="beside">{_plot(sheet.points)}<div>{_parts(sheet.beside_plot)}</div></div>'
    )
    return f"<section>{html.body(sheet.top)}{beside}{_parts(sheet.rest)}</section>\n"


def _parts(parts: Sequence[Block]) -> str:
    return "".join(html.body([part]) for part in parts)


def _plot(points: Trace) -> str:
    side = side_of(points)
    step, shapes = 200 / side, []
    for tick in range(side + 1):
        x, y, color = 22 + tick * step, 208 - tick * step, "#ccc" if tick else "#000"
        shapes += [
            svg.line([(x, 8), (x, 208)], stroke=color),
            svg.line([(22, y), (222, y)], stroke=color),
            svg.text(tick, x, 223, font_size=9, text_anchor="middle"),
            svg.text(tick, 15, y + 3, font_size=9, text_anchor="end"),
        ]
    for label, (x, y) in zip(points.labels, points.data * (step, -step) + (22, 208), strict=True):
        shapes += [
            svg.element("circle", cx=x, cy=y, r=3),
            svg.text(label, x + 3, y - 3, class_="name"),
        ]
    return svg.picture(232, 228, "The points", shapes, stroke_width=0.7)
