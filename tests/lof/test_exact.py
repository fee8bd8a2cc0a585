"""Every recorded value against the exact reference."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from examples import assert_exact, grids, metrics, problems, trace_of
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference import exact_lof, exact_novelty
from scipy.spatial.distance import cdist

import lofedu


@settings(max_examples=200)
@given(problems(), metrics)
def test_trace_is_exact(problem, metric):
    rows, k = problem
    assert_exact(trace_of(rows, k, metric), exact_lof(rows, k, metric))


@given(problems(), metrics, st.integers(1, 5))
def test_new_points_are_exact(problem, metric, new_count):
    rows, k = problem
    new, rows = rows[:new_count], rows[new_count:]
    assume(len(rows) > k and len(set(map(tuple, rows))) > 1)
    scored = trace_of(rows, k, metric).score_new(np.array(new, dtype=float))
    assert_exact(scored, exact_novelty(new, rows, k, metric), exact_lof(rows, k, metric))


@given(problems())
def test_matrix_and_function_are_exact(problem):
    rows, k = problem
    points, expected = np.array(rows, dtype=float), exact_lof(rows, k, "manhattan")
    assert_exact(lofedu.trace(points, k, lambda a, b: np.abs(a - b).sum()), expected)
    assert_exact(lofedu.trace(cdist(points, points, "cityblock"), k, "precomputed"), expected)


@given(grids(), st.sampled_from(["standard", "robust"]))
def test_scaling_keeps_the_ties(rows, scale):
    column = [row[:1] for row in rows]
    scores = [float(point.lof) for point in exact_lof(column, 2)]
    assert_allclose(trace_of(column, 2, scale=scale).lof, scores, rtol=1e-8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_ties_survive_the_rounding_of_the_input_type(dtype):
    rows = [[Fraction(tenths, 10)] for tenths in (105, 106, 107, 109, 112)]
    t = lofedu.trace(np.array(rows, dtype=dtype), 2)
    assert_exact(t, exact_lof(rows, 2), rel=1e-4)


def test_a_float32_column_does_not_blur_a_float64_one():
    seconds = 1.7e9 + np.array([0, 1, 3, 7, 12, 20, 60])
    frame = pd.DataFrame({"time": seconds, "level": np.float32([1, 1, 1, 1, 1, 1, 2])})
    assert_exact(lofedu.trace(frame, 3), exact_lof(frame.to_numpy().tolist(), 3))


def test_large_whole_numbers_stay_distinct():
    microseconds = [[1_700_000_000_000_000 + step] for step in (0, 1, 3, 7, 12, 20, 60)]
    assert_exact(lofedu.trace(microseconds, 3), exact_lof(microseconds, 3))


def test_rows_equal_on_paper_form_one_pile():
    t = lofedu.trace([0.3, 0.1 + 0.2, 0.3, 0.7 - 0.4, 1, 2, 9], 2)
    assert_exact(t, exact_lof([["0.3"]] * 4 + [[1], [2], [9]], 2))


def test_cosine_sees_only_directions():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(40, 3))
    points[1:6] = points[0]
    matrix = cdist(points, points, "cosine")
    expected = lofedu.trace(np.where(matrix < 1e-12, 0, matrix), 3, "precomputed")
    t = lofedu.trace(points * rng.uniform(0.1, 99, size=(40, 1)), 3, "cosine")
    assert_array_equal(t.in_pile, expected.in_pile)
    assert_allclose(t.k_distance, expected.k_distance)
    assert_allclose(t.lof, expected.lof)


def test_a_high_minkowski_power_nears_chebyshev():
    points = np.random.default_rng(0).normal(size=(700, 3)) * 1e-3
    t = lofedu.trace(points, 5, "minkowski", p=5000)
    assert_allclose(t.k_distance, lofedu.trace(points, 5, "chebyshev").k_distance, rtol=1e-3)
