"""What opens a Playground again: its state as plain data, and as Python code."""

from collections.abc import Hashable
from dataclasses import replace
from types import NoneType
from typing import Any

import numpy as np

from lofedu.data.errors import InputError
from lofedu.datasets import SCENES
from lofedu.playground.experiment import Experiment
from lofedu.playground.frames import Json
from lofedu.playground.two_columns import scene_named, two_columns
from lofedu.playground.view import CONTROLS, DEFAULT_HEIGHT, Layout, View

NUMBER, LABEL = (int, float), (int, str)
# The types that each member of a state may have. A list stands for a list of those.
MEMBERS: dict[str, Any] = {
    "scene": (str,),
    "points": [[NUMBER]],
    "labels": [LABEL],
    "axes": [(str,)],
    "k": (int,),
    "metric": (str,),
    "scale": (str, NoneType),
    "cutoff": NUMBER,
    "contamination": NUMBER,
    "selected": (*LABEL, NoneType),
    "step": (str, NoneType),
    "reverse": (bool,),
    "show_map": (bool,),
    "controls": [(str,)],
    "height": (int,),
}


def state(experiment: Experiment, view: View, layout: Layout) -> Json:
    rule = "cutoff" if experiment.contamination is None else "contamination"
    return {
        **_data(experiment),
        "k": experiment.trace.k,
        "metric": experiment.metric,
        "scale": experiment.scale,
        rule: float(experiment.contamination or experiment.verdict.cutoff),
        "selected": _literal(view.selected),
        "step": view.step,
        "reverse": bool(view.reverse),
        "show_map": bool(view.show_map),
        **({} if layout.controls == CONTROLS else {"controls": list(layout.controls)}),
        **({} if layout.height == DEFAULT_HEIGHT else {"height": layout.height}),
    }


def _data(experiment: Experiment) -> Json:
    """A scene that nobody has touched needs only its name."""
    table, title = experiment.table, experiment.scene and experiment.scene.title
    rows = {
        "points": table.values.tolist(),
        "labels": [_literal(label) for label in table.labels],
        "axes": [str(name) for name in table.columns],
    }
    for name, make in SCENES.items():
        if title and (scene := make()).title == title:
            is_same = np.array_equal(scene.values, table.values) and scene.labels == table.labels
            return {"scene": name} | ({} if is_same else rows)
    return rows


def arguments(state: Any) -> Json:
    """The Playground's arguments for a state."""
    if not isinstance(state, dict):
        raise InputError("This is no saved Playground. Copy the whole link or text again.")
    for name, value in state.items():
        if name not in MEMBERS:
            raise InputError(f"A Playground has no {name!r:.40}. Use {', '.join(MEMBERS)}.")
        if not _has_type(value, MEMBERS[name]):
            raise InputError(f"{value!r:.40} is no value for the Playground's {name}.")
    settings = dict(state)
    scene, points, labels, axes = (settings.pop(name, None) for name in list(MEMBERS)[:4])
    if points is None:
        return settings | {"data": scene}
    _, table = two_columns(points, labels)
    if axes is not None and len(axes) != 2:
        raise InputError(f"{axes!r:.40} does not name two axes. Give one name for each.")
    table = replace(table, columns=axes or table.columns)
    if scene is not None:
        settings.setdefault("k", min(scene_named(scene).k, len(table) - 1))
        table = replace(scene_named(scene), **vars(table))
    return settings | {"data": table}


def _has_type(value: Any, types: Any) -> bool:
    if isinstance(types, list):
        return isinstance(value, list) and all(_has_type(item, types[0]) for item in value)
    return type(value) in types


def code(experiment: Experiment, view: View) -> str:
    rows = zip(experiment.table.labels, experiment.points.tolist(), strict=True)
    points = "".join(f"    {_literal(label)!r}: ({x!r}, {y!r}),\n" for label, (x, y) in rows)
    arguments = {
        "k": experiment.trace.k,
        "metric": experiment.metric,
        "scale": experiment.scale,
        "cutoff": experiment.cutoff and float(experiment.cutoff),
        "contamination": experiment.contamination and float(experiment.contamination),
        "selected": _literal(view.selected),
        "step": view.step,
    }
    given = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
    return f"import lofedu\n\npoints = {{\n{points}}}\nlofedu.Playground(points, {given})\n"


def _literal(label: Hashable) -> int | str | None:
    """A label that cannot be typed as it is, such as a date, becomes text."""
    return label if label is None or type(label) is int else str(label)
