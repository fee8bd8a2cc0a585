"""What is typical of each category, for those that tell something about the measurements.

A category is a column such as "species". Its levels are its values, such as "Adelie".
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lofedu.audits.preparation.correlation import LEAST_ROWS, Correlation
from lofedu.audits.preparation.spreads import quantile, resolution
from lofedu.data.arrays import Floats, Ints

Labels = Mapping[Hashable, NDArray[Any]]  # for each category, the level of each row
Codes = Mapping[Hashable, Ints]  # the same, as `Category.codes` gives them

ROWS_PER_LEVEL = 6
LEAST_EXPLAINED = 0.2  # of some column's variance
MOST_CATEGORIES = 6
ROUNDS = 4
HARDEST_PULL = 5  # mean deviations
ROWS_FOR_HALF_WIDTH = 20  # a level of this size is given half of its difference in width


@dataclass(frozen=True, eq=False)
class Category:
    name: Hashable
    levels: list[Any]  # only those with enough rows to learn from
    effects: Floats  # (levels, columns): how far each level's typical row lies from the center
    widths: Floats  # (levels, columns): how widely its rows scatter, where 1 is usual

    @classmethod
    def of(cls, name: Hashable, labels: NDArray[Any], columns: int) -> "Category":
        counts = Counter(labels[(labels != "") & (labels == labels)].tolist())  # without the gaps
        levels = sorted(level for level, count in counts.items() if count >= ROWS_PER_LEVEL)
        return cls(name, levels, np.zeros((len(levels), columns)), np.ones((len(levels), columns)))

    def codes(self, labels: Labels) -> Ints:
        """The position of each row's level, or -1 if it is rare, new or missing."""
        return np.fromiter(map(self._positions.get, labels[self.name].tolist(), repeat(-1)), int)

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {level: position for position, level in enumerate(self.levels)}


def rows_needed(columns: int) -> int:
    return max(LEAST_ROWS, columns)


def choose(standard: Floats, labels: Labels) -> tuple[list[Category], Correlation]:
    """Take the category that explains most, for as long as one explains much of what is left.

    The correlation is that of what is left in the end: the correlation within the categories.
    """
    steps = resolution(standard)
    correlation, left = Correlation.learn(standard, steps), standard
    names = sorted(labels, key=str) if len(standard) >= rows_needed(standard.shape[1]) else []
    offered = [Category.of(name, labels[name], standard.shape[1]) for name in names]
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
        left = left / np.prod([_at(c.widths, codes[c.name], 1) for c in chosen], axis=0)
        is_known = np.all([codes[category.name] >= 0 for category in chosen], axis=0)
        correlation = Correlation.learn(left[is_known] if is_known.mean() > 0.5 else left, steps)
    return chosen, correlation


def typical(
    categories: list[Category], correlation: Correlation, standard: Floats, labels: Labels
) -> tuple[Floats, Floats]:
    """For each row: the values that are typical of its levels, and how widely such rows scatter.

    A rare, new or missing level is no fault: its row may differ as much as the known levels do.
    """
    effects, widths = np.zeros_like(standard), np.ones_like(standard)
    codes = [category.codes(labels) for category in categories]
    for category, code in zip(categories, codes, strict=True):
        effects += _at(category.effects, code, 0)
        widths *= _at(category.widths, code, 1)
    for category, code in zip(categories, codes, strict=True):
        if (is_unknown := code < 0).any():
            between = category.effects.T @ category.effects / len(category.levels)
            levels_part = np.linalg.solve(between + correlation.covariance, between)
            away = correlation.away((standard - effects)[is_unknown])
            effects[is_unknown] += np.einsum("ij,jk->ik", away, levels_part)
    return effects, widths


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

    A level has one width for all columns, except where a column differs by more than chance.
    """
    least = steps / 2 + np.nan_to_num(quantile(abs(left), 0.75)) / 5 + 1e-9
    found, sizes = [], np.log(abs(left) + least)
    for category in categories:
        code = codes[category.name]
        known, level = sizes[code >= 0], code[code >= 0]
        excess = _means(known - _means(known, np.zeros_like(level)), level)
        shared, counts = excess[:, steps > 0].mean(axis=1)[:, None], np.bincount(level)[:, None]
        by_chance = (excess - shared).clip(-3 / np.sqrt(counts), 3 / np.sqrt(counts))
        excess -= by_chance + shared * ROWS_FOR_HALF_WIDTH / (counts + ROWS_FOR_HALF_WIDTH)
        sizes = sizes - _at(excess, code, 0)
        found.append(replace(category, widths=np.exp(excess)))
    return found


def _less_effects(standard: Floats, categories: list[Category], codes: Codes) -> Floats:
    return standard - sum(_at(c.effects, codes[c.name], 0) for c in categories)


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
