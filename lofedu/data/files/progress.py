"""A progress bar that appears only when work takes long and someone is watching."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 2


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterable[Item]:
    if total < 2 or sys.stderr is None or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar:30}|"
    return tqdm(items, title, total, leave=False, delay=SECONDS_BEFORE_PROGRESS, bar_format=layout)
