"""Checks on a precomputed matrix of distances."""

import numpy as np

from lofedu.data.arrays import Bools
from lofedu.data.errors import InputError
from lofedu.data.precision import LARGEST, SMALLEST
from lofedu.data.table import Table

BAND = 64  # rows compared with their mirror image at a time, which is quicker than all at once
NOISE = 2e-6  # of the largest distance: what a matrix that was calculated in float32 may be off by


def check_matrix(matrix: Table) -> None:
    """It must be square, non-negative, zero on its diagonal and symmetric, up to rounding."""
    distances = matrix.values
    rows, columns = distances.shape
    if rows != columns:
        raise InputError(
            f"A precomputed matrix must be square, but this one is {rows} × {columns}. "
            "Give the distance from every row to every row, or use another metric."
        )
    check_non_negative(matrix)
    noise = NOISE * distances.max()
    if (distances.diagonal() > noise).any():
        wrong = np.diag(distances.diagonal() > noise)
        _refuse(matrix, wrong, "zero on its diagonal", "Give distances, not similarities.")
    bands = (
        distances[at : at + BAND, at:] - distances[at:, at : at + BAND].T
        for at in range(0, rows, BAND)
    )
    if any(np.abs(band).max() > noise for band in bands):
        wrong = np.abs(distances - distances.T) > noise
        _refuse(matrix, wrong, "symmetric", "Make it equal to its mirror image, as (D + D.T) / 2.")


def check_non_negative(matrix: Table) -> None:
    values = matrix.values
    if values[values < SMALLEST].any() or values.max() > LARGEST:
        _refuse(matrix, values < 0, "non-negative", "Give distances, which are 0 or more.")
        is_extreme = (values > LARGEST) | ((values > 0) & (values < SMALLEST))
        _refuse(
            matrix, is_extreme, f"0 or within {SMALLEST:g} to {LARGEST:g}", "Correct that cell."
        )


def _refuse(matrix: Table, wrong: Bools, rule: str, fix: str) -> None:
    if wrong.any():
        row, column = divmod(int(wrong.argmax()), wrong.shape[1])
        raise InputError(
            f"A precomputed matrix must be {rule}, but {matrix.cell_name(row, column)} "
            f"holds {matrix.values[row, column]:g}. {fix}"
        )
