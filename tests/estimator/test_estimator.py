import importlib
import inspect
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import neighbors
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import lofedu
from lofedu import InputError, LocalOutlierFactor
from lofedu.data import limits

Theirs = neighbors.LocalOutlierFactor
rng = np.random.default_rng(0)
ROWS, NEW = rng.normal(size=(60, 3)), 2 * rng.normal(size=(15, 3))


@parametrize_with_checks([LocalOutlierFactor(3), LocalOutlierFactor(3, novelty=True)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_in_scikit_learn():
    check_dataframe_column_names_consistency("lofedu", LocalOutlierFactor(3, novelty=True))


# Their tests that demand one of the differences on purpose.
DIFFERENCES = {
    "test_n_neighbors_attribute": "k is never clamped",
    "test_hasattr_prediction": "k is never clamped: it fits 3 rows at k = 20",
    "test_lof_error_n_neighbors_too_large": "k is never clamped",
    "test_lof_values": "one new point has two rows tied as its second neighbor, and keeps both",
    "test_predicted_outlier_number": "two identical rows straddle the cut, and both are flagged",
    "test_lof_duplicate_samples": "piles give finite scores, and so no warning",
    "test_lof_dtype_equivalence": "a tie in float32 is no tie once it is widened to float64",
}


def test_scikit_learns_own_tests_fail_only_on_the_differences(monkeypatch):
    theirs = importlib.import_module("sklearn.neighbors.tests.test_lof")
    monkeypatch.setattr(neighbors, "LocalOutlierFactor", LocalOutlierFactor)
    failed = set()
    for name, test in vars(theirs).items():
        if name.startswith("test_") and name != "test_novelty_true_common_tests":  # run above
            for arguments in cases_of(test):
                try:
                    test(**arguments)
                except (InputError, AssertionError, pytest.fail.Exception):
                    failed.add(name)
    assert failed == set(DIFFERENCES)


def cases_of(test):
    cases = [{}]
    choices = [mark.args for mark in getattr(test, "pytestmark", []) if mark.name == "parametrize"]
    if "global_dtype" in inspect.signature(test).parameters:
        choices.append(("global_dtype", [np.float32, np.float64]))
    for name, values in choices:
        cases = [case | {name: value} for case in cases for value in values]
    return cases


def test_the_constructor_is_scikit_learns():
    def arguments(model):
        return [(p.name, p.kind, p.default) for p in inspect.signature(model).parameters.values()]

    assert arguments(LocalOutlierFactor) == arguments(Theirs)


def weighted(a, b, weight):
    return np.abs((a - b) * weight).sum()


NAMED = "euclidean l1 l2 manhattan cityblock chebyshev infinity p cosine canberra braycurtis"
METRICS = [
    *({"metric": name} for name in [*NAMED.split(), "correlation", "sqeuclidean"]),
    *({"p": p} for p in (0.5, 1, 3, np.inf)),
    {"p": None, "metric_params": {"p": 3}},
    {"p": 3, "metric_params": {"w": np.array([1.0, 2, 3])}},
    {"metric": "seuclidean", "metric_params": {"V": np.array([1.0, 2, 3])}},
    {"metric": "mahalanobis", "metric_params": {"VI": np.eye(3) + 0.5}},
    {"metric": weighted, "metric_params": {"weight": np.array([1, 2, 3])}},
    {"metric": "haversine"},
    {"metric": "nan_euclidean"},
]


@pytest.mark.filterwarnings("ignore:Mind that for 0 < p < 1")
@pytest.mark.parametrize("options", METRICS, ids=", ".join)
def test_without_ties_every_result_is_scikit_learns(options):
    rows, new = ROWS.copy(), NEW
    if options.get("metric") == "haversine":
        rows, new = rows[:, :2] / 4, new[:, :2] / 4
    if options.get("metric") == "nan_euclidean":
        rows[0, 0] = np.nan
    options = options | {"n_neighbors": 7, "contamination": 0.1, "novelty": True}
    ours, theirs = LocalOutlierFactor(**options).fit(rows), Theirs(**options).fit(rows)
    assert_allclose(ours.negative_outlier_factor_, theirs.negative_outlier_factor_, rtol=1e-6)
    assert ours.offset_ == pytest.approx(theirs.offset_)
    assert_allclose(ours.score_samples(new), theirs.score_samples(new), rtol=1e-6)
    assert_allclose(ours.decision_function(new), theirs.decision_function(new), atol=1e-4)
    assert_array_equal(ours.predict(new), theirs.predict(new))
    for query in (None, new):
        assert_allclose(ours.kneighbors(query, 9), theirs.kneighbors(query, 9), rtol=1e-7)


@pytest.mark.filterwarnings("ignore:Data was converted to boolean")
@pytest.mark.parametrize(
    "metric", ["hamming", "jaccard", "dice", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]
)
def test_yes_no_metrics_measure_as_in_scikit_learn(metric):
    rows = np.random.default_rng(1).random((40, 30)) < 0.5
    ours, theirs = (m(5, metric=metric).fit(rows) for m in (LocalOutlierFactor, Theirs))
    assert_allclose(ours.kneighbors()[0], theirs.kneighbors()[0])
    assert np.isfinite(ours.negative_outlier_factor_).all()


WEIGHTS, MIXING = np.array([1.0, 2, 30]), np.array([[2, 1, 0], [1, 3, -1], [0, -1, 1.0]])


@pytest.mark.parametrize(
    ("metric", "params"),
    [
        ("mahalanobis", {"VI": MIXING}),
        ("mahalanobis", {"VI": np.diag([1.0, 2, 0])}),
        ("seuclidean", {"V": WEIGHTS}),
        ("minkowski", {"w": WEIGHTS, "p": 3}),
        ("canberra", {}),
    ],
)
@pytest.mark.filterwarnings("ignore:Parameter p is found")
def test_a_borrowed_metric_is_right_on_a_table_that_needs_threads(metric, params):
    rng = np.random.default_rng(0)
    for rows in (rng.normal(size=(4100, 3)), rng.integers(30, size=(1500, 3)) + 1.7e9):
        expected = lofedu.trace(cdist(rows, rows, metric, **params), metric="precomputed")
        t = LocalOutlierFactor(metric=metric, metric_params=params).fit(rows).trace_
        assert_array_equal(t.neighbor_count, expected.neighbor_count)
        assert_allclose(t.lof, expected.lof, rtol=1e-9)


def test_a_pile_is_found_under_a_metric_that_rounds():
    rows = np.vstack([ROWS, np.tile(NEW[:4], (8, 1))])
    assert LocalOutlierFactor(5, metric="correlation").fit(rows).trace_.in_pile.sum() == 32


def test_a_sparse_graph_of_distances_lists_only_the_near_rows():
    graph = neighbors.KNeighborsTransformer(n_neighbors=7)
    chained = make_pipeline(graph, LocalOutlierFactor(7, metric="precomputed", novelty=True))
    direct = LocalOutlierFactor(7, novelty=True).fit(ROWS)
    assert_allclose(chained.fit(ROWS).score_samples(NEW), direct.score_samples(NEW))
    with pytest.raises(InputError, match="fewer than n_neighbors = 9"):
        chained.set_params(localoutlierfactor__n_neighbors=9).fit(ROWS)


def test_sparse_rows_are_made_dense_within_the_limits():
    model = LocalOutlierFactor().fit(sparse.csr_array(ROWS))
    assert_array_equal(model.trace_.lof, lofedu.trace(ROWS).lof)
    with pytest.raises(InputError, match="limit"):
        model.fit(sparse.csr_array((1_000_000, 5_000)))


@pytest.mark.parametrize("count", [1, 4, 30])
def test_kneighbors_on_piles_lists_distinct_nearest_rows_and_never_the_row_itself(count):
    rows = np.random.default_rng(2).integers(0, 3, (50, 2))
    model, between = LocalOutlierFactor(4).fit(rows), cdist(rows, rows)
    assert_allclose(model.kneighbors(rows, count)[0], np.sort(between)[:, :count])
    np.fill_diagonal(between, np.inf)
    distance, row = model.kneighbors(n_neighbors=count)
    assert_allclose(distance, np.sort(between)[:, :count])
    assert_allclose(distance, np.take_along_axis(between, row, axis=1))
    assert all(len(set(listed)) == count for listed in row)


def test_kneighbors_does_not_unfold_a_tall_pile():
    rows = np.r_[np.zeros(100_000), 1][:, None]
    assert LocalOutlierFactor(3).fit(rows).kneighbors(return_distance=False).shape == (100_001, 3)


@pytest.mark.parametrize("mode", ["connectivity", "distance"])
def test_kneighbors_graph(mode):
    ours, theirs = (
        m().fit(ROWS).kneighbors_graph(NEW, 4, mode) for m in (LocalOutlierFactor, Theirs)
    )
    assert_allclose(ours.toarray(), theirs.toarray())


def test_a_frame_gives_its_names_to_the_trace():
    frame = pd.DataFrame(ROWS, [f"row {n}" for n in range(60)], list("abc"))
    model = LocalOutlierFactor().fit(frame)
    assert list(model.feature_names_in_) == list(model.trace_.columns) == list("abc")
    assert model.trace_.point("row 3").lof == -model.negative_outlier_factor_[3]
    assert model.fit(frame.set_axis([0] * 60)).trace_.labels == range(60)
    assert model.fit(pl.DataFrame(ROWS, list("xyz"), orient="row")).trace_.columns == tuple("xyz")
    assert not hasattr(model.fit(ROWS), "feature_names_in_")


@pytest.mark.parametrize("rows", [ROWS, np.random.default_rng(3).normal(size=(3_000, 3))])
def test_pipeline_clone_and_pickle(rows):
    model = clone(make_pipeline(StandardScaler(), LocalOutlierFactor(novelty=True))).fit(rows)
    expected = lofedu.trace(rows, scale="standard").score_new(NEW).lof
    assert_allclose(-pickle.loads(pickle.dumps(model)).score_samples(NEW), expected)


def test_grid_search_finds_the_k_that_reveals_a_hidden_group():
    rows, inlier = np.vstack([ROWS, 8 + NEW[:9] / 20]), np.r_[np.ones(60), -np.ones(9)]
    model, ks = LocalOutlierFactor(novelty=True), {"n_neighbors": [2, 15]}
    search = GridSearchCV(model, ks, scoring="roc_auc", cv=StratifiedKFold(3)).fit(rows, inlier)
    assert search.best_params_ == {"n_neighbors": 15}


def test_rows_tied_at_the_contamination_cut_are_flagged_alike():
    rows = np.array([-20, -2, -1, 0, 1, 2, 20.0])[:, None]
    labels = LocalOutlierFactor(2, contamination=0.1).fit_predict(rows)
    assert labels.tolist() == [-1, 1, 1, 1, 1, 1, -1]


def test_a_score_at_the_cutoff_on_paper_is_an_inlier_for_every_method():
    model = LocalOutlierFactor(1, novelty=True).fit([[0.1], [0.3]])
    new = [[0.1 - 0.3], [0.3 + 0.3], [0.6 + 1e-15]]
    assert_allclose(model.score_samples(new), -1.5)
    assert (model.predict(new) == 1).all()
    assert (model.decision_function(new) >= 0).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_neighbors": 60}, "n_neighbors = 60, n_samples = 60.*from 1 to 59"),
        ({"contamination": "some"}, "no share"),
        ({"algorithm": "guess"}, "Unknown algorithm"),
        ({"novelty": "no"}, "True or False"),
        ({"metric": "taxi"}, "Unknown metric"),
        ({"p": -1}, "p=-1"),
        ({"p": "two"}, "p='two'"),
        ({"metric": "mahalanobis"}, "metric_params"),
        *(
            ({"metric": name, "metric_params": {"w": WEIGHTS}}, "metric_params")
            for name in ("canberra", "braycurtis", "hamming")
        ),
        ({"metric": "seuclidean", "metric_params": {"V": [1, 0, 1]}}, "gives no distance"),
    ],
)
def test_bad_options_name_their_fix(options, message):
    with pytest.raises(InputError, match=message):
        LocalOutlierFactor(**options).fit(ROWS)


def test_bad_rows_are_named(monkeypatch):
    with pytest.raises(InputError, match=r"NaN.*row 1, column 0"):
        LocalOutlierFactor(1).fit(np.array([[0], [np.nan], [2]]))
    with pytest.raises(InputError, match="no distance for row 60"):
        LocalOutlierFactor(metric="correlation").fit(np.vstack([ROWS, [1, 1, 1]]))
    with pytest.raises(NotFittedError):
        LocalOutlierFactor().kneighbors()
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    with pytest.raises(InputError, match="60 rows × 60 columns"):
        LocalOutlierFactor(metric="nan_euclidean").fit(ROWS)
