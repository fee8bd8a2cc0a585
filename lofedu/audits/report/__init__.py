"""An Audit as a terminal summary, a printable HTML page, JSON or CSV.

summary, explanation   the words, as documents for both terminal and HTML
page, figures          the report and its drawings
record, rows           JSON and CSV
"""

from collections.abc import Callable, Hashable, Iterable
from os import PathLike
from pathlib import Path

from lofedu.audits import Audit
from lofedu.audits.report import page, record, rows
from lofedu.audits.report.explanation import of_row
from lofedu.audits.report.rows import as_frame
from lofedu.audits.report.summary import of_audit
from lofedu.data.errors import InputError

__all__ = ["as_frame", "of_audit", "of_row", "renderer_for"]

Renderer = Callable[[Audit, int, Iterable[Hashable]], str]

RENDERERS: dict[str, Renderer] = {
    ".html": lambda audit, top, points: page.render(audit, audit.details(top, points)),
    ".json": lambda audit, top, points: record.render(audit, audit.details(top, points)),
    ".csv": lambda audit, top, points: rows.render(audit),
}


def renderer_for(path: str | PathLike[str]) -> Renderer:
    suffix = Path(path).suffix.lower()
    if suffix not in RENDERERS:
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in .html, .json or .csv."
        )
    return RENDERERS[suffix]
