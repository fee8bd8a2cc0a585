"""Each "predict, then drag" answer holds wherever the words allow the point to be dropped.

The Playgrounds and their targets are read from the notebooks and from the teacher's guide.
"""

import json
import re
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from store_notebooks import NOTEBOOKS

import lofedu
from lofedu.lesson.slips import wrong_answers

GUIDE = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text("utf-8")


def of_notebook(number):
    cells = json.loads(NOTEBOOKS[number - 1].read_bytes())["cells"]
    (cell,) = (cell for cell in cells if "Playground(" in "".join(cell["source"]))
    return lofedu.Playground.from_state(cell["outputs"][0]["metadata"]["lofedu"]["playground"])


def of_guide(name):
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)), names)
    return names[name]


def disc(x, y, radius, rings=6):
    """The center, the edge, and places all over the inside."""
    return [
        (x + radius * ring / rings * np.cos(angle), y + radius * ring / rings * np.sin(angle))
        for ring in range(rings + 1)
        for angle in np.linspace(0, 2 * np.pi, 6 * ring + 1)[-6 * ring :]
    ]


def target(w, name="target", rings=6):
    return disc(*w.target[name], rings)


def dropped(w, label, places):
    """The trace after each drag. All other points stay where they were."""
    t, points = w.trace, w.points.copy()
    for place in places:
        points[t.table.row_of(label)] = place
        yield lofedu.trace(points, t.k, t.metric, t.scale, t.labels)


def scores(w, label, places):
    return np.array([t.point(label).lof for t in dropped(w, label, places)])


def neighbors(t, label):
    return {n.label for n in t.point(label).neighbors}


@pytest.mark.parametrize("make", [lambda: of_notebook(1), lambda: of_guide("first")])
def test_p_falls_at_the_far_edge_and_rises_between_the_clusters(make):
    w = make()
    assert round(w.trace.point("P").lof, 2) == 1.8
    assert abs(scores(w, "P", target(w, "1")) - 1).max() < 0.15
    assert all(n[0] == "s" for t in dropped(w, "P", target(w, "1")) for n in neighbors(t, "P"))
    for t in dropped(w, "P", target(w, "2")):
        assert t.point("P").lof > 2
        assert sum(label[0] == "d" for label in neighbors(t, "P")) >= 2


def test_moving_a_tied_neighbor():
    w, guide = of_notebook(2), of_guide("second")
    everywhere = disc(0, 0, 5.5, rings=12)
    for playground, places, size in [
        (w, target(w, "1"), 4),
        (w, target(w, "2"), 2),
        (guide, [p for p in everywhere if np.hypot(*p) > 2], 4),
        (guide, [p for p in everywhere if np.hypot(*p) < 2], 2),
    ]:
        assert len(neighbors(playground.trace, "A")) == 5
        assert {len(neighbors(t, "A")) for t in dropped(playground, "B", places)} == {size}
    w.update(k=5)
    assert (len(neighbors(w.trace, "A")), w.trace.point("A").k_distance) == (5, 2)


@pytest.mark.parametrize(
    ("make", "name", "least"),
    [(lambda: of_notebook(3), "target", 0.35), (lambda: of_guide("first"), "3", 0.5)],
)
def test_the_rds_stop_shrinking_inside_the_cluster(make, name, least):
    w = make()
    points = [t.point("P") for t in dropped(w, "P", target(w, name, rings=10))]
    assert min(p.pairs.distance.min() for p in points) < 0.05
    assert min(p.pairs.rd.min() for p in points) > least
    assert all((p.pairs.rd_reverse == p.k_distance).all() for p in points)


def test_only_the_density_of_d_changes_and_a_square_scores_one():
    w = of_notebook(4)
    for t in dropped(w, "D", target(w, "1")):
        assert (t.lrd[:3] == w.trace.lrd[:3]).all()
        assert t.lrd[3] < w.trace.lrd[3]
        assert t.lof[3] > w.trace.lof[3] == 2
    exact, *near = dropped(w, "D", target(w, "2"))
    assert (exact.lof == 1).all()
    assert max(abs(t.lof - 1).max() for t in near) < 0.125


def test_a_cutoff_adds_a_flag_and_a_share_moves_one():
    w = of_notebook(5)
    by_cutoff, by_share = set(w.flagged), set(np.argsort(w.trace.lof)[-5:])
    assert len(by_cutoff) == 4
    for t in dropped(w, "M", target(w)):
        assert set(np.array(t.labels)[t.lof > 1.5]) == by_cutoff | {"M"}
        assert set(np.argsort(t.lof)[-5:]) - by_share == {t.table.row_of("M")}


def test_the_smallest_k_that_looks_outside_is_the_size_of_the_group():
    w = of_notebook(6)
    large = sum(label[0] == "p" for label in w.labels)  # these rows come first, and then m1
    for added in [[], *combinations(target(w, rings=2), 2)]:
        rows = np.vstack([w.points, *added])
        below, at = (lofedu.trace(rows, len(rows) - large - less) for less in (1, 0))
        assert below.point(large).pairs.row.min() >= large > at.point(large).pairs.row.min()
    w.update(k=5)
    assert sorted(w.flagged) == ["m1", "m2", "m3", "m4", "m5"]


def test_the_thick_rod_needs_five_times_the_thickness_or_scaling():
    w = of_notebook(7)
    assert abs(scores(w, "P", target(w, "1")) - 1).max() < 0.1
    assert scores(w, "P", target(w, "2")).min() > 1.5
    w.update(scale="standard")
    assert w.flagged == ["P"]


def test_two_known_outliers_make_their_place_look_normal():
    w = of_notebook(8)
    assert w.trace.score_new(target(w)).lof.min() > 1.5
    for t in dropped(w, "P", target(w)):
        assert abs(t.score_new(target(w)).lof - 1).max() < 0.1


def test_the_point_beside_the_line_needs_a_long_way_or_a_small_k():
    w = of_notebook(9)
    assert round(w.trace.point("P").lof, 2) == 0.91
    assert scores(w, "P", target(w, "1")).max() < 1.5 < scores(w, "P", target(w, "2")).min()
    w.update(k=2)
    assert "P" in w.flagged


def test_only_the_torque_clears_the_part():
    w = of_notebook(10)
    up_or_down = product([12.9, 13.1, 13.3], np.linspace(150, 215, 40))
    middle = np.multiply(disc(0, 0, 1, rings=4), (0.15, 0.9)) + np.array([12, 180])
    assert scores(w, "A101", middle).max() < 1.5 < scores(w, "A101", up_or_down).min()


def test_the_votes_of_the_guide_that_need_no_drag():
    w = of_guide("second")
    w.load("blob")
    assert len(w.flagged) == 4
    w.update(cutoff=1)
    assert len(w.flagged) > 60
    w.update(contamination=0.05)
    assert len(w.flagged) == 5
    w.load("micro_cluster")
    for k, flags in [(3, 0), (4, 0), (5, 5), (54, 0)]:
        w.update(k=k)
        assert len(w.flagged) == flags
    assert abs(w.trace.lof - 1).max() < 0.1
    w.load("mismatched_units")
    assert "P" not in w.flagged
    w.update(scale="standard")
    assert w.flagged == ["P"]


def test_the_table_on_the_board():
    scene = lofedu.datasets.five_points()
    t = lofedu.trace(scene, scene.k, scene.metric)
    lines = re.findall(r"^\| ([A-E]) \| (.*) \| (.*) \|(.*)\|(.*)\|$", GUIDE, re.MULTILINE)
    assert len(lines) == 5
    for label, near, k_distance, rds, lrd in lines:
        distances = {name: float(value) for name, value in map(str.split, near.split(","))}
        assert distances == {n.label: n.distance for n in t.point(label).neighbors}
        rd = dict(zip(distances, rds.split(","), strict=False))
        further = {"rd": rd, "lrd": lrd} if lrd.strip() else {}
        assert lofedu.check(t.point(label), k_distance=k_distance, **further)
    slips = ["reversed_rd", "plain_distance", "inverted_ratio", "self_as_neighbor"]
    answers = np.round(list(wrong_answers(t.point("D"), slips).values()), 2)
    assert answers.ravel().tolist() == [2.86, 2.14, 0.67, 1]
