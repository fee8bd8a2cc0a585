"""One row's explanation, in the user's own columns and units. The reason comes first."""

import numpy as np

from lofedu.audits.artifacts import CAUSES
from lofedu.audits.changes import tried_alone
from lofedu.audits.explanations import Explanation
from lofedu.audits.features import Feature
from lofedu.audits.report import context, neighbors, phrases
from lofedu.audits.showing import column, listed
from lofedu.metrics import Haversine
from lofedu.render.document import Bar, Block, Cell, Grid, Heading, Paragraph, Title
from lofedu.render.numbers import count, decimal, score

MOST_COLUMNS, MOST_REASONS = 5, 3
LARGE_SHARE = 0.25
LINE = 100  # letters


def of_row(why: Explanation, *, with_steps: bool = False) -> list[Block]:
    return [
        Title(f"Row {why.label} is {state(why)}"),
        *(Paragraph(text) for text in (context_line(why), reason(why), standing(why)) if text),
        *columns(why),
        Heading("Neighbors"),
        *(Paragraph(text) for text in [neighbors.about(why)] if text),
        *neighbors.table(why, neighbors.MOST_LISTED, room=2 * LINE),
        neighbors.worked_steps(why, is_open=with_steps),
    ]


def state(why: Explanation) -> str:
    return "flagged" if why.is_flagged else "not flagged"


def context_line(why: Explanation) -> str:
    return context.in_a_line(context.of_row(why.audit, why.row), room=500)


def reason(why: Explanation) -> str:
    """Why the row is flagged, or that it is not."""
    if artifact := why.artifact:
        exact = score(artifact.exact_lof, artifact.exact_cutoff)
        sentences = [
            f"The model {'flags' if why.is_flagged else 'passes'} row {why.label} only because of "
            f"{CAUSES[artifact.cause]}. This verdict is an artifact: the exact score is {exact}, "
            f"against a cutoff of {decimal(artifact.exact_cutoff)}."
        ]
    elif why.is_flagged:
        sentences = [f"Row {why.label} is flagged because {_what_is_odd(why)}.", *_cure(why)]
    else:
        sentences = _why_not_flagged(why)
    unlike = [cell.sentence for cell in context.shared(why) if cell.is_unlike_row]
    return " ".join([*sentences, *_missing(why), *unlike[:2]])


def standing(why: Explanation) -> str:
    """The score, and how firm the verdict is."""
    audit, curve, unscaled = why.audit, why.across_k, why.unscaled
    rank = f"ranks {why.rank:,} of {count(len(audit.trace), 'row')}"
    sentences = [
        f"Its score (LOF) is {_score(why, why.lof)} against a cutoff of {phrases.cutoff(audit)}, "
        f"and it {rank}."
        if why.is_flagged
        else f"By its score it {rank}."
    ]
    if audit.cutoff_origin != "default":
        sentences.append(phrases.cutoff_origin(audit))
    if not why.artifact and _score(why, why.exact_lof) != _score(why, why.lof):
        sentences.append(
            "With all ties kept and duplicates handled, the exact score is "
            f"{_score(why, why.exact_lof)}. Every changed score on this page starts from that."
        )
    if audit.exact.beside_pile[why.row] and not why.artifact:
        sentences.append(
            "It lies beside a pile of identical rows, which is very dense, so its exact score "
            "depends on lofedu's pile rule."
        )
    times = {0: "none of the", len(curve.ks): "all"}.get(curve.times_flagged)
    sentences.append(
        f"{'It' if audit.trace is audit.exact else 'By its exact score it'} is flagged for "
        f"{times or f'{curve.times_flagged} of the'} {count(len(curve.ks), 'value')} of k "
        f"({curve.ks[0]} to {curve.ks[-1]} neighbors)."
    )
    if unscaled is not None:
        verdict = "flagged" if unscaled.is_flagged else "not flagged"
        step = "preparation" if audit.scale == "auto" else "scaling"
        sentences.append(
            f"Without {step} it scores {_score(why, unscaled.lof)} and is "
            f"{'still ' * (unscaled.is_flagged == why.is_flagged)}{verdict}."
        )
    return " ".join(sentences)


def _what_is_odd(why: Explanation) -> str:
    """Completes "The row is flagged because ..."."""
    audit, found = why.audit, phrases.telling(why.features)
    if not found:
        return f"it lies in a sparser spot than its neighbors: {_reach(why)}"
    needed = why.changes or {}
    is_cured_by_first = list(needed) == [found[0].name]
    others = [f for f in found[1:] if f.name in needed or f.share >= LARGE_SHARE]
    clauses = [phrases.comparison(audit, found[0])]
    if found[0].name in why.filled_in:  # only a model's own filling can be a reason
        own, typical = phrases.values(audit, found[0])
        clauses = [
            f"the model filled its missing {column(found[0].name)} with {own}, where "
            f"{phrases.peers(audit)} have {typical}"
        ]
    whose = "" if isinstance(found[0].value, str) else "they"
    for feature in [] if is_cured_by_first else others[: MOST_REASONS - 1]:
        if len("".join(clauses)) < 1.5 * LINE:
            clauses.append(phrases.comparison(audit, feature, whose))
    return ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))


def _reach(why: Explanation) -> str:
    own = phrases.length(why.audit, why.point.k_distance)
    theirs = phrases.length(why.audit, float(np.median(why.point.pairs.k_distance)))
    return (
        f"it has to reach {own} to find "
        f"{count(why.audit.trace.k, 'neighbor')}, where they need about {theirs}"
    )


def _cure(why: Explanation) -> list[str]:
    metric, moved = why.audit.trace.metric, why.changes or {}
    if not metric.has_coordinates:
        return [f"No column can be named, as a {metric} distance does not split into columns."]
    sentences = [f"On the map, {_reach(why)}."] if isinstance(metric, Haversine) else []
    if why.is_only_local and not sentences and not isinstance(why.features[0].value, str):
        sentences.append("It is ordinary in every single column, but not in their combination.")
    if why.lof_after_changes is None:
        for first in phrases.telling(why.features)[:1]:
            if first.rescored is not None:
                lof = _score(why, first.rescored)
                sentences.append(f"With {_move(why, first)}, it would score {lof}.")
        return [*sentences, "No change to typical values was found that clears the flag."]
    if len(moved) > 1:
        alone = tried_alone(len(why.features))
        tried = f" among the {alone} leading ones" * (len(why.features) > alone)
        sentences.append(f"No single column{tried} explains it.")
    moves = listed((_move(why, f) for f in why.features if f.name in moved), len(moved))
    if len(moves) > 1.5 * LINE:
        moves = f"the typical values in {count(len(moved), 'column')}"
    lof = _score(why, why.lof_after_changes)
    return [*sentences, f"With {moves}, it would score {lof} and not be flagged."]


def _move(why: Explanation, feature: Feature) -> str:
    to = phrases.value(why.audit, feature, feature.typical)
    return f"{column(feature.name)} {'as' if isinstance(feature.value, str) else 'at'} {to}"


def _why_not_flagged(why: Explanation) -> list[str]:
    lof, cutoff = _score(why, why.lof), phrases.cutoff(why.audit)
    gap = decimal(round(float(cutoff) - float(lof), 12), 3)
    side = f"is {gap} below" if float(gap) > 0 else "is not above"
    is_ordinary = why.band.up_to <= 1.25
    how = f", because it is {why.band.meaning}"
    if not is_ordinary:
        how = ". It lies in a sparser spot than its neighbors, but the difference is too small"
    sentences = [
        f"Row {why.label} is not flagged{how}.",
        f"Its score (LOF) of {lof} {side} the cutoff of {cutoff}.",
    ]
    if not is_ordinary and (found := phrases.telling(why.features)):
        sentences.append(f"It differs most in that {phrases.comparison(why.audit, found[0])}.")
    return sentences


def _missing(why: Explanation) -> list[str]:
    if not why.filled_in:
        return []
    names = listed(map(column, why.filled_in), 5)
    if why.audit.model:
        return [f"It has no value for {names}, so the model filled that in."]
    return [f"It has no value for {names}, so it was scored on its other values."]


def columns(why: Explanation) -> list[Block]:
    """The leading columns beside their typical values, with a key. Nothing if none differs."""
    if not phrases.telling(why.features):
        return []
    cells: list[tuple[Cell, ...]] = [
        (
            str(feature.name),
            *phrases.values(why.audit, feature),
            Bar(f"{feature.share:.0%}", feature.share),
            "none" if feature.rescored is None else _score(why, feature.rescored),
        )
        for feature in why.features[:MOST_COLUMNS]
    ]
    key = (
        f"{phrases.key_to_typical(why.audit)} A share is the column's part of the row's "
        f"{phrases.distance(why.audit)}, not of the score."
    )
    if (rest := sum(feature.share for feature in why.features[MOST_COLUMNS:])) >= 0.01:
        key += f" The other columns hold {rest:.0%}."
    header = ("column", "value", "typical", "share", "LOF if typical")
    return [Grid(header, cells, "lrrrr"), Paragraph(key)]


def _score(why: Explanation, lof: float) -> str:
    return score(lof, why.cutoff)
