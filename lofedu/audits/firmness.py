"""Would the verdict stand with another k, or without scaling?"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints
from lofedu.data.table import Table
from lofedu.lof.space import Space
from lofedu.lof.traces import Trace, place
from lofedu.scores.nearby import scores_nearby
from lofedu.scores.sweeps import sweep
from lofedu.scores.verdict import Verdict, decide, is_above

LOWEST_K, HIGHEST_K = 5, 50
SWEPT_WHOLE = 20_000  # rows; in a larger table, only the rows asked about are scored again
SAMPLED = 4000  # rows, or a tenth of the table if that is more


class Outcome(NamedTuple):
    lof: float
    is_flagged: bool


class AcrossK(NamedTuple):
    ks: tuple[int, ...]
    lof: Floats  # per k
    cutoff: Floats  # per k; it moves only if it comes from a contamination

    @property
    def is_flagged(self) -> Bools:
        return is_above(self.lof / self.cutoff, 1)

    @property
    def times_flagged(self) -> int:
        return int(self.is_flagged.sum())


class Alternatives:
    """An audit's rows under other settings, by the exact definition. Nothing is scored twice."""

    def __init__(self, trace: Trace, verdict: Verdict, given: tuple[Table, Table] | None) -> None:
        """`given` holds the audited rows and the reference before scaling, if they were scaled."""
        self._trace, self._cutoff, self._share = trace, verdict.cutoff, verdict.contamination
        self._given, self._is_new = given, trace.scored_against is not None
        self._nearby: dict[int, Floats] = {}
        self._unscaled: tuple[Space, float] | None = None
        self.ks = _values_of_k(trace.k, len(trace.reference))
        size = max(len(trace), len(trace.reference))
        self.covers_all = size <= SWEPT_WHOLE or (self._share is not None and not self._is_new)

    def prepare(self, rows: Sequence[int]) -> None:
        """Score these rows together, which is quicker than one at a time."""
        missing = [] if self.covers_all else [row for row in rows if row not in self._nearby]
        if missing:
            new = self._trace.table if self._is_new else None
            lof = scores_nearby(self._trace.space, new, missing, self.ks)
            self._nearby.update(zip(missing, lof.T, strict=True))

    def across_k(self, row: int) -> AcrossK:
        self.prepare([row])
        lof = self._swept[:, row] if self.covers_all else self._nearby[row]
        return AcrossK(self.ks, lof, self._cutoffs)

    def times_flagged(self) -> dict[int, int]:
        """Row: at how many k it is flagged. All rows of a small table, else the prepared ones."""
        if not self.covers_all:
            return {row: self.across_k(row).times_flagged for row in self._nearby}
        pairs = zip(self._swept, self._cutoffs, strict=True)
        return dict(enumerate(np.sum([is_above(*pair) for pair in pairs], axis=0).tolist()))

    def unscaled(self, row: int) -> Outcome | None:
        if self._given is None:
            return None
        new, reference = self._given
        space, cutoff = self._unscaled = self._unscaled or self._space_and_cutoff(reference)
        lof = scores_nearby(space, new if self._is_new else None, [row], [self._trace.k]).item()
        return Outcome(lof, bool(is_above(lof, cutoff)))

    def among_sample(self, k: int) -> tuple[Ints, Floats]:
        """Some rows, and roughly their scores at a larger k. A small table gives all, exactly.

        In a tenth of the rows, a tenth as many neighbors reach as far.
        """
        trace = self._trace
        size = min(len(trace), max(SAMPLED, len(trace) // 10))
        rows = np.sort(np.random.default_rng(0).permutation(len(trace))[:size])
        table = trace.table.take(rows)
        space = Space(table, trace.metric, trace.divisors)
        return rows, Trace.of(table, space, max(k * size // len(trace), 1), trace.scale).lof

    def _space_and_cutoff(self, reference: Table) -> tuple[Space, float]:
        _, space = place(reference, self._trace.metric, None, None)
        if self._share is None:
            return space, self._cutoff
        known = Trace.of(reference, space, self._trace.k, None)
        return space, decide(known.lof, contamination=self._share).cutoff

    @cached_property
    def _swept(self) -> Floats:
        return sweep(self._trace, self.ks).lof

    @cached_property
    def _cutoffs(self) -> Floats:
        if self._share is None:
            return np.full(len(self.ks), self._cutoff)
        known = sweep(self._trace.reference, self.ks).lof if self._is_new else self._swept
        return np.array([decide(lof, contamination=self._share).cutoff for lof in known])


def _values_of_k(k: int, rows: int) -> tuple[int, ...]:
    """5 to 50 as far as the rows allow. A range around a larger k has as many values."""
    high = min(HIGHEST_K if k <= HIGHEST_K else 2 * k, rows - 1)
    low = min(LOWEST_K, max(rows // 3, 1)) if k <= HIGHEST_K else k // 4
    spaced = np.linspace(low, high, HIGHEST_K - LOWEST_K + 1).round().astype(int)
    return tuple(np.unique(spaced).tolist())
