"""Agreement with other tools where they are right, and real tables where they are not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import RobustScaler, StandardScaler

import lofedu


@pytest.mark.parametrize("shape", [(60, 2), (1500, 3), (1200, 30)])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "cosine"])
def test_scikit_learn_agrees_on_tie_free_data(metric, shape):
    points, new = np.split(np.random.default_rng(1).normal(size=shape), [shape[0] - 15])
    power = {"p": 3} if metric == "minkowski" else {}
    model = LocalOutlierFactor(10, metric=metric, novelty=True, **power).fit(points)
    t = lofedu.trace(points, 10, metric, **power)
    assert_allclose(t.lof, -model.negative_outlier_factor_, rtol=1e-6)
    assert_allclose(t.score_new(new).lof, -model.score_samples(new), rtol=1e-6)


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("robust", RobustScaler)]
)
def test_scaling_agrees_with_scikit_learn(scale, scaler):
    points = np.random.default_rng(2).lognormal(size=(200, 3)) * [1, 100, 0.01]
    fitted = scaler().fit(points[20:])
    model = LocalOutlierFactor(novelty=True).fit(fitted.transform(points[20:]))
    t = lofedu.trace(points[20:], scale=scale)
    assert_allclose(t.divisors, fitted.scale_)
    assert_allclose(t.lof, -model.negative_outlier_factor_)
    assert_allclose(
        t.score_new(points[:20]).lof, -model.score_samples(fitted.transform(points[:20]))
    )


def test_elki_published_result(shared_data):
    cells = np.genfromtxt(shared_data / "elki" / "outlier-axis-subspaces-6d.ascii", dtype=str)
    lof = lofedu.trace(cells[:, :-1].astype(float), 10).lof
    assert lof[1292] == pytest.approx(1.1945314199, abs=1e-9)
    assert roc_auc_score(cells[:, -1] == "Noise", lof) == pytest.approx(0.8921681, abs=1e-7)


@pytest.mark.parametrize("name", ["WBC", "breastw", "mammography"])
def test_real_tables_with_ties_and_piles_score_steadily(shared_data, name):
    points = np.load(shared_data / "adbench" / f"{name}.npz")["X"]
    order = np.random.default_rng(0).permutation(len(points))
    lof = lofedu.trace(points).lof
    assert lof.max() < 1e4
    assert_array_equal(lofedu.trace(points[order]).lof, lof[order])
