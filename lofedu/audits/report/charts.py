"""The report's three figures: all scores by rank, a row among its neighbors, a row across k."""

import numpy as np

from lofedu.audits.audited import Audit
from lofedu.audits.explanations import Explanation
from lofedu.audits.report import one_row, phrases
from lofedu.render.chart import Axis, Chart
from lofedu.render.escape import for_html

WIDE, SMALL = (720, 220), (350, 230)
MOST_DOTS = 500


def scores_by_rank(audit: Audit) -> str:
    lof, flags = audit.trace.lof[audit.ranked_rows], len(audit.flagged_rows)
    spaced = np.geomspace(1, len(lof), MOST_DOTS).round().astype(int)
    ranks = np.union1d(spaced, [max(flags, 1), min(flags + 1, len(lof))])
    x = Axis("rank, highest score first", 0.85, 1.15 * len(lof), is_log=True)
    chart = Chart(x, Axis.around("LOF", [lof[0], lof[-1], audit.cutoff], may_be_log=True), *WIDE)
    chart.line([x.low, x.high], [audit.cutoff] * 2, "cutoff")
    for shown, kind in ((ranks[ranks > flags], "passed"), (ranks[ranks <= flags], "flag")):
        chart.dots(shown, lof[shown - 1], kind)
    chart.label(x.high, audit.cutoff, f"cutoff {phrases.cutoff(audit)}")
    chart.label(1, lof[0], str(audit.trace.labels[audit.ranked_rows[0]]))
    key = f"{_key('flag', 'flagged')} {_key('passed', 'not flagged')}"
    caption = f"{key} The wider the gap at the cutoff, the less its exact value matters."
    return _figure(chart, "All scores, by rank", caption)


def among_neighbors(why: Explanation) -> str:
    """The two columns with the largest shares, in original units."""
    if (
        not one_row.has_shares(why)
        or len(why.features) < 2
        or isinstance(why.features[0].value, str)
    ):
        return ""
    table, names = why.audit.reference.table, [feature.name for feature in why.features[:2]]
    places = [table.column_of(name) for name in names]
    own = np.array([feature.value for feature in why.features[:2]])
    near = table.values[why.audit.surroundings.neighbors(why.row)[0][:MOST_DOTS]][:, places]
    others = table.values[:: len(table) // MOST_DOTS + 1, places]
    close = np.vstack([near, own])
    reach = 2 * np.ptp(close, axis=0)  # farther rows would shrink the neighborhood to a dot
    others = others[((others >= close.min(0) - reach) & (others <= close.max(0) + reach)).all(1)]
    x, y = map(Axis.around, map(str, names), np.vstack([close, others]).T)
    chart = Chart(x, y, *SMALL)
    for dots, kind in ((others, "other"), (near, "passed"), (own[None], "flag large")):
        chart.dots(dots[:, 0], dots[:, 1], kind)
    chart.label(own[0], own[1], str(why.label), "strong")
    keys = (("flag", "this row"), ("passed", "its neighbors"), ("other", "some other rows"))
    return _figure(chart, "In its two leading columns", " ".join(_key(*key) for key in keys))


def across_k(why: Explanation) -> str:
    curve, k = why.across_k, why.audit.trace.k
    ks, flagged = np.array(curve.ks), curve.is_flagged
    x = Axis("k", min(ks[0], k) - 1, ks[-1] + 1, is_whole=True)
    y = Axis.around("LOF", [*curve.lof, *curve.cutoff, 1], may_be_log=True)
    chart = Chart(x, y, *SMALL)
    chart.line([k, k], [y.low, y.high], "chosen")
    chart.line(ks, curve.cutoff, "cutoff")
    chart.line(ks, curve.lof, "curve")
    chart.dots(ks[~flagged], curve.lof[~flagged], "passed small")
    chart.dots(ks[flagged], curve.lof[flagged], "flag small")
    keys = (
        ("flag", "flagged"),
        ("passed", "not flagged"),
        ("cutoff", "cutoff"),
        ("chosen", f"k = {k}"),
    )
    return _figure(chart, "At other values of k", " ".join(_key(*key) for key in keys))


def _key(kind: str, meaning: str) -> str:
    return f'<span class="key {kind}">{for_html(meaning)}</span>'


def _figure(chart: Chart, title: str, caption: str) -> str:
    return f"<figure><b>{title}</b>{chart.svg(title)}<figcaption>{caption}</figcaption></figure>"
