"""Time `lofedu audit` with its HTML report beside a scikit-learn script, as whole processes.

python tests/benchmarks/audit_command.py [ROWS]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

COLUMNS, REPEATS = 10, 2
PEER = """
import sys
import pandas as pd
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import StandardScaler
LocalOutlierFactor(20).fit(StandardScaler().fit_transform(pd.read_csv(sys.argv[1])))
"""


def tables(rows):
    """Simulated data, from the hardest for a neighbor search to the easiest."""
    random = np.random.default_rng(0)
    noise = random.normal(size=(rows, COLUMNS))
    cluster = random.integers(12, size=rows)
    centers, spreads = random.uniform(-10, 10, (12, COLUMNS)), random.uniform(0.2, 1.5, (12, 1))
    factors = random.normal(size=(rows, 3)) @ random.normal(size=(3, COLUMNS))
    return {
        "Gaussian": noise,
        "12 clusters": centers[cluster] + noise * spreads[cluster],
        "3 hidden factors": factors + 0.02 * noise,
    }


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(rows=100_000):
    print(f"{rows:,} rows × {COLUMNS} columns, best of {REPEATS}")
    print(f"{'data':18}{'scikit-learn':>14}{'lofedu':>10}{'times as fast':>15}")
    with tempfile.TemporaryDirectory() as folder:
        table, report = Path(folder, "table.csv"), Path(folder, "report.html")
        header = ",".join(f"x{column}" for column in range(COLUMNS))
        audit = ("-m", "lofedu", "audit", table, "-o", report, "--force")
        for name, values in tables(rows).items():
            np.savetxt(table, values, "%.5f", ",", header=header, comments="")
            times = [(seconds("-c", PEER, table), seconds(*audit)) for _ in range(REPEATS)]
            peer, own = np.min(times, axis=0)
            print(f"{name:18}{peer:12.2f} s{own:8.2f} s{peer / own:15.2f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
