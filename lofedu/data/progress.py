"""A progress bar that appears only when work takes long and someone is watching."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 2


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterable[Item]:
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if total < 3 or not is_watched:
        return items
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar:30}| {remaining} left"
    return tqdm(items, title, total, leave=False, delay=SECONDS_BEFORE_PROGRESS, bar_format=layout)
