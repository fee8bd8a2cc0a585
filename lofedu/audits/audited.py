"""The Audit: scores, flags, and the means to explain any row."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from lofedu.audits.explanations import Explanation
from lofedu.audits.findings import Finding, find_all
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import Shown, report
from lofedu.data.errors import InputError
from lofedu.render import saving

if TYPE_CHECKING:
    import pandas as pd

DETAILED_FLAGS = 20


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Scoring, Shown):
    _explained: dict[int, Explanation] = field(default_factory=dict, init=False)

    @cached_property
    def findings(self) -> list[Finding]:
        return find_all(self)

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

    def to_frame(self) -> "pd.DataFrame":
        """Every input row, scored or not, with its score, rank, flag and reason."""
        frame: pd.DataFrame = report().as_frame(self)
        return frame

    def save(
        self,
        path: str | PathLike[str],
        *,
        overwrite: bool = False,
        top: int = DETAILED_FLAGS,
        points: Iterable[Hashable] = (),
    ) -> None:
        """Write a .html, .json or .csv file. It details the `top` flags, and `points` besides."""
        render = report().renderer_for(path)
        saving.check_target(path, overwrite=overwrite, inputs=self.inputs)
        saving.save(path, render(self, top, points), overwrite=overwrite, inputs=self.inputs)

    def _explanation(self, row: int) -> Explanation:
        return self._explained.setdefault(row, Explanation(self, row))

    @property
    def blocks(self) -> Any:
        return report().of_audit(self)
