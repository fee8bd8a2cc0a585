"""Run blocks of work on all cores, or one after another where no thread can start."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain
from math import ceil
from typing import Any, TypeVar

import numpy as np

from lofedu.data.progress import with_progress

Block = TypeVar("Block")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MICROSECONDS_FOR_THREADS = 900


def split(total: int, cost: float, most: float) -> list[slice]:
    """Blocks of at most `most` items, and one for each core if the work is long enough for that.

    cost: rough microseconds for one item.
    """
    cores = CORES if total * cost > MICROSECONDS_FOR_THREADS else 1
    size = ceil(total / (cores * ceil(total / most / cores)))
    return [slice(at, at + size) for at in range(0, total, size)]


@contextmanager
def run_blocks(
    work: Callable[[Block], Result], blocks: Sequence[Block], title: str, *, in_threads: bool
) -> Iterator[Iterable[Result]]:
    """Gives the results in order. An error or Ctrl-C drops the blocks still to do."""
    futures: deque[Any] = deque()
    if in_threads and min(CORES, len(blocks)) > 1 and thread_pools("blas") is not None:
        try:  # the caller takes the first block itself, which spares it a wait
            futures.extend([_pool(os.getpid()).submit(work, block) for block in blocks[1:]])
        except RuntimeError:  # no thread can start
            _pool(os.getpid()).shutdown(cancel_futures=True)
            _pool.cache_clear()
    own = map(work, blocks[: len(blocks) - len(futures)])
    others = (futures.popleft().result() for _ in range(len(futures)))
    try:
        yield with_progress(chain(own, others), len(blocks), title)
    finally:
        for future in futures:
            future.cancel()


@cache
def _pool(process: int) -> Any:
    """Threads are kept, which the benchmark `kept` shows to be worth it. A fork needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(CORES, "lofedu")


@cache
def keep_scratch_memory() -> None:
    """Let blocks reuse each other's memory. The benchmark `kept` shows what that saves.

    glibc hands freed memory back, to be paged in again, unless it has seen a larger block freed.
    """
    np.empty(30_000_000, dtype=np.uint8)


@cache
def thread_pools(library: str) -> Any:
    """The control over the threads of "blas" or "openmp". None without threadpoolctl."""
    try:
        from threadpoolctl import ThreadpoolController
    except ImportError:
        return None
    return ThreadpoolController().select(user_api=library)


class _OneBlasThread:
    """Idle BLAS threads keep spinning, which would take the cores from the blocks.

    The setting belongs to the whole process: the first search sets it and the last one restores it.
    """

    def __init__(self) -> None:
        self._lock, self._searches, self._restore = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._searches and (blas := thread_pools("blas")) is not None:
                self._restore.enter_context(blas.limit(limits=1))
            self._searches += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._searches -= 1
            if not self._searches:
                self._restore.close()


one_blas_thread = _OneBlasThread()
