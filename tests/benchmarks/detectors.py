"""Print the tables of docs/comparison.md: seven detectors on the labelled ADBench tables.

Run as `python tests/benchmarks/detectors.py [folder of .npz files]`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

import lofedu

ADBENCH = Path(__file__).parents[3] / "shared" / "data" / "adbench"
KS = (20, 50, 100, 200)


def grades_of(file):
    with np.load(file) as table:
        rows, truth = table["X"], table["y"]
    title = f"{file.stem} | {len(rows):,} × {rows.shape[1]} | {truth.mean():.2%}"
    grades = lofedu.compare(rows, truth, draw=False).to_frame().loc["data"]
    sweep = lofedu.sweep(rows, KS, scale="standard")
    by_k = {f"k = {k}": roc_auc_score(truth, lof) for k, lof in zip(KS, sweep.lof, strict=True)}
    return title, {**grades, "ROC AUC of LOF": pd.Series(by_k)}


def cell(value, best):
    if pd.isna(value):
        return "–"
    return f"**{value:.3f}**" if round(value, 3) == round(best, 3) else f"{value:.3f}"


def print_table(grades, measure):
    detectors = next(iter(grades.values()))[measure].index
    print(f"\n{measure}\n\n| Table | Size | Outliers | {' | '.join(detectors)} |")
    print("|---" + "|--:" * (len(detectors) + 2) + "|")
    for title, frame in grades.items():
        values = frame[measure]
        print(f"| {title} | {' | '.join(cell(value, values.max()) for value in values)} |")


def main(folder=ADBENCH):
    files = sorted(Path(folder).glob("*.npz"), key=lambda file: file.stem.lower())
    if not files:
        sys.exit(f"There are no .npz files in {folder}. Give the folder of the ADBench tables.")
    grades = dict(grades_of(file) for file in tqdm(files, disable=None))
    for measure in ("ROC AUC", "average precision", "ROC AUC of LOF"):
        print_table(grades, measure)


if __name__ == "__main__":
    main(*sys.argv[1:2])
