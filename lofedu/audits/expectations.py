"""A prepared row in the user's own columns and units: its features, and changes to it."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from lofedu.audits.features import Feature, cell
from lofedu.audits.preparation.recipe import Recipe, Rows
from lofedu.audits.preparation.suspects import Expectation, Relabelling, expect, relabelling
from lofedu.data.arrays import Floats
from lofedu.data.convert import as_cell
from lofedu.data.errors import InputError, some_of
from lofedu.data.files import Reading

ALL_DECIMALS = 330.0  # more than a float has


class Fit(NamedTuple):
    other: Relabelling | None  # a level that suits the row better than its own
    own: Rows  # the row, with that level
    expected: Expectation


@dataclass(frozen=True, eq=False)
class Expectations:
    recipe: Recipe
    reading: Reading
    reference: Reading
    _fits: dict[int, Fit] = field(default_factory=dict, repr=False)  # by row

    def features(self, row: int, most: int | None) -> list[Feature]:
        """Each value beside the one to expect, largest share first. A gap is no feature."""
        (other, own, expected), found = self._expected(row), []
        if other:
            level = self.recipe.labels(self._rows.take([row]))[other.category.name].item()
            found.append(Feature(other.category.name, level, other.level, other.share))
        rest = 1 - other.share if other else 1
        typical, origins = self._rounded(expected), self.recipe.origins
        is_off = (own.values[0] != typical) & (expected.shares > 0)
        shares = rest * expected.shares * is_off / (expected.shares @ is_off or 1)
        order = np.argsort(-shares, kind="stable")
        for at in order[~self.reading.gaps[row][order]][:most].tolist():
            if not other or self.recipe.columns[at] != other.category.name:
                value, usual = cell(self.reading.table, row, at), float(typical[at])
                usual = origins[at] + round(usual) if at in origins else usual
                usual = usual if is_off[at] else value
                found.append(Feature(self.recipe.columns[at], value, usual, float(shares[at])))
        return found[:most]

    def wrong_values(self, row: int) -> set[Hashable]:
        other, _, expected = self._expected(row)
        return set() if other else set(compress(self.recipe.columns, expected.is_wrong))

    def changed(self, row: int, changes: Mapping[Hashable, Any]) -> tuple[Floats, Floats]:
        """The row with these changes: in the user's units, and prepared."""
        edited = self._edited(row, changes)
        return edited.values[0] + self._origins, self.recipe.apply(edited)[0]

    def _expected(self, row: int) -> Fit:
        if row not in self._fits:
            own = self._rows.take([row])
            if other := relabelling(self.recipe, own):
                own = self._edited(row, {other.category.name: other.level})
            self._fits[row] = Fit(other, own, expect(self.recipe, own))
        return self._fits[row]

    def _edited(self, row: int, changes: Mapping[Hashable, Any]) -> Rows:
        values, texts = self._rows.take([row])
        for name, value in changes.items():
            if name in texts:
                texts = {**texts, name: np.array([self._level(name, value)])}
            else:
                at = self._positions[name]
                values[0, at] = self._number(row, at, value) - self.recipe.origins.get(at, 0)
        return Rows(values, texts)

    def _level(self, name: Hashable, value: object) -> str:
        levels = sorted(
            {*self._known.texts[name].tolist(), *self._rows.texts[name].tolist()} - {""}
        )
        if str(value) not in levels:
            raise InputError(f"No row has {value!r} as its {name}. Use one of {some_of(levels)}.")
        return str(value)

    def _number(self, row: int, at: int, value: Any) -> float:
        number = as_cell(value, self.reading.table, row, at)
        return int(value) if isinstance(value, int | np.integer) else number

    def _rounded(self, expected: Expectation) -> Floats:
        """To the digits that matter, and to no more decimals than the column has."""
        with np.errstate(divide="ignore"):
            decimals = np.minimum(self._decimals, -np.floor(np.log10(expected.leeway)))
        pairs = zip(expected.values.tolist(), decimals.astype(int).tolist(), strict=True)
        rounded = np.array([round(value, places) for value, places in pairs])
        return rounded.clip(self.recipe.spreads.low, self.recipe.spreads.high)

    @cached_property
    def _rows(self) -> Rows:
        return Rows.of(self.reading, self.recipe.origins)

    @cached_property
    def _known(self) -> Rows:
        is_same = self.reading is self.reference
        return self._rows if is_same else Rows.of(self.reference, self.recipe.origins)

    @cached_property
    def _decimals(self) -> Floats:
        """Those of nearly all values in each column: a slipped decimal point does not count."""
        sample = self._known.values[:: 1 + len(self.reference.table) // 200].clip(-1e15, 1e15)
        decimals = np.full(sample.shape[1], ALL_DECIMALS)
        for places in reversed(range(7)):
            has_more = abs(sample - sample.round(places)) > 1e-12 * abs(sample)
            decimals[has_more.mean(axis=0) < 0.05] = places
        return decimals

    @cached_property
    def _origins(self) -> Floats:
        return np.array([self.recipe.origins.get(at, 0) for at in self._positions.values()], float)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {name: at for at, name in enumerate(self.recipe.columns)}
