"""The parts that the page holds, and which of them a change replaces."""

from collections.abc import Callable

from lofedu.playground import frames
from lofedu.playground.experiment import Experiment
from lofedu.playground.frames import Json
from lofedu.playground.view import Layout, View


class Screen:
    def __init__(self, experiment: Experiment, view: View, layout: Layout) -> None:
        self.experiment, self.view = experiment, view
        self.parts: Json = {
            "setup": frames.setup(layout),
            "names": frames.names(experiment),
            "frame": frames.frame(experiment, view),
            "framing": {"box": frames.extent(experiment, view), "count": 0},
            "chart": None,
            "code": None,
            "map": None,
            "stale": ["chart", "code", "map"],  # the page asks for these when it needs them
            "notice": "",
            "undos": 0,
            "has_own_data": experiment.source.scene_name is None,
        }
        self._news: Json = {}  # the parts that the page has not been sent yet

    def show(self, new: Experiment, view: View, *, reframe: bool = False) -> None:
        self.put(frame=frames.frame(new, view))  # a bad setting raises here, before any change
        old, old_view, self.experiment, self.view = self.experiment, self.view, new, view
        self.put(stale=sorted({*self.parts["stale"], *_outdated(old, old_view, new, view)}))
        if _naming(new) != _naming(old):
            self.put(names=frames.names(new))
        count = self.parts["framing"]["count"]  # with the same count, the page only widens its view
        if reframe or _axes(new) != _axes(old):
            self.put(framing={"box": frames.extent(new, view), "count": count + 1})
        elif _shapes(view) != _shapes(old_view):
            self.put(framing={"box": frames.extent(new, view), "count": count})

    def renew(self, part: str, make: Callable[[], object]) -> None:
        """It counts as renewed even if making it fails, or the page would ask again and again."""
        self.put(**{part: None}, stale=[name for name in self.parts["stale"] if name != part])
        self.put(**{part: make()})

    def put(self, **parts: object) -> None:
        self.parts.update(parts)
        self._news.update(parts)

    def take_news(self) -> Json:
        news, self._news = self._news, {}
        return news


def _outdated(old: Experiment, old_view: View, new: Experiment, view: View) -> list[str]:
    if _distances(new) != _distances(old):
        return ["chart", "code", "map"]
    has_new_curve = view.selected != old_view.selected or frames.top_k(new) != frames.top_k(old)
    return ["code", *["chart"] * has_new_curve, *["map"] * (new.k != old.k)]


# Each of these lists what one thing on the page depends on.


def _distances(experiment: Experiment) -> tuple[object, ...]:
    return experiment.table, experiment.trace.metric, experiment.scale


def _naming(experiment: Experiment) -> tuple[object, ...]:
    return (
        experiment.source,
        experiment.table.labels,
        experiment.table.columns,
        experiment.trace.metric,
    )


def _axes(experiment: Experiment) -> tuple[object, ...]:
    return experiment.source, experiment.projection.axes, experiment.scale


def _shapes(view: View) -> tuple[object, ...]:
    return view.step, view.reverse, view.targets()
