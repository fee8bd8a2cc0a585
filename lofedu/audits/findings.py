"""What to know about the table before trusting its flags. Each finding says what to do."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from lofedu.audits.scoring import Scoring
from lofedu.data.errors import some_of
from lofedu.data.scaling import departures
from lofedu.metrics import length
from lofedu.scores.verdict import BANDS, DEFAULT_CUTOFF, is_above

MANY_COLUMNS = 15
LOW_CONTRAST = 2 / 3  # the distance to the nearest row, as a share of that to any row
DOMINANT_SHARE = 0.8
FEW_ROWS, DOMINANT_AMONG_FEW = 20, 0.99  # among few rows, chance alone often gives one column 80%
MANY_HIGH_SCORES = ((0.1, 5), (0.05, 100))  # more than this share, and at least so many rows
STRONG = BANDS[-2].up_to
WIDER = 5  # times k, to look for groups of more than k odd rows
FLAGS_CHECKED_ACROSS_K = 20  # in a large table


class Finding(NamedTuple):
    name: str
    title: str
    text: str
    advice: str


def find_all(audit: Scoring) -> list[Finding]:
    checks = (
        _artifacts,
        _piles,
        _large_k,
        _new_in_constant_column,
        _many_columns,
        _dominant_column,
        _many_high_scores,
        _hidden_groups,
        _hangs_on_k,
        _tie_at_cut,
    )
    return [finding for check in checks if (finding := check(audit))]


def _artifacts(audit: Scoring) -> Finding | None:
    if not audit.artifacts:
        return None
    extra = sum(artifact.is_flagged for artifact in audit.artifacts.values())
    causes = Counter(artifact.cause for artifact in audit.artifacts.values())
    return Finding(
        "artifacts",
        "Some of the model's verdicts are artifacts",
        f"Exact scores clear {extra:,} of the model's {len(audit.flagged_rows):,} flags and flag "
        f"{len(audit.artifacts) - extra:,} more. The causes: "
        f"{', '.join(f'{cause} ({times:,})' for cause, times in causes.most_common())}.",
        "Judge these rows by the exact score. lofedu.LocalOutlierFactor gives it directly.",
    )


def _piles(audit: Scoring) -> Finding | None:
    known = audit.exact.reference
    if not known.in_pile.any():
        return None
    beside = int(audit.exact.beside_pile[audit.flagged_rows].sum())
    whose = "lofedu's pile rule keeps their scores finite"
    if audit.trace is not audit.exact:
        whose = "the model may give them millions; lofedu's pile rule gives the exact scores"
    return Finding(
        "piles",
        "Piles of identical rows",
        f"{known.in_pile.sum():,} rows lie in piles of more than k = {known.k} identical rows; the "
        f"tallest holds {known.neighbor_count[known.in_pile].max() + 1:,}. A pile is very dense, "
        f"so rows beside it score high ({whose})."
        + (f" This affects {beside:,} of the {len(audit.flagged_rows):,} flags." if beside else ""),
        "Check whether the copies are real, or come from a default value, a stuck sensor, coarse "
        "rounding or a double import. Remove the false ones and audit again.",
    )


def _large_k(audit: Scoring) -> Finding | None:
    known = audit.exact.reference
    if known.k <= max(len(known) / 2, 2):
        return None
    return Finding(
        "large_k",
        "k is too large for this table",
        f"With k = {known.k} among {len(known):,} rows, all rows share most of their neighbors. "
        "Scores then sink toward 1, even that of an obvious outlier.",
        f"Use a k of at most {max(len(known) // 3, 1):,}.",
    )


def _new_in_constant_column(audit: Scoring) -> Finding | None:
    if not audit.is_new:
        return None
    found = departures(audit.reference.table, audit.reading.table)
    if not found:
        return None
    names = some_of([audit.reference.table.columns[column] for column in found])
    rows = np.any(list(found.values()), axis=0).nonzero()[0].tolist()
    return Finding(
        "new_in_constant_column",
        "A column that never varied has a new value",
        f"The reference has a single value in {names}, from which {_some(audit, rows)} departed. "
        "With no spread to compare with, the size of such a score means little.",
        "Inspect these rows. If the change is expected, leave the column out (--columns).",
    )


def _many_columns(audit: Scoring) -> Finding | None:
    known = audit.exact.reference
    points = known.space.points
    if not known.metric.has_coordinates or len(known.columns) < MANY_COLUMNS or len(points) < 3:
        return None
    a, b = np.random.default_rng(0).integers(len(points), size=(2, 1000))
    any_row = np.median(length((points[a] - points[b])[a != b], known.metric.p))
    nearest = np.median(known.metric.as_length(known.neighborhoods.gap)) / known.space.unit
    if nearest < LOW_CONTRAST * any_row:
        return None
    return Finding(
        "many_columns",
        "Too many columns for distances to discriminate",
        f"With {len(known.columns):,} columns, a row's nearest neighbor is typically "
        f"{nearest / any_row:.0%} as far away as any other row. Scores then crowd around 1, and "
        "a row that is odd in a few columns can pass.",
        "Audit small groups of related columns, one group at a time (--columns).",
    )


def _dominant_column(audit: Scoring) -> Finding | None:
    known = audit.exact.reference
    if (
        not (known.metric.has_coordinates and known.metric.can_scale)
        or len(known.columns) < 2
        or not np.ptp(known.space.rows, axis=0).any()
    ):
        return None
    variance = known.space.rows.var(axis=0)
    name, share = known.columns[int(variance.argmax())], variance.max() / variance.sum()
    least = DOMINANT_SHARE if len(known) >= FEW_ROWS else DOMINANT_AMONG_FEW
    if audit.scale not in ("auto", "standard") and share > least:
        return Finding(
            "dominant_column",
            "One column dominates",
            f"The column {name!r} holds {np.floor(share * 1000) / 10:g}% of all variance, so the "
            "other columns hardly affect who counts as a neighbor.",
            "Standardize the columns, unless that column is meant to weigh so much.",
        )
    return _leading_column(audit)


def _leading_column(audit: Scoring) -> Finding | None:
    rows = audit.flagged_rows[:200].tolist()
    if len(rows) < 10 or len(audit.trace.columns) < 3:
        return None
    leaders: Counter[Hashable] = Counter()
    for done, row in enumerate(rows, 1):
        leaders[audit.features(row, 1)[0].name] += 1
        name, times = leaders.most_common(1)[0]
        if times + len(rows) - done < DOMINANT_SHARE * len(rows):  # even if it led in all the rest
            return None
    return Finding(
        "dominant_column",
        "One column dominates",
        f"The column {name!r} has the largest share in {times} of the {len(rows)} highest flags.",
        "Check how it is measured and recorded. Audit once more without it, to see what it hides.",
    )


def _many_high_scores(audit: Scoring) -> Finding | None:
    is_high = is_above(audit.exact.lof, DEFAULT_CUTOFF)
    if not any(is_high.mean() > share and is_high.sum() >= n for share, n in MANY_HIGH_SCORES):
        return None
    if not audit.is_new:
        meaning = "The data may have no clear clusters, or k may be too small."
        advice = f"Try a larger k, such as {min(2 * audit.exact.k, len(is_high) - 1)}."
    else:
        meaning = "The new rows may have shifted as a whole, or the reference may not cover them."
        advice = "Compare the two tables' units and ranges, and try a larger k."
    strong = is_above(audit.exact.lof, STRONG).sum()
    return Finding(
        "many_high_scores",
        "Many high scores",
        f"{is_high.mean():.0%} of the rows score above {DEFAULT_CUTOFF}, and {strong:,} above "
        f"{STRONG:g}. {meaning}",
        f"{advice} If many remain, read the scores as a ranking and start from the top.",
    )


def _hidden_groups(audit: Scoring) -> Finding | None:
    """More than k rows with the same error are each other's neighbors, and look ordinary."""
    known, cutoff = audit.exact, max(STRONG, audit.cutoff)
    wider = min(WIDER * known.k, len(known) // 10)  # a larger group is a cluster in its own right
    if audit.is_new or wider <= known.k or not known.metric.has_coordinates:
        return None
    rows, lof = audit.alternatives.among_sample(wider)
    is_hidden = is_above(lof, cutoff) & ~audit.verdict.is_flagged[rows]
    is_hidden &= ~is_above(known.lof[rows], DEFAULT_CUTOFF)
    hidden = rows[is_hidden][np.argsort(-lof[is_hidden], kind="stable")].tolist()
    number = len(hidden) * len(known) // len(rows)
    if len(hidden) < 3 or number < known.k / 2:
        return None
    how_many = f"{number:,}"
    if len(rows) < len(known):
        how_many = f"About {round(number, 1 - len(str(number))):,}"
    return Finding(
        "hidden_groups",
        "Some odd rows hide each other",
        f"{how_many} rows are not flagged, but would score above {cutoff:.3g} with k = {wider} "
        f"({_some(audit, hidden)}). They lie in small groups apart from the rest, so with "
        f"k = {known.k} they are each other's neighbors. An error that repeats looks like this.",
        f"Audit again with k = {wider}.",
    )


def _hangs_on_k(audit: Scoring) -> Finding | None:
    other, flags = audit.alternatives, audit.flagged_rows.tolist()
    checked = flags if other.covers_all else flags[:FLAGS_CHECKED_ACROSS_K]
    other.prepare(checked)
    times, half = other.times_flagged(), len(other.ks) / 2
    shaky = [row for row in checked if times[row] < half]
    passed = audit.ranked_rows[len(flags) :].tolist() if other.covers_all else []
    missed = [row for row in passed if times[row] > half]
    labels, span = audit.trace.labels, f"values of k from {other.ks[0]} to {other.ks[-1]}"
    shaky, missed = (
        [r for r in rows if labels[r] not in audit.artifacts] for rows in (shaky, missed)
    )
    sentences = []
    if shaky:
        among = f"{len(checked):,}{'' if checked == flags else ' highest'}"
        sentences.append(
            f"For {len(shaky):,} of the {among} flagged ({_some(audit, shaky)}), most {span} "
            "would give no flag."
        )
    if missed:
        sentences.append(
            f"For {len(missed):,} not flagged ({_some(audit, missed)}), most {span} "
            "would give a flag."
        )
    if not sentences:
        return None
    return Finding(
        "hangs_on_k",
        "Some verdicts hang on k",
        " ".join(sentences),
        "Treat these rows as borderline. Choose k above the size of the largest group of rows "
        "that should still count as outliers.",
    )


def _tie_at_cut(audit: Scoring) -> Finding | None:
    verdict, known = audit.verdict, audit.trace.reference
    if not verdict.tied_at_cut or verdict.contamination is None:
        return None
    return Finding(
        "tie_at_cut",
        "A tie at the contamination cut",
        f"{verdict.tied_at_cut:,} rows share the score at the cut and are treated alike, so "
        f"{100 * is_above(known.lof, verdict.cutoff).mean():.3g}% of the rows lie above it, "
        f"not {100 * verdict.contamination:g}%.",
        "Review the tied rows together, or give a cutoff instead of a share.",
    )


def _some(audit: Scoring, rows: Sequence[int]) -> str:
    names = ", ".join(str(audit.trace.labels[row]) for row in rows[:5])
    return f"row {names}" if len(rows) == 1 else f"rows {names}{', …' if len(rows) > 5 else ''}"
