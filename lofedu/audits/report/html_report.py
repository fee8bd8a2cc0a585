"""The report: one HTML file that needs nothing else. It prints one page for each detailed row."""

from collections.abc import Hashable, Iterable, Sequence
from importlib.resources import files

from lofedu.audits.audited import DETAILED_FLAGS, Audit
from lofedu.audits.explanations import Explanation
from lofedu.audits.report import all_rows, charts, one_row, phrases, provenance
from lofedu.data.files import Reading
from lofedu.data.progress import with_progress
from lofedu.render import html
from lofedu.render.document import Fold, Link, Paragraph
from lofedu.render.escape import for_html
from lofedu.render.numbers import count, score
from lofedu.render.palette import LIGHT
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
    f"{all_rows.ADVICE} The row may hold an error, a rare but valid case, or the first sign of a "
    "real change. A score is no probability, and no test of significance. The changes that "
    "would clear a flag were found by trial and checked by scoring again; they show what sets "
    "the row apart in the data, not what happened to it.",
    "Further reading on the treatment of outliers: ISO 16269-4 and ASTM E178. This report does "
    "not claim to comply with either.",
)


def as_html(audit: Audit, top: int = DETAILED_FLAGS, points: Iterable[Hashable] = ()) -> str:
    details = audit.details(top, points)
    style = f":root {{ {LIGHT.css()} }}" + (files(__package__) / "html_report.css").read_text(
        "utf-8"
    )
    sections = [
        _overview(audit, details),
        *map(_row, with_progress(details, len(details), "Explaining")),
        _other_flags(audit, details),
        _all_special_rows(audit),
        _appendix(audit),
    ]
    return html.page(all_rows.title(audit), "\n".join(sections), style)


def _overview(audit: Audit, details: Sequence[Explanation]) -> str:
    findings = [
        f'<div class="finding"><p><b>{for_html(finding.title)}.</b> {for_html(finding.text)}</p>'
        f"<p><i>What to do:</i> {for_html(finding.advice)}</p></div>"
        for finding in audit.findings
    ]
    subject = all_rows.subject(audit)
    heading = subject if audit.reading.source else subject[0].upper() + subject[1:]
    return _section(
        f'<p class="kicker">Local Outlier Factor audit</p><h1>{for_html(heading)}</h1>',
        _tiles(audit),
        _paragraph([all_rows.outcome(audit), all_rows.settings(audit), all_rows.ADVICE]),
        html.body(all_rows.what_was_read(audit)),
        charts.scores_by_rank(audit),
        *(["<h2>Findings</h2>", *findings] if findings else []),
        _contents(audit, details),
        _special_rows(audit, MOST_IN_OVERVIEW),
    )


def _special_rows(audit: Audit, most: int) -> str:
    return html.body([*all_rows.artifacts(audit, most), *all_rows.not_scored(audit, most)])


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
        return "" if len(audit.flagged_rows) else _paragraph([all_rows.highest_unflagged(audit)])
    grid = all_rows.flags(audit, [why.row for why in details], across_k=True)
    pairs = zip(details, grid.rows, strict=True)
    linked = [(Link(str(why.label), f"#row-{why.row}"), *cells[1:]) for why, cells in pairs]
    rest = len(audit.flagged_rows) - sum(why.is_flagged for why in details)
    heading = "Flagged rows" if all(why.is_flagged for why in details) else "Rows in this report"
    more = [f'<a href="#other-flags">{count(rest, "further flag")}</a> at the end.'] * bool(rest)
    note = " ".join([for_html(all_rows.key_to_flags(audit)), *(f"See {link}" for link in more)])
    return f'<h2>{heading}</h2>{html.body([grid._replace(rows=linked)])}<p class="note">{note}</p>'


def _row(why: Explanation) -> str:
    state = "flagged" if why.is_flagged else "not flagged"
    badge = f'<span class="badge {"flag" * why.is_flagged}">{state}</span>'
    lof = f"<span>LOF <b>{score(why.lof, why.cutoff)}</b></span>"
    folds = [
        Fold("The neighbors' values", one_row.neighbors(why)),
        one_row.worked_steps(why),
    ]
    return _section(
        f'<p class="note source">{for_html(all_rows.title(why.audit))}</p>',
        f"<header><h2>Row {for_html(why.label)}</h2>{lof}{badge}</header>",
        _paragraph(one_row.standing(why)),
        _paragraph(one_row.cause(why)),
        _paragraph(one_row.firmness(why)),
        html.body([one_row.columns(why), Paragraph(one_row.key_to_columns(why))])
        if one_row.has_shares(why)
        else "",
        f'<div class="pair">{charts.among_neighbors(why)}{charts.across_k(why)}</div>',
        _nearest(why),
        html.body(folds),
        REVIEW,
        attributes=f' class="row" id="row-{why.row}"',
    )


def _nearest(why: Explanation) -> str:
    rows, labels = why.point.pairs.row, why.audit.reference.table.labels
    shown = rows[: one_row.MOST_NEIGHBORS].tolist()
    names = " ".join(f"<span>{for_html(labels[row])},</span>" for row in shown)
    names = f"{names} …" if len(shown) < len(rows) else names.removesuffix(",</span>") + ".</span>"
    return f'<p class="note names">Its {count(len(rows), "neighbor")}, nearest first: {names}</p>'


def _other_flags(audit: Audit, details: Sequence[Explanation]) -> str:
    detailed, trace = {why.row for why in details}, audit.trace
    rows = [row for row in audit.flagged_rows.tolist() if row not in detailed]
    if not rows:
        return ""
    listed = (
        f"{trace.labels[row]}\xa0({score(trace.lof[row], audit.cutoff)})"
        for row in rows[MOST_TABULATED:MOST_LISTED]
    )
    return _section(
        f"<h2>{count(len(rows), 'further flag')}</h2>",
        _paragraph(["Any of these gets a page of its own when it is named with --point."], "note"),
        html.body([all_rows.flags(audit, rows[:MOST_TABULATED], across_k=False)]),
        _paragraph([f"Then, each with its score: {', '.join(listed)}."], "compact")
        if len(rows) > MOST_TABULATED
        else "",
        html.body(all_rows.more(len(rows) - MOST_LISTED)),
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
    facts += [("Settings", for_html(", ".join(settings).replace("_origin", " origin")))]
    facts += [("Software", versions)]
    if command := provenance.command(audit):
        facts.append(("Command", f"<code>{for_html(command)}</code>"))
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
    return [(role, for_html(name)), ("SHA-256", f"<code>{known['sha256']}</code>")]


def _section(*parts: str, attributes: str = "") -> str:
    return f"<section{attributes}>\n" + "\n".join(parts) + "\n</section>"


def _paragraph(sentences: Iterable[str], kind: str = "") -> str:
    return f'<p class="{kind}">{for_html(" ".join(sentences))}</p>'
