import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.svm import OneClassSVM

import lofedu
from lofedu import InputError, compare, datasets

matplotlib.use("agg")

ROWS = np.random.default_rng(0).normal(size=(60, 3)) * (1, 10, 100)
TRUTH = np.arange(60) < 6
ROWS[TRUTH] *= 3


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_one_call_draws_five_data_sets_against_seven_detectors():
    result = compare()
    result.figure.canvas.draw()
    assert list(result.trials) == [
        "one blob",
        "two blobs",
        "two densities",
        "moons",
        "uniform noise",
    ]
    assert len(result.figure.axes) == 5 * 8
    assert [ax.get_title() for ax in result.figure.axes[:7]] == list(result.scores("moons"))
    precision = result.to_frame()["average precision"]
    assert len(precision) == 4 * 7  # uniform noise has no truth
    assert precision["two densities"].idxmax() == precision["moons"].idxmax() == "LOF"
    noise = result.flags("uniform noise").sum()
    assert noise.pop("Generalized ESD") == 0
    assert set(noise) == {24}
    diamonds = result.figure.axes[0].collections[2].get_offsets()
    assert_allclose(diamonds, result.trials["one blob"].trace.data[result.flags()["LOF"]])


def test_scores_and_grades_are_those_of_the_plain_methods():
    scaled = zscore(ROWS)
    expected = {
        "LOF": lofedu.trace(scaled, 7).lof,
        "z-score": np.abs(scaled).max(axis=1),
        "k-th neighbor": np.sort(cdist(scaled, scaled))[:, 7],
        "Isolation Forest": -IsolationForest(random_state=0).fit(scaled).score_samples(scaled),
        "One-Class SVM": -OneClassSVM().fit(scaled).score_samples(scaled),
        "Robust covariance": EllipticEnvelope(random_state=0).fit(scaled).mahalanobis(scaled),
    }
    result = compare(ROWS, TRUTH, k=7, draw=False)
    assert not pyplot.get_fignums()
    for name, scores in expected.items():
        assert_allclose(result.scores()[name], scores, rtol=1e-6)
        grades = [roc_auc_score(TRUTH, scores), average_precision_score(TRUTH, scores)]
        assert_allclose(result.to_frame().loc["data", name], grades)


def test_a_truth_column_grades_the_detectors_and_is_hidden_from_them():
    frame = pd.DataFrame(ROWS, columns=list("abc")).assign(fault=TRUTH)
    graded, blind = compare(frame, "fault"), compare(ROWS)
    assert_allclose(graded.scores(), blind.scores())
    (curves,) = (ax for ax in graded.figure.axes if ax.get_title() == "ROC curves")
    areas = {line.get_label(): np.trapezoid(*line.get_data()[::-1]) for line in curves.lines[1:]}
    assert areas == pytest.approx(graded.to_frame()["ROC AUC"]["data"].to_dict())
    assert len(blind.figure.axes) == 7
    assert "truth=" in repr(blind)


def test_a_scene_brings_its_k_and_its_truth():
    scene = datasets.two_densities()
    result = compare(scene, draw=False)
    assert result.trials[scene.title].trace.k == scene.k
    auc = result.to_frame()["ROC AUC"][scene.title]
    assert auc["LOF"] == 1 > auc["k-th neighbor"]


@pytest.mark.parametrize("share", [0.02, 0.05, 0.1, 0.3])
def test_a_share_flags_what_an_audit_flags_even_where_scores_tie(share):
    grid = datasets.lattice()
    flags = compare(grid, contamination=share, draw=False).flags()
    audit = lofedu.audit(grid.to_frame(), k=grid.k, scale="standard", contamination=share)
    assert set(flags.index[flags["LOF"]]) == set(audit.flagged)
    assert flags["z-score"].sum() == 32  # the whole border


def test_a_detector_that_cannot_be_fitted_does_not_stop_the_others():
    result = compare([0] * 40 + [1, 9], [0] * 41 + [1], k=3)
    result.figure.canvas.draw()
    auc = result.to_frame()["ROC AUC"]["data"]
    assert auc[auc.isna()].index.tolist() == ["Robust covariance"]
    assert "could not be fitted" in [
        text.get_text() for ax in result.figure.axes for text in ax.texts
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"truth": TRUTH[1:]}, "each of 60 rows"),
        ({"truth": 1 - 2 * TRUTH}, "labels == -1"),
        ({"truth": np.zeros(60)}, "some of each"),
        ({"truth": "fault"}, "no column"),
        ({"contamination": 2}, "no share"),
        ({"data": None, "truth": TRUTH}, "no data"),
    ],
)
def test_bad_input_names_the_fix(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(**{"data": ROWS} | arguments)
