"""The Playground in a notebook: a Controller whose messages travel through Jupyter."""

from typing import Any

import numpy as np
from anywidget import AnyWidget
from traitlets import Any as AnyTrait
from traitlets import Bunch, Dict

from lofedu.playground import assets
from lofedu.playground.controller import LOCK, SETTINGS, Controller
from lofedu.playground.frames import Json


class Setting(AnyTrait):
    """A setting of the Controller that can be set, observed and linked on the widget."""

    name: str

    def get(self, obj: Any, cls: Any = None) -> Any:
        return obj.setting(self.name)

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{self.name: value})


class Playground(Controller, AnyWidget):
    __doc__ = Controller.__doc__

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

    _esm = assets.script()
    _css = assets.style()
    _parts = Dict().tag(sync=True)  # all of them; an answer brings only those that changed

    def __repr__(self) -> str:
        return f"Playground({len(self.points):,} points, k={self.k}, selected={self.selected!r})"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return data | {"text/plain": repr(self), "image/svg+xml": self.to_svg()}, metadata

    def _connect(self) -> None:
        AnyWidget.__init__(self, _parts=self.parts)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, request: Json, _buffers: object) -> None:
        with LOCK:
            self.send(self.answer(request))

    def _announce(self, before: Json) -> None:
        if self._request is None:
            self._take_news()
            self.send_state("_parts")
        after = {name: self.setting(name) for name in SETTINGS}
        for name, new in after.items():
            if _differ(before[name], new):
                change = Bunch(name=name, old=before[name], new=new, owner=self, type="change")
                self.notify_change(change)


def _differ(old: Any, new: Any) -> bool:
    return not np.array_equal(old, new) if isinstance(old, np.ndarray) else bool(old != new)
