"""Which of a row's values do not fit the others, and what to expect in their place.

Removing the correlation spreads one wrong value over several prepared columns. So the suspects are
sought in the row's own columns: they are the few values without which the rest looks ordinary.
"""

from math import log
from typing import Any, NamedTuple

import numpy as np

from lofedu.audits.preparation.categories import Category
from lofedu.audits.preparation.correlation import Correlation
from lofedu.audits.preparation.recipe import Recipe, Rows
from lofedu.data.arrays import Bools, Floats

ODD, WRONG = 3.5, 10  # spreads
MOST_SOUGHT = 5
COMPARED_WITH = 21  # rows
CLUSTER = 41  # rows; enough to outvote a few that share the same error


class Expectation(NamedTuple):
    values: Floats  # in the user's units
    leeway: Floats  # a difference too small to matter, in the same units
    shares: Floats  # of the squared distance to the rows like it; 0 for a gap
    is_wrong: Bools  # far beyond what a merely unusual value would be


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


def expect(recipe: Recipe, row: Rows) -> Expectation:
    """A row is set beside the whole table and beside its own cluster. The simpler theory wins."""
    typical, width, own = _split(recipe, row)
    correlation, restore = recipe.correlation, recipe.spreads.restore
    anchors = (correlation.center, _own_cluster(recipe, own))
    theories = [_theory(recipe, own, anchor) for anchor in anchors]
    theory = min(theories, key=lambda theory: theory.cost)
    expected = typical + width * np.where(theory.is_suspect, theory.mended, theory.center)
    small = width * correlation.spread_beside_others / 10
    leeway = restore(expected + small) / 2 - restore(expected - small) / 2
    is_wrong = abs(own - theory.mended) > WRONG * correlation.spread_beside_others
    return Expectation(restore(expected), leeway, _shares(correlation, own, theory), is_wrong)


def relabelling(recipe: Recipe, row: Rows) -> Relabelling | None:
    """Another level of a category, if it fits the row better than a changed value would.

    Among many levels some level will fit by chance, so that must beat several changed values.
    """
    correlation, labels, found = recipe.correlation, recipe.labels(row), []
    _, (width,), (own,), _ = recipe.split(row)
    (now,) = correlation.squared_lengths(correlation.away(own[None]))
    for category in recipe.categories if now > ODD**2 else []:
        if (code := category.codes(labels)[0]) >= 0:
            moved = own * width + category.effects[code] - category.effects
            moved /= width * category.widths / category.widths[code]
            others = correlation.squared_lengths(correlation.away(moved))
            rival = now - _gain_of(correlation, own, 1 + int(log(len(others), 6)))
            if others.min() + 2 < min(rival, now / 2):
                level = category.levels[others.argmin()]
                found.append(Relabelling(category, level, float(1 - others.min() / now)))
    return max(found, key=lambda other: other.share, default=None)


def _split(recipe: Recipe, row: Rows) -> tuple[Floats, Floats, Floats]:
    """A rare or missing level is guessed from the row's values. An odd value gets no say in it."""
    (typical,), (width,), (own,), _ = recipe.split(row)
    correlation, labels, trusted = recipe.correlation, recipe.labels(row), row.values.copy()
    is_guessed = any(category.codes(labels)[0] < 0 for category in recipe.categories)
    for _ in range(MOST_SOUGHT if is_guessed else 0):
        gains = _gains(
            correlation, np.where(np.isnan(trusted[0]), np.nan, own - correlation.center)
        )
        if gains.max() <= ODD**2:
            break
        trusted[0, gains.argmax()] = np.nan
        (guessed,) = recipe.split(row._replace(values=trusted)).typical
        typical, own = guessed, own + (typical - guessed) / width
    return typical, width, own


def _own_cluster(recipe: Recipe, own: Floats) -> Floats:
    """The median of the rows that agree with it in most columns, however far off the rest is."""
    rows = recipe.examples.rows
    misses = np.nan_to_num(abs(rows - own) / recipe.correlation.spread).clip(max=ODD)
    order = (misses**2).sum(axis=1).round(9).argsort(kind="stable")
    return np.asarray(np.median(rows[order[: min(CLUSTER, 1 + len(rows) // 4)]], axis=0))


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


def _gain_of(correlation: Correlation, own: Floats, changes: int) -> float:
    away, gain = own - correlation.center, 0.0
    for _ in range(changes):
        gains = _gains(correlation, away)
        away[gains.argmax()], gain = np.nan, gain + gains.max()
    return gain


def _center(recipe: Recipe, own: Floats, trusted: Floats) -> Floats:
    """The median of the rows like it. Where they form several groups, the nearest one counts."""
    alike = recipe.examples.rows[recipe.examples.like(trusted, COMPARED_WITH)[0]]
    distances = np.linalg.norm(np.nan_to_num(alike - own) / recipe.correlation.spread, axis=1)
    if distances.min() < 1e-9 and len(alike) > 1:  # the row itself
        is_other = np.arange(len(alike)) != distances.argmin()
        alike, distances = alike[is_other], distances[is_other]
    near = alike[distances <= 3 * np.quantile(distances, 0.3, method="lower")]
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
