"""The scored rows of an audit. Explanations and findings are drawn from them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np

from lofedu.audits.artifacts import Artifact, find_artifacts
from lofedu.audits.features import Feature, Surroundings
from lofedu.audits.firmness import Alternatives
from lofedu.audits.pipelines import Model
from lofedu.data.arrays import Ints
from lofedu.data.files import NotScored, Reading
from lofedu.lof.traces import Trace
from lofedu.scores.verdict import Verdict
from lofedu.scores.what_if import WhatIf, what_if


@dataclass(frozen=True, eq=False, repr=False)
class Scoring:
    reading: Reading  # the audited rows, in original units
    reference: Reading  # the rows that serve as neighbors: the same, unless others were given
    trace: Trace  # the scores being explained
    exact: Trace  # the same, unless they are a model's: then by lofedu's definition
    verdict: Verdict
    cutoff_origin: str  # "default", "given", "contamination" or "model"
    model: Model | None = None
    inputs: tuple[str | PathLike[str], ...] = ()  # files that `save` never overwrites

    @property
    def cutoff(self) -> float:
        return self.verdict.cutoff

    @cached_property
    def ranked_rows(self) -> Ints:
        """All rows of the trace, highest score first."""
        return np.argsort(-self.trace.lof, kind="stable")

    @cached_property
    def flagged_rows(self) -> Ints:
        return self.ranked_rows[self.verdict.is_flagged[self.ranked_rows]]

    @property
    def flagged(self) -> list[Hashable]:
        """The labels of the flagged rows, highest score first."""
        return [self.trace.labels[row] for row in self.flagged_rows.tolist()]

    @cached_property
    def ranks(self) -> Ints:
        """For each row, 1 + the number of rows that score higher."""
        descending = -self.trace.lof[self.ranked_rows]
        return descending.searchsorted(-self.trace.lof * (1 + 1e-12)) + 1

    @property
    def left_out(self) -> dict[Hashable, str]:
        """The columns that are no measurements, each with the reason."""
        return dict(self.reading.left_out)

    @property
    def not_scored(self) -> list[NotScored]:
        return list(self.reading.not_scored)

    @cached_property
    def artifacts(self) -> dict[Hashable, Artifact]:
        """The rows on which a model's verdict differs from that of the exact scores."""
        if self.model is None:
            return {}
        return find_artifacts(self.trace, self.exact, self.verdict)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.trace, self.reading.table, self.reference.table)

    @cached_property
    def alternatives(self) -> Alternatives:
        is_scaled = self.trace.scale is not None
        if self.model is not None:
            is_scaled = self.model.only_rescales and self.trace.metric.has_coordinates
        given = (self.reading.table, self.reference.table)
        return Alternatives(self.exact, self.verdict, given if is_scaled else None)

    def features(self, row: int, most: int | None = None) -> list[Feature]:
        """The columns that set a row apart, largest share first."""
        return self.surroundings.features(row, most)

    def what_if(self, label: Hashable, changes: Mapping[Any, float]) -> WhatIf:
        """The row as it would be scored with these values, the scaling held fixed."""
        label = self.reading.label(label)
        changes = {self.reading.column(name): value for name, value in changes.items()}
        if self.model is not None:
            changes = self.model.as_seen(self.trace.table.row_of(label), changes)
        return what_if(self.exact, label, changes)
