"""Everything an auditor can say about one row. Each part is worked out when first read."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lofedu.audits.artifacts import Artifact
from lofedu.audits.changes import Moved, find_changes
from lofedu.audits.features import Feature
from lofedu.audits.firmness import AcrossK, Outcome
from lofedu.audits.scoring import Scoring
from lofedu.audits.showing import Shown, report
from lofedu.data.errors import InputError
from lofedu.lesson.worked import Steps
from lofedu.lof.points import Neighbor, Point
from lofedu.scores.verdict import Band, band, is_above

RESCORED_COLUMNS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Shown):
    audit: Scoring
    row: int
    _scores: dict[tuple[Hashable, ...], float | None] = field(default_factory=dict, init=False)

    @cached_property
    def point(self) -> Point:
        return Point(self.audit.trace, self.row)

    @property
    def label(self) -> Hashable:
        return self.point.label

    @property
    def lof(self) -> float:
        return self.point.lof

    @property
    def exact_lof(self) -> float:
        """Differs from `lof` only where a model broke a tie or met duplicates."""
        return float(self.audit.exact.lof[self.row])

    @property
    def is_flagged(self) -> bool:
        return bool(self.audit.verdict.is_flagged[self.row])

    @property
    def cutoff(self) -> float:
        return self.audit.cutoff

    @property
    def rank(self) -> int:
        return int(self.audit.ranks[self.row])

    @property
    def band(self) -> Band:
        return band(self.lof)

    @property
    def artifact(self) -> Artifact | None:
        return self.audit.artifacts.get(self.label)

    @property
    def filled_in(self) -> list[Hashable]:
        """The columns in which the row has no number, so that one was filled in."""
        reading = self.audit.reading
        used, position = set(reading.table.columns), reading.positions[self.row]
        return [c.name for c in reading.columns if c.name in used and not c.is_number[position]]

    @property
    def categories(self) -> dict[Hashable, str]:
        """The row's text in each category that the scores depend on."""
        texts = self.audit.reading.categories
        return {name: str(texts[name][self.row]) for name in self.audit.categories}

    @property
    def neighbors(self) -> tuple[Neighbor, ...]:
        return self.point.neighbors

    def steps(self, *, fractions: bool | None = None, expand: object = None) -> Steps:
        return self.point.steps(fractions=fractions, expand=expand)

    @cached_property
    def features(self) -> list[Feature]:
        """The columns by their share of the distance to the neighbors; none without columns."""
        ranked = self.audit.features(self.row)
        leading = [f._replace(rescored=self._rescored([f])) for f in ranked[:RESCORED_COLUMNS]]
        return leading + ranked[RESCORED_COLUMNS:]

    @property
    def is_only_local(self) -> bool:
        """Flagged, though ordinary in every single column."""
        is_real = self.is_flagged and self.artifact is None and bool(self.features)
        return is_real and self.audit.surroundings.is_ordinary_by_column(self.row)

    @property
    def changes(self) -> dict[Hashable, Any] | None:
        """New values that clear the flag. None if there is no flag, or none were found."""
        return None if self._moved is None else _at_typical(self._moved)

    @property
    def lof_after_changes(self) -> float | None:
        return None if self._moved is None else self._rescored(self._moved)

    @cached_property
    def across_k(self) -> AcrossK:
        return self.audit.alternatives.across_k(self.row)

    @cached_property
    def unscaled(self) -> Outcome | None:
        """The verdict on the columns as given. None if they were used so, or it has a gap."""
        if self.audit.recipe and self.filled_in:
            return None
        try:
            return self.audit.alternatives.unscaled(self.row)
        except InputError:  # the columns differ too much in size to be measured as given
            return None

    @cached_property
    def _moved(self) -> Moved | None:
        def clears(moved: Moved) -> bool:
            lof = self._rescored(moved)
            return lof is not None and not is_above(lof, self.cutoff)

        if not self.is_flagged or self.artifact or not is_above(self.exact_lof, self.cutoff):
            return None
        return find_changes(self.features, clears, self.audit.wrong_values(self.row))

    def _rescored(self, moved: Moved) -> float | None:
        changes = _at_typical(moved)
        if (key := tuple(changes)) not in self._scores:
            try:
                self._scores[key] = self.audit.what_if(self.label, changes).lof
            except InputError:  # under cosine, a row of zeros has no score
                self._scores[key] = None
        return self._scores[key]

    @property
    def blocks(self) -> Any:
        return report().of_row(self)


def _at_typical(moved: Moved) -> dict[Hashable, Any]:
    return {feature.name: feature.typical for feature in moved}
