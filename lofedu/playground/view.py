"""What a Playground looks at. Changing the View changes no score."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from lofedu.data.errors import InputError
from lofedu.playground.steps import STEPS

CONTROLS = (
    "scene", "k", "metric", "scale", "cutoff", "map", "edit", "code", "steps", "direction", "chart",
)  # fmt: skip


@dataclass(frozen=True)
class View:
    selected: Hashable | None
    step: str | None
    reverse: bool  # show RD(neighbor, A), the direction that LRD does not use
    show_map: bool

    def __post_init__(self) -> None:
        if self.step not in (*STEPS, None):
            raise InputError(f"Unknown step {self.step!r}. Use {', '.join(STEPS)} or None.")


def checked_controls(controls: bool | str | Iterable[str]) -> list[str]:
    if isinstance(controls, bool):
        return list(CONTROLS) if controls else []
    is_list = isinstance(controls, Iterable) and not isinstance(controls, str)
    names: list[str] = list(controls) if is_list else [str(controls)]
    if unknown := [name for name in names if name not in CONTROLS]:
        raise InputError(
            f"Unknown control {unknown[0]!r}. Use True, False or some of {', '.join(CONTROLS)}."
        )
    return names
