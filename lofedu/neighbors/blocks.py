"""Run blocks of work on all cores, with a progress bar when they take long."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

Block = TypeVar("Block")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
SECONDS_BEFORE_PROGRESS = 2
BLOCKS_FOR_PROGRESS = 20


@contextmanager
def run_blocks(
    work: Callable[[Block], Result], blocks: Sequence[Block], title: str, *, in_threads: bool
) -> Iterator[Iterable[Result]]:
    """Gives the results in order, as they come. An error or Ctrl-C waits only for the blocks under way."""
    if not in_threads or CORES == 1 or len(blocks) == 1:
        yield _with_progress(map(work, blocks), len(blocks), title)
        return
    from concurrent.futures import ThreadPoolExecutor

    with one_blas_thread():
        pool = ThreadPoolExecutor(CORES)
        try:
            yield _with_progress(pool.map(work, blocks), len(blocks), title)
        finally:
            pool.shutdown(cancel_futures=True)


def one_blas_thread() -> Any:
    """A context. Idle BLAS threads keep spinning, which would take the cores from the blocks."""
    return _blas().limit(limits=1)


def _with_progress(results: Iterable[Result], total: int, title: str) -> Iterable[Result]:
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if total < BLOCKS_FOR_PROGRESS or not is_watched:
        return results
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar:30}| {remaining} left"
    return tqdm(
        results, title, total, leave=False, delay=SECONDS_BEFORE_PROGRESS, bar_format=layout
    )


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
