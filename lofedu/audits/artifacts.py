"""Verdicts that a model owes to how it handles ties and duplicates, not to the data."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools
from lofedu.lof.traces import Trace
from lofedu.scores.verdict import Verdict, decide, is_above

SAME_SCORE = 1e-6
CAUSES = {  # each completes "The cause is ..."
    "duplicates": "a pile of identical rows nearby, whose density the model takes as 1e10",
    "tie-breaking": "a tie among the neighbors, of which the model keeps an arbitrary k",
    "rounding": "rounding in the model's distances",
    "a shifted cutoff": "the contamination cut, which ties or duplicates among other rows moved",
}


class Artifact(NamedTuple):
    label: Hashable
    is_flagged: bool  # by the model; the exact score says the opposite
    lof: float
    exact_lof: float
    exact_cutoff: float
    cause: str  # one of CAUSES


def find_artifacts(model: Trace, exact: Trace, verdict: Verdict) -> dict[Hashable, Artifact]:
    """Highest model score first."""
    share, ranked = verdict.contamination, np.argsort(-model.lof, kind="stable")
    cutoff = decide(exact.reference.lof, contamination=share).cutoff if share else verdict.cutoff
    is_flagged, known = verdict.is_flagged, exact.reference
    disagrees = is_flagged != is_above(exact.lof, cutoff)
    causes = np.select(
        [
            np.isclose(model.lof, exact.lof, rtol=SAME_SCORE) & (share is not None),
            _at_row_or_neighbor(exact, exact.beside_pile, known.in_pile | known.beside_pile),
            _at_row_or_neighbor(exact, _has_tie(exact), _has_tie(known)),
        ],
        ["a shifted cutoff", "duplicates", "tie-breaking"],
        "rounding",
    )
    return {
        model.labels[row]: Artifact(
            model.labels[row],
            bool(is_flagged[row]),
            float(model.lof[row]),
            float(exact.lof[row]),
            cutoff,
            str(causes[row]),
        )
        for row in ranked[disagrees[ranked]].tolist()
    }


def _has_tie(trace: Trace) -> Bools:
    return trace.neighbor_count > trace.k


def _at_row_or_neighbor(trace: Trace, at_row: Bools, at_known_row: Bools) -> Bools:
    """A score depends on the row's own neighborhood and on those of its neighbors."""
    sites, N = trace.reference.sites, trace.neighborhoods
    at_site = np.bincount(sites.of_row, at_known_row, len(sites)).astype(float)
    return at_row | trace.per_row(N.mean(N.at_neighbor(at_site)) > 0)
