"""The Local Outlier Factor, with every step shown. Start with `lofedu.trace`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lofedu.data.errors import InputError
from lofedu.lof.points import Neighbor, Point
from lofedu.lof.traces import Trace, trace
from lofedu.scores.sweeps import Sweep, sweep

if TYPE_CHECKING:
    from lofedu import datasets, extensions, plot
    from lofedu.audits import audit, audit_model
    from lofedu.comparison import compare
    from lofedu.estimator import LocalOutlierFactor, load_model
    from lofedu.lesson.checking import check
    from lofedu.playground.widget import Playground

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "LocalOutlierFactor",
    "Neighbor",
    "Playground",
    "Point",
    "Sweep",
    "Trace",
    "audit",
    "audit_model",
    "check",
    "compare",
    "datasets",
    "extensions",
    "load_model",
    "plot",
    "sweep",
    "trace",
]

# These load on first use, so that `import lofedu` needs only NumPy.
_LAZY_MODULES = ("datasets", "extensions", "plot")
_LAZY_NAMES = {
    "LocalOutlierFactor": "lofedu.estimator",
    "Playground": "lofedu.playground.widget",
    "audit": "lofedu.audits",
    "audit_model": "lofedu.audits",
    "check": "lofedu.lesson.checking",
    "compare": "lofedu.comparison",
    "load_model": "lofedu.estimator",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _LAZY_MODULES:
            return import_module(f"lofedu.{name}")
        if name in _LAZY_NAMES:
            return getattr(import_module(_LAZY_NAMES[name]), name)
        raise AttributeError(f"module 'lofedu' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
