"""What the extensions require of their input."""

from lofedu.data.errors import InputError
from lofedu.lof.traces import Trace


def require_trace(trace: object) -> None:
    if not isinstance(trace, Trace):
        raise InputError(
            f"This extension reads a Trace, but got {type(trace).__name__}. "
            "Give it lofedu.trace(data, k)."
        )
