"""The Playground widget: it holds a Board and a View, and keeps the page in step with them."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from numbers import Integral
from threading import RLock
from typing import Any, NamedTuple

import numpy as np
from anywidget import AnyWidget
from traitlets import Bunch, Dict, Int, TraitType, Unicode

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.lof.traces import Trace
from lofedu.playground import bundle, frames, picture
from lofedu.playground.board import Board
from lofedu.playground.code import as_code
from lofedu.playground.frames import Json
from lofedu.playground.view import View, checked_controls

MOST_UNDOS = 200
VIEW_SETTINGS = {field.name for field in fields(View)}
LOCK = RLock()  # JupyterLab delivers the page's requests on a thread beside the running cell


class Setting(TraitType[Any, Any]):
    """An attribute of the Board or the View that can be set, observed and linked on the widget."""

    name: str

    def get(self, obj: Any, cls: Any = None) -> Any:
        return getattr(obj._view if self.name in VIEW_SETTINGS else obj._board, self.name)

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{self.name: value})


class Past(NamedTuple):
    """What undo returns to, and the gesture that left it. One gesture is one step of undo."""

    board: Board
    selected: Hashable | None
    start: tuple[Board, View]
    gesture: str | None


class Playground(AnyWidget):
    """Drag points, change k, and watch every value of the calculation move.

    data:     a scene of `lofedu.datasets` or its name, or anything that `lofedu.trace` takes.
    k:        by default the scene's own, or else 5. So too `metric`, `scale` and `selected`.
    labels:   as in `lofedu.trace`.
    columns:  the two columns to use; by default the first two.
    cutoff, contamination: flag the scores above a cutoff (1.5), or a top share of them.
    step:     "neighbors", "k_distance", "rd", "lrd", "ratios", "lof", or None for scores only.
    reverse:  show RD(neighbor, point), the direction that LRD does not use.
    show_map: color the background by the score that a new point would get.
    controls: True, False, or some of "scene", "k", "metric", "scale", "cutoff", "map", "edit",
              "code", "steps", "direction" and "chart". Points can always be dragged.
    height:   of the plot, in pixels.
    """

    points = Setting()
    k = Setting()
    metric = Setting()
    scale = Setting()
    cutoff = Setting()
    contamination = Setting()
    selected = Setting()
    step = Setting()
    reverse = Setting()
    show_map = Setting()

    _esm = bundle.script()
    _css = bundle.style()
    _setup = Dict().tag(sync=True)
    _names = Dict().tag(sync=True)
    _frame = Dict().tag(sync=True)
    _framing = Dict().tag(sync=True)  # the box to show; the page may zoom away from it
    _chart = Dict().tag(sync=True)  # the page asks for the chart and the map when they are stale
    _map = Dict().tag(sync=True)
    _code = Unicode().tag(sync=True)
    _notice = Unicode().tag(sync=True)
    _undos = Int().tag(sync=True)
    _answered = Unicode().tag(sync=True)  # the id of the page's latest request

    def __init__(
        self,
        data: Any = None,
        k: int | None = None,
        labels: Any = None,
        *,
        columns: Sequence[Hashable] | None = None,
        metric: str | None = None,
        scale: str | None = "scene",
        cutoff: float | None = None,
        contamination: float | None = None,
        selected: Hashable | None = None,
        step: str | None = "neighbors",
        reverse: bool = False,
        show_map: bool = False,
        controls: bool | Iterable[str] = True,
        height: int = 480,
    ) -> None:
        given = {"k": k, "metric": metric, "cutoff": cutoff, "contamination": contamination}
        settings = {name: value for name, value in given.items() if value is not None}
        board = Board.of("two_densities" if data is None else data, labels, columns)
        board = board.changed(**settings, scale=board.scale if scale == "scene" else scale)
        view = View(board.focus if selected is None else selected, step, reverse, show_map)
        self._board, self._view = self._start = board, view
        self._history: deque[Past] = deque(maxlen=MOST_UNDOS)
        self._gesture: str | None = None  # the drag or slide that is being answered
        super().__init__(
            _setup=frames.setup(checked_controls(controls), _checked_height(height)),
            _names=frames.names(board),
            _frame=frames.frame(board, view),
            _framing={"box": board.extent(view.selected), "count": 0},
            _chart={"is_stale": True},
            _map={"is_stale": True},
        )
        self.on_msg(self._answer)

    @property
    def trace(self) -> Trace:
        """The calculation for the points as they lie now."""
        return self._board.trace

    @property
    def labels(self) -> list[Hashable]:
        return list(self._board.table.labels)

    @property
    def flagged(self) -> list[Hashable]:
        """The labels above the cutoff, highest score first."""
        ranked = np.argsort(-self.trace.lof, kind="stable")
        return [self.trace.labels[row] for row in ranked if self._board.verdict.is_flagged[row]]

    def update(self, **settings: Any) -> None:
        """Change several settings at once, as in `update(k=3, step="rd")`."""
        if unknown := sorted(settings.keys() - _SETTINGS):
            raise InputError(f"No setting is named {unknown[0]!r}. Use {', '.join(_SETTINGS)}.")
        looks = {name: settings.pop(name) for name in VIEW_SETTINGS & settings.keys()}
        with self._changing():
            board = self._board.changed(**settings) if settings else self._board
            view = self._view
            if "points" in settings and view.selected not in (*board.table.labels, None):
                view = replace(view, selected=board.focus)
            self._edit(board, replace(view, **looks))
            if "points" in settings and not _suits(self._framing["box"], board.points):
                self._reframe()

    def load(self, data: Any, labels: Any = None, columns: Sequence[Any] | None = None) -> None:
        """Show another scene or table. `reset` then returns to it."""
        with self._changing():
            board = Board.of(data, labels, columns)
            self._edit(board, replace(self._view, selected=board.focus, reverse=False))
            self._start = self._board, self._view

    def undo(self) -> None:
        """Take back the last change to the points or to how they are scored."""
        with self._changing():
            if self._history:
                past = self._history.pop()
                self._start = past.start
                self._show(past.board, replace(self._view, selected=past.selected))

    def reset(self) -> None:
        """Return to the points and settings as they were loaded."""
        with self._changing():
            board, view = self._start
            self._edit(board, replace(self._view, selected=view.selected))
            self._reframe()

    def to_code(self) -> str:
        """Python code that opens a Playground with these points and settings."""
        return as_code(self._board, self._view)

    def to_svg(self) -> str:
        """A still picture of the present state."""
        return picture.still(self._board, self._view)

    def __repr__(self) -> str:
        return f"Playground({len(self.points):,} points, k={self.k}, selected={self.selected!r})"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/plain": repr(self), "image/svg+xml": self.to_svg()}, metadata

    def _answer(self, _widget: object, request: Json, _buffers: object) -> None:
        """Every request is answered, even one that fails: the page waits for that."""
        with self._changing():
            self._gesture = request.get("gesture")
            try:
                self._carry_out(request)
            except InputError as error:
                self._notice = str(error)
            except Exception as error:
                self._notice = f"Python raised {type(error).__name__}: {error}"
            finally:
                self._gesture, self._answered = None, request["id"]

    def _carry_out(self, request: Json) -> None:
        board, view, labels = self._board, self._view, self._board.table.labels
        match request:
            case {"action": "move", "row": row, "to": to}:
                self._edit(board.moved(row, to), replace(view, selected=labels[row]))
            case {"action": "add", "at": at}:
                board = board.added(at)
                self._edit(board, replace(view, selected=board.table.labels[-1]))
            case {"action": "delete"} if view.selected is not None:
                point = board.trace.point(view.selected)
                nearest = labels[point.pairs.row[0]]
                self._edit(board.deleted(point.row), replace(view, selected=nearest))
            case {"action": "select", "row": row}:
                self.selected = None if row is None else labels[row]
            case {"action": "set", "settings": settings}:
                self.update(**settings)
            case {"action": "load", "scene": scene}:
                self.load(scene)
            case {"action": "undo"}:
                self.undo()
            case {"action": "reset"}:
                self.reset()
            case {"action": "code"}:
                self._code = self.to_code()
            case {"action": "chart"} if view.selected is not None:
                self._chart = {}  # no longer stale, even if this fails
                self._chart = frames.k_chart(board, view)
            case {"action": "map", "box": box, "aspect": aspect}:
                self._map = {}
                self._map = frames.score_map(board, box, aspect)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """One change at a time, sent to the page as one message."""
        with LOCK, self.hold_sync():
            yield

    def _edit(self, board: Board, view: View) -> None:
        """Show a change that can be undone."""
        frame = frames.frame(board, view)  # a bad setting raises here, and nothing has changed
        goes_on = self._gesture and self._history and self._history[-1].gesture == self._gesture
        if board is not self._board and not goes_on:
            bare = replace(self._board)  # without its trace, which is large
            self._history.append(Past(bare, self._view.selected, self._start, self._gesture))
        self._show(board, view, frame)

    def _show(self, board: Board, view: View, frame: Json | None = None) -> None:
        old, before = self._board, {name: getattr(self, name) for name in _SETTINGS}
        self._frame = frame or frames.frame(board, view)
        self._board, self._view, self._undos = board, view, len(self._history)
        self._notice = _lowered_k(old, board)
        if board.table.labels is not old.table.labels or board.table.columns != old.table.columns:
            self._names = frames.names(board)
        if board.source is not old.source or board.scale != old.scale:
            self._reframe()
        changed = [name for name in _SETTINGS if _differ(before[name], getattr(self, name))]
        has_new_range = frames.top_k(board) != frames.top_k(old)
        if has_new_range or {"points", "metric", "scale", "selected"}.intersection(changed):
            self._chart = self._chart | {"is_stale": True}
        if {"points", "metric", "scale", "k"}.intersection(changed):
            self._map = self._map | {"is_stale": True}
        for name in changed:
            new = getattr(self, name)
            self.notify_change(
                Bunch(name=name, old=before[name], new=new, owner=self, type="change")
            )

    def _reframe(self) -> None:
        self._framing = {
            "box": self._board.extent(self._view.selected),
            "count": self._framing["count"] + 1,
        }


_SETTINGS = [name for name, trait in vars(Playground).items() if isinstance(trait, Setting)]


def _differ(old: Any, new: Any) -> bool:
    return not np.array_equal(old, new) if isinstance(old, np.ndarray) else bool(old != new)


def _lowered_k(old: Board, new: Board) -> str:
    if new.source is old.source and len(new.table) <= old.k:
        return f"k is lowered from {old.k} to {new.k}: no point has more others to compare with."
    return ""


def _suits(box: list[list[float]], points: Floats) -> bool:
    """Whether the points lie in the box and are not lost in it."""
    (low, high), first, last = np.array(box), points.min(axis=0), points.max(axis=0)
    return bool(
        (low <= first).all() and (last <= high).all() and any(4 * (last - first) > high - low)
    )


def _checked_height(height: object) -> int:
    if not isinstance(height, Integral) or not 200 <= int(height) <= 2000:
        raise InputError(f"height={height!r} does not fit. Give pixels from 200 to 2000.")
    return int(height)
