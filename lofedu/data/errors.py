"""The error for bad input, and help in wording it."""

from collections.abc import Sequence


class InputError(ValueError):
    """Input that LOF cannot use. The message names the cause and the fix."""


def some_of(names: Sequence[object], most: int = 8) -> str:
    """The first few names, for a message: 'A', 'B', ... (120 in all)."""
    shown = ", ".join(map(repr, names[:most]))
    return shown if len(names) <= most else f"{shown}, ... ({len(names):,} in all)"
