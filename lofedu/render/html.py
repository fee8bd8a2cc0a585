"""A document as HTML that takes its colors from the page, so it suits light and dark themes."""

from collections.abc import Sequence
from string import Template

from lofedu.render.document import (
    Bar,
    Block,
    Cell,
    Equation,
    Fold,
    Grid,
    Heading,
    Link,
    Marked,
    Paragraph,
    Quotient,
    Title,
)
from lofedu.render.escape import for_html, for_xml, width
from lofedu.render.palette import BLUE, ORANGE

STYLE = Template("""
div.lofedu { max-width: 52em; line-height: 1.45; font-variant-numeric: tabular-nums;
  overflow-wrap: break-word }
div.lofedu h3.title { font-size: 1.25em; font-weight: 600; margin: .3em 0 }
div.lofedu h4.step { font-size: 1.05em; font-weight: 600; margin: 1.2em 0 .3em; break-after: avoid }
div.lofedu p { margin: .5em 0 }
div.lofedu .equation { display: grid; grid-template-columns: fit-content(40%) auto minmax(0, 1fr);
  gap: .15em .45em; margin: .6em 0 .6em min(1.2em, 2%);
  font: 1.1em/1.4 Georgia, "Times New Roman", serif;
  font-variant-numeric: lining-nums; align-items: center; break-inside: avoid;
  overflow-wrap: anywhere }
div.lofedu .equation .equals { grid-column: 2 }
div.lofedu .equation :is(.equals:not(:has(+ .quotient)),
  .equals + :not(.quotient), :first-child) { align-self: start }
div.lofedu .equation.long { grid-template-columns: 0 auto minmax(0, 1fr) }
div.lofedu .equation.long > :first-child { grid-column: 1 / -1 }
div.lofedu .flat { display: none }
div.lofedu .quotient { display: inline-grid; text-align: center; justify-self: start }
div.lofedu .quotient > :first-child { border-bottom: 1px solid; padding: 0 .2em }
div.lofedu .scroll { container-type: inline-size; overflow-x: auto }
div.lofedu table.grid { border-collapse: collapse; margin: .6em 0; font-size: .95em;
  table-layout: auto; color: inherit }
div.lofedu table.grid tr { background: none }
div.lofedu table.grid :is(th, td) { padding: .25em min(.7em, 1.2cqw);
  border-bottom: 1px solid #8884; text-align: left; max-width: none; white-space: normal }
div.lofedu table.grid .long { overflow-wrap: anywhere; min-width: 6em }
div.lofedu table.grid th { border-bottom-color: #888; font-weight: 600; vertical-align: bottom }
div.lofedu table.grid .r { text-align: right }
div.lofedu table.grid tr:has(+ .below), div.lofedu table.grid tr:has(+ .below) td {
  border-bottom: 0 !important; padding-bottom: 0 !important; break-after: avoid }
div.lofedu table.grid tr.below td { padding-top: 0; font-size: .88em; font-weight: 400 !important;
  color: color-mix(in srgb, currentColor 72%, transparent); overflow-wrap: anywhere }
div.lofedu td strong { background: ${ORANGE}45; color: inherit; font-weight: 700; padding: 0 .2em;
  border-radius: .2em }
div.lofedu td .bar { display: inline-block; height: .7em; margin-right: .5em; background: $BLUE }
div.lofedu td .share { display: inline-block; min-width: 2.6em }
div.lofedu table.form { border-collapse: collapse; margin: .2cm 0; break-inside: avoid }
div.lofedu table.form :is(th, td) { border: 1px solid #777; height: var(--line); padding: 0;
  text-align: center }
div.lofedu details { margin: .25em 0; padding-left: .8em; border-left: 3px solid #8884 }
div.lofedu summary { cursor: pointer }
""").substitute(ORANGE=ORANGE, BLUE=BLUE)
# Where a table lacks the room that it needs, in em, each row becomes a card of named values.
ROOMS = (19, 22, 27, 34, 44, 56)  # every screen has the first
CARDS = """
@container (width < {room}em) {{ div.lofedu table.grid.needs-{room} {{
  &, tbody {{ display: block }} thead {{ display: none }}
  tr {{ display: flex; flex-wrap: wrap; padding: .3em 0; border-bottom: 1px solid #8886 }}
  tr td {{ border: 0; padding: 0 1em 0 0; text-align: left }}
  td:first-child {{ width: 100%; font-weight: 600 }} td:empty {{ display: none }}
  td + td::before {{ content: attr(data-name) " "; opacity: .65 }} }} }}"""
STYLE += "".join(CARDS.format(room=room) for room in ROOMS[1:])
LONG_WORD, LONG_SIDE = 12, 60  # in letters


def render(blocks: Sequence[Block]) -> str:
    """With its style, for a notebook. A page with many documents uses STYLE once, and `body`."""
    return f"<style>{STYLE}</style>{body(blocks)}"


def standalone(blocks: Sequence[Block]) -> str:
    """A whole page, which begins with a Title."""
    title = "".join(block.text for block in blocks[:1] if isinstance(block, Title))
    return page(title, body(blocks), "body { font-family: system-ui, sans-serif; margin: 4vw }")


def page(title: str, content: str, style: str) -> str:
    """A whole page around ready HTML, with STYLE and then its own style."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{for_xml(title)}</title><style>{STYLE}{style}</style><body>{content}</body></html>\n"
    )


def body(blocks: Sequence[Block]) -> str:
    return f'<div class="lofedu tex2jax_ignore mathjax_ignore">{_blocks(blocks)}</div>'


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Title(text):
            return f'<h3 class="title">{for_html(text)}</h3>'
        case Heading(text):
            return f'<h4 class="step">{for_html(text)}</h4>'
        case Paragraph(text):
            return f"<p>{for_html(text)}</p>"
        case Equation(left, rights):
            lines = "".join(f'<span class="equals"> = </span>{_side(side)}' for side in rights)
            kind = "equation long" if any(len(str(s)) > LONG_SIDE for s in rights) else "equation"
            return f'<p class="{kind}"><span>{for_html(left)}</span>{lines}</p>'
        case Grid():
            return _table(block)
        case Fold(summary, blocks, is_open, _):
            tag = "<details open>" if is_open else "<details>"
            return f"{tag}<summary>{for_html(summary)}</summary>{_blocks(blocks)}</details>"


def _side(side: str | Quotient) -> str:
    if isinstance(side, str):
        return f"<span>{for_html(side)}</span>"
    top, bottom = (
        f"<span>{_flat('(')}{for_html(part)}{_flat(')')}</span>"
        if Quotient.needs_brackets(part)
        else f"<span>{for_html(part)}</span>"
        for part in side
    )
    return f'<span class="quotient">{top}{_flat(" / ")}{bottom}</span>'


def _flat(markup: str) -> str:
    """Shown only where the style was removed, as on GitHub or in an untrusted notebook."""
    return f'<span class="flat">{markup}</span>'


def _table(grid: Grid) -> str:
    words = [max(map(_longest_word, cells)) for cells in zip(grid.header, *grid.rows, strict=True)]
    looks = list(map(_look, grid.align, words))
    head = f"<thead>{_row('th', grid.header, looks)}</thead>"
    needed = sum(0.62 * min(letters, LONG_WORD) + 0.6 for letters in words)
    room = next((room for room in ROOMS if room >= needed), ROOMS[-1])
    if room > ROOMS[0] and not grid.widths:
        for at, name in enumerate(grid.header[1:], 1):
            looks[at] += f' data-name="{for_xml(name)}"'
    rows = [_row("td", row, looks) for row in grid.rows]
    for at, note in enumerate(grid.notes):
        rows[at] += note and f'<tr class="below"><td colspan="{len(looks)}">{for_html(note)}</tr>'
    content = f"{head}<tbody>{''.join(rows)}</tbody>"
    if grid.widths:
        columns = "".join(f'<col style="width:{cm:.2f}cm">' for cm in grid.widths)
        style = f"--line:{grid.line_height:.2f}cm"
        return f'<table class="form" style="{style}">{columns}{content}</table>'
    return f'<div class="scroll"><table class="grid needs-{room}">{content}</table></div>'


def _look(side: str, letters: int) -> str:
    kinds = ["r"] * (side == "r") + ["long"] * (letters > LONG_WORD)
    return f' class="{" ".join(kinds)}"' if kinds else ""


def _longest_word(cell: Cell) -> int:
    return max(map(width, (cell if isinstance(cell, str) else cell.text).split()), default=0)


def _row(tag: str, cells: Sequence[Cell], looks: Sequence[str]) -> str:
    pairs = zip(looks, map(_cell, cells), strict=True)
    return f"<tr>{''.join(f'<{tag}{look}>{cell}</{tag}>' for look, cell in pairs)}</tr>"


def _cell(cell: Cell) -> str:
    match cell:
        case Marked(text):
            return f"<strong>{for_html(text)}</strong>"
        case Link(text, target):
            return f'<a href="{for_xml(target)}">{for_html(text)}</a>'
        case Bar(text, share):
            bar = f'<span class="bar" style="width:{7 * share:.2f}em"></span>'
            return f'{bar}<span class="share">{for_html(text)}</span>'
    return for_html(cell)
