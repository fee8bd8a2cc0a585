"""Seconds for work that has no peer, on simulated tables: python tests/benchmarks/features.py"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import lofedu


def parts(rows):
    """Six measurements with 2% gaps, a category that shifts them, and a date."""
    rng = np.random.default_rng(0)
    line = rng.integers(4, size=rows)
    values = np.exp(0.2 * rng.normal(size=(rows, 6)) + 0.3 * rng.normal(size=(rows, 1)))
    values = np.where(rng.random((rows, 6)) < 0.02, np.nan, values + line[:, None]).round(3)
    dates = pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D")
    frame = pd.DataFrame(values, columns=list("abcdef"))
    return frame.assign(line=np.array(list("WXYZ"))[line], date=dates)


def places(rows):
    rng = np.random.default_rng(0)
    degrees = rng.normal(size=(rows, 2)) * 5 + (50, 10)
    return pd.DataFrame(degrees.round(5), columns=["latitude", "longitude"])


def timed(call):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def command(*arguments):
    run = [sys.executable, "-m", "lofedu", *map(str, arguments)]
    return timed(lambda: subprocess.run(run, check=True, capture_output=True))[0]


def work(make, rows, metric, folder):
    frame, table = make(rows), folder / "table.csv"
    frame.to_csv(table, index=False)
    auditing, audit = timed(lambda: lofedu.audit(frame, metric=metric))
    top = audit.trace.labels[audit.trace.lof.argmax()]
    explaining = timed(lambda: str(audit.explain(top)))[0]
    reporting = timed(lambda: audit.save(folder / f"{metric}{rows}.html"))[0]
    whole = command("audit", table, "--metric", metric, "-o", folder / "report.html", "--force")
    return auditing, explaining, reporting, whole


def main():
    str(lofedu.audit(parts(2000)))  # loads the libraries
    print("\n| table | `audit` | first `explain` | HTML report | `lofedu audit -o` |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for make, metric in [(parts, "euclidean"), (places, "haversine")]:
            for rows in (200, 10_000, 100_000):
                times = work(make, rows, metric, folder)
                print(f"| {rows:,} {make.__name__} |", *(f"{time:.2f} |" for time in times))
        for variants in (30, 300):
            taken = command(
                "worksheet", "--variants", variants, "--ties", "-o", folder / str(variants)
            )
            print(f"`lofedu worksheet --variants {variants} --ties`: {taken:.1f} s")


if __name__ == "__main__":
    main()
