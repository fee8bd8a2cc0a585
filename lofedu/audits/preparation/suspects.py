"""Which of a row's values do not fit the others, and what to expect in their place.

Removing the correlation spreads one wrong value over several prepared columns. So the suspects are
sought in the row's own columns: they are the few values without which the rest looks ordinary.
"""

from typing import Any, NamedTuple

import numpy as np

from lofedu.audits.preparation.categories import Category
from lofedu.audits.preparation.correlation import Correlation
from lofedu.audits.preparation.recipe import Recipe, Rows
from lofedu.data.arrays import Bools, Floats

ODD = 3.5  # spreads
MOST_SOUGHT = 5
COMPARED_WITH = 21  # rows


class Expectation(NamedTuple):
    values: Floats  # in the user's units
    leeway: Floats  # a difference too small to matter, in the same units
    shares: Floats  # of the squared distance to the rows like it; 0 for a gap


class Relabelling(NamedTuple):
    category: Category
    level: Any
    share: float  # of the squared distance to what is typical of the row's own level


class Theory(NamedTuple):
    """The row would be ordinary, and lie near `center`, if its suspects were mended."""

    cost: float  # each suspect, and each spread that the rest is still off, counts against it
    is_suspect: Bools
    mended: Floats
    center: Floats


def expect(recipe: Recipe, row: Rows, neighbors: Rows) -> Expectation:
    """A row is set beside the whole table and beside its neighbors. The simpler theory wins."""
    (typical,), (width,), (own,), _ = recipe.split(row)
    correlation, restore = recipe.correlation, recipe.spreads.restore
    near = np.median(correlation.fill(recipe.split(neighbors).departures, correlation.center), 0)
    theories = [_theory(recipe, own, anchor) for anchor in (correlation.center, near)]
    theory = min(theories, key=lambda theory: theory.cost)
    expected = typical + width * np.where(theory.is_suspect, theory.mended, theory.center)
    small = width * correlation.spread_beside_others / 10
    leeway = restore(expected + small) / 2 - restore(expected - small) / 2
    return Expectation(restore(expected), leeway, _shares(correlation, own, theory))


def relabelling(recipe: Recipe, row: Rows) -> Relabelling | None:
    """Another level of a category, if it fits the row better than any one changed value would."""
    correlation, labels, found = recipe.correlation, recipe.labels(row), None
    if not recipe.categories:
        return None
    _, (width,), (own,), _ = recipe.split(row)
    (now,) = correlation.squared_lengths(correlation.away(own[None]))
    best = now - max(_gains(correlation, own - correlation.center).max(), ODD**2, now / 2)
    for category in recipe.categories:
        if (code := category.codes(labels)[0]) >= 0:
            moved = own * width + category.effects[code] - category.effects
            moved /= width * category.widths / category.widths[code]
            others = correlation.squared_lengths(correlation.away(moved))
            by_chance = 2 * np.log(len(others))  # among many levels, some level will fit
            if others.min() + by_chance < best:
                level, best = category.levels[others.argmin()], others.min() + by_chance
                found = Relabelling(category, level, float(1 - others.min() / now))
    return found


def _theory(recipe: Recipe, own: Floats, anchor: Floats) -> Theory:
    is_suspect = _suspects(recipe.correlation, own - anchor)
    trusted = np.where(is_suspect, np.nan, own)[None]
    center = _center(recipe, own, trusted)
    mended = recipe.correlation.fill(trusted, center)
    cost = ODD**2 * is_suspect.sum() + recipe.correlation.squared_lengths(mended - center)[0]
    return Theory(cost, is_suspect, mended[0], center)


def _suspects(correlation: Correlation, away: Floats) -> Bools:
    """The values that are odd by themselves, and then one by one those odd beside the rest."""
    is_suspect: Bools = abs(away) > ODD * correlation.spread
    for _ in range(MOST_SOUGHT):
        gains = _gains(correlation, np.where(is_suspect, np.nan, away))
        if gains.max() <= (ODD**2 if is_suspect.any() else 0):
            break
        is_suspect[gains.argmax()] = True
    return is_suspect


def _gains(correlation: Correlation, away: Floats) -> Floats:
    """For each column, how much a free choice of its value would take off the squared length."""
    if correlation.root is None:
        return np.nan_to_num(away) ** 2
    has, gains = ~np.isnan(away), np.zeros(len(away))
    precision = np.linalg.inv(correlation.covariance[np.ix_(has, has)])
    gains[has] = (precision @ away[has]) ** 2 / precision.diagonal()
    return gains


def _center(recipe: Recipe, own: Floats, trusted: Floats) -> Floats:
    """The median of the rows like it. Where they form several groups, the nearest one counts."""
    alike = recipe.examples.rows[recipe.examples.like(trusted, COMPARED_WITH)[0]]
    distances = np.linalg.norm(np.nan_to_num(alike - own) / recipe.correlation.spread, axis=1)
    near = alike[distances <= 3 * np.sort(distances)[:3].max()]
    return np.asarray(np.median(near, axis=0))


def _shares(correlation: Correlation, own: Floats, theory: Theory) -> Floats:
    """Mending the suspects takes away one part of the squared distance, and leaves the other."""
    _, is_suspect, mended, center = theory
    wrong, rest = np.where(is_suspect, own - mended, 0), mended - center
    shares = np.zeros(len(own))
    for part, among in ((wrong, is_suspect), (rest, ~is_suspect & ~np.isnan(own))):
        weights = (part * among / correlation.spread_beside_others) ** 2
        shares += correlation.squared_lengths(part[None]) * weights / (weights.sum() or 1)
    return shares / (shares.sum() or 1)
