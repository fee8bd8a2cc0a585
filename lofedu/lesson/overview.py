"""A whole Trace at a glance: every row of a small one, the highest scores of a large one."""

import numpy as np

from lofedu.lesson.notation import exact_score
from lofedu.lof.traces import Trace
from lofedu.render.document import Block, Grid, Paragraph, Title
from lofedu.render.numbers import as_fraction, count, decimal, fraction
from lofedu.scores.verdict import DEFAULT_CUTOFF, band, is_above

ROWS_SHOWN_WHOLE = 20
TOP_ROWS = 10
SCALING = {
    None: "columns as given",
    "standard": "each column divided by its standard deviation",
    "robust": "each column divided by its interquartile range",
}


def of_trace(trace: Trace, *, every_row: bool = False, fractions: bool = False) -> list[Block]:
    blocks: list[Block] = [Title(_title(trace)), Paragraph(settings(trace))]
    if every_row or len(trace) <= ROWS_SHOWN_WHOLE:
        rows = np.arange(len(trace))
    else:
        rows = np.argsort(-trace.lof, kind="stable")[:TOP_ROWS]
        blocks.append(Paragraph(f"{_spread(trace)} The {TOP_ROWS} highest:"))
    blocks.append(_grid(trace, rows.tolist(), fractions))
    return blocks + [Paragraph(note) for note in _notes(trace)]


def settings(trace: Trace) -> str:
    scaling = f", {SCALING[trace.scale]}" if trace.metric.can_scale else ""
    return f"k = {trace.k}, {trace.metric} distance{scaling}."


def _title(trace: Trace) -> str:
    if trace.scored_against is not None:
        return f"LOF of {count(len(trace), 'new row')} against {count(len(trace.reference), 'row')}"
    return f"LOF of {count(len(trace), 'row')}"


def _spread(trace: Trace) -> str:
    low, median, high = map(exact_score, np.quantile(trace.lof, [0, 0.5, 1]))
    above = count(int(is_above(trace.lof, DEFAULT_CUTOFF).sum()), "row")
    return f"Scores run from {low} to {high}, median {median}, with {above} above {DEFAULT_CUTOFF}."


def _grid(trace: Trace, rows: list[int], fractions: bool) -> Grid:
    number = fraction if fractions else decimal

    def score(lof: float) -> str:
        exact = as_fraction(lof) if fractions else None
        return exact_score(lof) if exact is None else str(exact)

    cells = [
        (
            str(trace.labels[row]),
            number(trace.k_distance[row]),
            f"{trace.neighbor_count[row]:,}",
            number(trace.lrd[row]),
            score(trace.lof[row]),
            _reading(trace, row),
        )
        for row in rows
    ]
    return Grid(("point", "k-dist", "neighbors", "LRD", "LOF", "reading"), cells, "lrrrrl")


def _reading(trace: Trace, row: int) -> str:
    pile = ", in a pile" if trace.in_pile[row] else ", beside a pile" * int(trace.beside_pile[row])
    return band(trace.lof[row]).short + pile


def _notes(trace: Trace) -> list[str]:
    notes = []
    if tied := int(((trace.neighbor_count > trace.k) & ~trace.in_pile).sum()):
        notes.append(
            f"Because of ties, the number of neighbors is above k for {count(tied, 'row')}."
        )
    if piled := int(trace.in_pile.sum()):
        notes.append(f"The pile rule for identical rows sets the k-dist of {count(piled, 'row')}.")
    return [" ".join(notes)] if notes else []
