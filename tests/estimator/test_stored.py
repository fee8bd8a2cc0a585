"""Pickles keep opening."""

import json
import pickle
import pickletools
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lofedu

STORED = Path(__file__).with_name("stored")  # written by version 0.1.0, from simulated rows
EXPECTED = json.loads((STORED / "scores.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_of_version_0_1_0_gives_its_scores(name):
    model, new = lofedu.load_model(STORED / name), EXPECTED[name]["points"]
    new = pd.DataFrame(new, columns=model.feature_names_in_) if "frame" in name else new
    assert_allclose(model.score_samples(new), EXPECTED[name]["score_samples"], rtol=1e-5)
    assert_array_equal(model.predict(new), EXPECTED[name]["predict"])
    again = pickle.loads(pickle.dumps(model))
    assert_array_equal(again.decision_function(new), model.decision_function(new))


def test_an_old_model_keeps_its_labels():
    assert lofedu.load_model(STORED / "frame.pkl").trace_.labels[0] == "part 0"


def test_a_pickle_names_nothing_of_lofedu_but_the_estimator():
    model = lofedu.LocalOutlierFactor(metric="canberra").fit(np.arange(600.0).reshape(-1, 2))
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(model))]
    assert [text for text in texts if "lofedu" in str(text)] == ["lofedu"]


@pytest.mark.parametrize("dump", [pickle.dump, joblib.dump])
def test_a_pickle_holds_the_model_as_it_was_fitted(dump, tmp_path):
    rows = 2**60 + np.arange(30)[:, None] ** 2
    model = lofedu.LocalOutlierFactor(3, novelty=True).fit(rows).set_params(n_neighbors=9, p=1)
    model.offset_ = -7.0
    with (tmp_path / "model").open("wb") as file:
        dump(model, file)
    loaded = lofedu.load_model(tmp_path / "model")
    assert loaded.get_params() == model.get_params()
    assert_array_equal(loaded.decision_function(rows + 3), model.decision_function(rows + 3))


def test_another_kind_of_file_is_named():
    with pytest.raises(lofedu.InputError, match="is no pickle"):
        lofedu.load_model(STORED / "scores.json")
