"""The Audit: scores, flags, and the means to explain any row."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.audits.artifacts import Artifact, find_artifacts
from lofedu.audits.explanations import Explanation
from lofedu.audits.features import Surroundings
from lofedu.audits.findings import Finding, find_all
from lofedu.audits.firmness import Alternatives
from lofedu.data.arrays import Ints
from lofedu.data.errors import InputError
from lofedu.data.files import NotScored, Reading
from lofedu.lof.traces import Trace
from lofedu.scores.verdict import Verdict
from lofedu.scores.what_if import WhatIf, what_if

if TYPE_CHECKING:
    import pandas as pd

    from lofedu.audits.pipelines import Model

DETAILED_FLAGS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    reading: Reading  # the audited rows, in original units
    reference: Reading  # the rows that serve as neighbors: the same, unless others were given
    trace: Trace  # the scores being explained
    exact: Trace  # the same, unless they are a model's: then by lofedu's definition
    verdict: Verdict
    cutoff_origin: str  # "default", "given", "contamination" or "model"
    model: "Model | None" = None
    inputs: tuple[str | PathLike[str], ...] = ()  # files that `save` never overwrites
    _explained: dict[int, Explanation] = field(default_factory=dict, init=False)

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
    def findings(self) -> list[Finding]:
        return find_all(self)

    @cached_property
    def artifacts(self) -> dict[Hashable, Artifact]:
        """The rows on which a model's verdict differs from that of the exact scores."""
        return {} if self.model is None else find_artifacts(self)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.trace, self.reading.table, self.reference.table)

    @cached_property
    def alternatives(self) -> Alternatives:
        return Alternatives(self)

    def explain(self, label: Hashable) -> Explanation:
        """Everything about one row, flagged or not."""
        return self._explanation(self.trace.table.row_of(self.reading.label(label)))

    def details(
        self, top: int = DETAILED_FLAGS, points: Iterable[Hashable] = ()
    ) -> list[Explanation]:
        """The explanations of the named rows and of the highest flags."""
        if not isinstance(top, int) or top < 0:
            raise InputError(f"top={top!r} is no number of flags. Use 0 or more, such as 20.")
        points = [points] if isinstance(points, str | int) else points
        rows = [self.explain(label).row for label in points] + self.flagged_rows[:top].tolist()
        rows = list(dict.fromkeys(rows))
        self.alternatives.prepare(rows)
        return [self._explanation(row) for row in rows]

    def what_if(self, label: Hashable, changes: Mapping[Any, float]) -> WhatIf:
        """The row as it would be scored with these values, the scaling held fixed."""
        label = self.reading.label(label)
        changes = {self.reading.column(name): value for name, value in changes.items()}
        if self.model is not None:
            changes = self.model.as_seen(self.trace.table.row_of(label), changes)
        return what_if(self.exact, label, changes)

    def to_frame(self) -> "pd.DataFrame":
        """Every input row, scored or not, with its score, rank, flag and reason."""
        from lofedu.audits.report import rows

        return rows.as_frame(self)

    def save(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        top: int = DETAILED_FLAGS,
        points: Iterable[Hashable] = (),
    ) -> None:
        """Write a .html, .json or .csv file. It details the `top` flags, and `points` besides."""
        from lofedu.audits import report
        from lofedu.render import saving

        render = report.renderer_for(path)
        saving.check_target(path, overwrite=overwrite, inputs=self.inputs)
        saving.save(path, render(self, top, points), overwrite=overwrite, inputs=self.inputs)

    def _explanation(self, row: int) -> Explanation:
        return self._explained.setdefault(row, Explanation(self, row))

    def __repr__(self) -> str:
        from lofedu.audits.report import summary
        from lofedu.render import text

        return text.render(summary.of_audit(self))

    def _repr_html_(self) -> str:
        from lofedu.audits.report import summary
        from lofedu.render import html

        return html.render(summary.of_audit(self))
