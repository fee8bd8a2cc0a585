"""The notebooks as pages to read, made from their stored cells and outputs. No cell is run."""

import json
import re
from base64 import b64decode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import mistune
from latex2mathml.converter import convert
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from lofedu.render import html
from lofedu.site import template
from lofedu.site.links import to_link

Json = dict[str, Any]

ABOUT = (
    "Each lesson is a Jupyter notebook. Here you can read it, drag the points in its Playgrounds "
    "and open its solutions. To change and run the code, install lofedu and run "
    "<code>lofedu learn</code>, or download a single notebook from its page."
)


class Renderer(mistune.HTMLRenderer):
    """Formulas become MathML, which browsers draw by themselves."""

    def block_code(self, code: str, info: str | None = None) -> str:
        return _code(code, info or "text")

    def block_math(self, text: str) -> str:
        return f'<div class="formula">{convert(text, display="block")}</div>'

    def inline_math(self, text: str) -> str:
        return convert(text)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return super().link(text, re.sub(r"^(\w+)\.ipynb", r"\1.html", url), title)


markdown = mistune.create_markdown(renderer=Renderer(escape=False), plugins=["table", "math"])


def course_files(notebooks: Sequence[Path]) -> dict[str, str | bytes]:
    cells = {path.stem: json.loads(path.read_bytes())["cells"] for path in notebooks}
    openings = {name: _opening(own) for name, own in cells.items()}
    files: dict[str, str | bytes] = {f"course/{path.name}": path.read_bytes() for path in notebooks}
    files["course/index.html"] = _contents(openings)
    for name, own in cells.items():
        files[f"course/{name}.html"] = _lesson(name, own, openings)
    return files


def code_style() -> str:
    styles = {".code": "xcode", '[data-theme="dark"] .code': "github-dark"}
    return "\n".join(
        rule
        for place, style in styles.items()
        for rule in HtmlFormatter(style=style).get_token_style_defs(place)  # type: ignore[no-untyped-call]
    )


def _opening(cells: list[Json]) -> tuple[str, str]:
    """The title, and the question that follows it."""
    title, question, *_ = _text(cells[0]["source"]).split("\n\n")
    return title.removeprefix("# "), question.replace("**", "")


def _contents(openings: dict[str, tuple[str, str]]) -> str:
    lessons = "".join(
        f'<a href="{name}.html">{markdown(f"## {title}")}{markdown(question)}</a>'
        for name, (title, question) in openings.items()
    )
    content = f'<article><h1>Course</h1><p>{ABOUT}</p></article><div class="offers">{lessons}</div>'
    return template.page("course/index.html", "Course", content)


def _lesson(name: str, cells: list[Json], openings: dict[str, tuple[str, str]]) -> str:
    here = ' aria-current="page"'
    lessons = "".join(
        f'<a href="{other}.html"{here * (other == name)}>{mistune.escape(title)}</a>'
        for other, (title, _) in openings.items()
    )
    download = f'<a class="button" href="{name}.ipynb" download>Download this notebook</a>'
    article = "\n".join(map(_cell, cells))
    content = f'<article>{article}</article><nav aria-label="Lessons">{lessons}{download}</nav>'
    script = "live.js" if 'class="live"' in article else ""
    return template.page(f"course/{name}.html", openings[name][0], content, script)


def _cell(cell: Json) -> str:
    source = _text(cell["source"])
    if cell["cell_type"] != "code":
        return str(markdown(source))
    code = _code(source, "python")
    if cell["metadata"].get("jupyter", {}).get("source_hidden"):
        code = f'<details class="quiet"><summary>Show the code</summary>{code}</details>'
    return code + "".join(map(_output, cell["outputs"]))


def _output(output: Json) -> str:
    data = {kind: _text(value) for kind, value in output.get("data", {}).items()}
    about = output.get("metadata", {})
    if state := about.get("lofedu", {}).get("playground"):
        return template.playground(to_link(state))
    if "text/html" in data:
        shown = data["text/html"].replace(f"<style>{html.STYLE}</style>", "")
    elif "image/png" in data:
        shown = _picture(data["image/png"], about.get("image/png", {}))
    else:
        text = data.get("text/plain") or _text(output.get("text", ""))
        shown = data.get("image/svg+xml") or f"<pre>{mistune.escape(text)}</pre>"
    return f'<div class="output">{shown}</div>'


def _picture(png: str, about: Json) -> str:
    width = about.get("width") or int.from_bytes(b64decode(png)[16:20])
    alt = mistune.escape(about.get("alt", "The figure that the code above draws"))
    return f'<img src="data:image/png;base64,{png.strip()}" width="{width}" alt="{alt}">'


def _code(source: str, language: str) -> str:
    return highlight(source, get_lexer_by_name(language), HtmlFormatter(cssclass="code"))


def _text(lines: Any) -> str:
    """A notebook stores text as one string, or as a list of lines."""
    return "".join(lines)
