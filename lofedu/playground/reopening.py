"""What opens a Playground again: its state as plain data, and as Python code."""

import reprlib
import sys
from collections.abc import Hashable
from types import NoneType
from typing import Any

from lofedu.data.errors import InputError
from lofedu.playground.experiment import Experiment
from lofedu.playground.frames import Json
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
    "p": NUMBER,
    "scale": (str, NoneType),
    "cutoff": NUMBER,
    "contamination": NUMBER,
    "selected": (*LABEL, NoneType),
    "step": (str, NoneType),
    "reverse": (bool,),
    "show_map": (bool,),
    "target": (list, dict),
    "controls": (list, bool),
    "height": (int,),
}


def state(experiment: Experiment, view: View, layout: Layout) -> Json:
    table, scene = experiment.table, experiment.source.scene_name
    is_rule_a_share = experiment.contamination is not None
    selected = None if view.selected is None else experiment.trace.point(view.selected).label
    rows = {
        "points": table.values.tolist(),
        "labels": [_literal(label) for label in table.labels],
        "axes": list(table.columns),
    }
    if_not_default = {
        "p": experiment.p,
        "reverse": bool(view.reverse),
        "show_map": bool(view.show_map),
        "target": {name: list(disc) for name, disc in view.targets().items()},
        "height": layout.height != DEFAULT_HEIGHT and layout.height,
    }
    return {
        **({"scene": scene} if scene else {}),
        **({} if scene and experiment.is_as_loaded else rows),
        "k": experiment.trace.k,
        "metric": experiment.metric,
        "scale": experiment.scale,
        "contamination" if is_rule_a_share else "cutoff": float(
            experiment.contamination or experiment.verdict.cutoff
        ),
        "selected": _literal(selected),
        "step": view.step,
        **{name: value for name, value in if_not_default.items() if value},
        **({} if layout.controls == CONTROLS else {"controls": list(layout.controls)}),
    }


def checked(state: Any) -> Json:
    """A copy of a state, if each of its members has the right type."""
    if not isinstance(state, dict):
        raise InputError("This is no saved Playground. Copy the whole link or text again.")
    for name, value in state.items():
        if name not in MEMBERS:
            raise InputError(f"A Playground has no {name!r:.40}. Use {', '.join(MEMBERS)}.")
        if not _has_type(value, MEMBERS[name]):
            raise InputError(f"{reprlib.repr(value)} is no value for the Playground's {name}.")
    return dict(state)


def code(state: Json) -> str:
    settings = dict(state)
    data, lines = repr(settings.pop("scene", None)), ["import lofedu", ""]
    if "points" in settings:
        rows = zip(settings.pop("labels"), settings.pop("points"), strict=True)
        lines += ["points = {", *(f"    {label!r}: {tuple(row)}," for label, row in rows), "}"]
        data = "points"
    arguments = [f"    {name}={value!r}," for name, value in settings.items()]
    lines += ["w = lofedu.Playground(", f"    {data},", *arguments, ")"]
    if settings["selected"] is None:
        lines.append("w.selected = None")
    return "\n".join([*lines, "w", ""])


def _has_type(value: Any, types: Any) -> bool:
    if isinstance(types, list):
        return isinstance(value, list) and all(_has_type(item, types[0]) for item in value)
    return type(value) in types and not (type(value) is int and abs(value) > sys.float_info.max)


def _literal(label: Hashable) -> int | str | None:
    """A label that cannot be typed as it is, such as a date, becomes text."""
    return label if label is None or type(label) is int else str(label)
