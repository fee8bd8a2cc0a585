"""Each search method against the exact reference, on data built to make it slip."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from examples import assert_exact, generators, trace_of
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference import exact_lof, exact_novelty
from scipy.spatial.distance import cdist

import lofedu
from lofedu.lof import space
from lofedu.metrics import as_metric
from lofedu.search import index
from lofedu.search.boxes import BoxSearch
from lofedu.search.exhaustive import ExhaustiveSearch
from lofedu.search.levels import LevelSearch
from lofedu.search.listing import smallest
from lofedu.search.product import ProductSearch
from lofedu.search.tree import TreeSearch, tree_for

METHODS = {
    "exhaustive": ExhaustiveSearch,
    "tree": lambda points, metric: TreeSearch(tree_for(points, metric.p)),
    "boxes": BoxSearch,
    "product": lambda points, metric: ProductSearch(points),
}


def normal(rng, rows, columns):
    return rng.normal(size=(rows, columns))


def far_outliers(rng, rows, columns):
    return normal(rng, rows, columns) * np.r_[1e6, 1e5, 1e3, np.ones(rows - 3)][:, None]


def tight_far_clusters(rng, rows, columns):
    return normal(rng, rows, columns) * 1e-3 + rng.integers(0, 3, size=(rows, 1)) * 1e4


def large_offset(rng, rows, columns):
    return rng.integers(0, 30, size=(rows, columns)) + 1_700_000_000


def ties_and_piles(rng, rows, columns):
    return rng.poisson(1 / columns, size=(rows, columns))


def decimal_grid(rng, rows, columns):
    return rng.integers(0, 5, size=(rows, columns)) * Fraction("0.1") + Fraction("36.6")


KINDS = [normal, far_outliers, tight_far_clusters, large_offset, ties_and_piles, decimal_grid]


def assert_leaves_none_inside(listing, distances):
    assert_allclose(listing.length, np.take_along_axis(distances, listing.site, 1), rtol=1e-12)
    np.put_along_axis(distances, listing.site, np.inf, axis=1)
    assert (listing.horizon <= distances.min(axis=1) * (1 + 1e-14)).all()


@cache
def solved(kind, metric):
    rows = kind(np.random.default_rng(0), 84, 4).tolist()
    new, rows = rows[:80:20], [row for at, row in enumerate(rows) if at % 20]
    return rows, new, exact_lof(rows, 4, metric), exact_novelty(new, rows, 4, metric)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("method", "metric"),
    [
        *((method, "euclidean") for method in METHODS),
        *product(("tree", "boxes", "exhaustive"), ("manhattan", "chebyshev", "minkowski")),
    ],
)
def test_each_method_is_exact(monkeypatch, method, metric, kind):
    monkeypatch.setattr(index, "choose_search", METHODS[method])
    monkeypatch.setattr(space, "CLASS_ROWS", 0)
    rows, new, expected, expected_new = solved(kind, metric)
    t = trace_of(rows, 4, metric)
    assert_exact(t, expected)
    assert_exact(t.score_new(np.array(new, dtype=float)), expected_new, expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(5000, 2), (4500, 6), (1200, 140)])
def test_the_methods_agree_on_tables_of_many_blocks(monkeypatch, kind, shape):
    points = kind(np.random.default_rng(1), *shape).astype(float)
    chosen = lofedu.trace(points, 7)
    for method in METHODS.values():
        monkeypatch.setattr(index, "choose_search", method)
        t = lofedu.trace(points, 7)
        assert_array_equal(t.neighbor_count, chosen.neighbor_count)
        assert_allclose(t.lof, chosen.lof, rtol=1e-9)


@given(generators, st.sampled_from(KINDS[:5]), st.integers(1, 300), st.sampled_from([1, 1e9, 1e30]))
def test_the_product_leaves_no_site_inside_its_horizon(rng, kind, columns, remoteness):
    points = kind(rng, 200, columns).astype(float)
    queries = points[:20] * remoteness
    assert_leaves_none_inside(ProductSearch(points).nearest(queries, 6), cdist(queries, points))


@given(
    generators,
    st.sampled_from(KINDS),
    st.integers(1, 70),
    st.sampled_from([1, 30, 1e30]),
    st.sampled_from(["cityblock", "chebyshev"]),
)
def test_the_levels_leave_no_site_inside_their_horizon(rng, kind, columns, remoteness, metric):
    points = kind(rng, 100, columns).astype(float)
    queries, search = (
        points[:20] * remoteness,
        LevelSearch(ExhaustiveSearch(points, as_metric(metric))),
    )
    assert_leaves_none_inside(search.nearest(queries, 6), cdist(queries, points, metric))


@pytest.mark.parametrize("kind", KINDS[:5])
@pytest.mark.parametrize("metric", ["cityblock", "chebyshev"])
def test_a_wide_table_agrees_with_its_matrix(kind, metric):
    points = kind(np.random.default_rng(3), 900, 40).astype(float)
    expected = lofedu.trace(cdist(points, points, metric), 7, "precomputed")
    assert_allclose(lofedu.trace(points, 7, metric).lof, expected.lof, rtol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("columns", [5, 40])
def test_half_the_product_leaves_no_site_inside_its_horizon(monkeypatch, kind, columns):
    monkeypatch.setattr("lofedu.search.product.LEAST_COST_TO_HALVE", 0)
    points = np.unique(kind(np.random.default_rng(4), 1700, columns).astype(float), axis=0)
    expected = lofedu.trace(cdist(points, points), 5, "precomputed")
    monkeypatch.setattr(index, "choose_search", METHODS["product"])
    assert_allclose(lofedu.trace(points, 5).lof, expected.lof, rtol=1e-9)
    search = ProductSearch(points)
    assert_leaves_none_inside(search.among_sites(7)(slice(None), 7), cdist(points, points))
    if kind in (normal, far_outliers, large_offset, decimal_grid):  # the others may decline
        assert search._mutual(7) is not None


@given(generators, st.sampled_from(KINDS), st.integers(14, 3000))
def test_a_short_table_times_itself_leaves_no_site_inside_its_horizon(rng, kind, columns):
    points = kind(rng, 80, 14).astype(float)[:, rng.integers(14, size=columns)]
    listing = ProductSearch(points).among_sites(7)(slice(None), 7)
    assert_leaves_none_inside(listing, cdist(points, points))


@pytest.mark.parametrize("kind", KINDS[:5])
def test_the_product_of_a_long_table_agrees_with_the_tree(kind):
    points = np.unique(kind(np.random.default_rng(2), 70_001, 12).astype(float), axis=0)
    queries = points[:: len(points) // 50]
    listing = ProductSearch(points).nearest(queries, 9)
    nearest = TreeSearch(tree_for(points, 2)).nearest(queries, 10).length
    within = listing.length < listing.horizon[:, None]
    assert within.any()
    assert_allclose(listing.length[within], nearest[:, :9][within], rtol=1e-12)
    assert (listing.horizon <= nearest[:, 9] * (1 + 1e-14)).all()


@given(
    generators,
    st.sampled_from([30, 700, 1000, 1025, 2048, 2049, 6151, 16384]),
    st.sampled_from(["f4", "f8"]),
)
def test_smallest_gives_a_tight_floor_under_the_other_values(rng, width, dtype):
    values = rng.random((3, width)).astype(dtype)
    columns, floor = smallest(values.copy(), 9)
    tenth = np.sort(values)[:, 9]
    np.put_along_axis(values, columns, np.inf, axis=1)
    assert (floor <= values.min(axis=1)).all()
    assert_allclose(floor, tenth, rtol=1e-3)


@pytest.mark.parametrize(
    ("filled", "columns", "method"),
    [(2, 2, TreeSearch), (2, 40, TreeSearch), (40, 40, ProductSearch)],
)
def test_the_choice_follows_the_dimensions_that_the_data_fills(filled, columns, method):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(20_000, filled)) @ rng.normal(size=(filled, columns))
    assert isinstance(lofedu.trace(points, 5).space.index.method, method)


def test_a_function_is_called_about_once_for_each_pair():
    points, calls = np.random.default_rng(0).normal(size=(300, 2)), []

    def manhattan(a, b):
        calls.append(1)
        return np.abs(a - b).sum()

    expected = lofedu.trace(points, metric="manhattan").lof
    assert_allclose(lofedu.trace(points, metric=manhattan).lof, expected, rtol=1e-12)
    assert len(calls) < 0.6 * 300**2


def test_a_function_that_is_not_symmetric_is_asked_in_both_directions(monkeypatch):
    def uphill(a, b):
        return np.abs(a - b).sum() + max(b[0] - a[0], 0)

    points = np.random.default_rng(0).normal(size=(150, 2))
    searched = lofedu.trace(points, metric=uphill).lof
    monkeypatch.setattr(space, "CLASS_ROWS", 150)
    monkeypatch.setattr(space, "CLASS_WORK", 10**6)
    assert_allclose(searched, lofedu.trace(points, metric=uphill).lof, rtol=1e-12)


@pytest.mark.parametrize("copies", [0, 1, 8])
@pytest.mark.parametrize("size", [1, 10**9])
def test_a_wide_table_is_exact_where_values_are_the_same_only_on_paper(copies, size):
    rng = np.random.default_rng(copies)
    tenths = rng.integers(1, 4, size=(60, 45))
    tenths[:copies] = tenths[-1]
    tenths[:, 0] += 10 * size
    parts = rng.integers(1, tenths + 1)
    noisy = parts / 10 + (tenths - parts) / 10
    assert (noisy != tenths / 10).any()
    t, expected = lofedu.trace(noisy, 5), lofedu.trace(tenths / 10, 5)
    assert_array_equal(t.neighbor_count, lofedu.trace(tenths, 5).neighbor_count)
    assert_array_equal(t.in_pile, expected.in_pile)
    assert_allclose(t.lof, lofedu.trace(tenths, 5).lof, rtol=1e-6 if size > 1 else 1e-12)
    assert t.score_new(tenths[-1:] / 10).neighborhoods.distance[0] == 0


@pytest.mark.parametrize("seed", range(5))
def test_rounding_in_a_large_column_does_not_hide_a_copy_in_a_wide_table(seed):
    points = np.random.default_rng(seed).normal(size=(60, 45)) * np.r_[1e12, np.ones(44)]
    points[1] = np.nextafter(points[0], np.inf)
    assert lofedu.trace(points, 1).in_pile[:3].tolist() == [True, True, False]


def test_a_few_factors_spread_over_many_noisy_columns_get_no_tree():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(30_000, 4)) @ rng.normal(size=(4, 80))
    points += 0.1 * rng.normal(size=points.shape)
    assert isinstance(index.choose_search(points, as_metric("euclidean")), ProductSearch)
