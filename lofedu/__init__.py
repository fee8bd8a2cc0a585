"""The Local Outlier Factor, with every step shown. Start with `lofedu.trace`."""

from importlib import import_module
from typing import TYPE_CHECKING

from lofedu.analysis.sweeps import Sweep, sweep
from lofedu.data.errors import InputError
from lofedu.lof.points import Neighbor, Point
from lofedu.lof.traces import Trace, trace

if TYPE_CHECKING:
    from lofedu import datasets, extensions, plot
    from lofedu.analysis.audits import audit, audit_model
    from lofedu.analysis.checking import check
    from lofedu.analysis.comparison import compare
    from lofedu.fronts.estimator import LocalOutlierFactor
    from lofedu.fronts.playground import Playground

__version__ = "0.1.0"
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
    "plot",
    "sweep",
    "trace",
]

# These load on first use, so that `import lofedu` needs only NumPy.
_LAZY_MODULES = ("datasets", "extensions", "plot")
_LAZY_NAMES = {
    "LocalOutlierFactor": "lofedu.fronts.estimator",
    "Playground": "lofedu.fronts.playground",
    "audit": "lofedu.analysis.audits",
    "audit_model": "lofedu.analysis.audits",
    "check": "lofedu.analysis.checking",
    "compare": "lofedu.analysis.comparison",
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
