"""What is typical of each category, for those that tell something about the measurements.

A category is a column such as "species". Its levels are its values, such as "Adelie".
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lofedu.audits.preparation.correlation import LEAST_ROWS, Correlation
from lofedu.audits.preparation.spreads import quantile
from lofedu.data.arrays import Bools, Floats, Ints

Labels = Mapping[Hashable, NDArray[Any]]  # for each category, the level of each row
Codes = Mapping[Hashable, Ints]  # the same, as `Category.codes` gives them

ROWS_PER_LEVEL = 8
LARGE_SHARE = 0.1  # of the rows; a large level also has rows for two neighborhoods
APART = 3  # times the largest real distance between two large levels
DISTINCT = 3  # spreads; nearer levels overlap, and may share their neighbors
LEAST_EXPLAINED = 0.1  # of some column's variance
MOST_CATEGORIES = 6
ROUNDS = 4
HARDEST_PULL = 5  # mean deviations


class Split(NamedTuple):
    """Standardized rows, as `typical + widths * departures`."""

    typical: Floats  # of each row's levels
    widths: Floats
    departures: Floats  # NaN in the gaps
    places: Floats  # where the rows of its levels gather in the prepared table


@dataclass(frozen=True, eq=False)
class Category:
    name: Hashable
    levels: list[Any]  # only those with enough rows to learn from
    is_large: Bools
    effects: Floats  # (levels, columns): how far each level's typical row lies from the center
    widths: Floats  # (levels, columns): how widely its rows scatter, where 1 is usual

    @classmethod
    def of(cls, name: Hashable, labels: NDArray[Any], columns: int, k: int) -> "Category":
        counts = Counter(labels[(labels != "") & (labels == labels)].tolist())  # without the gaps
        levels = sorted(level for level, count in counts.items() if count >= ROWS_PER_LEVEL)
        sizes = np.array([counts[level] for level in levels])
        is_large = sizes >= max(2 * k, LARGE_SHARE * len(labels))
        shape = (len(levels), columns)
        return cls(name, levels, is_large, np.zeros(shape), np.ones(shape))

    def codes(self, labels: Labels) -> Ints:
        """The position of each row's level, or -1 if it is rare, new or missing."""
        return np.fromiter(map(self._positions.get, labels[self.name].tolist(), repeat(-1)), int)

    def nearest_large(self, effects: Floats) -> Floats:
        """For each of these effects, that of the nearest large level, or else 0."""
        if not len(large := self.effects[self.is_large]):
            return np.zeros_like(effects)
        distances = np.round([np.linalg.norm(effects - one, axis=1) for one in large], 9)
        return np.asarray(large[distances.argmin(axis=0)])

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {level: position for position, level in enumerate(self.levels)}


def rows_needed(columns: int) -> int:
    return max(LEAST_ROWS, columns)


def choose(
    standard: Floats, steps: Floats, labels: Labels, k: int
) -> tuple[list[Category], Correlation]:
    """Take the category that explains most, for as long as one explains much of what is left.

    The correlation is that of what is left in the end: the correlation within the categories.
    """
    correlation, left = Correlation.learn(standard, steps), standard
    names = sorted(labels, key=str) if len(standard) >= rows_needed(standard.shape[1]) else []
    offered = [Category.of(name, labels[name], standard.shape[1], k) for name in names]
    offered = [category for category in offered if len(category.levels) > 1]
    codes = {category.name: category.codes(labels) for category in offered}
    chosen: list[Category] = []
    while offered and len(chosen) < MOST_CATEGORIES:
        unexplained = correlation.remove(correlation.away(left)).clip(-4, 4)
        gains = np.round([_explained(unexplained, codes[c.name]) for c in offered], 9)
        if not gains.any():
            break
        chosen = _with_effects([*chosen, offered.pop(gains.argmax())], codes, standard)
        left = _less_effects(standard, chosen, codes)
        chosen = _with_widths(chosen, codes, left, steps)
        left = left / _widths(standard, chosen, codes)
        is_known = np.all([codes[category.name] >= 0 for category in chosen], axis=0)
        correlation = Correlation.learn(left[is_known] if is_known.mean() > 0.5 else left, steps)
    return chosen, correlation


def split(
    categories: list[Category], correlation: Correlation, standard: Floats, labels: Labels
) -> Split:
    """The large levels of the first category are set apart, so each supplies its own neighbors.

    A small level has too few rows for that. It keeps its real distance from the nearest large one:
    its rows then stand out only if their measurements do.
    """
    codes = {category.name: category.codes(labels) for category in categories}
    left = _less_effects(standard, categories, codes)
    typical, places = np.zeros_like(standard), np.zeros_like(standard)
    for category in categories:
        effects = _at(category.effects, codes[category.name], 0)
        if (is_unknown := codes[category.name] < 0).any():
            effects[is_unknown] = _likely_effects(category, correlation, left[is_unknown])
            left[is_unknown] -= effects[is_unknown]
        home = category.nearest_large(effects)
        typical += effects
        places += effects - home
        if category is categories[0]:
            places += _apart(category, correlation) * correlation.remove(home)
    widths = _widths(standard, categories, codes)
    return Split(typical, widths, left / widths, places)


def _apart(category: Category, correlation: Correlation) -> float:
    """The factor that leaves room between distinct levels for a row with the wrong level."""
    homes = correlation.remove(category.effects[category.is_large])
    distances = np.linalg.norm(homes[:, None] - homes, axis=2)
    distances = distances[distances > DISTINCT]
    return APART * float(distances.max() / distances.min()) if len(distances) else APART


def _likely_effects(category: Category, correlation: Correlation, left: Floats) -> Floats:
    """A rare, new or missing level is no fault: it may differ as much as the known levels do."""
    between = category.effects.T @ category.effects / len(category.levels)
    part = np.linalg.solve(between + correlation.covariance, between)
    return np.asarray(np.einsum("ij,jk->ik", correlation.away(left), part))


def _explained(values: Floats, codes: Ints) -> float:
    """The share of variance between the levels, summed over the columns where it is large."""
    known, counts = values[codes >= 0], np.bincount(codes[codes >= 0])
    known = known - known.mean(axis=0)
    between = counts @ _means(known, codes[codes >= 0]) ** 2
    within = ((known**2).sum(axis=0) - between) / (len(known) - len(counts))
    freedom, caution = len(counts) - 1, 5 + np.log(values.shape[1])
    by_chance = freedom + 2 * np.sqrt(freedom * caution) + 2 * caution  # a bound on chi-square
    shares = (between - freedom * within) / (len(values) * values.var(axis=0) + 1e-9)
    return float(shares @ ((between > by_chance * within) & (shares > LEAST_EXPLAINED)))


def _with_effects(categories: list[Category], codes: Codes, standard: Floats) -> list[Category]:
    """Move the levels to their rows, one category at a time, so that no wild row drags them.

    The first move is to the medians. Later ones refine it with the mean of a limited pull.
    """
    found, left = list(categories), _less_effects(standard, categories, codes)
    for turn in range(ROUNDS):
        for at, category in enumerate(found):
            code = codes[category.name]
            limit = HARDEST_PULL * np.nan_to_num(abs(left)).clip(max=3).mean(axis=0)
            average, pulls = (_means, left.clip(-limit, limit)) if turn else (_medians, left)
            move = average(pulls[code >= 0], code[code >= 0])
            found[at] = replace(category, effects=category.effects + move)
            left = left - _at(move, code, 0)
    return found


def _with_widths(
    categories: list[Category], codes: Codes, left: Floats, steps: Floats
) -> list[Category]:
    """A width is a geometric mean of the departures' sizes, which a wild row hardly moves.

    Only what exceeds chance counts, so a level mostly has one width for all its columns.
    """
    found, sizes = [], np.log(np.maximum(abs(left), steps / 2 + 1e-9))
    for category in categories:
        code = codes[category.name]
        known, level = sizes[code >= 0], code[code >= 0]
        excess = _means(known - _means(known, np.zeros_like(level)), level)
        shared = excess[:, steps > 0].mean(axis=1, keepdims=True)
        chance = 1 / np.sqrt(np.bincount(level))[:, None]
        own = excess - shared
        excess -= shared.clip(-chance / 2, chance / 2) + own.clip(-3 * chance, 3 * chance)
        sizes = sizes - _at(excess, code, 0)
        found.append(replace(category, widths=np.exp(excess)))
    return found


def _less_effects(standard: Floats, categories: list[Category], codes: Codes) -> Floats:
    return standard - sum(_at(c.effects, codes[c.name], 0) for c in categories)


def _widths(standard: Floats, categories: list[Category], codes: Codes) -> Floats:
    return prod((_at(c.widths, codes[c.name], 1) for c in categories), start=np.ones_like(standard))


def _means(values: Floats, codes: Ints) -> Floats:
    """(levels, columns), without the gaps."""
    sums = [np.bincount(codes, column) for column in np.nan_to_num(values).T]
    counts = [np.bincount(codes, column) for column in ~np.isnan(values).T]
    return np.transpose(sums / np.maximum(counts, 1))


def _medians(values: Floats, codes: Ints) -> Floats:
    groups = np.split(values[codes.argsort()], np.bincount(codes).cumsum()[:-1])
    return np.nan_to_num([quantile(group, 0.5) for group in groups])


def _at(per_level: Floats, codes: Ints, otherwise: float) -> Floats:
    return np.concatenate([per_level, np.full_like(per_level[:1], otherwise)])[codes]
