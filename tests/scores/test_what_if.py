"""`what_if` against a full new trace of the edited table."""

import numpy as np
import pytest
from examples import FOUR_POINTS, generators
from hypothesis import given, settings
from hypothesis import strategies as st

import lofedu
from lofedu.scores.what_if import what_if


@settings(max_examples=150)
@given(
    generators,
    st.integers(1, 6),
    st.integers(1, 3),
    st.sampled_from([0, 1, 9]),
    st.sampled_from(["euclidean", "manhattan"]),
    st.sampled_from([None, "standard"]),
)
def test_it_equals_a_full_new_trace(rng, k, columns, decimals, metric, scale):
    points = (rng.standard_t(3, size=(400, columns)) * 9 / columns**2).round(decimals)
    t = lofedu.trace(points, k, metric, scale)
    row = int(rng.choice([t.lof.argmax(), rng.integers(400)]))
    points[row, 0] = rng.choice([points[row, 0], points[row - 1, 0], points[row, 0] + 1, 500])
    got = what_if(t, row, {0: points[row, 0]})
    want = lofedu.trace(points / t.divisors, k, metric).point(row)
    assert (got.k_distance, got.lrd, got.lof) == pytest.approx(
        (want.k_distance, want.lrd, want.lof)
    )
    assert np.array(sorted(got.neighbors)) == pytest.approx(np.array(sorted(want.neighbors)))


def test_a_new_row_is_scored_against_the_same_reference():
    t = lofedu.trace(FOUR_POINTS, 2)
    assert what_if(t.score_new({"E": (9, 9)}), "E", {1: 0}).lof == t.score_new([9, 0]).lof[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"z": 1}, "No column is named 'z'"), ({0: np.nan}, "row 'D', column 0"), ([1], "as a dict")],
)
def test_bad_changes(changes, message):
    with pytest.raises(lofedu.InputError, match=message):
        what_if(lofedu.trace(FOUR_POINTS, 2), "D", changes)
