"""The report: one HTML file that needs nothing else. It prints one page for each detailed row."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from lofedu.audits import Audit, Explanation
from lofedu.audits.report import explanation, figures, phrases, provenance, summary
from lofedu.data.files import Reading
from lofedu.data.progress import with_progress
from lofedu.render import html
from lofedu.render.document import Fold, Grid
from lofedu.render.escape import for_terminal
from lofedu.render.numbers import count
from lofedu.scores.verdict import BANDS

MOST_IN_OVERVIEW = 10
MOST_TABULATED = 300
MOST_LISTED = 20_000
REVIEW = (
    '<div class="review"><div class="wide">Cause</div><div class="wide">Decision</div>'
    "<div>Reviewer</div><div>Date</div></div>"
)
METHOD = (
    "The Local Outlier Factor (LOF; Breunig, Kriegel, Ng and Sander, 2000) compares the density "
    "around a row with the density around its k nearest rows. A score of 2 means that the "
    "neighbors lie, on average, in spots twice as dense.",
    f"{summary.ADVICE} The row may hold an error, a rare but valid case, or the first sign of a "
    "real change. A score is no probability, and no test of significance. The changes that "
    "would clear a flag were found by trial and checked by scoring again; they show what sets "
    "the row apart in the data, not what happened to it.",
    "Further reading on the treatment of outliers: ISO 16269-4 and ASTM E178. This report does "
    "not claim to comply with either.",
)


def render(audit: Audit, details: Sequence[Explanation]) -> str:
    style = html.STYLE + files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    sections = [
        _overview(audit, details),
        *map(_row, with_progress(details, len(details), "Explaining")),
        _other_flags(audit, details),
        _all_special_rows(audit),
        _appendix(audit),
    ]
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{_text(summary.title(audit))}</title><style>{style}</style></head>\n<body>\n"
        + "\n".join(sections)
        + "\n</body></html>\n"
    )


def _overview(audit: Audit, details: Sequence[Explanation]) -> str:
    findings = [
        f'<div class="finding"><p><b>{_text(finding.title)}.</b> {_text(finding.text)}</p>'
        f"<p><i>What to do:</i> {_text(finding.advice)}</p></div>"
        for finding in audit.findings
    ]
    subject = summary.subject(audit)
    heading = subject if audit.reading.source else subject[0].upper() + subject[1:]
    return _section(
        f'<p class="kicker">Local Outlier Factor audit</p><h1>{_text(heading)}</h1>',
        _tiles(audit),
        _paragraph([summary.outcome(audit), summary.settings(audit), summary.ADVICE]),
        html.body(summary.what_was_read(audit)),
        figures.scores_by_rank(audit),
        *(["<h2>Findings</h2>", *findings] if findings else []),
        _contents(audit, details),
        _special_rows(audit, MOST_IN_OVERVIEW),
    )


def _special_rows(audit: Audit, most: int) -> str:
    return html.body([*summary.artifacts(audit, most), *summary.not_scored(audit, most)])


def _all_special_rows(audit: Audit) -> str:
    """The overview's lists in full, if they were cut short there."""
    lists = (audit.artifacts, audit.reading.not_scored, audit.reference.not_scored)
    is_cut = max(map(len, lists)) > MOST_IN_OVERVIEW
    return _section(_special_rows(audit, MOST_TABULATED)) if is_cut else ""


def _tiles(audit: Audit) -> str:
    tiles = {
        "flagged": f"{len(audit.flagged_rows):,}",
        "scored": f"{len(audit.trace):,}",
        "not scored": f"{len(audit.reading.not_scored):,}",
        "cutoff": phrases.cutoff(audit),
        "neighbors (k)": f"{audit.trace.k:,}",
    }
    boxes = "".join(f"<div><b>{number}</b>{name}</div>" for name, number in tiles.items())
    return f'<div class="tiles">{boxes}</div>'


def _contents(audit: Audit, details: Sequence[Explanation]) -> str:
    if not details:
        return "" if len(audit.flagged_rows) else _paragraph([summary.highest_unflagged(audit)])
    grid = summary.flags(audit, [why.row for why in details], across_k=True)
    links = [f'<a href="#row-{why.row}">{_text(why.label)}</a>' for why in details]
    rest = len(audit.flagged_rows) - sum(why.is_flagged for why in details)
    heading = "Flagged rows" if all(why.is_flagged for why in details) else "Rows in this report"
    more = [f'<a href="#other-flags">{count(rest, "further flag")}</a> at the end.'] * bool(rest)
    note = " ".join([_text(summary.key_to_flags(audit)), *(f"See {link}" for link in more)])
    return f'<h2>{heading}</h2>{_table(grid, 0, links)}<p class="note">{note}</p>'


def _row(why: Explanation) -> str:
    state = "flagged" if why.is_flagged else "not flagged"
    badge = f'<span class="badge {"flag" * why.is_flagged}">{state}</span>'
    score = f"<span>LOF <b>{phrases.score(why.lof, why.cutoff)}</b></span>"
    folds = [
        Fold("The neighbors' values", explanation.neighbors(why)),
        explanation.worked_steps(why),
    ]
    return _section(
        f'<p class="note source">{_text(summary.title(why.audit))}</p>',
        f"<header><h2>Row {_text(why.label)}</h2>{score}{badge}</header>",
        _paragraph(explanation.standing(why)),
        _paragraph(explanation.cause(why)),
        _paragraph(explanation.firmness(why)),
        _columns(why) if explanation.has_shares(why) else "",
        f'<div class="pair">{figures.among_neighbors(why)}{figures.across_k(why)}</div>',
        _nearest(why),
        html.body(folds),
        REVIEW,
        attributes=f' class="row" id="row-{why.row}"',
    )


def _nearest(why: Explanation) -> str:
    rows, labels = why.point.pairs.row, why.audit.reference.table.labels
    shown = rows[: explanation.MOST_NEIGHBORS].tolist()
    names = " ".join(f"<span>{_text(labels[row])},</span>" for row in shown)
    names = f"{names} …" if len(shown) < len(rows) else names.removesuffix(",</span>") + ".</span>"
    return f'<p class="note names">Its {count(len(rows), "neighbor")}, nearest first: {names}</p>'


def _columns(why: Explanation) -> str:
    grid = explanation.columns(why)
    at = grid.header.index("share")
    bars = [
        f'<span class="bar" style="width:{7 * feature.share:.2f}em"></span>'
        f'<span class="share">{cells[at]}</span>'
        for feature, cells in zip(why.features, grid.rows, strict=False)
    ]
    return _table(grid, at, bars) + _paragraph([explanation.key_to_columns(why)], "note")


def _other_flags(audit: Audit, details: Sequence[Explanation]) -> str:
    detailed, trace = {why.row for why in details}, audit.trace
    rows = [row for row in audit.flagged_rows.tolist() if row not in detailed]
    if not rows:
        return ""
    listed = (
        f"{trace.labels[row]}\xa0({phrases.score(trace.lof[row], audit.cutoff)})"
        for row in rows[MOST_TABULATED:MOST_LISTED]
    )
    return _section(
        f"<h2>{count(len(rows), 'further flag')}</h2>",
        _paragraph(["Any of these gets a page of its own when it is named with --point."], "note"),
        _table(summary.flags(audit, rows[:MOST_TABULATED], across_k=False)),
        _paragraph([f"Then, each with its score: {', '.join(listed)}."], "compact")
        if len(rows) > MOST_TABULATED
        else "",
        html.body(summary.more(len(rows) - MOST_LISTED)),
        attributes=' id="other-flags"',
    )


def _appendix(audit: Audit) -> str:
    bands = "; ".join(
        f"{f'above {BANDS[-2].up_to:g}' if band is BANDS[-1] else f'up to {band.up_to:g}'}, "
        f"{band.meaning}"
        for band in BANDS
    )
    versions = ", ".join(f"{name} {number}" for name, number in provenance.versions(audit).items())
    settings = (f"{name} = {value}" for name, value in provenance.settings(audit).items() if value)
    facts = _input("Input", audit.reading)
    facts += _input("Reference", audit.reference) if audit.reference is not audit.reading else []
    facts += [("Settings", _text(", ".join(settings).replace("_origin", " origin")))]
    facts += [("Software", versions)]
    if command := provenance.command(audit):
        facts.append(("Command", f"<code>{_text(command)}</code>"))
    return _section(
        "<h2>How to read this report</h2>",
        _paragraph([METHOD[0], f"A score reads as follows: {bands}."]),
        *(_paragraph([text]) for text in METHOD[1:]),
        "<h2>To repeat this audit</h2>",
        f"<dl>{''.join(f'<dt>{name}</dt><dd>{fact}</dd>' for name, fact in facts)}</dl>",
    )


def _input(role: str, reading: Reading) -> list[tuple[str, str]]:
    known = provenance.of_input(reading)
    name = known["name"] or "data in memory; the hash is of its scored values, as float64 by row"
    return [(role, _text(name)), ("SHA-256", f"<code>{known['sha256']}</code>")]


def _table(grid: Grid, column: int = 0, markup: Sequence[str] = ()) -> str:
    """A full-width grid. Ready-made `markup` takes the place of the text in one column."""
    cells = [[_text(cell) for cell in row] for row in grid.rows]
    for row, ready in zip(cells, markup, strict=False):
        row[column] = ready

    def line(tag: str, row: Iterable[str]) -> str:
        pairs = zip(grid.align, row, strict=True)
        return "<tr>" + "".join(f'<{tag} class="{a}">{cell}</{tag}>' for a, cell in pairs) + "</tr>"

    head, body = line("th", map(_text, grid.header)), "".join(line("td", row) for row in cells)
    table = f'<table class="grid"><thead>{head}</thead><tbody>{body}</tbody></table>'
    return f'<div class="lofedu full"><div class="scroll">{table}</div></div>'


def _section(*parts: str, attributes: str = "") -> str:
    return f"<section{attributes}>\n" + "\n".join(parts) + "\n</section>"


def _paragraph(sentences: Iterable[str], kind: str = "") -> str:
    return f'<p class="{kind}">{_text(" ".join(sentences))}</p>'


def _text(text: object) -> str:
    return escape(for_terminal(text))
