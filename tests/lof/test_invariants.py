"""What must hold of LOF whatever the data."""

from itertools import product

import numpy as np
import pytest
from examples import generators, metrics, problems, trace_of
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

import lofedu

scales = st.sampled_from([None, "standard", "robust"])


@given(st.integers(1, 8), st.sampled_from([1, 0.1, 37.5]), metrics)
def test_deep_inside_a_lattice_every_score_is_1(k, spacing, metric):
    lattice = np.array(list(product(range(-8, 9), repeat=2)))
    deep = np.abs(lattice).max(axis=1) <= 2
    assert_allclose(trace_of(lattice * spacing, k, metric).lof[deep], 1)


@settings(max_examples=20)
@given(generators, st.floats(1e-4, 1e4))
def test_uniform_clusters_of_any_density_score_about_1(rng, side):
    points = np.vstack([rng.uniform(size=(400, 2)) - 1e5, rng.uniform(size=(400, 2)) * side])
    for cluster in np.split(lofedu.trace(points, 20).lof, 2):
        assert np.median(cluster) == pytest.approx(1, abs=0.05)


@settings(max_examples=20)
@given(generators, st.integers(3, 10))
def test_lemma_1_bounds_the_scores_in_a_cluster(rng, k):
    points = rng.uniform(size=(80, 2))
    t = lofedu.trace(points, k)
    a, b = np.triu_indices(len(points), 1)
    reach = np.maximum(t.k_distance[[a, b]], pdist(points))
    one_plus_epsilon = reach.max() / reach.min()
    assert (1 / one_plus_epsilon <= t.lof).all()
    assert (t.lof <= one_plus_epsilon).all()


@given(problems(), metrics)
def test_theorem_1_bounds_every_score(problem, metric):
    t = trace_of(*problem, metric)
    points = [t.point(label) for label in t.labels]
    for point in points:
        direct = [n.rd for n in point.neighbors]
        indirect = [m.rd for n in point.neighbors for m in points[n.row].neighbors]
        assert min(direct) / max(indirect) <= point.lof * (1 + 1e-12)
        assert point.lof <= max(direct) / min(indirect) * (1 + 1e-12)


@given(problems(), metrics, scales, generators)
def test_row_order_moves_no_digit(problem, metric, scale, rng):
    rows, k = problem
    order = rng.permutation(len(rows))
    shuffled = trace_of([rows[row] for row in order], k, metric, scale=scale)
    assert_array_equal(shuffled.lof, trace_of(rows, k, metric, scale=scale).lof[order])


@given(problems(), metrics, st.sampled_from([-3.3, 1000, 123456.7]))
def test_a_shift_changes_nothing(problem, metric, shift):
    points, k = np.array(problem[0], dtype=float), problem[1]
    moved = points + np.copysign(shift, points[0, 0])
    assert_allclose(trace_of(moved, k, metric).lof, trace_of(points, k, metric).lof, rtol=1e-5)


@given(problems(), metrics, scales, st.sampled_from([1e-200, 1e-12, 0.3, 7, 1e15, 1e200]))
def test_a_common_factor_changes_nothing(problem, metric, scale, factor):
    points, k = np.array(problem[0], dtype=float), problem[1]
    scaled = trace_of(points * factor, k, metric, scale=scale)
    assert_allclose(scaled.lof, trace_of(points, k, metric, scale=scale).lof, rtol=1e-7)


@given(problems(), generators)
def test_a_rotation_changes_nothing(problem, rng):
    points, k = np.array(problem[0], dtype=float), problem[1]
    turned = points @ np.linalg.qr(rng.normal(size=(points.shape[1],) * 2)).Q
    assert_allclose(lofedu.trace(turned, k).lof, lofedu.trace(points, k).lof, rtol=1e-7)


@given(problems(), scales, st.sampled_from([0, 0.1, 1e18, 1e200]))
def test_a_constant_column_does_no_harm(problem, scale, constant):
    rows, k = problem
    padded = trace_of([[*row, constant] for row in rows], k, scale=scale)
    assert_allclose(padded.lof, trace_of(rows, k, scale=scale).lof, rtol=1e-7)


def test_a_constant_column_does_no_harm_to_new_points():
    rows, new = np.split(np.random.default_rng(0).normal(size=(40, 2)), [35])
    padded = [np.column_stack([part, np.full(len(part), 1e18)]) for part in (rows, new)]
    expected = lofedu.trace(rows, 5).score_new(new).lof
    assert_allclose(lofedu.trace(padded[0], 5).score_new(padded[1]).lof, expected)


@given(problems(), metrics)
def test_the_reverse_rd_is_the_own_k_distance(problem, metric):
    t = trace_of(*problem, metric)
    pairs = t.to_pairs_frame()
    assert_allclose(pairs["rd_reverse"], t.k_distance[pairs["point"]], rtol=1e-8)


@given(problems(), metrics, scales)
def test_all_values_are_finite_and_positive(problem, metric, scale):
    t = trace_of(*problem, metric, scale=scale)
    values = np.array([t.k_distance, t.lrd, t.lof])
    assert (np.isfinite(values) & (values > 0)).all()


@given(problems(), st.sampled_from(["euclidean", "manhattan", "cosine"]), scales, generators)
def test_sweep_equals_trace_at_each_k(problem, metric, scale, rng):
    points = np.array(problem[0], dtype=float) + (metric == "cosine") * 0.123
    ks = rng.integers(1, len(points), size=5)
    for k, lof in zip(ks, lofedu.sweep(points, ks, metric, scale).lof, strict=True):
        assert_allclose(lof, lofedu.trace(points, k, metric, scale).lof, rtol=1e-12)


def test_sweep_of_new_points_equals_score_new_at_each_k():
    points, new = np.split(np.random.default_rng(0).integers(0, 6, size=(60, 2)), [50])
    swept = lofedu.sweep(lofedu.trace(points, 3).score_new(new), [7, 2, 4])
    for k, lof in zip(swept.ks, swept.lof, strict=True):
        assert_allclose(lof, lofedu.trace(points, k).score_new(new).lof)
