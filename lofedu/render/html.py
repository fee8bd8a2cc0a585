"""A document as HTML that takes its colors from the page, so it suits light and dark themes."""

from collections.abc import Sequence
from html import escape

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
div.lofedu details { margin: .25em 0; padding-left: .8em; border-left: 3px solid #8884 }
div.lofedu summary { cursor: pointer }
"""


def render(blocks: Sequence[Block]) -> str:
    """With its style, for a notebook. A page with many documents uses STYLE once, and `body`."""
    return f"<style>{STYLE}</style>{body(blocks)}"


def standalone(blocks: Sequence[Block]) -> str:
    """A whole page, which begins with a Title."""
    title = "".join(escape(block.text) for block in blocks[:1] if isinstance(block, Title))
    return (
        f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f'<body style="font-family: system-ui, sans-serif; margin: 2em">'
        f"{render(blocks)}</body></html>"
    )


def body(blocks: Sequence[Block]) -> str:
    return f'<div class="lofedu tex2jax_ignore mathjax_ignore">{_blocks(blocks)}</div>'


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Title(text):
            return f'<h3 class="title">{_text(text)}</h3>'
        case Heading(text):
            return f'<h4 class="step">{_text(text)}</h4>'
        case Paragraph(text):
            return f"<p>{_text(text)}</p>"
        case Equation(left, rights):
            lines = "<span></span>".join(f"<span> = </span><span>{_side(r)}</span>" for r in rights)
            return f'<p class="equation"><span>{_text(left)}</span>{lines}</p>'
        case Grid(header, rows, align):
            lines = "".join(_row("td", row, align) for row in rows)
            table = f"<thead>{_row('th', header, align)}</thead><tbody>{lines}</tbody>"
            return f'<div class="scroll"><table class="grid">{table}</table></div>'
        case Fold(summary, blocks, is_open):
            tag = "<details open>" if is_open else "<details>"
            return f"{tag}<summary>{_text(summary)}</summary>{_blocks(blocks)}</details>"


def _side(side: str | Quotient) -> str:
    if isinstance(side, str):
        return _text(side)
    top, bottom = (
        f"<span>{_flat('(')}{_text(part)}{_flat(')')}</span>"
        if Quotient.needs_brackets(part)
        else f"<span>{_text(part)}</span>"
        for part in side
    )
    return f'<span class="quotient">{top}{_flat(" / ")}{bottom}</span>'


def _flat(markup: str) -> str:
    """Shown only where the style was removed, as on GitHub or in an untrusted notebook."""
    return f'<span class="flat">{markup}</span>'


def _row(tag: str, cells: Sequence[Cell], align: str) -> str:
    tags = (f'<{tag} class="r">' if side == "r" else f"<{tag}>" for side in align)
    line = "".join(f"{start}{_cell(cell)}</{tag}>" for start, cell in zip(tags, cells, strict=True))
    return f"<tr>{line}</tr>"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _text(cell)
    return "".join(
        f"<strong>{_text(t.text)}</strong>" if isinstance(t, Marked) else _text(t) for t in cell
    )


def _text(text: str) -> str:
    """A dollar sign in an element of its own cannot open a formula in a notebook."""
    return escape(text).replace("$", "<span>$</span>")
