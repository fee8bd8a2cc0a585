"""Each scene shows what its one line claims."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lofedu
from lofedu import datasets

seeds = pytest.mark.parametrize("seed", range(5))


def traced(scene, **options):
    return lofedu.trace(scene, **{"k": scene.k, "metric": scene.metric} | options)


def top(t, count):
    return {t.labels[row] for row in np.argsort(-t.lof)[:count]}


def flagged(t):
    return {label for label, lof in zip(t.labels, t.lof, strict=True) if lof > 1.5}


@pytest.mark.parametrize("name", datasets.SCENES)
def test_a_scene_is_a_repeatable_table(name):
    scene = getattr(datasets, name)()
    assert_array_equal(datasets.SCENES[name](), scene.points)
    assert {scene.focus, *scene.outliers} <= set(scene.labels)
    assert scene.teaches in repr(scene)
    assert_array_equal(lofedu.trace(scene.to_frame(), scene.k, scene.metric).lof, traced(scene).lof)


def test_the_seed_changes_the_points():
    assert not np.array_equal(datasets.blob(seed=1), datasets.blob(seed=2))


def test_four_points():
    assert_allclose(traced(datasets.four_points()).lof, [7 / 8, 4 / 3, 7 / 8, 2])


@seeds
def test_two_densities_has_a_point_that_distance_alone_misses(seed):
    t = traced(datasets.two_densities(seed))
    sparse = [t.point(label) for label in t.labels if label.startswith("s")]
    assert t.point("P").k_distance < min(point.k_distance for point in sparse)
    assert flagged(t) == {"P", "Q"}


def test_the_lattice_scores_one():
    t = traced(datasets.lattice())
    assert t.point("C").lof == pytest.approx(1)
    assert not flagged(t)


@seeds
def test_the_blob_scores_rise_outward(seed):
    scene = datasets.blob(seed)
    t = traced(scene)
    assert np.corrcoef(np.linalg.norm(scene, axis=1), t.lof)[0, 1] > 0.7
    assert scene.focus in flagged(t)


@seeds
def test_k_hides_and_reveals_the_micro_cluster(seed):
    scene = datasets.micro_cluster(seed)
    assert not flagged(traced(scene)) | flagged(traced(scene, k=4))
    assert flagged(traced(scene, k=10)) == set(scene.outliers)


def test_ties_give_more_than_k_neighbors():
    assert len(traced(datasets.ties()).point("A").neighbors) == 5


def test_the_pile_leaves_its_neighbor_finite():
    t = traced(datasets.pile())
    assert t.in_pile.sum() == 8
    assert [t.labels[row] for row in t.beside_pile.nonzero()[0]] == ["P"]
    assert 1.5 < t.point("P").lof < 3


@seeds
def test_mismatched_units_hide_the_outlier_until_scaled(seed):
    scene = datasets.mismatched_units(seed)
    assert traced(scene).point("P").lof < 1.1
    assert flagged(traced(scene, scale="standard")) == {"P"}


@seeds
def test_the_moons_have_an_outlier_at_their_center(seed):
    scene = datasets.moons(seed)
    t = traced(scene)
    assert_allclose(t.point("P").coordinates, scene.points.mean(axis=0), atol=0.05)
    assert top(t, 1) == {"P"} <= flagged(t)


def test_the_point_off_the_line_is_missed():
    assert traced(datasets.line()).point("P").lof == pytest.approx(1, abs=0.1)


@seeds
@pytest.mark.parametrize("make", [datasets.stations, datasets.vibration])
def test_simulated_faults_rank_first_though_one_is_within_every_range(make, seed):
    scene = make(seed)
    t = traced(scene, scale=scene.scale)
    assert top(t, 3) == set(scene.outliers)
    low, high = np.percentile(scene, [5, 95], axis=0)
    hidden = t.point(scene.focus).coordinates
    assert ((low < hidden) & (hidden < high)).all()
    assert "simulated" in scene.title
