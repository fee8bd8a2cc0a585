"""Each metric's distance, ball, formula and shares agree with one another."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import haversine_distances

import lofedu
from lofedu.metrics import EARTH_RADIUS, NAMES, as_metric

WITH_COORDINATES = [as_metric(name) for name in NAMES if name != "precomputed"]
WITH_COORDINATES.append(as_metric("minkowski", 3))


def distance(metric, a, b):
    return metric.of_length(metric.lengths(*(metric.place(np.atleast_2d(x)) for x in (a, b))))[0]


def places(rows, latitude, longitude, spread=1.0):
    steps = np.random.default_rng(0).normal(size=(rows, 2)) * spread
    return np.column_stack(
        [(latitude + steps[:, 0]).clip(-90, 90), (longitude + steps[:, 1] + 180) % 360 - 180]
    )


@pytest.mark.parametrize("metric", WITH_COORDINATES, ids=str)
def test_the_ball_lies_at_the_radius(metric):
    center = np.array([70.0, 179.0])
    rim = metric.ball(center, 0.3, np.eye(2))
    rim = rim if metric.name != "cosine" else rim[[1, -1]]
    assert_allclose(distance(metric, center, rim), 0.3)


@pytest.mark.parametrize("metric", WITH_COORDINATES, ids=str)
def test_the_formula_gives_the_distance(metric):
    written = re.sub(r"\|(.+?)\|", r"abs(\1)", metric.formula(["3", "−4.5"], ["−1", "20"]))
    written = re.sub(r"√(\(.*\))$", r"(√\1)", written) if "arcsin" in written else written
    for sign, python in {
        "°": "",
        "sin²": "sin2",
        "²": "**2",
        "^": "**",
        "−": "-",
        "·": "*",
        "√": "root",
    }.items():
        written = written.replace(sign, python)
    names = {"root": np.sqrt, "arcsin": np.arcsin, "cos": lambda x: np.cos(np.radians(x))}
    names["sin2"] = lambda x: np.sin(np.radians(x)) ** 2
    assert eval(written, names) == pytest.approx(distance(metric, [3, -4.5], [-1, 20.0])[0])


@pytest.mark.parametrize("rows", [60, 400, 2000])
@pytest.mark.parametrize("around", [(0, 180), (89, 0), (-45, 20)])
def test_haversine_is_the_way_over_the_globe_in_km(rows, around):
    points = places(rows, *around)
    kilometers = haversine_distances(np.radians(points)) * EARTH_RADIUS
    t, expected = lofedu.trace(points, 8, "haversine"), kilometers * (kilometers > 1e-9)
    assert_allclose(t.k_distance, lofedu.trace(expected, 8, "precomputed").k_distance)
    assert_allclose(t.lof, lofedu.trace(expected, 8, "precomputed").lof)


def test_one_place_under_several_names_is_a_pile():
    pole, date_line = [(90, 0), (90, 77), (90, -180)], [(10, 180), (10, -180), (10, 180)]
    t = lofedu.trace([*pole, *date_line, (20, 350), (20, -10), (20, 350), (0, 0)], 2, "haversine")
    assert t.in_pile.tolist() == [True] * 9 + [False]


@pytest.mark.parametrize("latitude", [0, 52.5, 89.9])
@pytest.mark.parametrize("step", [0.1, 1e-5])
def test_equal_steps_tie_across_the_date_line(latitude, step):
    ring = [(latitude, (round(180 + at * step, 5) + 180) % 360 - 180) for at in range(-20, 21)]
    assert_array_equal(lofedu.trace(ring, 1, "haversine").neighbor_count[1:-1], 2)


@pytest.mark.parametrize(
    ("place", "other", "north_south"),
    [((0, 179.5), (1, -179.5), 0.5), ((60, 0), (61, 2), 0.51), ((89, 0), (89.9, 10), 0.996)],
)
def test_haversine_shares_count_km_not_degrees(place, other, north_south):
    shares = as_metric("haversine").shares(np.array(place), np.array([other]), np.ones(1, int))
    assert_allclose(shares, [north_south, 1 - north_south], atol=0.005)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([(127, 37), (128, 37)], {}, "row 0, column 0, 127 is no latitude"),
        (pd.DataFrame({"lng": [2, 13], "Lat": [48, 52]}), {}, "in the order Lat, lng"),
        ([(1, 2, 3), (2, 3, 4)], {}, "two columns"),
        ([(1, 2), (2, 3)], {"scale": "standard"}, "scale=None"),
    ],
)
def test_haversine_refuses_what_is_no_place(data, options, message):
    with pytest.raises(lofedu.InputError, match=message):
        lofedu.trace(data, 1, "haversine", **options)
