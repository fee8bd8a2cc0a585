"""Numbers and phrases that every output of an audit has in common."""

import unicodedata
from collections.abc import Iterable
from math import floor, inf, log10

from lofedu.audits.features import Feature
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import column, listed
from lofedu.metrics import EARTH_RADIUS, Haversine, Metric
from lofedu.render.numbers import decimal, score, steady

YEARS = (1800, 2100)  # a number of this size may be a year, which takes no comma


def cutoff(audit: Scoring) -> str:
    return decimal(audit.cutoff, 6 if audit.cutoff_origin == "given" else 4)


def cutoff_origin(audit: Scoring) -> str:
    """A sentence on where the cutoff comes from."""
    share, start = audit.verdict.contamination, f"The cutoff of {cutoff(audit)}"
    if share is None:
        origins = {"default": "is the default", "model": "is the model's own"}
        return f"{start} {origins.get(audit.cutoff_origin, 'was chosen for this audit')}."
    whose = "the model's" if audit.model else "a"
    rows = "reference rows" if audit.is_new else "rows"
    return (
        f"{start} comes from {whose} contamination of {share:g}: it separates the top "
        f"{100 * share:g}% of the {rows} from the rest."
    )


def telling(features: Iterable[Feature]) -> list[Feature]:
    """Only a value that differs from the typical one can be a reason."""
    return [f for f in features if f.share > 0 and f.value != f.typical]


def measurements(features: Iterable[Feature]) -> list[Feature]:
    return [feature for feature in features if not isinstance(feature.value, str)]


def leader(audit: Scoring, row: int) -> Feature | None:
    found = telling(audit.features(row, 1)) or telling(audit.features(row))
    return found[0] if found else None


def value(audit: Scoring, feature: Feature, number: float | str) -> str:
    """A value of the feature's column, with the unit that its cells carry."""
    if isinstance(number, str):
        return number or "empty"
    written = decimal(number + 0.0, _digits(feature))
    if isinstance(number, int):
        written = f"{number:,}"
    elif "e" not in written and not YEARS[0] <= feature.typical <= YEARS[1]:
        written = f"{float(written):,.{len(written.partition('.')[2])}f}"
    cells = audit.reading.by_name.get(feature.name)
    unit = "" if cells is None else "s" if cells.is_clock else cells.unit
    if unit and unicodedata.category(unit[-1]) == "Sc":  # a currency
        return f"{unit}{written}"
    return f"{written}{unit}" if unit in ("", "%") else f"{written} {unit}"


def values(audit: Scoring, feature: Feature) -> tuple[str, str]:
    return value(audit, feature, feature.value), value(audit, feature, feature.typical)


def _digits(feature: Feature) -> int:
    """Enough to tell the row's value from the typical one."""
    size, gap = max(abs(feature.value), abs(feature.typical)), abs(feature.value - feature.typical)
    needed = floor(log10(size / gap)) + 3 if 0 < gap < inf else 10
    return min(max(needed, 6), 17)


def length(audit: Scoring, distance: float) -> str:
    metric = audit.trace.metric
    is_in_km = isinstance(metric, Haversine) and metric.radius == EARTH_RADIUS
    return f"{steady(distance)}{' km' * is_in_km}"


def peers(audit: Scoring) -> str:
    """Whose values count as typical."""
    if audit.scale == "auto":
        return "reference rows like it" if audit.is_new else "rows like it"
    return "its neighbors in the reference" if audit.is_new else "its neighbors"


def comparison(audit: Scoring, feature: Feature, whose: str = "") -> str:
    """Such as "its mass is 3,200 g where rows like it have 4,900 g"."""
    own, typical = values(audit, feature)
    if isinstance(feature.value, str):
        return f"its {column(feature.name)} is {own}, but its measurements fit {typical}"
    return f"its {column(feature.name)} is {own} where {whose or peers(audit)} have {typical}"


def key_to_typical(audit: Scoring) -> str:
    if audit.scale == "auto":
        known = listed(["other values", *audit.categories], 4)
        return f"“Typical” is what to expect from the row's {known}."
    return "“Typical” is the median of the row's neighbors."


def distance(audit: Scoring) -> str:
    """What a share is a share of."""
    if audit.scale == "auto":
        return "squared distance to rows like it"
    return f"{_summed(audit.trace.metric)} to its neighbors"


def _summed(metric: Metric) -> str:
    if not metric.is_straight or metric.p in (1, inf):
        return "distance"
    return "squared distance" if metric.p == 2 else f"distance (to the power {metric.p:g})"


def reason(audit: Scoring, row: int) -> str:
    """One line on why a row is flagged."""
    if artifact := audit.artifacts.get(audit.trace.labels[row]):
        exact = score(artifact.exact_lof, artifact.exact_cutoff)
        return f"an artifact of {artifact.cause}: the exact score is {exact}"
    feature = leader(audit, row)
    parts = ["it lies in a sparser spot than its neighbors"]
    if feature is not None:
        parts = [comparison(audit, feature).removeprefix("its ")]
    if missing := audit.reading.gaps_in(row):
        parts.append(f"it has no value for {listed(map(column, missing), 5)}")
    if audit.exact.beside_pile[row]:
        parts.append("it lies beside a pile of identical rows")
    return "; ".join(parts)
