"""The Playground as a notebook and the page's requests see it, with no browser."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lofedu
from lofedu import InputError, Playground, datasets
from lofedu.lesson.steps import TOPICS
from lofedu.playground.controller import Controller
from lofedu.render import palette

PEOPLE = {"name": list("abcd"), "town": list("xxyy"), "age": [1, 2, 4, 9], "cm": [5.0, 6, 5, 1]}


def ask(w, action, **details):
    """Deliver a request as the page would."""
    answer = w.answer({"action": action, "id": "7", **details})
    assert json.loads(json.dumps(answer))["answered"] == "7"


def cells(w):
    return [line["cells"] for line in w.parts["frame"]["step"]["lines"]]


def cloud(rows):
    return np.random.default_rng(0).normal(size=(rows, 2))


@pytest.mark.parametrize("name", datasets.SCENES)
def test_every_scene_shows_every_step_with_the_scores_of_trace(name):
    scene, w = datasets.SCENES[name](), Playground(name)
    expected = lofedu.trace(scene.points[:, :2], scene.k, scene.metric, scene.scale)
    assert_array_equal(np.frombuffer(b64decode(w.parts["frame"]["lof"])), expected.lof)
    for step in TOPICS:
        for reverse in (False, True):
            w.update(step=step, reverse=reverse)
            assert len(cells(w)) == len(w.trace.point(scene.focus).neighbors)
            assert ElementTree.fromstring(w.to_svg()).tag.endswith("svg")


def test_the_steps_hold_the_values_worked_by_hand():
    w = Playground("four_points", selected="B", step="rd")
    assert cells(w) == [["A", "2.00", "1.00", "2.00"], ["C", "2.00", "1.00", "2.00"]]
    assert [s["stretch"] for s in w.parts["frame"]["step"]["segments"]] == [2, 2]
    results = {"neighbors": "{A, C}", "k_distance": "1.00", "lrd": "0.500", "lof": "1.333"}
    for w.step, result in results.items():
        assert w.parts["frame"]["step"]["equation"][-1] == result


def test_the_wrong_direction_collapses_lrd_and_changes_no_score():
    w = Playground("four_points", selected="B", step="lrd", reverse=True)
    assert [line[-1] for line in cells(w)] == ["1.00", "1.00"]
    assert w.parts["frame"]["step"]["equation"][-1] == "1.00"
    assert w.parts["frame"]["point"]["lof"] == "1.333"


def test_a_tall_pile_takes_one_line_and_names_its_rule():
    w = Playground([[0, 0]] * 3000 + [[1, 0]], selected=0, step="k_distance", show_map=True)
    assert cells(w) == [["#1 and 2,998 copies", "0"]]
    assert w.parts["frame"]["step"]["equation"][2] == "1.00 · √(5 / 3,000)"


def test_identical_points_score_one_and_have_no_map():
    w = Playground([[1, 1]] * 4, step="rd")
    ask(w, "map", box=[[0, 0], [2, 2]], aspect=1)
    assert (w.parts["frame"]["point"]["lof"], w.parts["map"], w.parts["notice"]) == (
        "1.000",
        {},
        "",
    )
    assert "nan" not in w.to_svg()


def test_observers_see_the_new_trace_and_only_real_changes():
    w, seen = Playground("four_points"), []
    w.observe(lambda c: seen.append((c.name, w.trace.k)), ["points", "k", "selected"])
    w.k = 3
    w.k = 3
    ask(w, "move", row=0, to=[-1, 0])
    assert seen == [("k", 3), ("points", 3), ("selected", 3)]


def test_k_links_to_a_slider():
    w, slider = Playground(), ipywidgets.IntSlider()
    ipywidgets.link((w, "k"), (slider, "value"))
    assert slider.value == 5
    slider.value = 9
    assert w.trace.k == 9


def test_new_points_keep_the_labels_if_they_are_as_many():
    w = Playground("four_points")
    w.points = w.points * 2
    assert (w.labels, w.selected) == (list("ABCD"), "D")
    w.points = [[0, 0], [5, 5]]
    assert (w.labels, w.selected, w.k) == ([0, 1], 0, 1)


def test_a_move_keeps_the_ties_of_float32_data():
    w = Playground(np.float32([[0.5, 0], [0.7, 0], [0.9, 0], [5, 5]]), k=1)
    ask(w, "move", row=3, to=[6, 6])
    assert w.trace.neighbor_count[1] == 2


def test_a_move_keeps_the_digits_of_huge_whole_numbers():
    ticks = np.array([0, 100, 210, 330, 460, 1000])
    w = Playground(17 * 10**17 + ticks, 2)
    ask(w, "move", row=0, to=[0, 0])
    assert_allclose(w.trace.lof, lofedu.trace(ticks, 2).lof)
    assert w.parts["names"]["axes"][0] == "x − 1700000000000000000"


def test_one_drag_is_one_undo():
    w = Playground("four_points")
    for gesture, x in [("first", 4), ("first", 5), ("second", 6), ("second", 7)]:
        ask(w, "move", row=3, to=[x, 0], gesture=gesture)
    for x in (5, 3, 3):
        w.undo()
        assert w.points[3, 0] == x


def test_reset_returns_to_the_scene_on_show():
    w = Playground("four_points")
    w.load("moons")
    w.undo()
    w.k = 1
    w.reset()
    assert (w.labels, w.k) == (list("ABCD"), 2)


def test_added_points_get_unused_labels():
    named, numbered = Playground("four_points"), Playground(cloud(5))
    for w in (named, numbered):
        ask(w, "add", at=[9, 9])
    assert (named.selected, numbered.selected) == ("E", 5)


def test_cutoff_and_contamination_replace_each_other():
    w = Playground()
    assert w.flagged == ["Q", "P"]
    w.contamination = 0.02
    assert (w.cutoff, w.flagged) == (None, ["Q"])
    w.cutoff = 100
    assert (w.contamination, w.flagged) == (None, [])


def test_the_chart_is_the_sweep_and_waits_until_it_is_asked_for():
    w = Playground()
    ask(w, "chart")
    ask(w, "move", row=0, to=[9, 9])
    assert "chart" in w.parts["stale"]
    ask(w, "chart")
    expected = [lofedu.trace(w.points, k).lof[0] for k in w.parts["chart"]["ks"]]
    assert_allclose(w.parts["chart"]["lof"], expected)


def test_the_map_scores_new_points_from_the_top_left():
    w = Playground()
    ask(w, "map", box=[[0, 0], [12, 8]], aspect=1.5)
    levels = np.frombuffer(b64decode(w.parts["map"]["levels"]), np.uint8).reshape(
        -1, w.parts["map"]["width"]
    )
    dx, dy = 6 / levels.shape[1], 4 / levels.shape[0]
    corners = w.trace.score_new([[dx, 8 - dy], [12 - dx, dy]])
    assert_array_equal(levels[[0, -1], [0, -1]], palette.level(corners.lof))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_two_columns_of_a_frame_are_used_and_named(frame):
    w = Playground(frame(PEOPLE), labels="name", columns=["cm", "age"])
    assert (w.points[3].tolist(), w.labels, w.k) == ([1, 9], list("abcd"), 3)
    assert w.parts["names"]["columns_note"] == "These scores use only cm and age."


def test_one_column_lies_on_a_line():
    assert_array_equal(Playground([1, 2, 4, 9], 2).trace.lof, lofedu.trace([1, 2, 4, 9], 2).lof)


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ({"it's": (0, 0.1), 7: (1, 1 / 3), "C": (5, 5)}, {"contamination": 0.3, "selected": 7}),
        (pd.DataFrame(PEOPLE)[["cm", "age"]], {"step": "lrd", "reverse": True, "show_map": True}),
        (cloud(9), {"metric": "minkowski", "p": 3, "selected": np.int64(2), "target": (0, 0, 1)}),
        ("four_points", {"step": None, "selected": None, "metric": "chebyshev"}),
        ("stations", {"scale": None}),
    ],
)
def test_the_code_opens_the_same_screen(data, settings):
    w, names = Playground(data, controls=["k", "code"], height=300), {}
    w.update(**settings)
    exec(w.to_code(), names)
    for part in ("setup", "names", "frame"):
        assert names["w"].parts[part] == w.parts[part]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": "spiral"}, "No scene is named 'spiral'. Use one of four_points"),
        ({"data": cloud(10_001)}, "up to 10,000 points"),
        ({"data": cloud(10_001).tolist()}, "up to 10,000 points"),
        ({"data": [[0, 0]]}, "at least two rows"),
        ({"data": [[0, 0], [1, np.nan]]}, "is missing"),
        ({"data": pd.DataFrame(PEOPLE), "columns": ["age", "kg"]}, "No column is named 'kg'"),
        ({"columns": "x"}, "two columns"),
        ({"k": 28}, "from 1 to 27"),
        ({"metric": "cosine"}, "cannot draw"),
        ({"metric": "minkowski"}, "needs a power"),
        ({"data": pd.DataFrame(PEOPLE), "labels": "nmae"}, "'nmae' names no column.*'town'"),
        ({"data": pd.DataFrame(PEOPLE), "columns": [2, 4]}, "position from 0 to 3"),
        ({"data": pd.DataFrame(PEOPLE), "columns": [2, "age"]}, "two columns"),
        ({"data": pd.DataFrame({"a": [1, 2], "b": [3, "4o"], "c": [5, 6]})}, "column 'b'.*'4o'"),
        ({"target": (1, 2)}, "no disc"),
        ({"target": {"here": (1, 2, 0)}}, "no disc"),
        ({"selected": "Z"}, "No row has the label 'Z'"),
        ({"step": "first"}, "Unknown step"),
        ({"controls": ["k", "zoom"]}, "Unknown control 'zoom'"),
        ({"cutoff": 2, "contamination": 0.1}, "Choose one"),
        ({"height": "tall"}, "pixels"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Playground(**arguments)


@pytest.mark.parametrize(
    "setting", [{"k": 0}, {"selected": "Z"}, {"points": [[1, "x"]]}, {"scale": "log"}, {"kk": 1}]
)
def test_a_bad_setting_changes_nothing(setting):
    w = Playground()
    before = dict(w.parts), w.trace
    with pytest.raises(InputError):
        w.update(**setting)
    assert (w.parts, w.trace) == before


def test_a_full_playground_takes_no_more_points():
    w = Playground(cloud(10_000))
    ask(w, "add", at=[0, 0])
    assert "up to 10,000 points" in w.parts["notice"]
    assert len(w.points) == 10_000
    assert len(w.to_svg()) < 60_000


def test_the_output_holds_a_small_picture_in_which_labels_stay_text():
    label = "<b>&\x00</b>"
    data, _ = Playground({label: (0, 0), "B": (1, 1)})._repr_mimebundle_()
    assert "<b>&\\x00</b>" in ElementTree.fromstring(data["image/svg+xml"]).itertext()
    assert "application/vnd.jupyter.widget-view+json" in data
    assert len(Playground().to_svg()) < 6_000


def test_the_logic_needs_numpy_alone():
    code = """
import sys, lofedu
from lofedu.playground.controller import Controller
w = Controller(show_map=True)
for scene in lofedu.datasets.SCENES:
    w.load(scene)
    w.to_svg()
    Controller.from_state(w.to_state())
    for action in ("move", "chart", "map", "code"):
        request = dict(action=action, id="1", row=0, to=[0, 0], box=[[0, 0], [9, 9]], aspect=1)
        w.answer(request)
        assert not w.parts["notice"], w.parts["notice"]
print(*{"scipy", "matplotlib", "pandas", "sklearn", "pykdtree", "traitlets"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("data", ["moons", cloud(9), pd.DataFrame(PEOPLE)[["age", "cm"]]])
def test_a_state_opens_the_same_playground(data):
    w = Controller(data, metric="manhattan", step="lrd", controls=["k"], height=300)
    ask(w, "move", row=2, to=[0.25, 1 / 3])
    w.update(k=2, contamination=0.1, reverse=True, scale="robust")
    again = Controller.from_state(json.loads(json.dumps(w.to_state())))
    for part in ("setup", "names", "frame"):
        assert again.parts[part] == w.parts[part]


def test_the_state_of_an_untouched_scene_is_short():
    assert len(json.dumps(Controller("moons").to_state())) < 200


@pytest.mark.parametrize(
    "state",
    [
        [],
        {"data": "moons"},
        {"scene": ["moons"]},
        {"k": True},
        {"k": 10**30},
        {"selected": {}},
        {"points": []},
        {"points": [[1, 2], [3]]},
        {"points": [[1, 2], [3, 4]], "labels": ["A", "A"]},
        {"points": [[1, 2], [3, 4]], "axes": ["x"]},
        {"cutoff": float("nan")},
        {"cutoff": 10**400},
        {"target": {"here": [1, 2, "3"]}},
    ],
)
def test_a_bad_state_is_refused(state):
    with pytest.raises(InputError):
        Controller.from_state(state)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("columns", [None, [2, 3], [-2, "cm"]])
def test_columns_are_found_by_position_and_text_is_passed_over(frame, columns):
    w = Controller(frame(PEOPLE), columns=columns)
    assert (w.trace.data[3].tolist(), w.parts["names"]["axes"]) == ([9, 1], ["age", "cm"])


def test_the_max_of_rd_marks_its_larger_term():
    w = Controller({"A": 0, "B": 1, "C": 3, "D": 3.5, "E": 4}, 2, selected="A", step="rd")
    lines = w.parts["frame"]["step"]["lines"]
    assert cells(w) == [["B", "2.00", "1.00", "2.00"], ["C", "1.00", "3.00", "3.00"]]
    assert [line["winners"] for line in lines] == [(1,), (2,)]


@pytest.mark.parametrize(
    "labels",
    [
        [f"Customer account {number} northern region" for number in (1, 11, 111, 21)],
        [f"sensor {a} of the long line in hall {b} at the plant" for a in "ab" for b in "12"],
        ["a" * length for length in (15, 16, 30, 31)],
        [1, "1", "#1", "other"],
    ],
)
def test_long_or_alike_labels_are_told_apart(labels):
    short = Controller(cloud(4), labels=labels).parts["names"]["short"]
    assert len(set(short)) == 4
    assert max(map(len, short)) <= 14


def test_only_a_real_lowering_of_k_gives_the_notice():
    w = Controller("four_points")
    for undo in (w.reset, w.undo):
        ask(w, "add", at=[5, 5])
        w.update(k=4)
        undo()
        assert (w.trace.k, w.parts["notice"]) == (2, "")
    w.update(points=[[0, 0], [1, 1]])
    assert w.parts["notice"].startswith("k is lowered from 2 to 1")


def test_your_own_data_comes_back_as_you_left_it():
    w = Controller(cloud(9), 3, target=(0, 0, 1))
    ask(w, "move", row=1, to=[7, 7])
    for scene in ("moons", "blob"):
        ask(w, "load", scene=scene)
        assert (w.parts["has_own_data"], w.parts["frame"]["targets"]) == (True, [])
    ask(w, "load", scene="")
    assert (w.trace.data[1].tolist(), w.trace.k, w.settings["target"]) == ([7, 7], 3, (0, 0, 1))
    w.reset()
    assert_array_equal(w.trace.data, cloud(9))
    assert not Controller("moons").parts["has_own_data"]


def test_added_points_find_free_places():
    w = Controller("four_points")
    for _ in range(6):
        ask(w, "add", at=[0, 1], spacing=[0.5, 0.5])
    assert len(np.unique(w.trace.data, axis=0)) == 10


@pytest.mark.parametrize(
    ("data", "share", "note"),
    [
        ("lattice", 0.02, "^4 points .* top 2% .* all of them are flagged"),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], 0.25, "^4 points .* none is flagged"),
        ("two_densities", 0.1, "^$"),
    ],
)
def test_a_tie_at_the_top_share_is_explained(data, share, note):
    assert re.search(note, Controller(data, contamination=share).parts["frame"]["flag_note"])


def test_a_minkowski_ball_has_its_own_shape():
    w = Controller(cloud(9), metric="minkowski", p=3)
    assert_array_equal(w.trace.lof, lofedu.trace(cloud(9), 5, "minkowski", p=3).lof)
    assert_allclose((np.abs(w.parts["names"]["ball"]) ** 3).sum(axis=1), 1, atol=1e-3)


def test_places_across_the_date_line_lie_together_on_a_map():
    islands = [[-17, 179], [-16, 179.5], [-18, -179.5], [-15, 178]]
    w = Controller(islands, 2, metric="haversine", axes=["lat", "lon"], step="k_distance")
    places = np.frombuffer(b64decode(w.parts["frame"]["points"])).reshape(-1, 2)
    assert places.tolist() == [[179, -17], [179.5, -16], [180.5, -18], [178, -15]]
    assert w.parts["names"]["axes"] == ["lon", "lat"]
    ask(w, "move", row=0, to=[181, -19])
    assert_array_equal(w.trace.lof, lofedu.trace([[-19, -179], *islands[1:]], 2, "haversine").lof)
    frame = w.parts["frame"]
    (ball,) = frame["step"]["balls"]
    rim = (181, -19) + np.array(ball["shape"]) * ball["radius"] * frame["divisors"]
    reached = lofedu.trace([[-19, -179], [60, 0]], 1, "haversine").score_new(rim[:, ::-1])
    assert_allclose(reached.k_distance, ball["radius"], rtol=1e-3)


def test_a_value_is_drawn_or_named_as_too_large():
    rows = np.array([[-1, 0], [1, 1], [0, 2], [0.5, 5]])
    widest = Controller(rows * [1e300, 1], k=2, scale="standard", step="rd")
    json.dumps(widest.parts, allow_nan=False)
    assert "nan" not in widest.to_svg()
    with pytest.raises(lofedu.InputError, match="at row 0, column 'x' is too large to draw"):
        Controller(rows * [1e308, 1], k=2, scale="standard")
