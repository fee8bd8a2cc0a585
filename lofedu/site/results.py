"""What the calculator shows of an audit: a summary, a picture, the rows and one explanation."""

import numpy as np

from lofedu.audits import Audit, report
from lofedu.audits.report import all_rows, charts, phrases
from lofedu.audits.report.gatherings import find_gatherings
from lofedu.lesson.notation import suits_fractions
from lofedu.lof.points import Point
from lofedu.render import html, numbers
from lofedu.render.chart import Axis, Chart
from lofedu.render.document import Block, Fold, Heading, Paragraph
from lofedu.render.escape import for_html, shortened

MOST_LISTED, MOST_IN_FRACTIONS, MOST_NAMED = 300, 30, 3
PICTURE = (380, 230)
MORE_ROWS = "There are {count:,} more rows with lower scores. Type a name above to find any row."


def everything(audit: Audit) -> dict[str, str]:
    """The content of each part of the page. The row with the highest score is explained."""
    top = int(audit.ranked_rows[0])
    read = f"{all_rows.what_was_read(audit)} {phrases.cutoff_origin(audit)}"
    return {
        "outcome": f"<h2>{for_html(all_rows.outcome(audit))}</h2><p>{for_html(read)}</p>",
        "picture": picture(audit),
        "rows": rows(audit, "", str(top)),
        "notes": html.body(_notes(audit)),
        "explanation": explanation(audit, top),
    }


def picture(audit: Audit) -> str:
    """All rows, in the two columns that say the most about the highest score."""
    table, is_flagged = audit.reading.table, audit.verdict.is_flagged
    features = audit.explain(table.labels[audit.ranked_rows[0]]).features
    places = sorted([table.column_of(f.name) for f in features if f.name in table.columns][:2])
    if len(places) < 2:
        return charts.scores_by_rank(audit)
    x, y = audit.reading.values[:, places].T
    is_drawn = np.isfinite(x) & np.isfinite(y)
    across, up = (str(table.columns[place]) for place in places)
    chart = Chart(Axis.around(across, x[is_drawn]), Axis.around(up, y[is_drawn]), *PICTURE)
    small = " small" * (len(table) > MOST_LISTED)
    for shown, kind in ((~is_flagged, f"passed{small}"), (is_flagged, "flag large")):
        chart.dots(x[shown & is_drawn], y[shown & is_drawn], kind)
    named = audit.ranked_rows if len(table) <= 10 else audit.flagged_rows[:MOST_NAMED]
    for row in named[is_drawn[named]]:
        chart.label(x[row], y[row], str(table.labels[row]), "strong")
    return charts.figure(chart, "All rows", {"flag": "flagged", "passed": "not flagged"})


def rows(audit: Audit, search: str, chosen: str | None) -> str:
    """The rows whose names hold the `search` text, highest score first. A click chooses one."""
    trace, search = audit.trace, search.strip().casefold()
    names = {row: str(trace.labels[row]).casefold() for row in audit.ranked_rows.tolist()}
    found = [row for row, name in names.items() if search in name]
    found.sort(key=lambda row: names[row] != search)
    in_fractions = len(trace) <= MOST_IN_FRACTIONS and all(
        suits_fractions(Point(trace, row)) for row in found
    )
    lines = "".join(
        _row(audit, row, str(row) == chosen, in_fractions) for row in found[:MOST_LISTED]
    )
    rest = len(found) - MOST_LISTED
    note = MORE_ROWS.format(count=rest) if rest > 0 else "" if found else "No row has that name."
    return lines + f"<p>{note}</p>" * bool(note)


def explanation(audit: Audit, row: int) -> str:
    why = audit.explain(audit.trace.labels[row])
    blocks = report.of_row(why, with_steps=True)
    at, heading = next((at, b) for at, b in enumerate(blocks) if isinstance(b, Heading))
    neighbors, steps = Fold(heading.text, blocks[at + 1 : -1]), blocks[-1]
    figures = f'<div class="pair">{charts.among_neighbors(why)}{charts.across_k(why)}</div>'
    return html.body(blocks[:at]) + figures + html.body([neighbors, steps])


def _row(audit: Audit, row: int, is_chosen: bool, in_fractions: bool) -> str:
    lof = audit.trace.lof[row]
    exact = numbers.as_fraction(lof) if in_fractions else None
    score = numbers.score(lof, audit.cutoff) if exact is None else exact
    return (
        f'<label><input type="radio" name="row" value="{row}"{" checked" * is_chosen}>'
        f"<span>{for_html(shortened(audit.trace.labels[row], 60))}</span> "
        f"<em>{'flagged' * bool(audit.verdict.is_flagged[row])}</em> <b>{score}</b></label>"
    )


def _notes(audit: Audit) -> list[Block]:
    gathered = (all_rows.gathered(audit, gathering) for gathering in find_gatherings(audit))
    folds = {f.title: [Paragraph(f"{f.text} {f.advice}")] for f in audit.findings} | {
        "The rows that could not be scored": all_rows.special_rows(audit, MOST_LISTED)[1:],
        "How the rows were compared": [
            Paragraph(all_rows.settings(audit)),
            *audit.preparation.blocks,
        ],
    }
    return [
        *map(Paragraph, gathered),
        *(Fold(title, blocks) for title, blocks in folds.items() if blocks),
    ]
