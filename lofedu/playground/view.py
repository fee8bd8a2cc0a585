"""What a Playground looks at. Changing the View changes no score."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isfinite
from numbers import Integral
from typing import Any

from lofedu.data.errors import InputError
from lofedu.lesson.steps import TOPICS

DEFAULT_HEIGHT = 480
CONTROLS = (
    "scene", "caption", "k", "metric", "scale", "cutoff",
    "map", "edit", "code", "steps", "direction", "chart",
)  # fmt: skip


@dataclass(frozen=True)
class View:
    selected: Hashable | None
    step: str | None
    reverse: bool  # show RD(neighbor, A), the direction that LRD does not use
    show_map: bool
    target: Any  # None, (x, y, radius), or such discs by name

    def __post_init__(self) -> None:
        if self.step not in (*TOPICS, None):
            raise InputError(f"Unknown step {self.step!r}. Use {', '.join(TOPICS)} or None.")
        self.targets()

    def targets(self) -> dict[str, tuple[float, ...]]:
        if isinstance(self.target, Mapping):
            return {str(name): _checked_disc(disc) for name, disc in self.target.items()}
        return {} if self.target is None else {"target": _checked_disc(self.target)}


@dataclass(frozen=True)
class Layout:
    """What stays as it was opened."""

    controls: tuple[str, ...]
    height: int

    @classmethod
    def of(cls, controls: bool | str | Iterable[str], height: object) -> "Layout":
        if not isinstance(height, Integral) or not 200 <= int(height) <= 2000:
            raise InputError(f"height={height!r} does not fit. Give pixels from 200 to 2000.")
        return cls(_checked_controls(controls), int(height))


def _checked_disc(disc: Any) -> tuple[float, ...]:
    with suppress(TypeError, ValueError, OverflowError):
        x, y, radius = disc
        if all(map(isfinite, disc)) and radius > 0:
            return float(x), float(y), float(radius)
    raise InputError(f"The target {disc!r:.60} is no disc. Give (x, y, radius), as in (4, 2, 0.5).")


def _checked_controls(controls: bool | str | Iterable[str]) -> tuple[str, ...]:
    if isinstance(controls, bool):
        return CONTROLS if controls else ()
    is_list = isinstance(controls, Iterable) and not isinstance(controls, str)
    names: tuple[str, ...] = tuple(controls) if is_list else (str(controls),)
    if unknown := [name for name in names if name not in CONTROLS]:
        raise InputError(
            f"Unknown control {unknown[0]!r}. Use True, False or some of {', '.join(CONTROLS)}."
        )
    return names
