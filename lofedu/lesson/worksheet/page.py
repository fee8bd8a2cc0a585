"""Worksheets as one printable HTML page, with each variant on its own sheet of paper."""

from collections.abc import Sequence
from html import escape

from lofedu.lesson.worksheet.content import Form, Sheet, side_of
from lofedu.lof.traces import Trace
from lofedu.render import html
from lofedu.render.document import Block

STYLE = """
@page { margin: 1.4cm 1.8cm }
body { font: 10pt system-ui, sans-serif; max-width: 17.4cm; margin: 0 auto }
section + section { break-before: page }
@media screen { section { padding: 1cm 0; border-bottom: 1px dashed #999 } }
div.lofedu { max-width: none }
div.lofedu h4.step { margin-top: .8em }
section > div.lofedu:not(:first-child):has(h3.title) { break-before: page; margin-top: 1.2em }
div.lofedu:has(> h4, > h3, + table.form) { break-after: avoid }
section > div.lofedu:not(:first-child) table.grid { break-inside: avoid }
div.lofedu table.grid :is(th, td) { padding-block: .15em }
.beside { display: flex; gap: .7cm; align-items: center }
.beside svg { width: 6.2cm; flex: none }
.beside .name { font-size: 11px; font-weight: 700 }
table.form { border-collapse: collapse; margin-bottom: .4cm; break-inside: avoid }
table.form :is(th, td) { border: 1px solid #777; height: .7cm; padding: 0; text-align: center }
"""


def render(cover: Sequence[Block], sheets: Sequence[Sheet], title: str) -> str:
    sections = [f"<section>{html.body(cover)}</section>"] * bool(cover) + [*map(_sheet, sheets)]
    return (
        f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{html.STYLE}{STYLE}</style><body>{''.join(sections)}</body></html>\n"
    )


def _sheet(sheet: Sheet) -> str:
    beside = (
        f'<div class="beside">{_plot(sheet.points)}<div>{_parts(sheet.beside_plot)}</div></div>'
    )
    return f"<section>{html.body(sheet.top)}{beside}{_parts(sheet.rest)}</section>\n"


def _parts(parts: Sequence[Block | Form]) -> str:
    return "".join(_form(part) if isinstance(part, Form) else html.body([part]) for part in parts)


def _form(form: Form) -> str:
    header = zip(form.header, form.widths, strict=True)
    rows = ["".join(f'<th style="width:{cm:.2f}cm">{escape(name)}</th>' for name, cm in header)]
    rows += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in form.rows]
    return f'<table class="form">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _plot(points: Trace) -> str:
    side = side_of(points)
    step = 200 / side
    shapes = []
    for tick in range(side + 1):
        at = tick * step
        shapes += [
            f'<path d="M{at:.1f} 0v-200M0 {-at:.1f}h200" stroke="{"#ccc" if tick else "#000"}"/>',
            f'<text x="{at:.1f}" y="15" font-size="9" text-anchor="middle">{tick}</text>',
            f'<text x="-7" y="{3 - at:.1f}" font-size="9" text-anchor="end">{tick}</text>',
        ]
    for label, (x, y) in zip(points.labels, points.data * step, strict=True):
        shapes += [
            f'<circle cx="{x:.1f}" cy="{-y:.1f}" r="3"/>',
            f'<text x="{x + 3:.1f}" y="{-y - 3:.1f}" class="name">{label}</text>',
        ]
    opening = (
        '<svg viewBox="-22 -208 232 228" stroke-width=".7" role="img" aria-label="The points">'
    )
    return f"{opening}{''.join(shapes)}</svg>"
