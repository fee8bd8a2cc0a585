"""Refusals past the limits, and the hard shapes below them."""

import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import LocalOutlierFactor
from threadpoolctl import threadpool_limits

import lofedu
from lofedu.data import limits, progress
from lofedu.search import blocks

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps and signals")


@on_linux
@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("trace(np.broadcast_to(0.0, (10**9, 2)))", "500,000,000 cells"),
        ("trace(range(10**10))", "500,000,000 cells"),
        ("trace(np.broadcast_to(0.0, (1000, 10**6)), 2)", "500,000,000 cells"),
        ("trace(np.arange(10**6), 1000)", "Lower k"),
        ("trace(np.arange(10**6) % 50, 5).to_pairs_frame()", "piles unfolded"),
        ("sweep(np.arange(10**6) % 50, range(1, 1000))", "fewer values of k"),
    ],
)
def test_too_much_is_refused_within_a_memory_cap(call, message):
    program = (
        "import resource, numpy as np, pandas, lofedu;"
        f"resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)); lofedu.{call}"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "InputError" in run.stderr.splitlines()[-1]
    assert message in run.stderr.splitlines()[-1]


def test_one_hot_rows_are_all_neighbors():
    t = lofedu.trace(np.eye(300), scale="standard")
    assert (t.neighbor_count == 299).all()
    assert t.lof == pytest.approx(1)


@pytest.mark.parametrize("rows", [700, 1200])
def test_too_many_ties_are_refused(monkeypatch, rows):
    monkeypatch.setattr(limits, "MAX_PAIRS", 100_000)
    with pytest.raises(lofedu.InputError, match="So many distances tie"):
        lofedu.trace(np.eye(rows))


def test_a_pile_takes_no_room_for_its_pairs():
    points = np.r_[np.zeros((90_000, 2)), np.random.default_rng(0).normal(size=(10_000, 2))]
    lofedu.trace(points[-2000:])  # loads the libraries
    tracemalloc.start()
    t = lofedu.trace(points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (t.neighbor_count[0], t.in_pile.sum()) == (89_999, 90_000)
    assert peak < 40e6


@on_linux
def test_ctrl_c_drops_the_blocks_that_have_not_begun():
    begun = []

    def work(block):
        begun.append(block)
        if block == 500:  # by now the caller is waiting for results
            signal.raise_signal(signal.SIGINT)
        return np.sort(np.random.default_rng(block).random(100_000))

    running = blocks.run_blocks(work, range(2000), "Working", in_threads=True)
    with pytest.raises(KeyboardInterrupt), running as results:
        list(results)
    assert len(begun) < 1000


def test_long_work_shows_progress_only_to_a_watcher(monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    lofedu.sweep(np.arange(100), range(1, 50))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    lofedu.sweep(np.arange(100), range(1, 50))
    assert "Scoring each k" in capsys.readouterr().err


def test_traces_at_the_same_time_leave_the_threads_of_blas_as_they_were():
    points = np.random.default_rng(0).normal(size=(1500, 30))
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = [library["num_threads"] for library in blocks.thread_pools("blas").info()]
        list(pool.map(lambda rows: lofedu.trace(points[:rows]), range(1000, 1500, 25)))
        assert [library["num_threads"] for library in blocks.thread_pools("blas").info()] == before


def test_a_search_goes_on_where_no_thread_can_start(monkeypatch):
    points = np.random.default_rng(0).normal(size=(5000, 3))
    expected = lofedu.trace(points).lof

    def refuse(thread):
        raise RuntimeError("can't start new thread")

    blocks._pool.cache_clear()
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert (lofedu.trace(points).lof == expected).all()


def test_text_features_are_limited_by_their_cells_alone():
    counts = sparse.random(120, 30_000, density=0.01, random_state=0, format="csr")
    expected = LocalOutlierFactor(metric="cosine").fit(counts).negative_outlier_factor_
    assert lofedu.trace(counts, metric="cosine").lof == pytest.approx(-expected)
