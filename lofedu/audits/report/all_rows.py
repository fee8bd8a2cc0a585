"""The audit as a whole: what was read, the settings, the highest flags and the findings."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from lofedu.audits.audited import Audit
from lofedu.audits.report import phrases
from lofedu.audits.scoring import Scoring
from lofedu.data.files import Reading, Source
from lofedu.lesson import overview
from lofedu.render.document import Block, Grid, Heading, Paragraph, Title
from lofedu.render.numbers import count, score

MOST_LISTED = 10
ADVICE = "A flag is a reason to investigate a row, not to delete it."


def of_audit(audit: Audit) -> list[Block]:
    findings = [
        block
        for finding in audit.findings
        for block in (Heading(finding.title), Paragraph(f"{finding.text} {finding.advice}"))
    ]
    return [
        Title(title(audit)),
        Paragraph(f"{outcome(audit)} {settings(audit)}"),
        *_highest(audit),
        *what_was_read(audit),
        *not_scored(audit, MOST_LISTED),
        *findings,
        *artifacts(audit, MOST_LISTED),
    ]


def title(audit: Scoring) -> str:
    return f"LOF audit of {subject(audit)}"


def subject(audit: Scoring) -> str:
    is_new = audit.reading is not audit.reference
    if audit.model:
        return "new rows against a fitted model" if is_new else "a fitted model"
    name = audit.reading.source.name if audit.reading.source else "a table"
    reference = audit.reference.source.name if audit.reference.source else "a reference table"
    return f"{name} against {reference}" if is_new else name


def outcome(audit: Audit) -> str:
    flags, unscored = len(audit.flagged_rows), len(audit.reading.not_scored)
    rest = f", and {unscored:,} more could not be scored" if unscored else ""
    return (
        f"{flags:,} of {count(len(audit.trace), 'row')} {'is' if flags == 1 else 'are'} flagged"
        f"{rest}. The cutoff of {phrases.cutoff(audit)} {phrases.cutoff_origin(audit)}."
    )


def settings(audit: Audit) -> str:
    trace = audit.trace
    if audit.model:
        return (
            f"The model is {' then '.join(audit.model.steps)}, with k = {trace.k} and the metric "
            f"{trace.metric.name}. Its scores were reproduced from its own neighbors."
        )
    third = " That k is a third of the rows." * (trace.k == len(trace.reference) // 3)
    return f"Settings: {overview.settings(trace)}{third}"


def flags(audit: Audit, rows: Sequence[int], *, across_k: bool) -> Grid:
    """One line for each row. Every column of the grid is a list that starts with its heading."""
    trace, features = audit.trace, [audit.surroundings.features(row, 1) for row in rows]
    columns = [
        ("l", ["row", *(str(trace.labels[row]) for row in rows)]),
        ("r", ["LOF", *(score(trace.lof[row], audit.cutoff) for row in rows)]),
    ]
    if audit.model and (abs(audit.exact.lof[rows] / trace.lof[rows] - 1) > 1e-3).any():
        exact = (score(audit.exact.lof[row], audit.cutoff) for row in rows)
        columns.append(("r", ["exact", *exact]))
    if all(features):
        values, typical = zip(*(phrases.values(leader) for (leader,) in features), strict=True)
        columns += [
            ("l", ["leading column", *(str(leader.name) for (leader,) in features)]),
            ("r", ["value", *values]),
            ("r", ["neighbors", *typical]),
            ("r", ["share", *(f"{leader.share:.0%}" for (leader,) in features)]),
        ]
    if across_k:
        audit.alternatives.prepare(rows)
        curves = map(audit.alternatives.across_k, rows)
        columns.append(
            ("r", ["flagged at", *(f"{c.times_flagged} of {len(c.ks)} k" for c in curves)])
        )
    header, *cells = zip(*(column for _, column in columns), strict=True)
    return Grid(header, cells, "".join(side for side, _ in columns))


def key_to_flags(audit: Audit) -> str:
    ks, metric = audit.alternatives.ks, audit.trace.metric
    shares = (
        "“Neighbors” is their median value. The share is that column's part of the "
        f"{phrases.distance(metric)} to them, not of LOF. "
    )
    return f"{shares * metric.has_coordinates}The values of k run from {ks[0]} to {ks[-1]}."


def what_was_read(audit: Audit) -> list[Block]:
    reading, names = audit.reading, audit.reading.table.columns
    if not audit.trace.metric.has_columns:
        sentences = ["The table is a matrix of distances."]
    else:
        sentences = [f"{count(len(names), 'column')} used: {phrases.listed(names)}."]
    by_reason: dict[str, list[Hashable]] = defaultdict(list)
    for name, why in reading.left_out.items():
        if name != reading.id:
            by_reason[why].append(name)
    if by_reason:
        groups = (f"{phrases.listed(group)} ({why})" for why, group in by_reason.items())
        sentences.append(f"Left out: {'; '.join(groups)}.")
    sentences.append(_row_names(reading))
    if reading.source and (unusual := _unusual_form(reading.source)):
        sentences.append(f"Read with {phrases.listed(unusual)}.")
    if audit.model and audit.model.derived:
        sentences.append("Transformed columns are shown as the model saw them, in its units.")
    if reading is not audit.reference:
        unusable = len(audit.reference.not_scored)
        sentences.append(
            f"Neighbors come from {count(len(audit.reference.table), 'reference row')}"
            + (f"; {unusable:,} more could not be read." if unusable else ".")
        )
    return [Paragraph(" ".join(sentences))]


def not_scored(audit: Audit, most: int) -> list[Block]:
    blocks: list[Block] = []
    parts = {"Not scored": audit.reading}
    if audit.reference is not audit.reading:
        parts["Not used from the reference"] = audit.reference
    for heading, reading in parts.items():
        if rows := reading.not_scored:
            cells = [(str(row.label), row.reason) for row in rows[:most]]
            blocks += [Heading(heading), Grid(("row", "why"), cells, "ll")]
            blocks += more(len(rows) - most, is_in_csv=reading is audit.reading)
    return blocks


def artifacts(audit: Audit, most: int) -> list[Block]:
    found = list(audit.artifacts.values())
    cells = [
        (
            str(artifact.label),
            "flagged" if artifact.is_flagged else "passed",
            score(artifact.lof, audit.cutoff),
            score(artifact.exact_lof, artifact.exact_cutoff),
            artifact.cause,
        )
        for artifact in found[:most]
    ]
    grid = Grid(("row", "the model", "its LOF", "exact LOF", "cause"), cells, "llrrl")
    return [Heading("Artifacts"), grid, *more(len(found) - most)] if found else []


def more(rows: int, *, is_in_csv: bool = True) -> list[Block]:
    hint = " The CSV output lists every row." if is_in_csv else ""
    return [Paragraph(f"… and {rows:,} more.{hint}")] if rows > 0 else []


def _highest(audit: Audit) -> list[Block]:
    rows = audit.flagged_rows[:MOST_LISTED].tolist()
    if not rows:
        return [Paragraph(highest_unflagged(audit))]
    grid, rest = flags(audit, rows, across_k=True), len(audit.flagged_rows) - len(rows)
    return [grid, *more(rest), Paragraph(f"{key_to_flags(audit)} {ADVICE}")]


def highest_unflagged(audit: Audit) -> str:
    row = audit.ranked_rows[0]
    lof = score(audit.trace.lof[row], audit.cutoff)
    return f"The highest score is {lof}, at row {audit.trace.labels[row]}."


def _row_names(reading: Reading) -> str:
    if reading.id is not None:
        return f"Rows are named by the column {reading.id}."
    if reading.source is not None:
        return "Rows are numbered as in a spreadsheet."
    return "Rows keep their labels, or else count from 0."


def _unusual_form(source: Source) -> list[str]:
    """How the file differs from a plain CSV, so that a wrong guess is seen."""
    forms = {
        f"the sheet {source.sheet}": source.sheet,
        f"the encoding {source.encoding}": not (source.encoding or "utf").startswith(
            ("utf", "ascii")
        ),
        "decimal commas": source.decimal == ",",
        "no header": source.header_row == 0,
        f"the header in row {source.header_row}": (source.header_row or 0) > 1,
    }
    return [form for form, applies in forms.items() if applies]
