import numpy as np
import pytest

from lofedu.metrics import as_metric
from lofedu.render.world_map import WorldMap

GLOBE = as_metric("haversine")


def test_the_cut_runs_through_the_widest_gap_and_not_opposite_the_crowd():
    rows = np.array([(0.0, 100)] * 20 + [(10, -160), (20, -70)])
    world = WorldMap.around(GLOBE, rows)
    places = world.places(rows)
    assert (places[-3:] - places[0]).tolist() == [[0, 0], [100, 10], [190, 20]]
    assert world.rows(places).tolist() == rows.tolist()


def test_at_latitude_60_a_degree_across_is_half_as_long():
    assert WorldMap.around(GLOBE, np.array([(50.0, 0), (70, 5)])).units == pytest.approx([2, 1])


def test_only_a_ball_that_holds_the_pole_reaches_the_edge_of_the_map():
    world, place = WorldMap(GLOBE, -88, 0), np.array([0.0, -88])
    assert world.ball(place, 100)[:, 1].min() == pytest.approx(-88.9, abs=0.01)
    assert world.ball(place, 400)[:, 1].min() == -90
