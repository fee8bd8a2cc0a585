"""The Playground in a notebook: a Controller whose messages travel through Jupyter."""

from base64 import b64encode
from secrets import token_hex
from typing import Any

import numpy as np
from anywidget import AnyWidget
from IPython.display import publish_display_data
from traitlets import Any as AnyTrait
from traitlets import Bunch, Dict, Unicode

from lofedu.playground import assets
from lofedu.playground.controller import LOCK, Controller
from lofedu.playground.frames import Json
from lofedu.playground.still import HOW_TO_START

MOST_SAVED_POINTS = 500
PADDING = bytes(66_000)  # more than one packet within a machine; static/widget.js says why
# The style hides JupyterLab's "model not found" in the output before this one.
STILL = (
    "<style>.jp-OutputArea-child:has(+ * .lofedu-still) .jp-OutputArea-output.jupyter-widgets"
    ' {{ display: none }}</style><img class="lofedu-still {name}" '
    'alt="A still picture of the Playground" src="data:image/svg+xml;base64,{svg}">'
)


class Setting(AnyTrait):
    """A setting of the Controller that can be set, observed and linked on the widget."""

    name: str

    def get(self, obj: Any, cls: Any = None) -> Any:
        return obj.settings[self.name]

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{self.name: value})


class Playground(Controller, AnyWidget):
    __doc__ = Controller.__doc__

    points = Setting()
    k = Setting()
    metric = Setting()
    p = Setting()
    scale = Setting()
    cutoff = Setting()
    contamination = Setting()
    selected = Setting()
    step = Setting()
    reverse = Setting()
    show_map = Setting()
    target = Setting()

    _esm = assets.script()
    _css = assets.style()
    _parts = Dict().tag(sync=True)  # all of them; an answer brings only those that changed
    _still_class = Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return f"Playground({len(self.points):,} points, k={self.k}, selected={self.selected!r})"

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if hasattr(AnyWidget, "_repr_mimebundle_"):
            data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        else:  # anywidget 0.9 on ipywidgets 7
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            data, metadata = {"application/vnd.jupyter.widget-view+json": view}, {}
        return data | {"text/plain": repr(self), "image/svg+xml": self.to_svg()}, metadata

    def _ipython_display_(self, **kwargs: Any) -> None:
        """Two outputs, because Jupyter shows only an error for a widget whose kernel is gone.

        The second is the still picture, which the live widget hides.
        """
        live, metadata = self._repr_mimebundle_()
        picture = live.pop("image/svg+xml")
        html = STILL.format(name=self._still_class, svg=b64encode(picture.encode()).decode())
        still = {"text/html": html, "image/svg+xml": picture, "text/plain": HOW_TO_START}
        state = self.to_state() if len(self.points) <= MOST_SAVED_POINTS else None
        saved = {"lofedu": {"playground": state}}
        publish_display_data(live, metadata=metadata)  # type: ignore[no-untyped-call]
        publish_display_data(still, metadata=saved)  # type: ignore[no-untyped-call]

    def _connect(self) -> None:
        AnyWidget.__init__(self, _parts=self.parts, _still_class=f"lofedu-{token_hex(4)}")
        self.on_msg(self._receive)

    def _receive(self, _widget: object, request: Json, _buffers: object) -> None:
        with LOCK:
            answer = self.answer(request)
            filled = sum(len(answer.get("frame", {}).get(part, "")) for part in ("points", "lof"))
            self.send(answer, [PADDING[filled:]] if request.get("wants_padding") else None)

    def _announce(self, before: Json) -> None:
        if self._request is None:
            self._screen.take_news()
            self.send_state("_parts")
        for name, new in self.settings.items():
            if _differ(before[name], new):
                change = Bunch(name=name, old=before[name], new=new, owner=self, type="change")
                self.notify_change(change)


def _differ(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray) or isinstance(new, np.ndarray):
        return not np.array_equal(old, new)
    return old is not new and bool(old != new)
