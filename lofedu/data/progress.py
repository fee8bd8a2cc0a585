"""A progress bar that appears only when work takes long and someone is watching."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

SECONDS_BEFORE_PROGRESS = 2
LAYOUT = "{desc} {percentage:3.0f}% |{bar:30}| {remaining} left"


def with_progress(items: Iterable[Item], total: int, title: str) -> Iterator[Item]:
    """Quick work never loads tqdm."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    rest, start = iter(items), monotonic()
    for done, item in enumerate(rest, 1):
        yield item
        if is_watched and done < total and monotonic() - start >= SECONDS_BEFORE_PROGRESS:
            with suppress(ImportError):
                from tqdm import tqdm

                rest = iter(tqdm(rest, title, total, leave=False, initial=done, bar_format=LAYOUT))
            yield from rest
            return
