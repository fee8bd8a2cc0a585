"""The report's figures. Each is small enough to be read at its own size on a phone."""

import re
from importlib.resources import files

import numpy as np

from lofedu.audits.explanations import Explanation
from lofedu.audits.features import Feature
from lofedu.audits.report import context, one_row, phrases
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import column
from lofedu.data.arrays import Floats, Ints
from lofedu.metrics import Haversine
from lofedu.render.chart import Axis, Chart
from lofedu.render.escape import for_html, shortened

STYLE = (files(__package__) / "charts.css").read_text("utf-8")  # it uses the palette's variables
SIZE = (340, 210)
MOST_DOTS = 600
LARGEST = 1e100  # of the values that an axis can hold
VERDICTS = {"flag": "flagged", "passed": "not flagged", "cutoff": "cutoff"}


def scores_by_rank(audit: Scoring) -> str:
    lof, flags = audit.trace.lof[audit.ranked_rows], len(audit.flagged_rows)
    spaced = np.geomspace(1, len(lof), MOST_DOTS).round().astype(int)
    ranks = np.union1d(spaced, [max(flags, 1), min(flags + 1, len(lof))])
    chart = _of_scores(audit, Axis("rank, highest score first", 0.85, 1.15 * len(lof), is_log=True))
    for shown, kind in ((ranks[ranks > flags], "passed small"), (ranks[ranks <= flags], "flag")):
        chart.dots(shown, lof[shown - 1], kind)
    chart.label(1, lof[0], str(audit.trace.labels[audit.ranked_rows[0]]))
    return figure(chart, "Scores by rank", VERDICTS)


def scores_in_order(audit: Scoring) -> str:
    """By the first column of dates, or else as the rows stand in the table."""
    lof, rows, title = audit.trace.lof, np.arange(len(audit.trace)), "Scores in the table's order"
    name = "place in the table"
    for by, dates in list(context.of_audit(audit).dates.items())[:1]:
        if is_dated := np.isfinite(dates).sum():
            rows, title = np.argsort(dates, kind="stable")[:is_dated], "Scores in the order of time"
            first, last = context.of_audit(audit).own[by][rows[[0, -1]]]
            name = re.sub(r"(?<=\d)[ T]\d+:[\d:.]+", "", f"rows from {first} to {last}")
    chart = _of_scores(audit, Axis(name, 0, 1.02 * len(rows) + 1, is_whole=True))
    is_flagged = audit.verdict.is_flagged[rows]
    for is_shown, kind in ((~is_flagged, "passed small"), (is_flagged, "flag")):
        places = np.flatnonzero(is_shown)[:: is_shown.sum() // MOST_DOTS + 1]
        chart.dots(places + 1, lof[rows[places]], kind)
    return figure(chart, title + ", a sample" * (len(rows) > MOST_DOTS), VERDICTS)


def _of_scores(audit: Scoring, x: Axis) -> Chart:
    ends = [audit.trace.lof.min(), audit.trace.lof.max(), audit.cutoff]
    chart = Chart(x, Axis.around("LOF", ends, may_be_log=True), *SIZE)
    chart.line([x.low, x.high], [audit.cutoff] * 2, "cutoff")
    return chart


def among_neighbors(why: Explanation) -> str:
    """The row, its neighbors and its typical values in two columns, in original units."""
    if len(phrases.measurements(why.features)) < 2:
        return ""
    audit, known = why.audit, why.audit.reference
    sample = np.arange(0, len(known.table), len(known.table) // MOST_DOTS + 1)
    features = _two_columns(why, known.table.values[sample])
    own, typical = np.array([(f.value, f.typical) for f in features], float).T
    places = np.array([known.table.column_of(feature.name) for feature in features])

    def dots(rows: Ints) -> Floats:
        rows = rows if audit.is_new else rows[rows != why.row]
        whole = rows[~known.gaps[np.ix_(rows, places)].any(axis=1)]
        return _beside(own, known.table.values[np.ix_(whole, places)], audit)

    near, typical = dots(why.point.pairs.row[:MOST_DOTS]), _beside(own, typical[None], audit)[0]
    group, members = _own_group(why)
    is_misplaced = isinstance(why.features[0].value, str)
    close = np.vstack([near, own, typical, *([dots(members)] if is_misplaced else [])])
    if abs(close).max() > LARGEST:
        return ""
    reach = 2 * np.ptp(close, axis=0)  # farther rows would shrink the neighborhood to a dot
    others, alike = (
        far[((far >= close.min(0) - reach) & (far <= close.max(0) + reach)).all(1)]
        for far in (dots(np.setdiff1d(sample, members)), dots(members))
    )
    x, y = map(_axis, features, np.vstack([close, others, alike]).T)
    chart, this = Chart(x, y, *SIZE), "flag" if why.is_flagged else "unflagged"
    for shown, kind in (
        (others, "other"),
        (alike, "group" + " small" * (len(alike) > 30)),
        (near, "passed"),
    ):
        chart.dots(shown[:, 0], shown[:, 1], kind)
    whose = "reference " * audit.is_new
    keys = {this: "this row", "passed": f"{whose}neighbors"}
    keys |= {"group": group} if len(alike) else {}
    keys |= {"other": "others"} if len(others) else {}
    moved = [f.name in (why.changes or ()) for f in features]
    if any(moved):
        cured = np.where(moved, typical, own)
        chart.line([own[0], cured[0]], [own[1], cured[1]], "move")
        for kind in ("typical large", "hole"):
            chart.dots(cured[0], cured[1], kind)
        keys["typical"] = "if typical"
    chart.dots(own[0], own[1], f"{this} large")
    chart.label(own[0], own[1], str(why.label), "strong")
    return figure(chart, f"Among the {whose or 'other '}rows", keys)


def _own_group(why: Explanation) -> tuple[str, Ints]:
    """The row's category that matters most, and a sample of the known rows in it."""
    for name in sorted(why.categories, key=lambda name: name != why.features[0].name):
        if level := why.categories[name]:
            rows = np.flatnonzero(why.audit.reference.categories[name] == level)
            sample = rows[:: len(rows) // MOST_DOTS + 1]
            return f"{shortened(name, 14)} {shortened(level, 14)}", sample
    return "", np.arange(0)


def _two_columns(why: Explanation, sample: Floats) -> list[Feature]:
    """Up, the leading column. Across, the next if it matters, or else the one it goes with."""
    (first, *rest), table = phrases.measurements(why.features), why.audit.reference.table
    if isinstance(why.audit.trace.metric, Haversine):  # as on a map
        return sorted([first, *rest], key=lambda feature: -table.column_of(feature.name))
    if rest[0].share >= one_row.LARGE_SHARE:
        return [rest[0], first]
    places = [table.column_of(feature.name) for feature in (first, *rest[:50])]
    ranks = np.column_stack([np.sort(c).searchsorted(c) for c in sample[:, places].T])
    centered = ranks - ranks.mean(axis=0)
    agreement = abs(centered[:, 0] @ centered[:, 1:]) / (
        np.linalg.norm(centered[:, 1:], axis=0) + 1
    )
    return [rest[agreement.argmax()], first]


def _beside(own: Floats, dots: Floats, audit: Scoring) -> Floats:
    """On a map, a place across the date line is drawn on the row's side of it."""
    if isinstance(metric := audit.trace.metric, Haversine):
        return np.column_stack([metric.beside(own[0], dots[:, 0]), dots[:, 1]])
    return dots


def _axis(feature: Feature, values: Floats) -> Axis:
    is_crowded = np.median(values) - values.min() < np.ptp(values) / 8
    return Axis.around(column(feature.name), values, may_be_log=bool(is_crowded))


def across_k(why: Explanation) -> str:
    curve, k = why.across_k, why.audit.trace.k
    ks, flagged = np.array(curve.ks), curve.is_flagged
    x = Axis("k, the number of neighbors", min(ks[0], k) - 1, ks[-1] + 1, is_whole=True)
    y = Axis.around("LOF", [*curve.lof, *curve.cutoff, 1], may_be_log=True)
    chart = Chart(x, y, *SIZE)
    chart.line([k, k], [y.low, y.high], "chosen")
    chart.line(ks, curve.cutoff, "cutoff")
    chart.line(ks, curve.lof, "curve")
    chart.dots(ks[~flagged], curve.lof[~flagged], "passed small")
    chart.dots(ks[flagged], curve.lof[flagged], "flag small")
    is_drawn = {"flag": flagged.any(), "passed": not flagged.all(), "cutoff": True}
    keys = {kind: meaning for kind, meaning in VERDICTS.items() if is_drawn[kind]}
    return figure(chart, "Its score at other values of k", keys | {"chosen": f"k = {k}"})


def figure(chart: Chart, title: str, keys: dict[str, str]) -> str:
    key = " ".join(
        f'<span class="key {kind}">{for_html(text)}</span>' for kind, text in keys.items()
    )
    return (
        f'<figure class="chart"><b>{title}</b>{chart.svg(title)}<figcaption>{key}</figcaption>'
        "</figure>"
    )
