"""Run blocks of work on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from lofedu.data.progress import with_progress

Block = TypeVar("Block")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def run_blocks(
    work: Callable[[Block], Result], blocks: Sequence[Block], title: str, *, in_threads: bool
) -> Iterator[Iterable[Result]]:
    """Gives the results in order. An error or Ctrl-C drops the blocks still to do."""
    if not in_threads or CORES == 1:
        yield with_progress(map(work, blocks), len(blocks), title)
        return
    results = _pool(os.getpid()).map(work, blocks)
    with closing(results):  # cancels the blocks that have not begun
        yield with_progress(results, len(blocks), title)


@cache
def _pool(process: int) -> Any:
    """Threads are kept, as starting them takes as long as a small search. A fork needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(CORES, "lofedu")


@cache
def keep_scratch_memory() -> None:
    """Let blocks reuse each other's memory, which saves up to a third of the time on Linux.

    glibc hands freed memory back, to be paged in again, unless it has seen a larger block freed.
    """
    np.empty(30_000_000, dtype=np.uint8)


def one_blas_thread() -> Any:
    """A context. Idle BLAS threads keep spinning, which would take the cores from the blocks."""
    return _blas().limit(limits=1)


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
