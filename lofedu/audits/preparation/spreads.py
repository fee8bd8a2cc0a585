"""Each column by itself: its logarithm if it is skewed, then its center and its spread.

A gap is NaN throughout.
"""

from dataclasses import dataclass

import numpy as np

from lofedu.data.arrays import Bools, Floats, Ints

ROWS_FOR_LOGARITHM = 30
ROWS_FOR_WILD_VALUES = 10
SKEWED = 0.3
LEAST_GAIN = 0.1  # in skew, for a logarithm to be worth it
OFFSETS = 1 / 4.0 ** np.arange(5)  # those tried for a logarithm, as shares of a typical value
WILD = 10 + 1e-9  # typical deviations from the median; whole numbers never land on the edge
COARSE = 4  # spreads
FAR = 10.0  # how many spreads it counts to leave a value that nearly all rows share
FARTHEST = 1e6  # spreads; beyond this, one cell would cost its row's other cells their digits
MOST_FLAGS = 20  # a table with more two-valued columns than this is about them


@dataclass(frozen=True, eq=False)
class Spreads:
    """Every member has one entry for each column."""

    offset: Floats  # the column becomes log(1 + value / offset); 0 if it takes no logarithm
    center: Floats
    spread: Floats  # 0 for a constant column or a flag: they add nothing to a distance
    wild: Ints  # how many values the spread leaves out
    low: Floats
    high: Floats
    is_flag: Bools  # two-valued, and so a category

    @classmethod
    def learn(cls, values: Floats) -> "Spreads":
        offset = _offsets(values)
        center, spread, wild = _center_and_spread(_logarithm(values, offset))
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        is_flag = _flags(values, low, high, spread > 0)
        return cls(offset, center, np.where(is_flag, 0, spread), wild, low, high, is_flag)

    def logarithm(self, values: Floats) -> Floats:
        return _logarithm(values, self.offset)

    def standardize(self, values: Floats) -> Floats:
        """How many spreads each value lies from its column's center."""
        is_fixed = self.spread == 0
        with np.errstate(over="ignore"):
            standard = (self.logarithm(values) - self.center) / np.where(is_fixed, 1, self.spread)
        fixed = values[:, is_fixed]
        is_new = _differ(fixed, self.low[is_fixed]) & _differ(fixed, self.high[is_fixed])
        standard[:, is_fixed] = FAR * is_new
        standard[abs(standard) < 1e-100] = 0
        return standard.clip(-FARTHEST, FARTHEST, out=standard)

    def steps(self, standard: Floats) -> Floats:
        """Each column's resolution in spreads: the usual step to the next value, or 0 if none.

        An amount that most rows lack is taken as coarse. Like a rare flag, having it is no fault.
        """
        steps = np.diff(np.sort(standard, axis=0), axis=0)
        usual = np.nan_to_num(quantile(np.where(steps > 1e-9, steps, np.nan), 0.5)).clip(max=1)
        is_coarse = ((standard == 0).mean(axis=0) > 0.5) & ~_is_nearly_constant(standard)
        return np.where(is_coarse & (self.center == 0) & (usual > 0), COARSE, usual)

    def restore(self, standard: Floats) -> Floats:
        """One row in its own units again, kept within the range of each column."""
        row = self.center + standard * self.spread
        with np.errstate(over="ignore", invalid="ignore"):
            row = np.where(self.offset > 0, np.sign(row) * np.expm1(abs(row)) * self.offset, row)
        return np.asarray(row.clip(self.low, self.high))


def quantile(values: Floats, share: float | list[float]) -> Floats:
    """Of each column, without its gaps. Unlike NumPy's nanquantile, it is quick on wide tables."""
    ordered, columns = np.sort(values, axis=0), np.arange(values.shape[1])
    place = np.multiply.outer(share, np.maximum((~np.isnan(values)).sum(axis=0) - 1, 0))
    below, above = (ordered[end(place).astype(int), columns] for end in (np.floor, np.ceil))
    return np.asarray(np.where(below == above, below, below / 2 + above / 2))


def _logarithm(values: Floats, offset: Floats) -> Floats:
    """The offset gives zero a logarithm, and a negative value mirrors a positive one."""
    result, chosen = values.copy(order="F"), offset > 0
    with np.errstate(over="ignore"):
        sizes = np.log1p(abs(values[:, chosen]) / offset[chosen]).clip(max=1000)
    result[:, chosen] = np.copysign(sizes, values[:, chosen])
    return result


def _offsets(values: Floats) -> Floats:
    """For each column with a long tail of high values, the offset that leaves the least skew."""
    offsets = np.zeros(values.shape[1])
    if len(values) < ROWS_FOR_LOGARITHM:
        return offsets
    low, high = quantile(values, [0.1, 0.98])
    chosen = np.flatnonzero((low >= 0) & (high > low))
    values = values[:, chosen]
    least, typical = quantile(np.where(values > 0, values, np.nan), [0.02, 0.5])
    tried = np.outer([0, *OFFSETS], typical)
    has_zeros = (values == 0).mean(axis=0) > 0.02  # they must stay near the smallest other values
    tried[1:] = np.maximum(tried[1:], least / 2 * has_zeros)
    is_wild = _is_wild(values) & _is_wild(_logarithm(values, tried[-1]))
    values = np.where(is_wild, np.nan, values)
    values = values.clip(*quantile(values, [0.02, 0.98]))
    is_skewed = _skew(values) > SKEWED
    values, tried = values[:, is_skewed], tried[:, is_skewed]
    skews = np.abs([_skew(_logarithm(values, offset)) for offset in tried]).round(9)
    skews[1:] += LEAST_GAIN
    offsets[chosen[is_skewed]] = np.choose(skews.argmin(axis=0), tried)
    return offsets


def _skew(values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        deviations = values - _mean(values)
        deviations /= np.fmax.reduce(abs(deviations))
        squares = deviations**2
        return np.nan_to_num(_mean(squares * deviations) / _mean(squares) ** 1.5)


def _center_and_spread(values: Floats) -> tuple[Floats, Floats, Ints]:
    """The median, the standard deviation without the wild values, and the number of those."""
    center, deviations, typical = _deviations(values)
    if len(values) < ROWS_FOR_WILD_VALUES:
        spread = typical * _standard_deviation(deviations.clip(-1e99, 1e99))
        return center, np.nan_to_num(spread), np.zeros(len(center), int)
    is_wild = abs(deviations) > WILD
    tame = _standard_deviation(np.where(is_wild, np.nan, deviations))
    # Where most rows share one value, a usual step away from it counts as one spread, not as many.
    has_few_steps = (abs(deviations) > 0).sum(axis=0) < min(ROWS_FOR_WILD_VALUES, len(values) / 4)
    step = np.where(has_few_steps, np.fmax.reduce(abs(deviations)), 1)
    spread = typical * np.where(_is_nearly_constant(deviations), 1 / FAR, np.maximum(tame, step))
    return center, np.nan_to_num(spread), is_wild.sum(axis=0)


def _deviations(values: Floats) -> tuple[Floats, Floats, Floats]:
    """The median, each value's deviation from it in typical deviations, and the typical one."""
    center = np.nan_to_num(quantile(values, 0.5))
    with np.errstate(over="ignore"):
        deviations = (values - center) * _differ(values, center)
        typical = quantile(np.where(deviations == 0, np.nan, abs(deviations)), 0.5)
        return center, deviations / typical, typical


def _is_nearly_constant(deviations: Floats) -> Bools:
    """The columns in which any other value is a spike. In a sparse table that is the rule."""
    others = (abs(deviations) > 0).sum(axis=0)
    is_rare: Bools = (others > 0) & (others < max(3, len(deviations) / 100))
    return is_rare & bool(is_rare.sum() <= MOST_FLAGS)


def _is_wild(values: Floats) -> Bools:
    return abs(_deviations(values)[1]) > WILD


def _flags(values: Floats, low: Floats, high: Floats, varies: Bools) -> Bools:
    """Two values make a flag if they are 0 and 1, or if both recur: a lone spike is a fault."""
    at_low, at_high = (values == low).sum(axis=0), (values == high).sum(axis=0)
    is_flag: Bools = varies & (at_low + at_high == (~np.isnan(values)).sum(axis=0))
    is_flag &= (np.minimum(at_low, at_high) >= 3) | ((low == 0) & (high == 1))
    has_others = (varies & ~is_flag).any() and is_flag.sum() <= MOST_FLAGS
    return is_flag & (has_others and len(values) >= ROWS_FOR_WILD_VALUES)


def _differ(a: Floats, b: Floats) -> Bools:
    """By more than rounding. A gap differs from nothing."""
    with np.errstate(over="ignore"):
        return np.asarray(abs(a - b) > 4 * np.finfo(float).eps * abs(b))


def _mean(values: Floats) -> Floats:
    return np.asarray(np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1))


def _standard_deviation(values: Floats) -> Floats:
    return np.sqrt(_mean((values - _mean(values)) ** 2))
