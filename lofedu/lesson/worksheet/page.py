"""Worksheets as one HTML file, to be printed from a browser."""

from collections.abc import Sequence

from lofedu.lesson.worksheet.content import Beside, Page, numbered_ticks, side_of
from lofedu.lof.traces import Trace
from lofedu.render import html, svg
from lofedu.render.document import Block
from lofedu.render.escape import for_html

# A browser repeats the head of a table on each sheet of paper that the table runs over.
STYLE = """
@page { margin: 1.2cm 1.8cm }
body { font: 9.5pt system-ui, sans-serif; width: 17.2cm; margin: 0 auto }
.page { width: 100%; table-layout: fixed; border-spacing: 0 }
.page + .page { break-before: page }
.page > * > tr > td { padding: 0 }
.page > thead td { padding: .2cm 0 .15cm }
@media screen { .page { padding: 1cm 0; border-bottom: 1px dashed #999 } }
div.lofedu { max-width: none; line-height: 1.3 }
div.lofedu h4.step { margin: .7em 0 .2em }
div.lofedu p, div.lofedu .equation { margin-block: .25em }
div.lofedu:has(> h4, > h3), div.lofedu:has(> h4) + div { break-after: avoid }
div.lofedu table.grid { break-inside: avoid }
div.lofedu table.grid :is(th, td) { padding-block: .1em }
.beside { display: flex; gap: .4cm; align-items: center }
.beside svg { width: 6.2cm; flex: none }
"""


def render(pages: Sequence[Page], title: str) -> str:
    return html.page(title, "\n".join(map(_page, pages)), STYLE)


def plot(points: Trace) -> str:
    """The points on squared paper, in the color of the text around it."""
    side = side_of(points)
    step, shapes = 200 / side, []
    for tick in range(side + 1):
        x, y = 22 + tick * step, 212 - tick * step
        for ends in ([(x, 12), (x, 212)], [(22, y), (222, y)]):
            shapes.append(svg.line(ends, stroke="currentColor", opacity=0.25 if tick else 1))
        if tick in numbered_ticks(side):
            shapes.append(svg.text(tick, x, 225, font_size=9, text_anchor="middle"))
            shapes.append(svg.text(tick, 17, y + 3, font_size=9, text_anchor="end"))
    for label, (x, y) in zip(points.labels, points.data * (step, -step) + (22, 212), strict=True):
        shapes.append(svg.element("circle", cx=x, cy=y, r=2.5))
        shapes.append(svg.text(label, x + 2, y - 2.5, font_size=min(11, step), font_weight=700))
    return svg.picture(232, 230, "The points", shapes, stroke_width=0.7, fill="currentColor")


def _page(page: Page) -> str:
    return (
        f'<table class="page" role="presentation"><thead><tr><td>{for_html(page.header)}</td></tr>'
        f"</thead><tbody><tr><td>{''.join(map(_part, page.parts))}</td></tr></tbody></table>"
    )


def _part(part: Block | Beside) -> str:
    if isinstance(part, Beside):
        return f'<div class="beside">{plot(part.points)}{html.body([part.form])}</div>'
    return html.body([part])
