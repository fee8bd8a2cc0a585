"""An Audit as a terminal summary, a printable HTML page, JSON or CSV.

all_rows, one_row         the words, as blocks for both terminal and HTML
neighbors                 a row's neighbors and its worked steps
html_report, charts       the printable page and its drawings
json_report, csv_report   the outputs for programs and spreadsheets
phrases, context          how values are written; a row's name, date and remarks
gatherings                flags that gather in a category or a stretch of dates
provenance, command       what it takes to repeat the audit
"""

from collections.abc import Callable, Hashable, Iterable
from os import PathLike
from pathlib import Path

from lofedu.audits.audited import Audit
from lofedu.audits.report.all_rows import of_audit
from lofedu.audits.report.csv_report import as_csv, as_frame
from lofedu.audits.report.html_report import as_html
from lofedu.audits.report.json_report import as_json
from lofedu.audits.report.one_row import of_row
from lofedu.data.errors import InputError

__all__ = ["as_csv", "as_frame", "as_html", "as_json", "of_audit", "of_row", "renderer_for"]

Renderer = Callable[[Audit, int, Iterable[Hashable]], str]

RENDERERS: dict[str, Renderer] = {
    ".html": as_html,
    ".json": as_json,
    ".csv": lambda audit, *_: as_csv(audit),
}


def renderer_for(path: str | PathLike[str]) -> Renderer:
    suffix = Path(path).suffix.lower()
    if suffix not in RENDERERS:
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in .html, .json or .csv."
        )
    return RENDERERS[suffix]
