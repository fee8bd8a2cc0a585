"""One row's explanation in plain words and original units."""

from lofedu.audits.artifacts import CAUSES
from lofedu.audits.changes import TRIED_ALONE
from lofedu.audits.explanations import Explanation
from lofedu.audits.features import USUAL_DEVIATIONS, USUAL_PERCENTILES
from lofedu.audits.report import phrases
from lofedu.data.errors import some_of
from lofedu.render.document import Bar, Block, Fold, Grid, Heading, Paragraph, Title
from lofedu.render.numbers import count, decimal, score

MOST_COLUMNS = 5
MOST_NEIGHBORS = 25
MODELS_STEPS = (
    "These are the model's steps, on the columns as they reach it. Unlike the definition, it keeps "
    "exactly k neighbors where more of them tie, and in effect adds 1e-10 to every distance."
)


def of_row(why: Explanation, *, with_steps: bool = False) -> list[Block]:
    shares: list[Block] = [columns(why), Paragraph(key_to_columns(why))]
    return [
        Title(f"Row {why.label} is {'flagged' if why.is_flagged else 'not flagged'}"),
        Paragraph(" ".join([*standing(why), *cause(why)])),
        Paragraph(" ".join(firmness(why))),
        *(shares if has_shares(why) else []),
        Heading("Neighbors"),
        *neighbors(why),
        worked_steps(why, is_open=with_steps),
    ]


def standing(why: Explanation) -> list[str]:
    audit = why.audit
    sentences = [
        f"Row {why.label} scores {_score(why, why.lof)} against a cutoff of "
        f"{phrases.cutoff(audit)}, which {phrases.cutoff_origin(audit)}.",
        f"It ranks {why.rank:,} of {len(audit.trace):,}. By that score it is {why.band.meaning}.",
    ]
    if artifact := why.artifact:
        exact = score(artifact.exact_lof, artifact.exact_cutoff)
        sentences.append(
            f"This verdict is an artifact: the exact score is {exact}, against a cutoff of "
            f"{decimal(artifact.exact_cutoff)}. The cause is {CAUSES[artifact.cause]}."
        )
    elif _score(why, why.exact_lof) != _score(why, why.lof):
        sentences.append(
            f"With all ties kept and duplicates handled, the exact score is "
            f"{_score(why, why.exact_lof)}; the re-scoring below starts from that."
        )
    if why.filled_in:
        sentences.append(
            f"It has no number in {some_of(why.filled_in)}; the value shown is the model's filling."
        )
    if audit.exact.beside_pile[why.row] and not why.artifact:
        sentences.append(
            "It lies beside a pile of identical rows, which is very dense; its exact score "
            "depends on lofedu's pile rule."
        )
    return sentences


def cause(why: Explanation) -> list[str]:
    metric = why.audit.trace.metric
    if not metric.has_coordinates:
        return [
            f"No column can be named: a {metric.name} distance does not split into parts that "
            "belong to columns."
        ]
    if not has_shares(why):
        return ["It is identical to all its neighbors."]
    leader = why.features[0]
    value, typical = phrases.values(leader)
    sentences = [
        f"Its {leader.name} is {value} where its neighbors have {typical}, which is "
        f"{leader.share:.0%} of its {phrases.distance(metric)} to them."
    ]
    if leader.rescored is not None and not why.artifact:
        sentences.append(f"At {typical} it would score {_score(why, leader.rescored)}.")
    if why.is_flagged and not why.artifact:
        sentences += _changes(why)
    if why.is_only_local:
        low, high = USUAL_PERCENTILES
        sentences.append(
            f"It is ordinary in every single column (within the middle {high - low}% and "
            f"{USUAL_DEVIATIONS} standard deviations), and odd only locally, beside its neighbors."
        )
    return sentences


def firmness(why: Explanation) -> list[str]:
    curve, unscaled = why.across_k, why.unscaled
    subject = "It" if why.audit.trace is why.audit.exact else "By its exact score it"
    sentences = [
        f"{subject} is flagged for {curve.times_flagged} of {count(len(curve.ks), 'value')} of k "
        f"({curve.ks[0]} to {curve.ks[-1]})."
    ]
    if unscaled is not None:
        state = "flagged" if unscaled.is_flagged else "not flagged"
        state = f"still {state}" if unscaled.is_flagged == why.is_flagged else state
        sentences.append(f"Without scaling it scores {_score(why, unscaled.lof)} and is {state}.")
    return sentences


def has_shares(why: Explanation) -> bool:
    return bool(why.features) and why.features[0].share > 0


def columns(why: Explanation) -> Grid:
    cells = [
        (
            str(feature.name),
            *phrases.values(feature),
            Bar(f"{feature.share:.0%}", feature.share),
            "none" if feature.rescored is None else _score(why, feature.rescored),
        )
        for feature in why.features[:MOST_COLUMNS]
    ]
    return Grid(("column", "value", "neighbors' median", "share", "LOF at median"), cells, "lrrrr")


def key_to_columns(why: Explanation) -> str:
    rest = why.features[MOST_COLUMNS:]
    others = (
        f"Other columns ({len(rest):,}) hold {sum(f.share for f in rest):.0%}. " if rest else ""
    )
    return (
        f"{others}A share is of the {phrases.distance(why.audit.trace.metric)} to the neighbors, "
        "not of LOF. The last column scores the row again with only that value changed."
    )


def neighbors(why: Explanation) -> list[Block]:
    pairs, known = why.point.pairs, why.audit.reference.table
    leaders = [f for f in why.features[:3] if has_shares(why) and f.name in known.columns]
    places = [known.column_of(feature.name) for feature in leaders]
    cells = [
        (
            str(known.labels[row]),
            decimal(distance),
            *(decimal(value, 8) for value in known.values[row, places]),
        )
        for row, distance in zip(pairs.row[:MOST_NEIGHBORS], pairs.distance, strict=False)
    ]
    header = ("neighbor", "distance", *(str(feature.name) for feature in leaders))
    rest = len(pairs.row) - len(cells)
    grid = Grid(header, cells, "lr" + "r" * len(leaders))
    return [grid, Paragraph(f"… and {rest:,} more.")] if rest else [grid]


def worked_steps(why: Explanation, *, is_open: bool = False) -> Fold:
    note = [] if why.audit.trace is why.audit.exact else [Paragraph(MODELS_STEPS)]
    return Fold("The worked steps", [*note, *why.steps(expand=False).blocks[1:]], is_open)


def _changes(why: Explanation) -> list[str]:
    if why.changes is None or why.lof_after_changes is None:
        return ["Moving columns to the neighbors' medians was not found to clear the flag."]
    moved = [feature for feature in why.features if feature.name in why.changes]
    if moved == why.features[:1]:
        return ["That one change would clear the flag."]
    moves = phrases.listed((f"{f.name} to {phrases.values(f)[1]}" for f in moved), 8)
    result = f"would give {_score(why, why.lof_after_changes)} and clear the flag"
    if len(moved) == 1:
        return [f"Moving only {moves} {result}."]
    tried = f" (of the {TRIED_ALONE} leading ones)" if len(why.features) > TRIED_ALONE else ""
    return [f"No single column{tried} explains it.", f"Moving {moves} together {result}."]


def _score(why: Explanation, lof: float) -> str:
    return score(lof, why.cutoff)
