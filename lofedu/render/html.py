"""A document as HTML that takes its colors from the page, so it suits light and dark themes."""

from collections.abc import Sequence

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
from lofedu.render.escape import for_html, for_xml

STYLE = """
div.lofedu { max-width: 52em; line-height: 1.45; font-variant-numeric: tabular-nums }
div.lofedu h3.title { font-size: 1.25em; font-weight: 600; margin: .3em 0 }
div.lofedu h4.step { font-size: 1.05em; font-weight: 600; margin: 1.2em 0 .3em; break-after: avoid }
div.lofedu p { margin: .5em 0 }
div.lofedu .equation { display: grid; grid-template-columns: auto auto 1fr; gap: .15em .45em;
  margin: .6em 0 .6em 1.2em; font: 1.1em/1.4 Georgia, "Times New Roman", serif;
  font-variant-numeric: lining-nums; align-items: center; break-inside: avoid }
div.lofedu .flat { display: none }
div.lofedu .quotient { display: inline-grid; text-align: center }
div.lofedu .quotient > :first-child { border-bottom: 1px solid; padding: 0 .2em }
div.lofedu .scroll { overflow-x: auto }
div.lofedu table.grid { border-collapse: collapse; margin: .6em 0; font-size: .95em;
  table-layout: auto; color: inherit }
div.lofedu table.grid tr { background: none }
div.lofedu table.grid :is(th, td) { padding: .25em .7em; border-bottom: 1px solid #8884;
  text-align: left; max-width: none }
div.lofedu table.grid th { border-bottom-color: #888; font-weight: 600; vertical-align: bottom }
div.lofedu table.grid .r { text-align: right; white-space: nowrap }
div.lofedu td strong { background: #e69f0045; color: inherit; font-weight: 700; padding: 0 .2em;
  border-radius: .2em }
div.lofedu td .bar { display: inline-block; height: .7em; margin-right: .5em; background: #0072b2 }
div.lofedu td .share { display: inline-block; min-width: 2.6em }
div.lofedu table.form { border-collapse: collapse; margin: .2cm 0; break-inside: avoid }
div.lofedu table.form :is(th, td) { border: 1px solid #777; height: .7cm; padding: 0;
  text-align: center }
div.lofedu details { margin: .25em 0; padding-left: .8em; border-left: 3px solid #8884 }
div.lofedu summary { cursor: pointer }
"""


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
            lines = "<span></span>".join(f"<span> = </span><span>{_side(r)}</span>" for r in rights)
            return f'<p class="equation"><span>{for_html(left)}</span>{lines}</p>'
        case Grid():
            return _table(block)
        case Fold(summary, blocks, is_open):
            tag = "<details open>" if is_open else "<details>"
            return f"{tag}<summary>{for_html(summary)}</summary>{_blocks(blocks)}</details>"


def _side(side: str | Quotient) -> str:
    if isinstance(side, str):
        return for_html(side)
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
    columns = "".join(f'<col style="width:{cm:.2f}cm">' for cm in grid.widths)
    head = _row("th", grid.header, grid.align)
    lines = "".join(_row("td", row, grid.align) for row in grid.rows)
    return (
        f'<div class="scroll"><table class="{"form" if grid.widths else "grid"}">{columns}'
        f"<thead>{head}</thead><tbody>{lines}</tbody></table></div>"
    )


def _row(tag: str, cells: Sequence[Cell], align: str) -> str:
    tags = (f'<{tag} class="r">' if side == "r" else f"<{tag}>" for side in align)
    line = "".join(f"{start}{_cell(cell)}</{tag}>" for start, cell in zip(tags, cells, strict=True))
    return f"<tr>{line}</tr>"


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
