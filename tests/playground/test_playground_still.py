"""The still picture: what it shows, and where."""

from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lofedu.playground import widget
from lofedu.playground.controller import Controller


def shapes(w, tag):
    return list(ElementTree.fromstring(w.to_svg()).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_the_still_picture_has_x_to_the_right_and_y_upward():
    w = Controller({"A": (0, 0), "B": (4, 0), "C": (0, 2), "D": (9, 5)}, 2, target=(4, 2, 1))
    rings = np.array([[float(c.get("cx")), float(c.get("cy"))] for c in shapes(w, "circle")])
    at = rings[w.trace.lof.argsort(kind="stable").argsort()]  # drawn from the lowest score up
    unit = (at[1, 0] - at[0, 0]) / 4
    assert unit > 35
    assert_allclose(at - at[0], w.trace.data * (unit, -unit), atol=2)
    names = {text.text: (float(text.get("x")), float(text.get("y"))) for text in shapes(w, "text")}
    assert_allclose([names[label] for label in "ABCD"], at, atol=20)
    (target,) = shapes(w, "ellipse")
    drawn = [float(target.get(name)) for name in ("cx", "cy", "rx", "ry")]
    assert_allclose(drawn, [at[1, 0], at[2, 1], unit, unit], atol=1)


def test_a_manhattan_distance_turns_a_corner_in_the_still_picture():
    w = Controller({"A": (0, 0), "B": (3, 1)}, metric="manhattan", selected="A")
    (x, y), corner, (to_x, to_y) = (
        map(float, place.split()) for place in shapes(w, "path")[0].get("d")[1:].split("L")
    )
    assert list(corner) == [to_x, y]
    assert (to_x - x) / (y - to_y) == pytest.approx(3, 0.01)


def test_the_still_picture_keeps_the_caption_to_itself():
    w = Controller("two_densities")
    assert "LOF is local" in w.parts["names"]["caption"]
    assert "local" not in w.to_svg()


def test_a_cell_stores_the_widget_and_then_the_picture_with_its_state(monkeypatch):
    outputs = []
    monkeypatch.setattr(
        widget, "publish_display_data", lambda data, metadata: outputs.append((data, metadata))
    )
    widget.Playground("moons", 7)._ipython_display_()
    (live, _), (still, metadata) = outputs
    assert "application/vnd.jupyter.widget-view+json" in live
    assert "Run this cell" in still["image/svg+xml"]
    again = Controller.from_state(metadata["lofedu"]["playground"])
    assert again.to_svg() == still["image/svg+xml"]
