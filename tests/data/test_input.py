"""What `trace` accepts, and what it says to the rest."""

import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from examples import FOUR_POINTS
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import lofedu

ROWS = list(FOUR_POINTS.values())
FRAME = pd.DataFrame(ROWS, index=list("ABCD"), columns=["x", "y"])
SCORES = [7 / 8, 4 / 3, 7 / 8, 2]


@pytest.mark.parametrize(
    ("data", "labels", "expected_labels", "columns"),
    [
        (ROWS, None, range(4), [0, 1]),
        (np.asfortranarray(ROWS, dtype=np.uint8), "ABCD", "ABCD", [0, 1]),
        (csr_array(ROWS), np.array([9, 8, 7, 6]), [9, 8, 7, 6], [0, 1]),
        ([[Decimal(x), Fraction(y)] for x, y in ROWS], None, range(4), [0, 1]),
        (FOUR_POINTS, None, "ABCD", [0, 1]),
        (FRAME, None, "ABCD", "xy"),
        (FRAME.astype({"x": "Int64", "y": bool}), None, "ABCD", "xy"),
        (FRAME.reset_index(), "index", "ABCD", "xy"),
        (pl.DataFrame(ROWS, schema=["x", "y"], orient="row"), None, range(4), "xy"),
        (pl.DataFrame(FRAME.reset_index().to_dict("list")), "index", "ABCD", "xy"),
    ],
)
def test_kinds_of_data(data, labels, expected_labels, columns):
    t = lofedu.trace(data, 2, "manhattan", labels=labels)
    assert_allclose(t.lof, SCORES)
    assert list(t.labels) == list(expected_labels)
    assert list(t.columns) == list(columns)
    assert t.point(expected_labels[3]).lof == 2


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series])
def test_flat_data_is_one_column(kind):
    assert_allclose(lofedu.trace(kind([0, 1, 2, 7]), 2).k_distance, [2, 1, 2, 6])


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_the_callers_data_is_neither_changed_nor_shared(metric):
    data = np.array([[0.0, 1, 4], [1, 0, 2], [4, 2, 0]])
    before, t = data.copy(), lofedu.trace(data, 1, metric)
    assert (data == before).all()
    data[:] = 9
    assert (t.data == before).all()
    for array in (t.data, t.k_distance, t.lrd, t.lof):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_new_points_match_columns_by_name():
    t = lofedu.trace(FRAME, 2, "manhattan")
    expected = t.score_new([[5, 1]]).lof
    assert t.score_new([5, 1]).lof == expected
    assert t.score_new(pd.Series({"x": 5, "y": 1})).lof == expected
    assert t.score_new(pd.Series({"y": 1, "x": 5})).lof == expected
    new = t.score_new(pd.DataFrame({"y": [1], "x": [5]}, index=["E"]))
    assert new.lof == expected
    assert [n.label for n in new.point("E").neighbors] == ["D", "C"]


def test_frames():
    t = lofedu.trace(FOUR_POINTS, 2, "manhattan")
    assert t.to_frame().loc["B", ["k_distance", "neighbor_count", "lrd"]].tolist() == [1, 2, 0.5]
    pairs = t.to_pairs_frame().set_index(["point", "neighbor"])
    assert len(pairs) == 8
    assert pairs.loc[("B", "A"), ["distance", "rd", "rd_reverse"]].tolist() == [1, 2, 1]
    assert lofedu.sweep(t, [1, 2]).to_frame().loc["D", 2] == 2


@pytest.mark.parametrize("shape", [(30, 2), (3000, 2), (3000, 30)])
def test_a_trace_can_be_pickled(shape):
    points = np.random.default_rng(0).normal(size=shape)
    t = lofedu.trace(points)
    copy = pickle.loads(pickle.dumps(t))
    assert_allclose(copy.score_new(points[:3] + 1).lof, t.score_new(points[:3] + 1).lof)


def test_class_sized_data_needs_only_numpy():
    program = """
import sys
for name in "scipy pandas matplotlib sklearn pykdtree threadpoolctl tqdm".split():
    sys.modules[name] = None
import lofedu, numpy
t = lofedu.trace(numpy.random.default_rng(0).normal(size=(500, 2)))
print(t.point(0).steps().html(), t._repr_html_(), lofedu.sweep(t, range(1, 50)))
"""
    assert (
        subprocess.run([sys.executable, "-c", program], stdout=subprocess.DEVNULL).returncode == 0
    )


def with_cell(value):
    frame = FRAME.astype(object)
    frame.loc["C", "y"] = value
    return frame


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (with_cell(np.nan), {}, "row 'C', column 'y' is missing"),
        (with_cell(None), {}, "row 'C', column 'y' is missing"),
        (with_cell(pd.NA), {}, "row 'C', column 'y' is missing"),
        (with_cell(-np.inf), {}, "row 'C', column 'y' is infinite"),
        (with_cell("n/a"), {}, "row 'C', column 'y', the text 'n/a' is not a number"),
        (pl.DataFrame({"x": [1, None, 3]}), {}, "row 1, column 'x' is missing"),
        (pd.DataFrame({"x": ["1.5", "2", "oops", "4"]}), {}, "row 2, column 'x', the text 'oops'"),
        (np.ma.masked_equal([1, 2, -99], -99), {}, "row 2, column 0 is missing"),
        ([[1, 2], [3, "x"], [5, 6]], {}, "row 1, column 1, the text 'x'"),
        ([1, 2, 3j], {}, "is not a number"),
        (pd.DataFrame({"day": pd.date_range("2020", periods=3, unit="ns")}), {}, "not a number"),
        (pd.DataFrame({"t": pd.to_timedelta([1, 2, 3])}), {}, "not a number"),
        ([[1, 2], [3], [5, 6]], {}, "ragged: row 1 has 1 values"),
        ([], {}, "empty"),
        (pd.DataFrame(), {}, "empty"),
        (np.zeros((3, 2, 2)), {}, "3 dimensions"),
        ("points.csv", {}, "Read a file first"),
        ([[1, 2]], {}, "one row"),
        *[(ROWS, {"k": k}, "from 1 to 3") for k in (0, 4, -1, 1.5, "2", None, True, np.nan)],
        (ROWS, {"labels": "ABCA"}, "label 'A' is repeated, at positions 0, 3"),
        (ROWS, {"labels": "ABC"}, "3 labels for 4 rows"),
        (ROWS, {"metric": "euclid"}, "Unknown metric 'euclid'. Use euclidean"),
        (ROWS, {"metric": "minkowski", "p": 0.5}, "at least 1"),
        (ROWS, {"p": 3}, "only to the metric 'minkowski'"),
        (ROWS, {"metric": lambda a, b: -1}, "finite distance"),
        (ROWS, {"scale": "minmax"}, "Unknown scale"),
        (FOUR_POINTS, {"metric": "cosine"}, "Row 'A' is all zeros"),
        (ROWS, {"metric": "precomputed"}, "square, but this one is 4 × 2"),
        ([[0, 1], [2, 0]], {"metric": "precomputed"}, "symmetric, but row 0, column 1"),
        ([[0, -1], [-1, 0]], {"metric": "precomputed"}, "non-negative, but row 0, column 1"),
        ([[0, 1], [1, 5]], {"metric": "precomputed"}, "diagonal, but row 1, column 1"),
        ([[0, 1], [1, 0]], {"metric": "precomputed", "scale": "robust"}, "no columns to scale"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises(lofedu.InputError, match=message):
        lofedu.trace(data, **{"k": 1, **options})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.point("E"), "No row has the label 'E'. Use one of 'A', 'B'"),
        (lambda t: t.point(0), "No row has the label 0"),
        (lambda t: t.score_new([[1, 2, 3]]), "3 columns, but the traced data has 2"),
        (lambda t: t.score_new(pd.DataFrame({"x": [1], "z": [1]})), "lack the column 'y'"),
        (lambda t: t.point("D").steps(expand="B"), "'B' is no neighbor of 'D'"),
        (lambda t: lofedu.sweep(t, []), "no values of k"),
        (lambda t: lofedu.sweep(t, [1, 4]), "from 1 to 3"),
        (lambda t: lofedu.trace([5, 5, 5], 1).score_new([6]), "rows are identical"),
    ],
)
def test_bad_questions_name_their_cause(call, message):
    with pytest.raises(lofedu.InputError, match=message):
        call(lofedu.trace(FRAME, 2))
