"""Names for the kinds of array that the package passes around, and two small helpers."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Numbers = NDArray[Any]  # of any type
Array = TypeVar("Array", bound=Numbers)


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array


def runs(first: Ints, lengths: Ints) -> Ints:
    """Runs of consecutive numbers, joined: first [5, 20] and lengths [2, 3] give 5 6 20 21 22."""
    ends = lengths.cumsum()
    joined: Ints = np.arange(lengths.sum()) + (first - ends + lengths).repeat(lengths)
    return joined
