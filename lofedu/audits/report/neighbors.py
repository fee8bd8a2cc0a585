"""A row's neighbors: what they share, a table of them, and the worked steps that use them."""

from collections.abc import Hashable
from dataclasses import replace

from lofedu.audits.explanations import Explanation
from lofedu.audits.features import Feature, cell
from lofedu.audits.report import context, phrases
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import column, listed
from lofedu.data.files import Reading
from lofedu.lof.points import Point
from lofedu.render.document import Block, Cell, Fold, Grid, Marked, Paragraph

MOST_LISTED = 25
MODELS_STEPS = (
    "These are the model's steps, on the columns as they reach it. Unlike the definition, it keeps "
    "exactly k neighbors where more of them tie, and in effect adds 1e-10 to every distance."
)
PREPARED_STEPS = "These steps use the prepared numbers, not the values of your table."


def about(why: Explanation) -> str:
    doubted = [feature.name for feature in why.features[:1]]
    alike = (shared for shared in context.shared(why) if not shared.is_unlike_row)
    sentences = [shared.sentence for shared in alike if shared.column not in doubted][:2]
    origin = "They are rows of the reference, marked “ref.”, and not of the audited table."
    return " ".join([origin] * why.audit.is_new + sentences)


def table(why: Explanation, most: int, room: int) -> list[Block]:
    """The row and then its nearest neighbors, each with its context and leading values."""
    audit, pairs, leaders = why.audit, why.point.pairs, phrases.measurements(why.features)[:2]
    rows, measured = pairs.row[:most].tolist(), [feature.name for feature in leaders]
    own = (_measured(audit, audit.reading, why.row, feature) for feature in leaders)
    lines: list[list[Cell]] = [[Marked(str(why.label)), *own, "this row"]]
    cells = [context.of_row(audit, why.row)]
    for row, distance in zip(rows, pairs.distance.tolist(), strict=False):
        label = _as_neighbor(why, audit.reference.table.labels[row])
        values = (_measured(audit, audit.reference, row, feature) for feature in leaders)
        lines.append([label, *values, phrases.length(audit, distance)])
        cells.append(context.of_row(audit, row, is_neighbor=True))
    first = dict.fromkeys([*(shared.column for shared in context.shared(why)), *audit.categories])
    cells = [{n: own[n] for n in first | own if n in own and n not in measured} for own in cells]
    grid = Grid(("row", *map(column, measured), "distance"), lines, "lr" + "r" * len(leaders))
    key = _key(why, rows)
    return [context.added_to(grid, cells, room), *([Paragraph(key)] if key else [])]


def _measured(audit: Scoring, reading: Reading, row: int, feature: Feature) -> str:
    at = reading.table.column_of(feature.name)
    is_gap = reading.gaps[row, at]
    return "missing" if is_gap else phrases.value(audit, feature, cell(reading.table, row, at))


def _key(why: Explanation, rows: list[int]) -> str:
    size, sentences = len(why.point.pairs.row), []
    if len(rows) < size:
        sentences.append(f"These are the nearest {len(rows)} of its {size:,} neighbors.")
    known = why.audit.reference.categories
    if mixed := [name for name, own in why.categories.items() if (known[name][rows] != own).any()]:
        sentences.append(
            f"Each row is measured from what is typical of its own "
            f"{listed(mixed, 3)}, so a neighbor from another group may have other values."
        )
    return " ".join(sentences)


def worked_steps(why: Explanation, *, is_open: bool = False) -> Fold:
    audit = why.audit
    notes = [MODELS_STEPS] if audit.trace is not audit.exact else []
    notes += [PREPARED_STEPS] if audit.scale == "auto" else []
    steps = _with_marked_neighbors(why).steps(expand=False)
    return Fold("The worked steps", [*map(Paragraph, notes), *steps.blocks[1:]], is_open)


def _with_marked_neighbors(why: Explanation) -> Point:
    trace, known = why.audit.trace, why.audit.trace.scored_against
    if known is None:
        return why.point
    labels = list(known.labels)
    for row in why.point.pairs.row.tolist():
        labels[row] = _as_neighbor(why, labels[row])
    marked = replace(known, table=replace(known.table, labels=labels))
    return Point(replace(trace, scored_against=marked), why.row)


def _as_neighbor(why: Explanation, label: Hashable) -> str:
    """A reference often has the same labels as the audited rows."""
    return f"ref. {label}" if why.audit.is_new else str(label)
