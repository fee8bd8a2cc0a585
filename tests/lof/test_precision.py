"""Rounding never hides an outlier, on either side of the size at which the search takes over."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from examples import assert_exact, generators, metrics, problems, trace_of
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference import exact_lof, exact_novelty

import lofedu
from lofedu.lof import space
from lofedu.scores.what_if import what_if

CASES = json.loads(Path(__file__).with_name("precision.json").read_text())
SHAPES = [(40, 2), (300, 2), (3000, 2), (1500, 30)]  # plain, product, tree, product in threads
NANOSECONDS = [1_700_000_000_000_000_000 + step for step in (0, 100, 210, 330, 460, 1000)]


def normal(shape):
    return np.random.default_rng(0).normal(size=shape)


def searched(*arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(space, "CLASS_ROWS", 0)
        return trace_of(*arguments, **options)


@pytest.mark.parametrize("class_rows", [0, 100])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, class_rows, monkeypatch):
    monkeypatch.setattr(space, "CLASS_ROWS", class_rows)
    points = np.array(case["points"], dtype=case["dtype"])
    for data in (points, pd.DataFrame(points)):
        assert_allclose(lofedu.trace(data, case["k"]).lof, case["lof"], rtol=1e-9)


@given(problems(), metrics)
def test_the_search_is_exact_too(problem, metric):
    assert_exact(searched(*problem, metric), exact_lof(*problem, metric))


@pytest.mark.parametrize("rows", [space.CLASS_ROWS, space.CLASS_ROWS + 1])
@given(generators, metrics, st.integers(1, 30), st.sampled_from([3, 12, 1000]))
def test_both_paths_agree_where_they_switch(rows, rng, metric, k, values):
    points = 36.6 + rng.integers(values, size=(rows, 2)) * 0.1
    chosen = trace_of(points, k, metric)
    assert chosen.space.is_class_sized == (rows == space.CLASS_ROWS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(space, "CLASS_ROWS", 0 if chosen.space.is_class_sized else rows)
        other = trace_of(points, k, metric)
    assert_array_equal(other.neighbor_count, chosen.neighbor_count)
    assert_allclose(other.lof, chosen.lof, rtol=1e-12)


@given(generators, metrics, st.sampled_from([("f2", 900), ("f4", 900_000)]), st.integers(0, 3))
def test_short_decimals_count_as_decimals_in_any_type(rng, metric, kind, places):
    dtype, most = kind
    rows = (most + rng.integers(8, size=(24, 2))) * Fraction(1, 10**places)
    rows, new = rows[:20].tolist(), rows[20:].tolist()
    t = lofedu.trace(np.array(rows, dtype=dtype), 3, metric, p=3 if metric == "minkowski" else None)
    assert_exact(t, exact_lof(rows, 3, metric))
    scores = [float(point.lof) for point in exact_novelty(new, rows, 3, metric)]
    assert_allclose(t.score_new(np.array(new, dtype=dtype)).lof, scores, rtol=1e-7)


@given(generators, st.sampled_from(["f2", "f4"]))
def test_other_narrow_floats_count_as_what_they_hold(rng, dtype):
    points = (37 + rng.normal(size=(40, 2)) * 30 * np.finfo(dtype).resolution).astype(dtype)
    assert_array_equal(lofedu.trace(points, 4).lof, lofedu.trace(points.astype(float), 4).lof)


@given(generators, st.integers(4, 250), st.integers(-6, 0), st.sampled_from([trace_of, searched]))
def test_a_large_column_never_blurs_a_small_one(rng, large, small, trace):
    groups = [10**large * int(factor) for factor in np.repeat([1, 2, 5], 8)]
    fine = (50 + rng.integers(9, size=24)) * Fraction(10) ** small
    rows = list(zip(groups, fine, strict=True))
    if max(np.unique(fine[at : at + 8], return_counts=True)[1].max() for at in (0, 8, 16)) < 8:
        assert_exact(trace(rows, 3), exact_lof(rows, 3))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("marked", [30, 0.5])
def test_rows_that_share_a_huge_marker_keep_their_own_scores(shape, marked):
    rows, marked = normal(shape), marked if marked > 1 else shape[0] // 2
    rows[0, 1] = 9
    rows[:marked, 0] = 1e30
    rows[1, 0] = np.nextafter(1e30, 0)
    t = lofedu.trace(rows, 5)
    assert_allclose(t.lof[:marked], lofedu.trace(rows[:marked, 1:], 5).lof)
    assert t.neighbor_count.max() == 5


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("cell", "p"), [(1e200, 2), (-1e200, 1), (1e45, 8), (1e200, np.inf)])
def test_one_huge_cell_leaves_the_other_scores_alone(shape, cell, p):
    rows = normal((shape[0], min(shape[1], 8) if p == 8 else shape[1]))
    expected = lofedu.trace(rows[1:], 5, "minkowski", p=p).lof
    rows[0, 0] = cell
    lof = lofedu.trace(rows, 5, "minkowski", p=p).lof
    assert_allclose(lof[1:], expected)
    assert 1e40 < lof[0] < np.inf


def test_one_huge_cell_does_not_move_the_quartiles():
    rows = normal((200, 2))
    rows[0, 0] = 1e6
    expected = lofedu.trace(rows, scale="robust").lof
    rows[0, 0] = 1e200
    assert_allclose(lofedu.trace(rows, scale="robust").lof[1:], expected[1:])


@pytest.mark.parametrize("shape", SHAPES)
def test_denormal_cells_among_ordinary_ones_count_as_the_tiny_values_they_are(shape):
    rows = normal(shape)
    rows[:4, 0] = 0
    expected = lofedu.trace(rows, 5).lof
    rows[:3, 0] = 5e-324, 1e-310, 1e-200
    assert_allclose(lofedu.trace(rows, 5).lof, expected)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1], [1, 2], [2, np.finfo(float).max]], "row 2, column 1 is too large"),
        ([0, 1, 2, 3, 1e300], "1e.300 at row 4, column 0 is the largest"),
        ([5e-324, 1e-323, 3e-323, 1e-320], "row 0, column 0 is too small.* Multiply"),
        ([1e-200, 2e-200, 4e-200, 1, 2], "row 0, column 0 is too small"),
        ([1, 2, 10**400], "row 2, column 0 is infinite"),
    ],
)
def test_what_cannot_be_measured_is_refused_by_its_cell(rows, message):
    with pytest.raises(lofedu.InputError, match=message):
        lofedu.trace(rows, 2)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_remote_new_point_is_an_outlier_or_refused(shape):
    model = lofedu.LocalOutlierFactor(novelty=True).fit(normal(shape))
    assert model.predict(np.eye(1, shape[1]) * 1e140) == -1
    with pytest.raises(lofedu.InputError, match="row 0, column 0 is too large"):
        model.predict(np.eye(1, shape[1]) * 1e200)


@pytest.mark.parametrize("scale", [None, "standard", "robust"])
@pytest.mark.parametrize(
    "data",
    [
        np.array(NANOSECONDS),
        np.array(NANOSECONDS, dtype=np.uint64) + np.uint64(10**19),
        [10**40 + value for value in NANOSECONDS],
        [[value, 0.5] for value in NANOSECONDS],
        pd.DataFrame({"level": 0.5, "time": NANOSECONDS}),
        [float(value // 10 - 168 * 10**15) for value in NANOSECONDS],
    ],
    ids=["int64", "uint64", "huge", "mixed list", "frame", "whole floats"],
)
def test_whole_numbers_are_exact_at_any_size(data, scale):
    expected = [float(point.lof) for point in exact_lof([[value] for value in NANOSECONDS], 2)]
    assert_allclose(lofedu.trace(data, 2, scale=scale).lof, expected)


def test_new_and_edited_whole_numbers_are_exact_too():
    t, small = lofedu.trace(NANOSECONDS, 2), lofedu.trace([0, 100, 210, 330, 460, 1000], 2)
    assert t.data[0, 0] == 1.7e18
    assert t.score_new([NANOSECONDS[0] + 777]).lof == small.score_new([777]).lof
    assert what_if(t, 5, {0: NANOSECONDS[0] + 777}).lof == what_if(small, 5, {0: 777}).lof


@pytest.mark.parametrize("copies", [3, 20_000])
def test_values_equal_on_paper_pile_up_with_old_and_new_rows(copies):
    t = lofedu.trace([0.3, 0.1 + 0.2] * copies + [1, 2, 9], 2)
    assert t.neighbor_count[0] == 2 * copies - 1
    assert t.score_new([0.7 - 0.4]).in_pile.all()


def test_a_fine_ramp_is_not_taken_for_one_value():
    t = lofedu.trace(1.7e9 + np.r_[np.arange(200), 260] * 1e-6, 10)
    assert not t.in_pile.any()
    assert t.lof.argmax() == 200
