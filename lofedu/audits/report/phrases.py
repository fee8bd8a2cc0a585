"""Numbers and phrases that the summary, the report and the CSV have in common."""

from collections.abc import Iterable
from math import floor, inf, log10

from lofedu.audits.features import Feature
from lofedu.audits.scoring import Scoring
from lofedu.metrics import Metric
from lofedu.render.numbers import decimal, score


def cutoff(audit: Scoring) -> str:
    return decimal(audit.cutoff, 6 if audit.verdict.contamination is None else 4)


def cutoff_origin(audit: Scoring) -> str:
    """Completes "The cutoff ..."."""
    share = audit.verdict.contamination
    if share is None:
        return {
            "default": "is the default",
            "given": "was chosen for this audit",
            "model": "is the model's own",
        }[audit.cutoff_origin]
    whose = "the model's" if audit.model else "a"
    rows = "rows" if audit.reading is audit.reference else "reference rows"
    return f"comes from {whose} contamination of {share:g}, the top {100 * share:g}% of the {rows}"


def values(feature: Feature) -> tuple[str, str]:
    """The row's value and the neighbors' median, with enough digits to tell them apart."""
    if isinstance(feature.value, str):
        return feature.value, feature.typical
    size, gap = max(abs(feature.value), abs(feature.typical)), abs(feature.value - feature.typical)
    digits = min(max(5, floor(log10(size / gap)) + 3), 15) if gap else 10
    return decimal(feature.value, digits), decimal(feature.typical, digits)


def distance(metric: Metric) -> str:
    """What a share is a share of."""
    if not metric.is_straight or metric.p in (1, inf):
        return "distance"
    return "squared distance" if metric.p == 2 else f"distance (to the power {metric.p:g})"


def reason(audit: Scoring, row: int) -> str:
    """One line on why a row is flagged."""
    if artifact := audit.artifacts.get(audit.trace.labels[row]):
        exact = score(artifact.exact_lof, artifact.exact_cutoff)
        return f"an artifact of {artifact.cause}: the exact score is {exact}"
    pile = "; beside a pile of identical rows" if audit.exact.beside_pile[row] else ""
    for feature in audit.surroundings.features(row, 1):
        value, typical = values(feature)
        return (
            f"{feature.name} is {value} where its neighbors have {typical} "
            f"({feature.share:.0%} of the {distance(audit.trace.metric)}){pile}"
        )
    return f"it lies in a sparser spot than its neighbors{pile}"


def listed(items: Iterable[object], most: int = 30) -> str:
    """a, b and c."""
    names = list(map(str, items))
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
