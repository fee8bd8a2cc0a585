import subprocess
import sys
from math import erf, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score

import lofedu
from lofedu import InputError, extensions, search
from lofedu.extensions import cof, feature_bagging, inflo, loop, max_lof, simplified_lof

FROM_NEIGHBORHOODS = [simplified_lof, loop, cof, inflo]
ROWS = np.random.default_rng(0).normal(size=(40, 3))
SUBSPACES, CLUSTERS = "axis-subspaces-6d", "3d-3clusters"


@pytest.mark.parametrize(
    ("extension", "options", "file", "k", "row", "score", "auc"),
    [
        (simplified_lof, {}, SUBSPACES, 10, 1293, 1.3025894, 0.8892549),
        (cof, {}, SUBSPACES, 10, 1293, 1.415457 * 10 / 11, 0.8696806),
        (loop, {}, CLUSTERS, 14, 945, 0.3980546, 0.9443796),
        (loop, {"clip": False}, CLUSTERS, 14, 945, 0.3968788, 0.9443796),
        (inflo, {}, CLUSTERS, 30, 945, 1.3285178, 0.9606111),
        (inflo, {"prune": False}, CLUSTERS, 30, 945, 1.3285178, 0.9624259),
    ],
)
def test_elkis_published_values(shared_data, extension, options, file, k, row, score, auc):
    lines = (shared_data / "elki" / f"outlier-{file}.ascii").read_text().splitlines()
    cells = np.array([line.split() for line in lines if line and not line.startswith("#")])
    scores = extension(lofedu.trace(cells[:, :-1].astype(float), k), **options)
    assert scores[row - 1] == pytest.approx(score, abs=1e-6)
    # LoOP's published AUC is lower by half of one of the 60 × 900 outlier-inlier pairs.
    half_a_pair = 0.5 / (60 * 900) if extension is loop else 0
    assert roc_auc_score(cells[:, -1] == "Noise", scores) == pytest.approx(
        auc + half_a_pair, abs=1e-7
    )


def row_by_row(rows, k):
    """The four definitions, written over rows and sets, in Manhattan distance."""
    between, everyone = cdist(rows, rows, "cityblock"), range(len(rows))
    t = lofedu.trace(rows, k, "manhattan")
    N = [[n.row for n in t.point(a).neighbors] for a in everyone]
    plain = [[t.k_distance[a]] if t.in_pile[a] else between[a, N[a]] for a in everyone]

    def chain(a):
        joined, outside, links = [a], set(N[a]), []
        while outside:
            cost = {b: between[joined, b].min() for b in outside}
            nearest = [b for b in cost if cost[b] == min(cost.values())]
            links += [cost[b] for b in nearest]
            joined, outside = joined + nearest, outside - set(nearest)
        return np.average(links, weights=range(len(links), 0, -1)) or t.k_distance[a]

    def against(values, sets):
        return np.array([values[a] / np.mean([values[b] for b in sets[a]]) for a in everyone])

    influence = [set(N[a]) | {b for b in everyone if a in N[b]} for a in everyone]
    excess = (against([sqrt(np.mean(np.square(d))) for d in plain], N) - 1).round(12).clip(min=0)
    usual = 2 * sqrt(np.mean(excess**2)) or 1
    is_core = [all(a in N[b] for b in N[a]) for a in everyone]
    return t, {
        simplified_lof: 1 / against([1 / np.mean(d) for d in plain], N),
        loop: [erf(e / usual / sqrt(2)) for e in excess],
        cof: against([chain(a) for a in everyone], N),
        inflo: np.where(is_core, 1, 1 / against(1 / t.k_distance, influence)),
    }


tied_rows = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=6, max_size=25)


@given(tied_rows, st.integers(1, 5))
def test_ties_and_piles_follow_the_definitions(rows, k):
    t, expected = row_by_row(np.array(rows), k)
    for extension, scores in expected.items():
        assert np.isfinite(extension(t)).all()
        assert_allclose(extension(t), scores, atol=1e-9)


@settings(max_examples=30)
@given(tied_rows, st.integers(1, 5), st.sampled_from([0.1, 1e-200, 1e200]), st.randoms())
def test_order_offset_and_unit_change_nothing(rows, k, unit, random):
    rows, order = np.array(rows), random.sample(range(len(rows)), len(rows))
    t, moved = lofedu.trace(rows, k), lofedu.trace((rows[order] + 100) * unit, k)
    for extension in [*FROM_NEIGHBORHOODS, lambda t: feature_bagging(t, 2)]:
        assert_allclose(extension(moved), extension(t)[order], atol=1e-9)


@pytest.mark.parametrize("extension", FROM_NEIGHBORHOODS)
def test_every_kind_of_metric_gives_the_same_scores(extension):
    rows = np.vstack([ROWS, ROWS[:3]])
    expected = extension(lofedu.trace(cdist(rows, rows, "cosine").round(14), 5, "precomputed"))
    assert_allclose(extension(lofedu.trace(rows, 5, "cosine")), expected, atol=1e-8)
    by_function = lofedu.trace(rows, 5, lambda a, b: np.abs(a - b).sum(), "standard")
    by_name = lofedu.trace(rows / rows.std(axis=0), 5, "manhattan")
    assert_allclose(extension(by_function), extension(by_name))


@pytest.mark.parametrize("extension", FROM_NEIGHBORHOODS)
def test_a_spike_beside_a_tall_pile_ranks_first_with_no_new_search(extension, monkeypatch):
    t = lofedu.trace(np.r_[np.zeros(100_000), 5])
    monkeypatch.delattr(search, "candidates")
    scores = extension(t)
    assert np.isfinite(scores).all()
    assert scores[-1] > scores[:-1].max() + 0.9


@pytest.mark.parametrize("extension", [simplified_lof, loop, cof, feature_bagging])
def test_new_points_are_scored_against_the_trace_and_not_each_other(extension):
    t, new = lofedu.trace(ROWS, 5), [[0, 0, 0], [9, 9, 9], [9, 9, 9.1]]
    together = extension(t.score_new(new))
    assert_allclose(together, [extension(t.score_new([point]))[0] for point in new])
    assert together[1] > together[0] + 0.5


def test_a_larger_extent_lowers_every_probability():
    t = lofedu.trace(ROWS, 5)
    strict, lenient = loop(t, extent=3), loop(t, extent=1)
    assert ((strict >= 0) & (strict <= lenient) & (lenient <= 1)).all()
    assert strict.max() < lenient.max()


def test_feature_bagging_averages_lof_over_subsets():
    t = lofedu.trace(ROWS[:, :2], 5, scale="robust")
    left, right = (lofedu.trace(ROWS[:, column], 5).lof for column in (0, 1))
    bagged = feature_bagging(t, 10)
    assert any(np.allclose(bagged, (n * left + (10 - n) * right) / 10) for n in range(1, 10))
    assert_array_equal(bagged, feature_bagging(t, 10))


def test_max_lof_takes_a_sweep_a_trace_or_rows():
    ks = [3, 5, 8]
    expected = np.max([lofedu.trace(ROWS, k).lof for k in ks], axis=0)
    for arguments in [(lofedu.sweep(ROWS, ks),), (lofedu.trace(ROWS), ks), (ROWS, ks)]:
        assert_allclose(max_lof(*arguments), expected)


def traced(name):
    scene = extensions.scene(name)
    return lofedu.trace(scene, scene.k), scene.row_of(scene.focus)


def test_each_scene_shows_its_difference():
    t, p = traced("loop")
    assert t.lof[p] > 1.5
    assert 0.5 < loop(t)[p] < loop(t).max() < 1
    t, p = traced("simplified_lof")
    assert t.lof.max() < 1.5 < simplified_lof(t)[p]
    t, p = traced("cof")
    assert t.lof[p] < 1
    assert cof(t).argmax() == p
    t, p = traced("inflo")
    assert inflo(t).max() < 1.5 < 2 < t.lof[p]
    t, p = traced("feature_bagging")
    assert t.lof.argmax() != p
    assert np.flatnonzero(feature_bagging(t, 50, size=2) > 1.5).tolist() == [p]
    t, p = traced("max_lof")
    assert t.lof[p] < 1.5 < max_lof(t, range(3, 11))[p]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: cof(ROWS), "Give it lofedu.trace"),
        (lambda t: loop(t, 0), "extent=0"),
        (lambda t: inflo(t.score_new(ROWS)), "together"),
        (lambda t: feature_bagging(t, 0), "rounds=0"),
        (lambda t: feature_bagging(t, size=3), "from 1 to 2"),
        (lambda t: feature_bagging(lofedu.trace(ROWS[:, 0])), "two or more"),
        (lambda t: max_lof(t), "ks"),
        (lambda t: extensions.scene("lof"), "'loop'"),
    ],
)
def test_bad_input_names_the_fix(call, message):
    with pytest.raises(InputError, match=message):
        call(lofedu.trace(ROWS))


def test_the_extensions_load_no_heavy_library():
    code = "import sys, lofedu.extensions; print({'sklearn', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
