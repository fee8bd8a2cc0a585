"""The Playground's logic: requests from the page come in, and the parts to draw go out.

Both are plain JSON. The notebook's widget and the web site only carry these messages.
"""

from collections import deque
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import fields, replace
from threading import RLock
from typing import Any, NamedTuple, Self

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.lof.traces import Trace
from lofedu.playground import frames, reopening
from lofedu.playground.experiment import Experiment, Source
from lofedu.playground.frames import Json
from lofedu.playground.screen import Screen
from lofedu.playground.still import still_picture
from lofedu.playground.view import DEFAULT_HEIGHT, Layout, View

FIRST_SCENE = "two_densities"
MOST_UNDOS = 200
VIEW_SETTINGS = tuple(field.name for field in fields(View))
SETTINGS = ("points", "k", "metric", "p", "scale", "cutoff", "contamination", *VIEW_SETTINGS)
LOCK = RLock()  # JupyterLab delivers the page's requests on a thread beside the running cell


class Past(NamedTuple):
    """What undo returns to, and the gesture that left it. One gesture is one step of undo."""

    experiment: Experiment
    view: View
    start: tuple[Experiment, View]
    gesture: str | None


class Controller:
    """Drag points, change k, and watch every value of the calculation move.

    data:     a scene of `lofedu.datasets` or its name, or anything that `lofedu.trace` takes.
    k:        by default the scene's own, or else 5. So too `metric`, `scale` and `selected`.
    labels:   as in `lofedu.trace`.
    columns:  the two columns to use, by name or position; by default the first two of numbers.
    axes:     two names for them, such as ("length", "weight").
    metric:   "euclidean", "manhattan", "chebyshev", "minkowski" (with `p`) or "haversine".
    cutoff, contamination: flag the scores above a cutoff (1.5), or a top share of them.
    step:     "neighbors", "k_distance", "rd", "lrd", "ratios", "lof", or None for scores only.
    reverse:  show RD(neighbor, point), the direction that LRD does not use.
    show_map: color the background by the score that a new point would get.
    target:   a disc (x, y, radius) to drag a point into, or a dict of such discs by name.
    controls: True, False, or some of "scene", "caption", "k", "metric", "scale", "cutoff", "map",
              "edit", "code", "steps", "direction" and "chart". Points can always be dragged.
    height:   of the plot, in pixels.
    """

    def __init__(
        self,
        data: Any = None,
        k: int | None = None,
        labels: Any = None,
        *,
        columns: Sequence[Hashable] | None = None,
        axes: Sequence[str] | None = None,
        metric: str | None = None,
        p: float | None = None,
        scale: str | None = "scene",
        cutoff: float | None = None,
        contamination: float | None = None,
        selected: Hashable | None = None,
        step: str | None = "neighbors",
        reverse: bool = False,
        show_map: bool = False,
        target: Any = None,
        controls: bool | Iterable[str] = True,
        height: int = DEFAULT_HEIGHT,
    ) -> None:
        given = {"k": k, "metric": metric, "p": p, "cutoff": cutoff, "contamination": contamination}
        settings: Json = {name: value for name, value in given.items() if value is not None}
        if scale != "scene":
            settings["scale"] = scale
        source = Source.of(FIRST_SCENE if data is None else data, labels, columns, axes)
        experiment = Experiment.of(source).changed(**settings)
        selected = experiment.focus if selected is None else selected
        view = View(selected, step, reverse, show_map, target)
        self._layout = Layout.of(controls, height)
        self._screen = Screen(experiment, view, self._layout)
        self._start = experiment, view  # what Reset returns to
        self._history: deque[Past] = deque(maxlen=MOST_UNDOS)
        self._own: Past | None = None  # the user's own data, while a scene is on show
        self._request: Json | None = None  # the one that is being answered
        self._connect()

    @classmethod
    def from_state(cls, state: Any) -> Self:
        """The reverse of `to_state`. The state may come from a link, so all of it is checked."""
        settings = reopening.checked(state)
        scene, points = settings.pop("scene", None), settings.pop("points", None)
        made = cls(scene if points is None else points, **settings)
        if scene is not None and points is not None:  # a scene whose points were moved
            made._screen.show(replace(made._experiment, source=Source.of(scene)), made._view)
            made._start = made._experiment, made._view
            made._finish(made._now())
        if state.get("selected", "") is None:
            made.update(selected=None)
        return made

    @property
    def parts(self) -> Json:
        """All that the page holds: the first message for a new page."""
        return self._screen.parts

    @property
    def trace(self) -> Trace:
        """The calculation for the points as they lie now."""
        return self._experiment.trace

    @property
    def labels(self) -> list[Hashable]:
        return list(self._experiment.table.labels)

    @property
    def flagged(self) -> list[Hashable]:
        """The labels above the cutoff, highest score first."""
        ranked = np.argsort(-self.trace.lof, kind="stable")
        is_flagged = self._experiment.verdict.is_flagged
        return [self.trace.labels[row] for row in ranked if is_flagged[row]]

    @property
    def settings(self) -> Json:
        """What `update` can change, as it is now."""
        return _settings(self._experiment, self._view)

    def update(self, **settings: Any) -> None:
        """Change several settings at once, as in `update(k=3, step="rd")`."""
        if unknown := sorted(settings.keys() - SETTINGS):
            raise InputError(f"No setting is named {unknown[0]!r}. Use {', '.join(SETTINGS)}.")
        looks = {name: settings.pop(name) for name in VIEW_SETTINGS if name in settings}
        with LOCK:
            experiment = self._experiment.changed(**settings) if settings else self._experiment
            view, has_new_points = self._view, "points" in settings
            if has_new_points and view.selected not in (*experiment.table.labels, None):
                view = replace(view, selected=experiment.focus)
            view = replace(view, **looks)
            is_lost = has_new_points and not _suits(self.parts["framing"]["box"], experiment.places)
            notice = "" if "k" in settings else _lowered_k(self._experiment, experiment)
            self._edit(experiment, view, reframe=is_lost, notice=notice)

    def load(self, data: Any, labels: Any = None, columns: Sequence[Any] | None = None) -> None:
        """Show another scene or table. `reset` then returns to it."""
        with LOCK:
            experiment = Experiment.of(Source.of(data, labels, columns))
            view = replace(self._view, selected=experiment.focus, reverse=False, target=None)
            self._edit(experiment, view)
            self._start = experiment, view

    def undo(self) -> None:
        """Take back the last change to the points or to how they are scored."""
        with LOCK:
            if self._history:
                past, now = self._history.pop(), self._now()
                self._screen.show(past.experiment, self._looking_at(past.view))
                self._start = past.start
                self._finish(now)

    def reset(self) -> None:
        """Return to the points and settings as they were loaded."""
        with LOCK:
            experiment, view = self._start
            self._edit(experiment, replace(self._view, selected=view.selected), reframe=True)

    def to_state(self) -> Json:
        """The points and all settings as plain JSON, such as a link can hold."""
        return reopening.state(self._experiment, self._view, self._layout)

    def to_code(self) -> str:
        """Python code that opens a Playground that looks like this one."""
        return reopening.code(self.to_state())

    def to_svg(self) -> str:
        """A still picture of the present state."""
        return still_picture(self._experiment, self._view)

    def answer(self, request: Json) -> Json:
        """The parts that a request changes. One that fails is answered too: the page waits."""
        with LOCK:
            self._request = request
            try:
                self._carry_out(request)
            except InputError as error:
                self._screen.put(notice=str(error))
            except Exception as error:
                self._screen.put(notice=f"Python raised {type(error).__name__}: {error}")
            finally:
                self._request = None
            return self._screen.take_news() | {"answered": request.get("id")}

    def _carry_out(self, request: Json) -> None:
        experiment, view, labels = self._experiment, self._view, self._experiment.table.labels
        match request:
            case {"action": "move", "row": row, "to": to}:
                self._edit(experiment.moved(row, to), replace(view, selected=labels[row]))
            case {"action": "add", "at": at}:
                spacing = request.get("spacing")  # the page leaves the exact place to us
                experiment = experiment.added(experiment.free_place(at, spacing) if spacing else at)
                self._edit(experiment, replace(view, selected=experiment.table.labels[-1]))
            case {"action": "delete"} if view.selected is not None:
                point = experiment.trace.point(view.selected)
                fewer, nearest = experiment.deleted(point.row), labels[point.pairs.row[0]]
                notice = _lowered_k(experiment, fewer)
                self._edit(fewer, replace(view, selected=nearest), notice=notice)
            case {"action": "select", "row": row}:
                self.update(selected=None if row is None else labels[row])
            case {"action": "set", "settings": settings}:
                self.update(**settings)
            case {"action": "load", "scene": scene} if scene:
                self.load(scene)
            case {"action": "load"} if own := self._own:
                self._edit(own.experiment, self._looking_at(own.view))
                self._start = own.start
            case {"action": "undo"}:
                self.undo()
            case {"action": "reset"}:
                self.reset()
            case {"action": "code"}:
                self._screen.renew("code", self.to_code)
            case {"action": "chart"} if view.selected is not None:
                self._screen.renew("chart", lambda: frames.k_chart(experiment, view))
            case {"action": "map", "box": box, "aspect": aspect}:
                self._screen.renew("map", lambda: frames.score_map(experiment, box, aspect))

    @property
    def _experiment(self) -> Experiment:
        return self._screen.experiment

    @property
    def _view(self) -> View:
        return self._screen.view

    def _edit(self, new: Experiment, view: View, reframe: bool = False, notice: str = "") -> None:
        """Show a change that can be undone."""
        gesture = (self._request or {}).get("gesture")
        goes_on = gesture and self._history and self._history[-1].gesture == gesture
        is_new, before = new is not self._experiment, self._now(gesture)
        self._screen.show(new, view, reframe=reframe)
        if is_new and not goes_on:
            self._history.append(before)
        self._finish(before, notice)

    def _finish(self, before: Past, notice: str = "") -> None:
        left, shown = before.experiment.source, self._experiment.source
        if left is not shown and left.scene_name is None:
            self._own = before
        has_own_data = self._own is not None or shown.scene_name is None
        self._screen.put(undos=len(self._history), notice=notice, has_own_data=has_own_data)
        self._announce(_settings(before.experiment, before.view))

    def _now(self, gesture: str | None = None) -> Past:
        bare = replace(self._experiment)  # without its trace, which is large
        return Past(bare, self._view, self._start, gesture)

    def _looking_at(self, past: View) -> View:
        """The point and the target belong to the data. The step and the map stay as they are."""
        return replace(self._view, selected=past.selected, target=past.target)

    def _connect(self) -> None:
        """The widget opens its line to the page here."""

    def _announce(self, before: Json) -> None:
        """The widget tells the page and its observers here that the settings have changed."""


def _settings(experiment: Experiment, view: View) -> Json:
    return {name: getattr(view if name in VIEW_SETTINGS else experiment, name) for name in SETTINGS}


def _lowered_k(old: Experiment, new: Experiment) -> str:
    if new.k < old.k:
        return f"k is lowered from {old.k} to {new.k}: no point has more others to compare with."
    return ""


def _suits(box: list[list[float]], points: Floats) -> bool:
    """Whether the points lie in the box and are not lost in it."""
    (low, high), first, last = np.array(box), points.min(axis=0), points.max(axis=0)
    return bool(
        (low <= first).all() and (last <= high).all() and any(4 * (last - first) > high - low)
    )
