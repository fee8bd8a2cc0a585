"""The report: one HTML file that needs nothing else. It prints one page for each detailed row."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from importlib.resources import files

from lofedu.audits.audited import DETAILED_FLAGS, Audit
from lofedu.audits.explanations import Explanation
from lofedu.audits.report import all_rows, charts, command, neighbors, one_row, provenance
from lofedu.audits.report.gatherings import find_gatherings
from lofedu.audits.scoring import Scoring
from lofedu.data.files import Reading
from lofedu.data.progress import with_progress
from lofedu.render import html
from lofedu.render.document import Block, Fold, Grid, Link, Paragraph
from lofedu.render.escape import for_html, for_xml, width
from lofedu.render.numbers import count, score
from lofedu.render.palette import LIGHT
from lofedu.scores.verdict import BANDS

MOST_IN_OVERVIEW, MOST_TABULATED, MOST_LISTED = 10, 300, 20_000
NEIGHBORS_PRINTED = range(2, 6)
LINES_ON_A_PAGE = 20  # that are left for a row's context, its reason and its neighbors
NOTE, LONG_LABEL = 125, 28  # letters: a line of small print, and a label that takes two lines
HOW_TO_SIGN = "What you type is not stored in this file. To keep it, print or choose Save as PDF."
METHOD = (
    "The Local Outlier Factor (LOF; Breunig, Kriegel, Ng and Sander, 2000) compares the density "
    "around a row with the density around its k nearest rows, which are its neighbors. A score "
    "of 2 means that the neighbors lie, on average, in spots twice as dense.",
    f"{all_rows.ADVICE} The row may hold an error, a rare but valid case, or the first sign of a "
    "real change. A score is no probability, and no test of significance. The changes that "
    "would clear a flag were found by trial and checked by scoring again; they show what sets "
    "the row apart in the data, not what happened to it.",
    "Further reading on the treatment of outliers: ISO 16269-4 and ASTM E178. This report does "
    "not claim to comply with either.",
)


def as_html(audit: Audit, top: int = DETAILED_FLAGS, points: Iterable[Hashable] = ()) -> str:
    """The whole report. It gives a page to each of `points` and to the `top` highest flags."""
    labels = [why.label for why in audit.details(0, points)]
    details = audit.details(top, labels)
    sections = [
        _overview(audit, details),
        *map(_row, with_progress(details, len(details), "Explaining")),
        _other_flags(audit, details),
        _all_special_rows(audit),
        _method(audit),
        _record(audit, command.repeating(audit, top, labels)),
    ]
    style = (files(__package__) / "html_report.css").read_text("utf-8")
    title = f"LOF audit of {all_rows.subject(audit)}"
    return html.page(title, "\n".join(sections), f":root {{{LIGHT.css()}}}{charts.STYLE}{style}")


def _overview(audit: Audit, details: Sequence[Explanation]) -> str:
    gatherings = (all_rows.gathered(audit, gathering) for gathering in find_gatherings(audit))
    findings = [
        f'<div class="finding"><p><b>{for_html(finding.title)}.</b> {for_html(finding.text)}</p>'
        f"<p><i>What to do:</i> {for_html(finding.advice)}</p></div>"
        for finding in audit.findings
    ]
    subject = all_rows.subject(audit)
    heading = subject if audit.reading.source else subject[0].upper() + subject[1:]
    return _section(
        _paragraph(f"Local Outlier Factor audit, {date.today()}", "kicker"),
        f"<h1>{for_html(heading)}</h1>",
        *(f'<div class="finding lead">{_paragraph(text)}</div>' for text in gatherings),
        _paragraph(all_rows.outcome(audit), "lead"),
        *_contents(audit, details),
        *(["<h2>Before you decide</h2>", *findings] if findings else []),
        f'<div class="pair">{charts.scores_by_rank(audit)}{charts.scores_in_order(audit)}</div>',
        html.body(all_rows.special_rows(audit, MOST_IN_OVERVIEW)),
    )


def _contents(audit: Audit, details: Sequence[Explanation]) -> list[str]:
    """A table that leads to the pages: the flagged rows, and apart from them any others."""
    flagged = sorted((why for why in details if why.is_flagged), key=lambda why: why.rank)
    parts = []
    if flagged:
        key = Paragraph(f"{all_rows.key_to_flags(audit)} {all_rows.ADVICE}")
        grid = all_rows.flags(audit, [why.row for why in flagged], across_k=True)
        pairs = zip(flagged, grid.rows, strict=True)
        rows = [(Link(str(why.label), f"#row-{why.row}"), *cells[1:]) for why, cells in pairs]
        parts.append(_keyed([grid._replace(rows=rows), key]))
    if rest := len(audit.flagged_rows) - len(flagged):
        link = f'<a href="#other-flags">{count(rest, "further flag")}</a>'
        parts.append(f"<p>The end of this report lists {link}.</p>")
    passed = [
        f'<a href="#row-{why.row}">{for_html(why.label)}</a> (LOF {score(why.lof, why.cutoff)})'
        for why in details
        if not why.is_flagged
    ]
    if passed:
        parts.append(f"<p>Explained on request, and not flagged: {', '.join(passed)}.</p>")
    return parts


def _row(why: Explanation) -> str:
    badge = f'<span class="badge {"flag" * why.is_flagged}">{one_row.state(why)}</span>'
    lof = f"<span>LOF <b>{score(why.lof, why.cutoff)}</b></span>"
    in_full = neighbors.table(why, 2 * neighbors.MOST_LISTED, room=1000)
    folds = [Fold("More of its neighbors, in full", in_full), neighbors.worked_steps(why)]
    fields = ("Cause", "Decision") if why.is_flagged else ("Note",)
    return _section(
        _paragraph(f"LOF audit of {all_rows.subject(why.audit)}, {date.today()}", "kicker"),
        f"<header><h2>Row {for_html(why.label)}</h2>{lof}{badge}</header>",
        _paragraph(one_row.context_line(why), "context"),
        _paragraph(one_row.reason(why), "lead"),
        _paragraph(one_row.standing(why)),
        _keyed(one_row.columns(why)),
        f'<div class="pair">{charts.among_neighbors(why)}{charts.across_k(why)}</div>',
        '<div class="together">',  # long typed text takes the neighbors along to the next page
        f"<p><b>Its neighbors</b>&emsp;{for_html(neighbors.about(why))}</p>",
        _keyed(_nearest(why)),
        html.body(folds),
        _review(fields, f"row {why.label}"),
        "</div>",
        attributes=f' class="row" id="row-{why.row}"',
    )


def _nearest(why: Explanation) -> list[Block]:
    """As many neighbors as fit on the row's printed page."""
    grid = neighbors.table(why, NEIGHBORS_PRINTED[-1], NOTE)[0]
    has_notes = isinstance(grid, Grid) and any(grid.notes)
    lines_each = 1 + has_notes + (width(str(why.label)) > LONG_LABEL)
    taken = width(f"{why.label}{one_row.context_line(why)}{one_row.reason(why)}") / one_row.LINE
    fitting = (n for n in NEIGHBORS_PRINTED if taken + (n + 1) * lines_each <= LINES_ON_A_PAGE)
    return neighbors.table(why, max(fitting, default=NEIGHBORS_PRINTED[0]), NOTE)


def _review(names: Iterable[str], subject: str) -> str:
    """Fields to type in. Unlike a textarea, they grow with their text and print all of it."""
    fields = "".join(
        f'<div class="field">{name}<div contenteditable="plaintext-only" role="textbox" '
        f'aria-multiline="true" aria-label="{name}, {for_xml(subject)}"></div></div>'
        for name in (*names, "Reviewer", "Date")
    )
    return f'<div class="review">{fields}</div>{_paragraph(HOW_TO_SIGN, "note on-screen")}'


def _other_flags(audit: Audit, details: Sequence[Explanation]) -> str:
    detailed, trace = {why.row for why in details}, audit.trace
    rows = [row for row in audit.flagged_rows.tolist() if row not in detailed]
    if not rows:
        return ""
    listed = ", ".join(
        f"{trace.labels[row]}\xa0({score(trace.lof[row], audit.cutoff)})"
        for row in rows[MOST_TABULATED:MOST_LISTED]
    )
    return _section(
        f"<h2>{count(len(rows), 'further flag')}</h2>",
        _paragraph("Any of these gets a page of its own when it is named with --point.", "note"),
        html.body([all_rows.flags(audit, rows[:MOST_TABULATED], across_k=False)]),
        _paragraph(listed and f"Then, each with its score: {listed}.", "compact"),
        html.body(all_rows.more(len(rows) - MOST_LISTED)),
        attributes=' id="other-flags"',
    )


def _all_special_rows(audit: Audit) -> str:
    """The overview's lists in full, if they were cut short there."""
    parts = []
    if len(audit.artifacts) > MOST_IN_OVERVIEW:
        parts.append(html.body(all_rows.artifacts(audit, MOST_TABULATED)))
    for heading, reading in all_rows.with_unscored_rows(audit).items():
        if len(reading.not_scored) > MOST_IN_OVERVIEW:
            by_reason = defaultdict(list)
            for row in reading.not_scored[:MOST_TABULATED]:
                by_reason[row.reason].append(str(row.label))
            parts.append(f"<h2>{heading}</h2>")
            parts += [
                _paragraph(f"{', '.join(rows)}: {why}.", "compact")
                for why, rows in by_reason.items()
            ]
            rest = len(reading.not_scored) - MOST_TABULATED
            parts.append(html.body(all_rows.more(rest, is_in_csv=reading is audit.reading)))
    return _section(*parts) if parts else ""


def _method(audit: Audit) -> str:
    bands = "; ".join(
        f"{f'above {BANDS[-2].up_to:g}' if band is BANDS[-1] else f'up to {band.up_to:g}'}, "
        f"{band.meaning}"
        for band in BANDS
    )
    preparation = ["<h2>How the table was prepared</h2>", html.body(audit.preparation.blocks)]
    return _section(
        "<h2>Method</h2>",
        _paragraph(all_rows.what_was_read(audit)),
        _paragraph(all_rows.settings(audit)),
        *(preparation if audit.preparation.steps else []),
        "<h2>How to read a score</h2>",
        _paragraph(f"{METHOD[0]} A score tells where a row is: {bands}."),
        *map(_paragraph, METHOD[1:]),
    )


def _record(audit: Scoring, repeat: command.Command | None) -> str:
    versions = ", ".join(f"{name} {number}" for name, number in provenance.versions(audit).items())
    names = provenance.paths(audit) or ["", ""]
    facts = [("Date", str(date.today())), *_input("Input", audit.reading, names[0])]
    facts += _input("Reference", audit.reference, names[-1]) if audit.is_new else []
    facts += [("Software", versions)]
    how = ""
    if repeat is not None:
        lines = repeat.by_shell
        lines = {"Command": lines[command.POSIX]} if len({*lines.values()}) == 1 else lines
        facts += [(shell, f"<code>{for_html(line)}</code>") for shell, line in lines.items()]
        start = repeat.file.partition("/")[0]
        how = "" if start in ("-", "..") else f"Run the command in the folder that holds {start}."
        how += " Add -o again.html to write this report again."
    return _section(
        "<h2>To repeat this audit</h2>",
        f"<dl>{''.join(f'<dt>{name}</dt><dd>{fact}</dd>' for name, fact in facts)}</dl>",
        _paragraph(how, "note"),
        "<h2>To sign this audit</h2>",
        _review(["Conclusion"], "the whole audit"),
        attributes=' class="together"',
    )


def _input(role: str, reading: Reading, path: str) -> list[tuple[str, str]]:
    known = provenance.of_input(reading)
    name = (
        path
        or known["name"]
        or "data in memory; the hash is of its scored values, as float64 by row"
    )
    return [(role, for_html(name)), ("SHA-256", f"<code>{known['sha256']}</code>")]


def _keyed(blocks: Sequence[Block]) -> str:
    """A table, with the paragraphs that explain it in small print."""
    return f'<div class="keyed">{html.body(blocks)}</div>'


def _section(*parts: str, attributes: str = "") -> str:
    return f"<section{attributes}>\n" + "\n".join(filter(None, parts)) + "\n</section>"


def _paragraph(text: str, kind: str = "") -> str:
    return f'<p class="{kind}">{for_html(text)}</p>' if text else ""
