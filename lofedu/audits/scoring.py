"""The scored rows of an audit. Explanations and findings are drawn from them."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np

from lofedu.audits.artifacts import Artifact, find_artifacts
from lofedu.audits.expectations import Expectations
from lofedu.audits.features import Feature, Surroundings
from lofedu.audits.firmness import Alternatives
from lofedu.audits.pipelines import Model
from lofedu.audits.preparation.account import AutoPreparation, Preparation
from lofedu.audits.preparation.recipe import Recipe
from lofedu.data.arrays import Floats, Ints, read_only
from lofedu.data.errors import InputError
from lofedu.data.files import NotScored, Reading
from lofedu.data.files.labels import meant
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
    paths: tuple[str, ...] = ()  # the same files, as the user named them
    recipe: Recipe | None = None  # of scale="auto"; the traces then hold prepared numbers

    @property
    def cutoff(self) -> float:
        return self.verdict.cutoff

    @property
    def is_new(self) -> bool:
        """Whether the neighbors come from a reference, and not from the audited rows."""
        return self.reading is not self.reference

    @property
    def scale(self) -> str | None:
        """What was really applied. With some metrics, "auto" stands for another scale."""
        return self.trace.scale if self.recipe is None else "auto"

    @cached_property
    def prepared(self) -> Floats:
        """The numbers that LOF saw, one row for each scored row."""
        return read_only(self.trace.data / self.trace.divisors)

    @property
    def prepared_reference(self) -> Floats:
        """The same for the rows that serve as neighbors."""
        return read_only(self.trace.reference.data / self.trace.divisors)

    @cached_property
    def preparation(self) -> Preparation:
        """What was done to each column, and why."""
        if self.recipe is None:
            return Preparation(self.reading, self.trace, by_model=self.model is not None)
        return AutoPreparation(
            self.reading, self.trace, recipe=self.recipe, reference=self.reference
        )

    @property
    def categories(self) -> list[Hashable]:
        """The text columns that the scores depend on."""
        used = [] if self.recipe is None else [c.name for c in self.recipe.categories]
        return [name for name in self.reference.category_names if name in used]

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
        """The columns that take no part, each with the reason."""
        used = self.categories
        return {name: why for name, why in self.reading.left_out.items() if name not in used}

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
        is_scaled = self.scale is not None
        if self.model is not None:
            is_scaled = self.model.only_rescales and self.trace.metric.has_coordinates
        given = (self.reading.table, self.reference.table)
        return Alternatives(self.exact, self.verdict, given if is_scaled else None)

    def features(self, row: int, most: int | None = None) -> list[Feature]:
        """The columns that set a row apart, largest share first."""
        if self._expectations is None:
            return self.surroundings.features(row, most)
        found = self._expectations.features(row, most)
        if found[0].share > 0:
            return found
        # Rows like it share its values, but are too few. Its actual neighbors show the difference.
        gaps, near = self.reading.gaps_in(row), self.surroundings.features(row)
        return [f for f in near if f.name not in gaps and f.value != f.typical][:most] or found

    def wrong_values(self, row: int) -> set[Hashable]:
        """The columns that are far from fitting the rest of the row. Only "auto" can tell."""
        return set() if self._expectations is None else self._expectations.wrong_values(row)

    def what_if(self, label: Hashable, changes: Mapping[Any, Any]) -> WhatIf:
        """The row as it would be scored with these values, the preparation held fixed."""
        if not isinstance(changes, Mapping):
            raise InputError(
                f"Give the changes as a dict, such as {{{self.trace.columns[0]!r}: 1.5}}."
            )
        label = self.reading.label(label)
        row = self.trace.table.row_of(label)
        names = dict.fromkeys(self.reading.table.columns)
        names |= dict.fromkeys(self.reading.category_names if self.recipe else ())
        changes = {
            name if name in names else meant(name, list(names), "No column in use is named"): to
            for name, to in changes.items()
        }
        if self._expectations is None:
            seen = changes if self.model is None else self.model.as_seen(row, changes)
            return what_if(self.exact, label, seen)
        given, prepared = self._expectations.changed(row, changes)
        moved = np.flatnonzero(prepared != self.prepared[row]).tolist()
        result = what_if(self.exact, label, {self.trace.columns[at]: prepared[at] for at in moved})
        return replace(result, coordinates=given)

    @cached_property
    def _expectations(self) -> Expectations | None:
        if self.recipe is None:
            return None
        return Expectations(self.recipe, self.reading, self.reference)
