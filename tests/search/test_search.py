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
    site, distance, horizon = ProductSearch(points).nearest(queries, 6)
    distances = cdist(queries, points)
    assert_allclose(distance, np.take_along_axis(distances, site, axis=1), rtol=1e-12)
    np.put_along_axis(distances, site, np.inf, axis=1)
    assert (horizon <= distances.min(axis=1) * (1 + 1e-14)).all()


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
    site, distance, horizon = search.nearest(queries, 6)
    distances = cdist(queries, points, metric)
    assert_allclose(distance, np.take_along_axis(distances, site, axis=1), rtol=1e-12)
    np.put_along_axis(distances, site, np.inf, axis=1)
    assert (horizon <= distances.min(axis=1) * (1 + 1e-14)).all()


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
    listing = ProductSearch(points).nearest_to_each_site(7)
    if kind in (normal, far_outliers, large_offset, decimal_grid):  # the others may decline
        distances = cdist(points, points)
        assert_allclose(listing.length, np.take_along_axis(distances, listing.site, 1), rtol=1e-12)
        np.put_along_axis(distances, listing.site, np.inf, axis=1)
        assert (listing.horizon <= distances.min(axis=1) * (1 + 1e-14)).all()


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


@given(generators, st.sampled_from([30, 1000, 1025, 2048, 16384]), st.sampled_from(["f4", "f8"]))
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
