"""`audit_model` explains a model's own scores, and tells which of its flags are artifacts."""

import pickle

import numpy as np
import pytest
from pyod.models.lof import LOF
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import lofedu
from lofedu import InputError, audit_model

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate values")
WINE = load_wine(as_frame=True).data
X = (WINE / WINE.std()).to_numpy()


def scaled(**options):
    return make_pipeline(StandardScaler(), LocalOutlierFactor(**options))


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (LocalOutlierFactor(), X),
        (LocalOutlierFactor(), X.astype(np.float32)),
        (LocalOutlierFactor(), X.tolist()),
        (LocalOutlierFactor(), csr_matrix(X)),
        (LocalOutlierFactor(7, p=3, contamination=0.1), WINE),
        (LocalOutlierFactor(metric="cosine"), X),
        (LocalOutlierFactor(metric="precomputed"), cdist(X, X)),
        (LocalOutlierFactor(metric="canberra"), X),
        (LocalOutlierFactor(metric="mahalanobis", metric_params={"VI": np.eye(13)}), X),
        (LocalOutlierFactor(metric_params={"w": np.arange(1.0, 14)}), X),
        (scaled(metric="manhattan"), WINE),
        (make_pipeline(StandardScaler(), PCA(3), LocalOutlierFactor()), WINE),
        (make_pipeline(FunctionTransformer(np.log), "passthrough", scaled()), WINE),
        (make_pipeline(StandardScaler(), lofedu.LocalOutlierFactor(contamination=0.05)), WINE),
    ],
)
def test_scores_and_flags_are_the_models_own(model, data, tmp_path):
    flagged = np.flatnonzero(model.fit_predict(data) == -1)
    audit = audit_model(model, data)
    expected = -audit.model.estimator.negative_outlier_factor_
    assert audit.trace.lof == pytest.approx(expected, rel=1e-5)
    assert audit.exact.lof == pytest.approx(expected, rel=1e-5)
    assert (sorted(audit.flagged), audit.artifacts) == (flagged.tolist(), {})
    for suffix in ("html", "json", "csv"):
        audit.save(tmp_path / f"out.{suffix}", top=1, points=[95])


def test_a_pipeline_is_explained_in_original_units():
    why = audit_model(scaled().fit(WINE), WINE).explain(95)
    assert why.features[0][:3] == ("magnesium", 162, 118)
    assert why.changes == {"magnesium": 118}
    assert why.lof_after_changes == pytest.approx(1.322, abs=1e-3)
    assert why.unscaled.lof == pytest.approx(lofedu.trace(WINE).lof[95])


def test_columns_are_followed_through_a_column_transformer():
    data = WINE.assign(cask=[f"W{row}" for row in WINE.index], cellar=["north", "south"] * 89)
    data.loc[4, "ash"] = np.nan
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    steps = make_column_transformer((OneHotEncoder(), ["cellar"]), (numbers, list(WINE)[::-1]))
    audit = audit_model(make_pipeline(steps, LocalOutlierFactor()).fit(data), data, id="cask")
    why = audit.explain("W95")
    assert why.features[0][:2] == ("magnesium", 162)
    assert why.features[0].rescored < why.lof
    assert list(audit.left_out) == ["cask", "cellar"]


def test_principal_components_are_not_passed_off_as_columns():
    audit = audit_model(make_pipeline(PCA(2), LocalOutlierFactor()).fit(WINE), WINE)
    assert audit.trace.columns == ("pca0 (transformed)", "pca1 (transformed)")


def test_flags_caused_by_duplicates_stand_beside_the_exact_score():
    data = np.vstack([np.random.default_rng(0).integers(1, 11, (300, 1)), [[3.4], [25]]])
    audit = audit_model(LocalOutlierFactor().fit(data), data)
    artifact = audit.artifacts[300]
    assert (artifact.cause, artifact.is_flagged, artifact.lof > 1e6) == ("duplicates", True, True)
    assert artifact.exact_lof == pytest.approx(lofedu.trace(data).lof[300])
    assert 301 in audit.flagged
    assert 301 not in audit.artifacts
    assert audit.findings[0].name == "artifacts"
    assert "This verdict is an artifact" in " ".join(repr(audit.explain(300)).split())


def test_flags_caused_by_tie_breaking():
    data = np.unique(np.random.default_rng(0).integers(0, 25, (200, 2)), axis=0)
    model = LocalOutlierFactor(2)
    differ = (model.fit_predict(data) == -1) != (lofedu.trace(data, 2).lof > 1.5 + 1e-9)
    artifacts = audit_model(model, data).artifacts
    assert sorted(artifacts) == np.flatnonzero(differ).tolist()
    assert {artifact.cause for artifact in artifacts.values()} == {"tie-breaking"}


def test_new_rows_of_a_novelty_model():
    known, new = WINE.drop([95, 3]), WINE.loc[[95, 3]]
    model = scaled(novelty=True).fit(known)
    audit = audit_model(model, known, new)
    assert audit.trace.lof == pytest.approx(-model.score_samples(new))
    assert audit.flagged == [95]
    why = audit.explain(95)
    assert why.lof_after_changes == pytest.approx(
        -model.score_samples(new.assign(**why.changes))[0]
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (WINE[:100], "100 rows, but the model was fitted on 178"),
        (WINE[::-1], "does not match the model: at row 177"),
        (WINE.replace({"hue": {1.04: 1.05}}), "does not match the model: at row 0"),
        (WINE.drop(columns="ash"), "lacks the model's column 'ash'"),
        (X[:, :5], "5 columns, but the model was fitted on 13"),
    ],
)
def test_data_that_does_not_match_is_an_error(data, message):
    with pytest.raises(InputError, match=message):
        audit_model(scaled().fit(WINE), data)


def test_unusable_models_are_errors():
    with pytest.raises(InputError, match="not fitted"):
        audit_model(scaled(), X)
    with pytest.raises(InputError, match="is a PCA"):
        audit_model(PCA().fit(X), X)
    model = LocalOutlierFactor().fit(X)
    with pytest.raises(InputError, match="novelty=True"):
        audit_model(model, X, X[:2])
    model.negative_outlier_factor_[7] *= 2
    with pytest.raises(InputError, match="scores row 7"):
        audit_model(model, X)


def test_a_filled_in_cell_is_named_and_shown_as_the_model_saw_it():
    frame = WINE.copy()
    frame.loc[9, "alcohol"] = np.nan
    model = make_pipeline(SimpleImputer(strategy="constant", fill_value=0), scaled()).fit(frame)
    why = audit_model(model, frame).explain(9)
    assert (why.features[0].name, why.features[0].value) == ("alcohol", 0)
    assert "the model filled its missing alcohol with 0, where" in " ".join(str(why).split())


def test_a_scaler_that_works_in_place_leaves_the_data_alone():
    model = make_pipeline(StandardScaler(copy=False), LocalOutlierFactor()).fit(X.copy())
    data = X.copy()
    audit_model(model, data)
    assert (data == X).all()


@pytest.mark.filterwarnings("ignore:n_neighbors")
def test_a_model_whose_k_was_clamped():
    audit = audit_model(LocalOutlierFactor().fit(X[:12]), X[:12])
    assert audit.trace.k == 11
    assert "large_k" in [finding.name for finding in audit.findings]


@pytest.mark.parametrize("options", [{}, {"n_neighbors": 7, "contamination": 0.03, "p": 1}])
def test_pyods_scores_and_flags(options):
    known, new = X[::2], X[1::2]
    model = LOF(**options).fit(known)
    fitted, unseen = audit_model(model, known), audit_model(model, known, new)
    assert fitted.trace.lof == pytest.approx(model.decision_scores_)
    assert sorted(fitted.flagged) == np.flatnonzero(model.labels_).tolist()
    assert unseen.trace.lof == pytest.approx(model.decision_function(new))
    assert sorted(unseen.flagged) == np.flatnonzero(model.predict(new)).tolist()
    assert (unseen.cutoff, unseen.verdict.contamination) == (model.threshold_, model.contamination)
    assert "The model is PyOD's LOF" in " ".join(repr(fitted).split())


def test_pyod_in_a_pipeline_and_with_a_threshold_set_by_hand(tmp_path):
    model = make_pipeline(StandardScaler(), LOF()).fit(WINE.drop(95))
    model[-1].threshold_ = 1.4
    audit = audit_model(model, WINE.drop(95), WINE)
    assert (
        sorted(audit.flagged)
        == np.flatnonzero(model[-1].predict(model[0].transform(WINE))).tolist()
    )
    assert (audit.cutoff, audit.verdict.contamination) == (1.4, None)
    assert audit.explain(95).features[0][:2] == ("magnesium", 162)
    audit.save(tmp_path / "a.html")
    assert "PyOD 3" in (tmp_path / "a.html").read_text("utf-8")
    with pytest.raises(InputError, match="not fitted"):
        audit_model(LOF(), X)


def log_of(*columns, **options):
    return make_column_transformer((FunctionTransformer(np.log), list(columns)), **options)


@pytest.mark.parametrize(
    "steps",
    [
        [log_of("proline", "magnesium", remainder="passthrough"), StandardScaler()],
        [log_of(12, 4, remainder=StandardScaler()), SimpleImputer(), StandardScaler()],
        [make_pipeline(log_of("proline", "magnesium", remainder="passthrough"), StandardScaler())],
        [
            make_pipeline(
                log_of("proline", "magnesium", remainder="passthrough"), StandardScaler()
            ).set_output(transform="pandas")
        ],
        [FunctionTransformer(lambda frame: np.log(frame[frame.columns[::-1]])), StandardScaler()],
    ],
)
@pytest.mark.filterwarnings("ignore:.*set_output")
def test_names_and_units_survive_a_logarithm(steps):
    model = make_pipeline(*steps, LocalOutlierFactor(novelty=True)).fit(WINE.drop(95))
    new = WINE.loc[[95]].assign(magnesium=400.0)
    audit = audit_model(model, WINE.drop(95), new)
    assert sorted(audit.trace.columns) == sorted(WINE.columns)
    why = audit.explain(95)
    assert why.features[0][:2] == ("magnesium", 400)
    changed = new.assign(**why.changes)
    assert why.lof_after_changes == pytest.approx(-model.score_samples(changed)[0])


def test_encoded_categories_keep_their_names_beside_a_logarithm():
    data = WINE[["hue", "proline"]].assign(
        cellar=["north", "south"] * 89, cask=range(178), day="2026-03-02"
    )
    steps = make_column_transformer(
        (OneHotEncoder(), ["cellar"]), (FunctionTransformer(np.log), ["proline", "hue"])
    )
    model = make_pipeline(steps, LocalOutlierFactor()).fit(data[["hue", "proline", "cellar"]])
    audit = audit_model(model, data, id=["cellar", "cask"])
    assert audit.trace.columns[1:] == ("cellar_south (transformed)", "proline", "hue")
    assert "day: 2026-03-02" in repr(audit.explain("south 95"))


@pytest.mark.parametrize("metric", ["canberra", "braycurtis", "cosine", "euclidean"])
def test_an_audit_of_a_model_can_be_pickled(metric):
    audit = audit_model(scaled(metric=metric).fit(WINE), WINE)
    shown = repr(audit), repr(audit.explain(95))
    again = pickle.loads(pickle.dumps(audit))
    assert (repr(again), repr(again.explain(95))) == shown
