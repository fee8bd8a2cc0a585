"""Neighborhoods in scikit-learn's form: the same number of rows for every point."""

from numbers import Integral

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Floats, Ints
from lofedu.data.errors import InputError
from lofedu.data.table import Table
from lofedu.lof.neighborhoods import find_neighborhoods
from lofedu.lof.traces import Trace


def nearest_rows(trace: Trace, new: Table | None, count: int) -> tuple[Floats, Ints]:
    """(rows, count) distances and positions, for the new rows or else the traced ones."""
    _check_count(count, len(trace), new)
    sites = trace.sites
    space = trace.space
    if new is None:
        N = trace.neighborhoods if count == trace.k else find_neighborhoods(space, count)
        own = sites.of_row
    else:
        N, own = find_neighborhoods(space, count, space.place(new)), np.arange(len(new))
    # Number the rows that the pairs stand for, and look up only the first of each neighborhood.
    copies = np.ones(len(N.neighbor), dtype=int) if N.copies is None else N.copies
    ends = copies.cumsum()
    number = (ends - copies)[N.first[own], None] + np.arange(count)
    pair = ends.searchsorted(number, side="right")
    site, copy = N.neighbor[pair], number - (ends - copies)[pair]
    by_site = sites.rows_at(np.arange(len(sites)))
    at = (sites.copies.cumsum() - sites.copies)[site] + copy
    if new is None:  # among its own copies, a row steps over itself
        at += (site == own[:, None]) & (by_site[at] >= np.arange(len(trace))[:, None])
    return N.distance[pair], by_site[at]


def _check_count(count: int, fitted: int, new: Table | None) -> None:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"n_neighbors={count!r} is no count. Use a whole number of at least 1.")
    sign, most, asked = ("<", fitted - 1, fitted) if new is None else ("<=", fitted, len(new))
    if count > most:
        raise InputError(
            f"Expected n_neighbors {sign} n_samples_fit, but n_neighbors = {count}, "
            f"n_samples_fit = {fitted}, n_samples = {asked}. Ask for at most {most}."
        )
    limits.check_pairs(asked, count)
