"""The audit as a whole: first what was found, and last how."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from lofedu.audits.audited import Audit
from lofedu.audits.report import context, phrases, provenance
from lofedu.audits.report.gatherings import Gathering, find_gatherings
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import column, listed
from lofedu.data.files import Reading, Source
from lofedu.render.document import Block, Grid, Heading, Paragraph, Title
from lofedu.render.escape import shortened
from lofedu.render.numbers import count, score

MOST_LISTED, MOST_NAMED = 10, 30  # rows, columns
ADVICE = "A flag is a reason to investigate a row, not to delete it."


def of_audit(audit: Audit) -> list[Block]:
    rows = audit.flagged_rows[:MOST_LISTED].tolist()
    highest = [
        flags(audit, rows, across_k=True),
        *more(len(audit.flagged_rows) - len(rows)),
        Paragraph(f"{key_to_flags(audit)} {ADVICE}"),
    ]
    findings = [
        block
        for finding in audit.findings
        for block in (Heading(finding.title), Paragraph(f"{finding.text} {finding.advice}"))
    ]
    return [
        Title(f"LOF audit of {subject(audit)}"),
        *(Paragraph(gathered(audit, gathering)) for gathering in find_gatherings(audit)),
        Paragraph(outcome(audit)),
        *(highest if rows else []),
        *findings,
        *special_rows(audit, MOST_LISTED),
        Heading("Method"),
        Paragraph(what_was_read(audit)),
        Paragraph(settings(audit)),
    ]


def subject(audit: Scoring) -> str:
    if audit.model:
        return "new rows against a fitted model" if audit.is_new else "a fitted model"
    name = audit.reading.source.name if audit.reading.source else "a table"
    if not audit.is_new:
        return name
    reference = audit.reference.source.name if audit.reference.source else "a reference table"
    return " against ".join(provenance.paths(audit) if name == reference else (name, reference))


def gathered(audit: Scoring, gathering: Gathering) -> str:
    name, first, last = (shortened(text, 60) for text in gathering[:3])
    where = f"where {name} is “{first}”"
    if gathering.column in context.of_audit(audit).dates:
        where = f"where {name} is {first if first == last else f'from {first} to {last}'}"
    flags, rows = len(audit.flagged_rows), len(audit.trace)
    how_many = "all" if gathering.flags == flags else f"{gathering.flags:,} of the"
    return (
        f"The flags gather {where}. These {gathering.rows:,} of the {rows:,} rows hold {how_many} "
        f"{flags:,} flags, which is more than chance would give."
    )


def outcome(audit: Scoring) -> str:
    flags, rows, top = len(audit.flagged_rows), len(audit.trace), audit.ranked_rows[0]
    if flags:
        sentences = [f"{flags:,} of {count(rows, 'row')} {'is' if flags == 1 else 'are'} flagged."]
    else:
        sentences = [
            f"No row of {rows:,} is flagged. The highest score is "
            f"{score(audit.trace.lof[top], audit.cutoff)}, at row {audit.trace.labels[top]}, and "
            f"the cutoff is {phrases.cutoff(audit)}."
        ]
    if unscored := len(audit.reading.not_scored):
        sentences.append(f"{count(unscored, 'more row')} could not be scored.")
    return " ".join(sentences)


def flags(audit: Scoring, rows: Sequence[int], *, across_k: bool) -> Grid:
    """One line for each row, with its context."""
    trace, leaders = audit.trace, [phrases.leader(audit, row) for row in rows]
    columns = {"row": [str(trace.labels[row]) for row in rows]}
    if any(leaders):
        pairs = [phrases.values(audit, leader) if leader else ("", "") for leader in leaders]
        columns["leading column"] = [str(leader.name) if leader else "" for leader in leaders]
        columns["value"], columns["typical"] = map(list, zip(*pairs, strict=True))
    columns["LOF"] = [score(trace.lof[row], audit.cutoff) for row in rows]
    if audit.model and (abs(audit.exact.lof[rows] / trace.lof[rows] - 1) > 1e-3).any():
        columns["exact"] = [score(audit.exact.lof[row], audit.cutoff) for row in rows]
    if across_k:
        audit.alternatives.prepare(rows)
        curves = map(audit.alternatives.across_k, rows)
        columns["flagged at"] = [f"{c.times_flagged} of {len(c.ks)} k" for c in curves]
    align = "".join("l" if name in ("row", "leading column") else "r" for name in columns)
    grid = Grid(list(columns), list(zip(*columns.values(), strict=True)), align)
    return context.added_to(grid, [_context(audit, row) for row in rows], room=300)


def _context(audit: Scoring, row: int) -> dict[Hashable, str]:
    missing = listed(map(column, audit.reading.gaps_in(row)), 3)
    return context.of_row(audit, row) | ({"no value for": missing} if missing else {})


def key_to_flags(audit: Scoring) -> str:
    ks = audit.alternatives.ks
    typical = f"{phrases.key_to_typical(audit)} " * audit.trace.metric.has_coordinates
    return (
        f"{typical}LOF is its score, and the cutoff is {phrases.cutoff(audit)}. “Flagged at” "
        f"counts the values of k ({ks[0]} to {ks[-1]} neighbors) that give a flag."
    )


def special_rows(audit: Scoring, most: int) -> list[Block]:
    """A model's artifacts, and the rows that took no part."""
    blocks = artifacts(audit, most)
    for heading, reading in with_unscored_rows(audit).items():
        cells = [(str(row.label), row.reason) for row in reading.not_scored[:most]]
        blocks += [Heading(heading), Grid(("row", "why"), cells, "ll")]
        blocks += more(len(reading.not_scored) - most, is_in_csv=reading is audit.reading)
    return blocks


def with_unscored_rows(audit: Scoring) -> dict[str, Reading]:
    """Each under the heading of its list."""
    readings = {"Not scored": audit.reading}
    if audit.is_new:
        readings["Not used from the reference"] = audit.reference
    return {heading: reading for heading, reading in readings.items() if reading.not_scored}


def artifacts(audit: Scoring, most: int) -> list[Block]:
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


def what_was_read(audit: Scoring) -> str:
    reading, names = audit.reading, audit.reading.table.columns
    sentences = [f"{count(len(names), 'column')} used: {listed(names, MOST_NAMED)}."]
    if not audit.trace.metric.has_columns:
        sentences = ["The table is a matrix of distances."]
    if audit.categories:
        sentences.append(f"Used as categories: {listed(audit.categories)}.")
    by_reason: dict[str, list[Hashable]] = defaultdict(list)
    for name, why in audit.left_out.items():
        if name not in (reading.id, *reading.id_columns):
            by_reason[why].append(name)
    if by_reason:
        groups = (f"{listed(group, MOST_NAMED)} ({why})" for why, group in by_reason.items())
        sentences.append(f"Left out: {'; '.join(groups)}.")
    sentences.append(_row_names(reading))
    if reading.source and (unusual := _unusual_form(reading.source)):
        sentences.append(f"The file was read with {listed(unusual)}.")
    sentences += dict.fromkeys([*reading.remarks, *audit.reference.remarks])
    if audit.model and audit.model.derived:
        sentences.append("Transformed columns are shown as the model saw them, in its units.")
    if audit.is_new:
        sentences.append(
            f"Neighbors come from {count(len(audit.reference.table), 'reference row')}."
        )
    return " ".join(sentences)


def settings(audit: Scoring) -> str:
    trace = audit.trace
    how = audit.preparation.summary if trace.metric.can_scale else ""
    if audit.model:
        how = (
            f"The model is {' then '.join(audit.model.steps)}. Its scores were reproduced from "
            "its own neighbors."
        )
    third = ", a third of the rows" * (trace.k == len(trace.reference) // 3)
    return (
        f"{how} Rows are compared by {trace.metric} distance, with k = {trace.k}{third}. "
        f"{phrases.cutoff_origin(audit)}"
    ).lstrip()


def _row_names(reading: Reading) -> str:
    if reading.id is not None:
        return f"Rows are named by {listed(reading.id_columns or [reading.id])}."
    if reading.source is not None:
        return "Rows are numbered as in a spreadsheet."
    return "Rows keep their labels, or else count from 0."


def _unusual_form(source: Source) -> list[str]:
    """How the file differs from a plain CSV, so that a wrong guess is seen."""
    is_unicode = (source.encoding or "utf").startswith(("utf", "ascii"))
    forms = {
        f"the sheet {source.sheet}": source.sheet,
        f"the encoding {source.encoding}": not is_unicode,
        "decimal commas": source.decimal == ",",
        "no header": source.header_row == 0,
        f"the header in row {source.header_row}": (source.header_row or 0) > 1,
    }
    return [form for form, applies in forms.items() if applies]
